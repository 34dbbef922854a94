//! Playing stored 2048 games again, from their moves or else from their seeds.

use rayon::prelude::*;

use super::record::{Game2048Record, Game2048Row, setup_of};
use super::{Game, Game2048, engine};
use crate::analysis::{Check, Group, Verifiable, Verification, same};
use crate::domain::{AttemptOf, Outcome, Runnable, StoredRow, StoredTable, TrialId};
use crate::search::Limits;
use crate::store::GameResults;
use crate::{Cancel, Direction, Result};

/// Enough games for a solver to fill its lanes.
const BATCH_SIZE: usize = 64;

impl Verifiable for Game2048 {
    fn verify(
        &self,
        results: GameResults,
        sample: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        let mut groups = Group::all(results);
        for group in &groups {
            check_parameters(results, group, verification);
        }
        if let Some(first_left_out) = sample.and_then(|size| rank_at(results.table, size)) {
            for group in &mut groups {
                let (sampled, left_out): (Vec<_>, Vec<_>) = group
                    .rows
                    .iter()
                    .partition(|&&row| rank(row) < first_left_out);
                group.rows = sampled.into();
                for row in left_out {
                    verification.record(results, row, Check::Impossible("not in the sample"));
                }
            }
        }
        let checks: Vec<Check> = groups
            .par_iter()
            .flat_map(|group| {
                let batches = group.rows.par_chunks(BATCH_SIZE);
                batches.flat_map_iter(|rows| check_batch(group, rows))
            })
            .collect();
        let rows = groups.iter().flat_map(|group| group.rows.iter());
        for (&row, check) in rows.zip(checks) {
            verification.record(results, row, check);
        }
        Ok(())
    }
}

/// The columns that repeat a variant's parameters must agree with those.
fn check_parameters(results: GameResults, group: &Group, verification: &mut Verification) {
    let mut expected = Game2048Record::default();
    Game2048::describe(&group.spec.params, &mut expected);
    for &row in group.rows.iter() {
        if (row.depth(), row.propagation()) != (expected.depth, expected.propagation.as_deref()) {
            let how = "its depth or propagation is not that of its variant";
            verification.record(results, row, Check::Differs(how.into()));
        }
    }
}

/// Trial ids are hashes, so the lowest are a fair sample, and the same one every time.
type Rank<'a> = (TrialId, &'a str, u64);

fn rank(row: StoredRow<'_>) -> Rank<'_> {
    (row.trial(), row.variant(), row.seed())
}

fn rank_at(table: &StoredTable, place: usize) -> Option<Rank<'_>> {
    let mut ranks: Vec<Rank> = table.rows().map(rank).collect();
    ranks.sort();
    ranks.get(place).copied()
}

fn check_batch(group: &Group, rows: &[StoredRow]) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut to_play = Vec::new();
    for (index, &row) in rows.iter().enumerate() {
        checks.push(match row.actions() {
            Some(actions) => replay(row, actions).into(),
            None if group.is_self_reported() => Check::Impossible("self-reported"),
            None if row.outcome() != Outcome::Finished => {
                Check::Impossible("ended early, without stored moves")
            }
            None => {
                to_play.push(index);
                Check::Unplayable("the solver gave no answer".into())
            }
        });
    }
    if to_play.is_empty() {
        return checks;
    }
    match engine::of_stored(&group.spec) {
        Ok(engine) => {
            let seeds: Vec<_> = to_play.iter().map(|&index| setup_of(rows[index])).collect();
            engine.run(
                &seeds,
                Limits::default(),
                &Cancel::default(),
                &mut |place, found| {
                    let index = to_play[place];
                    checks[index] = same_attempt(rows[index], found).into();
                },
            );
        }
        Err(reason) => {
            for index in to_play {
                checks[index] = Check::Unplayable(reason.clone());
            }
        }
    }
    checks
}

fn same_attempt(row: StoredRow, found: AttemptOf<Game2048>) -> Result<(), String> {
    let Game2048Record {
        score,
        max_tile,
        moves,
        regret,
        ..
    } = found.record;
    same_game(row, score, max_tile, moves)?;
    same("regret", row.regret(), regret)?;
    same("expanded", row.expanded(), found.expanded)?;
    same("generated", row.generated(), found.generated)
}

fn same_game(row: StoredRow, score: u64, max_tile: u64, moves: Option<u64>) -> Result<(), String> {
    same("score", Some(row.score()), Some(score))?;
    same("max_tile", Some(row.max_tile()), Some(max_tile))?;
    same("moves", row.moves(), moves)
}

fn replay(row: StoredRow, actions: &str) -> Result<(), String> {
    let (mut game, actions) = (Game::of(setup_of(row)), Direction::parse_all(actions)?);
    for (number, &direction) in (1..).zip(&actions) {
        if !game.play(direction) {
            return Err(format!("move {number} is {direction}, which is illegal"));
        }
    }
    if row.outcome() == Outcome::Finished && !game.board().is_dead() {
        return Err("the game is not over after its last move".into());
    }
    same(
        "regret",
        row.regret(),
        engine::regret(setup_of(row), &actions),
    )?;
    let max_tile = game.board().max_tile().into();
    same_game(row, game.score(), max_tile, Some(game.moves()))
}
