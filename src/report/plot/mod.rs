//! Plots as SVG. This is the only module that names plotters.

mod axis;
mod canvas;
mod curves;
mod spreads;

pub use axis::Axis;
pub use curves::{Curves, Point, Series, Style};
pub use spreads::{Spread, Spreads};

/// A drawn plot.
pub struct Figure {
    pub file: String,
    pub title: String,
    pub caption: String,
    pub svg: String,
}
