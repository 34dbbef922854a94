//! The 2048 section's plots.

use crate::games::game2048::figures::{Family, Figures, best_by_budget};
use crate::games::game2048::record::Game2048Row;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::stats::Interval;

/// The parameters that buy score with time. Variants that differ only in those lie on one line.
const EFFORTS: [&str; 2] = ["depth", "playouts"];
const COST_CAPTION: &str = "Each point is a variant. Bars are 95% intervals.";
const SCORE_AXIS: &str = "Mean score, with 95% interval";

pub fn all(figures: &[Figures]) -> Vec<Figure> {
    let mut all = Vec::new();
    if sweeps_depth(figures) {
        all.extend(by_propagation(figures));
        all.extend(depth_score(figures));
        all.extend(depth_time(figures));
    }
    let others = [
        score_against_time_per_game(figures),
        score_against_time_per_move(figures),
        distributions(figures),
    ];
    all.extend(others.into_iter().flatten());
    all
}

fn sweeps_depth(figures: &[Figures]) -> bool {
    let families = Family::all(figures, &["depth"]);
    families.iter().any(Family::has_several_depths)
}

/// Max beside avg, or else the score beside the time.
pub fn for_brief(figures: &[Figures]) -> Vec<Figure> {
    match by_propagation(figures) {
        both if both.len() == 2 => both,
        _ => depth_score(figures)
            .into_iter()
            .chain(depth_time(figures))
            .collect(),
    }
}

/// The score by depth for max, and for avg, on one scale.
fn by_propagation(figures: &[Figures]) -> Vec<Figure> {
    let both = ["max", "avg"].map(|propagation| depth_score_of(figures, propagation));
    both.into_iter().flatten().collect()
}

/// A series for each solver or program, through those of its variants that have a point.
fn series(
    figures: &[Figures],
    varying: &[&str],
    point: impl Fn(&Figures) -> Option<Point>,
) -> Vec<Series> {
    let all = Family::all(figures, varying);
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
        bar: own.score_interval(),
        ..Point::default()
    }
}

/// The same, named after its effort.
fn named_score(own: &Figures, x: f64) -> Point {
    let params = own.group.written_params();
    let effort = |name: &&str| Some(format!("{name} {}", params.get(*name)?));
    Point {
        name: EFFORTS.iter().find_map(effort).unwrap_or_default(),
        ..mean_score(own, x)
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
    let with_deviation = |own: &Figures| {
        let Figures { score, .. } = own;
        own.propagation().filter(|_| own.group.has_success())?;
        Some(Point {
            bar: score.sd.map(|sd| Interval::around(score.mean, sd)),
            ..mean_score(own, own.depth()? as f64)
        })
    };
    let series = series(figures, &["depth"], |own| {
        with_deviation(own).filter(|_| own.propagation() == Some(propagation))
    });
    let of_both = || figures.iter().filter_map(with_deviation);
    let top = |point: Point| point.bar.map_or(point.y, |bar| bar.high);
    let plot = Curves {
        title: format!("Score by depth, {propagation} propagation"),
        x: Axis::whole("Depth").including(of_both().map(|point| point.x)),
        y: Axis::linear("Mean score ± deviation").including(of_both().map(top)),
        style: Style::Dodged,
        series,
    };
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

fn against_cost(title: &str, cost: &str, mut series: Vec<Series>) -> Curves {
    for Series { name, points } in &mut series {
        // A depth says nothing where there is no other.
        if let [only] = &mut points[..] {
            only.name = name.split('(').next().unwrap_or(name).into();
        }
    }
    let means = series
        .iter()
        .flat_map(|own| &own.points)
        .map(|point| point.y);
    let Interval { low, high } = Interval::spanning(means);
    Curves {
        title: title.into(),
        x: Axis::log_time(cost),
        y: Axis::spanning("Mean score", low, high),
        style: Style::Measured,
        series,
    }
}

fn score_against_time_per_game(figures: &[Figures]) -> Option<Figure> {
    let point = |own: &Figures| Some(named_score(own, own.seconds_per_game()));
    let series = series(figures, &EFFORTS, point);
    let plot = against_cost("Score against time per game", "Mean time per game", series);
    plot.figure("score-cost.svg", COST_CAPTION)
}

fn score_against_time_per_move(figures: &[Figures]) -> Option<Figure> {
    let best = best_by_budget(figures);
    let series = series(figures, &EFFORTS, |own| {
        Some(Point {
            is_unbeaten: best.iter().any(|best| best.label() == own.label()),
            ..named_score(own, own.cpu_seconds_per_move()?)
        })
    });
    let plot = against_cost(
        "Score against CPU time per move",
        "CPU time per move",
        series,
    );
    plot.figure("score-move-cost.svg", COST_CAPTION)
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
    plot.figure(
        "score-distribution.svg",
        "The variants come in the experiment's order.",
    )
}
