//! Tile-Slider as the harness sees it: a trial is one puzzle.

use std::sync::Arc;

use polars::prelude::DataFrame;
use serde::Deserialize;

use super::dataset::NamedPuzzle;
use super::record::{MEASURES, SOLUTION_LENGTH, SliderRecord};
use super::scoring::DEFAULT_PENALTY;
use super::section::SliderSettings;
use super::stored_puzzles;
use crate::domain::{
    Domain, Failure, GameInfo, Input, InputColumns, Key, Measure, Objective, Outcome, Reading,
    Record, Runnable, Settings,
};

#[derive(Clone, Copy, Debug)]
pub struct Slider;

impl Domain for Slider {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "slider",
            title: "Tile-Slider",
            trial: "puzzle",
            success: Outcome::Solved,
            has_hard_inputs: true,
            columns: SliderRecord::COLUMNS,
            input: InputColumns {
                name: Some("filename"),
                hash: Some("puzzle"),
                seed: None,
            },
            play: &["moves"],
            measures: MEASURES,
            inputs_table: Some("puzzles"),
            self_reporting_protocol: None,
        }
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        SliderSettings::deserialize(settings).map(|settings| settings.puzzles)
    }

    fn objective(&self, settings: &Settings) -> Objective {
        let settings = SliderSettings::deserialize(settings).expect("`input_count` has read them");
        let measure = Measure {
            name: "challenge score".into(),
            reading: Reading::Square,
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
}

impl Runnable for Slider {
    const GAME: &'static Self = &Self;
    type Input = Arc<NamedPuzzle>;
    type Record = SliderRecord;
    type Player = ();

    fn identify(named: &Arc<NamedPuzzle>, record: &mut SliderRecord) {
        record.filename = Arc::clone(&named.name);
        record.puzzle = Arc::clone(&named.hash);
        record.rows = named.puzzle.rows() as u64;
        record.cols = named.puzzle.cols() as u64;
        record.tiles = named.puzzle.sources().len() as u64;
    }

    fn inputs_table(puzzles: &[Arc<NamedPuzzle>]) -> DataFrame {
        stored_puzzles::to_frame(puzzles)
    }
}

impl Input for Arc<NamedPuzzle> {
    fn name(&self) -> Key<'_> {
        Key::Text(&self.name)
    }

    fn contents(&self) -> Vec<u8> {
        self.hash.as_bytes().into()
    }

    fn case(&self) -> Option<&str> {
        Some(&self.hash)
    }

    fn effort(&self) -> f64 {
        let cells = self.puzzle.rows() * self.puzzle.cols();
        (cells * self.puzzle.sources().len().pow(3)) as f64
    }
}
