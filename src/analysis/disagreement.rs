//! Instances on which solvers give different answers, such as SAT and UNSAT.

use std::collections::BTreeMap;

use super::cases::CaseKey;
use super::{Group, case_name};
use crate::domain::Cells;

pub struct Disagreement<'a> {
    /// The instance's name, or else the seed's.
    pub case: String,
    /// There are at least two.
    pub claims: Vec<Claim<'a>>,
}

/// One answer, and the labels of the variants that gave it.
pub struct Claim<'a> {
    pub answer: &'a str,
    pub variants: Vec<&'a str>,
}

impl<'a> Disagreement<'a> {
    /// Those that are not settled, by name. A disqualified variant has no say.
    pub fn among(groups: impl IntoIterator<Item = &'a Group<'a>>) -> Vec<Self> {
        let mut by_case = BTreeMap::<CaseKey, Self>::new();
        for group in groups.into_iter().filter(|group| !group.is_disqualified) {
            let answers = match group
                .objective
                .answer_column
                .map(|name| group.table.cells(name))
            {
                None | Some(Cells::Null) => continue,
                Some(answers) => answers,
            };
            for (key, case) in group.cases.keys().zip(group.cases.iter()) {
                let found = by_case.entry(key).or_insert_with(|| Self {
                    case: case_name(case),
                    claims: Vec::new(),
                });
                let finished = case.iter().filter(|row| row.outcome().is_success());
                for (row, answer) in
                    finished.filter_map(|row| Some((row, answers.text(row.index)?)))
                {
                    found.add(answer, group.label_of(*row));
                }
            }
        }
        let disputed = by_case.into_values().filter(|own| own.claims.len() > 1);
        let mut all: Vec<Self> = disputed.collect();
        all.sort_by(|a, b| a.case.cmp(&b.case));
        all
    }

    fn add(&mut self, answer: &'a str, variant: &'a str) {
        let mut claims = self.claims.iter_mut();
        match claims.find(|claim| claim.answer.eq_ignore_ascii_case(answer)) {
            Some(claim) if claim.variants.last() == Some(&variant) => {}
            Some(claim) => claim.variants.push(variant),
            None => self.claims.push(Claim {
                answer,
                variants: vec![variant],
            }),
        }
    }
}
