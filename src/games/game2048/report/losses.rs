//! Where 2048 variants go wrong: their worst games, and how long games last.

use crate::analysis::{Contest, Group};
use crate::domain::{Outcome, StoredRow};
use crate::games::game2048::record::{Game2048Row, OBJECTIVE};
use crate::report::page::Page;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Style};
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::stats::survival::{self, Lifetime};
use crate::words::grouped;

pub fn add(page: &mut Page, contest: &Contest) {
    weak_spots::add(
        page,
        contest,
        "The worst games, with their scores",
        "",
        &worst_games,
    );
    let ranked: Vec<&Group> = contest.ranked().iter().map(|own| own.group).collect();
    let scatter = weak_spots::scatter(contest, &OBJECTIVE);
    page.figures(survival_curves(&ranked).into_iter().chain(scatter));
}

fn worst_games(group: &Group) -> Vec<WeakSpot> {
    let rank = |row: &StoredRow| (row.score(), row.seed());
    let describe = |row: StoredRow| WeakSpot {
        input: row.input_name().to_string(),
        how: match row.outcome() {
            Outcome::Finished => grouped(row.score()),
            outcome => format!("{} ({outcome})", grouped(row.score())),
        },
    };
    let worst = first_few(group.rows.to_vec(), |a, b| rank(a).cmp(&rank(b)));
    worst.into_iter().map(describe).collect()
}

fn survival_curves(ranked: &[&Group]) -> Option<Figure> {
    const CAPTION: &str = "A steep stretch is where many games end. A game that failed or was cut \
        off counts only for as long as it ran.";
    let series = |group: &&Group| Series {
        name: group.label().into(),
        points: survival_of(group),
    };
    let plot = Curves {
        title: "How long games last".into(),
        x: Axis::linear("Moves"),
        y: Axis::linear("Games still going, %"),
        style: Style::Continuous,
        series: ranked.iter().map(series).collect(),
    };
    plot.figure("game2048-survival.svg", CAPTION)
}

/// As steps. One is drawn only if it shows, so that a plot's size does not grow with the rows.
fn survival_of(group: &Group) -> Vec<Point> {
    const VISIBLE_DROP: f64 = 0.01;
    let lifetime = |row: &StoredRow| {
        Some(Lifetime {
            length: row.moves()?,
            has_ended: row.outcome() == Outcome::Finished,
        })
    };
    let steps = survival::curve(group.rows.iter().filter_map(lifetime).collect());
    let point = |moves: u64, share: f64| Point {
        x: moves as f64,
        y: 100.0 * share,
        ..Point::default()
    };
    let mut points: Vec<_> = steps.first().map(|_| point(0, 1.0)).into_iter().collect();
    let mut drawn = 1.0;
    for (index, step) in steps.iter().enumerate() {
        if drawn - step.share >= VISIBLE_DROP || index + 1 == steps.len() {
            points.extend([point(step.length, drawn), point(step.length, step.share)]);
            drawn = step.share;
        }
    }
    points
}
