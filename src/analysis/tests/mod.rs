mod laws;
mod many_tests;
mod replicates;
mod simulated;

use std::ops::Range;

use rand_mt::Mt64;

use super::compare::WinsAndLosses;
use super::*;
use crate::domain::{Outcome, RowOf};
use crate::games::toy::{Toy, ToyRecord};
use crate::stats::tuner::random::normal;
use crate::store::{Manifest, Run};
use crate::testing::{Scratch, made_up, toy_rows};
use crate::{CompareOptions, Error, Results};

type Row = RowOf<Toy>;

fn row(variant: &str, seed: u64, pips: u64) -> Row {
    let game = ToyRecord { seed, pips };
    Row {
        variant: variant.into(),
        outcome: Outcome::Finished,
        game,
        ..Row::default()
    }
}

fn rows(variant: &str, seeds: Range<u64>, mut pips: impl FnMut(u64) -> u64) -> Vec<Row> {
    seeds.map(|seed| row(variant, seed, pips(seed))).collect()
}

/// That of the die with its defaults, on 10 throws.
fn manifest() -> Manifest {
    Scratch::new()
        .run("toy: { solvers: [{ solver: die }] }")
        .stored
        .manifest
        .clone()
}

fn results(manifest: &Manifest, rows: Vec<Row>) -> Results {
    made_up::<Toy>(manifest, &rows)
}

fn compare(a: Vec<Row>, b: Vec<Row>) -> Comparison {
    let results = results(&manifest(), [a, b].concat());
    results
        .compare("a", "b", &CompareOptions::default())
        .unwrap()
}

#[test]
fn rows_are_paired_by_input_whatever_their_order() {
    let mut b = rows("b", 2..12, |seed| 100 * seed + seed % 3);
    b.reverse();
    let comparison = compare(rows("a", 0..10, |seed| 100 * seed + 1), b);
    assert!(comparison.is_paired);
    assert_eq!(
        comparison.record,
        Some(WinsAndLosses {
            wins: 3,
            ties: 2,
            losses: 3
        })
    );
    assert_eq!(comparison.mean_difference(), Some(0.0));
    assert_eq!(comparison.unmatched, Sides { a: 2, b: 2 });
    assert_eq!(comparison.lost, ["seed 0", "seed 1"]);
}

#[test]
fn rows_are_paired_only_if_half_of_the_smaller_side_has_partners() {
    let is_paired =
        |seeds| compare(rows("a", 0..10, |seed| seed), rows("b", seeds, |_| 3)).is_paired;
    assert_eq!([5..15, 6..16, 8..10].map(is_paired), [true, false, true]);
}

#[test]
fn a_trial_that_only_a_finished_is_a_regression_whatever_the_score() {
    let mut b = rows("b", 0..10, |seed| 50 + seed % 2);
    b[4].outcome = Outcome::Error;
    let comparison = compare(rows("a", 0..10, |_| 1), b);
    assert_eq!(comparison.verdict(), Verdict::Better);
    assert_eq!(comparison.only_succeeded, Sides { a: 1, b: 0 });
    assert!(comparison.is_regression());
}

#[test]
fn equal_variants_with_uneven_rows_are_told_apart_in_one_report_of_twenty_at_most() {
    const REPORTS: usize = 2000;
    let manifest = manifest();
    let mut random = Mt64::new(1);
    let mut false_alarms = 0;
    for _ in 0..REPORTS {
        let mut all = Vec::new();
        for (variant, seeds) in [("a", 0..40), ("b", 0..10), ("c", 0..20), ("d", 35..60)] {
            all.extend(rows(variant, seeds, |_| random.next_u64() % 1000));
        }
        let results = results(&manifest, all);
        let pairs = {
            let groups = Group::all(results.stored.of_game(&Toy).unwrap());
            let ranking = Ranking::new(&groups);
            ranking.all_pairs(&ranking.best_first())
        };
        false_alarms += usize::from(
            pairs
                .iter()
                .any(|pair| pair.verdict() != Verdict::NoClearDifference),
        );
    }
    // 5% of them is 100, with a deviation of 10.
    assert!((50..=120).contains(&false_alarms), "{false_alarms}");
}

#[test]
fn the_game_is_the_one_that_has_the_labels_unless_it_is_named() {
    let results = Scratch::new().run(
        "toy: { solvers: [{ solver: die, name: mine }] }\n\
         game2048: { runs: 2, solvers: [{ solver: dijkstra, name: mine, depth: 1 }] }",
    );
    let compare = |game| {
        results.compare(
            "mine(depth=1)",
            "mine(depth=1)",
            &CompareOptions {
                game,
                ..CompareOptions::default()
            },
        )
    };
    assert_eq!(compare(None).unwrap().n.a, 2);
    assert!(matches!(compare(Some("toy")), Err(Error::Input(cause)) if cause.contains("in Dice")));
    assert!(matches!(compare(Some("toys")), Err(Error::Input(cause)) if cause.contains("`toy`?")));
}

