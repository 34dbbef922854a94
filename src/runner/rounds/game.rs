//! One game's rounds, and which stored rows stand for their trials.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::{AnyRounds, CountedVariant, Standings};
use crate::Result;
use crate::domain::{RowOf, Runnable};
use crate::experiment::{
    AnyPlan, Conclusion, Plan, Played, SectionSpec, TrialResult, Trials, Variant, VariantSpec,
};
use crate::external::{Isolation, Program};
use crate::runner::jobs::{JobSource, Work};
use crate::runner::pending::{Pending, TrialCounts};
use crate::runner::pool::Watcher;
use crate::runner::repeats::{self, RepeatCheck};
use crate::runner::reuse::{Grounds, ReusePolicy};
use crate::runner::stored::StoredRows;
use crate::store::{Reuse, Run, Store, Update};

pub struct GameRounds<'a, G: Runnable> {
    pub plan: &'a Plan<G>,
    pub stored: StoredRows<G>,
    /// The variants that have been asked for, in that order.
    pub(super) variants: Vec<(Arc<Variant<G>>, TrialCounts)>,
    /// Each label's place in `variants`.
    pub(super) places: HashMap<Arc<str>, usize>,
    pub(super) played: Vec<Vec<Played<G>>>,
    current: Vec<Trials<G>>,
    /// What this process is to compute of the current round, and the rows of that so far.
    missing: Vec<Trials<G>>,
    computed: Mutex<Vec<RowOf<G>>>,
    /// The variants that do not repeat, by their labels.
    pub unrepeatable: HashSet<Arc<str>>,
    /// What each outside program has been found to need, by its name.
    isolation: HashMap<String, Isolation>,
    /// As they were when the tables were last written, and then those of unfinished runs.
    last_variants: Vec<VariantSpec>,
    grounds: Grounds,
}

impl<'a, G: Runnable> GameRounds<'a, G> {
    pub fn new(plan: &'a Plan<G>, store: &mut Store, policy: &ReusePolicy) -> Result<Self> {
        Ok(Self {
            plan,
            stored: StoredRows::new(store.take_rows::<G>()?, policy.clone()),
            variants: Vec::new(),
            places: HashMap::new(),
            played: Vec::new(),
            current: Vec::new(),
            missing: Vec::new(),
            computed: Mutex::default(),
            unrepeatable: HashSet::new(),
            isolation: HashMap::new(),
            last_variants: store.last_variants(G::GAME),
            grounds: Grounds::default(),
        })
    }

    fn close_round(&mut self) {
        let round = std::mem::take(&mut self.current);
        let with_results = |trials: Trials<G>| {
            let result = |input| {
                let row = self.stored.reusable(trials.variant.trial(input));
                TrialResult::of(
                    row.expect("a round closes once it has all its rows"),
                    self.plan,
                )
            };
            // Only a schedule that goes by the results needs them.
            let wanted = trials.inputs.iter().filter(|_| self.plan.is_adaptive());
            Played {
                results: wanted.map(result).collect(),
                trials,
            }
        };
        let played: Vec<_> = round.into_iter().map(with_results).collect();
        self.played.extend((!played.is_empty()).then_some(played));
    }

    fn open_round(&mut self) {
        let round = self.plan.schedule.next_round(self.plan, &self.played);
        for trials in &round {
            match &trials.variant.program {
                Some(program) => self.choose_rows(trials, program),
                None => self.stored.follow_renaming(trials, &self.last_variants),
            }
            if let Entry::Vacant(place) = self.places.entry(trials.variant.spec.label.clone()) {
                place.insert(self.variants.len());
                self.variants
                    .push((Arc::clone(&trials.variant), TrialCounts::default()));
            }
        }
        self.current = round;
    }

    /// Decides which of an outside program's rows stand. What was found out about the program as
    /// those were made holds for its other trials too.
    fn choose_rows(&mut self, trials: &Trials<G>, program: &Program) {
        let (variant, name) = (&trials.variant, trials.variant.program_name());
        self.stored.adopt(trials, &self.last_variants);
        self.stored.carry_over(trials, &self.last_variants);
        let last = self.last_spec_of(variant);
        let tabled = last.map(|spec| spec.isolation).unwrap_or_default();
        let was_unrepeatable = last.is_some_and(|spec| spec.is_unrepeatable);

        program.isolate(self.isolation.get(&name).copied().unwrap_or_default());
        let grounds = self.stored.choose(trials, program, tabled);
        self.grounds.add(grounds);
        let mut needed = program.isolation();
        let standing = trials.inputs.iter().map(|input| variant.trial(input));
        for row in standing.filter_map(|trial| self.stored.reusable(trial)) {
            needed = needed.max(
                row.circumstances
                    .as_ref()
                    .map_or(tabled, |own| own.isolation),
            );
            if was_unrepeatable && row.circumstances.is_none() {
                self.unrepeatable.insert(Arc::clone(&variant.spec.label));
            }
        }
        if needed > program.isolation() {
            self.isolate(&name, needed);
            program.isolate(needed);
            self.stored.choose(trials, program, tabled);
        }
    }

