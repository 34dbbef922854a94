//! Progress: a bar on a terminal, events for the Python module, and a few plain lines elsewhere.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::events::{self, Event};
use super::{console, screen};
use crate::report::standings;
use crate::runner::Progress;
use crate::words::{counted, grouped, printable};

const STEPS: u64 = 1000;
const BAR: &str = "{bar:28} {percent:>3}% {wide_msg}";

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

/// Does some work, and says what it is if it takes a while.
pub fn if_slow<T>(message: &str, work: impl FnOnce() -> T) -> T {
    const SLOW: Duration = Duration::from_secs(2);
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(SLOW) == Err(RecvTimeoutError::Timeout) {
                console::note(message);
            }
        });
        let result = work();
        drop(working);
        result
    })
}

pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    /// When the next plain line is due. The gaps double, so that a long log stays short.
    next_line: Duration,
    failures_shown: usize,
}

impl Meter {
    pub fn new() -> Self {
        let bar = ProgressBar::new(STEPS)
            .with_style(style(BAR))
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            started: Instant::now(),
            next_line: Duration::from_secs(5),
            failures_shown: 0,
        }
    }

    /// Whether stderr is a terminal.
    pub fn is_drawn(&self) -> bool {
        !self.bar.is_hidden()
    }

    /// `share` of the work is done, and `status` says more.
    pub fn show(&mut self, share: f64, status: &str) {
        let elapsed = self.started.elapsed();
        let left =
            Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share).max(0.0) / share);
        let message = left.map_or_else(
            |_| status.to_owned(),
            |left| format!("{status}, about {} left", HumanDuration(left)),
        );
        self.show_message(share, message);
    }

    fn show_message(&mut self, share: f64, message: String) {
        let elapsed = self.started.elapsed();
        if events::are_wanted() {
            Event::Progress {
                share,
                text: &message,
            }
            .send();
        } else if self.is_drawn() {
            self.bar.set_position((share * STEPS as f64) as u64);
            self.bar.set_message(message);
        } else if elapsed >= self.next_line {
            console::note(format!("{:3.0}% {message}", 100.0 * share));
            self.next_line = elapsed + elapsed.min(Duration::from_secs(600));
        }
    }

    pub fn show_trials(&mut self, progress: &Progress) {
        const LONGEST: usize = 400;
        const MOST_FAILURES: usize = 30;
        let failures = progress
            .first_failures
            .iter()
            .take(MOST_FAILURES - self.failures_shown);
        for failure in failures {
            self.failures_shown += 1;
            self.bar.suspend(|| {
                console::note(format!(
                    "warning: {}",
                    &failure[..failure.floor_char_boundary(LONGEST)]
                ))
            });
        }
        if let Some(note) = &progress.note {
            self.bar.suspend(|| console::note(note));
            // The trials start again, and so does the estimate of the time left.
            self.started = Instant::now();
        }
        if let Some(all) = progress.standings.as_ref().filter(|all| !all.is_empty()) {
            /// The bar, and the last things that were said above it.
            const OTHER_LINES: usize = 3;
            self.bar.set_style(style(&format!("{BAR}\n{{prefix}}")));
            self.bar
                .set_prefix(standings::text(all, screen::room().less(OTHER_LINES)));
        }
        if progress.is_checking {
            return self.show_message(1.0, "playing a few trials again, alone".into());
        }
        let trials = format!(
            "{} of {}",
            grouped(progress.done),
            counted(progress.total, "trial")
        );
        match &progress.round {
            // How many rounds will follow is not known.
            Some(round) => self.show_message(
                progress.share,
                format!("{trials} in this round; {}", printable(round)),
            ),
            None => self.show(progress.share, &trials),
        }
    }
}
