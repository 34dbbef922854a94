//! Following an experiment's schedules for as far as the stored rows reach.
//!
//! The games go in step: a round of the run is the next round of each game's schedule.

mod game;
mod kept;
mod standings;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use self::game::GameRounds;
pub use self::standings::{Running, Standings};
use super::jobs::JobSource;
use super::pending::{Pending, TrialCounts};
use super::pool::Watcher;
use super::repeats::RepeatCheck;
use super::reuse::{Grounds, ReusePolicy};
use super::{RunOptions, Shard};
use crate::Result;
use crate::domain::{Domain, Registry, Runnable};
use crate::experiment::{
    AnyPlan, Configurable, ExperimentFile, Fault, Plan, SectionReader, SectionSource, SectionSpec,
    VariantSpec,
};
use crate::store::{Outline, Reuse, Run, Store, StoredResults, Update};

/// An experiment with a plan for every game, since its folder may hold rows of a game that it has
/// dropped.
pub type Plans = ExperimentFile<dyn Playable>;

/// A plan of any game, as a run sees it.
pub trait Playable: AnyPlan {
    /// Takes its game's rows from the store.
    fn start(&self, store: &mut Store, policy: &ReusePolicy) -> Result<Box<dyn AnyRounds + '_>>;
}

impl<G: Runnable> Playable for Plan<G> {
    fn start(&self, store: &mut Store, policy: &ReusePolicy) -> Result<Box<dyn AnyRounds + '_>> {
        Ok(Box::new(GameRounds::new(self, store, policy)?))
    }
}

impl<G: Configurable> SectionReader<dyn Playable> for Registry<G> {
    fn read(&self, source: SectionSource) -> Result<Box<dyn Playable>, Fault> {
        Ok(Box::new(source.plan(self)?))
    }
}

/// One game's rounds, whatever its types.
pub trait AnyRounds {
    /// Those that have been asked for, in that order.
    fn variants(&self) -> Vec<CountedVariant<'_>>;
    fn grounds(&self) -> Grounds;
    /// Whether its schedule has not ended.
    fn is_playing(&self) -> bool;
    /// What its schedule says of the current round.
    fn status(&self) -> Option<String>;
    fn standings(&self) -> Option<Standings>;

    /// Closes the current round, which must have all its rows, and opens the next.
    fn advance(&mut self, pending: &mut Pending);
    /// Goes back to before its first round.
    fn restart(&mut self);
    /// What this process is to compute of the current round.
    fn missing(&self) -> Vec<Box<dyn JobSource + '_>>;
    /// Takes in the rows that have been computed for those.
    fn complete(&mut self, run: u64);
    /// Returns whether that has changed any rows, or which of them stand.
    fn check_repeats(
        &mut self,
        check: &mut RepeatCheck,
        only_run: Option<u64>,
        watcher: Watcher,
    ) -> Result<bool>;

    /// Its section as far as it is known, and which earlier runs' rows it uses.
    fn outline(&self, runs: &[Run]) -> (Option<SectionSpec>, Vec<Reuse>);
    /// Once its schedule has ended, writes its tables and gives its section.
    fn write(&self, update: &mut Update) -> Result<Option<SectionSpec>>;
}

#[derive(Clone, Copy)]
pub struct CountedVariant<'a> {
    pub game: &'static dyn Domain,
    pub spec: &'a VariantSpec,
    pub counts: TrialCounts,
}

/// An experiment beside what its results folder holds.
pub struct Rounds<'a> {
    pub(super) experiment: &'a Plans,
    pub(super) store: Store,
    /// Empty where the tables are kept.
    pub(super) games: Vec<Box<dyn AnyRounds + 'a>>,
    /// Set if the stored tables are the answer as they stand.
    kept: Option<Vec<CountedVariant<'a>>>,
    shard: Option<Shard>,
    /// Of the first round that lacks rows. Empty once the schedules have ended.
    pending: Pending,
}

