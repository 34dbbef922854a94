//! Where the reader's own solver lost its challenge score, puzzle by puzzle.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::analysis::Group;
use crate::domain::{Outcome, StoredRow};
use crate::games::slider::figures::Shortest;
use crate::games::slider::record::SliderRow;
use crate::games::slider::replay::{self, StoredPuzzles};
use crate::games::slider::scoring;
use crate::report::Table;
use crate::report::numbers::{UNKNOWN, or_unknown, percent};
use crate::report::page::{Finding, MOST_ROWS, Page};
use crate::words::{counted, grouped};

/// The puzzles on which a variant scored worse than the shortest known solution, the dearest first.
pub struct Shortfall<'a> {
    label: &'a str,
    losses: Vec<Loss<'a>>,
    pub total: u64,
}

struct Loss<'a> {
    row: StoredRow<'a>,
    /// `None` if no variant solved the puzzle.
    least: Option<u64>,
    points: u64,
}

impl<'a> Shortfall<'a> {
    pub fn of(group: &'a Group<'a>, shortest: &Shortest, penalty: u64) -> Self {
        let is_proof = |row: &StoredRow| row.outcome() == Outcome::Unsolvable && !row.is_failure();
        let proofs = group.table.rows().filter(is_proof);
        let unsolvable: HashSet<&str> = proofs.map(|row| row.puzzle()).collect();
        let cost = |length: Option<u64>| scoring::score([length], penalty);
        let loss = |&row: &StoredRow<'a>| {
            let least = shortest.on_puzzle_of(row).and_then(|best| best.length());
            let points = cost(row.length()).saturating_sub(cost(least.or(Some(0))));
            (points > 0 && !unsolvable.contains(row.puzzle())).then_some(Loss {
                row,
                least,
                points,
            })
        };
        let mut losses: Vec<Loss> = group.rows.iter().filter_map(loss).collect();
        losses.sort_by_key(|loss| Reverse(loss.points));
        let points = losses.iter().map(|loss| loss.points);
        Self {
            label: group.label(),
            total: points.fold(0, u64::saturating_add),
            losses,
        }
    }

    /// `None` if nothing was lost.
    pub fn finding(&self) -> Option<Finding> {
        let dearest = self.losses.first()?;
        let part = |is_solved: bool, noun: &str| {
            let all = self.losses.iter();
            let those = all.filter(|loss| loss.row.length().is_some() == is_solved);
            let points = those
                .clone()
                .map(|loss| loss.points)
                .fold(0, u64::saturating_add);
            let count = counted(those.count(), noun);
            (points > 0).then(|| format!("{} on {count}", grouped(points)))
        };
        let parts = [
            part(false, "unsolved puzzle"),
            part(true, "longer solution"),
        ];
        let headline = format!(
            "{} loses {} points against the shortest known solutions.",
            self.label,
            grouped(self.total)
        );
        let reason = format!(
            "That is {}. It loses most on {}.",
            parts
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", and "),
            dearest.row.filename()
        );
        Some(Finding::new(headline, reason))
    }

    /// Without the puzzles, it cannot say at which move a solution went astray.
    pub fn add_table(&self, page: &mut Page, shortest: &Shortest, puzzles: Option<&StoredPuzzles>) {
        const NOTE: &str = "A puzzle that no variant solved counts with its whole penalty.";
        let departure = |(place, loss): &(usize, &Loss)| {
            // Each takes a search, so only the rows that the page shows get one.
            let puzzles = puzzles.filter(|_| *place < MOST_ROWS && loss.row.length().is_some())?;
            let found = replay::scene(loss.row, puzzles, shortest).ok()?.departure?;
            Some(match found.better {
                Some(better) => format!(
                    "move {}: {} in place of {better}",
                    found.number, found.played
                ),
                None => format!("move {}: already solved", found.number),
            })
        };
        let rows: Vec<(usize, &Loss)> = self.losses.iter().enumerate().collect();
        let table = Table::of(&rows)
            .text("Puzzle", |(_, loss)| loss.row.filename())
            .number("Points lost", |(_, loss)| grouped(loss.points))
            .number("Share", |(_, loss)| {
                percent(loss.points as f64 / self.total as f64)
            })
            .number("Its moves", |(_, loss)| {
                or_unknown(loss.row.length(), grouped)
            })
            .number("Shortest", |(_, loss)| or_unknown(loss.least, grouped))
            .text("Leaves the shortest at", |row| {
                departure(row).unwrap_or(UNKNOWN.into())
            })
            .text("Outcome", |(_, loss)| loss.row.outcome());
        let title = format!("Where {} loses its score", self.label);
        page.table(&title, NOTE, table.build());
    }
}
