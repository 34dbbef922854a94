//! The input of one trial.

use std::sync::Arc;

use super::instances::Instance;
use super::judge::Judge;
use crate::domain::{Input, Key};
use crate::experiment::MAX_SEED;
use crate::external::Program;
use crate::search::Limits;

#[derive(Clone)]
pub struct Task {
    pub instance: Option<Arc<Instance>>,
    pub seed: u64,
    /// The seconds after which a tuning stops the trial, if it does.
    pub cap: Option<f64>,
    pub judge: Arc<Judge>,
}

impl Task {
    /// A variant's limits, less what the cap takes off.
    pub fn within_cap(&self, limits: Limits) -> Limits {
        match self.cap.zip(self.judge.clock) {
            Some((cap, clock)) => limits.with(clock, limits.on(clock).map(|own| own.min(cap))),
            None => limits,
        }
    }

    /// Says so if an answer is not the one that its instance is known to have.
    pub fn refute(&self, answer: &str) -> Option<String> {
        self.judge
            .features
            .refute(&self.instance.as_ref()?.name, answer)
    }
}

impl Input for Task {
    fn name(&self) -> Key<'_> {
        Key::new(
            self.instance.as_ref().map(|instance| &*instance.name),
            Some(self.seed),
        )
    }

    fn contents(&self) -> Vec<u8> {
        let hash = self.instance.as_ref().map_or("", |instance| &instance.hash);
        let cap = self.cap.map(f64::to_le_bytes);
        [
            &self.seed.to_le_bytes(),
            cap.as_slice().as_flattened(),
            &self.judge.identity[..],
            hash.as_bytes(),
        ]
        .concat()
    }

    fn contents_for(&self, program: &Program) -> Vec<u8> {
        let sees_name = self.judge.shows_name_to(program);
        let instance = self.instance.as_ref().filter(|_| sees_name);
        let name = instance.map_or("", |instance| &instance.name);
        [self.contents(), name.into()].concat()
    }

    fn case(&self) -> Option<&str> {
        Some(&self.instance.as_ref()?.case)
    }

    fn with_later_seed(&self, by: u64) -> Option<Self> {
        let seed = (self.seed + by) & MAX_SEED;
        Some(Self {
            seed,
            ..self.clone()
        })
    }

    fn capped(&self, seconds: f64) -> Option<Self> {
        self.judge.allows_capping.then(|| Self {
            cap: Some(seconds),
            ..self.clone()
        })
    }

    fn effort(&self) -> f64 {
        self.instance
            .as_ref()
            .map_or(1, |instance| instance.size.max(1)) as f64
    }
}
