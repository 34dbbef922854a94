//! Monte Carlo: value a move by the mean score of random games that start with it.
//!
//! Lanes cannot slide in different directions. So at each step a playout turns its board by chance
//! and slides left, which is the same as a random move; a slide that changes nothing is just tried
//! again.

use std::path::Path;

use super::Prepared;
use super::path_hash::{PathHash, PathHashes};
use crate::games::game2048::Board;
use crate::games::game2048::lanes::{Boards, InstructionSet, Kernel, MAX_WIDTH, Vector, Words};
use crate::games::game2048::play::{Appraisal, Player, Position};
use crate::search::{Counters, SPREAD};
use crate::{Context, Description, Direction, Param, Params, Stop};

/// Steps between the looks for finished playouts, whose lanes then get new ones.
const BURST: usize = 8;
/// A very few hashes run in a cycle so short that it never offers the legal moves. No random game
/// takes this many steps, so a playout that does is stuck, and counts as it stands. Its score is
/// the same whenever that is noticed.
const STUCK: usize = 1 << 15;

pub fn description() -> Description {
    Description::new("montecarlo", "plays the move whose random games score most")
        .version(1)
        .param(
            Param::integer("playouts", 100, 1..=1_000_000)
                .about("random games for each legal move"),
        )
}

pub fn prepare(params: &Params, _: &Path) -> Result<Prepared, String> {
    let (playouts, instructions) = (params.integer("playouts") as u64, InstructionSet::chosen()?);
    Ok(Prepared::new(move || MonteCarlo {
        playouts,
        instructions,
    }))
}

struct MonteCarlo {
    playouts: u64,
    instructions: InstructionSet,
}

impl Player for MonteCarlo {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop> {
        let mut waiting = starts(position, self.playouts);
        let (points, moves) = self.instructions.run(Playouts {
            position,
            waiting: &mut waiting,
            context,
        })?;
        let mean = |first: Direction| points[first as usize] as f64 / self.playouts as f64;
        let values = Direction::ALL.map(|first| position.board.slide(first).map(|_| mean(first)));
        Ok(Appraisal::of(
            values,
            Counters {
                generated: moves,
                expanded: moves,
            },
        ))
    }
}

/// A random game under way.
#[derive(Clone, Copy)]
struct Playout {
    first: Direction,
    board: Board,
    hash: PathHash,
}

/// Every playout, just after its first move and spawn.
fn starts(position: Position, playouts: u64) -> impl Iterator<Item = Playout> {
    let legal = Direction::ALL
        .into_iter()
        .filter_map(move |first| Some((first, position.board.slide(first)?.0)));
    legal.flat_map(move |(first, slid)| {
        (0..playouts).map(move |number| {
            let key = position.key.wrapping_add(number).wrapping_mul(SPREAD) >> 32;
            let hash = PathHash::root(key).child(first);
            Playout {
                first,
                board: hash.spawn(slid),
                hash,
            }
        })
    })
}

/// The points and the number of moves that lead from `start` to `end`, if `fours` of the spawns
/// were 4s.
fn gain(start: Board, end: Board, fours: u64) -> (u64, u64) {
    let sum = |board: Board| u64::from(board.tiles().iter().sum::<u32>());
    (
        end.potential() - start.potential() - 4 * fours,
        (sum(end) - sum(start)) / 2 - fours,
    )
}

/// The playouts of all lanes, as they rest between bursts.
struct Parked {
    cells: [[u8; MAX_WIDTH]; 16],
    places: [u16; MAX_WIDTH],
    sizes: [u16; MAX_WIDTH],
    fours: [u16; MAX_WIDTH],
    dead: [u8; MAX_WIDTH],
    firsts: [Option<Direction>; MAX_WIDTH],
}

impl Parked {
    fn seat(&mut self, lane: usize, Playout { first, board, hash }: Playout) {
        self.cells
            .iter_mut()
            .zip(board.exponents)
            .for_each(|(lanes, exponent)| lanes[lane] = exponent);
        (self.places[lane], self.sizes[lane], self.firsts[lane]) =
            (hash.place, hash.size, Some(first));
        self.fours[lane] = u16::from(hash.is_four());
    }

    #[inline(always)]
    fn burst<V: Vector>(&mut self) {
        let mut boards = Boards::<V>::load(&self.cells, 0);
        let mut hashes = PathHashes::<V> {
            place: Words::load(&self.places),
            size: Words::load(&self.sizes),
        };
        let mut fours = V::splat(0);
        for _ in 0..BURST {
            hashes = hashes.child(Direction::Up);
            let heads = V::splat(2);
            let turned = boards.turned(
                hashes.place.below(heads).equals(V::splat(0)),
                hashes.size.below(heads).equals(V::splat(0)),
            );
            let (unchanged, _) = turned.slide(Direction::Left, &mut boards);
            hashes = hashes.child(Direction::Down);
            fours = fours.sub(hashes.spawn(&mut boards, V::splat(u8::MAX).unless(unchanged)));
        }
        let ([up, down], [left, right]) = (
            boards.preview(Direction::Up).illegal,
            boards.preview(Direction::Left).illegal,
        );
        up.and(down).and(left).and(right).store(&mut self.dead);
        boards.store(&mut self.cells, 0);
        hashes.place.store(&mut self.places);
        hashes.size.store(&mut self.sizes);
        Words::<V>::load(&self.fours)
            .add(Words::widen(fours))
            .store(&mut self.fours);
    }
}

