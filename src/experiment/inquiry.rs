//! `harness gate` and `harness bisect`: questions about the commits of an experiment's programs.

use std::sync::Arc;

use super::bisect::{Bisect, Subject};
use super::cases::Cases;
use super::gate::Gate;
use super::item::Grid;
use super::{Configurable, Fault, Played, Schedule, Section, Variant};
use crate::Error;
use crate::domain::{Failure, Label, METRIC_PREFIX, Measure, Runnable, Unit};
use crate::external::Commit;
use crate::stats::Margin;
use crate::words::excerpt;

/// What is asked in place of the experiment's own question.
pub enum Inquiry {
    Gate(GateQuestion),
    Bisect(BisectQuestion),
}

impl Inquiry {
    /// Why an experiment does not suit the inquiry, if so. `sections` counts its sections that have
    /// a program to ask about.
    pub(super) fn refusal(&self, sections: usize) -> Option<String> {
        match (self, sections) {
            (
                Self::Bisect(BisectQuestion {
                    variant: Some(label),
                    ..
                }),
                0,
            ) => Some(format!(
                "no outside program has the label `{}`",
                excerpt(label)
            )),
            (_, 0) => Some(
                "only an outside program can be built at another commit; for a Rust or built-in \
                 solver, give a `command` that runs its game's `serve`, as docs/versions.md shows"
                    .into(),
            ),
            (Self::Bisect(_), 2..) => {
                Some("several sections have a program; choose one's label with --variant".into())
            }
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct GateQuestion {
    /// A revision, as it was written.
    pub base: String,
    pub margin: Option<Margin>,
}

#[derive(Clone)]
pub struct BisectQuestion {
    /// From the good end to the bad one.
    pub commits: Arc<[Commit]>,
    /// Its label or its name, where the user has chosen one.
    pub variant: Option<String>,
    pub measure: String,
    pub higher_is_better: Option<bool>,
}

/// A variant at the gate's base, and the same in the work tree.
pub struct Pair<G: Runnable> {
    pub base: Arc<Variant<G>>,
    pub new: Arc<Variant<G>>,
}

/// Past the experiment's own inputs, an open question goes on with further seeds.
#[derive(Clone, Copy)]
pub struct Overtime {
    /// It ends once all trials together have taken this long,
    pub seconds: f64,
    /// or at this many trials for a variant.
    pub trials: usize,
}

/// What a round's trials took together.
pub fn seconds_of<G: Runnable>(round: &[Played<G>]) -> f64 {
    let results = round.iter().flat_map(|played| &played.results);
    results.map(|result| result.seconds).sum()
}

impl BisectQuestion {
    fn find_measure<G: Runnable>(&self, objective: &Measure) -> Result<Measure, String> {
        let info = G::GAME.info();
        let found = Measure::find(&self.measure, objective, info.measures.to_vec());
        let mut measure = match found {
            Ok(measure) => measure.unwrap_or_else(|| objective.clone()),
            Err(_) if self.higher_is_better.is_some() => {
                Measure::metric(self.measure.trim_start_matches(METRIC_PREFIX))
            }
            Err(cause) => return Err(format!("{cause}; a metric needs --better too")),
        };
        if measure.unit == Unit::Seconds && measure.failure == Failure::LeftOut {
            // Or else the worst slowdowns, those that reach the limit, would not count.
            measure.failure = Failure::Reached;
        }
        measure.higher_is_better = self.higher_is_better.or(measure.higher_is_better);
        Ok(measure)
    }
}

impl<G: Configurable> Section<'_, G> {
    /// Leaves the items that an inquiry is about: the outside programs without `commit`, or else
    /// those with it, as if they had none.
    pub(super) fn keep_subjects(&mut self) {
        self.grids.retain(|grid| grid.program().is_some());
        if !self.grids.iter().all(Grid::has_commits) {
            self.grids.retain(|grid| !grid.has_commits());
        }
        self.grids.iter_mut().for_each(Grid::forget_commits);
    }

    /// For a gate, each variant at the base and then in the work tree. For a bisection, its one
    /// variant at both ends.
    pub(super) fn inquiry_variants(&self, inquiry: &Inquiry) -> Result<Vec<Variant<G>>, Fault> {
        let mut variants = Vec::new();
        match inquiry {
            Inquiry::Gate(question) => {
                let site = self.site();
                for (grid, label) in self.labels() {
                    variants.push(grid.variant_at(&label, Some(&question.base), &site)?);
                    variants.push(grid.variant_at(&label, None, &site)?);
                }
                // Times compare only between trials that took turns.
                variants.iter_mut().for_each(|own| own.is_reused = false);
            }
            Inquiry::Bisect(question) => {
                if let Some(subject) = self.subject(question)? {
                    variants.push(subject.at(0)?);
                    variants.push(subject.at(question.commits.len() - 1)?);
                }
            }
        }
        Ok(variants)
    }

    fn subject(&self, question: &BisectQuestion) -> Result<Option<Subject<G>>, Fault> {
        let is_meant = |(_, label): &(_, Label)| {
            let wanted = question.variant.as_ref();
            wanted.is_none_or(|wanted| *wanted == label.to_string() || *wanted == label.name)
        };
        let mut meant = self.labels().filter(is_meant);
        let Some((grid, label)) = meant.next() else {
            return Ok(None);
        };
        if let Some((other, second)) = meant.next() {
            return Err(other.item.fault(format!(
                "a bisection takes one variant; choose `{label}`, `{second}` or another with --variant"
            )));
        }
        Ok(Some(Subject {
            grid: grid.clone(),
            label,
            site: self.site(),
            commits: Arc::clone(&question.commits),
        }))
    }

    /// `variants` are those of [`Self::inquiry_variants`].
    pub(super) fn inquiry_schedule(
        &self,
        inquiry: &Inquiry,
        variants: &[Arc<Variant<G>>],
        inputs: &[G::Input],
        objective: &Measure,
    ) -> Result<Box<dyn Schedule<G>>, Fault> {
        let cases = Cases::new(inputs);
        Ok(match inquiry {
            Inquiry::Gate(question) => {
                let pair = |own: &[Arc<Variant<G>>]| Pair {
                    base: Arc::clone(&own[0]),
                    new: Arc::clone(&own[1]),
                };
                Box::new(Gate {
                    question: question.clone(),
                    pairs: variants.chunks(2).map(pair).collect(),
                    cases,
                })
            }
            Inquiry::Bisect(question) => {
                let subject = self.subject(question)?.expect("it has variants");
                let measure = question
                    .find_measure::<G>(objective)
                    .map_err(Error::Input)?;
                Box::new(Bisect::new(subject, measure, cases))
            }
        })
    }
}