    /// Takes effect for the rounds that are opened from now on.
    pub fn isolate(&mut self, program_name: &str, isolation: Isolation) {
        self.isolation.insert(program_name.into(), isolation);
    }

    fn last_spec_of(&self, variant: &Variant<G>) -> Option<&VariantSpec> {
        let mut all = self.last_variants.iter();
        all.find(|spec| spec.label == variant.spec.label)
    }

    /// The declared files whose edits have given variants new trials.
    fn changed_inputs(&self) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        for (variant, counts) in &self.variants {
            // Format 1 lists a program's guessed files too, so one that is no longer listed is fine.
            let last = self.last_spec_of(variant).filter(|_| counts.left > 0);
            let Some(last) = last else { continue };
            let differing = variant
                .spec
                .watched
                .iter()
                .filter(|file| !last.watched.contains(file));
            changed.extend(differing.map(|file| file.path.clone()));
        }
        changed
    }

    /// Those of all rounds so far.
    pub(super) fn asked(&self) -> impl Iterator<Item = &Trials<G>> {
        self.played
            .iter()
            .flatten()
            .map(|played| &played.trials)
            .chain(&self.current)
    }

    /// The outside programs' trials whose rows stand, and are in no table yet.
    fn unchecked(&self) -> Vec<repeats::Played<'a, G>> {
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        for Trials { variant, inputs } in self.asked().filter(|own| own.variant.program.is_some()) {
            for input in inputs.iter() {
                let row = self.stored.reusable(variant.trial(input));
                if let Some(row) = row.filter(|row| seen.insert(row.trial))
                    && let Some(circumstances) = &row.circumstances
                {
                    all.push(repeats::Played {
                        variant: Arc::clone(variant),
                        input: input.clone(),
                        circumstances: **circumstances,
                        row: variant.relabelled(row, input),
                        objective: &self.plan.objective.measure,
                    });
                }
            }
        }
        all
    }

    fn reuses(&self, runs: &[Run]) -> Vec<Reuse> {
        let mut sources = BTreeSet::new();
        for Trials { variant, inputs } in self.asked().filter(|_| !runs.is_empty()) {
            let rows = inputs
                .iter()
                .filter_map(|input| self.stored.reusable(variant.trial(input)));
            sources.extend(rows.map(|row| (row.run, &row.variant, &variant.spec.label)));
        }
        let reuse = |(number, stored_label, label): (u64, &Arc<str>, &Arc<str>)| {
            Some(Reuse {
                game: G::GAME.info().key.into(),
                run: runs.get(number as usize)?.id.clone(),
                stored_label: stored_label.clone(),
                label: label.clone(),
            })
        };
        sources.into_iter().filter_map(reuse).collect()
    }
}

impl<G: Runnable> AnyRounds for GameRounds<'_, G> {
    fn variants(&self) -> Vec<CountedVariant<'_>> {
        let all = self.variants.iter();
        all.map(|(variant, counts)| CountedVariant {
            game: G::GAME,
            spec: &variant.spec,
            counts: *counts,
        })
        .collect()
    }

    fn grounds(&self) -> Grounds {
        let mut grounds = self.grounds.clone();
        grounds.changed.extend(self.changed_inputs());
        grounds
    }

    fn is_playing(&self) -> bool {
        !self.current.is_empty()
    }

    fn status(&self) -> Option<String> {
        self.plan.schedule.status(&self.played, &self.current)
    }

    fn standings(&self) -> Option<Standings> {
        self.standings_with(&self.computed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn advance(&mut self, pending: &mut Pending) {
        self.close_round();
        self.open_round();
        self.missing.clear();
        for trials in &self.current {
            let (counts, missing) = pending.add(trials, &self.stored);
            self.variants[self.places[&trials.variant.spec.label]].1 += counts;
            self.missing.extend(missing);
        }
    }

    fn restart(&mut self) {
        self.variants.clear();
        self.places.clear();
        self.played.clear();
        self.current.clear();
    }

    fn missing(&self) -> Vec<Box<dyn JobSource + '_>> {
        self.missing
            .iter()
            .map(|trials| Work::boxed(trials, &self.computed))
            .collect()
    }

    fn complete(&mut self, run: u64) {
        let computed = self
            .computed
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        self.stored.add(std::mem::take(computed), run);
        self.missing.clear();
    }

    fn check_repeats(
        &mut self,
        check: &mut RepeatCheck,
        only_run: Option<u64>,
        watcher: Watcher,
    ) -> Result<bool> {
        let mut all = self.unchecked();
        all.retain(|played| only_run.is_none_or(|run| played.row.run == run));
        check.check_game(self, all, watcher)
    }

    fn outline(&self, runs: &[Run]) -> (Option<SectionSpec>, Vec<Reuse>) {
        let specs = self
            .variants
            .iter()
            .map(|(variant, _)| variant.spec.clone());
        let pending = Conclusion::Pending {
            is_tuning: self.plan.is_tuning,
        };
        let section = self
            .plan
            .section(specs.collect(), self.plan.is_adaptive().then_some(pending));
        (section, self.reuses(runs))
    }

    fn write(&self, update: &mut Update) -> Result<Option<SectionSpec>> {
        self.write_tables(update)
    }
}
