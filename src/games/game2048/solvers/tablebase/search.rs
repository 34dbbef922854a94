//! Expectimax for the boards that no table holds, deeper where there is less room.
//!
//! Depth is counted in the sum of the tiles: a spawned 2 uses one step, and a 4 two. So a board is
//! always met with the same depth left, and the cache never has to refuse an answer.

use super::evaluation::{EVALUATION, Evaluation, worth};
use super::view::View;
use crate::games::game2048::Board;
use crate::games::game2048::solvers::nibbles::{CHANCE_OF_FOUR, MOVES, Moves, Nibbles};
use crate::search::SPREAD;
use crate::{Context, Direction, Stop};

const CACHE_BITS: u32 = 16;
const FIRST_DEPTH: i32 = 2;
const LAST_DEPTH: i32 = 20;
/// The budget triples with each tile from this exponent up, past the fewest and up to the most.
const LARGE: u8 = 6;
const FEWEST_LARGE: usize = 2;
const MOST_LARGE: usize = 8;
/// A first move that trails the best by more than this is searched no deeper.
const FIRST_MARGIN: f32 = 8000.0;
/// Where all other first moves trail so far, the budget is divided by this.
const CLEAR_LEAD_SAVING: u64 = 3;
/// A later move is not searched at all if it looks this much worse than the best.
const LATER_MARGIN: f32 = 25_000.0;
/// Losing costs as much as a tile of this exponent is worth.
const LOSS_EXPONENT: u8 = 14;
/// A game that goes on is worth at least this much more than a lost one, however bad it looks.
const WORTH_OF_LIVING: f32 = 20_000.0;
/// With more empty cells than this, the last spawn is taken to be a 2.
const CROWDED: usize = 2;
/// A step deeper mostly costs a few times the last. But a move that has trailed may rejoin at a
/// great depth, so a step is given up past so many budgets, and these boards besides.
const MOST_BUDGETS: u64 = 16;
const SPARE_BOARDS: u64 = 1_000_000;
/// That, the clock and Ctrl-C are looked at on boards with at least this depth left.
const CHECKED_DEPTH: i32 = 4;

#[derive(Clone, Copy, Default)]
struct Cached {
    board: Nibbles,
    pass: u32,
    value: f32,
}

struct FirstMove {
    /// Its direction's.
    index: usize,
    board: Nibbles,
    /// From the deepest search of it so far.
    value: f32,
}

pub struct Search {
    /// The boards to expand where there are few large tiles.
    effort: u64,
    evaluation: &'static Evaluation,
    moves: &'static Moves,
    cache: Vec<Cached>,
    /// Counts the searches to one depth, so that no earlier one answers.
    pass: u32,
    /// The value of a lost game.
    lost: f32,
    /// In the latest search.
    pub expanded: u64,
    most_expanded: u64,
}

impl Search {
    pub fn new(effort: u64) -> Self {
        Self {
            effort,
            evaluation: &EVALUATION,
            moves: &MOVES,
            cache: vec![Cached::default(); 1 << CACHE_BITS],
            pass: 0,
            lost: 0.0,
            expanded: 0,
            most_expanded: u64::MAX,
        }
    }

    /// How far each legal move trails the best one, as a share of what losing costs, up to 1.
    pub fn appraise(&mut self, board: Board, context: &Context) -> Result<[Option<f32>; 4], Stop> {
        let value_in = |view: &View| self.evaluation.value(Nibbles::like(view.of(board)));
        let view = View::corners().max_by(|a, b| value_in(a).total_cmp(&value_in(b)));
        let view = view.expect("a board has corners");
        let large = board
            .exponents
            .iter()
            .filter(|&&exponent| exponent >= LARGE);
        let triplings = large.count().clamp(FEWEST_LARGE, MOST_LARGE) - FEWEST_LARGE;
        let budget = self.effort * 3u64.pow(triplings as u32);

        // The first move follows the plain rules, since four bits cannot tell every tile apart.
        let turned = view.of(board);
        let mut slid = self.moves.all(Nibbles::like(turned));
        for direction in Direction::ALL {
            slid[direction as usize].take_if(|_| turned.slide(direction).is_none());
        }
        let options = slid.map(|legal| legal.map(|(board, _)| board));
        Ok(view.undo(self.deepen(options, budget, context)?))
    }

    /// Goes a step deeper until the budget is spent.
    fn deepen(
        &mut self,
        options: [Option<Nibbles>; 4],
        budget: u64,
        context: &Context,
    ) -> Result<[Option<f32>; 4], Stop> {
        let first_move = |(index, option): (usize, Option<Nibbles>)| {
            let board = option?;
            let value = self.evaluation.value(board);
            Some(FirstMove {
                index,
                board,
                value,
            })
        };
        let mut moves: Vec<_> = options
            .into_iter()
            .enumerate()
            .filter_map(first_move)
            .collect();
        rank(&mut moves);
        let cost_of_losing = worth(LOSS_EXPONENT);
        self.lost = moves.first().map_or(0.0, |best| best.value) - cost_of_losing;
        self.expanded = 1;
        self.most_expanded = MOST_BUDGETS * budget + SPARE_BOARDS;
        let mut allowed = budget;
        for depth in FIRST_DEPTH..=LAST_DEPTH {
            if moves.len() < 2 || self.expanded > allowed {
                break;
            }
            self.search_first_moves(&mut moves, depth, context);
            context.check()?;
            let is_close = moves[1].value >= moves[0].value - FIRST_MARGIN;
            allowed = if is_close {
                budget
            } else {
                budget / CLEAR_LEAD_SAVING
            };
        }
        let mut gaps = [None; 4];
        for first in &moves {
            gaps[first.index] = Some(((moves[0].value - first.value) / cost_of_losing).min(1.0));
        }
        Ok(gaps)
    }

