//! Expectimax on an evaluation that adds up a score for each row and column.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::Prepared;
use super::lookahead::{Evaluation, Lookahead, NO_MOVE, Pruning};
use super::nibbles::{Moves, Nibbles};
use crate::games::game2048::rules::lines::tabulate;
use crate::{Description, Param, Params};

/// In the units of [`TUNED`]. Searching the moves that trail by more was not found to raise the
/// score.
const MARGIN: f32 = 200_000.0;

/// Each multiplies one of the evaluation's weights.
const FACTORS: [(&str, &str); 7] = [
    ("bulk", "scales the cost of each tile"),
    (
        "disorder",
        "scales the cost of steps against a line's slope",
    ),
    ("roughness", "scales the cost of steps between neighbours"),
    ("middle", "scales the cost of tiles in a line's middle"),
    ("pair", "scales the worth of neighbours that could merge"),
    ("empty", "scales the worth of an empty cell"),
    ("death", "scales the cost of a board without a move"),
];

pub fn description() -> Description {
    let description = Description::new(
        "expectimax",
        "takes the best move and the mean over spawns, on a tuned evaluation",
    )
    .version(2)
    .param(Param::integer("depth", 2, 1..=8).about("spawns to look ahead, each followed by a move"))
    .param(
        Param::number("cutoff", 0.005, 0.0..=1.0)
            .about("less likely boards are not searched; 0 prunes nothing"),
    );
    let factor = |(name, about)| {
        Param::number(name, 1.0, 0.0..=1000.0)
            .about(about)
            .omitted_at_default()
    };
    FACTORS
        .into_iter()
        .map(factor)
        .fold(description, Description::param)
}

pub fn prepare(params: &Params, _: &Path) -> Result<Prepared, String> {
    let layers = params.integer("depth") as u32;
    let cutoff = params.number("cutoff") as f32;
    let pruning = if cutoff == 0.0 {
        Pruning::NONE
    } else {
        Pruning {
            cutoff,
            rare_four: cutoff,
            margin: MARGIN,
        }
    };
    let is_scaled = FACTORS.iter().any(|(name, _)| params.get(name).is_some());
    let terms = is_scaled.then(|| TUNED.scaled(params));
    Ok(Prepared::new(move || {
        // A tuning has thousands of variants, so their tables are not kept.
        let own = terms.as_ref().map(|terms| Arc::new(LineScores::new(terms)));
        Lookahead::new(own.unwrap_or_else(|| Arc::clone(&LINES)), layers, pruning)
    }))
}

/// How much something that a tile does counts, by the tile's exponent `e`: `weight · e² ·
/// growth^e`.
#[derive(Clone, Copy)]
struct Term {
    /// On the lines along the edge, and on the inner ones.
    weights: [f32; 2],
    growth: f32,
}

impl Term {
    fn by_exponent(self, place: usize) -> [f32; 16] {
        // Plain products, because `powf` may round differently from one machine to the next.
        let size = |exponent: usize| {
            (0..exponent).fold((exponent * exponent) as f32, |size, _| size * self.growth)
        };
        std::array::from_fn(|exponent| self.weights[place] * size(exponent))
    }
}

struct Terms {
    /// For each tile. Merging must cost less than keeping both halves.
    bulk: Term,
    /// For the steps against the line's main slope.
    disorder: Term,
    /// For the steps between neighbouring tiles.
    roughness: Term,
    /// For the tiles in the line's two middle cells.
    middle: Term,
    /// In favour: for each pair of neighbours that could merge.
    pair: Term,
    /// In favour: for each empty cell.
    empty: [f32; 2],
    /// For a board without a move.
    death: f32,
}

impl Terms {
    fn scaled(&self, params: &Params) -> Self {
        let factor = |name| params.get(name).map_or(1.0, |_| params.number(name) as f32);
        let term = |term: Term, name| Term {
            weights: term.weights.map(|weight| weight * factor(name)),
            ..term
        };
        Self {
            bulk: term(self.bulk, "bulk"),
            disorder: term(self.disorder, "disorder"),
            roughness: term(self.roughness, "roughness"),
            middle: term(self.middle, "middle"),
            pair: term(self.pair, "pair"),
            empty: self.empty.map(|weight| weight * factor("empty")),
            death: self.death * factor("death"),
        }
    }
}

