//! Setting a comparison against a difference that is too small to matter.

use super::pairing::Pairing;
use super::scores::Scores;
use super::significance::Test;
use super::{Comparison, Group, Sides};
use crate::domain::Measure;
use crate::stats::{Interval, Margin, scoring};

/// The differences that are still possible, beside those that are too small to matter.
#[derive(Clone, Copy, Debug)]
pub struct MarginCheck {
    pub margin: Margin,
    pub(super) possible: Option<Interval>,
    pub(super) negligible: Interval,
}

impl Comparison {
    /// Sets the difference against a margin. That goes by these two variants alone, since beside a
    /// far better third their relative scores would look alike.
    pub(super) fn with_margin(mut self, groups: Sides<&Group>, margin: Margin) -> Self {
        let scores = scores_for_margin(groups, &self.measure, margin);
        let test = Test::new(&Pairing::new(groups), &scores, self.time_noise);
        let negligible = match margin {
            Margin::Percent(percent) if scores.is_relative() => {
                Interval::around(0.0, scoring::loss(percent / 100.0))
            }
            _ => margin.around(self.means.map_or(0.0, |means| means.a)),
        };
        let possible = test.difference.and_then(|difference| difference.interval);
        self.margin = Some(MarginCheck {
            margin,
            possible,
            negligible,
        });
        self
    }
}

/// Two variants' scores on the scale of a margin.
pub(super) fn scores_for_margin<'a>(
    groups: Sides<&'a Group<'a>>,
    measure: &Measure,
    margin: Margin,
) -> Scores<'a> {
    let both = vec![groups.a, groups.b];
    match margin {
        Margin::Percent(_) => Scores::new(both, measure),
        Margin::Units(_) => Scores::in_own_units(both, measure),
    }
}
