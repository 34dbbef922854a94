//! The four moves that both games share.

use std::fmt;

/// A way to slide the tiles. It prints as its letter: `U`, `D`, `L` or `R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// Every direction, in the order U, D, L, R.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction that a letter of either case stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.letter().eq_ignore_ascii_case(&letter))
    }

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    /// Reads a string of moves. White space between the letters is ignored.
    pub(crate) fn parse_all(letters: &str) -> Result<Vec<Self>, String> {
        let parse = |(index, letter): (usize, char)| {
            Self::from_letter(letter)
                .ok_or_else(|| format!("move {} is {letter:?}, not U, D, L or R", index + 1))
        };
        letters
            .chars()
            .filter(|letter| !letter.is_whitespace())
            .enumerate()
            .map(parse)
            .collect()
    }

    /// The direction that a letter or a word such as `left` stands for, in any letter case.
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let is_meant = |&direction: &Self| {
            let name = ["up", "down", "left", "right"][direction as usize];
            word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1])
        };
        Self::ALL.into_iter().find(is_meant)
    }

    pub(crate) fn spell(moves: &[Self]) -> String {
        moves.iter().map(|direction| direction.letter()).collect()
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(out)
    }
}
