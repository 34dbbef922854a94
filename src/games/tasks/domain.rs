//! Tasks as the harness sees them.

use std::sync::Arc;

use serde::Deserialize;

use super::record::TaskRecord;
use super::report;
use super::settings::TaskSettings;
use super::task::Task;
use crate::Result;
use crate::analysis::{Check, Verifiable, Verification};
use crate::domain::{
    Domain, Failure, GameInfo, InputColumns, Measure, Objective, Outcome, Reading, Record, RowOf,
    Runnable, Settings, StoredRow, Unit,
};
use crate::store::GameResults;

#[derive(Clone, Copy, Debug)]
pub struct Tasks;

impl Domain for Tasks {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "tasks",
            title: "Tasks",
            trial: "trial",
            success: Outcome::Finished,
            has_hard_inputs: true,
            columns: TaskRecord::COLUMNS,
            input: InputColumns {
                name: Some("instance"),
                hash: Some("instance_hash"),
                seed: Some("seed"),
            },
            play: &["score", "answer"],
            measures: &[],
            inputs_table: None,
            self_reporting_protocol: None,
        }
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        TaskSettings::deserialize(settings).map(|settings| settings.input_count())
    }

    fn objective(&self, settings: &Settings) -> Objective {
        let settings = TaskSettings::deserialize(settings).expect("`input_count` has read them");
        // Contest scorers print 0 for a wrong answer.
        let is_zero_suspect = settings.check.is_some()
            && !settings.maximize
            && settings.failed_score.is_none()
            && settings.par.is_none();
        Objective {
            rules: None,
            suspect_score: is_zero_suspect.then_some(0.0),
            is_total: false,
            disqualifies: settings.disqualifies(),
            answer_column: Some("answer"),
            checker: settings.check,
            features: settings.features,
            anytime_limit: settings.anytime_limit,
            measure: Measure {
                column: "score".into(),
                name: settings.objective.into(),
                reading: Reading::Value,
                higher_is_better: Some(settings.maximize),
                unit: settings.par.map_or(Unit::Plain, |_| Unit::Seconds),
                failure: settings.par.map_or(Failure::Worst, Failure::Par),
            },
        }
    }

    fn warnings(&self, label: &str, rows: &[StoredRow], objective: &Objective) -> Vec<String> {
        report::overruled_claims(label, rows, &objective.measure)
            .into_iter()
            .collect()
    }
}

impl Runnable for Tasks {
    const GAME: &'static Self = &Self;
    type Input = Task;
    type Record = TaskRecord;
    type Player = ();

    fn identify(task: &Task, record: &mut TaskRecord) {
        let instance = task.instance.as_ref();
        record.instance = instance.map(|instance| Arc::clone(&instance.name));
        record.instance_hash = instance.map(|instance| Arc::clone(&instance.hash));
        record.seed = task.seed;
    }

    /// An invalid row has an answer only if a known one refuted it.
    fn is_judged_alike(task: &Task, row: &RowOf<Self>) -> bool {
        let answer = row.game.answer.as_deref();
        answer
            .is_none_or(|answer| task.refute(answer).is_some() == (row.outcome == Outcome::Invalid))
    }
}

impl Verifiable for Tasks {
    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        for row in results.table.rows() {
            verification.record(
                results,
                row,
                Check::Impossible("only its checker can judge a task"),
            );
        }
        Ok(())
    }
}
