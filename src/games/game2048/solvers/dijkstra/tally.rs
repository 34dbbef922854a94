//! What a search finds below each first move, and the choice that follows from it.

use crate::games::game2048::Board;
use crate::games::game2048::play::Appraisal;
use crate::search::Counters;

#[derive(Clone, Copy, Debug)]
pub enum Propagation {
    Max,
    Avg,
}

/// The nodes whose path starts with one move. An illegal move has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Nodes above the depth limit, to which all four moves are applied.
    pub inner: u32,
    /// Nodes at the depth limit.
    pub leaves: u32,
    /// The highest score of any node.
    pub best: u32,
    /// The sum of all nodes' scores.
    pub total: u64,
}

/// A tally for each direction.
pub type Tallies = [Tally; 4];

impl Tally {
    fn nodes(&self) -> u64 {
        u64::from(self.inner + self.leaves)
    }
}

/// The appraisal after a search of depth 1 or more.
#[inline]
pub fn appraise(tallies: &Tallies, propagation: Propagation) -> Appraisal {
    let fractions = tallies.map(|tally| match propagation {
        Propagation::Max => (u64::from(tally.best), tally.nodes().min(1)),
        Propagation::Avg => (tally.total, tally.nodes()),
    });
    // Means are compared by cross-multiplying, since floating point would round close ones into a
    // tie.
    let beats = |(a, over_a): (u64, u64), (b, over_b): (u64, u64)| {
        u128::from(a) * u128::from(over_b) > u128::from(b) * u128::from(over_a)
    };
    let is_best = |own: (u64, u64)| {
        fractions
            .iter()
            .fold(own.1 > 0, |best, &other| best & !beats(other, own))
    };
    let inner: u64 = tallies.iter().map(|tally| u64::from(tally.inner)).sum();
    Appraisal {
        values: fractions.map(|(sum, count)| (count > 0).then(|| sum as f64 / count as f64)),
        best: (0..4)
            .map(|index| u8::from(is_best(fractions[index])) << index)
            .sum(),
        // The root counts too.
        counters: Some(Counters {
            generated: 4 * (1 + inner),
            expanded: 1 + tallies.iter().map(Tally::nodes).sum::<u64>(),
        }),
    }
}

/// The appraisal at depth 0, where only the root is popped and all legal moves tie.
pub fn indifferent(board: Board) -> Appraisal {
    let values = board.slide_all().map(|slid| slid.and(Some(0.0)));
    Appraisal::of(
        values,
        Counters {
            generated: 0,
            expanded: 1,
        },
    )
}
