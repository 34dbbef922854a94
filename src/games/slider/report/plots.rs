//! The Tile-Slider section's plots.

use crate::Result;
use crate::domain::{Row, SliderRecord};
use crate::games::slider::standings::Standings;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::words::counted;

/// `common` holds each variant's rows for the puzzles that all solved.
pub fn all(standings: &Standings, common: &[Vec<&Row<SliderRecord>>]) -> Result<Vec<Figure>> {
    let caption = |cost: &str| {
        format!(
            "A curve gives the puzzles that a variant solves within so {cost} for each. Higher and further left is better."
        )
    };
    let by_time = solved_within(
        standings,
        "time",
        Axis::log_time("Time for one puzzle"),
        |row| Some(row.seconds),
    );
    let by_nodes = solved_within(
        standings,
        "nodes",
        Axis::log("Nodes expanded for one puzzle"),
        |row| Some(row.expanded?.max(1) as f64),
    );
    let plots = [
        by_time.figure("solved-time.svg", &caption("much time")),
        by_nodes.figure("solved-nodes.svg", &caption("many nodes")),
        lengths(standings, common),
    ];
    plots.into_iter().filter_map(Result::transpose).collect()
}

fn solved_within(
    standings: &Standings,
    what: &str,
    x: Axis,
    cost: fn(&Row<SliderRecord>) -> Option<f64>,
) -> Curves {
    let series = standings.groups.iter().map(|group| {
        let mut costs = Vec::from_iter(
            group
                .rows
                .iter()
                .filter(|row| row.outcome.is_success())
                .filter_map(|row| cost(row)),
        );
        costs.sort_by(f64::total_cmp);
        // A point is kept only if it moves the curve visibly, so a plot's size does not grow with the rows.
        let mut points: Vec<Point> = Vec::new();
        for (solved, &x) in (1..).zip(&costs) {
            let is_far = |last: &Point| {
                x > 1.15 * last.x || solved as f64 - last.y > costs.len() as f64 / 100.0
            };
            if solved == costs.len() || points.last().is_none_or(is_far) {
                points.push(Point {
                    x,
                    y: solved as f64,
                    ..Point::default()
                });
            }
        }
        Series {
            name: group.label().into(),
            points,
        }
    });
    let title = format!("Puzzles solved against {what}");
    Curves {
        title,
        x,
        y: Axis::linear("Puzzles solved"),
        style: Style::Continuous,
        series: series.collect(),
    }
}

fn lengths(standings: &Standings, common: &[Vec<&Row<SliderRecord>>]) -> Result<Option<Figure>> {
    let shared = common.first().map_or(0, Vec::len);
    let spreads = standings
        .groups
        .iter()
        .zip(common)
        .filter_map(|(group, common)| {
            let rows = if shared > 0 { common } else { &group.rows };
            Spread::of(
                group.label(),
                rows.iter()
                    .filter_map(|row| row.game.length)
                    .map(|length| length as f64),
            )
        });
    let scope = match shared {
        0 => "No puzzle was solved by every variant, so each is shown on its own puzzles and they cannot be compared."
            .into(),
        _ => format!("On the {} that every variant solved.", counted(shared, "puzzle")),
    };
    Spreads {
        title: "Solution lengths".into(),
        x: Axis::linear("Moves"),
        rows: spreads.collect(),
    }
    .figure(
        "solution-lengths.svg",
        &format!("{scope} {}", Spread::BOX_CAPTION),
    )
}
