use std::ops::Range;

use rand_mt::Mt64;

use super::compare::Record;
use super::*;
use crate::domain::{Domain, Outcome, Row};
use crate::games::ALL;
use crate::games::toy::{PIPS, SEED, Toy};
use crate::store::Manifest;
use crate::testing::Scratch;
use crate::{Error, Results};

fn row(variant: &str, seed: u64, pips: u64) -> Row {
    let mut game = Toy.schema().blank();
    game.set(SEED, seed);
    game.set(PIPS, pips);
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
        .manifest
}

fn results(manifest: &Manifest, rows: Vec<Row>) -> Results {
    Results::new(
        "folder".into(),
        manifest.clone(),
        ALL,
        [("toy", rows)].into(),
    )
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
        Some(Record {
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
        let pairs = all_pairs(&Group::all(results.of_game(&Toy).unwrap()));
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
    let rows = Vec::from_iter(stored.rows().cloned());
    let differences = |rows| {
        results(&stored.manifest, rows)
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
