//! The plot of a training's progress.

use crate::Result;
use crate::games::game2048::solvers::ntuple::CurvePoint;
use crate::report::plot::{Axis, Curves, Point, Series, Style};

/// The SVG, unless no game has been played.
pub fn draw(curve: &[CurvePoint]) -> Result<Option<String>> {
    let points = curve.iter().map(|point| Point {
        x: point.games as f64,
        y: point.mean_score,
        ..Point::default()
    });
    let series = vec![Series {
        name: "ntuple(depth=1), while it learns".into(),
        points: points.collect(),
    }];
    let (x, y) = (Axis::linear("Games played"), Axis::linear("Mean score"));
    let plot = Curves {
        title: "Learning curve".into(),
        x,
        y,
        style: Style::Continuous,
        series,
    };
    plot.figure("", "").map(|figure| figure.svg()).transpose()
}
