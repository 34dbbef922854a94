//! Where Tile-Slider variants go wrong.

use std::cmp::Reverse;

use super::shortfall::Shortfall;
use crate::analysis::{Contest, Group, Ranking};
use crate::domain::StoredRow;
use crate::games::slider::figures::Shortest;
use crate::games::slider::record::{SOLUTION_LENGTH, SliderRow};
use crate::games::slider::replay::{self, StoredPuzzles};
use crate::report::Chapter;
use crate::report::numbers::duration;
use crate::report::replay::{Gallery, LEADING};
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::store::GameResults;
use crate::words::counted;

pub fn add(
    chapter: &mut Chapter,
    results: GameResults,
    ranking: &Ranking,
    contest: &Contest,
    penalty: u64,
) {
    const NOTE: &str = "Failures come first, and of those the ones with the shortest known \
        solution. Then come the most moves over the shortest known, and then the slowest.";
    let (page, shortest) = (&mut chapter.body, &Shortest::among(results.table));
    let worst = |group: &Group| {
        let rows = worst_rows(group.rows.to_vec(), shortest);
        rows.into_iter()
            .map(|row| describe(row, shortest))
            .collect()
    };
    weak_spots::add(page, contest, "The worst puzzles", NOTE, &worst);

    let featured: Vec<&Group> = contest.featured().take(LEADING).collect();
    let puzzles = puzzles_unless_huge(results, contest.leader.group);
    if featured[0].spec.is_users() {
        // Of a variant with replicates, it shows the one that loses most.
        let replicates = featured[0].replicates();
        let of = |group| Shortfall::of(group, shortest, penalty);
        let worst = replicates
            .iter()
            .map(of)
            .max_by_key(|shortfall| shortfall.total);
        let shortfall = worst.unwrap_or_else(|| of(featured[0]));
        chapter.findings.splice(..0, shortfall.finding());
        shortfall.add_table(page, shortest, puzzles.as_ref());
    }
    page.figures(weak_spots::scatter(ranking, contest, &SOLUTION_LENGTH));

    let mut gallery = Gallery::new(results);
    for group in featured {
        let solved = group.rows.iter().filter(|row| row.length().is_some());
        for row in worst_rows(solved.copied().collect(), shortest)
            .into_iter()
            .take(2)
        {
            let assemble = |puzzles| replay::assemble(row, puzzles, shortest).ok();
            match puzzles.as_ref().and_then(assemble) {
                Some(replay) => gallery.add(group, row, row.filename().into(), replay),
                None => gallery.leave_out(group, row),
            }
        }
    }
    gallery.show_on(page);
}

/// `None` too for a run that has yet to store them.
fn puzzles_unless_huge(results: GameResults, any: &Group) -> Option<StoredPuzzles> {
    const MOST_CELLS: f64 = 50e6;
    let cells = any
        .rows
        .iter()
        .map(|row| row.rows() as f64 * row.cols() as f64);
    (cells.sum::<f64>() <= MOST_CELLS).then(|| StoredPuzzles::read(results).ok())?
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
        (Some(own), Some(best)) if own > best => {
            format!("{} too many: {own} for {best}", moves(own - best))
        }
        (Some(own), _) => format!("{} in {}", moves(own), duration(row.seconds())),
        (None, Some(best)) => format!("{}; {} would do", row.outcome(), moves(best)),
        (None, None) => row.outcome().to_string(),
    };
    WeakSpot {
        input: row.filename().to_string(),
        how,
    }
}
