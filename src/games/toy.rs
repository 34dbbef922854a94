//! The least that a game can be, for tests: one throw of a die for each seed.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::analysis::{Contest, Group, Ranking, Verification, same};
use crate::domain::{
    Attempt, Domain, Done, Engine, Field, GameInfo, Input, Key, Measure, Objective, Outcome, Ready,
    Row, Schema, Settings, SolverEntry, Values,
};
use crate::experiment::{Fault, MAX_TRIALS, Plan, Section, count};
use crate::report::{self, Chapter, comparison};
use crate::search::{Limits, SPREAD};
use crate::store::GameResults;
use crate::{Cancel, Description, Param, Params, Result};

pub const SEED: Field<u64> = Field::new(0, "seed");
pub const PIPS: Field<u64> = Field::new(1, "pips");
static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::new("toy").with(SEED).with(PIPS));

#[derive(Debug)]
pub struct Toy;

#[derive(Serialize, Deserialize)]
struct ToySettings {
    throws: u64,
}

pub struct Throw {
    pub seed: u64,
}

impl Input for Throw {
    fn contents(&self) -> Vec<u8> {
        self.seed.to_le_bytes().into()
    }

    fn identify(&self, values: &mut Values) {
        values.set(SEED, self.seed);
    }
}

struct Die {
    sides: u64,
}

impl Die {
    fn new(params: &Params) -> Self {
        Self {
            sides: params.integer("sides") as u64,
        }
    }

    fn pips(&self, seed: u64) -> u64 {
        1 + (seed.wrapping_mul(SPREAD) >> 32) % self.sides
    }
}

impl Engine for Die {
    fn run(&self, inputs: &[Arc<dyn Input>], _: Limits, _: &Cancel, done: Done) {
        for (index, input) in inputs.iter().enumerate() {
            let mut values = SCHEMA.blank();
            values.set(PIPS, self.pips(input.downcast::<Throw>().seed));
            done(index, Attempt::new(Ok(Outcome::Finished), values).unwrap());
        }
    }
}

impl Domain for Toy {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "toy",
            title: "Dice",
            trial: "throw",
            success: Outcome::Finished,
            has_seeds: true,
            has_hard_inputs: false,
            measures: &[],
            max_states: None,
            has_moves: false,
            replay_flag: None,
            report_files: &[],
            starter: "toy: { solvers: [{ solver: die }] }\n",
        }
    }

    fn built_in_solvers(&self) -> Vec<SolverEntry> {
        vec![SolverEntry {
            description: Description::new("die", "").param(Param::integer("sides", 6, 1..=1000)),
            prepare: Arc::new(|params, _| Ok(Ready::new(Die::new(params)))),
        }]
    }

    fn read_section(&self, mut section: Section) -> Result<Plan, Fault> {
        let throws = count(section.take("throws"), "throws", 1..=MAX_TRIALS)?.unwrap_or(10);
        section.read_solvers()?;
        let variants = section.variants(throws)?;
        let inputs = (0..throws).map(|seed| Throw { seed });
        section.plan(ToySettings { throws }, variants, inputs)
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        ToySettings::deserialize(settings).map(|settings| settings.throws)
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn input_name<'a>(&self, row: &'a Row) -> Key<'a> {
        Key::Seed(row.get(SEED))
    }

    fn objective(&self, _: &Settings) -> Objective {
        Objective::mean_of(Measure::progress(PIPS.name))
    }

    fn score(&self, row: &Row) -> Option<f64> {
        Some(row.get(PIPS) as f64)
    }

    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        for group in Group::all(results) {
            for row in group.rows {
                let pips = Die::new(&group.spec.params).pips(row.get(SEED));
                let check = same(PIPS.name, Some(row.get(PIPS)), Some(pips));
                verification.record(self, row, check.into());
            }
        }
        Ok(())
    }

    fn report(&self, _: GameResults, ranking: &Ranking, _: &Contest) -> Chapter {
        let ranked = ranking.best_first();
        let table = report::ranking::table(ranking, &ranked, |standing| standing);
        let mut chapter = Chapter::default();
        chapter.body.section("Dice");
        chapter.body.table("Throws", "", table.build());
        comparison::add_all_pairs(&mut chapter.body, ranking);
        chapter
    }
}

#[test]
fn a_new_game_is_run_resumed_compared_verified_and_reported() {
    use crate::testing::Scratch;
    use crate::{CompareOptions, Results, Verdict};

    let scratch = Scratch::new();
    scratch.run("toy: { throws: 20, solvers: [{ solver: die, sides: [6, 20] }] }");
    scratch.run("toy: { throws: 30, solvers: [{ solver: die, sides: [6, 20] }] }");
    let results = Results::open(scratch.results()).unwrap();
    let rows_of_run = |run| results.rows().filter(|row| row.run == run).count();
    assert_eq!([0, 1].map(rows_of_run), [40, 20]);

    let comparison = results
        .compare("die", "die(sides=20)", &CompareOptions::default())
        .unwrap();
    assert_eq!(comparison.verdict(), Verdict::Better);
    assert!(
        comparison
            .to_string()
            .contains("B is better than A in pips")
    );
    let verification = results.verify(None).unwrap();
    assert_eq!(
        (verification.confirmed, verification.differences.len()),
        (60, 0)
    );

    let page = scratch.report(&results);
    assert!(page.contains("Dice: die(sides=20) is best."), "{page}");
    assert!(page.contains("Mean pips, B − A"), "{page}");
}
