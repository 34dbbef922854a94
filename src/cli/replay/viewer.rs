//! Stepping through a replay in a terminal.

use std::time::Duration;

use crossterm::event::KeyCode;

use crate::Result;
use crate::cli::screen::{self, Screen};
use crate::report::replay::Replay;
use crate::words::printable;

const KEYS: &str = "←→ step  ↑↓ 50 steps  Home End  space play  n p next, previous mark  q quit";
const LONG_STEP: usize = 50;
/// Those round the scene: the title, the timeline, two marks and the keys.
const OTHER_LINES: usize = 8;

pub fn view(replay: &Replay) -> Result<()> {
    let screen = Screen::open()?;
    let pace = Duration::from_millis(if replay.last_step > 100 { 80 } else { 400 });
    let marked = || replay.marks.iter().map(|mark| mark.step);
    let (mut step, mut is_playing) = (0, false);
    loop {
        screen.draw(&frame(replay, step))?;
        let key = screen.key(if is_playing { pace } else { Duration::MAX })?;
        let was_playing = is_playing;
        is_playing = match key {
            None => was_playing,
            Some(key) => key == KeyCode::Char(' ') && !was_playing,
        };
        let next = match key {
            None if was_playing => step + 1,
            Some(KeyCode::Char('q') | KeyCode::Esc) => return Ok(()),
            Some(KeyCode::Char(' ')) if step == replay.last_step => 0,
            Some(KeyCode::Right | KeyCode::Enter | KeyCode::Char('l' | 'd')) => step + 1,
            Some(KeyCode::Left | KeyCode::Char('h' | 'a')) => step.saturating_sub(1),
            Some(KeyCode::Down | KeyCode::PageDown) => step + LONG_STEP,
            Some(KeyCode::Up | KeyCode::PageUp) => step.saturating_sub(LONG_STEP),
            Some(KeyCode::Home | KeyCode::Char('g')) => 0,
            Some(KeyCode::End | KeyCode::Char('G')) => replay.last_step,
            Some(KeyCode::Char('n')) => marked().find(|&mark| mark > step).unwrap_or(step),
            Some(KeyCode::Char('p')) => marked().rfind(|&mark| mark < step).unwrap_or(step),
            _ => step,
        };
        step = next.min(replay.last_step);
        is_playing &= step < replay.last_step;
    }
}

fn frame(replay: &Replay, step: usize) -> String {
    let room = screen::room().less(OTHER_LINES);
    format!(
        "{}\n{}\n{}\n{}{KEYS}",
        printable(&replay.title),
        replay.scene.text(step, room),
        timeline(replay, step, room.columns.clamp(2, 72) - 1),
        marks_at(replay, step),
    )
}

/// `!` is a grave mark and `?` another.
fn timeline(replay: &Replay, step: usize, width: usize) -> String {
    let place = |step: usize| step * (width - 1) / replay.last_step.max(1);
    let mut line = vec!['─'; width];
    for mark in &replay.marks {
        let symbol = &mut line[place(mark.step)];
        *symbol = if mark.is_grave || *symbol == '!' {
            '!'
        } else {
            '?'
        };
    }
    format!(
        "{}\n{}^",
        line.into_iter().collect::<String>(),
        " ".repeat(place(step))
    )
}

/// A line for each.
pub fn marks_at(replay: &Replay, step: usize) -> String {
    let here = replay.marks.iter().filter(|mark| mark.step == step);
    here.map(|mark| printable(&mark.text) + "\n").collect()
}
