//! From what a program and its checker printed to a trial's score.

use std::collections::BTreeMap;
use std::process::ExitStatus;
use std::sync::Arc;

use serde::Serialize;

use super::output::{Numbers, Reader};
use super::settings::{FailedScore, TaskSettings};
use crate::domain::Features;
use crate::external::Program;
use crate::search::{Clock, Limits, Metrics, Times};
use crate::words::excerpt;
use crate::{Stop, files};

pub struct Judge {
    pub reader: Reader,
    pub checker: Option<Arc<Program>>,
    /// What a trial's identity covers of it. Which way is better changes no row.
    pub identity: Vec<u8>,
    /// A hash of all that makes one score better than another, with the checker's files.
    pub fingerprint: Arc<str>,
    pub maximize: bool,
    /// Set if the score is the time on this clock.
    pub clock: Option<Clock>,
    /// Whether compressed instances are handed over unpacked.
    pub unpacks: bool,
    pub is_anytime: bool,
    /// Whether a tuning may stop a trial that is slower than the leader's.
    pub allows_capping: bool,
    /// No part of the identity, so that a new known answer costs only the trials that it refutes.
    pub features: Arc<Features>,
    failed_score: Option<f64>,
    answers: BTreeMap<u8, Arc<str>>,
    disqualifies: bool,
}

/// What a program's exit code says.
pub enum Exit {
    /// With its answer, if the section has `answers`.
    Success(Option<Arc<str>>),
    /// It exited with 0 where that is no answer, as SAT solvers do when they give up.
    GaveUp,
}

/// The metric that holds a program's own objective, where the checker or the clock found another.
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
        let clock = settings.par.and(Clock::named(&settings.objective));
        identity.extend(clock.iter().flat_map(json));
        if !settings.answers.is_empty() {
            identity.extend(json(&settings.answers));
        }
        if settings.unpack {
            identity.extend(b"unpack");
        }
        if settings.anytime_limit.is_some() {
            identity.extend(b"anytime");
        }
        let files: Vec<&str> = checker
            .iter()
            .flat_map(|own| own.named.own_hashes())
            .collect();
        let rules = json(&(
            &settings.objective,
            settings.maximize,
            &settings.check,
            &settings.read,
            failed_score,
            clock,
            files,
        ));
        Self {
            fingerprint: files::fingerprint(blake3::hash(&rules)).into(),
            allows_capping: clock.is_some() && !settings.forbids_capping,
            maximize: settings.maximize,
            is_anytime: settings.anytime_limit.is_some(),
            unpacks: settings.unpack,
            features: Arc::clone(&settings.features),
            answers: settings.answers.clone(),
            disqualifies: settings.disqualifies(),
            clock,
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

    pub fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn read_exit(&self, status: ExitStatus) -> Result<Exit, Stop> {
        let code = status.code().and_then(|code| u8::try_from(code).ok());
        match (code, code.and_then(|code| self.answers.get(&code))) {
            (_, Some(answer)) => Ok(Exit::Success(Some(Arc::clone(answer)))),
            (Some(0), _) if self.answers.is_empty() => Ok(Exit::Success(None)),
            (Some(0), _) => Ok(Exit::GaveUp),
            (Some(_), _) => Err(Stop::Error(format!(
                "the program failed ({status}); if that code means success, list it under `answers`"
            ))),
            (None, _) => Err(Stop::Error(format!("the program failed ({status})"))),
        }
    }

    /// For output that cannot be read. That is no wrong answer, and must not disqualify.
    pub fn unreadable(&self, cause: String) -> Stop {
        match self.disqualifies {
            true => Stop::Error(cause),
            false => Stop::Invalid(cause),
        }
    }

    /// The checker's numbers overrule the program's.
    pub fn score(
        &self,
        mut claimed: Numbers,
        checked: Numbers,
        times: Times,
        metrics: &mut Metrics,
    ) -> Result<f64, Stop> {
        let objective = &self.reader.objective;
        let measured = self.clock.map(|clock| times.on(clock));
        if let (Some(_), Some(Ok(claim))) = (measured, &claimed.objective) {
            metrics.add(&claim_name(objective), claim.value);
        }
        let score = measured.map_or_else(|| self.printed_score(&claimed, &checked, metrics), Ok);
        let score = score.map_err(|cause| self.unreadable(cause))?;
        claimed.metrics.extend(checked.metrics);
        for (name, value) in claimed.metrics {
            metrics.add(&name, value);
        }
        if Some(score) == self.failed_score {
            let objective = excerpt(objective);
            return Err(Stop::Invalid(format!(
                "`{objective}` is {score}, the `failed_score`"
            )));
        }
        Ok(score)
    }

    fn printed_score(
        &self,
        claimed: &Numbers,
        checked: &Numbers,
        metrics: &mut Metrics,
    ) -> Result<f64, String> {
        match (&checked.objective, &claimed.objective) {
            (Some(Ok(found)), Some(Ok(claim))) if claim.contradicts(*found) => {
                metrics.add(&claim_name(&self.reader.objective), claim.value);
                Ok(found.value)
            }
            (Some(Ok(found)), _) => Ok(found.value),
            (Some(Err(line)), _) => Err(format!("the checker printed {line}")),
            _ if checked.line_with_number.is_some() => Err(self.lacks_objective(checked)),
            (None, Some(Ok(claim))) => Ok(claim.value),
            (None, Some(Err(line))) => Err(format!("the program printed {line}")),
            (None, None) => Err(self.reader.missing_from(claimed)),
        }
    }

    /// Whether a program that exited by itself did so past a limit, which is looked at only now and
    /// then. Wall time that went on waiting for a core is excused, unless it is the objective.
    pub fn is_too_late(&self, limits: Limits, times: Times) -> bool {
        let mut clocks = self.clock.into_iter().chain([Clock::Cpu]);
        clocks.any(|clock| limits.is_reached(clock, times))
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
