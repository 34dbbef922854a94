//! Allowing for the many tests that answer one question.

use super::significance::PValues;
use super::{Comparison, Sides};
use crate::stats::{self, few};

/// Applies Holm's correction to the comparisons that answer one question.
pub fn adjust(comparisons: impl IntoIterator<Item = Comparison>) -> Vec<Comparison> {
    let mut all: Vec<Comparison> = comparisons.into_iter().collect();
    adjust_each(&mut all);
    all
}

/// Applies Holm's correction to some comparisons in place.
pub fn adjust_each<'a>(comparisons: impl IntoIterator<Item = &'a mut Comparison>) {
    let mut all: Vec<&mut Comparison> = comparisons.into_iter().collect();
    let mut p_values: Vec<_> = all.iter_mut().map(|own| &mut own.p_values).collect();
    PValues::correct(&mut p_values);
    stats::holm(all.iter_mut().map(|own| &mut own.success_p_value));
    let is_corrected = all.len() > 1;
    for comparison in all {
        comparison.is_corrected = is_corrected;
    }
}

impl Comparison {
    /// Readies it to be one of many tests on a few cases each, where small p-values must be right.
    pub(super) fn on_few_cases(mut self) -> Self {
        let has_failures = self.only_succeeded != Sides::default();
        let ordinary = self.p_values.ordinary.unwrap_or(0.0);
        let least = few::least_p_value(&self.few_gaps, ordinary, has_failures);
        let PValues {
            ordinary,
            as_played,
            at_worst,
        } = &mut self.p_values;
        for p_value in [ordinary, as_played, at_worst].into_iter().flatten() {
            *p_value = p_value.max(least);
        }
        self
    }
}
