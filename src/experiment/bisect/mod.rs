//! The rounds of `harness bisect`: commits are built and played as the search asks for them.

mod record;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use self::record::{BisectRecord, Candidate};
use super::cases::Cases;
use super::gate::log_seconds;
use super::inquiry::{Overtime, seconds_of};
use super::item::Grid;
use super::race::turned;
use super::section::Site;
use super::{
    Conclusion, Configurable, Fault, Plan, Played, Schedule, TrialResult, Trials, Variant,
};
use crate::domain::{Label, Measure, Unit};
use crate::external::{Commit, short};
use crate::stats::bisect::{Bisection, Ends, Step, Values};
use crate::stats::gate::TOLERANCE;
use crate::stats::race::{FIRST_LOOK, Rule};
use crate::stats::scoring::{Score, Trial};
use crate::stats::{Margin, Summary};
use crate::words::{joined, without_output};

const OVERTIME: Overtime = Overtime {
    seconds: 1200.0,
    trials: 3000,
};

/// The variant that is bisected, at any commit.
pub(super) struct Subject<G: Configurable> {
    pub grid: Grid<G>,
    pub label: Label,
    pub site: Site,
    pub commits: Arc<[Commit]>,
}

impl<G: Configurable> Subject<G> {
    pub fn at(&self, place: usize) -> Result<Variant<G>, Fault> {
        let revision = short(&self.commits[place].hash);
        self.grid
            .variant_at(&self.label, Some(revision), &self.site)
    }
}

pub(super) struct Bisect<G: Configurable> {
    subject: Subject<G>,
    measure: Measure,
    cases: Cases<G>,
    state: Mutex<State<G>>,
}

struct State<G: Configurable> {
    /// By their places, the commits that have been built, or why they could not be.
    built: BTreeMap<usize, Result<Arc<Variant<G>>, String>>,
    /// For each round so far, the commits that it asked for, with their inputs.
    asked: Vec<Vec<(usize, Range<usize>)>>,
}

impl<G: Configurable> Bisect<G> {
    pub fn new(subject: Subject<G>, measure: Measure, cases: Cases<G>) -> Self {
        let state = State {
            built: BTreeMap::new(),
            asked: Vec::new(),
        };
        Self {
            subject,
            measure,
            cases,
            state: Mutex::new(state),
        }
    }

    fn is_timed(&self) -> bool {
        self.measure.unit == Unit::Seconds
    }

