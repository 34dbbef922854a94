//! A stored game with all its boards: from its stored moves, or by playing it again.

use crate::analysis::Group;
use crate::domain::Row;
use crate::games::game2048::play::{Player, Playthrough};
use crate::games::game2048::record::{ACTIONS, MOVES, SCORE, SEED};
use crate::games::game2048::{Board, Game, engine};
use crate::{Context, Direction, Solvers};

pub struct Recording {
    pub actions: Vec<Direction>,
    /// Before each move, and after the last.
    pub boards: Vec<Board>,
    /// Likewise.
    pub scores: Vec<u64>,
}

/// Gets the recordings of one variant's rows.
pub struct Recorder<'a> {
    group: &'a Group<'a>,
    /// Made when the first row without moves needs it.
    player: Option<Box<dyn Player>>,
}

impl<'a> Recorder<'a> {
    pub fn new(group: &'a Group<'a>) -> Self {
        Self {
            group,
            player: None,
        }
    }

    /// The error says why there is none.
    pub fn record(&mut self, row: &Row) -> Result<Recording, String> {
        if self.group.is_self_reported() {
            return Err("its program played by itself, and reported no moves".into());
        }
        let actions = match (row.get(ACTIONS), row.get(MOVES)) {
            (Some(letters), _) => Direction::parse_all(letters)?,
            (None, Some(moves)) => self.play_again(row.get(SEED), moves)?,
            (None, None) => return Err(format!("it ended as {} without any moves", row.outcome)),
        };
        let recording = Recording::new(row.get(SEED), actions)?;
        let (stored, found) = (row.get(SCORE), recording.score());
        if stored != found {
            return Err(format!(
                "its row has a score of {stored}, but its moves give {found}"
            ));
        }
        Ok(recording)
    }

    fn play_again(&mut self, seed: u64, moves: u64) -> Result<Vec<Direction>, String> {
        let player = match &mut self.player {
            Some(player) => player,
            none => {
                let engine = engine::of_stored(&self.group.spec, &Solvers::built_in())?;
                none.insert(engine::player(&*engine))
            }
        };
        let (mut played, mut context) = (Playthrough::new(seed), Context::default());
        while played.game.moves() < moves && !played.is_over() {
            played
                .step(&mut **player, &mut context)
                .map_err(|stop| stop.to_string())?;
        }
        Ok(played.actions)
    }
}

impl Recording {
    fn new(seed: u64, actions: Vec<Direction>) -> Result<Self, String> {
        let mut game = Game::new(seed);
        let (mut boards, mut scores) = (vec![game.board()], vec![0]);
        for (number, &direction) in (1..).zip(&actions) {
            if !game.play(direction) {
                return Err(format!("move {number} is {direction}, which is illegal"));
            }
            boards.push(game.board());
            scores.push(game.score());
        }
        Ok(Self {
            actions,
            boards,
            scores,
        })
    }

    pub fn score(&self) -> u64 {
        self.scores[self.actions.len()]
    }

    pub fn last_board(&self) -> Board {
        self.boards[self.actions.len()]
    }
}
