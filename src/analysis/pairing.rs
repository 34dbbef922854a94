//! The rows of two variants, matched by their inputs.

use std::collections::HashMap;

use super::{Group, Sides};
use crate::domain::{Domain, Key, Row};
use crate::stats::{Samples, Summary};

/// Keeps thousands of variants with equal totals from being compared pair by pair.
const MOST_CANDIDATES: usize = 8;

/// One row, or those of one instance.
pub type Unit<'a> = &'a [&'a Row];

pub struct Pairing<'a> {
    pub groups: Sides<&'a Group<'a>>,
    pub pairs: Vec<Sides<Unit<'a>>>,
    /// The trials that A finished or solved, and B failed or lacks.
    pub lost: Vec<String>,
    /// Whether tests go by the pairs.
    pub is_used: bool,
    pub has_instances: bool,
    /// Whether instances may be compared by their ratios.
    pub allows_log: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(groups: Sides<&'a Group<'a>>) -> Self {
        let game = groups.a.game;
        let key = |unit: Unit<'a>| key(game, unit);
        let (mut pairs, mut lost) = (Vec::new(), Vec::new());
        let mut others = groups.b.units().peekable();
        for a in groups.a.units() {
            let wanted = key(a);
            while others.next_if(|b| key(b) < wanted).is_some() {}
            let partner = others.next_if(|b| key(b) == wanted);
            pairs.extend(partner.map(|b| Sides { a, b }));
            if success_share(a) > partner.map_or(0.0, success_share) {
                let failed = partner
                    .into_iter()
                    .flatten()
                    .find(|b| !b.outcome.is_success());
                lost.push(game.input_name(failed.unwrap_or(&a[0])).to_string());
            }
        }
        // Pairing a few rows out of many would throw most of the evidence away. But instances
        // differ in scale, so each can be compared only with itself.
        let has_instances = groups.a.has_instances() || groups.b.has_instances();
        let has_enough = 2 * pairs.len() >= groups.a.distinct.len().min(groups.b.distinct.len());
        let is_self_reported = groups.a.is_self_reported() || groups.b.is_self_reported();
        Self {
            groups,
            pairs,
            lost,
            is_used: has_instances || (has_enough && !is_self_reported && !has_copies(groups)),
            has_instances,
            allows_log: true,
        }
    }

    /// Whether both sides did the very same on every input that they share.
    pub fn is_identical(&self) -> bool {
        let game = self.groups.a.game;
        let is_same = |pair: &Sides<Unit>| {
            let (a, b) = (pair.a[0], pair.b[0]);
            a.outcome == b.outcome && !a.outcome.is_unfinished() && game.played_alike(a, b)
        };
        let has_success = self.pairs.iter().any(|pair| success_share(pair.a) > 0.0);
        self.is_used && has_success && self.pairs.iter().all(is_same)
    }

    /// Whether every trial of both sides was finished or solved.
    pub fn is_all_success(&self) -> bool {
        self.groups.map(|group| group.overview.unsuccessful) == Sides::default()
    }

    /// The rows that count, in the units that a test may use. A pair counts only if both sides have
    /// a row that does.
    pub fn rows(&self, counts: impl Fn(&Row) -> bool) -> Sides<Vec<&'a Row>> {
        let counted = |unit: Unit<'a>| unit.iter().copied().filter(|row| counts(row));
        if !self.is_used {
            return self.groups.map(|group| counted(&group.distinct).collect());
        }
        let mut rows = Sides::<Vec<_>>::default();
        for pair in &self.pairs {
            if counted(pair.a).next().is_some() && counted(pair.b).next().is_some() {
                rows.a.extend(counted(pair.a));
                rows.b.extend(counted(pair.b));
            }
        }
        rows
    }

    /// Whether one side has a suspect score where the other has not.
    pub fn has_lone_suspect(&self) -> bool {
        let Sides { a, b } = self.groups;
        let count =
            |group: &Group, unit: Unit| unit.iter().filter(|row| group.is_suspect(row)).count();
        let differs = |pair: &Sides<Unit>| count(a, pair.a) != count(b, pair.b);
        a.suspects() + b.suspects() > 0 && self.pairs.iter().any(differs)
    }

    /// Each unit's mean, without copies. Those of instances become logarithms, if all are above 0.
    pub fn samples(&self, value: impl Fn(&Row) -> Option<f64>) -> Samples {
        let value = |row: &Row| value(row).filter(|_| !row.extras().is_copy);
        let is_log = self.is_log(value);
        let scaled = |unit| mean(unit, value).map(|mean| if is_log { mean.ln() } else { mean });
        let Sides { a, b } = if self.is_used {
            let both = |pair: &Sides<Unit<'a>>| Some((scaled(pair.a)?, scaled(pair.b)?));
            let (a, b) = self.pairs.iter().filter_map(both).unzip();
            Sides { a, b }
        } else {
            self.groups
                .map(|group| group.units().filter_map(scaled).collect())
        };
        Samples {
            a,
            b,
            is_paired: self.is_used,
            is_log,
            is_sequential: self.groups.a.is_raced || self.groups.b.is_raced,
            ..Samples::default()
        }
    }

    fn is_log(&self, value: impl Fn(&Row) -> Option<f64>) -> bool {
        let units = self.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        let mut means = units.filter_map(|unit| mean(unit, &value));
        self.has_instances && self.allows_log && means.all(|mean| mean > 0.0)
    }

    /// Among the pairs, those that only one side finished or solved, or finished more often.
    pub fn only_succeeded(&self) -> Sides<usize> {
        let mut only = Sides::default();
        if self.is_all_success() {
            return only;
        }
        for pair in &self.pairs {
            let share = pair.map(success_share);
            only.a += usize::from(share.a > share.b);
            only.b += usize::from(share.b > share.a);
        }
        only
    }
}

