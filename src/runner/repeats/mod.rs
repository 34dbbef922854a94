//! Making sure that an outside program's rows do not depend on `--jobs`, on order or on resuming.
//!
//! A few of its trials are played again, alone and in a new process. If one gives another result,
//! `diagnosis` finds out why, and the trials are played again in a way that rules that out.

mod copies;
mod diagnosis;
mod sample;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use self::diagnosis::{Diagnosis, Replays, wait_for_second_after};
use self::sample::Company;
use super::pool::{Progress, Watcher};
use super::rounds::{GameRounds, Rounds};
use crate::domain::{Circumstances, Input, Measure, RowOf, Runnable};
use crate::experiment::Variant;
use crate::external::{Isolation, Program};
use crate::{Cancel, Result};

/// Beyond the replays that must be, a program's get a share of its trials' time, and this long.
const SHARE_OF_TIME: f64 = 0.05;
/// Only a replay shows that a variant does not repeat, so its first may cost more.
const SHARE_FOR_FIRSTS: f64 = 0.2;
const SPARE_SECONDS: f64 = 0.25;
const MOST_CONFIRMATIONS: usize = 30;

/// A trial of the unfinished run whose row stands.
pub struct Played<'p, G: Runnable> {
    pub objective: &'p Measure,
    pub variant: Arc<Variant<G>>,
    pub input: G::Input,
    pub row: RowOf<G>,
    pub circumstances: Circumstances,
}

impl<G: Runnable> Played<'_, G> {
    /// `None` for a time, which never repeats.
    fn score_of(&self, row: &RowOf<G>) -> Option<f64> {
        let score = self.objective.score_of(row).value();
        score.filter(|_| self.objective.par().is_none())
    }

    fn score(&self) -> Option<f64> {
        self.score_of(&self.row)
    }

    fn program(&self) -> &Program {
        (self.variant.program.as_ref()).expect("only a program's rows have circumstances")
    }

    fn ended(&self) -> f64 {
        self.circumstances.started + self.row.total_seconds()
    }

    /// Whether two trials, of any inputs, came to the same.
    fn scores_like(&self, other: &Self) -> bool {
        let result = |own: &Self| (own.row.outcome, own.score());
        self.row.outcome.is_success() && self.score().is_some() && result(self) == result(other)
    }
}

pub struct RepeatCheck<'a> {
    cancel: &'a Cancel,
    threads: usize,
    /// Other shards may be at work, so it can neither play a trial alone nor have others do so.
    is_shard: bool,
    /// The number of trials that had been asked for at the last check.
    trials_at_last_check: usize,
    /// By game and program name.
    programs: HashMap<(&'static str, String), Checked>,
}

#[derive(Default)]
struct Checked {
    /// The number of its rows by then.
    rows: usize,
    spent_seconds: f64,
    seeds_from_clock: bool,
}

/// What a check of one program has found.
#[derive(Default)]
struct Findings {
    /// What it needs, and a sentence that says why.
    isolation: Option<(Isolation, String)>,
    sampled: HashSet<Arc<str>>,
    unrepeatable: HashSet<Arc<str>>,
}

impl<'a> RepeatCheck<'a> {
    pub fn new(cancel: &'a Cancel, threads: usize, is_shard: bool) -> Self {
        Self {
            cancel,
            threads,
            is_shard,
            trials_at_last_check: 0,
            programs: HashMap::new(),
        }
    }

    /// Checks again whenever the trials have doubled, and at the end. Returns whether that has
    /// changed any rows, or which of them stand.
    pub fn check(&mut self, rounds: &mut Rounds, watcher: Watcher) -> Result<bool> {
        let trials = rounds.counts().trials;
        if !self.is_shard && !rounds.have_ended() && trials < 2 * self.trials_at_last_check {
            return Ok(false);
        }
        self.trials_at_last_check = trials;
        let own_run = self.is_shard.then_some(rounds.next_run());
        let mut has_changed = false;
        for game in &mut rounds.games {
            has_changed |= game.check_repeats(self, own_run, watcher)?;
        }
        Ok(has_changed)
    }

    pub(super) fn check_game<G: Runnable>(
        &mut self,
        game: &mut GameRounds<G>,
        mut all: Vec<Played<G>>,
        watcher: Watcher,
    ) -> Result<bool> {
        all.sort_by(|a, b| a.circumstances.started.total_cmp(&b.circumstances.started));
        let company = Company::of(&all);
        let mut by_program = BTreeMap::<String, Vec<&Played<G>>>::new();
        for played in &all {
            let name = played.variant.program_name();
            by_program.entry(name).or_default().push(played);
        }
        let mut has_changed = false;
        for (name, own) in &by_program {
            let key = (G::GAME.info().key, name.clone());
            let mut checked = self.programs.remove(&key).unwrap_or_default();
            let mut findings = Findings::default();
            if own.len() >= 2 * checked.rows {
                watcher(&Progress::checking(None));
                findings = self.check_program(own, &company, &mut checked)?;
                checked.rows = own.len();
            }
            match findings.isolation {
                Some((Isolation::Alone, why)) => {
                    // Any of the others may have been at the same file.
                    by_program
                        .keys()
                        .for_each(|name| game.isolate(name, Isolation::Alone));
                    self.programs.retain(|(game, _), _| *game != key.0);
                    watcher(&Progress::checking(Some(why)));
                    return Ok(true);
                }
                Some((isolation, why)) => {
                    game.isolate(name, isolation);
                    watcher(&Progress::checking(Some(why)));
                    has_changed = true;
                }
                None => {
                    has_changed |= mark(game, own, &findings, &checked);
                    self.programs.insert(key, checked);
                }
            }
        }
        Ok(has_changed)
    }

