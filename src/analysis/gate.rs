//! What a gate's rows show of each program in the work tree, against itself at the base.

use super::scores::Scores;
use super::{Comparison, Group, Sides, Verdict, adjust_each};
use crate::experiment::{Conclusion, GatedPair};
use crate::store::StoredResults;

pub struct Gated {
    /// By the objective. The base is A.
    pub comparison: Comparison,
    pub times: GatedPair,
    /// Whether the base crashed or answered wrongly in every trial, so that anything would beat it.
    pub is_base_broken: bool,
}

impl Gated {
    /// Those of all games, corrected together.
    pub fn all<'a>(results: &'a StoredResults) -> Vec<Self> {
        let mut all = Vec::new();
        for section in results.by_game() {
            let Some(Conclusion::Gate(record)) = &section.spec.conclusion else {
                continue;
            };
            let own_rows = |group: &Group<'a>| {
                let rows = group.rows.iter().copied();
                group.subset(
                    rows.filter(|row| row.input_seed() <= record.last_seed)
                        .collect(),
                )
            };
            let groups: Vec<Group> = Group::all(section).iter().filter_map(own_rows).collect();
            let scores = Scores::new(groups.iter().collect(), &groups[0].objective.measure);
            let find = |label: &str| groups.iter().find(|group| group.label() == label);
            for times in &record.pairs {
                let pair = Sides {
                    a: find(&times.base),
                    b: find(&times.new),
                };
                let pair = pair.both().expect("a gate plays both");
                let mut comparison = Comparison::new(pair, &scores);
                if let Some(margin) = record.margin {
                    comparison = comparison.with_margin(pair, margin);
                }
                all.push(Self {
                    comparison: comparison.with_large_losses(pair),
                    times: times.clone(),
                    is_base_broken: pair.a.rows.iter().all(|row| row.outcome().is_fault()),
                });
            }
        }
        adjust_each(all.iter_mut().map(|own| &mut own.comparison));
        all
    }

    /// Whether it is slower, and has no clearly better score to show for that.
    pub fn is_too_slow(&self) -> bool {
        self.times.is_slower && self.comparison.verdict_without_margin() != Verdict::Better
    }

    pub fn fails(&self) -> bool {
        !self.is_base_broken && self.is_worse_or_slower()
    }

    fn is_worse_or_slower(&self) -> bool {
        let is_tested = self.comparison.verdict() != Verdict::Untested;
        self.comparison.is_regression() || self.is_too_slow() || (self.times.is_worse && is_tested)
    }
}
