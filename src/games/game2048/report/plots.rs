//! The 2048 section's plots.

use crate::games::game2048::figures::{Family, Figures, best_by_budget};
use crate::games::game2048::record::Game2048Row;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::stats::Interval;

/// The parameters that buy score with time. Variants that differ only in those lie on one line.
const EFFORTS: [&str; 2] = ["depth", "playouts"];
const SCORE_AXIS: &str = "Mean score, with 95% interval";

pub fn all(figures: &[Figures]) -> Vec<Figure> {
    let plots = [
        depth_score_of(figures, "max"),
        depth_score_of(figures, "avg"),
        depth_score(figures),
        depth_time(figures),
        score_against_time_per_game(figures),
        score_against_time_per_move(figures),
        distributions(figures),
    ];
    plots.into_iter().flatten().collect()
}

/// A series for each solver or program, through those of its variants that have a point.
fn series(
    figures: &[Figures],
    varying: &[&str],
    point: impl Fn(&Figures) -> Option<Point>,
) -> Vec<Series> {
    let mut all = Family::all(figures, varying);
    // Colours go by position, and the plots by depth lack the solvers without one.
    all.sort_by_key(|family| family.members[0].depth().is_none());
    let line = |family: Family| Series {
        name: family.label,
        points: family.members.into_iter().filter_map(&point).collect(),
    };
    all.into_iter().map(line).collect()
}

fn mean_score(own: &Figures, x: f64) -> Point {
    Point {
        x,
        y: own.score.mean,
        bar: own.score.interval(),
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

fn depth_score_of(figures: &[Figures], propagation: &str) -> Option<Figure> {
    let series = series(figures, &["depth"], |own| {
        let Figures { score, .. } = own;
        let point = Point {
            bar: score.sd.map(|sd| Interval::around(score.mean, sd)),
            ..mean_score(own, own.depth()? as f64)
        };
        (own.propagation() == Some(propagation)).then_some(point)
    });
    let title = format!("Score by depth, {propagation} propagation");
    let plot = by_depth(&title, Axis::linear("Mean score ± deviation"), series);
    let caption = "Bars reach one sample deviation each way: they show how much single games vary.";
    plot.figure(&format!("depth-score-{propagation}.svg"), caption)
}

fn depth_score(figures: &[Figures]) -> Option<Figure> {
    let point = |own: &Figures| Some(mean_score(own, own.depth()? as f64));
    let series = series(figures, &["depth"], point);
    let plot = by_depth("Score by depth", Axis::linear(SCORE_AXIS), series);
    let caption = "Bars are 95% intervals: they show how well each mean is known.";
    plot.figure("depth-score.svg", caption)
}

fn depth_time(figures: &[Figures]) -> Option<Figure> {
    let series = series(figures, &["depth"], |own| {
        Some(Point {
            x: own.depth()? as f64,
            y: own.seconds_per_game(),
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

fn score_against_time_per_game(figures: &[Figures]) -> Option<Figure> {
    let point = |own: &Figures| Some(mean_score(own, own.seconds_per_game()));
    let series = series(figures, &EFFORTS, point);
    let plot = against_cost("Score against time per game", "Mean time per game", series);
    plot.figure("score-cost.svg", "Each point is a variant.")
}

fn score_against_time_per_move(figures: &[Figures]) -> Option<Figure> {
    let best = best_by_budget(figures);
    let series = series(figures, &EFFORTS, |own| {
        Some(Point {
            is_marked: best.iter().any(|best| best.label() == own.label()),
            ..mean_score(own, own.cpu_seconds_per_move()?)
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

fn distributions(figures: &[Figures]) -> Option<Figure> {
    let spread = |own: &Figures| {
        let scores = own.group.rows.iter().map(|row| row.score() as f64);
        Spread::of(own.label(), scores)
    };
    let plot = Spreads {
        title: "Score distributions".into(),
        x: Axis::log("Score"),
        rows: figures.iter().filter_map(spread).collect(),
    };
    plot.figure("score-distribution.svg", Spread::BOX_CAPTION)
}
