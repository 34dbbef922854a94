//! From what a program and its checker printed to a trial's score.

use std::sync::Arc;

use serde::Serialize;

use super::output::{Numbers, Reader};
use super::section::{FailedScore, TaskSettings};
use crate::external::Program;
use crate::search::Metrics;
use crate::words::excerpt;

pub struct Judge {
    pub reader: Reader,
    pub checker: Option<Arc<Program>>,
    /// What a trial's identity covers of it. Which way is better changes no row.
    pub identity: Vec<u8>,
    failed_score: Option<f64>,
}

/// The metric that holds a program's own objective, where the checker found another.
pub fn claim_name(objective: &str) -> String {
    format!("claimed_{objective}")
}

impl Judge {
    pub fn new(settings: &TaskSettings, reader: Reader, checker: Option<Arc<Program>>) -> Self {
        let failed_score = match settings.failed_score {
            Some(FailedScore::Is(score)) => Some(score),
            _ => None,
        };
        let mut identity = json(&(&settings.objective, &settings.check));
        if !settings.read.is_empty() || failed_score.is_some() {
            identity.extend(json(&(&settings.read, failed_score)));
        }
        Self {
            reader,
            checker,
            identity,
            failed_score,
        }
    }

    /// Whether a program or the checker is given the instance's path, and so may go by its name.
    pub fn shows_name_to(&self, program: &Program) -> bool {
        self.with(program).any(|program| program.uses("instance"))
    }

    /// A program, and the checker.
    pub fn with<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Program> {
        self.checker.as_deref().into_iter().chain([program])
    }

    /// The checker's numbers overrule the program's. The error says why the trial is invalid.
    pub fn score(
        &self,
        mut claimed: Numbers,
        checked: Numbers,
        metrics: &mut Metrics,
    ) -> Result<f64, String> {
        let objective = &self.reader.objective;
        let score = match (&checked.objective, &claimed.objective) {
            (Some(Ok(found)), Some(Ok(claim))) if claim.contradicts(*found) => {
                metrics.add(&claim_name(objective), claim.value);
                found.value
            }
            (Some(Ok(found)), _) => found.value,
            (Some(Err(line)), _) => return Err(format!("the checker printed {line}")),
            _ if checked.line_with_number.is_some() => return Err(self.lacks_objective(&checked)),
            (None, Some(Ok(claim))) => claim.value,
            (None, Some(Err(line))) => return Err(format!("the program printed {line}")),
            (None, None) => return Err(self.reader.missing_from(&claimed)),
        };
        claimed.metrics.extend(checked.metrics);
        for (name, value) in claimed.metrics {
            metrics.add(&name, value);
        }
        if Some(score) == self.failed_score {
            let objective = excerpt(objective);
            return Err(format!("`{objective}` is {score}, the `failed_score`"));
        }
        Ok(score)
    }

    /// A checker that prints numbers has most likely scored the answer, so no claim may stand.
    fn lacks_objective(&self, checked: &Numbers) -> String {
        let gave = checked.metrics.keys().next();
        format!(
            "the checker gave `{}`, not `{}`; {}",
            excerpt(
                gave.or(checked.line_with_number.as_ref())
                    .map_or("", |text| text)
            ),
            excerpt(&self.reader.objective),
            self.reader.advice()
        )
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("these types always serialise")
}
