//! The least that a game can be, for tests: one throw of a die for each seed.

use serde::{Deserialize, Serialize};

use crate::analysis::{Contest, Group, Ranking, Verifiable, Verification, same};
use crate::domain::{
    Attempt, Domain, Done, Engine, GameInfo, Input, InputColumns, Key, Measure, Objective, Outcome,
    Ready, Record, Registry, Runnable, Settings, SolverEntry, record,
};
use crate::experiment::{Configurable, Fault, MAX_TRIALS, Plan, Section, count};
use crate::report::{self, Chapter, Reported, comparison};
use crate::search::{Limits, SPREAD};
use crate::store::GameResults;
use crate::{Cancel, Description, Param, Params, Result};

#[derive(Clone, Copy, Debug)]
pub struct Toy;

record! {
    Own, ToyRow;
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct ToyRecord {
        pub seed: u64,
        pub pips: u64,
    }
}

#[derive(Serialize, Deserialize)]
struct ToySettings {
    throws: u64,
}

#[derive(Clone)]
pub struct Throw {
    pub seed: u64,
}

impl Input for Throw {
    fn name(&self) -> Key<'_> {
        Key::Seed(self.seed)
    }

    fn contents(&self) -> Vec<u8> {
        self.seed.to_le_bytes().into()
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

impl Engine<Toy> for Die {
    fn run(&self, inputs: &[Throw], _: Limits, _: &Cancel, done: Done<Toy>) {
        for (index, &Throw { seed }) in inputs.iter().enumerate() {
            let record = ToyRecord {
                seed,
                pips: self.pips(seed),
            };
            done(index, Attempt::new(Ok(Outcome::Finished), record).unwrap());
        }
    }
}

pub fn built_in() -> Registry<Toy> {
    Registry::new([SolverEntry {
        description: Description::new("die", "").param(Param::integer("sides", 6, 1..=1000)),
        prepare: Box::new(|params, _| Ok(Ready::new(Die::new(params)))),
    }])
}

impl Domain for Toy {
    fn info(&self) -> &'static GameInfo {
        &GameInfo {
            key: "toy",
            title: "Dice",
            trial: "throw",
            success: Outcome::Finished,
            has_hard_inputs: false,
            columns: ToyRecord::COLUMNS,
            input: InputColumns {
                name: None,
                hash: None,
                seed: Some("seed"),
            },
            play: &["pips"],
            measures: &[],
            inputs_table: None,
            self_reporting_protocol: None,
        }
    }

    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64> {
        ToySettings::deserialize(settings).map(|settings| settings.throws)
    }

    fn objective(&self, _: &Settings) -> Objective {
        Objective::mean_of(Measure::progress("pips"))
    }
}

impl Runnable for Toy {
    const GAME: &'static Self = &Self;
    type Input = Throw;
    type Record = ToyRecord;
    type Player = ();

    fn identify(throw: &Throw, record: &mut ToyRecord) {
        record.seed = throw.seed;
    }
}

impl Configurable for Toy {
    const STARTER: &'static str = "toy: { solvers: [{ solver: die }] }\n";

    fn read_section(mut section: Section<Self>) -> Result<Plan<Self>, Fault> {
        let throws = count(section.take("throws"), "throws", 1..=MAX_TRIALS)?.unwrap_or(10);
        section.read_solvers()?;
        let variants = section.variants(throws)?;
        let inputs = (0..throws).map(|seed| Throw { seed });
        section.plan(ToySettings { throws }, variants, inputs)
    }
}

impl Verifiable for Toy {
    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        for group in Group::all(results) {
            for &row in group.rows.iter() {
                let pips = Die::new(&group.spec.params).pips(row.seed());
                verification.record(
                    results,
                    row,
                    same("pips", Some(row.pips()), Some(pips)).into(),
                );
            }
        }
        Ok(())
    }
}

impl Reported for Toy {
    fn report_files(&self) -> &'static [&'static str] {
        &[]
    }

    fn chapter(&self, _: GameResults, ranking: &Ranking, _: &Contest) -> Chapter {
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
    let rows_of_run = |run| results.stored.rows().filter(|row| row.run() == run).count();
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
