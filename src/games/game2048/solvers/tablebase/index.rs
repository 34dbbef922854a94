//! Numbering a table's boards without gaps.
//!
//! A table holds boards just after a move. Each direction has its own: those whose rows are packed
//! to that side, with the boards after U and D transposed.
//!
//! Rows with the same tiles form a family. So do the first two rows of boards with the same tiles in
//! them, and the first three. A board's number is built a row at a time: its family so far, and its
//! rank in that family, are joined with the next row's.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::formation::{Formation, Tiles};
use crate::Direction;
use crate::games::game2048::rules::lines::unpack;
use crate::games::game2048::solvers::nibbles::Nibbles;

/// The family of whatever the table does not hold.
const NO_FAMILY: u32 = 0;
/// The family of no rows at all, and that of every whole board.
const ONLY_FAMILY: u32 = 1;

pub struct Index {
    /// For each direction, and each row.
    steps: Vec<[RowTransition; 4]>,
}

/// Takes in one row.
struct RowTransition {
    rows: Box<[RowPlace; 1 << 16]>,
    row_families: usize,
    /// By the family so far, and then the row's family.
    joins: Vec<Join>,
}

#[derive(Clone, Copy, Debug, Default)]
struct RowPlace {
    family: u16,
    rank: u8,
    family_size: u8,
}

#[derive(Clone, Copy, Default)]
struct Join {
    family: u32,
    first_rank: u32,
}

/// All the boards of a table, in the order of their numbers.
pub struct Listing {
    /// Every move raises the sum of the tiles, so each layer depends only on those before it.
    pub layers: Vec<Layer>,
    ends: Vec<Ends>,
}

/// The boards with one sum.
pub struct Layer {
    pub numbers: Range<usize>,
    pub blocks: Vec<Block>,
}

/// Any first three rows from one family, with any last row from another.
#[derive(Clone, Copy)]
pub struct Block {
    pub direction: Direction,
    pub size: usize,
    sum: u32,
    upper: usize,
    last: usize,
}

/// One direction's families of first three rows, and of last rows.
struct Ends {
    upper: Families,
    last: Families,
}

/// Parts of boards, grouped by their tiles.
struct Families {
    /// The first is [`NO_FAMILY`].
    all: Vec<Family>,
    numbers: FxHashMap<Tiles, usize>,
}

#[derive(Default)]
struct Family {
    tiles: Tiles,
    members: Vec<u64>,
}

impl Index {
    pub fn new(formation: Formation) -> (Self, Listing) {
        let by_direction = Direction::ALL.map(|direction| steps(formation, direction));
        let (steps, ends): (Vec<_>, Vec<_>) = by_direction.into_iter().unzip();
        let mut index = Self { steps };
        let mut blocks = Vec::new();
        for (direction, ends) in Direction::ALL.into_iter().zip(&ends) {
            blocks.extend(ends.blocks(formation, direction));
        }
        blocks.sort_by_key(|block| Reverse(block.sum));

        let mut layers = Vec::new();
        let mut next = 0;
        for blocks in blocks.chunk_by(|a, b| a.sum == b.sum) {
            let first = next;
            for block in blocks {
                let last_step = &mut index.steps[block.direction as usize][3];
                last_step.set_join(block.upper, block.last, ONLY_FAMILY as usize, next);
                next += block.size;
            }
            layers.push(Layer {
                numbers: first..next,
                blocks: blocks.into(),
            });
        }
        (index, Listing { layers, ends })
    }

    /// The number of a board after a move, if the table holds it.
    #[inline(always)]
    pub fn find(&self, board: Nibbles, direction: Direction) -> Option<usize> {
        let (mut family, mut rank) = (ONLY_FAMILY, 0);
        for (step, row) in self.steps[direction as usize].iter().zip(board.rows()) {
            let row = step.rows[row];
            let join = step.joins[family as usize * step.row_families + usize::from(row.family)];
            family = join.family;
            rank = join.first_rank as usize
                + rank * usize::from(row.family_size)
                + usize::from(row.rank);
        }
        (family != NO_FAMILY).then_some(rank)
    }
}

impl Listing {
    pub fn board_count(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.numbers.end)
    }

    pub fn boards(&self, block: Block) -> impl Iterator<Item = Nibbles> {
        let ends = &self.ends[block.direction as usize];
        combinations(&ends.upper.all[block.upper], &ends.last.all[block.last]).map(Nibbles)
    }
}