    fn check_program<G: Runnable>(
        &self,
        own: &[&Played<G>],
        company: &Company,
        checked: &mut Checked,
    ) -> Result<Findings> {
        let seconds = |played: &&Played<G>| played.ended() - played.circumstances.started;
        let wall = own.iter().map(seconds).sum::<f64>() / self.threads as f64;
        let startups = own
            .iter()
            .filter_map(|own| own.row.extras().startup_seconds);
        let startup = startups.fold(0.0, f64::max);
        let may_seed_from_clock = copies::go_by_the_second(own);

        wait_for_new_second(own, may_seed_from_clock);

        let mut findings = Findings::default();
        let mut unexplained_failures = 0;
        let sample = sample::of(own, company);
        let required = sample.required.max(usize::from(may_seed_from_clock));
        for (index, played) in sample.trials.into_iter().enumerate() {
            let label = &played.variant.spec.label;
            let is_failure = !played.row.outcome.is_success();
            let is_required = index < required || (is_failure && unexplained_failures > 0);
            // Where time is the objective, only an answer could fail to repeat.
            let share = match findings.sampled.contains(label) || played.objective.par().is_some() {
                true => SHARE_OF_TIME,
                false => SHARE_FOR_FIRSTS,
            };
            let spent = checked.spent_seconds + startup + played.row.seconds;
            let is_affordable = spent <= SPARE_SECONDS + share * wall;
            if findings.unrepeatable.contains(label) || !(is_required || is_affordable) {
                continue;
            }
            // One crash that does not come again is no reason to play everything alone.
            let is_first_failure = is_failure && unexplained_failures == 0;
            // That costs so much that a share of it is well spent on being sure.
            let confirmations = match is_first_failure || self.is_shard {
                true => 0,
                false => (own.len() / 4).min(MOST_CONFIRMATIONS),
            };
            let mut replays = Replays::new(played, self.cancel);
            let diagnosis = replays.diagnose(confirmations)?;
            checked.spent_seconds += replays.seconds;
            findings.sampled.insert(Arc::clone(label));
            let cure = match diagnosis {
                Diagnosis::Repeats => continue,
                Diagnosis::Varies if may_seed_from_clock && !checked.seeds_from_clock => {
                    let replay = || Ok(played.score_of(&replays.in_later_second()?));
                    checked.seeds_from_clock = copies::change_with_the_second(own, played, replay)?;
                    None
                }
                Diagnosis::Varies => None,
                Diagnosis::NeedsOwnProcess => Some(Isolation::OwnProcess),
                Diagnosis::Disturbed if self.is_shard => continue,
                Diagnosis::Disturbed if is_first_failure => {
                    unexplained_failures += 1;
                    continue;
                }
                Diagnosis::Disturbed => Some(Isolation::Alone),
            };
            if let Some(isolation) = cure {
                findings.isolation = Some((isolation, explain(played, isolation)));
                return Ok(findings);
            }
            findings.unrepeatable.insert(Arc::clone(label));
        }
        if unexplained_failures > 0 {
            let failing = own.iter().filter(|own| own.row.outcome.is_fault());
            (findings.unrepeatable).extend(failing.map(|own| Arc::clone(&own.variant.spec.label)));
        }
        Ok(findings)
    }
}

/// A replay must not read the same second from the clock as its trial did, in play or at load time.
fn wait_for_new_second<G: Runnable>(own: &[&Played<G>], may_seed_from_clock: bool) {
    let has_loaded = |played: &Played<G>| {
        played.row.extras().startup_seconds.is_some() && !played.program().is_in_memory()
    };
    let mut latest_first = own.iter().rev();
    if let Some(last) = latest_first.find(|played| may_seed_from_clock || has_loaded(played)) {
        wait_for_second_after(last.ended());
    }
}

/// Marks the variants that do not repeat, and their copies. Returns whether there are new copies.
fn mark<G: Runnable>(
    game: &mut GameRounds<G>,
    own: &[&Played<G>],
    findings: &Findings,
    checked: &Checked,
) -> bool {
    for label in own.iter().map(|played| &played.variant.spec.label) {
        // One that was not sampled is taken to be like the same program's others.
        let is_like_others = !findings.sampled.contains(label) && !findings.unrepeatable.is_empty();
        if findings.unrepeatable.contains(label) || is_like_others {
            game.unrepeatable.insert(Arc::clone(label));
        }
    }
    let mut copies = if checked.seeds_from_clock {
        copies::among(own)
    } else {
        Vec::new()
    };
    copies.retain(|copy| copy.row.extras().is_copy.is_none());
    for copy in &copies {
        game.stored.mark_copy(copy.row.trial);
    }
    !copies.is_empty()
}

fn explain<G: Runnable>(played: &Played<G>, isolation: Isolation) -> String {
    let (label, input) = (&played.variant.spec.label, played.input.name());
    match isolation {
        Isolation::Alone => format!(
            "{label} gives another result for {input} when it runs alone, so trials disturb each \
             other, as through a file that they share. Playing them again, one at a time."
        ),
        _ => format!(
            "{label} gives another result for {input} in a new process, so it carries state from \
             one trial to the next. Playing its trials again, each in a process of its own."
        ),
    }
}
