//! Two variants' values on the same inputs, with the line on which they are equal.

use std::collections::BTreeMap;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, Area, COLOURS, Drawn, FONT_SIZE, Frame, INK, WIDTH, pen, px};
use super::labels::Labels;
use super::{Axis, Figure, Plot};
use crate::stats::Interval;
use crate::words::shortened;

const BOTTOM: f64 = 400.0;
/// The points on each side of the line that get their names: those furthest from it.
const MOST_NAMED: usize = 5;
const LONGEST_NAME: usize = 34;

/// The values of the variant on the x axis, and of the one on the y axis.
#[derive(Clone)]
pub struct Pair {
    pub x: f64,
    pub y: f64,
    /// The inputs on which they had these.
    pub count: usize,
    /// That of the first such input.
    pub name: String,
}

pub struct Scatter {
    pub title: String,
    pub x_name: String,
    pub y_name: String,
    pub pairs: Vec<Pair>,
    pub higher_is_better: bool,
    /// Whether the y axis shows how far y is from x, as a percentage. Among inputs of many sizes,
    /// a gain of a tenth would not show otherwise. No x may then be 0.
    pub shows_change: bool,
    /// Set if the values are times. Those that reached this limit lie on the plot's edges.
    pub time_limit: Option<f64>,
}

impl Scatter {
    /// `None` if there is nothing to draw.
    pub fn figure(self, file: &str, caption: &str) -> Option<Figure> {
        (!self.pairs.is_empty())
            .then(|| Figure::new(file, self.title.clone(), caption.into(), self))
    }

    fn height_of(&self, x: f64, y: f64) -> f64 {
        match self.shows_change {
            true => 100.0 * (y / x.abs() - x.signum()),
            false => y,
        }
    }

    /// The least and the greatest value on the x axis.
    fn span(&self) -> [f64; 2] {
        let own = |pair: &Pair| [pair.x, if self.shows_change { pair.x } else { pair.y }];
        let values = self.pairs.iter().flat_map(own).chain(self.time_limit);
        Interval::spanning(values).ends()
    }

    fn frame(&self) -> Frame {
        const TICKS: usize = 6;
        let [low, high] = self.span();
        let scale = |name: &str| {
            let name = shortened(name, LONGEST_NAME);
            let axis = match self.time_limit {
                Some(_) => Axis::log_time(&name),
                None => Axis::spanning(&name, low, high),
            };
            axis.fit([low, high].into_iter(), TICKS)
        };
        let y = if self.shows_change {
            let name = shortened(&self.y_name, LONGEST_NAME - 8);
            let heights = self.pairs.iter().map(|pair| self.height_of(pair.x, pair.y));
            Axis::fitted(&format!("Change with {name}, %")).fit(heights.chain([0.0]), TICKS)
        } else {
            scale(&self.y_name)
        };
        Frame {
            x: scale(&self.x_name),
            y,
            top: Frame::TOP,
            left: Frame::LEFT,
            right: Frame::RIGHT,
            bottom: BOTTOM,
        }
    }

    fn draw_key(&self, area: &Area) -> Drawn {
        let side = if self.higher_is_better {
            "Above"
        } else {
            "Below"
        };
        let name = shortened(&self.y_name, LONGEST_NAME);
        let key = format!("{side} the line, {name} is better");
        let place = (px(WIDTH / 2.0), px(BOTTOM + 14.0));
        canvas::write(area, &key, place, HPos::Center, FONT_SIZE)
    }
}

impl Plot for Scatter {
    fn height(&self) -> f64 {
        BOTTOM + 30.0
    }

    fn draw(&self, area: &Area) -> Drawn {
        let on_axes = self.frame().draw(area)?;
        let place = |x: f64, y: f64| on_axes(x, self.height_of(x, y));
        let line = self.span().map(|end| place(end, end));
        area.draw(&PathElement::new(line, pen(INK, 0.75)))?;
        if let Some(limit) = self.time_limit {
            let [low, _] = self.span();
            let edges = [place(low, limit), place(limit, limit), place(limit, low)];
            area.draw(&DashedPathElement::new(
                edges,
                px(4.0),
                px(3.0),
                pen(COLOURS[1], 1.0),
            ))?;
        }
        let mut counts = BTreeMap::<_, f64>::new();
        for pair in &self.pairs {
            *counts.entry(place(pair.x, pair.y)).or_default() += pair.count as f64;
        }
        for (&centre, count) in &counts {
            let radius = (3.2 * count.powf(0.25)).min(9.0);
            let paint = COLOURS[0].mix(0.55).filled();
            area.draw(&Circle::new(centre, px(radius), paint))?;
        }

        let distance = |pair: &&Pair| (place(pair.x, pair.y).1 - place(pair.x, pair.x).1).abs();
        let mut furthest: Vec<&Pair> = self.pairs.iter().collect();
        furthest.sort_by_key(|pair| std::cmp::Reverse(distance(pair)));
        let mut labels = Labels::among(counts.into_keys(), BOTTOM);
        let above = furthest.iter().filter(|pair| pair.y > pair.x);
        let others = furthest.iter().filter(|pair| pair.y <= pair.x);
        for pair in above.take(MOST_NAMED).chain(others.take(MOST_NAMED)) {
            labels.write(area, place(pair.x, pair.y), &pair.name, INK)?;
        }
        self.draw_key(area)
    }

    fn names(&mut self) -> Vec<&mut String> {
        vec![&mut self.x_name, &mut self.y_name]
    }
}