#[test]
fn verify_names_a_missing_row_and_a_doubled_one() {
    let stored = Scratch::new().run("toy: { solvers: [{ solver: die }] }");
    let rows = toy_rows(&stored);
    let differences = |rows| {
        results(&stored.stored.manifest, rows)
            .verify(None)
            .unwrap()
            .differences
    };
    assert_eq!(differences(rows.clone()), [""; 0]);
    assert_eq!(
        differences(rows[1..].to_vec()),
        ["die: has 9 rows for 9 trials, but the experiment has 10"]
    );
    assert_eq!(
        differences([&rows[1..], &rows[9..]].concat()),
        ["die: has 10 rows for 9 trials, but the experiment has 10"]
    );
}

/// The share of some simulated comparisons that come out clear.
fn clear_share(measure: &str, mut simulate: impl FnMut(&mut Mt64) -> Vec<Row>) -> f64 {
    const REPEATS: usize = 1000;
    let mut manifest = manifest();
    manifest.runs = ["first", "second"].map(|id| Run::lost(id.into())).into();
    let options = CompareOptions {
        measure: Some(measure),
        ..CompareOptions::default()
    };
    let mut random = Mt64::new(2);
    let mut is_clear = || {
        let comparison = results(&manifest, simulate(&mut random)).compare("a", "b", &options);
        matches!(
            comparison.unwrap().verdict(),
            Verdict::Better | Verdict::Worse
        )
    };
    (0..REPEATS).filter(|_| is_clear()).count() as f64 / REPEATS as f64
}

