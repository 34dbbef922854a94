//! Checking stored rows against the rules, with nothing but the results folder at hand.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::path::Path;

use rayon::prelude::*;

use super::{Group, Scored};
use crate::game2048::Game;
use crate::games::{Game2048, Game2048Record, Outcome, Row, SliderRecord};
use crate::search::Limits;
use crate::slider::{Puzzle, scoring};
use crate::{Cancel, Direction, Result, Results, Solvers};

#[derive(Debug, Default)]
pub struct Audit {
    pub confirmed: usize,
    /// A line for each row that differs, or variant whose rows are not all there.
    pub differences: Vec<String>,
    /// How many rows could not be checked, by reason.
    pub unchecked: BTreeMap<&'static str, usize>,
}

enum Check {
    Confirmed,
    Differs(String),
    Impossible(&'static str),
}

impl From<Result<(), String>> for Check {
    fn from(result: Result<(), String>) -> Self {
        result.map_or_else(Self::Differs, |()| Self::Confirmed)
    }
}

impl Audit {
    /// Checks every slider row, and all 2048 games or a sample of them.
    pub fn of(results: &Results, sample: Option<usize>) -> Result<Self> {
        let mut audit = Self::default();
        let experiment = &results.manifest.experiment;
        if let Some(spec) = &experiment.game2048 {
            audit.check_labels::<Game2048Record>(results, spec.runs);
            audit.games(results, sample);
        }
        if let Some(spec) = &experiment.slider {
            audit.check_labels::<SliderRecord>(results, spec.puzzles);
            audit.solutions(results)?;
        }
        Ok(audit)
    }

    /// Holds the table against the manifest: each variant has a row for each trial, and each row names it rightly.
    fn check_labels<R: Scored>(&mut self, results: &Results, expected: u64) {
        let specs = R::table(results).0;
        let mut absent = BTreeSet::from_iter(specs.iter().map(|spec| &*spec.label));
        for Group { spec, mut rows, .. } in Group::<R>::all(results) {
            let (label, params, found) = (&spec.label, spec.params.json(), rows.len());
            let expected = if absent.remove(&**label) { expected } else { 0 };
            for row in &rows {
                let mut described = row.game.clone();
                described.describe(&spec.params);
                if row.solver != spec.solver || *row.params != params || described != row.game {
                    self.record(row, Check::Differs("its solver or parameters are not those of its variant".into()));
                } else if row.outcome == Outcome::TimeLimit && spec.limits.seconds.is_none() {
                    self.record(row, Check::Differs("it ran out of time, but its variant has no time limit".into()));
                }
            }
            rows.sort_by(|a, b| a.game.order().cmp(&b.game.order()));
            rows.dedup_by(|a, b| a.game.order() == b.game.order());
            if found as u64 != expected || rows.len() != found {
                let distinct = rows.len();
                self.differences.push(format!(
                    "{label}: has {found} rows for {distinct} trials, but the experiment has {expected}"
                ));
            }
        }
        self.differences.extend(absent.into_iter().map(|label| format!("{label}: has no rows")));
    }

    fn record<R: Scored>(&mut self, row: &Row<R>, check: Check) {
        match check {
            Check::Confirmed => self.confirmed += 1,
            Check::Differs(how) => self.differences.push(format!("{}, {}: {how}", row.variant, row.game.subject())),
            Check::Impossible(reason) => *self.unchecked.entry(reason).or_default() += 1,
        }
    }

    fn games(&mut self, results: &Results, sample: Option<usize>) {
        /// Enough games for a solver to fill its lanes.
        const BUNDLE: usize = 64;
        // Trial ids are hashes, so the lowest are a fair sample, and the same one every time.
        let mut ranked = Vec::from_iter(results.game2048.iter().map(|row| (row.trial, &row.variant, row.game.seed)));
        ranked.sort();
        let first_left_out = sample.and_then(|count| ranked.get(count));
        let solvers = Solvers::built_in();
        let mut groups = Group::<Game2048Record>::all(results);
        for group in &mut groups {
            let before = group.rows.len();
            group
                .rows
                .retain(|row| first_left_out.is_none_or(|&first| (row.trial, &row.variant, row.game.seed) < first));
            if group.rows.len() < before {
                *self.unchecked.entry("not in the sample").or_default() += before - group.rows.len();
            }
        }
        let bundles =
            Vec::from_iter(groups.iter().flat_map(|group| group.rows.chunks(BUNDLE).map(move |rows| (group, rows))));
        let checks: Vec<Vec<Check>> =
            bundles.par_iter().map(|(group, rows)| check_games(group, rows, &solvers)).collect();
        for (row, check) in bundles.iter().flat_map(|(_, rows)| *rows).zip(checks.into_iter().flatten()) {
            self.record(row, check);
        }
    }

