//! A puzzle and the plain rules, on which every answer is replayed.

use bit_vec::BitVec;

use crate::Direction;

/// A place on the grid, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub col: usize,
}

/// A grid with obstacles, and tiles that must each end on a destination of their colour. Unless a
/// puzzle says otherwise, each tile has a colour of its own.
///
/// ```
/// use harness::Direction::{Down, Right, Up};
/// use harness::slider::Puzzle;
///
/// let puzzle: Puzzle = "4 4\n...#\n#...\n..#.\n.#.#\n2\n0 0 1 2\n3 0 2 1\n".parse()?;
/// assert!(puzzle.is_solved_by(&[Up, Right, Down]));
/// # Ok::<(), harness::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// Row by row, whether each cell is free of obstacles.
    pub(crate) free: BitVec,
    pub(crate) sources: Vec<Cell>,
    pub(crate) destinations: Vec<Cell>,
    /// Of each source, and of the destination in the same place. They are numbered from 0 as they
    /// first appear.
    pub(crate) colours: Vec<usize>,
}

impl Puzzle {
    pub(crate) const MAX_SIDE: usize = 512;
    pub(crate) const MAX_TILES: usize = 16;

    /// The grid's height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The grid's width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Where each tile starts.
    pub fn sources(&self) -> &[Cell] {
        &self.sources
    }

    /// Where the tiles must end: each on the one in its own place, or on another of its colour.
    pub fn destinations(&self) -> &[Cell] {
        &self.destinations
    }

    /// The colour of each source, and of the destination in the same place, as a number from 0.
    pub fn colours(&self) -> &[usize] {
        &self.colours
    }

    /// Whether some tiles share a colour.
    pub(crate) fn has_colours(&self) -> bool {
        self.colours
            .iter()
            .enumerate()
            .any(|(tile, &colour)| tile != colour)
    }

    /// The colour of the destination on a cell, if there is one.
    pub(crate) fn colour_wanted_on(&self, cell: Cell) -> Option<usize> {
        let place = self.destinations.iter().position(|&other| other == cell)?;
        Some(self.colours[place])
    }

    /// The number of tiles that stand on no destination of their colour.
    pub(crate) fn astray(&self, tiles: &[Cell]) -> usize {
        let is_astray =
            |&(&cell, &colour): &(&Cell, &usize)| self.colour_wanted_on(cell) != Some(colour);
        tiles.iter().zip(&self.colours).filter(is_astray).count()
    }

    /// Whether a cell is on the grid and no obstacle.
    pub fn is_free(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols && self.free[cell.row * self.cols + cell.col]
    }

    /// Makes one move: every tile slides until an edge, an obstacle or a stopped tile is in its
    /// way.
    pub fn slide(&self, tiles: &mut [Cell], direction: Direction) {
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for tile in 0..tiles.len() {
                while let Some(next) = self
                    .step(tiles[tile], direction)
                    .filter(|next| !tiles.contains(next))
                {
                    tiles[tile] = next;
                    moved = true;
                }
            }
        }
    }

    /// Whether each tile stands on a destination of its colour after the last of `moves`.
    pub fn is_solved_by(&self, moves: &[Direction]) -> bool {
        self.astray_after(moves) == 0
    }

    /// Fails with the reason if `moves` are no solution.
    pub(crate) fn confirm(&self, moves: &[Direction]) -> Result<(), String> {
        let (count, tiles) = (moves.len(), self.sources.len());
        match self.astray_after(moves) {
            0 => Ok(()),
            _ if moves.is_empty() => Err("no moves are given".into()),
            astray => Err(format!(
                "after move {count}, tiles off their destinations: {astray} of {tiles}"
            )),
        }
    }

    fn astray_after(&self, moves: &[Direction]) -> usize {
        let mut tiles = self.sources.clone();
        for &direction in moves {
            self.slide(&mut tiles, direction);
        }
        self.astray(&tiles)
    }

    fn step(&self, Cell { row, col }: Cell, direction: Direction) -> Option<Cell> {
        let next = match direction {
            Direction::Up => Cell {
                row: row.checked_sub(1)?,
                col,
            },
            Direction::Down => Cell { row: row + 1, col },
            Direction::Left => Cell {
                row,
                col: col.checked_sub(1)?,
            },
            Direction::Right => Cell { row, col: col + 1 },
        };
        self.is_free(next).then_some(next)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The same with one, two or all-different colours.
    pub fn coloured_puzzles() -> impl Strategy<Value = Puzzle> {
        let counts = prop::sample::select(&[1, 2, Puzzle::MAX_TILES][..]);
        (puzzles(), counts, any::<[usize; 6]>()).prop_map(|(mut puzzle, count, draws)| {
            let names: Vec<_> = draws
                .iter()
                .take(puzzle.sources.len())
                .map(|draw| draw % count)
                .collect();
            if count < Puzzle::MAX_TILES {
                puzzle.set_colours(&names);
            }
            puzzle
        })
    }

    /// Small puzzles of any shape. Half have destinations that some moves lead to; most others are
    /// unsolvable.
    pub fn puzzles() -> impl Strategy<Value = Puzzle> {
        let grid = (
            1..7usize,
            1..7usize,
            prop::collection::vec(prop::bool::weighted(0.78), 36),
        );
        let order = || Just((0..36usize).collect::<Vec<_>>()).prop_shuffle();
        let walk = prop::option::of(prop::collection::vec(
            prop::sample::select(&Direction::ALL[..]),
            0..25,
        ));
        (grid, 1..7usize, order(), order(), walk).prop_map(
            |((rows, cols, mut free), tiles, from, to, walk)| {
                free.truncate(rows * cols);
                free[0] = true;
                let place = |order: Vec<usize>| -> Vec<Cell> {
                    let open = order
                        .into_iter()
                        .filter(|&index| free.get(index) == Some(&true));
                    open.take(tiles)
                        .map(|index| Cell {
                            row: index / cols,
                            col: index % cols,
                        })
                        .collect()
                };
                let mut puzzle = Puzzle {
                    rows,
                    cols,
                    sources: place(from),
                    destinations: place(to),
                    free: free.iter().copied().collect(),
                    colours: Vec::new(),
                };
                puzzle.colours = (0..puzzle.sources.len()).collect();
                if let Some(walk) = walk {
                    let mut tiles = puzzle.sources.clone();
                    walk.into_iter()
                        .for_each(|direction| puzzle.slide(&mut tiles, direction));
                    puzzle.destinations = tiles;
                }
                puzzle
            },
        )
    }

    #[test]
    fn tiles_stack_in_order_and_pass_over_destinations() {
        let puzzle: Puzzle = "1 7\n.....#.\n2\n0 0 0 1\n0 2 0 3".parse().unwrap();
        let mut tiles = puzzle.sources.clone();
        puzzle.slide(&mut tiles, Direction::Right);
        assert_eq!(tiles, [Cell { row: 0, col: 3 }, Cell { row: 0, col: 4 }]);
        assert_eq!(
            puzzle.confirm(&[Direction::Right]).unwrap_err(),
            "after move 1, tiles off their destinations: 2 of 2"
        );
    }
}