    fn state(&self, rounds: &[Vec<Played<G>>]) -> MutexGuard<'_, State<G>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.asked.truncate(rounds.len());
        state
    }

    /// Each commit's trials, with its inputs' numbers as their cases.
    fn trials(&self, state: &State<G>, rounds: &[Vec<Played<G>>]) -> Vec<Vec<Trial>> {
        let mut all = vec![Vec::new(); self.subject.commits.len()];
        let asked = state.asked.iter().flatten();
        for ((place, inputs), played) in asked.zip(rounds.iter().flatten()) {
            let scores = played.results.iter().map(|result| match result.is_copy {
                true => Score::Unknown,
                false => result.score,
            });
            let trials = inputs.clone().zip(scores);
            all[*place].extend(trials.map(|(case, score)| Trial { case, score }));
        }
        all
    }

    /// Why each commit cannot be played, by its place. One that fails every trial tells nothing,
    /// unless that is the very fault of the bad end.
    fn skipped(&self, state: &State<G>, rounds: &[Vec<Played<G>>]) -> BTreeMap<usize, String> {
        let mut results = BTreeMap::<usize, Vec<&TrialResult>>::new();
        for ((place, _), played) in state.asked.iter().flatten().zip(rounds.iter().flatten()) {
            results.entry(*place).or_default().extend(&played.results);
        }
        let holds_for_all = |place: usize, holds: fn(&TrialResult) -> bool| {
            results
                .get(&place)
                .is_some_and(|own| own.iter().copied().all(holds))
        };
        let is_broken = |place| holds_for_all(place, |row| row.outcome.is_fault());
        let is_unmeasured = |place| holds_for_all(place, |row| row.score == Score::Unknown);
        let last = self.subject.commits.len() - 1;
        let reason = |(&place, built): (&usize, &Result<_, String>)| {
            let commit = short(&self.subject.commits[place].hash);
            let cause = match built {
                Err(cause) => cause.clone(),
                Ok(_) if place == 0 || place == last => return None,
                Ok(_) if is_broken(place) && !is_broken(last) => {
                    format!("at {commit}, every trial failed")
                }
                Ok(_) if is_unmeasured(place) => {
                    format!("at {commit}, no trial has a {}", self.measure.name)
                }
                Ok(_) => return None,
            };
            Some((place, cause))
        };
        state.built.iter().filter_map(reason).collect()
    }

    /// The most trials for one commit. Once the overtime is spent, none may pass what the busiest
    /// had by then.
    fn most_trials(&self, state: &State<G>, rounds: &[Vec<Played<G>>]) -> usize {
        let mut spent = 0.0;
        let last_round = rounds.iter().position(|round| {
            spent += seconds_of(round);
            spent >= OVERTIME.seconds
        });
        let busiest = |last: usize| {
            self.trials(state, &rounds[..=last])
                .iter()
                .map(Vec::len)
                .max()
        };
        let in_overtime = last_round.and_then(busiest).unwrap_or(OVERTIME.trials);
        self.cases
            .input_count()
            .max(in_overtime.min(OVERTIME.trials))
    }

    /// Whether times must come from the same round to compare. Puzzles cannot be played twice, so
    /// they are shared between rounds if the slowdown is too large for the machine's drift to fake.
    fn needs_new_inputs(&self, values: &[Values]) -> bool {
        const LARGE_SLOWDOWN: f64 = 0.5;
        let is_large = || self.loss(&values[0], &values[values.len() - 1]) > Some(LARGE_SLOWDOWN);
        self.is_timed() && (self.cases.have_seeds() || !is_large())
    }

    /// How much worse one commit is than another on the inputs that they share, as a share.
    fn loss(&self, good: &Values, bad: &Values) -> Option<f64> {
        let pairs = || {
            good.iter()
                .zip(bad)
                .filter_map(|(good, bad)| good.zip(*bad))
        };
        let loss = Summary::of(pairs().map(|(good, bad)| good - bad))?.mean;
        let level = Summary::of(pairs().map(|(good, _)| good))?.mean;
        let share = if self.is_timed() {
            loss.exp_m1()
        } else {
            loss / level.abs()
        };
        share.is_finite().then_some(share)
    }

    fn values(&self, trials: &[Vec<Trial>]) -> Vec<Values> {
        let measure = &self.measure;
        let scores = trials.iter().flatten().map(|trial| trial.score);
        // Logarithms take the scale out of times.
        let is_relative = self.cases.are_instances() && !self.is_timed();
        let scoring = measure.scoring(is_relative, scores);
        let merit = |value: f64| match self.is_timed() {
            true => measure.sign() * log_seconds(value),
            false => turned(value, scoring, measure.sign()),
        };
        let by_input = |(trials, values): (&Vec<Trial>, Values)| {
            let mut own = vec![None; trials.last().map_or(0, |last| last.case + 1)];
            for (trial, value) in trials.iter().zip(values) {
                own[trial.case] = value.map(merit);
            }
            own
        };
        let values = scoring.values(measure.sign(), trials);
        trials.iter().zip(values).map(by_input).collect()
    }

    fn step(&self, state: &State<G>, rounds: &[Vec<Played<G>>]) -> Step {
        let mut trials = self.trials(state, rounds);
        let mut is_skipped = vec![false; trials.len()];
        for place in self.skipped(state, rounds).into_keys() {
            is_skipped[place] = true;
            trials[place].clear();
        }
        let values = self.values(&trials);
        let margin = match self.is_timed() {
            true => Margin::Units(TOLERANCE.around(1.0).high),
            false => TOLERANCE,
        };
        let bisection = Bisection {
            values: &values,
            trials: &trials.iter().map(Vec::len).collect::<Vec<_>>(),
            is_skipped: &is_skipped,
            rule: Rule {
                margin,
                fewest_cases: FIRST_LOOK,
            },
            most_trials: self.most_trials(state, rounds),
            inputs: if self.cases.have_seeds() {
                usize::MAX
            } else {
                self.cases.input_count()
            },
            is_timed: self.needs_new_inputs(&values),
        };
        bisection.step()
    }

    fn obstacle(&self, state: &State<G>, rounds: &[Vec<Played<G>>]) -> Option<String> {
        let trials = self.trials(state, rounds);
        let (good, bad) = (&trials[0], &trials[trials.len() - 1]);
        let of_good = rounds.iter().flatten().next()?;
        let name = &self.measure.name;
        if of_good.results.iter().all(|own| own.outcome.is_fault()) {
            Some("the good commit fails its trials".into())
        } else if good.iter().all(|trial| trial.score.value().is_none()) {
            Some(format!("no trial of the good commit has a {name}"))
        } else if bad.iter().all(|trial| trial.score == Score::Unknown) {
            Some(format!("no trial of the bad commit has a {name}"))
        } else {
            None
        }
    }

    /// `None` if the commit does not build.
    fn build(&self, state: &mut State<G>, place: usize) -> Option<Arc<Variant<G>>> {
        let in_short = |fault: Fault| without_output(&fault.cause()).to_owned();
        let build = || -> Result<_, String> {
            let mut variant = self.subject.at(place).map_err(in_short)?;
            // Times compare only between trials that took turns.
            variant.is_reused = !self.is_timed();
            Ok(Arc::new(variant))
        };
        state.built.entry(place).or_insert_with(build).clone().ok()
    }
}

