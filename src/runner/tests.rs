use std::process::{Command, Stdio};
use std::sync::Arc;

use rustix::process::{Signal, getpid, kill_process};

use super::pending::TrialCounts;
use super::*;
use crate::domain::{Done, Engine, Outcome};
use crate::experiment::{Plan, Played, Schedule, Variant};
use crate::games::toy::{self, Throw, Toy, ToyRecord};
use crate::search::Limits;
use crate::testing::{Scratch, experiment, games, plan, toy_rows};
use crate::{Experiment, Results};

const FOUR_DICE: &str =
    "toy: { throws: 40, solvers: [{ solver: die, sides: [100, 2, 1000, 10] }] }";
const ROUND_SIZE: usize = 10;

/// Each round is the next few inputs, for all but the worst variant of the round before.
struct Knockout;

impl Schedule<Toy> for Knockout {
    fn next_round(
        &self,
        plan: &Plan<Toy>,
        earlier_rounds: &[Vec<Played<Toy>>],
    ) -> Vec<Trials<Toy>> {
        let variants = match earlier_rounds.last() {
            None => plan.variants.clone(),
            Some(last) => {
                let mut ranked: Vec<_> = last.iter().collect();
                ranked.sort_by_key(|played| {
                    played
                        .results
                        .iter()
                        .filter_map(|own| own.score.value())
                        .sum::<f64>() as u64
                });
                ranked[1..]
                    .iter()
                    .map(|played| played.trials.variant.clone())
                    .collect()
            }
        };
        let inputs = plan.inputs.iter().skip(ROUND_SIZE * earlier_rounds.len());
        let inputs: Arc<[_]> = inputs.take(ROUND_SIZE).cloned().collect();
        let trials = |variant| Trials {
            variant,
            inputs: inputs.clone(),
        };
        variants.into_iter().map(trials).collect()
    }
}

fn toy_plan(yaml: &str) -> Plan<Toy> {
    plan(yaml, &toy::built_in())
}

fn experiment_of(plan: Plan<Toy>) -> Experiment {
    let mut experiment = experiment(FOUR_DICE);
    *experiment.0.plans.last_mut().unwrap() = Box::new(plan);
    experiment
}

fn knockout_plan() -> Plan<Toy> {
    Plan {
        schedule: Box::new(Knockout),
        ..toy_plan(FOUR_DICE)
    }
}

fn knockout() -> Experiment {
    experiment_of(knockout_plan())
}

/// Calls `hook` with each seed before the real engine gets it.
struct Hooked {
    engine: Arc<dyn Engine<Toy>>,
    hook: fn(u64),
}

impl Engine<Toy> for Hooked {
    fn run(&self, inputs: &[Throw], limits: Limits, cancel: &Cancel, done: Done<Toy>) {
        for input in inputs {
            (self.hook)(input.seed);
        }
        self.engine.run(inputs, limits, cancel, done);
    }

    fn batch_size(&self) -> usize {
        3
    }
}

fn with_hook(mut plan: Plan<Toy>, hook: fn(u64)) -> Experiment {
    for variant in &mut plan.variants {
        let engine = Arc::new(Hooked {
            engine: variant.engine.clone(),
            hook,
        });
        *variant = Arc::new(Variant::new(variant.spec.clone(), engine));
    }
    experiment_of(plan)
}

/// Each row, less what may differ from run to run.
fn throws(results: &Results) -> Vec<(Arc<str>, ToyRecord)> {
    toy_rows(results)
        .into_iter()
        .map(|row| (row.variant, row.game))
        .collect()
}

fn counts(experiment: &Experiment, options: &RunOptions) -> TrialCounts {
    Rounds::read(&experiment.0, options, None).unwrap().counts()
}

#[test]
fn a_schedule_gives_uneven_rows_that_verify_and_report() {
    let scratch = Scratch::new();
    knockout().run(&scratch.options()).unwrap();
    let results = Results::open(scratch.results()).unwrap();
    let verification = results.verify(None).unwrap();
    assert_eq!(
        (verification.confirmed, verification.differences),
        (100, vec![])
    );
    let page = scratch.report(&results);
    for (sides, rows) in [(2, 10), (10, 20), (100, 30), (1000, 40)] {
        assert!(
            page.lines()
                .any(|line| line.starts_with(&format!("| die(sides={sides}) |"))
                    && line.ends_with(&format!("| {rows} | 0 |"))),
            "{page}"
        );
    }
    assert!(page.contains("not every variant has every throw"), "{page}");
}

#[test]
fn a_schedule_killed_midway_resumes_to_the_same_rows() {
    const DOOMED_FOLDER: &str = "HARNESS_TEST_DOOMED_FOLDER";
    if let Some(folder) = std::env::var_os(DOOMED_FOLDER) {
        return run_until_killed(folder.into());
    }
    let scratch = Scratch::new();
    let status = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(DOOMED_FOLDER, scratch.results())
        .stdout(Stdio::null())
        .status();
    assert_eq!(status.unwrap().code(), None, "a signal ends it");

    // Two rounds are whole, and the third has three seeds of both its dice.
    let found = counts(&knockout(), &scratch.options());
    assert_eq!((found.stored(), found.left), (40 + 30 + 6, 14));
    let resumed = knockout().run(&scratch.options()).unwrap();
    assert_eq!(
        resumed.stored.rows().filter(|row| row.run() == 0).count(),
        found.stored()
    );
    let unbroken = knockout().run(&Scratch::new().options()).unwrap();
    assert_eq!(throws(&resumed), throws(&unbroken));
}

