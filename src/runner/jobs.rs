//! Trials in bundles that one thread takes at a time.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::crowding::{Machine, Waiting};
use super::suspension::Heartbeat;
use crate::domain::{Attempt, Circumstances, Input, Row};
use crate::experiment::{Trials, Variant};
use crate::external::Isolation;
use crate::search::Limits;
use crate::{Cancel, external};

pub struct Job<'a> {
    pub variant: &'a Variant,
    pub inputs: Vec<Arc<dyn Input>>,
    /// The share of its variant's likely cost that comes before it. Taking jobs in this order moves
    /// all variants along at one pace, which is what makes the time left predictable.
    position: f64,
    /// The likely cost of all its variant's jobs.
    variant_effort: f64,
}

/// What all the jobs of a run share.
pub struct Setting<'a> {
    pub cancel: &'a Cancel,
    pub heartbeat: &'a Heartbeat,
    pub machine: &'a Machine,
    pub is_shard: bool,
}

struct Tried {
    attempt: Attempt,
    trouble: Option<Trouble>,
    /// In seconds since 1970.
    started: f64,
    was_alone: bool,
}

/// What a trial is given of the machine.
#[derive(Clone, Copy)]
struct Room {
    is_alone: bool,
    /// The factor on its time limits that makes up for other programs on the machine.
    stretch: f64,
}

/// What the machine did to a trial.
#[derive(Clone, Copy)]
enum Trouble {
    Suspension,
    /// Other work took the cores or the memory that it needed.
    Crowding {
        stretch: f64,
    },
}

impl Trouble {
    fn cure(self, room: Room) -> Room {
        match self {
            Self::Suspension => room,
            Self::Crowding { stretch } => Room {
                is_alone: true,
                stretch: stretch.max(room.stretch),
            },
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Suspension => "the run was suspended each time that it was tried",
            Self::Crowding { .. } => {
                "it ran out of time while other work on the machine took its core"
            }
        }
    }
}

pub fn seconds_since_1970() -> f64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// Plays one trial on this thread. `None` if it is cancelled.
pub fn play_one(variant: &Variant, input: &Arc<dyn Input>, cancel: &Cancel) -> Option<Row> {
    let mut row = None;
    let mut done = |_, attempt| row = Some(variant.row(&**input, attempt));
    let inputs = std::slice::from_ref(input);
    variant
        .engine
        .run(inputs, variant.spec.limits, cancel, &mut done);
    row
}

/// Receives a row, and the trial's share of its variant's likely cost.
type Report<'a> = &'a mut dyn FnMut(Row, f64);

/// With the likely slowest first, no long trial is left to run alone at the end.
pub fn slowest_first(inputs: &[Arc<dyn Input>]) -> Vec<&Arc<dyn Input>> {
    let mut order = Vec::from_iter(inputs);
    order.sort_by(|a, b| b.effort().total_cmp(&a.effort()));
    order
}

/// All the jobs of some trials, in the order in which to take them.
///
/// Among jobs that are equally far along, the order is random. What one job leaves behind, such as
/// cold caches, then favours no variant.
pub fn in_order(all: &[Trials], threads: usize) -> Vec<Job<'_>> {
    let random = RandomState::new();
    // Were too many lasting programs to take turns, each trial would have to load its own.
    let lasting = all.iter().filter(|trials| trials.variant.lasts()).count();
    let is_crowded = lasting.saturating_sub(1) * threads > external::most_idle();
    let jobs = all
        .iter()
        .flat_map(|trials| split(trials, threads, is_crowded));
    let mut drawn = Vec::from_iter((0u64..).map(|index| random.hash_one(index)).zip(jobs));
    drawn.sort_unstable_by(|(a_lot, a), (b_lot, b)| {
        a.position.total_cmp(&b.position).then(a_lot.cmp(b_lot))
    });
    drawn.into_iter().map(|(_, job)| job).collect()
}

fn split(trials: &Trials, threads: usize, is_crowded: bool) -> Vec<Job<'_>> {
    let variant = &*trials.variant;
    let batch_size = if is_crowded && variant.lasts() {
        usize::MAX
    } else if variant.spec.limits.has_clock() {
        // A time limit is one trial's wall time, so under one, trials are not played together.
        1
    } else {
        variant.engine.batch_size()
    };
    let job_size = batch_size.min(trials.inputs.len().div_ceil(threads)).max(1);
    let variant_effort = trials.inputs.iter().map(|input| input.effort()).sum();
    let mut jobs = Vec::new();
    let mut position = 0.0;
    for inputs in slowest_first(&trials.inputs).chunks(job_size) {
        let inputs = inputs.iter().copied().cloned().collect();
        let job = Job {
            variant,
            inputs,
            position,
            variant_effort,
        };
        position += job.weight();
        jobs.push(job);
    }
    jobs
}

