//! The rows of two variants, matched by their inputs.

use super::{Group, Sides};
use crate::domain::Row;
use crate::stats::Samples;

pub struct Pairing<'a> {
    pub groups: Sides<&'a Group<'a>>,
    pub pairs: Vec<Sides<&'a Row>>,
    /// The trials that A finished or solved, and B failed or lacks.
    pub lost: Vec<String>,
    /// Whether tests go by the pairs.
    pub is_used: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(groups: Sides<&'a Group<'a>>) -> Self {
        let game = groups.a.game;
        let (mut pairs, mut lost) = (Vec::new(), Vec::new());
        let mut others = groups.b.distinct.iter().copied().peekable();
        for &a in &groups.a.distinct {
            let input = game.input_identity(a);
            while others.next_if(|b| game.input_identity(b) < input).is_some() {}
            let partner = others.next_if(|b| game.input_identity(b) == input);
            if let Some(b) = partner {
                pairs.push(Sides { a, b });
            }
            if a.outcome.is_success() && !partner.is_some_and(|b| b.outcome.is_success()) {
                lost.push(game.input_name(a).to_string());
            }
        }
        // Pairing a few rows out of many would throw most of the evidence away.
        let has_enough = 2 * pairs.len() >= groups.a.distinct.len().min(groups.b.distinct.len());
        let is_used = has_enough && !groups.a.is_self_reported() && !groups.b.is_self_reported();
        Self {
            groups,
            pairs,
            lost,
            is_used,
        }
    }

    /// The rows that a test may use. A pair counts only if both of its rows do.
    pub fn rows(&self, counts: impl Fn(&Row) -> bool) -> Sides<Vec<&'a Row>> {
        if !self.is_used {
            return self.groups.map(|group| {
                group
                    .distinct
                    .iter()
                    .copied()
                    .filter(|row| counts(row))
                    .collect()
            });
        }
        let whole = self
            .pairs
            .iter()
            .filter(|pair| counts(pair.a) && counts(pair.b));
        let (a, b) = whole.map(|pair| (pair.a, pair.b)).unzip();
        Sides { a, b }
    }

    pub fn samples(&self, value: impl Fn(&Row) -> Option<f64>) -> Samples {
        let rows = self.rows(|row| value(row).is_some());
        let Sides { a, b } = rows.map(|rows| rows.into_iter().filter_map(&value).collect());
        Samples {
            a,
            b,
            is_paired: self.is_used,
            ..Samples::default()
        }
    }

    /// Among the pairs, those that only one side finished or solved.
    pub fn only_succeeded(&self) -> Sides<usize> {
        let mut only = Sides::default();
        for pair in &self.pairs {
            let succeeded = pair.map(|row| row.outcome.is_success());
            only.a += usize::from(succeeded.a && !succeeded.b);
            only.b += usize::from(succeeded.b && !succeeded.a);
        }
        only
    }
}
