//! A full-screen terminal that is put back as it was on every way out.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::{cursor, execute, terminal};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{console, interrupt};
use crate::report::replay::Room;
use crate::{Cancel, Error, Result};

pub struct Screen {
    /// Signals only set this, so that the screen is dropped rather than the process killed.
    cancel: Cancel,
    /// With stdout in a pipe or file, keys are still read one by one, but frames are printed
    /// plainly.
    is_drawn_on: bool,
}

fn broken(cause: io::Error) -> Error {
    Error::Failed(format!("cannot use the terminal: {cause}"))
}

/// The terminal's size, or the classic one if it does not say.
pub fn room() -> Room {
    let size = terminal::size()
        .ok()
        .filter(|&(columns, lines)| columns > 0 && lines > 0);
    let (columns, lines) = size.unwrap_or((80, 24));
    Room {
        columns: columns.into(),
        lines: lines.into(),
    }
}

/// Waits for input. crossterm's own wait never returns once the terminal has been closed.
fn is_hung_up_within(patience: Duration) -> bool {
    let stdin = io::stdin();
    let mut watched = [PollFd::new(&stdin, PollFlags::IN)];
    // A signal ends the wait early, and the caller looks for those.
    let _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
    watched[0].revents().contains(PollFlags::HUP)
}

impl Screen {
    /// Stdin must be a terminal.
    pub fn open() -> Result<Self> {
        let screen = Self {
            cancel: interrupt::catch(None, None)?,
            is_drawn_on: io::stdout().is_terminal(),
        };
        signal_hook::flag::register(signal_hook::consts::SIGQUIT, screen.cancel.0.clone())
            .map_err(broken)?;
        terminal::enable_raw_mode().map_err(broken)?;
        if screen.is_drawn_on {
            execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide).map_err(broken)?;
        }
        Ok(screen)
    }

    pub fn draw(&self, frame: &str) -> Result<()> {
        if !self.is_drawn_on {
            return console::print(frame).map(drop);
        }
        // Overwriting, rather than clearing first, does not flicker.
        let home = cursor::MoveTo(0, 0);
        let clear_line = terminal::Clear(terminal::ClearType::UntilNewLine);
        let clear_below = terminal::Clear(terminal::ClearType::FromCursorDown);
        let lines = frame.replace('\n', &format!("{clear_line}\r\n"));
        console::print(format!("{home}{lines}{clear_below}")).map(drop)
    }

    /// The next key, or `None` once `patience` has run out or the window has changed size.
    pub fn key(&self, patience: Duration) -> Result<Option<KeyCode>> {
        const TICK: Duration = Duration::from_millis(50);
        let started = Instant::now();
        let mut wait = Duration::ZERO;
        while let Some(left) = patience.checked_sub(started.elapsed()) {
            if is_hung_up_within(wait.min(left)) || self.cancel.is_cancelled() {
                return Err(Error::Interrupted);
            }
            let is_ready = event::poll(Duration::ZERO).map_err(broken)?;
            // crossterm may hold further keys that it has already read.
            wait = if is_ready { Duration::ZERO } else { TICK };
            match is_ready.then(event::read).transpose().map_err(broken)? {
                Some(Event::Key(key)) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                    if matches!(key.code, KeyCode::Char('c' | 'd')) {
                        return Err(Error::Interrupted);
                    }
                }
                Some(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                    return Ok(Some(key.code));
                }
                Some(Event::Resize(..)) => break,
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.is_drawn_on {
            let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        }
        let _ = terminal::disable_raw_mode();
    }
}
