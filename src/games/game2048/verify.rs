//! Playing stored 2048 games again, from their moves or else from their seeds.

use std::path::Path;

use rayon::prelude::*;

use crate::analysis::Group;
use crate::analysis::verify::{Audit, Check, same};
use crate::domain::{Game2048, Game2048Record, Outcome, Row};
use crate::games::game2048::Game;
use crate::search::Limits;
use crate::{Cancel, Direction, Results, Solvers};

impl Audit {
    pub(crate) fn games(&mut self, results: &Results, sample: Option<usize>) {
        /// Enough games for a solver to fill its lanes.
        const BUNDLE: usize = 64;
        // Trial ids are hashes, so the lowest are a fair sample, and the same one every time.
        let mut ranked = Vec::from_iter(
            results
                .game2048
                .iter()
                .map(|row| (row.trial, &row.variant, row.game.seed)),
        );
        ranked.sort();
        let first_left_out = sample.and_then(|count| ranked.get(count));
        let solvers = Solvers::built_in();
        let mut groups = Group::<Game2048Record>::all(results);
        for group in &mut groups {
            let before = group.rows.len();
            group.rows.retain(|row| {
                first_left_out.is_none_or(|&first| (row.trial, &row.variant, row.game.seed) < first)
            });
            if group.rows.len() < before {
                *self.unchecked.entry("not in the sample").or_default() +=
                    before - group.rows.len();
            }
        }
        let bundles = Vec::from_iter(
            groups
                .iter()
                .flat_map(|group| group.rows.chunks(BUNDLE).map(move |rows| (group, rows))),
        );
        let checks: Vec<Vec<Check>> = bundles
            .par_iter()
            .map(|(group, rows)| check_games(group, rows, &solvers))
            .collect();
        for (row, check) in bundles
            .iter()
            .flat_map(|(_, rows)| *rows)
            .zip(checks.into_iter().flatten())
        {
            self.record(row, check);
        }
    }
}

fn same_game(
    stored: &Game2048Record,
    score: u64,
    max_tile: u64,
    moves: Option<u64>,
) -> Result<(), String> {
    same("score", Some(stored.score), Some(score))?;
    same("max_tile", Some(stored.max_tile), Some(max_tile))?;
    same("moves", stored.moves, moves)
}

fn check_games(
    group: &Group<Game2048Record>,
    rows: &[&Row<Game2048Record>],
    solvers: &Solvers,
) -> Vec<Check> {
    let spec = &group.spec;
    let mut checks = Vec::from_iter(rows.iter().map(|row| match &row.game.actions {
        Some(actions) => replay(row, actions).into(),
        None if spec.is_self_reported() => Check::Impossible("self-reported"),
        None if row.outcome != Outcome::Finished => {
            Check::Impossible("ended early, without stored moves")
        }
        None => Check::Impossible("played by a solver or solver version that this build lacks"),
    }));
    let again = Vec::from_iter((0..rows.len()).filter(|&index| {
        rows[index].game.actions.is_none() && rows[index].outcome == Outcome::Finished
    }));
    let entry = solvers
        .find::<Game2048>(&spec.solver)
        .ok()
        .filter(|entry| !again.is_empty() && entry.description.version == spec.version);
    let written = spec
        .params
        .0
        .iter()
        .map(|(name, value)| (name.clone(), value.to_string()))
        .collect();
    let ready = entry.and_then(|entry| {
        (entry.prepare)(&entry.description.resolve(&written).ok()?, Path::new("")).ok()
    });
    if let Some(ready) = ready {
        let seeds = Vec::from_iter(again.iter().map(|&index| rows[index].game.seed));
        ready.engine.run(
            &seeds,
            Limits::default(),
            &Cancel::default(),
            &mut |place, found| {
                let row = rows[again[place]];
                let game = same_game(
                    &row.game,
                    found.record.score,
                    found.record.max_tile,
                    found.record.moves,
                );
                let counts = same("expanded", row.expanded, found.expanded).and(same(
                    "generated",
                    row.generated,
                    found.generated,
                ));
                checks[again[place]] = game.and(counts).into();
            },
        );
    }
    checks
}

fn replay(row: &Row<Game2048Record>, actions: &str) -> Result<(), String> {
    let mut game = Game::new(row.game.seed);
    for direction in Direction::parse_all(actions)? {
        if !game.play(direction) {
            return Err(format!(
                "move {} is {direction}, which is illegal",
                game.moves() + 1
            ));
        }
    }
    if row.outcome == Outcome::Finished && !game.board().is_dead() {
        return Err("the game is not over after its last move".into());
    }
    same_game(
        &row.game,
        game.score(),
        game.board().max_tile().into(),
        Some(game.moves()),
    )
}
