//! Tasks as the harness sees them.

use serde::Deserialize;

use super::record::{INSTANCE, INSTANCE_HASH, SCHEMA, SCORE, SEED};
use super::section::{self, TaskSettings};
use super::{engine, report, twins};
use crate::Result;
use crate::analysis::{Check, Contest, Group, Ranking, Verification};
use crate::domain::{
    Domain, Failure, GameInfo, Key, Measure, Objective, Outcome, Protocol, Row, Schema, Settings,
    SolverEntry, Unit,
};
use crate::experiment::{Fault, Plan, Section};
use crate::report::Chapter;
use crate::store::GameResults;

#[derive(Debug)]
pub struct Tasks;

impl Domain for Tasks {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "tasks",
            title: "Tasks",
            trial: "trial",
            success: Outcome::Finished,
            has_seeds: true,
            has_hard_inputs: true,
            measures: &[],
            max_states: None,
            has_moves: false,
            replay_flag: None,
            report_files: &[report::CSV_FILE],
            starter: include_str!("starter.yaml"),
        }
    }

    fn built_in_solvers(&self) -> Vec<SolverEntry> {
        Vec::new()
    }

    fn protocols(&self) -> &'static [Protocol] {
        engine::PROTOCOLS
    }

    fn read_section(&self, section: Section) -> Result<Plan, Fault> {
        section::read(section)
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        TaskSettings::deserialize(settings).map(|settings| settings.input_count())
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn input_name<'a>(&self, row: &'a Row) -> Key<'a> {
        key(row.get(INSTANCE).map(|name| &**name), row)
    }

    fn input_identity<'a>(&self, row: &'a Row) -> Key<'a> {
        key(self.instance(row), row)
    }

    fn instance<'a>(&self, row: &'a Row) -> Option<&'a str> {
        row.get(INSTANCE_HASH).map(|hash| &**hash)
    }

    fn objective(&self, settings: &Settings) -> Objective {
        let settings = TaskSettings::deserialize(settings).expect("`input_count` has read them");
        // Contest scorers print 0 for a wrong answer.
        let is_zero_suspect =
            settings.check.is_some() && !settings.maximize && settings.failed_score.is_none();
        Objective {
            suspect_score: is_zero_suspect.then_some(0.0),
            is_total: false,
            checker: settings.check,
            measure: Measure {
                column: SCORE.name.into(),
                name: settings.objective.into(),
                is_squared: false,
                higher_is_better: Some(settings.maximize),
                unit: Unit::Plain,
                failure: Failure::Worst,
            },
        }
    }

    fn score(&self, row: &Row) -> Option<f64> {
        row.get(SCORE)
    }

    fn played_alike(&self, a: &Row, b: &Row) -> bool {
        a.get(SCORE) == b.get(SCORE)
    }

    fn separate_twins(&self, rows: &mut [Row]) {
        twins::separate(rows);
    }

    fn warnings(&self, group: &Group) -> Vec<String> {
        report::overruled_claims(group).into_iter().collect()
    }

    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        for row in results.rows {
            verification.record(
                self,
                row,
                Check::Impossible("a task's answer is not stored"),
            );
        }
        Ok(())
    }

    fn report(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        report::chapter(results, ranking, contest)
    }
}

fn key<'a>(instance: Option<&'a str>, row: &Row) -> Key<'a> {
    match instance {
        Some(instance) => Key::TextAndSeed(instance, row.get(SEED)),
        None => Key::Seed(row.get(SEED)),
    }
}
