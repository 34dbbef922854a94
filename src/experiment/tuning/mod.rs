//! The rounds of `harness tune`: a search and a race within a budget, and one more round to confirm
//! the winner.

mod capping;
mod record;
mod search;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::capping::Capping;
pub use self::record::{TunedParameter, TuningRecord, TuningRound};
use self::search::{Probe, Rules, State};
use super::cases::Cases;
use super::item::Grid;
use super::section::{MAX_TRIALS, Site};
use super::tuned::Tuned;
use super::{Conclusion, Configurable, Fault, Plan, Played, Schedule, Trials, Variant};
use crate::domain::{Input, Label, Measure, Par};
use crate::stats::Summary;
use crate::stats::scoring::Trial;
use crate::stats::tuner::{Point, Tuner};
use crate::words::grouped;

const TUNED_SUFFIX: &str = "-tuned";
const START_SUFFIX: &str = "-start";
/// With fewer instances, none is held out.
const FEWEST_TO_SPLIT: usize = 6;

/// What `harness tune` is asked for.
#[derive(Clone, Copy)]
pub struct Search {
    pub budget: usize,
    pub seed: u64,
}

pub struct Tuning<G: Configurable> {
    grid: Grid<G>,
    site: Site,
    cases: Cases<G>,
    /// The search takes the cases before this one, and the confirmation the rest. With 0, both take
    /// all, and only their seeds differ.
    first_held_out: usize,
    search: Search,
    /// Set if trials that are slower than the leader's are stopped.
    par: Option<Par>,
    /// Saves going through all earlier rounds again for each new one.
    state: Mutex<State>,
}

impl<G: Configurable> Tuning<G> {
    pub(super) fn new(
        grid: &Grid<G>,
        site: Site,
        cases: Cases<G>,
        search: Search,
        objective: &Measure,
    ) -> Result<Self, Fault> {
        if let Some(sweep) = grid.sweeps.iter().find(|sweep| sweep.len() > 1) {
            return Err(grid.item.fault(format!(
                "a tuned solver cannot also sweep `{}`; give that one value, or `choose`",
                sweep.name
            )));
        }
        let fewest = 2 * Tuner::fewest_trials(grid.tuned().count());
        if search.budget < fewest {
            return Err(grid.item.fault(format!(
                "a --budget of {} is too small to use; these parameters need at least {fewest} \
                 trials",
                search.budget
            )));
        }
        let is_split = cases.are_named && cases.len() >= FEWEST_TO_SPLIT;
        if !is_split && !cases.have_seeds() {
            return Err(grid.item.fault(format!(
                "a tuning needs at least {FEWEST_TO_SPLIT} puzzles, so that some can confirm its \
                 choice"
            )));
        }
        let can_cap = |par: &Par| cases.inputs(0..1)[0].capped(par.limit).is_some();
        let par = objective.par().filter(can_cap);
        Ok(Self {
            par,
            state: Mutex::new(first_state(grid, search, par)),
            first_held_out: if is_split {
                cases.len() - cases.len() / 3
            } else {
                0
            },
            grid: grid.clone(),
            site,
            cases,
            search,
        })
    }

    /// Whether the variants of the tuning of an item have some name.
    pub fn takes_name(item: &str, name: &str) -> bool {
        matches!(
            name.strip_prefix(item),
            Some("" | TUNED_SUFFIX | START_SUFFIX)
        )
    }

    /// Once it has been told those of the rounds that belong to the search.
    fn state(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if rounds.len() < state.rounds {
            *state = first_state(&self.grid, self.search, self.par);
        }
        let measure = &plan.objective.measure;
        let has_instances = self.cases.are_instances();
        let rules = Rules {
            sign: measure.sign(),
            disqualifies: plan.objective.disqualifies,
            scoring: &|trials: &[Vec<Trial>]| {
                measure.scoring(
                    has_instances,
                    trials.iter().flatten().map(|trial| trial.score),
                )
            },
            case_of: &|input| self.case_of(input),
            name_of: &|point| self.label("", Some(point)).to_string(),
        };
        while state.rounds < rounds.len() && !state.next.is_empty() {
            let round = rounds[state.rounds].iter().map(|own| own.results.clone());
            state.tell(round.collect(), &rules);
        }
        state
    }

    fn case_of(&self, input: usize) -> usize {
        match self.first_held_out {
            _ if !self.cases.are_named => 0,
            0 => input % self.cases.len(),
            searched => input % searched,
        }
    }

    /// One of the search's own inputs. Its seed lies past any that an experiment's `runs` reach.
    fn input(&self, index: usize) -> G::Input {
        /// Seeds from 1 then stay within a C `int`.
        const STRETCHES: u64 = 200;
        let case = self.case_of(index);
        let first = &self.cases.inputs(case..case + 1)[0];
        let offset = MAX_TRIALS * (1 + self.search.seed % STRETCHES) + index as u64;
        first
            .with_later_seed(offset)
            .unwrap_or_else(|| first.clone())
    }

