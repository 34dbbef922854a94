//! Asking any solver, or a user's bot, what it makes of some boards.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rayon::prelude::*;

use super::play::{Appraisal, Position};
use super::protocols::move_by_move::MoveByMove;
use super::{Board, Game2048, engine};
use crate::domain::Registry;
use crate::experiment::Variant;
use crate::experiment::draft::named_variant;
use crate::experiment::evaluation::describe_failure;
use crate::external::{self, Program, Start};
use crate::{Cancel, Context, Error, Result, Stop};

pub struct Adviser(Arc<Variant<Game2048>>);

impl Adviser {
    /// `text` is what `flag` was given: a solver's label, or a bot as `harness eval` takes it, with
    /// `keys` as its `--set`.
    pub fn new(
        flag: &str,
        text: &str,
        keys: &[(String, String)],
        solvers: &Registry<Game2048>,
    ) -> Result<Self> {
        let variant = named_variant(text, keys, Default::default(), solvers);
        let variant = variant.map_err(|cause| Error::Input(format!("{flag}: {cause}")))?;
        if variant.spec.is_self_reported(&Game2048) {
            let cause = "a program that plays by itself cannot be asked about a board";
            return Err(Error::Input(format!("{flag}: {cause}")));
        }
        Ok(Self(variant))
    }

    /// Each board must have a legal move. The answers are the same every time.
    pub fn appraise(&self, boards: &[Board]) -> Result<Vec<Appraisal>> {
        if let Some(board) = boards.first() {
            engine::check_size(&self.0.spec, board.size()).map_err(Error::Input)?;
        }
        let appraisals = match &self.0.program {
            Some(program) => self.ask_program(program, boards),
            None => self.ask_solver(boards),
        };
        let appraisals = appraisals.map_err(Error::Failed)?;
        for (board, appraisal) in boards.iter().zip(&appraisals) {
            if let Some(direction) = appraisal
                .choice(0)
                .filter(|&own| board.slide(own).is_none())
            {
                let cause = format!("the solver chose {direction}, which is illegal on {board}");
                return Err(Error::Failed(cause));
            }
        }
        Ok(appraisals)
    }

    /// The same for the boards of several games, in one list. A solver takes each game afresh.
    pub fn appraise_games(&self, games: &[&[Board]]) -> Result<Vec<Appraisal>> {
        if self.0.program.is_some() {
            return self.appraise(&games.concat());
        }
        let all: Result<Vec<_>> = games
            .par_iter()
            .map(|boards| self.appraise(boards))
            .collect();
        Ok(all?.concat())
    }

    fn ask_solver(&self, boards: &[Board]) -> Result<Vec<Appraisal>, String> {
        let ask_all = || {
            let mut player = engine::player(&*self.0.engine);
            let ask = |&board| player.appraise(Position { board, key: 0 }, &mut Context::default());
            boards.iter().map(ask).collect::<Result<_, Stop>>()
        };
        let answers = catch_unwind(AssertUnwindSafe(ask_all)).map_err(|_| "the solver panicked")?;
        answers.map_err(|stop| stop.to_string())
    }

    fn ask_program(
        &self,
        program: &Arc<Program>,
        boards: &[Board],
    ) -> Result<Vec<Appraisal>, String> {
        let bot = MoveByMove::new(Arc::clone(program), &self.0.spec.options);
        let cancel = Cancel::default();
        let start = Start::new(self.0.spec.limits, &cancel);
        let (answers, observed) = program.converse(0, start, |dialogue| {
            let ask = |&board: &Board| {
                let reply = bot.ask(dialogue, board, 0)?;
                Ok(Appraisal::among([
                    bot.direction(&reply.answer, dialogue.answers())?
                ]))
            };
            boards.iter().map(ask).collect::<Result<_, Stop>>()
        });
        external::release();
        answers.map_err(|stop| describe_failure(stop, observed))
    }
}
