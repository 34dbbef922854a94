//! What the unit tests share.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::domain::{Domain, Registry, Row, RowOf, Runnable};
use crate::experiment::{Configurable, ExperimentFile, Plan};
use crate::games::toy::Toy;
use crate::store::{Manifest, StoredResults, frame_of};
use crate::{Experiment, Results, RunOptions, Solvers};

#[track_caller]
pub fn experiment(yaml: &str) -> Experiment {
    Experiment::from_yaml(yaml, &Solvers::built_in()).unwrap()
}

pub fn games() -> Vec<&'static dyn Domain> {
    Solvers::built_in().domains()
}

/// The plan of an experiment that has only one game's section.
#[track_caller]
pub fn plan<G: Configurable>(yaml: &str, solvers: &Registry<G>) -> Plan<G> {
    let file = ExperimentFile::<Plan<G>>::parse(
        yaml.into(),
        "e.yaml".as_ref(),
        &[solvers],
        Default::default(),
    );
    *file.unwrap().plans.remove(0)
}

pub fn toy_rows(results: &Results) -> Vec<RowOf<Toy>> {
    Row::all_of(results.stored.rows())
}

/// Results that are in no folder.
pub fn made_up<G: Runnable>(manifest: &Manifest, rows: &[RowOf<G>]) -> Results {
    let frames = [(G::GAME.info().key, frame_of(rows.iter().cloned()))].into();
    Results::new(StoredResults::new(
        "folder".into(),
        manifest.clone(),
        &games(),
        frames,
    ))
}

/// A folder for one experiment's results and report.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn results(&self) -> PathBuf {
        self.0.path().join("results")
    }

    pub fn options(&self) -> RunOptions {
        RunOptions {
            results: Some(self.results()),
            ..RunOptions::default()
        }
    }

    #[track_caller]
    pub fn run(&self, yaml: &str) -> Results {
        experiment(yaml).run(&self.options()).unwrap()
    }

    /// Writes the report, and returns its Markdown.
    pub fn report(&self, results: &Results) -> String {
        let folder = self.0.path().join("report");
        results.write_report(&folder).unwrap();
        std::fs::read_to_string(folder.join("README.md")).unwrap()
    }
}

/// The same `cases` inputs on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` ask for
/// others.
pub fn seeded(cases: u32) -> Config {
    let asked = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() {
            asked.cases
        } else {
            cases
        },
        rng_seed: if asked.rng_seed == RngSeed::Random {
            RngSeed::Fixed(2048)
        } else {
            asked.rng_seed
        },
        failure_persistence: None,
        ..asked
    }
}

/// `sample` with a few stretches replaced, or wholly random text.
pub fn mangled(sample: &'static str) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r#"[0-9 ,;.#=()"/\t\n\[\]UDLRa-]{0,3}"#,
        "[0-9]{1,21}",
        "(?s).{0,2}"
    ];
    let edited =
        prop::collection::vec((any::<Index>(), 0..4usize, piece), 0..4).prop_map(move |edits| {
            let mut text: Vec<char> = sample.chars().collect();
            for (place, cut, piece) in edits {
                let start = place.index(text.len() + 1);
                text.splice(start..(start + cut).min(text.len()), piece.chars());
            }
            text.into_iter().collect()
        });
    prop_oneof![9 => edited, 1 => "(?s).{0,80}"]
}
