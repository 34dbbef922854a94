//! 2048 as the harness sees it: a trial is the game of one seed.

use serde::Deserialize;

use super::record::{
    ACTIONS, DEPTH, MAX_TILE, MEASURES, MOVES, OBJECTIVE, PROPAGATION, SCHEMA, SCORE, SEED,
};
use super::section;
use super::{engine, examine, protocols, replay, report, self_reports, verify};
use crate::analysis::{Contest, Group, Ranking, Verification};
use crate::domain::{
    Domain, GameInfo, Key, Objective, Outcome, Protocol, Row, Schema, Settings, SolverEntry, Values,
};
use crate::experiment::evaluation::Evaluation;
use crate::experiment::{Fault, Plan, ProgramKey, Section, Seeds};
use crate::report::Chapter;
use crate::report::replay::{Replay, ReplayOptions};
use crate::search::ParamValue;
use crate::store::GameResults;
use crate::{Params, Result};

#[derive(Debug)]
pub struct Game2048;

impl Domain for Game2048 {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "game2048",
            title: "2048",
            trial: "game",
            success: Outcome::Finished,
            has_seeds: true,
            has_hard_inputs: false,
            measures: MEASURES,
            max_states: None,
            has_moves: true,
            replay_flag: Some("--seed"),
            report_files: &[report::CSV_FILE],
            starter: include_str!("starter.yaml"),
        }
    }

    fn built_in_solvers(&self) -> Vec<SolverEntry> {
        engine::built_in()
    }

    fn protocols(&self) -> &'static [Protocol] {
        protocols::ALL
    }

    fn program_keys(&self) -> &'static [ProgramKey] {
        protocols::KEYS
    }

    fn python_adapter(&self) -> Option<&'static str> {
        Some(include_str!("protocols/adapter.py"))
    }

    fn read_section(&self, section: Section) -> Result<Plan, Fault> {
        section::read(section)
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        Seeds::deserialize(settings).map(|seeds| seeds.runs)
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn describe(&self, params: &Params, values: &mut Values) {
        let depth = match params.get("depth") {
            Some(&ParamValue::Integer(depth)) => depth.try_into().ok(),
            _ => None,
        };
        let propagation = params
            .get("propagation")
            .map(|value| value.to_string().to_lowercase());
        values.set(DEPTH, depth);
        values.set(PROPAGATION, propagation.map(Into::into));
    }

    fn input_name<'a>(&self, row: &'a Row) -> Key<'a> {
        Key::Seed(row.get(SEED))
    }

    fn objective(&self, _: &Settings) -> Objective {
        Objective::mean_of(OBJECTIVE)
    }

    fn score(&self, row: &Row) -> Option<f64> {
        Some(row.get(SCORE) as f64)
    }

    /// Where moves are not stored, games that end alike after as many moves are taken to be equal.
    fn played_alike(&self, a: &Row, b: &Row) -> bool {
        let ending = |row: &Row| (row.get(SCORE), row.get(MAX_TILE), row.get(MOVES));
        let actions = a.get(ACTIONS).zip(b.get(ACTIONS));
        ending(a) == ending(b) && actions.is_none_or(|(a, b)| a == b)
    }

    fn verify(
        &self,
        results: GameResults,
        sample: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        verify::games(results, sample, verification);
        Ok(())
    }

    fn warnings(&self, group: &Group) -> Vec<String> {
        if group.is_self_reported() {
            self_reports::warnings(group)
        } else {
            Vec::new()
        }
    }

    fn report(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        report::chapter(results, ranking, contest)
    }

    fn replay(
        &self,
        _: GameResults,
        group: &Group,
        row: &Row,
        options: &ReplayOptions,
    ) -> Result<Replay> {
        replay::on_request(group, row, options)
    }

    fn evaluation(&self) -> Option<&'static Evaluation> {
        Some(&examine::EVALUATION)
    }
}
