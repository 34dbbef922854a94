//! A stored game with all its boards: from its stored moves, or by playing it again.

use crate::analysis::Group;
use crate::domain::StoredRow;
use crate::games::game2048::play::{Player, Playthrough};
use crate::games::game2048::record::{Game2048Row, setup_of};
use crate::games::game2048::rules::game::Setup;
use crate::games::game2048::{Board, Game, engine};
use crate::{Context, Direction};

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
    pub fn record(&mut self, row: StoredRow) -> Result<Recording, String> {
        if self.group.is_self_reported() {
            return Err("its program played by itself, and reported no moves".into());
        }
        let actions = match (row.actions(), row.moves()) {
            (Some(letters), _) => Direction::parse_all(letters)?,
            (None, Some(moves)) => self.play_again(setup_of(row), moves)?,
            (None, None) => return Err(format!("it ended as {} without any moves", row.outcome())),
        };
        Recording::of_row(row, actions)
    }

    fn player(&mut self) -> Result<&mut dyn Player, String> {
        let player = match self.player.take() {
            Some(player) => player,
            None => engine::player(&*engine::of_stored(&self.group.spec)?),
        };
        Ok(&mut **self.player.insert(player))
    }

    fn play_again(&mut self, setup: Setup, moves: u64) -> Result<Vec<Direction>, String> {
        let player = self.player()?;
        let (mut played, mut context) = (Playthrough::new(setup), Context::default());
        while played.game.moves() < moves && !played.is_over() {
            played
                .step(player, &mut context)
                .map_err(|stop| stop.to_string())?;
        }
        Ok(played.actions)
    }
}

impl Recording {
    fn of_row(row: StoredRow, actions: Vec<Direction>) -> Result<Self, String> {
        let mut game = Game::of(setup_of(row));
        let (mut boards, mut scores) = (vec![game.board()], vec![0]);
        for (number, &direction) in (1..).zip(&actions) {
            if !game.play(direction) {
                return Err(format!("move {number} is {direction}, which is illegal"));
            }
            boards.push(game.board());
            scores.push(game.score());
        }
        let (stored, found) = (row.score(), game.score());
        if stored != found {
            return Err(format!(
                "its row has a score of {stored}, but its moves give {found}"
            ));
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
