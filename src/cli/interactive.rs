//! Playing either game by hand: from a terminal's keys, or from whatever stdin holds.

use std::io::{self, IsTerminal, Read};
use std::time::Duration;

use crossterm::event::KeyCode;

use super::console;
use super::screen::{self, Screen};
use crate::report::replay::Room;
use crate::{Direction, Result};

pub trait Playable {
    const CAN_UNDO: bool = false;

    /// `room` is `None` where the picture is printed, and may have any size.
    fn draw(&self, room: Option<Room>) -> String;
    fn slide(&mut self, direction: Direction);
    fn undo(&mut self) {}
    fn restart(&mut self);
    fn is_over(&self) -> bool;
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Slide(Direction),
    Undo,
    Restart,
    Quit,
    Yes,
    Other,
}

impl Action {
    fn of_letter(letter: char) -> Self {
        match letter.to_ascii_lowercase() {
            'w' | 'k' => Self::Slide(Direction::Up),
            's' | 'j' => Self::Slide(Direction::Down),
            'a' | 'h' => Self::Slide(Direction::Left),
            'd' | 'l' => Self::Slide(Direction::Right),
            'u' => Self::Undo,
            'r' => Self::Restart,
            'q' => Self::Quit,
            'y' => Self::Yes,
            _ => Self::Other,
        }
    }

    /// By its last byte.
    fn of_escape_sequence(byte: u8) -> Self {
        match byte {
            b'A' => Self::Slide(Direction::Up),
            b'B' => Self::Slide(Direction::Down),
            b'C' => Self::Slide(Direction::Right),
            b'D' => Self::Slide(Direction::Left),
            _ => Self::Other,
        }
    }

    fn of_key(key: KeyCode) -> Self {
        match key {
            KeyCode::Up => Self::Slide(Direction::Up),
            KeyCode::Down => Self::Slide(Direction::Down),
            KeyCode::Left => Self::Slide(Direction::Left),
            KeyCode::Right => Self::Slide(Direction::Right),
            KeyCode::Char(letter) => Self::of_letter(letter),
            _ => Self::Other,
        }
    }
}

/// Plays until the player quits or the input ends, and leaves the last position on stdout.
pub fn play<P: Playable>(game: &mut P) -> Result<()> {
    let mut dialogue = Dialogue {
        game,
        question: None,
    };
    if io::stdin().is_terminal() {
        let screen = Screen::open()?;
        loop {
            /// The prompt, and the blank lines round it.
            const OTHER_LINES: usize = 3;
            screen.draw(&format!(
                "{}\n{}\n",
                dialogue.game.draw(Some(screen::room().less(OTHER_LINES))),
                dialogue.prompt()
            ))?;
            if screen
                .key(Duration::MAX)?
                .is_some_and(|key| !dialogue.take(Action::of_key(key)))
            {
                break;
            }
        }
    } else {
        for action in piped_actions() {
            if !dialogue.take(action) || dialogue.game.is_over() {
                break;
            }
        }
    }
    console::print(game.draw(None)).map(drop)
}

struct Dialogue<'a, P> {
    game: &'a mut P,
    /// What is waiting for a yes.
    question: Option<Action>,
}

impl<P: Playable> Dialogue<'_, P> {
    /// Returns whether to go on.
    fn take(&mut self, action: Action) -> bool {
        let is_over = self.game.is_over();
        match (self.question.take(), action) {
            (Some(Action::Quit), Action::Yes) => return false,
            (Some(_), Action::Yes) => self.game.restart(),
            (Some(_), _) => {}
            // Once a game is over there is nothing to lose, so nothing is asked.
            (None, Action::Quit) if is_over => return false,
            (None, Action::Restart) if is_over => self.game.restart(),
            (None, Action::Quit | Action::Restart) => self.question = Some(action),
            (None, Action::Slide(direction)) if !is_over => self.game.slide(direction),
            (None, Action::Undo) => self.game.undo(),
            (None, _) => {}
        }
        true
    }

    fn prompt(&self) -> String {
        match self.question {
            Some(Action::Quit) => "Quit? (y/n)".into(),
            Some(_) => "Restart? (y/n)".into(),
            None => format!(
                "arrows, wasd or hjkl: move   {}r: restart   q: quit",
                if P::CAN_UNDO { "u: undo   " } else { "" }
            ),
        }
    }
}

/// The keys as a terminal sends them, and also the capitals U, D, L and R as moves.
fn piped_actions() -> impl Iterator<Item = Action> {
    const ESCAPE: u8 = 0x1b;
    let bytes = io::stdin().lock().bytes().map_while(io::Result::ok);
    let mut bytes = bytes.filter(|byte| !byte.is_ascii_whitespace());
    std::iter::from_fn(move || match bytes.next()? {
        ESCAPE => bytes.nth(1).map(Action::of_escape_sequence),
        byte => Some(match Direction::from_letter(byte.into()) {
            Some(direction) if byte.is_ascii_uppercase() => Action::Slide(direction),
            _ => Action::of_letter(byte.into()),
        }),
    })
}