/// Stalls at seed 23, and dies once all that came before is on the disk.
fn run_until_killed(folder: PathBuf) {
    let options = RunOptions {
        results: Some(folder.clone()),
        jobs: Some(1),
        ..RunOptions::default()
    };
    let experiment = with_hook(knockout_plan(), |seed| {
        if seed == 23 {
            std::thread::sleep(std::time::Duration::from_secs(60));
        }
    });
    let mut runner = Runner::start(&experiment.0, &options, None).unwrap();
    let ended = runner.compute(&mut |progress| {
        let saved = Store::read(&folder, &games())
            .unwrap()
            .take_rows::<Toy>()
            .unwrap()
            .journalled;
        let has_stalled = progress.total == 2 * ROUND_SIZE && progress.done == 6;
        if has_stalled && saved.iter().filter(|row| row.game.seed >= 20).count() == progress.done {
            kill_process(getpid(), Signal::KILL).unwrap();
        }
    });
    panic!("it ended with {ended:?}");
}

#[test]
fn shards_share_out_one_round_at_a_time() {
    let scratch = Scratch::new();
    let (experiment, options) = (knockout(), scratch.options());
    let mut left = vec![counts(&experiment, &options).left];
    for index in [1, 2, 2, 1] {
        let mut runner =
            Runner::start(&experiment.0, &options, Some(Shard { index, count: 2 })).unwrap();
        runner.compute(&mut |_| {}).unwrap();
        left.push(counts(&experiment, &options).left);
    }
    assert_eq!(left, [40, 20, 30, 15, 20]);
    let unsharded = experiment.run(&Scratch::new().options()).unwrap();
    assert_eq!(
        throws(&experiment.run(&options).unwrap()),
        throws(&unsharded)
    );
}

#[test]
fn a_panic_in_a_batch_fails_one_trial_which_the_next_run_tries_again() {
    let scratch = Scratch::new();
    let yaml = "toy: { throws: 9, solvers: [{ solver: die }] }";
    let panicking = with_hook(toy_plan(yaml), |seed| assert_ne!(seed, 4));
    let results = panicking.run(&scratch.options()).unwrap();
    let errors = toy_rows(&results)
        .into_iter()
        .filter(|row| row.outcome == Outcome::Error);
    assert_eq!(errors.map(|row| row.game.seed).collect::<Vec<_>>(), [4]);
    assert_eq!(counts(&experiment(yaml), &scratch.options()).left, 1);
    assert_eq!(scratch.run(yaml).stored.faults(), 0);
}

#[test]
fn equal_trials_under_two_names_are_computed_once() {
    let scratch = Scratch::new();
    let twins =
        experiment("toy: { throws: 5, solvers: [{ solver: die }, { solver: die, name: twin }] }");
    let options = scratch.options();
    let mut runner = Runner::start(&twins.0, &options, None).unwrap();
    let mut computed = 0;
    runner
        .compute(&mut |progress| computed = progress.done)
        .unwrap();
    assert_eq!(
        (computed, runner.write_tables().unwrap().rows().count()),
        (5, 10)
    );
}

#[test]
fn a_failed_save_stops_the_work_and_is_no_interruption() {
    let plan = toy_plan(FOUR_DICE);
    let (round, rows) = (plan.schedule.next_round(&plan, &[]), Mutex::default());
    let mut save = |_: &[pool::Finished]| Err(crate::Error::Failed("disk full".into()));
    let ended = work(
        &[Work::boxed(&round[0], &rows)],
        &RunOptions::default(),
        false,
        &mut save,
        &mut |_| {},
    );
    assert_eq!(ended.unwrap_err().to_string(), "disk full");
}

#[test]
fn no_variant_always_comes_after_another() {
    let plan = toy_plan("toy: { throws: 600, solvers: [{ solver: die, sides: [1, 2, 3] }] }");
    let (round, rows) = (plan.schedule.next_round(&plan, &[]), Mutex::default());
    let sources: Vec<_> = round
        .iter()
        .map(|trials| Work::boxed(trials, &rows))
        .collect();
    let label_of = |job: &queue::Job| {
        let place = sources
            .iter()
            .position(|source| std::ptr::addr_eq(&**source, job.source));
        &*round[place.unwrap()].variant.spec.label
    };
    let labels: Vec<&str> = queue::in_order(&sources, 1).iter().map(label_of).collect();
    let follows_first = |label| {
        labels
            .array_windows()
            .filter(|pair| **pair == ["die(sides=1)", label])
            .count()
    };
    // Each about 270 times, with a deviation of 12.
    assert!(follows_first("die(sides=2)").abs_diff(follows_first("die(sides=3)")) < 150);
    assert!(
        labels
            .chunks(3)
            .all(|turn| turn[0] != turn[1] && turn[1] != turn[2] && turn[0] != turn[2])
    );
}
