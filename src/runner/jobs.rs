//! Playing some of one variant's trials on one thread.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use super::crowding::{Machine, Waiting};
use super::pool::Finished;
use super::suspension::Heartbeat;
use crate::Cancel;
use crate::domain::{Attempt, AttemptOf, Circumstances, Input, Row, RowOf, Runnable, Solution};
use crate::experiment::{Trials, Variant};
use crate::external::Isolation;
use crate::search::Limits;
use crate::store::RowLine;

/// One variant's trials of a round, whatever its game. They are numbered from 0, slowest first.
pub trait JobSource: Sync {
    fn len(&self) -> usize;
    /// A trial's share of the likely cost of all.
    fn share(&self, input: usize) -> f64;
    /// How many trials it pays to play at once.
    fn batch_size(&self) -> usize;
    /// How many it takes to play at full speed.
    fn least_batch_size(&self) -> usize;
    fn is_program(&self) -> bool;
    /// Whether it is a program whose process serves many trials.
    fn lasts(&self) -> bool;
    /// The trials are timed together, and their rows get the number `batch`.
    fn run<'a>(
        &'a self,
        inputs: Range<usize>,
        batch: u64,
        setting: &Setting,
        report: &mut dyn FnMut(Finished<'a>),
    );
}

pub struct Work<'a, G: Runnable> {
    variant: &'a Variant<G>,
    inputs: Vec<&'a G::Input>,
    effort: f64,
    /// Where a row goes once it has been saved.
    saved: &'a Mutex<Vec<RowOf<G>>>,
}

/// What all the jobs of a run share.
pub struct Setting<'a> {
    pub cancel: &'a Cancel,
    pub heartbeat: &'a Heartbeat,
    pub machine: &'a Machine,
    pub is_shard: bool,
}

struct Tried<G: Runnable> {
    attempt: AttemptOf<G>,
    trouble: Option<Trouble>,
    /// In seconds since 1970.
    started: f64,
    was_alone: bool,
}

