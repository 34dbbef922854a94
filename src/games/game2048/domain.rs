//! 2048 as the harness sees it: a trial is the game of one seed.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::play::Player;
use super::record::{Game2048Record, MEASURES, OBJECTIVE};
use super::rules::game::Setup;
use super::section::Game2048Settings;
use super::{protocols, self_reports};
use crate::Params;
use crate::domain::{
    Domain, GameInfo, InputColumns, Objective, Outcome, Record, Runnable, Settings, StoredRow,
};
use crate::search::ParamValue;

#[derive(Clone, Copy, Debug)]
pub struct Game2048;

impl Domain for Game2048 {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "game2048",
            title: "2048",
            trial: "game",
            success: Outcome::Finished,
            has_hard_inputs: false,
            columns: Game2048Record::COLUMNS,
            input: InputColumns {
                name: None,
                hash: None,
                seed: Some("seed"),
            },
            play: &["score", "max_tile", "moves", "actions"],
            measures: MEASURES,
            inputs_table: None,
            self_reporting_protocol: Some(protocols::OUTPUT_TXT),
        }
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        Game2048Settings::deserialize(settings).map(|settings| settings.seeds.runs)
    }

    fn objective(&self, settings: &Settings) -> Objective {
        let size = Game2048Settings::deserialize(settings)
            .ok()
            .and_then(|own| own.size);
        Objective {
            rules: size.map(|size| format!("the rules for {size}")),
            ..Objective::mean_of(OBJECTIVE)
        }
    }

    fn warnings(&self, label: &str, rows: &[StoredRow], _: &Objective) -> Vec<String> {
        self_reports::warnings(label, rows)
    }
}

impl Runnable for Game2048 {
    const GAME: &'static Self = &Self;
    type Input = Setup;
    type Record = Game2048Record;
    type Player = Box<dyn Player>;

    fn identify(setup: &Setup, record: &mut Game2048Record) {
        record.seed = setup.seed;
        record.size = setup.size.if_small().map(|size| size.to_string().into());
    }

    fn describe(params: &Params, record: &mut Game2048Record) {
        record.depth = match params.get("depth") {
            Some(&ParamValue::Integer(depth)) => depth.try_into().ok(),
            _ => None,
        };
        record.propagation = params.get("propagation").map(shared_text);
    }
}

/// In lower case. A million rows hold the usual two words once.
fn shared_text(propagation: &ParamValue) -> Arc<str> {
    static USUAL: LazyLock<[Arc<str>; 2]> = LazyLock::new(|| ["max", "avg"].map(Arc::from));
    let text = propagation.to_string().to_lowercase();
    let usual = USUAL.iter().find(|usual| ***usual == text);
    usual.map_or_else(|| text.into(), Arc::clone)
}
