//! Making a puzzle that keeps to the rules and the limits.

use super::{Cell, Puzzle};
use crate::{Error, Result};

impl Puzzle {
    /// A grid of `rows` by `cols` cells. Each tile is a pair of its source and its destination.
    ///
    /// ```
    /// use harness::Direction::{Down, Right};
    /// use harness::slider::{Cell, Puzzle};
    ///
    /// let cell = |row, col| Cell { row, col };
    /// let puzzle = Puzzle::new(3, 4, &[cell(0, 3)], &[(cell(0, 0), cell(2, 2))])?;
    /// assert!(puzzle.is_solved_by(&[Right, Down]));
    /// assert!(Puzzle::new(3, 4, &[cell(0, 0)], &[(cell(0, 0), cell(2, 2))]).is_err());
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn new(
        rows: usize,
        cols: usize,
        obstacles: &[Cell],
        tiles: &[(Cell, Cell)],
    ) -> Result<Self> {
        let mut puzzle = Self::empty(rows, cols).map_err(Error::Input)?;
        for &Cell { row, col } in obstacles {
            if row >= rows || col >= cols {
                let cause = format!(
                    "the obstacle at row {row} column {col} is {}",
                    puzzle.off_board()
                );
                return Err(Error::Input(cause));
            }
            puzzle.free.set(row * cols + col, false);
        }
        Self::check_tile_count(tiles.len()).map_err(Error::Input)?;
        for &(source, destination) in tiles {
            puzzle.add_tile(source, destination).map_err(Error::Input)?;
        }
        Ok(puzzle)
    }

    /// Gives each tile, and its destination, a colour. Tiles of one colour may swap destinations.
    ///
    /// ```
    /// use harness::Direction::Right;
    /// use harness::slider::{Cell, Puzzle};
    ///
    /// let cell = |col| Cell { row: 0, col };
    /// let crossed = Puzzle::new(1, 4, &[], &[(cell(0), cell(3)), (cell(1), cell(2))])?;
    /// assert!(!crossed.is_solved_by(&[Right]));
    /// assert!(crossed.with_colours(&[7, 7])?.is_solved_by(&[Right]));
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn with_colours(mut self, colours: &[usize]) -> Result<Self> {
        let (given, tiles) = (colours.len(), self.sources.len());
        if given != tiles {
            return Err(Error::Input(format!(
                "there are {given} colours for {tiles} tiles"
            )));
        }
        self.set_colours(colours);
        Ok(self)
    }

    /// `names` has one for each tile.
    pub(crate) fn set_colours<T: PartialEq>(&mut self, names: &[T]) {
        let mut known = Vec::new();
        let mut number_of = |name| {
            known
                .iter()
                .position(|&other| other == name)
                .unwrap_or_else(|| {
                    known.push(name);
                    known.len() - 1
                })
        };
        self.colours = names.iter().map(&mut number_of).collect();
    }

    /// A grid without obstacles or tiles.
    pub(crate) fn empty(rows: usize, cols: usize) -> Result<Self, String> {
        let side = Self::MAX_SIDE;
        if !(1..=side).contains(&rows) || !(1..=side).contains(&cols) {
            return Err(format!(
                "the grid is {rows} × {cols}, but must be from 1 × 1 to the limit, {side} × {side}"
            ));
        }
        Ok(Self {
            rows,
            cols,
            free: bit_vec::BitVec::from_elem(rows * cols, true),
            sources: Vec::new(),
            destinations: Vec::new(),
            colours: Vec::new(),
        })
    }

    pub(super) fn check_tile_count(tiles: usize) -> Result<(), String> {
        let limit = Self::MAX_TILES;
        if !(1..=limit).contains(&tiles) {
            return Err(format!(
                "there are {tiles} tiles, but must be from 1 to the limit, {limit}"
            ));
        }
        Ok(())
    }

    pub(super) fn add_tile(&mut self, source: Cell, destination: Cell) -> Result<(), String> {
        self.check_place(source, &self.sources, "source")?;
        self.check_place(destination, &self.destinations, "destination")?;
        self.colours.push(self.sources.len());
        self.sources.push(source);
        self.destinations.push(destination);
        Ok(())
    }

    /// Checks that the next tile's source or destination may be on `cell`.
    fn check_place(&self, cell: Cell, taken: &[Cell], role: &str) -> Result<(), String> {
        let Cell { row, col } = cell;
        let fault = if row >= self.rows || col >= self.cols {
            self.off_board()
        } else if !self.is_free(cell) {
            "on an obstacle".into()
        } else if let Some(other) = taken.iter().position(|&other| other == cell) {
            format!("on another tile's: that of tile {}", other + 1)
        } else {
            return Ok(());
        };
        let tile = taken.len() + 1;
        Err(format!(
            "the {role} of tile {tile}, row {row} column {col}, is {fault}"
        ))
    }

    fn off_board(&self) -> String {
        let Self { rows, cols, .. } = self;
        format!("off the {rows} × {cols} board, whose rows and columns count from 0")
    }
}
