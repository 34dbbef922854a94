//! Where Tile-Slider variants go wrong.

use std::cmp::Reverse;

use crate::analysis::{Contest, Group};
use crate::domain::StoredRow;
use crate::games::slider::figures::Shortest;
use crate::games::slider::record::{SOLUTION_LENGTH, SliderRow};
use crate::games::slider::replay::{self, StoredPuzzles};
use crate::report::numbers::duration;
use crate::report::page::{Embedded, Page};
use crate::report::replay::{Allowance, command, note_omissions};
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::store::GameResults;
use crate::words::counted;

pub fn add(page: &mut Page, shortest: &Shortest, contest: &Contest) {
    const NOTE: &str = "Failures come first, and of those the ones with the shortest known \
        solution. Then come the most moves over the shortest known, and then the slowest.";
    let worst = |group: &Group| {
        let rows = worst_rows(group.rows.to_vec(), shortest);
        rows.into_iter()
            .map(|row| describe(row, shortest))
            .collect()
    };
    weak_spots::add(page, contest, "The worst puzzles", NOTE, &worst);
    page.figures(weak_spots::scatter(contest, &SOLUTION_LENGTH));
}

/// Of the leading variants' worst solutions.
pub fn add_replays(page: &mut Page, results: GameResults, shortest: &Shortest, leading: &[&Group]) {
    /// Its part of the tenth of a second that any report may take.
    const LEAST_SECONDS: f64 = 0.025;
    // Estimates in seconds, from a slow processor.
    const PER_TABLE: f64 = 10e-3;
    const PER_PUZZLE_READ: f64 = 5e-6;
    const PER_CELL_READ: f64 = 5e-9;
    const PER_CELL_DRAWN: f64 = 0.2e-6;
    const PER_TILE_MOVED: f64 = 2e-6;
    let cells = |row: StoredRow| row.rows() as f64 * row.cols() as f64;
    let mean_cells = results.table.rows().map(cells).sum::<f64>() / results.table.len() as f64;
    let reading = results.input_count() as f64 * (PER_PUZZLE_READ + mean_cells * PER_CELL_READ);
    let mut allowance = Allowance::for_trials(results.table, LEAST_SECONDS);
    let puzzles = allowance
        .take_seconds(PER_TABLE + reading)
        .then(|| StoredPuzzles::read(results));

    let mut omitted = Vec::new();
    for group in leading {
        let solved = group
            .rows
            .iter()
            .copied()
            .filter(|row| row.length().is_some());
        let mut replays = Vec::new();
        for row in worst_rows(solved.collect(), shortest).into_iter().take(2) {
            let moved = row.tiles() as f64 * row.length().unwrap_or(0) as f64;
            let cost = cells(row) * PER_CELL_DRAWN + moved * PER_TILE_MOVED;
            let replay = match &puzzles {
                Some(Ok(puzzles)) if allowance.take_seconds(cost) => {
                    replay::assemble(row, puzzles, shortest).ok()
                }
                _ => None,
            };
            let (heading, command) = (row.filename().to_string(), command(group, row));
            match replay.filter(|replay| allowance.take_bytes(replay.bytes())) {
                Some(replay) => replays.push(Embedded {
                    heading,
                    replay,
                    command,
                }),
                None => omitted.push(command),
            }
        }
        page.replays(group.label(), replays);
    }
    note_omissions(page, &omitted);
}

/// The worst few of some rows, the very worst first.
fn worst_rows<'a>(rows: Vec<StoredRow<'a>>, shortest: &Shortest) -> Vec<StoredRow<'a>> {
    let rank = |row: StoredRow| match shortest.excess(row) {
        None if row.is_failure() => (
            Reverse(u64::MAX),
            shortest_length(row, shortest).unwrap_or(u64::MAX),
        ),
        excess => (Reverse(excess.unwrap_or(0)), 0),
    };
    let ranked: Vec<_> = rows.into_iter().map(|row| (rank(row), row)).collect();
    let worst = first_few(ranked, |(rank_a, a), (rank_b, b)| {
        let by_time = b.seconds().total_cmp(&a.seconds());
        rank_a
            .cmp(rank_b)
            .then(by_time)
            .then(a.filename().cmp(b.filename()))
    });
    worst.into_iter().map(|(_, row)| row).collect()
}

fn shortest_length(row: StoredRow, shortest: &Shortest) -> Option<u64> {
    shortest.on_puzzle_of(row)?.length()
}

fn describe(row: StoredRow, shortest: &Shortest) -> WeakSpot {
    let moves = |count: u64| counted(count as usize, "move");
    let how = match (row.length(), shortest_length(row, shortest)) {
        (Some(own), Some(best)) if own > best => format!("{} for {best}", moves(own)),
        (Some(own), _) => format!("{} in {}", moves(own), duration(row.seconds())),
        (None, Some(best)) => format!("{}; {} would do", row.outcome(), moves(best)),
        (None, None) => row.outcome().to_string(),
    };
    WeakSpot {
        input: row.filename().to_string(),
        how,
    }
}
