//! Why a trial that is played again gives another result.

use std::time::{Duration, Instant};

use super::Played;
use crate::domain::{Outcome, Record, RowOf, Runnable, TRACE_COLUMN, Unit};
use crate::runner::jobs::{self, seconds_since_1970};
use crate::{Cancel, Error, Result};

pub enum Diagnosis {
    /// The result is the same, or the replay shows nothing.
    Repeats,
    /// What one process does depends on its earlier trials, or on what it drew as it loaded.
    NeedsOwnProcess,
    /// Alone it always gives one result, and beside other trials it gave another.
    Disturbed,
    /// It does not repeat by nature.
    Varies,
}

/// Plays one trial again, while nothing else runs.
pub struct Replays<'a, G: Runnable> {
    played: &'a Played<'a, G>,
    cancel: &'a Cancel,
    /// What its replays have taken so far.
    pub seconds: f64,
}

impl<'a, G: Runnable> Replays<'a, G> {
    pub fn new(played: &'a Played<'a, G>, cancel: &'a Cancel) -> Self {
        Self {
            played,
            cancel,
            seconds: 0.0,
        }
    }

    /// A trial counts as disturbed only if `confirmations` more replays agree with the first.
    pub fn diagnose(&mut self, confirmations: usize) -> Result<Diagnosis> {
        let Played {
            row, circumstances, ..
        } = self.played;
        let first = self.in_new_process()?;
        // This machine may lack what the row's had, such as a GPU.
        let shows_nothing = first.was_stopped_by(self.played.variant.spec.limits)
            || first.outcome == Outcome::Error;
        if self.agree(&first, row) || shows_nothing {
            return Ok(Diagnosis::Repeats);
        }
        if self.played.program().is_in_memory() {
            // It cannot be started afresh, so nothing would cure it.
            return Ok(Diagnosis::Varies);
        }

        let mut last = self.in_new_process()?;
        if self.agree(&last, &first) {
            // Two replays within a second also agree for a program that seeds from the clock.
            last = self.in_later_second()?;
            // The games of a batch share one stream of random numbers, so alone each draws others.
            if self.agree(&last, &first) && self.played.variant.engine.batch_size() > 1 {
                return Ok(Diagnosis::Varies);
            }
            if self.agree(&last, &first) && circumstances.earlier_trials > 0 {
                return Ok(Diagnosis::NeedsOwnProcess);
            }
            if self.agree(&last, &first)
                && !circumstances.was_alone
                && self.keeps_giving(&first, confirmations)?
            {
                return Ok(Diagnosis::Disturbed);
            }
        }

        // Weights that are drawn at load time would make one process's trials all alike.
        if self.played.program().lasts() {
            let in_same_process = self.play()?;
            if self.agree(&in_same_process, &last) {
                return Ok(Diagnosis::NeedsOwnProcess);
            }
        }
        Ok(Diagnosis::Varies)
    }

    fn keeps_giving(&mut self, row: &RowOf<G>, times: usize) -> Result<bool> {
        for _ in 0..times {
            let again = self.in_new_process()?;
            if !self.agree(&again, row) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn in_later_second(&mut self) -> Result<RowOf<G>> {
        wait_for_second_after(seconds_since_1970());
        self.in_new_process()
    }

    fn in_new_process(&mut self) -> Result<RowOf<G>> {
        self.played.program().end_processes();
        self.play()
    }

    fn play(&mut self) -> Result<RowOf<G>> {
        let Played { variant, input, .. } = self.played;
        let started = Instant::now();
        let row = jobs::play_one(variant, input, self.cancel);
        self.seconds += started.elapsed().as_secs_f64();
        row.filter(|_| !self.cancel.is_cancelled())
            .ok_or(Error::Interrupted)
    }

    /// Times and metrics do not count, since a metric is often a time.
    fn agree(&self, a: &RowOf<G>, b: &RowOf<G>) -> bool {
        let is_time = |name: &str| {
            let mut measures = G::GAME
                .info()
                .measures
                .iter()
                .chain([self.played.objective]);
            name == TRACE_COLUMN
                || measures.any(|measure| measure.unit == Unit::Seconds && measure.column == name)
        };
        let result = |row: &RowOf<G>| {
            let mut values = Vec::new();
            row.game.for_each_cell(|name, value| {
                values.extend((!is_time(name)).then(|| value.into_static()))
            });
            (row.outcome, row.generated, row.expanded, values)
        };
        result(a) == result(b)
    }
}

/// `moment` is in seconds since 1970.
pub fn wait_for_second_after(moment: f64) {
    /// The clock that C's `time` reads lags by up to a tick of the kernel.
    const LAG: f64 = 0.02;
    let left = moment.floor() + 1.0 + LAG - seconds_since_1970();
    std::thread::sleep(Duration::from_secs_f64(left.clamp(0.0, 1.0 + LAG)));
}