impl Job<'_> {
    /// Its share of its variant's likely cost.
    pub fn weight(&self) -> f64 {
        self.inputs.iter().map(|input| input.effort()).sum::<f64>() / self.variant_effort
    }

    /// Trials that the machine has disturbed are begun again, a few times at most.
    pub fn run(&self, setting: &Setting, report: Report) {
        const TRIES: usize = 5;
        let mut left = self.inputs.clone();
        let mut room = Room {
            is_alone: self.isolation() == Some(Isolation::Alone),
            stretch: 1.0,
        };
        for tries_left in (0..TRIES).rev() {
            let mut disturbed = Vec::new();
            let mut next_room = room;
            let mut settle = |input: &Arc<dyn Input>, mut tried: Tried| {
                match tried.trouble {
                    Some(trouble) if tries_left > 0 => {
                        next_room = trouble.cure(next_room);
                        return disturbed.push(Arc::clone(input));
                    }
                    Some(trouble) if !tried.attempt.outcome.is_success() => {
                        tried.attempt = Attempt::error(trouble.in_words().into());
                    }
                    _ => {}
                }
                let share = input.effort() / self.variant_effort;
                report(self.row(&**input, tried, setting), share);
            };
            setting.machine.take_turn(room.is_alone, |is_alone| {
                self.try_all(&left, setting, Room { is_alone, ..room }, &mut settle);
            });
            if disturbed.is_empty() {
                return;
            }
            (left, room) = (disturbed, next_room);
        }
    }

    fn isolation(&self) -> Option<Isolation> {
        Some(self.variant.program.as_ref()?.isolation())
    }

    fn try_all(
        &self,
        inputs: &[Arc<dyn Input>],
        setting: &Setting,
        Room { is_alone, stretch }: Room,
        done: &mut dyn FnMut(&Arc<dyn Input>, Tried),
    ) {
        let since = setting.heartbeat.now();
        let begin = || (seconds_since_1970(), Waiting::start(self.variant));
        let (mut started, mut waiting) = begin();
        let limits = self.variant.spec.limits.stretched(stretch);
        self.attempt(inputs, limits, setting.cancel, &mut |input, attempt| {
            let trouble = if setting.heartbeat.was_suspended_since(since) {
                Some(Trouble::Suspension)
            } else if attempt.was_crowded && !is_alone {
                Some(Trouble::Crowding { stretch })
            } else {
                let needed = waiting.stretch_needed(&attempt, setting.machine, is_alone, stretch);
                needed.map(|stretch| Trouble::Crowding { stretch })
            };
            let tried = Tried {
                attempt,
                trouble,
                started,
                was_alone: is_alone,
            };
            done(input, tried);
            if self.variant.program.is_some() {
                (started, waiting) = begin();
            }
        });
    }

    fn row(&self, input: &dyn Input, tried: Tried, setting: &Setting) -> Row {
        let circumstances = self.isolation().map(|isolation| Circumstances {
            started: tried.started,
            earlier_trials: tried.attempt.earlier_trials,
            was_alone: tried.was_alone && !setting.is_shard,
            isolation,
        });
        Row {
            circumstances: circumstances.map(Box::new),
            ..self.variant.row(input, tried.attempt)
        }
    }

    /// After a panic the unfinished inputs are tried one by one, so that only the guilty one fails.
    fn attempt(
        &self,
        inputs: &[Arc<dyn Input>],
        limits: Limits,
        cancel: &Cancel,
        done: &mut dyn FnMut(&Arc<dyn Input>, Attempt),
    ) {
        let engine = &self.variant.engine;
        let mut is_finished = vec![false; inputs.len()];
        let ran = catch_unwind(AssertUnwindSafe(|| {
            engine.run(inputs, limits, cancel, &mut |index, attempt| {
                debug_assert!(!is_finished[index], "an engine reports each input once");
                is_finished[index] = true;
                done(&inputs[index], attempt);
            });
        }));
        let Err(panic) = ran else { return };
        for index in (0..inputs.len()).filter(|&index| !is_finished[index]) {
            if inputs.len() > 1 {
                self.attempt(&inputs[index..=index], limits, cancel, done);
            } else {
                let reason = format!("the solver panicked: {}", message(&*panic));
                done(&inputs[index], Attempt::error(reason));
            }
        }
    }
}

fn message(panic: &dyn Any) -> &str {
    match panic.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => panic.downcast_ref().copied().unwrap_or("no message"),
    }
}
