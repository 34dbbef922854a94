//! The tasks section's plots.

use crate::analysis::Group;
use crate::games::tasks::record::SCORE;
use crate::games::tasks::standings::{Standing, Standings};
use crate::report::numbers::{number, or_unknown};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::report::quantity::{Estimate, Quantity};
use crate::stats::Summary;
use crate::words::{excerpt, grouped};

pub fn all(standings: &Standings) -> Vec<Figure> {
    let plots = [distributions(standings), score_against_time(standings)];
    plots.into_iter().flatten().collect()
}

pub fn mean_scores(standings: &Standings) -> Quantity {
    let estimate =
        |standing: &Standing| Some((standing.label().into(), estimate(standings, standing)?));
    let objective = &standings.all[0].group.objective;
    Quantity {
        key: "score",
        name: match shows_gaps(standings) {
            true => "Mean gap to the best known, %".into(),
            false => format!("Mean {}", excerpt(&objective.name)),
        },
        higher_is_better: objective.higher_is_better && !shows_gaps(standings),
        estimates: standings.all.iter().filter_map(estimate).collect(),
    }
}

/// The spread of plain scores over instances shows only how those differ in scale.
fn estimate(standings: &Standings, standing: &Standing) -> Option<Estimate> {
    let mut estimate = Estimate::from(Summary::of(shown_values(standings, standing))?);
    if standings.has_instances && !shows_gaps(standings) {
        estimate.interval = None;
    }
    Some(estimate)
}

pub fn ranking(ranked: &[&Group], scores: &Quantity) -> Option<Figure> {
    let note = |group: &Group| match group.failed() {
        0 => or_unknown(scores.of(group), |score| number(score.value)),
        failed => format!("{} failed", grouped(failed)),
    };
    scores.ranking(ranked, &note, "")
}

/// Instances differ in scale, so there the gap to the best known is shown where it can be.
fn shows_gaps(standings: &Standings) -> bool {
    standings.has_instances && standings.are_all_positive
}

fn shown_values(standings: &Standings, standing: &Standing) -> Vec<f64> {
    if shows_gaps(standings) {
        let percent = |relative: &f64| 100.0 * (relative - 1.0).abs();
        return standing.relative.iter().map(percent).collect();
    }
    standing
        .group
        .rows
        .iter()
        .filter_map(|row| row.get(SCORE))
        .collect()
}

fn axis(standings: &Standings) -> Axis {
    if shows_gaps(standings) {
        Axis::linear("Gap to the best known, %")
    } else {
        Axis::linear(&excerpt(&standings.all[0].group.objective.name))
    }
}

fn distributions(standings: &Standings) -> Option<Figure> {
    let spread = |standing: &Standing| {
        Spread::of(
            standing.label(),
            shown_values(standings, standing).into_iter(),
        )
    };
    let plot = Spreads {
        title: "Score distributions".into(),
        x: axis(standings),
        rows: standings.all.iter().filter_map(spread).collect(),
    };
    plot.figure("tasks-distribution.svg", Spread::BOX_CAPTION)
}

fn score_against_time(standings: &Standings) -> Option<Figure> {
    let mut series: Vec<Series> = Vec::new();
    for standing in &standings.all {
        let Some(score) = estimate(standings, standing) else {
            continue;
        };
        let point = Point {
            x: standing.seconds_per_trial(),
            y: score.value,
            bar: score.interval,
            is_marked: false,
        };
        let name = &standing.group.spec.name;
        match series.iter_mut().find(|series| series.name == *name) {
            Some(series) => series.points.push(point),
            None => series.push(Series {
                name: name.clone(),
                points: vec![point],
            }),
        }
    }
    let plot = Curves {
        title: "Score against time".into(),
        x: Axis::log_time("Mean time per trial"),
        y: axis(standings),
        style: Style::Measured,
        series,
    };
    plot.figure(
        "tasks-cost.svg",
        "Each point is a variant's mean. Bars are 95% intervals.",
    )
}
