//! What the last round of a tuning shows of its choice.

use super::{Comparison, Group, Ranking, Untested, Verdict};
use crate::experiment::{TunedParameter, TuningRecord};
use crate::stats::Interval;

/// A mean, and its 95% interval.
pub struct Estimate {
    pub mean: f64,
    pub interval: Option<Interval>,
}

impl Estimate {
    /// A variant's mean score, or its PAR-k where the objective is a time.
    pub fn of(group: &Group, ranking: &Ranking) -> Option<Self> {
        if ranking.par().is_some() {
            let standing = ranking.find(group.label())?;
            return Some(Self {
                mean: standing.value?,
                interval: standing.interval,
            });
        }
        group.mean_score().map(|score| Self {
            mean: score.mean,
            interval: score.interval(),
        })
    }
}

pub struct Confirmation<'a> {
    tuning: &'a TuningRecord,
    /// The search's choice, on inputs that had no part in it.
    pub tuned: &'a Group<'a>,
    start: Option<&'a Group<'a>>,
    /// The start is A.
    pub against_start: Option<Comparison>,
}

impl<'a> Confirmation<'a> {
    /// `None` if the choice has no rows.
    pub fn new(tuning: &'a TuningRecord, ranking: &Ranking<'a>) -> Option<Self> {
        let find = |label: &str| Some(ranking.find(label)?.group);
        let (tuned, start) = (find(&tuning.tuned)?, tuning.start.as_deref().and_then(find));
        Some(Self {
            tuning,
            tuned,
            start,
            against_start: start.map(|start| ranking.compare(start, tuned)),
        })
    }

    /// Whether the choice was shown worse than the start, or gave other answers. The start is then
    /// kept.
    pub fn keeps_start(&self) -> bool {
        self.against_start.as_ref().is_some_and(|against| {
            against.verdict() == Verdict::Worse
                || against.why_untested() == Some(Untested::Disagreement)
        })
    }

    pub fn kept(&self) -> &'a Group<'a> {
        self.start
            .filter(|_| self.keeps_start())
            .unwrap_or(self.tuned)
    }

    /// The value that is kept.
    pub fn value<'p>(&self, parameter: &'p TunedParameter) -> &'p str {
        parameter
            .start
            .as_ref()
            .filter(|_| self.keeps_start())
            .unwrap_or(&parameter.best)
    }

    /// Each parameter's name, and the value that is kept.
    pub fn values(&self) -> Vec<(&'a str, &'a str)> {
        self.tuning
            .parameters
            .iter()
            .map(|own| (&*own.name, self.value(own)))
            .collect()
    }
}
