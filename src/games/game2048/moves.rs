//! Stored games as a table with a row for each move, to train on or to study.

use polars::prelude::{
    Column, DataFrame, DataType, Int32Type, IntoColumn, ListBuilderTrait,
    ListPrimitiveChunkedBuilder, PolarsResult,
};
use rayon::prelude::*;

use super::adviser::Adviser;
use super::play::Appraisal;
use super::record::Game2048Row;
use super::replay::{Recorder, Recording};
use crate::analysis::Group;
use crate::domain::StoredRow;
use crate::{Direction, Error, Result};

const GAMES_PER_FRAME: usize = 256;

/// A stored game with all its boards.
struct Played<'a> {
    label: &'a str,
    seed: u64,
    game: Recording,
}

/// One move of such a game.
#[derive(Clone, Copy)]
struct Move<'a> {
    of: &'a Played<'a>,
    step: usize,
}

/// The moves of some of a variant's rows, in their order, a few games to a frame.
pub fn frames(
    group: &Group,
    rows: &[StoredRow],
    judge: Option<&Adviser>,
) -> Result<Vec<PolarsResult<DataFrame>>> {
    let record = |recorder: &mut Recorder, &row: &StoredRow| {
        let (label, seed) = (group.label_of(row), row.seed());
        let game = recorder.record(row);
        let game = game.map_err(|cause| {
            Error::Input(format!("{label}, seed {seed}, cannot be replayed: {cause}"))
        })?;
        Ok(Played { label, seed, game })
    };
    let mut frames = Vec::new();
    for rows in rows.chunks(GAMES_PER_FRAME) {
        let games = rows.par_iter().map_init(|| Recorder::new(group), record);
        let games: Vec<Played> = games.collect::<Result<_>>()?;
        let boards: Vec<_> = games
            .iter()
            .map(|own| &own.game.boards[..own.game.actions.len()])
            .collect();
        let appraisals = judge
            .map(|judge| judge.appraise_games(&boards))
            .transpose()?;
        frames.push(frame(&games, appraisals.as_deref()));
    }
    Ok(frames)
}

fn frame(games: &[Played], appraisals: Option<&[Appraisal]>) -> PolarsResult<DataFrame> {
    let moves_of = |of| (0..Played::len(of)).map(move |step| Move { of, step });
    let moves: Vec<Move> = games.iter().flat_map(moves_of).collect();
    let numbers = |name: &str, number: fn(Move) -> u64| {
        let values: Vec<i64> = moves.iter().map(|&own| number(own) as i64).collect();
        Column::new(name.into(), values)
    };
    let labels: Vec<&str> = moves.iter().map(|own| own.of.label).collect();
    let mut columns = vec![
        Column::new("variant".into(), labels),
        numbers("seed", |own| own.of.seed),
        numbers("step", |own| own.step as u64),
        boards(&moves),
        numbers("score", |own| own.score()),
        letters("move", moves.iter().map(|own| Some(own.direction()))),
        numbers("reward", |own| {
            own.of.game.scores[own.step + 1] - own.score()
        }),
    ];
    if let Some(appraisals) = appraisals {
        // Among moves that the judge finds equal, the one that was played stands.
        let best = |(own, appraisal): (&Move, &Appraisal)| {
            let agrees = appraisal.best & (1 << own.direction() as u8) != 0;
            agrees.then(|| own.direction()).or(appraisal.choice(0))
        };
        columns.push(letters("best", moves.iter().zip(appraisals).map(best)));
        for direction in Direction::ALL {
            let values: Vec<_> = appraisals
                .iter()
                .map(|own| own.values[direction as usize])
                .collect();
            columns.push(Column::new(format!("value_{direction}").into(), values));
        }
    }
    DataFrame::new(moves.len(), columns)
}

impl Played<'_> {
    fn len(&self) -> usize {
        self.game.actions.len()
    }
}

impl Move<'_> {
    fn direction(self) -> Direction {
        self.of.game.actions[self.step]
    }

    /// The game's score before it.
    fn score(self) -> u64 {
        self.of.game.scores[self.step]
    }
}

fn letters(name: &str, directions: impl Iterator<Item = Option<Direction>>) -> Column {
    let spelled = Direction::ALL.map(|direction| direction.to_string());
    let letters: Vec<Option<&str>> = directions
        .map(|own| Some(&*spelled[own? as usize]))
        .collect();
    Column::new(name.into(), letters)
}

/// The tile values before each move.
fn boards(moves: &[Move]) -> Column {
    let mut lists = ListPrimitiveChunkedBuilder::<Int32Type>::new(
        "board".into(),
        moves.len(),
        16 * moves.len(),
        DataType::Int32,
    );
    for own in moves {
        lists.append_slice(bytemuck::cast_slice(
            &own.of.game.boards[own.step].own_tiles(),
        ));
    }
    lists.finish().into_column()
}
