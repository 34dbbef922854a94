//! Following an experiment's schedules for as far as the stored rows reach.
//!
//! The games go in step: a round of the run is the next round of each game's schedule.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::pending::{Pending, TrialCounts};
use super::pool::RowsByGame;
use super::reuse::{Grounds, ReusePolicy};
use super::stored::StoredRows;
use super::{RunOptions, Shard, outputs, repeats};
use crate::domain::{Domain, Input};
use crate::experiment::{Plan, Played, Trials, Variant, VariantSpec};
use crate::external::{Isolation, Program};
use crate::store::Store;
use crate::{Experiment, Result};

/// An experiment beside what its results folder holds.
pub struct Rounds<'a> {
    pub(super) experiment: &'a Experiment,
    pub(super) store: Store,
    /// One for every game, since the folder may hold rows of a game that the experiment has
    /// dropped.
    pub games: Vec<GameRounds<'a>>,
    shard: Option<Shard>,
    /// Of the first round that lacks rows. Empty once the schedules have ended.
    pending: Pending,
}

pub struct GameRounds<'a> {
    pub game: &'static dyn Domain,
    /// The variants that have been asked for, in that order.
    pub variants: Vec<CountedVariant>,
    /// Each label's place in `variants`.
    places: HashMap<Arc<str>, usize>,
    pub(super) plan: Option<&'a Plan>,
    pub(super) stored: StoredRows,
    pub(super) played: Vec<Vec<Played>>,
    pub(super) current: Vec<Trials>,
    /// Whether the stored table is the answer as it stands. Its rows are then not copied into
    /// `played`.
    pub(super) keeps_table: bool,
    /// The variants that do not repeat, by their labels.
    pub(super) unrepeatable: HashSet<Arc<str>>,
    /// What each outside program has been found to need, by its name.
    isolation: HashMap<String, Isolation>,
    /// As they were when the tables were last written.
    last_variants: Vec<VariantSpec>,
    grounds: Grounds,
}

pub struct CountedVariant {
    pub variant: Arc<Variant>,
    pub counts: TrialCounts,
}

impl<'a> Rounds<'a> {
    /// Reads the folder and changes nothing.
    pub fn read(
        experiment: &'a Experiment,
        options: &RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let mut store = Store::read(&options.folder(experiment), experiment.games)?;
        let folders = outputs::folders_of(experiment);
        let mut policy = ReusePolicy::new(options, &store, folders.as_ref());
        // Or else a round with an error in it would be the next for ever.
        policy.keeps_errors = shard.is_some() && experiment.is_adaptive();
        let mut games = Vec::new();
        for &game in experiment.games {
            games.push(GameRounds {
                game,
                variants: Vec::new(),
                places: HashMap::new(),
                plan: experiment.plan(game),
                stored: StoredRows::new(store.take_rows(game), policy.clone()),
                played: Vec::new(),
                current: Vec::new(),
                keeps_table: false,
                unrepeatable: HashSet::new(),
                isolation: HashMap::new(),
                last_variants: store.last_variants(game).to_vec(),
                grounds: Grounds::default(),
            });
        }
        let mut rounds = Self {
            experiment,
            store,
            games,
            shard,
            pending: Pending::default(),
        };
        rounds.advance();
        Ok(rounds)
    }

    pub fn folder(&self) -> &Path {
        &self.store.folder
    }

    pub fn variants(&self) -> impl Iterator<Item = &CountedVariant> {
        self.games.iter().flat_map(|game| &game.variants)
    }

    /// Over all rounds up to the first that lacks rows.
    pub fn counts(&self) -> TrialCounts {
        self.variants().map(|counted| counted.counts).sum()
    }

    /// What is wrong with the folder's files, and what is done about it.
    pub fn damage(&self) -> &[String] {
        &self.store.damage
    }

    /// Why stored rows are used again or not, up to the first round that lacks rows.
    pub fn grounds(&self) -> Grounds {
        let mut grounds = Grounds::default();
        for game in &self.games {
            grounds.add(game.grounds.clone());
            grounds.changed.extend(game.changed_inputs());
        }
        grounds
    }

    /// The shards, out of `count`, that have trials left in that round.
    pub fn unfinished_shards(&self, count: u32) -> BTreeSet<u32> {
        self.pending.unfinished_shards(count)
    }

    /// Whether that round was chosen from earlier rows, or others may follow it.
    pub fn is_adaptive(&self) -> bool {
        self.experiment.is_adaptive() && !self.have_ended()
    }

    /// What the schedules say of that round.
    pub fn status(&self) -> Option<String> {
        let statuses = self
            .playing()
            .filter_map(|game| game.plan?.schedule.status(&game.played, &game.current));
        statuses.reduce(|a, b| format!("{a}; {b}"))
    }

    /// What this process is to compute of that round.
    pub(super) fn missing(&self) -> &[Trials] {
        &self.pending.missing
    }

    pub(super) fn have_ended(&self) -> bool {
        self.playing().next().is_none()
    }

    /// The games whose schedules have not ended.
    fn playing(&self) -> impl Iterator<Item = &GameRounds<'a>> {
        self.games.iter().filter(|game| !game.current.is_empty())
    }

    /// The number that this run gets among the folder's.
    pub(super) fn next_run(&self) -> u64 {
        self.store.runs.len() as u64
    }

    /// Takes the rows that this process has computed of the round. A shard goes no further.
    pub(super) fn complete(&mut self, mut computed: RowsByGame) {
        let run = self.next_run();
        for game in &mut self.games {
            let rows = computed.remove(game.game.info().key).unwrap_or_default();
            game.stored.add(rows, run);
        }
        self.pending.missing.clear();
        if self.shard.is_none() {
            self.advance();
        }
    }

    /// Follows the schedules from their start, since rows of earlier rounds have changed.
    pub(super) fn restart(&mut self) {
        for game in &mut self.games {
            game.variants.clear();
            game.places.clear();
            game.played.clear();
            game.current.clear();
        }
        self.advance();
    }

    /// Goes on to the next round that lacks rows, or to the end.
    fn advance(&mut self) {
        loop {
            for game in &mut self.games {
                game.close_round();
                game.open_round();
            }
            // Trials are numbered across the games, so no game is spared that unless all are.
            let is_all_kept = self.shard.is_none() && self.playing().all(|game| game.keeps_table);
            self.pending = Pending::new(self.shard);
            for game in &mut self.games {
                if is_all_kept {
                    game.count_kept_rows();
                } else {
                    game.add_trials_to(&mut self.pending);
                }
            }
            if self.have_ended() || !self.pending.is_empty() {
                return;
            }
        }
    }
}

impl GameRounds<'_> {
    fn open_round(&mut self) {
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
    pub(super) fn isolate(&mut self, program_name: &str, isolation: Isolation) {
        self.isolation.insert(program_name.into(), isolation);
    }

    fn last_spec_of(&self, variant: &Variant) -> Option<&VariantSpec> {
        let mut all = self.last_variants.iter();
        all.find(|spec| spec.label == variant.spec.label)
    }

    /// The declared files whose edits have given variants new trials.
    fn changed_inputs(&self) -> BTreeSet<String> {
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
    pub(super) fn unchecked(&self) -> Vec<repeats::Played> {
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

    fn add_trials_to(&mut self, pending: &mut Pending) {
        for trials in &self.current {
            let place = self.places[&trials.variant.spec.label];
            self.variants[place].counts += pending.add(trials, &self.stored);
        }
    }

    /// Gives the same counts where the table is kept, without looking up each trial.
    fn count_kept_rows(&mut self) {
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

    fn close_round(&mut self) {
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
