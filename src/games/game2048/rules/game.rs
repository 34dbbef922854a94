//! A game in progress, and the random streams that its seed stands for.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Board, BoardSize};
use crate::Direction;

/// The independent streams of one seed. Stored games depend on these numbers.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Spawns = 0,
    TieBreaks = 1,
    SearchKeys = 2,
    ProgramSeed = 3,
}

impl Stream {
    pub fn of(self, seed: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(self as u64);
        stream
    }
}

/// The seed handed to an outside program. It fits a C `int`.
pub fn program_seed(seed: u64) -> u32 {
    Stream::ProgramSeed.of(seed).next_u32() >> 1
}

/// Scales a random word to `0..count`. It always uses one word, so every solver meets the same
/// stream.
#[inline]
pub(crate) fn below(count: u32, word: u32) -> u32 {
    ((u64::from(word) * u64::from(count)) >> 32) as u32
}

/// All that decides a game but its moves.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub seed: u64,
    pub size: BoardSize,
}

/// On the full board.
impl From<u64> for Setup {
    fn from(seed: u64) -> Self {
        Self {
            seed,
            size: BoardSize::FULL,
        }
    }
}

/// One game of 2048. The seed and the moves played decide everything in it.
///
/// ```
/// use harness::game2048::Game;
///
/// let mut game = Game::new(7);
/// while let Some(direction) = game.board().legal_moves().next() {
///     game.play(direction);
/// }
/// assert!(game.board().is_dead() && game.score() > 0);
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    board: Board,
    score: u64,
    moves: u64,
    spawns: ChaCha8Rng,
}

impl Game {
    /// A board with two tiles.
    pub fn new(seed: u64) -> Self {
        Self::of(seed.into())
    }

    pub(crate) fn of(Setup { seed, size }: Setup) -> Self {
        let mut game = Self {
            board: Board::sized(size, []),
            score: 0,
            moves: 0,
            spawns: Stream::Spawns.of(seed),
        };
        game.spawn();
        game.spawn();
        game
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The points scored so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The number of legal moves played.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Plays a move and spawns a tile. An illegal move changes nothing and returns `false`.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> bool {
        let Some((board, points)) = self.board.slide(direction) else {
            return false;
        };
        self.board = board;
        self.score += u64::from(points);
        self.moves += 1;
        self.spawn();
        true
    }

    /// Goes on from another board, with the spawns that are still to come.
    pub(crate) fn set_board(&mut self, board: Board) {
        self.board = board;
    }

    #[inline]
    fn spawn(&mut self) {
        let rank = below(self.board.empty_cells(), self.spawns.next_u32());
        self.board = self
            .board
            .with_spawn(rank, below(10, self.spawns.next_u32()) == 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_legal_moves_spawn_and_the_score_adds_up() {
        let (mut spawns, mut all_fours) = (0, 0);
        for seed in 0..200 {
            let mut game = Game::new(seed);
            let sum = |board: Board| board.tiles().iter().sum::<u32>();
            let mut fours = u64::from(sum(game.board) - 4) / 2;
            for direction in Direction::ALL.into_iter().cycle() {
                let before = game.clone();
                if game.play(direction) {
                    let spawned = sum(game.board) - sum(before.board);
                    assert!(spawned == 2 || spawned == 4);
                    fours += u64::from(spawned == 4);
                } else {
                    assert_eq!((game.board, &game.spawns), (before.board, &before.spawns));
                }
                if game.board.is_dead() {
                    break;
                }
            }
            assert_eq!(game.score, game.board.potential() - 4 * fours);
            spawns += game.moves + 2;
            all_fours += fours;
        }
        assert!((all_fours as f64 / spawns as f64 - 0.1).abs() < 0.007);
    }
}
