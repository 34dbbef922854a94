//! Tile-Slider as the harness sees it: a trial is one puzzle.

use serde::Deserialize;

use super::record::{
    FILENAME, LENGTH, MEASURES, MOVES, PUZZLE, PUZZLES_SCHEMA, SCHEMA, SOLUTION_LENGTH,
};
use super::scoring::DEFAULT_PENALTY;
use super::section::{self, SliderSettings};
use super::{engine, examine, protocols, replay, report, solvers, verify};
use crate::Result;
use crate::analysis::{Contest, Group, Ranking, Verification};
use crate::domain::{
    Domain, Failure, GameInfo, Key, Measure, Objective, Outcome, Protocol, Row, Schema, Settings,
    SolverEntry,
};
use crate::experiment::evaluation::Evaluation;
use crate::experiment::{Fault, Plan, ProgramKey, Section};
use crate::report::Chapter;
use crate::report::replay::{Replay, ReplayOptions};
use crate::store::GameResults;

#[derive(Debug)]
pub struct Slider;

impl Domain for Slider {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "slider",
            title: "Tile-Slider",
            trial: "puzzle",
            success: Outcome::Solved,
            has_seeds: false,
            has_hard_inputs: true,
            measures: MEASURES,
            max_states: Some(solvers::MAX_STATES),
            has_moves: false,
            replay_flag: Some("--puzzle"),
            report_files: &[report::CSV_FILE, report::SUBMISSION_FILE],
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
        &[ProgramKey::ACTIONS]
    }

    fn python_adapter(&self) -> Option<&'static str> {
        Some(include_str!("adapter.py"))
    }

    fn read_section(&self, section: Section) -> Result<Plan, Fault> {
        section::read(section)
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        SliderSettings::deserialize(settings).map(|settings| settings.puzzles)
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn inputs_schema(&self) -> Option<&Schema> {
        Some(&PUZZLES_SCHEMA)
    }

    fn input_name<'a>(&self, row: &'a Row) -> Key<'a> {
        Key::Text(row.get(FILENAME))
    }

    fn input_identity<'a>(&self, row: &'a Row) -> Key<'a> {
        Key::Text(row.get(PUZZLE))
    }

    fn objective(&self, settings: &Settings) -> Objective {
        let settings = SliderSettings::deserialize(settings).expect("`input_count` has read them");
        let measure = Measure {
            name: "challenge score".into(),
            is_squared: true,
            failure: Failure::Penalty {
                stated: settings.penalty as f64,
                safe: DEFAULT_PENALTY as f64,
            },
            ..SOLUTION_LENGTH
        };
        Objective {
            is_total: true,
            ..Objective::mean_of(measure)
        }
    }

    fn score(&self, row: &Row) -> Option<f64> {
        row.get(LENGTH).map(|length| (length as f64).powi(2))
    }

    fn played_alike(&self, a: &Row, b: &Row) -> bool {
        a.get(MOVES) == b.get(MOVES)
    }

    /// Solutions are quick to replay, so there is no sampling.
    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        verify::solutions(results, verification)
    }

    fn report(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        report::chapter(results, ranking, contest)
    }

    fn replay(
        &self,
        results: GameResults,
        group: &Group,
        row: &Row,
        _: &ReplayOptions,
    ) -> Result<Replay> {
        replay::on_request(results, group, row)
    }

    fn evaluation(&self) -> Option<&'static Evaluation> {
        Some(&examine::EVALUATION)
    }
}