    /// A move that trails keeps its value from a shallower search, until the better ones fall back
    /// to it. The moves are ranked before and after.
    fn search_first_moves(&mut self, moves: &mut [FirstMove], depth: i32, context: &Context) {
        self.pass += 1;
        let former_best = moves[0].value;
        let mut best = f32::MIN;
        for first in moves.iter_mut() {
            if depth == FIRST_DEPTH || first.value >= best.min(former_best) - FIRST_MARGIN {
                let value = self.mean_over_spawns(first.board, depth, context);
                if self.has_given_up() {
                    break;
                }
                first.value = value;
                best = best.max(value);
            }
        }
        rank(moves);
    }

    fn has_given_up(&self) -> bool {
        self.expanded > self.most_expanded
    }

    fn mean_over_spawns(&mut self, board: Nibbles, depth: i32, context: &Context) -> f32 {
        let board = Nibbles(board.0.min(board.transposed().0));
        let slot = (board.0.wrapping_mul(SPREAD) >> (64 - CACHE_BITS)) as usize;
        let cached = self.cache[slot];
        if cached.board == board && cached.pass == self.pass {
            return cached.value;
        }
        // A stopped search unwinds with any value, since its result is thrown away.
        if depth >= CHECKED_DEPTH && (self.has_given_up() || context.check().is_err()) {
            return 0.0;
        }
        let cells = board.empty_cells().len();
        let mut total = 0.0;
        for two in board.empty_cells() {
            let after_two = self.best_move(Nibbles(board.0 | two), depth - 1, context);
            total += if depth == 1 && cells > CROWDED {
                after_two
            } else {
                let after_four = self.best_move(Nibbles(board.0 | two << 1), depth - 2, context);
                (1.0 - CHANCE_OF_FOUR) * after_two + CHANCE_OF_FOUR * after_four
            };
        }
        let value = total / cells as f32;
        let pass = self.pass;
        self.cache[slot] = Cached { board, pass, value };
        value
    }

    #[inline(always)]
    fn best_move(&mut self, board: Nibbles, depth: i32, context: &Context) -> f32 {
        self.expanded += 1;
        let options = self.moves.all(board);
        let floor = self.lost + WORTH_OF_LIVING;
        let mut glances = [self.lost; 4];
        let mut best_glance = self.lost;
        for (glance, option) in glances.iter_mut().zip(options) {
            if let Some((slid, _)) = option {
                *glance = higher(floor, self.evaluation.value(slid));
                best_glance = higher(best_glance, *glance);
            }
        }
        if depth <= 0 {
            return best_glance;
        }
        let bar = best_glance - LATER_MARGIN;
        let mut best = self.lost;
        for (glance, option) in glances.into_iter().zip(options) {
            if let (Some((slid, _)), true) = (option, glance > bar) {
                best = higher(best, self.mean_over_spawns(slid, depth, context));
            }
        }
        best
    }
}

/// Quicker than `f32::max`, which minds NaN.
#[inline(always)]
fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Best first.
fn rank(moves: &mut [FirstMove]) {
    moves.sort_by(|a, b| b.value.total_cmp(&a.value));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// The same search on the plain rules, without a cache.
    fn plain(board: Board, depth: i32, lost: f64) -> f64 {
        let best_move = |spawned: Board, depth| {
            let slid = || {
                Direction::ALL
                    .into_iter()
                    .filter_map(|next| Some(spawned.slide(next)?.0))
            };
            let floor = lost + f64::from(WORTH_OF_LIVING);
            let glance = |board| floor.max(EVALUATION.value(Nibbles::like(board)).into());
            let best_glance = slid().map(glance).fold(lost, f64::max);
            if depth <= 0 {
                return best_glance;
            }
            let bar = best_glance - f64::from(LATER_MARGIN);
            let kept = slid().filter(|&board| glance(board) > bar);
            kept.map(|board| plain(board, depth, lost))
                .fold(lost, f64::max)
        };
        let cells = board.empty_cells();
        let four = if depth == 1 && cells > 2 { 0.0 } else { 0.1 };
        let after = |rank| {
            (1.0 - four) * best_move(board.with_spawn(rank, false), depth - 1)
                + four * best_move(board.with_spawn(rank, true), depth - 2)
        };
        (0..cells).map(after).sum::<f64>() / f64::from(cells)
    }

    /// Searched to its end, this step would take far longer than the test.
    #[test]
    fn a_step_that_costs_too_much_is_given_up_and_changes_no_value() {
        let board = Nibbles::of([14, 12, 11, 2, 10, 9, 8, 6, 6, 5, 2, 3, 3, 1, 1, 0]);
        let mut moves = [FirstMove {
            index: 0,
            board,
            value: 7.0,
        }];
        let mut search = Search::new(1);
        search.most_expanded = 10_000;
        search.search_first_moves(&mut moves, LAST_DEPTH, &Context::default());
        assert_eq!(moves[0].value, 7.0);
        assert!(
            (10_001..100_000).contains(&search.expanded),
            "{}",
            search.expanded
        );
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_cached_search_equals_the_plain_one(
            mut exponents in prop::array::uniform16(0..10u8),
            empty in 0..16usize,
            depth in 1..4,
        ) {
            exponents[empty] = 0;
            let board = Board { exponents };
            let mut search = Search::new(1);
            search.pass = 1;
            search.lost = EVALUATION.value(Nibbles::like(board)) - WORTH_OF_LIVING - 9000.0;
            let found = search.mean_over_spawns(Nibbles::like(board), depth, &Context::default());
            let expected = plain(board, depth, search.lost.into());
            prop_assert!((f64::from(found) - expected).abs() < 0.5, "{} {}", found, expected);
        }
    }
}
