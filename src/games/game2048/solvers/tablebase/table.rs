//! One formation's table: for each board just after a move, the risk that the best play from there
//! fails to make the target.

use std::ops::Range;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::formation::{Formation, SIXTH_CELL, Shape};
use super::index::{Index, Layer, Listing};
use crate::games::game2048::solvers::memory;
use crate::games::game2048::solvers::nibbles::{CHANCE_OF_FOUR, MOVES, Moves, Nibbles};
use crate::{Direction, Result};

/// The least risk that is assumed of a move that leaves the table.
pub const LEAVING: f32 = 0.8;

pub struct SuccessTable {
    pub formation: Formation,
    index: Index,
    /// A [`Stored`] for each board.
    memory: MmapMut,
}

/// The square root of a risk, in units of 1/65535, which tells small risks apart too.
type Stored = u16;

fn to_stored(risk: f32) -> Stored {
    (risk.sqrt() * f32::from(Stored::MAX) + 0.5) as Stored
}

#[inline(always)]
fn from_stored(stored: Stored) -> f32 {
    let root = f32::from(stored) * (1.0 / f32::from(Stored::MAX));
    root * root
}

impl SuccessTable {
    /// Its layers are still to be solved or read, in order.
    pub fn blank(formation: Formation) -> Result<(Self, Listing)> {
        let (index, listing) = Index::new(formation);
        let memory = memory::zeroed(listing.board_count() * size_of::<Stored>())?;
        let table = Self {
            formation,
            index,
            memory,
        };
        Ok((table, listing))
    }

    pub fn bytes_mut(&mut self, layer: &Layer) -> &mut [u8] {
        let Range { start, end } = layer.numbers;
        &mut self.memory[start * size_of::<Stored>()..end * size_of::<Stored>()]
    }

    /// Works out a layer on all threads. `others` are the tables before this one.
    pub fn solve(&mut self, listing: &Listing, layer: &Layer, others: &[Self]) {
        let all: &mut [Stored] = bytemuck::cast_slice_mut(&mut self.memory);
        let (solved, mut rest) = all.split_at_mut(layer.numbers.start);
        let risks = Solved::new(self.formation, &self.index, solved, others);
        let moves = &*MOVES;

        let mut jobs = Vec::new();
        for &block in &layer.blocks {
            let slots = rest.split_off_mut(..block.size);
            jobs.push((block, slots.expect("the table has room for its blocks")));
        }
        jobs.into_par_iter().for_each(|(block, slots)| {
            for (slot, board) in slots.iter_mut().zip(listing.boards(block)) {
                *slot = to_stored(risks.mean_over_spawns(board.facing(block.direction), moves));
            }
        });
    }

    /// The risk of each legal move on a masked board.
    pub fn appraise(&self, board: Nibbles, others: &[Self]) -> [Option<f32>; 4] {
        let (risks, slid) = (self.risks(others), MOVES.all(board));
        Direction::ALL.map(|direction| {
            let (board, _) = slid[direction as usize]?;
            Some(risks.after_move(board, direction))
        })
    }

    fn risks<'a>(&'a self, others: &'a [Self]) -> Solved<'a> {
        let solved = bytemuck::cast_slice(&self.memory);
        Solved::new(self.formation, &self.index, solved, others)
    }
}

/// The layers of a table that are solved so far.
struct Solved<'a> {
    formation: Formation,
    index: &'a Index,
    solved: &'a [Stored],
    /// As they lie after a move in each direction.
    locks: [Nibbles; 4],
    /// Takes over when the target lands on the sixth cell, so that this table cares what follows.
    sequel: Option<Box<Self>>,
}

impl<'a> Solved<'a> {
    fn new(
        formation: Formation,
        index: &'a Index,
        solved: &'a [Stored],
        others: &'a [SuccessTable],
    ) -> Self {
        let with_six = Formation {
            shape: Shape::Six,
            ..formation
        };
        let is_sequel =
            |other: &&SuccessTable| formation != with_six && other.formation == with_six;
        let sequel = others.iter().find(is_sequel);
        Self {
            formation,
            index,
            solved,
            locks: Direction::ALL.map(|direction| formation.locks().facing(direction)),
            sequel: sequel.map(|table| Box::new(table.risks(&[]))),
        }
    }

    #[inline(always)]
    fn mean_over_spawns(&self, board: Nibbles, moves: &Moves) -> f32 {
        let mut total = 0.0;
        for two in board.empty_cells() {
            let after_two = self.least(Nibbles(board.0 | two), moves);
            let after_four = self.least(Nibbles(board.0 | two << 1), moves);
            total += (1.0 - CHANCE_OF_FOUR) * after_two + CHANCE_OF_FOUR * after_four;
        }
        total / board.empty_cells().len() as f32
    }

    /// The risk of the best move, or 1 if there is none.
    #[inline(always)]
    fn least(&self, board: Nibbles, moves: &Moves) -> f32 {
        let [up, down, left, right] = moves.all(board);
        let vertical = lower(
            self.of_move(up, Direction::Up),
            self.of_move(down, Direction::Down),
        );
        let horizontal = lower(
            self.of_move(left, Direction::Left),
            self.of_move(right, Direction::Right),
        );
        lower(vertical, horizontal)
    }

