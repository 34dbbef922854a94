//! Where Tile-Slider variants go wrong.

use std::cmp::Reverse;

use crate::analysis::{Comparison, Group};
use crate::domain::Row;
use crate::games::slider::record::{FILENAME, LENGTH};
use crate::games::slider::standings::Shortest;
use crate::report::numbers::duration;
use crate::report::page::Page;
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::words::counted;

/// `comparisons` are those of the leader with the rest.
pub fn add(page: &mut Page, shortest: &Shortest, ranked: &[&Group], comparisons: &[Comparison]) {
    const NOTE: &str = "Failures come first, and of those the ones with the shortest known \
        solution. Then come the most moves over the shortest known, and then the slowest.";
    let worst = |group: &Group| {
        let rows = worst_rows(group.rows.clone(), shortest);
        rows.into_iter()
            .map(|row| describe(row, shortest))
            .collect()
    };
    weak_spots::add(page, ranked, "The worst puzzles", NOTE, &worst);
    let length = |row: &Row| Some(row.get(LENGTH)? as f64);
    page.figures(weak_spots::scatter(
        ranked,
        comparisons,
        "solution length",
        length,
    ));
}

/// The worst few of some rows, the very worst first.
pub fn worst_rows<'a>(rows: Vec<&'a Row>, shortest: &Shortest) -> Vec<&'a Row> {
    let rank = |row: &Row| match shortest.excess(row) {
        None if row.is_failure() => (
            Reverse(u64::MAX),
            shortest_length(row, shortest).unwrap_or(u64::MAX),
        ),
        excess => (Reverse(excess.unwrap_or(0)), 0),
    };
    let ranked = Vec::from_iter(rows.into_iter().map(|row| (rank(row), row)));
    let worst = first_few(ranked, |(rank_a, a), (rank_b, b)| {
        let by_time = b.seconds.total_cmp(&a.seconds);
        rank_a
            .cmp(rank_b)
            .then(by_time)
            .then(a.get(FILENAME).cmp(b.get(FILENAME)))
    });
    worst.into_iter().map(|(_, row)| row).collect()
}

fn shortest_length(row: &Row, shortest: &Shortest) -> Option<u64> {
    shortest.on_puzzle_of(row)?.get(LENGTH)
}

fn describe(row: &Row, shortest: &Shortest) -> WeakSpot {
    let moves = |count: u64| counted(count as usize, "move");
    let how = match (row.get(LENGTH), shortest_length(row, shortest)) {
        (Some(own), Some(best)) if own > best => format!("{} for {best}", moves(own)),
        (Some(own), _) => format!("{} in {}", moves(own), duration(row.seconds)),
        (None, Some(best)) => format!("{}; {} would do", row.outcome, moves(best)),
        (None, None) => row.outcome.to_string(),
    };
    WeakSpot {
        input: row.get(FILENAME).to_string(),
        how,
    }
}
