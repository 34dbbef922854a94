//! The standings of a run that is under way, for a terminal.

use unicode_width::UnicodeWidthChar;

use super::Table;
use super::numbers::or_unknown;
use super::ranking::{name_of_number, show_number};
use super::replay::Room;
use crate::runner::{Running, Standings};
use crate::words::{capitalised, grouped, shortened_apart};

/// A table for each game, cut to fit.
pub fn text(all: &[Standings], room: Room) -> String {
    /// A blank line, the headings, and the count of those left out.
    const OTHER_LINES: usize = 3;
    let rows_each = (room.lines / all.len().max(1)).saturating_sub(OTHER_LINES);
    let mut lines = Vec::new();
    for standings in all.iter().filter(|_| rows_each > 0) {
        lines.push(String::new());
        let table = table(standings, rows_each, room.columns).text();
        lines.extend(table.lines().map(|line| cut(line, room.columns)));
        if standings.best_first.len() > rows_each {
            lines.push(format!(
                "and {} more",
                grouped(standings.best_first.len() - rows_each)
            ));
        }
    }
    lines.join("\n")
}

fn table(standings: &Standings, rows: usize, columns: usize) -> Table {
    /// What the numbers take of a line.
    const NUMBERS_WIDTH: usize = 40;
    let Standings {
        game,
        objective,
        scoring,
        best_first,
    } = standings;
    let has_built_in = best_first.iter().any(|own| !own.is_users);
    let is_own = |own: &Running| has_built_in && own.is_users;
    let mut shown: Vec<&Running> = best_first.iter().take(rows).collect();
    if let Some(place) = best_first
        .iter()
        .position(is_own)
        .filter(|&place| place >= rows)
    {
        shown[rows - 1] = &best_first[place];
    }
    let labels: Vec<_> = shown.iter().map(|own| &own.label).collect();
    let labels = shortened_apart(&labels, columns.saturating_sub(NUMBERS_WIDTH).max(16));
    let rows: Vec<_> = labels.into_iter().zip(shown).collect();
    let show = |value| show_number(objective, *scoring, value);
    let number_name = capitalised(&name_of_number(objective, *scoring));
    Table::of(&rows)
        .text(&format!("{} so far", game.title), |(label, _)| label)
        .marking(|(_, own)| is_own(own))
        .number(&(capitalised(game.trial) + "s"), |(_, own)| {
            grouped(own.trials)
        })
        .number(&number_name, |(_, own)| or_unknown(own.value, show))
        .number("Failed", |(_, own)| grouped(own.failed))
        .build()
}

/// A line that wraps would be left behind when the next standings are drawn.
fn cut(line: &str, columns: usize) -> String {
    let mut width = 0;
    let fits = |letter: &char| {
        width += letter.width().unwrap_or(0);
        width < columns
    };
    line.chars().take_while(fits).collect()
}
