//! Plots as SVG. This is the only module that names plotters.

mod axis;
mod canvas;
mod curves;
mod heat_map;
mod labels;
mod scatter;
mod spreads;

pub use axis::Axis;
pub use curves::{Curves, Point, Series, Style};
pub use heat_map::{HeatCell, HeatMap, Side};
pub use scatter::{Pair, Scatter};
pub use spreads::{Spread, Spreads};

use self::canvas::{Area, Drawn};
use crate::Result;

trait Plot {
    fn height(&self) -> f64;
    fn draw(&self, area: &Area) -> Drawn;
    /// Those of the variants or series in it.
    fn names(&mut self) -> Vec<&mut String>;
}

/// A plot that is ready to be drawn.
pub struct Figure {
    pub file: String,
    pub title: String,
    pub caption: String,
    plot: Box<dyn Plot>,
}

impl Figure {
    fn new(file: &str, title: String, caption: String, plot: impl Plot + 'static) -> Self {
        Self {
            file: file.into(),
            title,
            caption,
            plot: Box::new(plot),
        }
    }

    pub fn names(&mut self) -> Vec<&mut String> {
        self.plot.names()
    }

    pub fn svg(&self) -> Result<String> {
        canvas::render(&self.title, self.plot.height(), &|area| {
            self.plot.draw(area)
        })
    }
}