/// What a trial is given of the machine.
#[derive(Clone, Copy)]
struct Allotment {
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
    fn cure(self, allotment: Allotment) -> Allotment {
        match self {
            Self::Suspension => allotment,
            Self::Crowding { stretch } => Allotment {
                is_alone: true,
                stretch: stretch.max(allotment.stretch),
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
pub fn play_one<G: Runnable>(
    variant: &Variant<G>,
    input: &G::Input,
    cancel: &Cancel,
) -> Option<RowOf<G>> {
    let mut row = None;
    let mut done = |_, attempt| row = Some(variant.row(input, attempt));
    let inputs = std::slice::from_ref(input);
    variant
        .engine
        .run(inputs, variant.spec.limits, cancel, &mut done);
    row
}

/// With the likely slowest first, no long trial is left to run alone at the end.
pub fn slowest_first<I: Input>(inputs: &[I]) -> Vec<&I> {
    let mut order: Vec<&I> = inputs.iter().collect();
    order.sort_by(|a, b| b.effort().total_cmp(&a.effort()));
    order
}

impl<G: Runnable> JobSource for Work<'_, G> {
    fn len(&self) -> usize {
        self.inputs.len()
    }

    fn share(&self, input: usize) -> f64 {
        self.inputs[input].effort() / self.effort
    }

    fn batch_size(&self) -> usize {
        // A time limit is one trial's wall time, so under one, trials are not played together.
        if self.variant.spec.limits.has_clock() {
            1
        } else {
            self.variant.engine.batch_size()
        }
    }

    fn least_batch_size(&self) -> usize {
        self.variant
            .engine
            .least_batch_size()
            .min(self.batch_size())
    }

    fn is_program(&self) -> bool {
        self.variant.program.is_some()
    }

    fn lasts(&self) -> bool {
        self.variant.lasts()
    }

    fn run<'a>(
        &'a self,
        inputs: Range<usize>,
        batch: u64,
        setting: &Setting,
        report: &mut dyn FnMut(Finished<'a>),
    ) {
        let inputs = self.inputs[inputs].iter().copied().cloned().collect();
        self.play(inputs, setting, &mut |input, mut tried| {
            let solution = tried.attempt.solution.take();
            let row = Row {
                batch: Some(batch),
                ..self.row(input, tried, setting)
            };
            report(self.finished(input, row, solution));
        });
    }
}

impl<'a, G: Runnable> Work<'a, G> {
    pub fn boxed(
        trials: &'a Trials<G>,
        saved: &'a Mutex<Vec<RowOf<G>>>,
    ) -> Box<dyn JobSource + 'a> {
        Box::new(Self {
            variant: &trials.variant,
            inputs: slowest_first(&trials.inputs),
            effort: trials.inputs.iter().map(Input::effort).sum(),
            saved,
        })
    }

    fn finished(
        &self,
        input: &G::Input,
        row: RowOf<G>,
        solution: Option<Box<Solution>>,
    ) -> Finished<'a> {
        let (variant, outcome) = (self.variant.full_label(), &row.outcome);
        let failure = row.detail.as_ref().filter(|_| !outcome.is_success());
        let saved = self.saved;
        Finished {
            line: RowLine::of::<G>(&row),
            outcome: *outcome,
            share: input.effort() / self.effort,
            label: &self.variant.spec.label,
            failure: failure
                .map(|detail| format!("{variant}, {}: {outcome}: {detail}", input.name())),
            program: row
                .circumstances
                .as_ref()
                .map(|own| (self.variant.program_name(), own.started)),
            solution: solution
                .filter(|own| outcome.is_success() || own.is_rejected)
                .zip(self.variant.program.as_deref()),
            keep: Box::new(move || {
                saved
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push(row)
            }),
        }
    }

    /// Trials that the machine has disturbed are begun again, a few times at most.
    fn play(
        &self,
        mut left: Vec<G::Input>,
        setting: &Setting,
        report: &mut dyn FnMut(&G::Input, Tried<G>),
    ) {
        const TRIES: usize = 5;
        let mut allotment = Allotment {
            is_alone: self.isolation() == Some(Isolation::Alone),
            stretch: 1.0,
        };
        for tries_left in (0..TRIES).rev() {
            let mut disturbed = Vec::new();
            let mut next = allotment;
            let mut settle = |input: &G::Input, mut tried: Tried<G>| {
                match tried.trouble {
                    Some(trouble) if tries_left > 0 => {
                        next = trouble.cure(next);
                        return disturbed.push(input.clone());
                    }
                    Some(trouble) if !tried.attempt.outcome.is_success() => {
                        tried.attempt = Attempt::error(trouble.in_words().into());
                    }
                    _ => {}
                }
                report(input, tried);
            };
            setting.machine.take_turn(allotment.is_alone, |is_alone| {
                self.try_all(
                    &left,
                    setting,
                    Allotment {
                        is_alone,
                        ..allotment
                    },
                    &mut settle,
                );
            });
            if disturbed.is_empty() {
                return;
            }
            (left, allotment) = (disturbed, next);
        }
    }

    fn isolation(&self) -> Option<Isolation> {
        Some(self.variant.program.as_ref()?.isolation())
    }

    fn try_all(
        &self,
        inputs: &[G::Input],
        setting: &Setting,
        Allotment { is_alone, stretch }: Allotment,
        done: &mut dyn FnMut(&G::Input, Tried<G>),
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
                let needed =
                    waiting.stretch_needed(attempt.outcome, setting.machine, is_alone, stretch);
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

    fn row(&self, input: &G::Input, tried: Tried<G>, setting: &Setting) -> RowOf<G> {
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
        inputs: &[G::Input],
        limits: Limits,
        cancel: &Cancel,
        done: &mut dyn FnMut(&G::Input, AttemptOf<G>),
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