/// Found by CMA-ES on the mean score at depth 1, over seeds from 2^40 up.
const TUNED: Terms = Terms {
    bulk: Term {
        weights: [158.0, 129.0],
        growth: 1.04,
    },
    disorder: Term {
        weights: [444.0, 343.0],
        growth: 1.05,
    },
    roughness: Term {
        weights: [384.0, 105.0],
        growth: 0.786,
    },
    middle: Term {
        weights: [0.401, 82.7],
        growth: 1.03,
    },
    pair: Term {
        weights: [24.4, 228.0],
        growth: 1.11,
    },
    empty: [343.0, 32.4],
    death: 1.51e6,
};

static LINES: LazyLock<Arc<LineScores>> = LazyLock::new(|| Arc::new(LineScores::new(&TUNED)));

struct LineScores {
    /// For the lines along the edge, and for the inner ones.
    tables: [Box<[f32; 1 << 16]>; 2],
    death: f32,
}

impl LineScores {
    fn new(terms: &Terms) -> Self {
        let table = |place: usize| {
            let [bulk, disorder, roughness, middle, pair] = [
                terms.bulk,
                terms.disorder,
                terms.roughness,
                terms.middle,
                terms.pair,
            ]
            .map(|term| term.by_exponent(place));
            tabulate(|line| {
                // A line and its mirror image get the very same sum.
                let line = line
                    .max([line[3], line[2], line[1], line[0]])
                    .map(usize::from);
                let steps = line
                    .array_windows()
                    .map(|&[a, b]| disorder[b] - disorder[a]);
                let (rise, fall) = steps.fold((0.0f32, 0.0), |(rise, fall), step| {
                    (rise + step.max(0.0), fall - step.min(0.0))
                });
                let (mut score, mut last) =
                    (-rise.min(fall) - middle[line[1]] - middle[line[2]], 0);
                for tile in line {
                    score += match tile {
                        0 => terms.empty[place],
                        _ if last == 0 => -bulk[tile],
                        _ if last == tile => pair[tile] - bulk[tile],
                        _ => -(roughness[tile] - roughness[last]).abs() - bulk[tile],
                    };
                    last = if tile == 0 { last } else { tile };
                }
                score
            })
        };
        Self {
            tables: [table(0), table(1)],
            death: terms.death,
        }
    }

    #[inline(always)]
    fn of_rows(&self, board: Nibbles) -> f32 {
        let ([edge, inner], [a, b, c, d]) = (&self.tables, board.rows());
        (edge[a] + edge[d]) + (inner[b] + inner[c])
    }
}

impl Evaluation for Arc<LineScores> {
    const COUNTS_POINTS: bool = false;

    #[inline(always)]
    fn after_move(&self, board: Nibbles) -> f32 {
        self.of_rows(board) + self.of_rows(board.transposed())
    }

    fn dead(&self, board: Nibbles) -> f32 {
        self.after_move(board) - self.death
    }

    /// Evaluates illegal moves too, which is cheaper than a branch that cannot be predicted.
    #[inline(always)]
    fn best_move(&self, board: Nibbles, moves: &Moves) -> f32 {
        let mut best = NO_MOVE;
        for before in [board, board.transposed()] {
            for slid in moves.sideways(before).0 {
                let value = self.after_move(slid) + [0.0, NO_MOVE][usize::from(slid == before)];
                best = if value > best { value } else { best };
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Direction;
    use crate::games::game2048::Board;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::games::game2048::solvers::nibbles::MOVES;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_best_move_equals_the_best_by_the_rules(board in boards()) {
            let lines = &*LINES;
            let board = Board { exponents: board.exponents.map(|exponent| exponent % 14) };
            let legal = Direction::ALL.into_iter().filter_map(|direction| board.slide(direction));
            let values = legal.map(|(slid, _)| lines.after_move(Nibbles::like(slid)));
            let expected = values.fold(NO_MOVE, f32::max);
            prop_assert_eq!(lines.best_move(Nibbles::like(board), &MOVES), expected);
        }
    }
}
