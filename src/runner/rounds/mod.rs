//! Following an experiment's schedules for as far as the stored rows reach.
//!
//! The games go in step: a round of the run is the next round of each game's schedule.

mod game;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

pub use self::game::{CountedVariant, GameRounds};
use super::pending::{Pending, TrialCounts};
use super::pool::RowsByGame;
use super::reuse::{Grounds, ReusePolicy};
use super::stored::StoredRows;
use super::{RunOptions, Shard};
use crate::experiment::Trials;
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

impl<'a> Rounds<'a> {
    /// Reads the folder and changes nothing.
    pub fn read(
        experiment: &'a Experiment,
        options: &RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let mut store = Store::read(&options.folder(experiment), experiment.games)?;
        let mut policy = ReusePolicy::new(options, &store, experiment);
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