impl<'a> Rounds<'a> {
    /// Reads the folder and changes nothing.
    pub fn read(experiment: &'a Plans, options: &RunOptions, shard: Option<Shard>) -> Result<Self> {
        let mut store = Store::read(&options.folder(experiment), &experiment.games())?;
        let mut policy = ReusePolicy::new(options, &store, experiment);
        // Or else a round with an error in it would be the next for ever.
        policy.keeps_errors = shard.is_some() && experiment.is_adaptive();
        let kept = shard
            .is_none()
            .then(|| kept::variants(experiment, &store, &policy))
            .flatten();
        let to_start = experiment.plans.iter().filter(|_| kept.is_none());
        let games = to_start
            .map(|plan| plan.start(&mut store, &policy))
            .collect::<Result<_>>()?;
        let mut rounds = Self {
            experiment,
            store,
            games,
            kept,
            shard,
            pending: Pending::default(),
        };
        rounds.advance();
        Ok(rounds)
    }

    pub fn standings(&self) -> Vec<Standings> {
        self.games
            .iter()
            .filter_map(|game| game.standings())
            .collect()
    }

    pub fn folder(&self) -> &Path {
        &self.store.folder
    }

    pub fn variants(&self) -> Vec<CountedVariant<'_>> {
        let played = || self.games.iter().flat_map(|game| game.variants()).collect();
        self.kept.clone().unwrap_or_else(played)
    }

    /// Over all rounds up to the first that lacks rows.
    pub fn counts(&self) -> TrialCounts {
        self.variants().iter().map(|counted| counted.counts).sum()
    }

    /// What is wrong with the folder's files, and what is done about it.
    pub fn damage(&self) -> Vec<String> {
        self.store.damage()
    }

    /// Why stored rows are used again or not, up to the first round that lacks rows.
    pub fn grounds(&self) -> Grounds {
        let mut grounds = Grounds::default();
        for game in &self.games {
            grounds.add(game.grounds());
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
        let playing = self.games.iter().filter(|game| game.is_playing());
        playing
            .filter_map(|game| game.status())
            .reduce(|a, b| format!("{a}; {b}"))
    }

    /// What this process is to compute of that round.
    pub(super) fn missing(&self) -> Vec<Box<dyn JobSource + '_>> {
        self.games.iter().flat_map(|game| game.missing()).collect()
    }

    pub(super) fn has_missing(&self) -> bool {
        !self.missing().is_empty()
    }

    pub(super) fn have_ended(&self) -> bool {
        !self.games.iter().any(|game| game.is_playing())
    }

    /// The number that this run gets among the folder's.
    pub(super) fn next_run(&self) -> u64 {
        self.store.runs.len() as u64
    }

    /// Takes in the rows that this process has computed of the round. A shard goes no further.
    pub(super) fn complete(&mut self) {
        let run = self.next_run();
        self.games.iter_mut().for_each(|game| game.complete(run));
        if self.shard.is_none() {
            self.advance();
        }
    }

    /// Follows the schedules from their start, since rows of earlier rounds have changed.
    pub(super) fn restart(&mut self) {
        self.games.iter_mut().for_each(|game| game.restart());
        self.advance();
    }

    /// Goes on to the next round that lacks rows, or to the end.
    fn advance(&mut self) {
        loop {
            self.pending = Pending::new(self.shard);
            for game in &mut self.games {
                game.advance(&mut self.pending);
            }
            self.pending.close();
            if self.have_ended() || !self.pending.is_empty() {
                return;
            }
        }
    }

    /// What the run sets out to do, for its journal.
    pub(super) fn outline(&self) -> Outline {
        let (mut sections, mut reused) = (BTreeMap::new(), BTreeSet::new());
        for (plan, game) in self.experiment.plans.iter().zip(&self.games) {
            let (section, reuses) = game.outline(&self.store.runs);
            sections.insert(plan.game().info().key.into(), section);
            reused.extend(reuses);
        }
        Outline {
            experiment: self.experiment.spec(sections),
            reused,
        }
    }

    /// Writes the rows that the schedules asked for, with all others set aside.
    pub(super) fn write(self) -> Result<StoredResults> {
        debug_assert!(self.have_ended());
        let (experiment, folder) = (self.experiment, self.store.folder.clone());
        self.store.archive_versions(&experiment.games())?;
        let mut update = Update::new(self.store)?;
        let mut games = self.games.into_iter();
        let mut sections = BTreeMap::new();
        for plan in &experiment.plans {
            let section = match games.next() {
                Some(game) => game.write(&mut update)?,
                None => plan.section(plan.specs().into_iter().cloned().collect(), None),
            };
            sections.insert(plan.game().info().key.into(), section);
        }
        update.commit(experiment.spec(sections))?;
        StoredResults::read(&folder, &experiment.games())
    }
}
