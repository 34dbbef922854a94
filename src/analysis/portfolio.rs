//! What a field of solvers can do together, and what each adds to that.

use std::collections::BTreeMap;

use super::cases::CaseKey;
use super::{Case, Group, Ranking, case_name};
use crate::stats::Summary;

/// A variant's trials of one case, and their value.
struct Entry<'a> {
    group: &'a Group<'a>,
    rows: Case<'a>,
    value: f64,
}

/// Disqualified variants are no part of it.
pub struct Portfolio<'a> {
    /// For each case, the variants that tried it, the best first.
    cases: Vec<Vec<Entry<'a>>>,
}

/// The solver that picks the best variant for each case.
pub struct VirtualBest<'a> {
    pub value: f64,
    pub cases: Vec<Case<'a>>,
}

impl<'a> Portfolio<'a> {
    /// Lower values must be better.
    pub fn of(ranking: &Ranking<'a>) -> Self {
        let mut by_case = BTreeMap::<CaseKey, Vec<Entry>>::new();
        for group in ranking.groups.iter().filter(|group| !group.is_disqualified) {
            let cases = group.cases.keys().zip(group.cases.iter());
            for ((key, rows), value) in cases.zip(ranking.values(group)) {
                let entry = value.map(|value| Entry { group, rows, value });
                by_case.entry(key).or_default().extend(entry);
            }
        }
        let mut cases: Vec<_> = by_case.into_values().collect();
        for entries in &mut cases {
            entries.sort_by(|a, b| {
                a.value
                    .total_cmp(&b.value)
                    .then(a.is_solved().cmp(&b.is_solved()).reverse())
            });
        }
        Self { cases }
    }

    pub fn virtual_best(&self) -> Option<VirtualBest<'a>> {
        let bests = || self.cases.iter().filter_map(|entries| entries.first());
        Some(VirtualBest {
            value: Summary::of(bests().map(|best| best.value))?.mean,
            cases: bests().map(|best| best.rows).collect(),
        })
    }

    /// By each variant's label, the names of the cases that it solved and its rivals only failed on.
    pub fn solved_alone(&self) -> BTreeMap<&'a str, Vec<String>> {
        let mut by_label = BTreeMap::<_, Vec<_>>::new();
        for entries in self.cases.iter().filter(|entries| entries.len() > 1) {
            let mut solvers = entries.iter().filter(|entry| entry.is_solved());
            if let (Some(only), None) = (solvers.next(), solvers.next()) {
                by_label
                    .entry(only.group.label())
                    .or_default()
                    .push(case_name(only.rows));
            }
        }
        by_label.values_mut().for_each(|names| names.sort());
        by_label
    }
}

impl Entry<'_> {
    fn is_solved(&self) -> bool {
        self.rows.iter().any(|row| row.outcome().is_success())
    }
}

impl VirtualBest<'_> {
    pub fn trials(&self) -> usize {
        self.cases.iter().map(|case| case.len()).sum()
    }

    pub fn failed(&self) -> usize {
        let rows = self.cases.iter().copied().flatten();
        rows.filter(|row| row.is_failure()).count()
    }
}
