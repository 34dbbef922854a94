//! The move at which a solution stopped being a shortest one.

use serde_json::{Value as Json, json};

use super::scene::Track;
use crate::games::slider::{Answer, Puzzle, solvers};
use crate::words::counted;
use crate::{Cancel, Direction};

pub struct Departure {
    /// The number of that move, from 1.
    pub number: usize,
    pub played: Direction,
    /// A move that would have kept to a shortest solution. `None` if the puzzle was already solved.
    pub better: Option<Direction>,
    /// Whether no such solution is left after it. If not, it only leaves the one that is known.
    is_proven: bool,
    /// The length of that solution.
    least: usize,
}

impl Departure {
    /// `None` unless `own` is the longer.
    ///
    /// A puzzle may have many shortest solutions, so to leave one of them is no mistake yet. A search
    /// from each later position tells whether another is still open.
    pub fn find(puzzle: &Puzzle, own: &Track, shortest: &Track) -> Option<Self> {
        let least = shortest.moves.len();
        if own.moves.len() <= least {
            return None;
        }
        let mut step = (0..=least).rfind(|&step| own.places[step] == shortest.places[step])?;
        let mut better = shortest.moves.get(step).copied();
        let is_proven = loop {
            let rest = Puzzle {
                sources: own.places[step + 1].clone(),
                ..puzzle.clone()
            };
            match solvers::try_briefly(&rest, &Cancel::default()) {
                Ok(Answer::Solved(moves)) if step + moves.len() < least => {
                    step += 1;
                    better = moves.first().copied();
                }
                answer => break answer.is_ok(),
            }
        };
        Some(Self {
            number: step + 1,
            played: own.moves[step],
            better,
            is_proven,
            least,
        })
    }

    pub fn describe(&self) -> String {
        let Self { number, played, .. } = self;
        let moves = counted(self.least, "move");
        match self.better {
            None => format!("move {number}: {played} is played though the puzzle is solved"),
            Some(better) if self.is_proven => format!(
                "move {number}: {played} leaves the shortest solution; {better} keeps to one of {moves}"
            ),
            Some(better) => format!(
                "move {number}: {played} leaves the shortest known solution, which plays {better}"
            ),
        }
    }

    pub fn to_json(&self) -> Json {
        json!({
            "move": self.number,
            "played": self.played.letter(),
            "better": self.better.map(Direction::letter),
            "proven": self.is_proven,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_shortest_start_is_no_departure() {
        let puzzle: Puzzle = "3 3\n...\n...\n...\n1\n0 0 2 2\n".parse().unwrap();
        let track = |moves| Track::new(&puzzle, "", Direction::parse_all(moves).unwrap());
        let find = |moves| Departure::find(&puzzle, &track(moves), &track("RD"));
        let found = ["RLDR", "DURD", "DRLR"].map(|moves| find(moves).unwrap());
        assert_eq!(
            found.map(|own| (own.number, own.better)),
            [
                (2, Some(Direction::Down)),
                (2, Some(Direction::Right)),
                (3, None)
            ]
        );
        assert!(find("DR").is_none());
    }
}
