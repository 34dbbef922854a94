//! Playing either game by hand: from a terminal's keys, or from whatever stdin holds.

use std::io::{self, IsTerminal, Read};
use std::time::Duration;

use crossterm::event::KeyCode;

use super::console;
use super::screen::Screen;
use crate::{Direction, Result};

pub trait Playable {
    const CAN_UNDO: bool = false;

    fn draw(&self) -> String;
    fn slide(&mut self, direction: Direction);
    fn undo(&mut self) {}
    fn restart(&mut self);
    fn is_over(&self) -> bool;
}

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Slide(Direction),
    Undo,
    Restart,
    Quit,
    Yes,
    Other,
}

impl Input {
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
    let mut session = Session {
        game,
        question: None,
    };
    if io::stdin().is_terminal() {
        let screen = Screen::open()?;
        loop {
            screen.draw(&format!("{}\n{}\n", session.game.draw(), session.prompt()))?;
            if screen
                .key(Duration::MAX)?
                .is_some_and(|key| !session.take(Input::of_key(key)))
            {
                break;
            }
        }
    } else {
        for input in piped_inputs() {
            if !session.take(input) || session.game.is_over() {
                break;
            }
        }
    }
    console::print(game.draw()).map(drop)
}

struct Session<'a, P> {
    game: &'a mut P,
    /// What is waiting for a yes.
    question: Option<Input>,
}

impl<P: Playable> Session<'_, P> {
    /// Returns whether to go on.
    fn take(&mut self, input: Input) -> bool {
        let is_over = self.game.is_over();
        match (self.question.take(), input) {
            (Some(Input::Quit), Input::Yes) => return false,
            (Some(_), Input::Yes) => self.game.restart(),
            (Some(_), _) => {}
            // Once a game is over there is nothing to lose, so nothing is asked.
            (None, Input::Quit) if is_over => return false,
            (None, Input::Restart) if is_over => self.game.restart(),
            (None, Input::Quit | Input::Restart) => self.question = Some(input),
            (None, Input::Slide(direction)) if !is_over => self.game.slide(direction),
            (None, Input::Undo) => self.game.undo(),
            (None, _) => {}
        }
        true
    }

    fn prompt(&self) -> String {
        match self.question {
            Some(Input::Quit) => "Quit? (y/n)".into(),
            Some(_) => "Restart? (y/n)".into(),
            None => format!(
                "arrows, wasd or hjkl: move   {}r: restart   q: quit",
                if P::CAN_UNDO { "u: undo   " } else { "" }
            ),
        }
    }
}

/// The keys as a terminal sends them, and also the capitals U, D, L and R as moves.
fn piped_inputs() -> impl Iterator<Item = Input> {
    const ESCAPE: u8 = 0x1b;
    let mut bytes = io::stdin()
        .lock()
        .bytes()
        .map_while(io::Result::ok)
        .filter(|byte| !byte.is_ascii_whitespace());
    std::iter::from_fn(move || {
        Some(match bytes.next()? {
            ESCAPE => match bytes.nth(1)? {
                last @ b'A'..=b'D' => Input::of_key(
                    [KeyCode::Up, KeyCode::Down, KeyCode::Right, KeyCode::Left]
                        [usize::from(last - b'A')],
                ),
                _ => Input::Other,
            },
            letter => {
                let direction =
                    Direction::from_letter(letter.into()).filter(|_| letter.is_ascii_uppercase());
                direction.map_or(Input::of_letter(letter.into()), Input::Slide)
            }
        })
    })
}