    fn label(&self, suffix: &str, point: Option<&Point>) -> Label {
        let mut label = self.grid.label(0);
        label.name += suffix;
        for ((name, tuned), &coordinate) in self.grid.tuned().zip(point.into_iter().flatten()) {
            label.params.insert(name.into(), tuned.value(coordinate));
        }
        label
    }

    fn variant(&self, label: &Label) -> Arc<Variant<G>> {
        let made = self.grid.variant(label, &self.site);
        Arc::new(made.unwrap_or_else(|fault| Variant::failing(label, fault.cause())))
    }

    fn start_label(&self) -> Option<Label> {
        let has_start = self.grid.tuned().any(|(_, tuned)| tuned.start.is_some());
        has_start.then(|| self.label(START_SUFFIX, None))
    }

    fn search_round(&self, state: &State) -> Vec<Trials<G>> {
        let input = |probe: &Probe, index: usize| {
            let input = self.input(index);
            let capped = probe.cap(index).and_then(|seconds| input.capped(seconds));
            capped.unwrap_or(input)
        };
        let trials = |probe: &Probe| Trials {
            variant: self.variant(&self.label("", Some(&probe.point))),
            inputs: probe
                .inputs
                .clone()
                .map(|index| input(probe, index))
                .collect(),
        };
        state.next.iter().map(trials).collect()
    }

    /// The section's other solvers play it too.
    fn confirming_round(&self, plan: &Plan<G>, state: &State) -> Vec<Trials<G>> {
        let tuned = self.label(TUNED_SUFFIX, state.winner.as_ref());
        let own = [tuned]
            .into_iter()
            .chain(self.start_label())
            .map(|label| self.variant(&label));
        let others = plan
            .variants
            .iter()
            .filter(|variant| variant.spec.name != self.grid.name);
        let inputs: Arc<[_]> = self
            .cases
            .inputs(self.first_held_out..self.cases.len())
            .into();
        let trials = |variant| Trials {
            variant,
            inputs: Arc::clone(&inputs),
        };
        own.chain(others.cloned()).map(trials).collect()
    }
}

fn first_state<G: Configurable>(grid: &Grid<G>, search: Search, par: Option<Par>) -> State {
    let tuned = || grid.tuned().map(|(_, tuned)| tuned);
    let dimensions = tuned().map(Tuned::dimension).collect();
    let lean = tuned().map(Tuned::start_coordinate).collect();
    let has_start = tuned().any(|tuned| tuned.start.is_some());
    let start = has_start.then(|| tuned().map(Tuned::first_coordinate).collect());
    State::new(
        Tuner::new(dimensions, lean, search.seed),
        search.budget,
        start,
        par.map(Capping::new),
    )
}

impl<G: Configurable> Schedule<G> for Tuning<G> {
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        let state = self.state(plan, earlier_rounds);
        match self.search_round(&state) {
            round if !round.is_empty() => round,
            _ if earlier_rounds.len() == state.rounds => self.confirming_round(plan, &state),
            _ => Vec::new(),
        }
    }

    fn status(&self, earlier_rounds: &[Vec<Played<G>>], round: &[Trials<G>]) -> Option<String> {
        if round[0].variant.spec.name != self.grid.name {
            return Some("confirming the choice".into());
        }
        let spent: usize = earlier_rounds
            .iter()
            .flatten()
            .map(|played| played.results.len())
            .sum();
        Some(format!(
            "{} of a budget of {} spent",
            grouped(spent),
            grouped(self.search.budget)
        ))
    }

    fn conclusion(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        let state = self.state(plan, rounds);
        let searched = &rounds[..state.rounds];
        let best = state.winner.clone()?;
        let importances = state.tuner.importances(&best);
        let parameter = |(index, (name, tuned)): (usize, (&str, &Tuned))| TunedParameter {
            name: name.into(),
            best: tuned.value(best[index]),
            start: self.start_label().map(|_| tuned.first_value()),
            range: tuned.in_words(),
            importance: importances[index],
        };
        let mut trials = 0;
        let describe = |round: &Vec<Played<G>>| {
            let rows = || round.iter().flat_map(|played| &played.results);
            trials += rows().count();
            let scores = Summary::of(rows().filter_map(|row| row.score.value()));
            TuningRound {
                trials,
                mean_score: scores.map(|scores| scores.mean),
            }
        };
        let rows = searched.iter().flatten().flat_map(|played| &played.results);
        let capped = state.capping.as_ref().map_or(0, |own| own.stopped);
        Some(Conclusion::Tuning(TuningRecord {
            name: self.grid.name.clone(),
            tuned: self.label(TUNED_SUFFIX, Some(&best)).to_string().into(),
            start: self.start_label().map(|label| label.to_string().into()),
            trials: state.tuner.trials(),
            failures: rows.filter(|row| !row.outcome.is_success()).count() - capped,
            capped,
            is_held_out: self.first_held_out > 0,
            parameters: self.grid.tuned().enumerate().map(parameter).collect(),
            rounds: searched.iter().map(describe).collect(),
        }))
    }
}
