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

/// A first move's value, as a fraction. An illegal move has a count of 0.
#[derive(Clone, Copy)]
struct Mean {
    sum: u64,
    count: u64,
}

impl Mean {
    /// By cross-multiplying, since floating point would round close means into a tie.
    #[inline]
    fn beats(self, other: Self) -> bool {
        u128::from(self.sum) * u128::from(other.count)
            > u128::from(other.sum) * u128::from(self.count)
    }

    #[inline]
    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

/// The appraisal after a search of depth 1 or more.
#[inline]
pub fn appraise(tallies: &Tallies, propagation: Propagation) -> Appraisal {
    let means = tallies.map(|tally| match propagation {
        Propagation::Max => Mean {
            sum: tally.best.into(),
            count: tally.nodes().min(1),
        },
        Propagation::Avg => Mean {
            sum: tally.total,
            count: tally.nodes(),
        },
    });
    let mut best = 0;
    for (index, &own) in means.iter().enumerate() {
        // Without short-circuiting, there is no branch to mispredict.
        let is_beaten = means
            .iter()
            .fold(false, |any, other| any | other.beats(own));
        best |= u8::from((own.count > 0) & !is_beaten) << index;
    }
    let inner: u64 = tallies.iter().map(|tally| u64::from(tally.inner)).sum();
    Appraisal {
        values: means.map(Mean::value),
        best,
        // The root counts too.
        counters: Some(Counters {
            generated: 4 * (1 + inner),
            expanded: 1 + tallies.iter().map(Tally::nodes).sum::<u64>(),
        }),
        source: None,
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
