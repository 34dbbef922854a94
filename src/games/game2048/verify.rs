//! Playing stored 2048 games again, from their moves or else from their seeds.

use std::sync::Arc;

use rayon::prelude::*;

use super::record::{ACTIONS, MAX_TILE, MOVES, SCORE, SEED};
use super::section::Seed;
use super::{Game, Game2048, engine};
use crate::analysis::{Check, Group, Verification, same};
use crate::domain::{Attempt, Input, Outcome, Row, TrialId};

use crate::search::Limits;
use crate::store::GameResults;
use crate::{Cancel, Direction, Solvers};

/// Enough games for a solver to fill its lanes.
const BATCH_SIZE: usize = 64;

pub fn games(results: GameResults, sample: Option<usize>, verification: &mut Verification) {
    let mut groups = Group::all(results);
    if let Some(first_left_out) = sample.and_then(|size| rank_at(results.rows, size)) {
        for group in &mut groups {
            for row in group.rows.extract_if(.., |row| rank(row) >= first_left_out) {
                verification.record(&Game2048, row, Check::Impossible("not in the sample"));
            }
        }
    }
    let solvers = Solvers::built_in();
    let checks: Vec<Check> = groups
        .par_iter()
        .flat_map(|group| {
            let batches = group.rows.par_chunks(BATCH_SIZE);
            batches.flat_map_iter(|rows| check_batch(group, rows, &solvers))
        })
        .collect();
    let rows = groups.iter().flat_map(|group| &group.rows);
    for (row, check) in rows.zip(checks) {
        verification.record(&Game2048, row, check);
    }
}

/// Trial ids are hashes, so the lowest are a fair sample, and the same one every time.
type Rank<'a> = (TrialId, &'a str, u64);

fn rank(row: &Row) -> Rank<'_> {
    (row.trial, &row.variant, row.get(SEED))
}

fn rank_at(rows: &[Row], place: usize) -> Option<Rank<'_>> {
    let mut ranks = Vec::from_iter(rows.iter().map(rank));
    ranks.sort();
    ranks.get(place).copied()
}

fn check_batch(group: &Group, rows: &[&Row], solvers: &Solvers) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut to_play = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        checks.push(match row.get(ACTIONS) {
            Some(actions) => replay(row, actions).into(),
            None if group.is_self_reported() => Check::Impossible("self-reported"),
            None if row.outcome != Outcome::Finished => {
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
    match engine::of_stored(&group.spec, solvers) {
        Ok(engine) => {
            let seed = |&index: &usize| Arc::new(Seed(rows[index].get(SEED))) as Arc<dyn Input>;
            let seeds = Vec::from_iter(to_play.iter().map(seed));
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

fn same_attempt(row: &Row, found: Attempt) -> Result<(), String> {
    let values = found.values.ok_or("playing it again fails")?;
    same_game(
        row,
        values.get(SCORE),
        values.get(MAX_TILE),
        values.get(MOVES),
    )?;
    same("expanded", row.expanded, found.expanded)?;
    same("generated", row.generated, found.generated)
}

fn same_game(row: &Row, score: u64, max_tile: u64, moves: Option<u64>) -> Result<(), String> {
    same(SCORE.name, Some(row.get(SCORE)), Some(score))?;
    same(MAX_TILE.name, Some(row.get(MAX_TILE)), Some(max_tile))?;
    same(MOVES.name, row.get(MOVES), moves)
}

fn replay(row: &Row, actions: &str) -> Result<(), String> {
    let mut game = Game::new(row.get(SEED));
    for (number, direction) in (1..).zip(Direction::parse_all(actions)?) {
        if !game.play(direction) {
            return Err(format!("move {number} is {direction}, which is illegal"));
        }
    }
    if row.outcome == Outcome::Finished && !game.board().is_dead() {
        return Err("the game is not over after its last move".into());
    }
    let max_tile = game.board().max_tile().into();
    same_game(row, game.score(), max_tile, Some(game.moves()))
}