fn uniform(random: &mut Mt64) -> f64 {
    (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// About 1, and about log-normal with this deviation.
fn factor(random: &mut Mt64, deviation: f64) -> f64 {
    let normal = (0..12).map(|_| uniform(random)).sum::<f64>() - 6.0;
    (deviation * normal).exp()
}

#[derive(Clone, Copy)]
struct Machine {
    games: u64,
    batch_size: u64,
    batch_deviation: f64,
    /// With any, A and B are in runs of their own.
    run_deviation: f64,
}

impl Machine {
    /// A and B play the same games, and B takes `slowness` times as long.
    fn time(self, random: &mut Mt64, slowness: f64) -> Vec<Row> {
        let nodes: Vec<_> = (0..self.games).map(|_| 1e4 * factor(random, 0.5)).collect();
        let mut all = Vec::new();
        for (variant, slowness) in [("a", 1.0), ("b", slowness)] {
            let run = u64::from(variant == "b" && self.run_deviation > 0.0);
            let pace = 1e-6 * slowness * factor(random, self.run_deviation);
            let mut batch_pace = pace;
            for (seed, nodes) in (0..).zip(&nodes) {
                if seed % self.batch_size == 0 {
                    batch_pace = pace * factor(random, self.batch_deviation);
                }
                all.push(Row {
                    run,
                    batch: Some(seed / self.batch_size),
                    expanded: Some(*nodes as u64),
                    seconds: nodes * batch_pace,
                    ..row(variant, seed, 1)
                });
            }
        }
        all
    }
}

#[test]
fn equal_times_are_seldom_told_apart_and_twice_the_time_nearly_always_is() {
    let alone = Machine {
        games: 40,
        batch_size: 1,
        batch_deviation: 0.1,
        run_deviation: 0.0,
    };
    for machine in [
        alone,
        Machine {
            run_deviation: 0.1,
            ..alone
        },
        Machine {
            batch_size: 64,
            batch_deviation: 0.07,
            ..alone
        },
        Machine {
            games: 200,
            batch_size: 64,
            ..alone
        },
        Machine {
            games: 200,
            batch_size: 16,
            batch_deviation: 0.25,
            ..alone
        },
        Machine {
            games: 100,
            batch_size: 64,
            batch_deviation: 0.05,
            run_deviation: 0.08,
        },
    ] {
        let share = |slowness| clear_share("seconds", |random| machine.time(random, slowness));
        let (false_alarms, caught) = (share(1.0), share(2.0));
        assert!(
            false_alarms < 0.065 && caught > 0.97,
            "{false_alarms} and {caught}"
        );
    }
}

/// Games that score about `mean`, of which those that pass `limit` are cut off there.
fn limited(variant: &str, random: &mut Mt64, mean: f64, limit: u64) -> Vec<Row> {
    let mut all = rows(variant, 0..60, |_| (mean * factor(random, 0.4)) as u64);
    for row in all.iter_mut().filter(|row| row.game.pips > limit) {
        row.game.pips = limit;
        row.outcome = Outcome::TimeLimit;
    }
    all
}

#[test]
fn a_limit_that_cuts_off_one_sides_best_games_makes_no_winner() {
    for limit in [10, 700, 1000, 1500, u64::MAX] {
        let simulate = |random: &mut Mt64| {
            [
                limited("a", random, 1000.0, limit),
                limited("b", random, 1000.0, u64::MAX),
            ]
            .concat()
        };
        assert!(clear_share("score", simulate) < 0.065, "{limit}");
    }
}

#[test]
fn a_few_unfinished_games_do_not_hide_a_large_difference() {
    let simulate = |random: &mut Mt64| {
        [
            limited("a", random, 1000.0, 2200),
            limited("b", random, 2500.0, 5000),
        ]
        .concat()
    };
    assert!(clear_share("score", simulate) > 0.97);
}

#[test]
fn sides_that_mostly_crash_are_not_called_alike() {
    let crashing = |variant| {
        let mut all = rows(variant, 0..10, |seed| seed);
        for row in &mut all[3..] {
            row.outcome = Outcome::Error;
        }
        all
    };
    let comparison = compare(crashing("a"), crashing("b"));
    assert!(!comparison.is_identical && !comparison.can_show_likeness);
}

/// How often each verdict is given to a program whose cells score some factors of the baseline's.
fn agreements(factors: [f64; 6], shares_luck: bool) -> [usize; 3] {
    let stored = Scratch::new().run(
        "toy: { baseline: { name: a, margin: 10% }, solvers: [{ solver: die, name: a, sides: &all [1, 2, 3, 4, 5, 6] }, \
         { solver: die, name: b, sides: *all }] }",
    );
    let mut random = Mt64::new(7);
    let mut counts = [0; 3];
    for _ in 0..600 {
        let mut all = Vec::new();
        for (name, factors) in [("a", [1.0; 6]), ("b", factors)] {
            let luck = random.next_u64();
            for (sides, factor) in (1..).zip(factors) {
                let mut own = Mt64::new(if shares_luck { luck } else { random.next_u64() });
                let pips = |_| {
                    (1000.0 * factor * f64::from(sides) * (0.4 * normal(&mut own)).exp()) as u64
                };
                all.extend(rows(&format!("{name}(sides={sides})"), 0..60, pips));
            }
        }
        let results = results(&stored.stored.manifest, all);
        let section = results.stored.of_game(&Toy).unwrap();
        let audits = Audit::all(
            section.spec.baseline.as_ref().unwrap(),
            &Ranking::new(&Group::all(section)),
        );
        counts[audits[0].agreement() as usize] += 1;
    }
    counts
}

/// 5% of the simulations is 30, with a deviation of 5.
#[test]
fn verdicts_against_a_baseline_are_seldom_wrong() {
    let [matches, differs, _] = agreements([1.0; 6], false);
    assert!(matches > 400 && differs <= 40, "{matches} {differs}");
    for shares_luck in [false, true] {
        let [matches, ..] = agreements([0.9; 6], shares_luck);
        assert!(matches <= 30, "{matches}");
    }
    let [_, differs, _] = agreements([1.0, 1.0, 0.65, 1.0, 1.0, 1.0], false);
    assert!(differs > 570, "{differs}");
}

#[test]
fn a_loss_at_the_margin_is_seldom_called_equivalent_or_beyond_it() {
    let manifest = manifest();
    let mut random = Mt64::new(8);
    let options = CompareOptions {
        margin: Some("10%"),
        ..CompareOptions::default()
    };
    let mut count = |factor: f64, holds: fn(&Comparison) -> bool| {
        let mut simulate = || {
            let mut side = |name, factor: f64| {
                rows(name, 0..400, |_| {
                    (1000.0 * factor * (0.4 * normal(&mut random)).exp()) as u64
                })
            };
            let all = [side("a", 1.0), side("b", factor)].concat();
            holds(&results(&manifest, all).compare("a", "b", &options).unwrap())
        };
        (0..600).filter(|_| simulate()).count()
    };
    let is_equivalent = |comparison: &Comparison| comparison.verdict() == Verdict::Equivalent;
    assert!(count(1.0, is_equivalent) > 450);
    assert!(count(0.9, is_equivalent) <= 30 && count(0.9, Comparison::is_regression) <= 30);
}
