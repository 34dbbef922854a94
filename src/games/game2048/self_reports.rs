//! What is doubtful about the games that a program says it played.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::record::Game2048Row;
use crate::domain::StoredRow;
use crate::words::grouped;

/// A game that the harness saw played has a count of its moves, and raises no doubt.
pub fn warnings(label: &str, rows: &[StoredRow]) -> Vec<String> {
    let is_claimed = |row: &StoredRow| row.outcome().is_success() && row.moves().is_none();
    let finished: Vec<StoredRow> = rows.iter().copied().filter(is_claimed).collect();
    let mut warnings = Vec::new();
    if has_repeats(&finished) {
        warnings.push(format!(
            "several runs of {label} gave equal results. If the program's seed does not change, \
             they are the same game, and the deviations are too small."
        ));
    }
    if let Some(row) = finished
        .iter()
        .find(|row| !possible_scores(row.max_tile()).contains(&row.score()))
    {
        warnings.push(format!(
            "{label} reports a score of {} beside a largest tile of {}, which is implausible: \
             no game by the rules has both. Its rows are kept as reported.",
            grouped(row.score()),
            row.max_tile()
        ));
    }
    warnings
}

/// Whether more games are equal than chance would explain.
fn has_repeats(games: &[StoredRow]) -> bool {
    /// Short games that report no counts do coincide at times. Each other game adds this much to
    /// the share of repeats that is put down to chance.
    const SHARE_PER_GAME: f64 = 0.005;
    const LARGEST_SHARE: f64 = 0.75;
    let result = |row: &StoredRow| (row.score(), row.max_tile(), row.expanded(), row.generated());
    let distinct: HashSet<_> = games.iter().map(result).collect();
    let repeats = (games.len() - distinct.len()) as f64;
    let count = games.len() as f64;
    repeats > count * (SHARE_PER_GAME * count).min(LARGEST_SHARE)
}

/// From one such tile made all of 4s, to a board full of them made all of 2s.
fn possible_scores(max_tile: u64) -> RangeInclusive<u64> {
    let merges = u64::from(max_tile.max(2).ilog2()) - 1;
    let from_fours = max_tile.saturating_mul(merges.saturating_sub(1));
    from_fours..=max_tile.saturating_mul(16 * merges)
}
