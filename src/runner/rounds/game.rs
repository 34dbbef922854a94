//! One game's rounds, and which stored rows stand for their trials.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::domain::{Domain, Input};
use crate::experiment::{Plan, Played, Trials, Variant, VariantSpec};
use crate::external::{Isolation, Program};
use crate::runner::pending::{Pending, TrialCounts};
use crate::runner::repeats;
use crate::runner::reuse::Grounds;
use crate::runner::stored::StoredRows;

pub struct GameRounds<'a> {
    pub game: &'static dyn Domain,
    /// The variants that have been asked for, in that order.
    pub variants: Vec<CountedVariant>,
    /// Each label's place in `variants`.
    pub(super) places: HashMap<Arc<str>, usize>,
    pub plan: Option<&'a Plan>,
    pub stored: StoredRows,
    pub played: Vec<Vec<Played>>,
    pub current: Vec<Trials>,
    /// Whether the stored table is the answer as it stands. Its rows are then not copied into
    /// `played`.
    pub keeps_table: bool,
    /// The variants that do not repeat, by their labels.
    pub unrepeatable: HashSet<Arc<str>>,
    /// What each outside program has been found to need, by its name.
    pub(super) isolation: HashMap<String, Isolation>,
    /// As they were when the tables were last written.
    pub(super) last_variants: Vec<VariantSpec>,
    pub(super) grounds: Grounds,
}

pub struct CountedVariant {
    pub variant: Arc<Variant>,
    pub counts: TrialCounts,
}

impl GameRounds<'_> {
    pub(super) fn open_round(&mut self) {
        let Some(plan) = self.plan else { return };
        let round = plan.schedule.next_round(plan, &self.played);
        for trials in &round {
            if let Some(program) = &trials.variant.program {
                self.choose_rows(trials, program);
            }
            let variant = Arc::clone(&trials.variant);
            if let Entry::Vacant(place) = self.places.entry(variant.spec.label.clone()) {
                place.insert(self.variants.len());
                let counts = TrialCounts::default();
                self.variants.push(CountedVariant { variant, counts });
            }
        }
        self.current = round;
        if !self.current.is_empty() && !plan.schedule.is_adaptive() {
            self.keeps_table = self.stored.is_table_of(&self.current);
        }
    }

    /// Decides which of an outside program's rows stand. What was found out about the program as
    /// those were made holds for its other trials too.
    fn choose_rows(&mut self, trials: &Trials, program: &Program) {
        let (variant, name) = (&trials.variant, trials.variant.program_name());
        self.stored.adopt(trials, &self.last_variants);
        let last = self.last_spec_of(variant);
        let tabled = last.map(|spec| spec.isolation).unwrap_or_default();
        let was_unrepeatable = last.is_some_and(|spec| spec.is_unrepeatable);

        program.isolate(self.isolation.get(&name).copied().unwrap_or_default());
        let grounds = self.stored.choose(trials, program, tabled);
        self.grounds.add(grounds);
        let mut needed = program.isolation();
        let standing = trials.inputs.iter().map(|input| variant.trial(&**input));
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

    fn last_spec_of(&self, variant: &Variant) -> Option<&VariantSpec> {
        let mut all = self.last_variants.iter();
        all.find(|spec| spec.label == variant.spec.label)
    }

    /// The declared files whose edits have given variants new trials.
    pub(super) fn changed_inputs(&self) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        for CountedVariant { variant, counts } in &self.variants {
            // Format 1 lists a program's guessed files too, so one that is no longer listed is fine.
            let last = self.last_spec_of(variant).filter(|_| counts.left > 0);
            let Some(last) = last else { continue };
            let now = variant.spec.watched.iter();
            let differing = now.filter(|file| !last.watched.contains(file));
            changed.extend(differing.map(|file| file.path.clone()));
        }
        changed
    }

    /// The outside programs' trials whose rows stand, and are in no table yet.
    pub fn unchecked(&self) -> Vec<repeats::Played> {
        let earlier = self.played.iter().flatten().map(|played| &played.trials);
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        for Trials { variant, inputs } in earlier.chain(&self.current) {
            for input in inputs.iter().filter(|_| variant.program.is_some()) {
                let row = self.stored.reusable(variant.trial(&**input));
                if let Some(row) = row.filter(|row| seen.insert(row.trial))
                    && let Some(circumstances) = &row.circumstances
                {
                    let mut row = row.clone();
                    variant.relabel(&mut row, &**input);
                    all.push(repeats::Played {
                        variant: Arc::clone(variant),
                        input: Arc::clone(input),
                        circumstances: **circumstances,
                        row,
                    });
                }
            }
        }
        all
    }

    pub(super) fn add_trials_to(&mut self, pending: &mut Pending) {
        for trials in &self.current {
            let place = self.places[&trials.variant.spec.label];
            self.variants[place].counts += pending.add(trials, &self.stored);
        }
    }

    /// Gives the same counts where the table is kept, without looking up each trial.
    pub(super) fn count_kept_rows(&mut self) {
        if self.current.is_empty() {
            return;
        }
        let table = &self.stored.found.table;
        for rows in table.rows.chunk_by(|a, b| a.variant == b.variant) {
            let counts = &mut self.variants[self.places[&rows[0].variant]].counts;
            for row in rows {
                counts.count(Some(row.outcome));
            }
        }
    }

    pub(super) fn close_round(&mut self) {
        let round = std::mem::take(&mut self.current);
        if round.is_empty() {
            return;
        }
        let played = round.into_iter().map(|trials| self.with_rows(trials));
        self.played.push(played.collect());
    }

    fn with_rows(&self, trials: Trials) -> Played {
        let row_of = |input: &Arc<dyn Input>| {
            let stored = self.stored.reusable(trials.variant.trial(&**input));
            let mut row = stored
                .expect("a round closes once it has all its rows")
                .clone();
            trials.variant.relabel(&mut row, &**input);
            row.circumstances = None;
            row
        };
        let rows = match self.keeps_table {
            true => Vec::new(),
            false => trials.inputs.iter().map(row_of).collect(),
        };
        Played { trials, rows }
    }
}