/// The joins of the last step are left to be filled in.
fn steps(formation: Formation, direction: Direction) -> ([RowTransition; 4], Ends) {
    let mut upper = Families::new();
    upper.add(Tiles::default(), [0]);
    let [first, second, third] = [0, 1, 2].map(|row| {
        let rows = row_families(formation, direction, row);
        let mut step = RowTransition::new(&upper, &rows, row);
        let mut joined = Families::new();
        for (a, b, tiles) in allowed_pairs(formation, &upper, &rows) {
            let (family, first_rank) = joined.add(tiles, combinations(&upper.all[a], &rows.all[b]));
            step.set_join(a, b, family, first_rank);
        }
        upper = joined;
        step
    });
    let last = row_families(formation, direction, 3);
    let fourth = RowTransition::new(&upper, &last, 3);
    ([first, second, third, fourth], Ends { upper, last })
}

/// What one row of a board may be after a move.
fn row_families(formation: Formation, direction: Direction, row: usize) -> Families {
    let row_of = |board: Nibbles| unpack(board.facing(direction).rows()[row] as u16);
    let (locks, caps) = (row_of(formation.locks()), row_of(formation.caps()));
    let mut families = Families::new();
    for nibbles in 0..=u16::MAX {
        let line = unpack(nibbles);
        let fits = |cell: usize| match locks[cell] {
            0 => line[cell] <= caps[cell],
            lock => line[cell] == lock,
        };
        if (0..4).all(fits) && is_packed(line, direction) {
            let free = (0..4).filter(|&cell| locks[cell] == 0);
            let tiles = free
                .map(|cell| line[cell])
                .fold(Tiles::default(), Tiles::with);
            families.add(tiles, [u64::from(nibbles) << (16 * row)]);
        }
    }
    families
}

fn is_packed(line: [u8; 4], direction: Direction) -> bool {
    match direction {
        Direction::Up | Direction::Left => line.is_sorted_by_key(|&exponent| exponent == 0),
        Direction::Down | Direction::Right => line.is_sorted_by_key(|&exponent| exponent != 0),
    }
}

/// The numbers of two families that may be on one board, with the tiles of both.
fn allowed_pairs(
    formation: Formation,
    upper: &Families,
    rows: &Families,
) -> impl Iterator<Item = (usize, usize, Tiles)> {
    let pairs = (1..upper.all.len()).flat_map(|a| (1..rows.all.len()).map(move |b| (a, b)));
    pairs
        .map(|(a, b)| (a, b, upper.all[a].tiles.and(rows.all[b].tiles)))
        .filter(move |&(.., tiles)| formation.allows(tiles))
}

fn combinations(upper: &Family, rows: &Family) -> impl Iterator<Item = u64> {
    let with_each_row = |upper| rows.members.iter().map(move |row| upper | row);
    upper.members.iter().flat_map(with_each_row)
}

impl RowTransition {
    fn new(upper: &Families, rows: &Families, row: usize) -> Self {
        let mut places = vec![RowPlace::default(); 1 << 16];
        for (family, Family { members, .. }) in (0..).zip(&rows.all) {
            for (rank, member) in (0..).zip(members) {
                places[(member >> (16 * row)) as usize] = RowPlace {
                    family,
                    rank,
                    family_size: members.len() as u8,
                };
            }
        }
        Self {
            rows: places.try_into().expect("there is a place for each row"),
            row_families: rows.all.len(),
            joins: vec![Join::default(); upper.all.len() * rows.all.len()],
        }
    }

    fn set_join(&mut self, upper: usize, row: usize, family: usize, first_rank: usize) {
        self.joins[upper * self.row_families + row] = Join {
            family: family as u32,
            first_rank: first_rank.try_into().expect("no table is that large"),
        };
    }
}

impl Ends {
    fn blocks(&self, formation: Formation, direction: Direction) -> impl Iterator<Item = Block> {
        let pairs = allowed_pairs(formation, &self.upper, &self.last);
        // A move always leaves an empty cell.
        let with_room = pairs.filter(|(.., tiles)| tiles.count(0) > 0);
        with_room.map(move |(upper, last, tiles)| Block {
            direction,
            size: self.upper.all[upper].members.len() * self.last.all[last].members.len(),
            sum: tiles.sum(),
            upper,
            last,
        })
    }
}

impl Families {
    fn new() -> Self {
        Self {
            all: vec![Family::default()],
            numbers: FxHashMap::default(),
        }
    }

    /// Returns the number of their family, and the rank of the first of them in it.
    fn add(&mut self, tiles: Tiles, members: impl IntoIterator<Item = u64>) -> (usize, usize) {
        let number = *self.numbers.entry(tiles).or_insert(self.all.len());
        if number == self.all.len() {
            let members = Vec::new();
            self.all.push(Family { tiles, members });
        }
        let family = &mut self.all[number];
        let first_rank = family.members.len();
        family.members.extend(members);
        (number, first_rank)
    }
}
