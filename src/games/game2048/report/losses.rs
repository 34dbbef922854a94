//! Where 2048 variants go wrong: their worst games, the stage at which games are lost, and how long
//! they last.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Contest, Group, Ranking, Standing};
use crate::domain::{Outcome, StoredRow};
use crate::games::game2048::record::{Game2048Row, OBJECTIVE};
use crate::report::Table;
use crate::report::numbers::UNKNOWN;
use crate::report::page::Page;
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Style};
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::stats::survival::{self, Lifetime};
use crate::words::grouped;

pub fn add(page: &mut Page, ranking: &Ranking, contest: &Contest) {
    const STAGES_NOTE: &str = "Of the games that reached a tile, this is the share that ended \
        before they doubled it. A game that failed or was cut off counts only for the tiles that it \
        doubled.";
    weak_spots::add(page, contest, "The worst games' scores", "", &worst_games);
    let table = stages(&contest.own_first());
    page.main_table(
        "game2048-stages",
        "At which tile games are lost",
        STAGES_NOTE,
        table,
    );
    let scatter = weak_spots::scatter(ranking, contest, &OBJECTIVE);
    page.figures(survival_curves(contest).into_iter().chain(scatter));
}

/// A variant's games, by their largest tile.
struct Endings<'a> {
    standing: &'a Standing<'a>,
    all: BTreeMap<u64, usize>,
    lost: BTreeMap<u64, usize>,
}

impl<'a> Endings<'a> {
    fn of(&standing: &&'a Standing<'a>) -> Self {
        let (mut all, mut lost) = (BTreeMap::new(), BTreeMap::new());
        for row in standing.group.rows.iter() {
            *all.entry(row.max_tile()).or_default() += 1;
            if row.outcome() == Outcome::Finished {
                *lost.entry(row.max_tile()).or_default() += 1;
            }
        }
        Self {
            standing,
            all,
            lost,
        }
    }

    /// As in `35% of 912`.
    fn lost_at(&self, tile: u64) -> String {
        let lost = self.lost.get(&tile).copied().unwrap_or(0);
        let passed: usize = self.all.range(tile + 1..).map(|(_, games)| games).sum();
        match lost + passed {
            0 => UNKNOWN.into(),
            games => format!(
                "{:.0}% of {}",
                100.0 * lost as f64 / games as f64,
                grouped(games)
            ),
        }
    }

    /// The tiles at which it loses at least one game in twenty.
    fn usual_tiles(&self) -> impl Iterator<Item = u64> {
        let games = self.standing.group.rows.len();
        let usual = self
            .lost
            .iter()
            .filter(move |&(_, lost)| 20 * lost >= games);
        usual.map(|(&tile, _)| tile)
    }
}

fn stages(standings: &[&Standing]) -> Table {
    const MOST_TILES: usize = 12;
    let endings: Vec<Endings> = standings.iter().map(Endings::of).collect();
    let tiles: BTreeSet<u64> = endings.iter().flat_map(Endings::usual_tiles).collect();
    if tiles.is_empty() {
        return Table::default();
    }
    let mut table = Table::of(&endings).text("Variant", |own| own.standing.group.label());
    for tile in tiles.into_iter().take(MOST_TILES) {
        table = table.number(&tile.to_string(), |own| own.lost_at(tile));
    }
    table.build()
}

fn worst_games(group: &Group) -> Vec<WeakSpot> {
    let rank = |row: &StoredRow| (row.score(), row.seed());
    let describe = |row: StoredRow| WeakSpot {
        input: group.trial_name(row),
        how: match row.outcome() {
            Outcome::Finished => grouped(row.score()),
            outcome => format!("{}, {outcome}", grouped(row.score())),
        },
    };
    let worst = first_few(group.rows.to_vec(), |a, b| rank(a).cmp(&rank(b)));
    worst.into_iter().map(describe).collect()
}

/// Two of the reader's own, and others at even steps from the best to the worst.
fn few_for_curves<'a>(contest: &Contest<'a>) -> Vec<&'a Group<'a>> {
    const MOST_CURVES: usize = 5;
    let (mut shown, others): (Vec<_>, Vec<_>) =
        contest.ranked().into_iter().partition(|own| own.is_own);
    shown.truncate(2);
    let count = others.len().min(MOST_CURVES - shown.len());
    let place = |index: usize| index * (others.len() - 1) / (count - 1).max(1);
    shown.extend((0..count).map(|index| others[place(index)]));
    shown.into_iter().map(|own| own.group).collect()
}

fn survival_curves(contest: &Contest) -> Option<Figure> {
    const CAPTION: &str = "A steep stretch is where many games end. A game that failed or was cut \
        off counts only for as long as it ran.";
    let series = |group: &&Group| Series {
        name: group.label().into(),
        points: survival_of(group),
    };
    let (shown, all) = (few_for_curves(contest), 1 + contest.rivals.len());
    let plot = Curves {
        title: match shown.len() {
            some if some < all => format!("How long games last, for {some} of {all} variants"),
            _ => "How long games last".into(),
        },
        x: Axis::linear("Moves"),
        y: Axis::linear("Games still going, %"),
        style: Style::Continuous,
        series: shown.iter().map(series).collect(),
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
