//! Who solves every puzzle in the fewest moves, and what the submission scores.

use crate::domain::StoredRow;
use crate::games::slider::figures::{Figures, Tally};
use crate::games::slider::record::SliderRow;
use crate::games::slider::scoring;
use crate::report::findings::listed;
use crate::report::page::Finding;
use crate::words::{counted, grouped};

/// `puzzles` is the size of the dataset.
pub fn perfect_variants(all: &[Figures], puzzles: usize) -> Option<Finding> {
    let is_perfect = |own: &&Figures| {
        let solvable = puzzles * own.group.spec.trials_per_input() as usize - own.unsolvable();
        own.gap
            .is_some_and(|gap| gap.n == solvable && gap.mean == 0.0)
    };
    let perfect: Vec<&Figures> = all.iter().filter(is_perfect).collect();
    let which = if perfect.first()?.unsolvable() > 0 {
        "solvable "
    } else {
        ""
    };
    let verb = if perfect.len() == 1 {
        "solves"
    } else {
        "solve"
    };
    let names = listed(perfect.iter().map(|own| own.group.label().into()));
    let headline = format!("{names} {verb} every {which}puzzle in the proven fewest moves.");
    Some(Finding::new(
        headline,
        "No solver can have a lower score on these puzzles.",
    ))
}

pub fn best_submission(tally: &Tally) -> Finding {
    let rows = tally.submitted();
    let source = match tally.submitters()[..] {
        [only] => format!("It holds the solutions of {}.", only.label()),
        [first, ..] if first.spec.is_users() => {
            "It takes the shortest solution that any of your variants found.".into()
        }
        _ => "It takes the shortest solution that any variant found.".into(),
    };
    let lengths = || rows.iter().map(|row| row.length());
    let score = scoring::score(lengths(), tally.penalty);
    let is_proven =
        |row: &&StoredRow| row.length().is_some() && row.length() == tally.proven_length(**row);
    let proven = rows.iter().filter(is_proven);
    let reason = format!(
        "{source} It solves {} of {}, and {} are proven shortest.",
        grouped(lengths().flatten().count()),
        counted(rows.len(), "puzzle"),
        grouped(proven.count())
    );
    Finding::new(format!("The submission scores {}.", grouped(score)), reason)
}
