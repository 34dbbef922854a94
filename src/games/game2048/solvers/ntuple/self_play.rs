//! The play that a network learns from.
//!
//! Games are lost late, but most of their moves come early. So a game's second half is played
//! again, then the second half of that, and so on. A network also shuns a merge that it has never
//! seen, and so never sees it. Therefore every other replay is guided: the network is shown the
//! largest tile halved, where it knows the way to the merge, and then learns from the true boards.

use super::network::Network;
use crate::Direction;
use crate::games::game2048::solvers::nibbles::{MOVES, Nibbles};
use crate::games::game2048::{Board, Game};

/// For each replay of a game, whether it is guided.
const REPLAYS: [bool; 3] = [true, false, true];
/// The exponent of the smallest tile that is halved. Below it, networks find the merges by
/// themselves.
const GUIDED_FROM: u8 = 12;

/// A move that is to be learned from.
pub struct Transition {
    before: Board,
    pub slid: Nibbles,
    pub points: f32,
}

/// Plays the game of a seed and its replays, and hands each to `learn` as it ends. Returns the
/// game's own score.
pub fn play(network: &Network, seed: u64, learn: impl Fn(&[Transition])) -> u64 {
    let mut game = Game::new(seed);
    let mut steps = play_out(network, &mut game, None);
    learn(&steps);
    let score = game.score();
    for is_guided in REPLAYS {
        let Some(&Transition { before, .. }) = steps.get(steps.len() / 2) else {
            break;
        };
        game.set_board(before);
        let top = before.max_exponent();
        let halved = (is_guided && top >= GUIDED_FROM).then_some(top);
        steps = play_out(network, &mut game, halved);
        learn(&steps);
    }
    score
}

/// Plays greedily to the end. For as long as `halved` is the largest exponent, the network is shown
/// a lower one.
fn play_out(network: &Network, game: &mut Game, halved: Option<u8>) -> Vec<Transition> {
    let mut steps = Vec::new();
    loop {
        let before = game.board();
        let options = MOVES.all(Nibbles::like(before));
        let shown = match halved {
            Some(top) if top == before.max_exponent() => MOVES.all(Nibbles::below(before, top)),
            _ => options,
        };
        match greedy(network, shown).and_then(|best| Some((Direction::ALL[best], options[best]?))) {
            Some((direction, (slid, points))) if game.play(direction) => steps.push(Transition {
                before,
                slid,
                points,
            }),
            _ => return steps,
        }
    }
}

/// The index of the best move. All moves' weights are asked for before any is read, so that cache
/// misses overlap.
#[inline(always)]
fn greedy(network: &Network, options: [Option<(Nibbles, f32)>; 4]) -> Option<usize> {
    let mut fetched = [const { None }; 4];
    for (fetched, option) in fetched.iter_mut().zip(options) {
        if let Some((slid, points)) = option {
            *fetched = Some((network.fetch(slid), points));
        }
    }
    let worth = |index: usize| {
        fetched[index]
            .as_ref()
            .map(|(places, points)| (index, points + network.value(places)))
    };
    (0..4)
        .filter_map(worth)
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn each_replay_starts_halfway_through_the_last() {
        let games = RefCell::new(Vec::new());
        let boards =
            |steps: &[Transition]| steps.iter().map(|step| step.before).collect::<Vec<_>>();
        play(&Network::new().unwrap(), 7, |steps| {
            games.borrow_mut().push(boards(steps))
        });
        let games = games.into_inner();
        assert_eq!(
            (games.len(), games[0][0]),
            (1 + REPLAYS.len(), Game::new(7).board())
        );
        assert!(
            games
                .array_windows()
                .all(|[last, next]| next[0] == last[last.len() / 2])
        );
    }

    #[test]
    fn a_guided_move_is_chosen_on_the_halved_board_and_learned_on_the_true_one() {
        let [board, halved]: [Board; 2] = [
            "8192,0,0,0/4,4,0,0/0,0,0,0/0,0,0,0",
            "4096,0,0,0/4,4,0,0/0,0,0,0/0,0,0,0",
        ]
        .map(|text| text.parse().unwrap());
        let down = |board: Board| {
            MOVES.all(Nibbles::like(board))[Direction::Down as usize]
                .unwrap()
                .0
        };
        let network = Network::new().unwrap();
        let rewarded = network
            .fetch(down(halved))
            .wide
            .into_iter()
            .filter(|place| !network.fetch(down(board)).wide.contains(place));
        rewarded.for_each(|place| network.wide.set(place, 1000.0));
        let first_step = |halved: Option<u8>| {
            let mut game = Game::new(1);
            game.set_board(board);
            play_out(&network, &mut game, halved).swap_remove(0)
        };
        assert_eq!(first_step(None).points, 8.0);
        assert_eq!(first_step(Some(13)).slid, down(board));
    }
}
