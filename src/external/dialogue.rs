//! One trial's questions to a program that answers each with a line.
//!
//! Start-up is timed apart. For a program that lasts, it ends when the program says that it is
//! ready. For any other, it ends with the first answer.

use std::sync::Mutex;
use std::time::Instant;

use serde::Serialize;

use super::idle::{self, Idle};
use super::process::Phase;
use super::program::Life;
use super::reply::{Reply, STRAY_ADVICE};
use super::{GRACE, Observed, PATIENCE, Process, Program, Start};
use crate::Stop;
use crate::words::{counted, excerpt};

const FLUSH_ADVICE: &str = "end each answer with a newline and flush stdout, as with \
    `print(move, flush=True)` or `fflush(stdout)`";

#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
struct StartMessage {
    seed: u32,
}

pub fn json_line(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("these types always serialise") + "\n"
}

fn end_phase(process: &mut Process) -> Result<Phase, Stop> {
    let ended_at = Instant::now();
    process.measure()?;
    Ok(process.end_phase(ended_at))
}

pub struct Dialogue<'a> {
    program: &'a Program,
    start: Start<'a>,
    process: Option<Process>,
    /// Set once nothing more can be asked.
    failure: Option<Stop>,
    /// The trials that the process played before this one.
    earlier_trials: u32,
    /// Set if it turned out after its last answer that the program had passed its memory limit.
    late_failure: Option<Stop>,
    ended_at: Instant,
    startup: Option<Phase>,
    answers: u64,
    slowest_answer: Option<f64>,
}

impl Program {
    /// Holds a trial's dialogue. `talk` is called a second time if a lasting process is killed for
    /// its memory, which earlier trials may have filled.
    pub fn converse<T>(
        &self,
        seed: u32,
        start: Start,
        mut talk: impl FnMut(&mut Dialogue) -> T,
    ) -> (T, Observed) {
        if let Some((stop, observed)) = idle::lasting_failure(self.id) {
            return (talk(&mut Dialogue::new(self, start, Err(stop))), observed);
        }
        // Functions in memory share one thread and its random numbers, so they take turns.
        static HOST: Mutex<()> = Mutex::new(());
        let _turn = self.is_in_memory().then(|| HOST.lock());
        let resumed =
            idle::take(self.id).and_then(|idle| Dialogue::resume(self, start, idle, seed));
        let mut dialogue = resumed.unwrap_or_else(|| Dialogue::open(self, start, seed));
        let mut result = dialogue.hold(&mut talk);
        if dialogue.earlier_trials > 0 && dialogue.was_too_large() {
            dialogue = Dialogue::open(self, start, seed);
            result = dialogue.hold(&mut talk);
        }
        (result, dialogue.close())
    }

    /// Tells a program that does not flush its answers from one that is slow to start, without
    /// waiting out the limit on start-up. `question` is a trial's first.
    pub fn check_flushing(&self, question: &str, start: Start) -> Result<(), String> {
        const QUICK_SECONDS: f64 = 2.0;
        let greeting = json_line(&StartMessage { seed: 0 });
        let question = if self.life == Life::OneTrial {
            question
        } else {
            &greeting
        };
        let is_silent_for = |seconds| {
            let answer = self
                .start(start)
                .and_then(|mut process| process.ask(question, Some(seconds)));
            answer == Err(Stop::TimeLimit)
        };
        if self.is_python || !is_silent_for(QUICK_SECONDS) {
            return Ok(());
        }
        // A program that exits flushes what it has printed.
        let mut until_exit = start;
        until_exit.limits.seconds = Some(
            start
                .limits
                .startup_seconds
                .unwrap_or(PATIENCE.as_secs_f64()),
        );
        let ended = self.run(question, until_exit);
        let seconds = ended.observed.times.wall;
        let is_quick = seconds < QUICK_SECONDS / 2.0;
        if !ended.stdout.trim_ascii().is_empty()
            && (is_quick || is_silent_for(QUICK_SECONDS + 2.0 * seconds))
        {
            return Err(format!(
                "It answers only once its input has ended, so both sides would wait for ever. \
                 Read one line at a time, and {FLUSH_ADVICE}."
            ));
        }
        Ok(())
    }
}

impl<'a> Dialogue<'a> {
    fn new(program: &'a Program, start: Start<'a>, process: Result<Process, Stop>) -> Self {
        Self {
            program,
            start,
            failure: process.as_ref().err().cloned(),
            process: process.ok(),
            earlier_trials: 0,
            late_failure: None,
            ended_at: Instant::now(),
            startup: None,
            answers: 0,
            slowest_answer: None,
        }
    }

    fn open(program: &'a Program, start: Start<'a>, seed: u32) -> Self {
        let seed_text = seed.to_string();
        let process = program.start(Start {
            values: &[("seed", &seed_text)],
            ..start
        });
        let mut dialogue = Self::new(program, start, process);
        if program.life != Life::OneTrial {
            dialogue.greet(seed);
        }
        dialogue
    }

    /// `None` if the process is of no more use. That is not this trial's fault.
    fn resume(program: &'a Program, start: Start<'a>, idle: Idle, seed: u32) -> Option<Self> {
        let mut process = idle.process;
        process.cancel = start.cancel.clone();
        process.restart_phase();
        let mut dialogue = Self {
            earlier_trials: idle.trials,
            ..Self::new(program, start, Ok(process))
        };
        dialogue.greet(seed);
        dialogue.failure.is_none().then_some(dialogue)
    }