/// Whether either side took its seeds from the clock, and so not from the harness.
pub fn has_copies(groups: Sides<&Group>) -> bool {
    groups.a.overview.copies + groups.b.overview.copies > 0
}

/// The sets of two or more variants that did the very same, in the experiment's order.
pub fn identical_sets<'a>(groups: &'a [Group<'a>]) -> Vec<Vec<&'a Group<'a>>> {
    // Only variants with equal totals need to be compared row by row.
    let mut by_total = HashMap::<u64, Vec<usize>>::new();
    let mut sets: Vec<Vec<&Group>> = Vec::new();
    for b in groups {
        let total: f64 = b.distinct.iter().filter_map(|row| b.game.score(row)).sum();
        let candidates = by_total.entry(total.to_bits()).or_default();
        let fits = |&&place: &&usize| {
            Pairing::new(Sides {
                a: sets[place][0],
                b,
            })
            .is_identical()
        };
        match candidates.iter().take(MOST_CANDIDATES).find(fits) {
            Some(&place) => sets[place].push(b),
            None => {
                candidates.push(sets.len());
                sets.push(vec![b]);
            }
        }
    }
    sets.retain(|set| set.len() > 1);
    sets
}

/// Each side's mean on every input or instance that both have a value for.
pub fn paired_values(a: &Group, b: &Group, value: fn(&Row) -> Option<f64>) -> Vec<Sides<f64>> {
    let both = |pair: &Sides<Unit>| {
        Some(Sides {
            a: mean(pair.a, value)?,
            b: mean(pair.b, value)?,
        })
    };
    Pairing::new(Sides { a, b })
        .pairs
        .iter()
        .filter_map(both)
        .collect()
}

/// Equal for the units of two variants that belong together.
pub fn key<'a>(game: &dyn Domain, unit: Unit<'a>) -> Key<'a> {
    match game.instance(unit[0]) {
        Some(instance) => Key::Text(instance),
        None => game.input_identity(unit[0]),
    }
}

pub fn success_share(unit: Unit) -> f64 {
    let successes = unit.iter().filter(|row| row.outcome.is_success());
    successes.count() as f64 / unit.len() as f64
}

/// Over the rows that have a value.
pub fn mean(unit: Unit, value: impl Fn(&Row) -> Option<f64>) -> Option<f64> {
    match unit {
        [only] => value(only),
        _ => Some(Summary::of(unit.iter().filter_map(|row| value(row)))?.mean),
    }
}
