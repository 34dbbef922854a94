//! Where variants of a task go wrong.

use crate::analysis::{Comparison, Group};
use crate::domain::Row;
use crate::games::tasks::record::{INSTANCE, SCORE};
use crate::games::tasks::standings::Standings;
use crate::report::numbers::{number, percent};
use crate::report::page::Page;
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::stats::Summary;
use crate::words::counted;

/// One variant on an instance with all its seeds, or else on one seed.
struct Case<'a> {
    rows: &'a [&'a Row],
    failed: usize,
    mean: Option<f64>,
    /// Higher is worse.
    shortfall: f64,
}

/// `comparisons` are those of the leader with the rest.
pub fn add(page: &mut Page, standings: &Standings, ranked: &[&Group], comparisons: &[Comparison]) {
    let (title, note) = if standings.has_instances {
        (
            "The worst instances",
            "Failures come first, then the largest gaps to the best known.",
        )
    } else {
        (
            "The worst seeds",
            "Failures come first, then the worst scores.",
        )
    };
    weak_spots::add(page, ranked, title, note, &|group| {
        worst_cases(standings, group)
    });
    let objective = &ranked[0].objective.name;
    page.figures(weak_spots::scatter(ranked, comparisons, objective, |row| {
        row.get(SCORE)
    }));
}

fn worst_cases(standings: &Standings, group: &Group) -> Vec<WeakSpot> {
    let cases = Vec::from_iter(group.units().map(|rows| Case::new(standings, group, rows)));
    let name = |case: &Case| group.game.input_name(case.rows[0]).to_string();
    let worst = first_few(cases, |a, b| {
        let by_shortfall = b.shortfall.total_cmp(&a.shortfall);
        b.failed
            .cmp(&a.failed)
            .then(by_shortfall)
            .then_with(|| name(a).cmp(&name(b)))
    });
    let describe = |case: &Case| WeakSpot {
        input: case.rows[0]
            .get(INSTANCE)
            .map_or_else(|| name(case), ToString::to_string),
        how: case.in_words(standings),
    };
    worst.iter().map(describe).collect()
}

impl<'a> Case<'a> {
    fn new(standings: &Standings, group: &Group, rows: &'a [&'a Row]) -> Self {
        let mean = Summary::of(rows.iter().filter_map(|row| row.get(SCORE))).map(|all| all.mean);
        let shortfall = match mean.zip(standings.best_known(rows[0])) {
            None => f64::INFINITY,
            Some((mean, _)) if !standings.has_instances => -group.objective.sign() * mean,
            Some((mean, best)) if standings.are_all_positive => (mean / best - 1.0).abs(),
            Some((mean, best)) => (mean - best).abs(),
        };
        let failed = rows.iter().filter(|row| row.is_failure()).count();
        Self {
            rows,
            failed,
            mean,
            shortfall,
        }
    }

    fn in_words(&self, standings: &Standings) -> String {
        let mean = match self.mean {
            Some(mean) if self.failed == 0 => number(mean),
            _ => return format!("{} failed", counted(self.failed, "trial")),
        };
        match (standings.has_instances, standings.are_all_positive) {
            (false, _) => mean,
            (true, true) => format!("{mean}, {} off the best", percent(self.shortfall)),
            (true, false) => format!("{mean}, {} off the best", number(self.shortfall)),
        }
    }
}