    #[inline(always)]
    fn of_move(&self, slid: Option<(Nibbles, f32)>, direction: Direction) -> f32 {
        match slid {
            Some((board, _)) => self.after_move(board, direction),
            None => 1.0,
        }
    }

    #[inline(always)]
    fn after_move(&self, board: Nibbles, direction: Direction) -> f32 {
        if !board.contains(self.locks[direction as usize]) {
            return of_leaving(board);
        }
        match self.index.find(board, direction) {
            Some(number) => from_stored(self.solved[number]),
            None => self.beyond_table(board, direction),
        }
    }

    /// The locked tiles are in place, and either the target is made or the board is untidy.
    #[inline(never)]
    fn beyond_table(&self, board: Nibbles, direction: Direction) -> f32 {
        let cell = board.facing(direction).cell_of(self.formation.target);
        match (cell, &self.sequel) {
            (None, _) => of_leaving(board),
            (Some(SIXTH_CELL), Some(sequel)) => {
                // The sixth lock has all four bits set, and so covers the target.
                let locked = Nibbles(board.0 | sequel.locks[direction as usize].0);
                sequel.after_move(locked, direction)
            }
            (Some(cell), _) => self.formation.misplacement(cell) * of_leaving(board),
        }
    }
}

/// Quicker than `f32::min`, which minds NaN.
#[inline(always)]
fn lower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// A guess. The game is not lost yet, and the more room is left, the better.
#[inline(always)]
fn of_leaving(board: Nibbles) -> f32 {
    match board.empty_cells().len() {
        3.. => LEAVING,
        2 => 0.9,
        _ => 0.97,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::super::contents::Format;
    use super::super::formation::Tiles;
    use super::*;
    use crate::games::game2048::Board;
    use crate::testing::seeded;

    const SIX: Formation = Formation::new(Shape::Six, 16, Format::NEWEST);
    const FIVE: Formation = Formation::new(Shape::Five, 16, Format::NEWEST);

    static TABLES: LazyLock<Vec<SuccessTable>> = LazyLock::new(|| {
        let mut tables = Vec::new();
        for formation in [SIX, FIVE] {
            let (mut table, listing) = SuccessTable::blank(formation).unwrap();
            for layer in &listing.layers {
                table.solve(&listing, layer, &tables);
            }
            tables.push(table);
        }
        tables
    });

    /// The same risks by recursion on the plain rules, with no index.
    #[derive(Default)]
    struct Plain(HashMap<[u8; 16], f64>);

    impl Plain {
        fn of_move(
            &mut self,
            formation: Formation,
            board: Board,
            direction: Direction,
        ) -> Option<f64> {
            Some(self.after_move(formation, board.slide(direction)?.0))
        }

        fn after_move(&mut self, formation: Formation, board: Board) -> f64 {
            let Board { exponents } = board;
            let leaving = f64::from(of_leaving(Nibbles::of(exponents)));
            if formation.masked(exponents).exponents() != exponents {
                return leaving;
            }
            let free = exponents.into_iter().filter(|&exponent| exponent < 14);
            match exponents
                .iter()
                .position(|&exponent| exponent == formation.target)
            {
                Some(SIXTH_CELL) => {
                    let exponents = SIX.masked(exponents).exponents();
                    self.after_move(SIX, Board { exponents })
                }
                Some(cell) => f64::from(formation.misplacement(cell)) * leaving,
                None if !formation.allows(free.fold(Tiles::default(), Tiles::with)) => leaving,
                None => self.mean_over_spawns(formation, board),
            }
        }

        fn mean_over_spawns(&mut self, formation: Formation, board: Board) -> f64 {
            if let Some(&known) = self.0.get(&board.exponents) {
                return known;
            }
            let mut mean = 0.0;
            for rank in 0..board.empty_cells() {
                for (is_four, chance) in [(false, 0.9), (true, 0.1)] {
                    let spawned = board.with_spawn(rank, is_four);
                    let risks = Direction::ALL.map(|next| self.of_move(formation, spawned, next));
                    let least = risks.into_iter().flatten().fold(1.0, f64::min);
                    mean += chance * least / f64::from(board.empty_cells());
                }
            }
            self.0.insert(board.exponents, mean);
            mean
        }
    }

    proptest! {
        #![proptest_config(seeded(3))]

        #[test]
        fn a_table_equals_plain_recursion(boards in prop::collection::vec(prop::array::uniform16(0..4u8), 60)) {
            let mut plain = Plain::default();
            for (table, exponents) in TABLES.iter().cycle().zip(boards) {
                let masked = table.formation.masked(exponents);
                let board = Board { exponents: masked.exponents() };
                for (direction, found) in Direction::ALL.into_iter().zip(table.appraise(masked, &TABLES)) {
                    let expected = plain.of_move(table.formation, board, direction);
                    prop_assert_eq!(found.is_some(), expected.is_some());
                    let gap = f64::from(found.unwrap_or(0.0)) - expected.unwrap_or(0.0);
                    prop_assert!(gap.abs() < 1e-4, "{} {}: {:?} {:?}", board, direction, found, expected);
                }
            }
        }
    }
}
