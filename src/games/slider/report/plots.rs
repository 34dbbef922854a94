//! The Tile-Slider section's plots.

use crate::analysis::Group;
use crate::domain::Row;
use crate::games::slider::record::{LENGTH, TILES};
use crate::games::slider::standings::{Class, Standing};
use crate::report::numbers::number;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::report::quantity::{Estimate, Quantity};
use crate::stats::share_interval;
use crate::words::counted;

/// `common` has each variant's figures on the puzzles that all solved.
pub fn all(overall: &[Standing], common: &[Standing]) -> Vec<Figure> {
    let time_axis = Axis::log_time("Time for one puzzle");
    let by_time = solved_within(overall, "time", time_axis, |row| Some(row.seconds));
    let nodes_axis = Axis::log("Nodes expanded for one puzzle");
    let by_nodes = solved_within(overall, "nodes", nodes_axis, |row| {
        Some(row.expanded?.max(1) as f64)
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
    let plot = |title: &str, y: Axis, value: fn(&Standing) -> f64| {
        let series = |(variant, first): (usize, &Standing)| {
            let point = |class: &Class| {
                let standing = &class.standings[variant];
                let x = standing.rows.first()?.get(TILES) as f64;
                Some(Point {
                    x,
                    y: value(standing),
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
            series: classes[0]
                .standings
                .iter()
                .enumerate()
                .map(series)
                .collect(),
        }
    };
    if classes.len() < 2 {
        return Vec::new();
    }
    let solved = plot(
        "Puzzles solved, by tiles",
        Axis::linear("Puzzles solved, %"),
        |standing| 100.0 * standing.solved as f64 / standing.puzzles() as f64,
    );
    let time = plot(
        "Time, by tiles",
        Axis::log_time("Mean time per puzzle"),
        |standing| standing.cost.seconds / standing.puzzles() as f64,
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
pub fn shares_answered(overall: &[Standing]) -> Quantity {
    let estimate = |standing: &Standing| {
        let (answered, all) = (standing.puzzles() - standing.failed(), standing.puzzles());
        let estimate = Estimate {
            value: 100.0 * answered as f64 / all as f64,
            interval: Some(share_interval(answered, all).map(|share| 100.0 * share)),
        };
        (standing.group.label().into(), estimate)
    };
    let has_proofs = overall.iter().any(|standing| standing.unsolvable() > 0);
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

pub fn mean_lengths(common: &[Standing]) -> Quantity {
    let estimate =
        |standing: &Standing| Some((standing.group.label().into(), standing.length?.into()));
    Quantity {
        key: "score",
        name: "Mean length where all solved".into(),
        higher_is_better: false,
        estimates: common.iter().filter_map(estimate).collect(),
    }
}

/// By the lengths, unless some variant failed.
pub fn ranking(ranked: &[&Group], answered: &Quantity, lengths: &Quantity) -> Option<Figure> {
    let length = |group: &Group| {
        let mean = lengths
            .of(group)
            .map(|length| number(length.value) + " moves");
        mean.unwrap_or_default()
    };
    if lengths.estimates.is_empty() {
        answered.ranking(ranked, &length, "")
    } else if ranked.iter().any(|group| group.failed() > 0) {
        let caption = "On the right is the mean length, on the puzzles that all solved.";
        answered.ranking(ranked, &length, caption)
    } else {
        lengths.ranking(ranked, &length, "")
    }
}

fn solved_caption(cost: &str) -> String {
    format!(
        "A curve gives the puzzles that a variant solves within so {cost} for each. \
         Higher and further left is better."
    )
}

fn solved_within(
    standings: &[Standing],
    what: &str,
    x: Axis,
    cost: fn(&Row) -> Option<f64>,
) -> Curves {
    let series = |standing: &Standing| {
        let solved = standing.rows.iter().filter(|row| row.outcome.is_success());
        Series {
            name: standing.group.label().into(),
            points: cumulative(solved.copied().filter_map(cost).collect()),
        }
    };
    Curves {
        title: format!("Puzzles solved against {what}"),
        x,
        y: Axis::linear("Puzzles solved"),
        style: Style::Continuous,
        series: standings.iter().map(series).collect(),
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

fn lengths(overall: &[Standing], common: &[Standing]) -> Option<Figure> {
    const NONE_SHARED: &str = "No puzzle was solved by every variant, so each is shown on its own \
        puzzles and they cannot be compared.";
    let (standings, scope) = match common.first().map_or(0, Standing::puzzles) {
        0 => (overall, NONE_SHARED.into()),
        shared => (
            common,
            format!(
                "On the {} that every variant solved.",
                counted(shared, "puzzle")
            ),
        ),
    };
    let spread = |standing: &Standing| {
        let lengths = standing.rows.iter().filter_map(|row| row.get(LENGTH));
        Spread::of(standing.group.label(), lengths.map(|length| length as f64))
    };
    let plot = Spreads {
        title: "Solution lengths".into(),
        x: Axis::linear("Moves"),
        rows: standings.iter().filter_map(spread).collect(),
    };
    plot.figure(
        "solution-lengths.svg",
        &format!("{scope} {}", Spread::BOX_CAPTION),
    )
}
