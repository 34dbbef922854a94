//! The 2048 section's plots.

use crate::Result;
use crate::games::game2048::standings::{Standing, best_by_budget, families};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};

pub fn all(standings: &[Standing]) -> Result<Vec<Figure>> {
    let plots = [
        depth_score_of(standings, "max"),
        depth_score_of(standings, "avg"),
        depth_score(standings),
        depth_time(standings),
        score_against_time_a_game(standings),
        score_against_time_a_move(standings),
        distributions(standings),
    ];
    plots.into_iter().filter_map(Result::transpose).collect()
}

/// A series for each solver or program, through those of its variants that have a point.
fn series<'a>(
    standings: &'a [Standing<'a>],
    varying: &[&str],
    point: impl Fn(&Standing) -> Option<Point>,
) -> Vec<Series> {
    let line = |(name, members): (String, Vec<&Standing>)| Series {
        name,
        points: members.into_iter().filter_map(&point).collect(),
    };
    let mut families = families(standings, varying);
    // Colours go by position, and the plots by depth lack the solvers without one.
    families.sort_by_key(|(_, members)| members[0].depth().is_none());
    families.into_iter().map(line).collect()
}

/// The parameters that buy score with time. Variants that differ only in those lie on one line.
const EFFORTS: [&str; 2] = ["depth", "playouts"];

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

fn depth_score_of(standings: &[Standing], propagation: &str) -> Result<Option<Figure>> {
    let series = series(standings, &["depth"], |one| {
        let depth = one
            .depth()
            .filter(|_| one.propagation() == Some(propagation))?;
        Some(Point {
            bar: one
                .score
                .sd
                .map(|sd| crate::stats::Interval::around(one.score.mean, sd)),
            ..mean_score(one, depth as f64)
        })
    });
    let caption = "Bars reach one sample deviation each way: they show how much single games vary.";
    by_depth(
        &format!("Score by depth, {propagation} propagation"),
        Axis::linear("Mean score ± deviation"),
        series,
    )
    .figure(&format!("depth-score-{propagation}.svg"), caption)
}

fn depth_score(standings: &[Standing]) -> Result<Option<Figure>> {
    let series = series(standings, &["depth"], |one| {
        Some(mean_score(one, one.depth()? as f64))
    });
    let caption = "Bars are 95% intervals: they show how well each mean is known.";
    by_depth(
        "Score by depth",
        Axis::linear("Mean score, with 95% interval"),
        series,
    )
    .figure("depth-score.svg", caption)
}

fn depth_time(standings: &[Standing]) -> Result<Option<Figure>> {
    let point = |one: &Standing| {
        Some(Point {
            x: one.depth()? as f64,
            y: one.seconds_a_game(),
            ..Point::default()
        })
    };
    let caption =
        "A deeper search takes longer for each move, and also makes the game last longer.";
    by_depth(
        "Time by depth",
        Axis::log_time("Mean time a game"),
        series(standings, &["depth"], point),
    )
    .figure("depth-time.svg", caption)
}

fn against_cost(title: &str, cost: &str, series: Vec<Series>) -> Curves {
    Curves {
        title: title.into(),
        x: Axis::log_time(cost),
        y: Axis::linear("Mean score, with 95% interval"),
        style: Style::Measured,
        series,
    }
}

fn score_against_time_a_game(standings: &[Standing]) -> Result<Option<Figure>> {
    let series = series(standings, &EFFORTS, |one| {
        Some(mean_score(one, one.seconds_a_game()))
    });
    against_cost("Score against time a game", "Mean time a game", series)
        .figure("score-cost.svg", "Each point is a variant.")
}

fn score_against_time_a_move(standings: &[Standing]) -> Result<Option<Figure>> {
    let best = best_by_budget(standings);
    let series = series(standings, &EFFORTS, |one| {
        let is_marked = best
            .iter()
            .any(|(_, best)| best.group.label() == one.group.label());
        Some(Point {
            is_marked,
            ..mean_score(one, one.cpu_seconds_a_move()?)
        })
    });
    let caption =
        "A ring marks the best at its budget: no variant that takes less time scores as much.";
    against_cost("Score against CPU time a move", "CPU time a move", series)
        .figure("score-move-cost.svg", caption)
}

fn distributions(standings: &[Standing]) -> Result<Option<Figure>> {
    let spread = |one: &Standing| {
        Spread::of(
            one.group.label(),
            one.group.rows.iter().map(|row| row.game.score as f64),
        )
    };
    let rows = standings.iter().filter_map(spread).collect();
    Spreads {
        title: "Score distributions".into(),
        x: Axis::log("Score"),
        rows,
    }
    .figure("score-distribution.svg", Spread::BOX_CAPTION)
}
