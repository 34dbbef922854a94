//! The 2048 section's plots.

use crate::analysis::Group;
use crate::games::game2048::record::SCORE;
use crate::games::game2048::standings::{Family, Standing, best_by_budget};
use crate::report::numbers::{number, or_unknown};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::report::quantity::Quantity;
use crate::stats::Interval;

/// The parameters that buy score with time. Variants that differ only in those lie on one line.
const EFFORTS: [&str; 2] = ["depth", "playouts"];
const SCORE_AXIS: &str = "Mean score, with 95% interval";

pub fn all(standings: &[Standing]) -> Vec<Figure> {
    let plots = [
        depth_score_of(standings, "max"),
        depth_score_of(standings, "avg"),
        depth_score(standings),
        depth_time(standings),
        score_against_time_per_game(standings),
        score_against_time_per_move(standings),
        distributions(standings),
    ];
    plots.into_iter().flatten().collect()
}

pub fn mean_scores(standings: &[Standing]) -> Quantity {
    let estimate = |standing: &Standing| (standing.label().into(), standing.score.into());
    Quantity {
        key: "score",
        name: "Mean score".into(),
        higher_is_better: true,
        estimates: standings.iter().map(estimate).collect(),
    }
}

pub fn ranking(ranked: &[&Group], scores: &Quantity) -> Option<Figure> {
    let mean = |group: &Group| or_unknown(scores.of(group), |score| number(score.value));
    scores.ranking(ranked, &mean, "")
}

/// A series for each solver or program, through those of its variants that have a point.
fn series(
    standings: &[Standing],
    varying: &[&str],
    point: impl Fn(&Standing) -> Option<Point>,
) -> Vec<Series> {
    let mut all = Family::all(standings, varying);
    // Colours go by position, and the plots by depth lack the solvers without one.
    all.sort_by_key(|family| family.members[0].depth().is_none());
    let line = |family: Family| Series {
        name: family.label,
        points: family.members.into_iter().filter_map(&point).collect(),
    };
    all.into_iter().map(line).collect()
}

fn mean_score(standing: &Standing, x: f64) -> Point {
    Point {
        x,
        y: standing.score.mean,
        bar: standing.score.interval(),
        is_marked: false,
    }
}

fn by_depth(title: &str, y: Axis, series: Vec<Series>) -> Curves {
    Curves {
        title: title.into(),
        x: Axis::whole("Depth"),
        y,
        style: Style::Dodged,
        series,
    }
}

fn depth_score_of(standings: &[Standing], propagation: &str) -> Option<Figure> {
    let series = series(standings, &["depth"], |standing| {
        let Standing { score, .. } = standing;
        let point = Point {
            bar: score.sd.map(|sd| Interval::around(score.mean, sd)),
            ..mean_score(standing, standing.depth()? as f64)
        };
        (standing.propagation() == Some(propagation)).then_some(point)
    });
    let title = format!("Score by depth, {propagation} propagation");
    let plot = by_depth(&title, Axis::linear("Mean score ± deviation"), series);
    let caption = "Bars reach one sample deviation each way: they show how much single games vary.";
    plot.figure(&format!("depth-score-{propagation}.svg"), caption)
}

fn depth_score(standings: &[Standing]) -> Option<Figure> {
    let point = |standing: &Standing| Some(mean_score(standing, standing.depth()? as f64));
    let series = series(standings, &["depth"], point);
    let plot = by_depth("Score by depth", Axis::linear(SCORE_AXIS), series);
    let caption = "Bars are 95% intervals: they show how well each mean is known.";
    plot.figure("depth-score.svg", caption)
}

fn depth_time(standings: &[Standing]) -> Option<Figure> {
    let series = series(standings, &["depth"], |standing| {
        Some(Point {
            x: standing.depth()? as f64,
            y: standing.seconds_per_game(),
            ..Point::default()
        })
    });
    let plot = by_depth(
        "Time by depth",
        Axis::log_time("Mean time per game"),
        series,
    );
    let caption =
        "A deeper search takes longer for each move, and also makes the game last longer.";
    plot.figure("depth-time.svg", caption)
}

fn against_cost(title: &str, cost: &str, series: Vec<Series>) -> Curves {
    Curves {
        title: title.into(),
        x: Axis::log_time(cost),
        y: Axis::linear(SCORE_AXIS),
        style: Style::Measured,
        series,
    }
}

fn score_against_time_per_game(standings: &[Standing]) -> Option<Figure> {
    let point = |standing: &Standing| Some(mean_score(standing, standing.seconds_per_game()));
    let series = series(standings, &EFFORTS, point);
    let plot = against_cost("Score against time per game", "Mean time per game", series);
    plot.figure("score-cost.svg", "Each point is a variant.")
}

fn score_against_time_per_move(standings: &[Standing]) -> Option<Figure> {
    let best = best_by_budget(standings);
    let series = series(standings, &EFFORTS, |standing| {
        Some(Point {
            is_marked: best.iter().any(|best| best.label() == standing.label()),
            ..mean_score(standing, standing.cpu_seconds_per_move()?)
        })
    });
    let plot = against_cost(
        "Score against CPU time per move",
        "CPU time per move",
        series,
    );
    let caption =
        "A ring marks the best at its budget: no variant that takes less time scores as much.";
    plot.figure("score-move-cost.svg", caption)
}

fn distributions(standings: &[Standing]) -> Option<Figure> {
    let spread = |standing: &Standing| {
        let scores = standing.group.rows.iter().map(|row| row.get(SCORE) as f64);
        Spread::of(standing.label(), scores)
    };
    let plot = Spreads {
        title: "Score distributions".into(),
        x: Axis::log("Score"),
        rows: standings.iter().filter_map(spread).collect(),
    };
    plot.figure("score-distribution.svg", Spread::BOX_CAPTION)
}
