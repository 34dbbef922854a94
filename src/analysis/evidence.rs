//! The samples and p-values of one comparison, by any measure.

use super::pairing::Pairing;
use super::time_noise::TimeNoise;
use super::unfinished::{leads_on_the_easy_ones, p_value_despite_failures, robust_p_value};
use super::{Group, Measure, Sides};
use crate::domain::{Domain, Failure, Row};
use crate::stats::{ALPHA, Difference, Samples};

/// What all the tests of one comparison share.
pub struct Evidence<'a> {
    game: &'static dyn Domain,
    pub pairing: Pairing<'a>,
    pub time_noise: TimeNoise,
    pub unfinished: Sides<usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(groups: Sides<&'a Group<'a>>) -> Self {
        let pairing = Pairing::new(groups);
        let count_unfinished = |rows: Vec<&Row>| {
            rows.iter()
                .filter(|row| row.outcome.is_unfinished())
                .count()
        };
        let unfinished = match pairing.is_all_success() {
            true => Sides::default(),
            false => pairing.rows(|_| true).map(count_unfinished),
        };
        Self {
            game: groups.a.game,
            time_noise: TimeNoise::of(groups, &pairing.rows(|row| row.outcome.is_success())),
            unfinished,
            pairing,
        }
    }

    pub fn samples(&self, measure: &Measure) -> Samples {
        self.with_noise(
            measure,
            self.pairing.samples(|row| measure.of(self.game, row)),
        )
    }

    fn with_noise(&self, measure: &Measure, mut samples: Samples) -> Samples {
        if measure.is_time() {
            samples.shared_noise_a = self.time_noise.variance.a;
            samples.shared_noise_b = self.time_noise.variance.b;
        }
        samples
    }

    pub fn p_value(
        &self,
        measure: &Measure,
        samples: &Samples,
        higher_is_better: Option<bool>,
    ) -> Option<f64> {
        let plain = Difference::of(samples)?;
        if self.unfinished == Sides::default() {
            return plain.p_value;
        }
        match self.game.info().failure {
            Failure::KeepsScore => {
                let reached = |row: &Row| measure.reached(self.game, row);
                let with_noise = |samples| self.with_noise(measure, samples);
                robust_p_value(&self.pairing, plain, reached, with_noise)
            }
            Failure::IsUnsolved => {
                let is_b_ahead = (plain.mean > 0.0) == higher_is_better.unwrap_or(false);
                let holds =
                    |&p: &f64| p >= ALPHA || !leads_on_the_easy_ones(&self.pairing, is_b_ahead);
                plain.p_value.filter(holds)
            }
            Failure::HasNoScore => {
                let value = |row: &Row| measure.of(self.game, row);
                p_value_despite_failures(&self.pairing, samples, value, higher_is_better)
            }
        }
    }
}
