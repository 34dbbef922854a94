//! The Tile-Slider section's plots.

use crate::domain::StoredRow;
use crate::games::slider::figures::{Class, Figures};
use crate::games::slider::record::SliderRow;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::report::quantity::{Estimate, Quantity};
use crate::stats::share_interval;
use crate::words::counted;

/// `common` has each variant's figures on the puzzles that all solved.
pub fn all(overall: &[Figures], common: &[Figures]) -> Vec<Figure> {
    let time_axis = Axis::log_time("Time for one puzzle");
    let by_time = solved_within(overall, "time", time_axis, |row| Some(row.seconds()));
    let nodes_axis = Axis::log("Nodes expanded for one puzzle");
    let by_nodes = solved_within(overall, "nodes", nodes_axis, |row| {
        Some(row.expanded()?.max(1) as f64)
    });
    let plots = [
        by_time.figure("solved-time.svg", &solved_caption("much time")),
        by_nodes.figure("solved-nodes.svg", &solved_caption("many nodes")),
        lengths(overall, common),
    ];
    plots.into_iter().flatten().collect()
}

/// `classes` are by the number of tiles. With just one, there is nothing to draw.
pub fn by_tiles(classes: &[Class]) -> Vec<Figure> {
    let plot = |title: &str, y: Axis, value: fn(&Figures) -> f64| {
        let series = |(variant, first): (usize, &Figures)| {
            let point = |class: &Class| {
                let own = &class.figures[variant];
                let x = own.rows.first()?.tiles() as f64;
                Some(Point {
                    x,
                    y: value(own),
                    ..Point::default()
                })
            };
            Series {
                name: first.group.label().into(),
                points: classes.iter().filter_map(point).collect(),
            }
        };
        Curves {
            title: title.into(),
            x: Axis::whole("Tiles"),
            y,
            style: Style::Dodged,
            series: classes[0].figures.iter().enumerate().map(series).collect(),
        }
    };
    if classes.len() < 2 {
        return Vec::new();
    }
    let solved = plot(
        "Puzzles solved, by tiles",
        Axis::linear("Puzzles solved, %"),
        |own| 100.0 * own.solved as f64 / own.puzzles() as f64,
    );
    let time = plot(
        "Time, by tiles",
        Axis::log_time("Mean time per puzzle"),
        |own| own.cost.seconds / own.puzzles() as f64,
    );
    let figures = [
        solved.figure("solved-tiles.svg", "More tiles make a puzzle harder."),
        time.figure(
            "time-tiles.svg",
            "A puzzle that is not solved counts until it was given up.",
        ),
    ];
    figures.into_iter().flatten().collect()
}

/// The share of the puzzles that are solved or proven unsolvable.
pub fn shares_answered(overall: &[Figures]) -> Quantity {
    let estimate = |own: &Figures| {
        let (answered, all) = (own.puzzles() - own.failed(), own.puzzles());
        let estimate = Estimate {
            value: 100.0 * answered as f64 / all as f64,
            // The rows of replicates are not independent.
            interval: (!own.group.spec.is_pooled())
                .then(|| share_interval(answered, all).map(|share| 100.0 * share)),
        };
        (own.group.label().into(), estimate)
    };
    let has_proofs = overall.iter().any(|own| own.unsolvable() > 0);
    Quantity {
        key: "solved",
        name: if has_proofs {
            "Solved or proven unsolvable, %"
        } else {
            "Puzzles solved, %"
        }
        .into(),
        higher_is_better: true,
        estimates: overall.iter().map(estimate).collect(),
    }
}

pub fn mean_lengths(common: &[Figures]) -> Quantity {
    let estimate = |own: &Figures| Some((own.group.label().into(), own.length?.into()));
    Quantity {
        key: "length",
        name: "Mean length where all solved".into(),
        higher_is_better: false,
        estimates: common.iter().filter_map(estimate).collect(),
    }
}

fn solved_caption(cost: &str) -> String {
    format!(
        "A curve gives the puzzles that a variant solves within so {cost} for each. \
         Higher and further left is better."
    )
}

fn solved_within(
    figures: &[Figures],
    what: &str,
    x: Axis,
    cost: fn(StoredRow) -> Option<f64>,
) -> Curves {
    let series = |own: &Figures| {
        let solved = own.rows.iter().filter(|row| row.outcome().is_success());
        Series {
            name: own.group.label().into(),
            points: cumulative(solved.copied().filter_map(cost).collect()),
        }
    };
    Curves {
        title: format!("Puzzles solved against {what}"),
        x,
        y: Axis::linear("Puzzles solved"),
        style: Style::Continuous,
        series: figures.iter().map(series).collect(),
    }
}

/// How many costs are at most each cost. A point is kept only if it moves the curve visibly, so
/// that a plot's size does not grow with the rows.
fn cumulative(mut costs: Vec<f64>) -> Vec<Point> {
    const VISIBLE_FACTOR: f64 = 1.15;
    let total = costs.len() as f64;
    let visible_rise = total / 100.0;
    costs.sort_by(f64::total_cmp);
    let mut points: Vec<Point> = Vec::new();
    for (solved, x) in (1..).zip(costs) {
        let y = f64::from(solved);
        let is_far = |last: &Point| x > VISIBLE_FACTOR * last.x || y - last.y > visible_rise;
        if y == total || points.last().is_none_or(is_far) {
            points.push(Point {
                x,
                y,
                ..Point::default()
            });
        }
    }
    points
}

fn lengths(overall: &[Figures], common: &[Figures]) -> Option<Figure> {
    const NONE_SHARED: &str = "No puzzle was solved by every variant, so each is shown on its own \
        puzzles and they cannot be compared.";
    let (figures, scope) = match common.first().map_or(0, Figures::puzzles) {
        0 => (overall, NONE_SHARED.into()),
        shared => (
            common,
            format!(
                "On the {} that every variant solved.",
                counted(shared, "puzzle")
            ),
        ),
    };
    let spread = |own: &Figures| {
        let lengths = own.rows.iter().filter_map(|row| row.length());
        Spread::of(own.group.label(), lengths.map(|length| length as f64))
    };
    let plot = Spreads {
        title: "Solution lengths".into(),
        x: Axis::linear("Moves"),
        rows: figures.iter().filter_map(spread).collect(),
    };
    plot.figure("solution-lengths.svg", &scope)
}