    fn greet(&mut self, seed: u32) {
        let limit = self.startup_limit();
        let Some(process) = &mut self.process else {
            return;
        };
        process.limit_time(None);
        let message = json_line(&StartMessage { seed });
        let reply = process.ask(&message, Some(limit)).and_then(Reply::parse);
        match reply.and_then(|reply| Ok((reply, end_phase(process)?))) {
            Ok((reply, phase)) if reply.answer == Reply::READY => {
                self.startup = Some(phase);
                process.limit_time(self.start.limits.seconds);
                idle::note_ready(self.program.id);
            }
            Ok((reply, _)) => {
                self.failure = Some(Stop::Invalid(format!(
                    "the `start` message got `{}`, not {{\"ready\": true}}; {STRAY_ADVICE}",
                    excerpt(&reply.answer)
                )));
            }
            Err(stop) => self.failure = Some(stop),
        }
    }

    fn startup_limit(&self) -> f64 {
        let limits = self.start.limits;
        let default = PATIENCE.as_secs_f64().max(limits.seconds.unwrap_or(0.0));
        limits.startup_seconds.unwrap_or(default)
    }

    /// Without a limit of the user's, only a long silence is taken for a hang.
    fn answer_limit(&self) -> Option<f64> {
        let limits = self.start.limits;
        if self.startup.is_none() {
            return Some(self.startup_limit());
        }
        let patience = limits.seconds.is_none().then_some(PATIENCE.as_secs_f64());
        limits.move_seconds.or(patience)
    }

    /// `question` ends with a line end.
    pub fn ask(&mut self, question: &str) -> Result<Reply, Stop> {
        if let Some(stop) = &self.failure {
            return Err(stop.clone());
        }
        let limit = self.answer_limit();
        let process = self.process.as_mut().expect("it has not failed to start");
        let asked = Instant::now();
        let line = process.ask(question, limit);
        if self.startup.is_some() {
            let seconds = asked.elapsed().as_secs_f64();
            self.slowest_answer = Some(seconds.max(self.slowest_answer.unwrap_or(0.0)));
        }
        self.answers += u64::from(line.is_ok());
        let reply = line.and_then(|line| {
            if self.startup.is_none() {
                self.startup = Some(end_phase(process)?);
            }
            Reply::parse(line)
        });
        reply.inspect_err(|stop| self.failure = Some(stop.clone()))
    }

    /// What was seen of the program since it got ready, or since the last call. Trials that are
    /// played together share that.
    pub fn end_phase(&mut self) -> Result<Observed, Stop> {
        let process = self.process.as_mut().expect("it has answered");
        let phase = end_phase(process).inspect_err(|stop| self.failure = Some(stop.clone()))?;
        Ok(self.observe(phase))
    }

    /// Whether nothing more can be asked.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn answers(&self) -> u64 {
        self.answers
    }

    /// In seconds, counting one that never came.
    pub fn slowest_answer(&self) -> Option<f64> {
        self.slowest_answer
    }

    /// Lets `talk` ask its questions, and then measures what the answers took.
    fn hold<T>(&mut self, talk: &mut impl FnMut(&mut Dialogue) -> T) -> T {
        let result = talk(self);
        self.ended_at = Instant::now();
        if let (None, Some(process)) = (&self.failure, &mut self.process) {
            self.late_failure = process.measure().err();
        }
        result
    }

    fn was_too_large(&self) -> bool {
        self.process.as_ref().is_some_and(Process::was_too_large)
    }

    /// Keeps the process for another trial, or ends it.
    fn close(mut self) -> Observed {
        let hint = self.hint();
        let Some(mut process) = self.process.take() else {
            return Observed::default();
        };
        let is_kept = self.program.lasts() && self.failure.is_none();
        let mut observed = if is_kept {
            let phase = process.end_phase(self.ended_at);
            if process.is_running() {
                idle::put(Idle {
                    program: self.program.id,
                    process,
                    trials: self.earlier_trials + 1,
                    resident_bytes: phase.resident_bytes,
                });
            }
            self.observe(phase)
        } else {
            self.observe(process.finish(self.ended_at, Instant::now() + GRACE))
        };
        observed.hint = Some(hint);
        if let (Some(stop), None) = (&self.failure, observed.startup_seconds)
            && self.program.life != Life::OneTrial
        {
            idle::note_failed_start(self.program.id, stop, &observed);
        }
        observed
    }

    fn observe(&mut self, mut phase: Phase) -> Observed {
        if let Some(startup) = &mut self.startup {
            phase.stderr.splice(..0, startup.stderr.drain(..));
        }
        let mut observed = self.program.observe(&phase);
        observed.startup_seconds = self.startup.as_ref().map(|startup| startup.times.wall);
        observed.earlier_trials = self.earlier_trials;
        observed.overruled = self.late_failure.take();
        observed
    }

    /// What it was being waited for, should it have run out of time.
    fn hint(&self) -> String {
        let limits = self.start.limits;
        let is_late = self.process.as_ref().is_some_and(Process::is_answer_late);
        let moves = counted(self.answers as usize, "answer");
        if self.startup.is_none() {
            return self.startup_hint();
        }
        match limits.move_seconds {
            Some(limit) if is_late => {
                format!(
                    "move {} took over `move_seconds`, {limit}",
                    self.answers + 1
                )
            }
            None if is_late => format!(
                "after {moves}, none came for {} s; set `seconds` to wait longer",
                PATIENCE.as_secs()
            ),
            _ => format!("time ran out after {moves}"),
        }
    }

    fn startup_hint(&self) -> String {
        let limit = self.startup_limit();
        let slow =
            format!("it was not ready within {limit} s; raise `startup_seconds` in `limits`");
        match self.program.life {
            _ if self.program.is_python => slow,
            Life::OneTrial => format!("the first board got no answer: {FLUSH_ADVICE}"),
            _ => format!("{slow}, or {FLUSH_ADVICE}"),
        }
    }
}