    fn solutions(&mut self, results: &Results) -> Result<()> {
        // A puzzle is found by its name and the hash of its stored text, so an edit to either loses it.
        let texts = results.puzzles()?;
        let parsed = texts.iter().filter_map(|row| Some((&*row.filename, row.text.parse::<Puzzle>().ok()?)));
        let puzzles = HashMap::<_, _>::from_iter(parsed.map(|(name, puzzle)| (name, (puzzle.content_hash(), puzzle))));
        let check = |row: &Row<SliderRecord>| {
            let found = puzzles.get(&*row.game.filename).filter(|(hash, _)| **hash == *row.game.puzzle);
            check_solution(row, found.map(|(_, puzzle)| puzzle))
        };
        let mut checks: Vec<Check> = results.slider.par_iter().map(check).collect();

        let mut shortest = HashMap::<&str, u64>::new();
        for (row, _) in results.slider.iter().zip(&checks).filter(|(_, check)| matches!(check, Check::Confirmed)) {
            let length = row.game.length.unwrap_or(u64::MAX);
            shortest.entry(&row.game.puzzle).and_modify(|known| *known = length.min(*known)).or_insert(length);
        }
        for (row, check) in results.slider.iter().zip(&mut checks) {
            let claims_more = |&&known: &&u64| {
                row.outcome == Outcome::Unsolvable || row.game.optimal && row.game.length > Some(known)
            };
            if let Some(known) =
                shortest.get(&*row.game.puzzle).filter(claims_more).filter(|_| !matches!(check, Check::Differs(_)))
            {
                *check =
                    Check::Differs(format!("its proof is wrong, since another row solves the puzzle in {known} moves"));
            }
        }
        results.slider.iter().zip(checks).for_each(|(row, check)| self.record(row, check));
        Ok(())
    }
}

fn same<T: PartialEq + Debug>(column: &str, stored: Option<T>, found: Option<T>) -> Result<(), String> {
    let show = |value: &Option<T>| value.as_ref().map_or("null".into(), |value| format!("{value:?}"));
    if stored == found {
        Ok(())
    } else {
        Err(format!("`{column}` is {}, but replaying gives {}", show(&stored), show(&found)))
    }
}

fn same_game(stored: &Game2048Record, score: u64, max_tile: u64, moves: Option<u64>) -> Result<(), String> {
    same("score", Some(stored.score), Some(score))?;
    same("max_tile", Some(stored.max_tile), Some(max_tile))?;
    same("moves", stored.moves, moves)
}

fn check_games(group: &Group<Game2048Record>, rows: &[&Row<Game2048Record>], solvers: &Solvers) -> Vec<Check> {
    let spec = &group.spec;
    let mut checks = Vec::from_iter(rows.iter().map(|row| match &row.game.actions {
        Some(actions) => replay(row, actions).into(),
        None if spec.is_self_reported() => Check::Impossible("self-reported"),
        None if row.outcome != Outcome::Finished => Check::Impossible("ended early, without stored moves"),
        None => Check::Impossible("played by a solver or solver version that this build lacks"),
    }));
    let again = Vec::from_iter(
        (0..rows.len()).filter(|&index| rows[index].game.actions.is_none() && rows[index].outcome == Outcome::Finished),
    );
    let entry = solvers
        .find::<Game2048>(&spec.solver)
        .ok()
        .filter(|entry| !again.is_empty() && entry.description.version == spec.version);
    let written = spec.params.0.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    let ready = entry.and_then(|entry| (entry.prepare)(&entry.description.resolve(&written).ok()?, Path::new("")).ok());
    if let Some(ready) = ready {
        let seeds = Vec::from_iter(again.iter().map(|&index| rows[index].game.seed));
        ready.engine.run(&seeds, Limits::default(), &Cancel::default(), &mut |place, found| {
            let row = rows[again[place]];
            let game = same_game(&row.game, found.record.score, found.record.max_tile, found.record.moves);
            let counts =
                same("expanded", row.expanded, found.expanded).and(same("generated", row.generated, found.generated));
            checks[again[place]] = game.and(counts).into();
        });
    }
    checks
}

fn replay(row: &Row<Game2048Record>, actions: &str) -> Result<(), String> {
    let mut game = Game::new(row.game.seed);
    for direction in Direction::parse_all(actions)? {
        if !game.play(direction) {
            return Err(format!("move {} is {direction}, which is illegal", game.moves() + 1));
        }
    }
    if row.outcome == Outcome::Finished && !game.board().is_dead() {
        return Err("the game is not over after its last move".into());
    }
    same_game(&row.game, game.score(), game.board().max_tile().into(), Some(game.moves()))
}

fn check_solution(row: &Row<SliderRecord>, puzzle: Option<&Puzzle>) -> Check {
    let (record, Some(puzzle)) = (&row.game, puzzle) else {
        return Check::Differs("puzzles.parquet lacks its puzzle".into());
    };
    let replay = |moves: &str| {
        same("length", record.length, Some(scoring::replay(puzzle, moves)?))?;
        same("rows", Some(record.rows), Some(puzzle.rows() as u64))?;
        same("cols", Some(record.cols), Some(puzzle.cols() as u64))?;
        same("tiles", Some(record.tiles), Some(puzzle.sources().len() as u64))
    };
    match (row.outcome, &record.moves) {
        (Outcome::Solved, moves) => replay(moves.as_deref().unwrap_or("")).into(),
        (_, None) if record.length.is_none() => Check::Impossible("no solution to replay"),
        (outcome, _) => Check::Differs(format!("it has a solution, but its outcome is {outcome}")),
    }
}