impl<G: Configurable> Schedule<G> for Bisect<G> {
    fn next_round(&self, _: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        let mut state = self.state(earlier_rounds);
        // The ends were built as the experiment was read, so they do not fail here.
        while let Step::Play(asked) = self.step(&state, earlier_rounds) {
            let trials = |(place, inputs): &(usize, Range<usize>)| {
                Some(Trials {
                    variant: self.build(&mut state, *place)?,
                    inputs: inputs
                        .clone()
                        .map(|own| self.cases.input_by_seed(own))
                        .collect(),
                })
            };
            if let Some(round) = asked.iter().map(trials).collect::<Option<Vec<_>>>() {
                state.asked.push(asked);
                return round;
            }
        }
        Vec::new()
    }

    fn measure<'a>(&'a self, _: &'a Plan<G>) -> &'a Measure {
        &self.measure
    }

    fn status(&self, _: &[Vec<Played<G>>], round: &[Trials<G>]) -> Option<String> {
        let commits = round
            .iter()
            .filter_map(|own| own.variant.spec.commit.as_deref());
        Some(format!(
            "trying {}",
            joined(commits.map(|own| short(own).into()), "and")
        ))
    }

    fn conclusion(&self, _: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        let state = self.state(rounds);
        let (ends, mut chances, is_settled) = match self.step(&state, rounds) {
            Step::Candidates {
                chances,
                is_settled,
            } => (Ends::Worse, chances, is_settled),
            Step::NoLoss(ends) => (ends, Vec::new(), true),
            Step::Play(_) => unreachable!("the search has ended"),
        };
        chances.sort_by_key(|&(place, _)| place);
        let values = self.values(&self.trials(&state, rounds));
        let span = chances.first().zip(chances.last());
        let loss =
            span.and_then(|((first, _), (last, _))| self.loss(&values[first - 1], &values[*last]));
        let commits = &self.subject.commits;
        let candidate = |(place, probability): (usize, f64)| Candidate {
            commit: commits[place].clone(),
            place,
            probability,
        };
        let asked = state.asked.iter().flatten().zip(rounds.iter().flatten());
        let played: BTreeMap<_, _> = asked
            .map(|((place, _), own)| (*place, Arc::clone(&own.trials.variant.spec.label)))
            .collect();
        let skipped = self.skipped(&state, rounds).into_iter();
        Some(Conclusion::Bisect(BisectRecord {
            measure: self.measure.name.to_string(),
            candidates: chances.into_iter().map(candidate).collect(),
            ends,
            loss,
            is_settled,
            obstacle: self.obstacle(&state, rounds),
            played: played.into_iter().collect(),
            skipped: skipped
                .map(|(place, cause)| (commits[place].hash.clone(), cause))
                .collect(),
        }))
    }
}
