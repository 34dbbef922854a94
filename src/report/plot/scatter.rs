//! Two variants' values on the same inputs, with the line on which they are equal.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::canvas::{self, Area, COLOURS, Drawn, Frame, INK, pen, px};
use super::{Axis, Figure, Plot};

/// The values of the variant on the x axis, and of the one on the y axis.
#[derive(Clone, Copy)]
pub struct Pair {
    pub x: f64,
    pub y: f64,
    /// The inputs on which they had these.
    pub count: usize,
}

pub struct Scatter {
    pub title: String,
    pub x_name: String,
    pub y_name: String,
    pub pairs: Vec<Pair>,
}

impl Scatter {
    /// `None` if there is nothing to draw.
    pub fn figure(self, file: &str, caption: &str) -> Option<Figure> {
        (!self.pairs.is_empty())
            .then(|| Figure::new(file, self.title.clone(), caption.into(), self))
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.pairs.iter().flat_map(|pair| [pair.x, pair.y])
    }
}

impl Plot for Scatter {
    fn height(&self) -> f64 {
        420.0
    }

    fn draw(&self, area: &Area) -> Drawn {
        const TICKS: usize = 6;
        let low = self.values().fold(f64::MAX, f64::min);
        let high = self.values().fold(f64::MIN, f64::max);
        let scale = |name: &str| {
            let axis = Axis::spanning(&canvas::shortened(name, 36), low, high);
            axis.fit(self.values(), TICKS)
        };
        let frame = Frame {
            x: scale(&self.x_name),
            y: scale(&self.y_name),
            top: Frame::TOP,
            left: Frame::LEFT,
            right: Frame::RIGHT,
            bottom: self.height() - 6.0,
        };
        let place = frame.draw(area)?;
        area.draw(&PathElement::new(
            [place(low, low), place(high, high)],
            pen(INK, 0.75),
        ))?;
        let mut counts = BTreeMap::<_, f64>::new();
        for pair in &self.pairs {
            *counts.entry(place(pair.x, pair.y)).or_default() += pair.count as f64;
        }
        for (centre, count) in counts {
            let radius = (2.8 * count.powf(0.25)).min(9.0);
            area.draw(&Circle::new(
                centre,
                px(radius),
                COLOURS[0].mix(0.45).filled(),
            ))?;
        }
        Ok(())
    }

    fn names(&mut self) -> Vec<&mut String> {
        vec![&mut self.x_name, &mut self.y_name]
    }
}