struct Playouts<'a> {
    position: Position,
    waiting: &'a mut dyn Iterator<Item = Playout>,
    context: &'a Context,
}

impl Kernel for Playouts<'_> {
    /// The points scored after each first move, and the moves made in all.
    type Output = Result<([u64; 4], u64), Stop>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let mut parked = Parked {
            cells: [[0; MAX_WIDTH]; 16],
            places: [0; MAX_WIDTH],
            sizes: [0; MAX_WIDTH],
            fours: [0; MAX_WIDTH],
            dead: [u8::MAX; MAX_WIDTH],
            firsts: [None; MAX_WIDTH],
        };
        let (mut points, mut moves, mut steps_since_seating) = ([0; 4], 0, 0);
        loop {
            let are_stuck = steps_since_seating >= STUCK;
            for lane in 0..V::WIDTH {
                if parked.dead[lane] == 0 && !are_stuck {
                    continue;
                }
                if let Some(first) = parked.firsts[lane].take() {
                    let end = Board {
                        exponents: std::array::from_fn(|cell| parked.cells[cell][lane]),
                    };
                    let (scored, made) =
                        gain(self.position.board, end, u64::from(parked.fours[lane]));
                    points[first as usize] += scored;
                    moves += made;
                }
                if let Some(playout) = self.waiting.next() {
                    parked.seat(lane, playout);
                    steps_since_seating = 0;
                }
            }
            if parked.firsts == [None; MAX_WIDTH] {
                return Ok((points, moves));
            }
            self.context.check()?;
            parked.burst::<V>();
            steps_since_seating += BURST;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::games::game2048::solvers::path_hash::below;
    use crate::testing::seeded;

    fn on_vectors(
        position: Position,
        playouts: u64,
        instructions: InstructionSet,
    ) -> ([u64; 4], u64) {
        let (waiting, context) = (&mut starts(position, playouts), &Context::default());
        instructions
            .run(Playouts {
                position,
                waiting,
                context,
            })
            .unwrap()
    }

    /// One playout at a time on the plain rules, adding up the points as they come.
    fn plainly(position: Position, playouts: u64) -> ([u64; 4], u64) {
        let (mut points, mut moves) = ([0; 4], 0);
        for Playout {
            first,
            mut board,
            mut hash,
        } in starts(position, playouts)
        {
            points[first as usize] += u64::from(position.board.slide(first).unwrap().1);
            moves += 1;
            for _ in 0..STUCK {
                if board.is_dead() {
                    break;
                }
                let turn = hash.child(Direction::Up);
                hash = turn.child(Direction::Down);
                board.exponents = std::array::from_fn(|cell| {
                    let (row, col) = (
                        cell / 4,
                        if below(2, turn.size) == 0 {
                            3 - cell % 4
                        } else {
                            cell % 4
                        },
                    );
                    board.exponents[if below(2, turn.place) == 0 {
                        4 * col + row
                    } else {
                        4 * row + col
                    }]
                });
                if let Some((slid, scored)) = board.slide(Direction::Left) {
                    board = hash.spawn(slid);
                    points[first as usize] += u64::from(scored);
                    moves += 1;
                }
            }
        }
        (points, moves)
    }

    #[test]
    fn a_playout_that_only_ever_slides_left_ends() {
        let position = Position {
            board: "0,0,2,2/0,4,0,0/0,0,0,0/0,0,0,8".parse().unwrap(),
            key: 0xb785_fc0a_0000_0000,
        };
        let hash = starts(position, 1)
            .find(|playout| playout.first == Direction::Left)
            .unwrap()
            .hash;
        assert_eq!(
            [Direction::Up, Direction::Down]
                .repeat(2)
                .into_iter()
                .fold(hash, PathHash::child),
            hash
        );
        for instructions in InstructionSet::available() {
            assert_eq!(
                on_vectors(position, 50, instructions),
                plainly(position, 50)
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn vector_playouts_equal_plain_ones(board in boards(), key: u64, playouts in 1..40u64) {
            let position = Position { board, key };
            for instructions in InstructionSet::available() {
                prop_assert_eq!(on_vectors(position, playouts, instructions), plainly(position, playouts));
            }
        }
    }
}
