//! The five laws of verdicts, which `docs/method.md` states, on random tables of every section.

use proptest::prelude::*;
use proptest::sample::Index;
use rand_mt::Mt64;

use super::simulated::{Section, Sheet};
use crate::analysis::{Comparison, Ranking, Verdict};
use crate::stats::tuner::random::{normal, uniform};
use crate::testing::seeded;
use crate::{CompareOptions, Results};

fn sections() -> impl Strategy<Value = Section> {
    prop::sample::select(Section::ALL.to_vec())
}

/// Two to four variants of unequal skill, with ties, zeros, failures and heavy tails.
fn tables() -> impl Strategy<Value = (Section, Vec<Sheet>)> {
    (sections(), 2..=4usize, 6..30usize, any::<u64>()).prop_map(
        |(section, variants, cases, seed)| {
            let random = &mut Mt64::new(seed);
            let noise = [0.0, 0.05, 0.3, 1.0][random.next_u32() as usize % 4];
            let sizes = sizes(section, cases, random);
            let sheet = |_| {
                let (skill, failures) = (
                    (0.4 * normal(random)).exp(),
                    [0.0, 0.0, 0.1, 0.3][random.next_u32() as usize % 4],
                );
                draw(section, &sizes, skill, noise, failures, random)
            };
            (section, (0..variants).map(sheet).collect())
        },
    )
}

/// The usual score of each trial. Instances span six orders of magnitude, and some are 0 or below.
fn sizes(section: Section, cases: usize, random: &mut Mt64) -> Vec<f64> {
    let size = |_| match section {
        Section::Instances { .. } => {
            [1.0, 1.0, 1.0, -1.0, 0.0][random.next_u32() as usize % 5]
                * 1e6f64.powf(uniform(random))
        }
        Section::Times => 0.01 * 5000f64.powf(uniform(random)),
        _ => 20.0 + 20.0 * uniform(random),
    };
    (0..cases)
        .map(size)
        .flat_map(|size| vec![size; section.seeds()])
        .collect()
}

fn draw(
    section: Section,
    sizes: &[f64],
    skill: f64,
    noise: f64,
    failures: f64,
    random: &mut Mt64,
) -> Sheet {
    let trial = |size: &f64| {
        let score = section.storable(size * skill * (noise * normal(random)).exp());
        (uniform(random) >= failures).then_some(score)
    };
    sizes.iter().map(trial).collect()
}

/// How variant `b` stands against `a`, by their places in the table.
fn compare(results: &Results, a: usize, b: usize) -> Comparison {
    let options = CompareOptions::default();
    results
        .compare(&format!("v{a}"), &format!("v{b}"), &options)
        .unwrap()
}

/// Each variant's headline number, turned so that higher is better.
fn merits(section: Section, sheets: &[Sheet]) -> Vec<f64> {
    let results = section.results(sheets);
    let groups = section.groups(&results);
    let ranking = Ranking::new(&groups);
    ranking
        .standings
        .iter()
        .map(|own| section.sign() * own.value.unwrap())
        .collect()
}

/// −1, 0 or 1 for worse, not clear and better.
fn standing_of_second(section: Section, sheets: &[Sheet]) -> i32 {
    match compare(&section.results(sheets), 0, 1).verdict() {
        Verdict::Worse => -1,
        Verdict::Better => 1,
        _ => 0,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_better_variant_has_the_better_number((section, mut sheets) in tables(), cut in 0..4usize) {
        // As in a race, or an unfinished run.
        let kept = sheets[1].len() - cut * section.seeds();
        sheets[1].truncate(kept);
        let merits = merits(section, &sheets);
        match standing_of_second(section, &sheets) {
            1 => prop_assert!(merits[1] > merits[0]),
            -1 => prop_assert!(merits[1] < merits[0]),
            _ => {}
        }
    }

    #[test]
    fn a_failure_or_a_worse_score_never_helps((section, sheets) in tables(), place in any::<Index>(), factor in prop::option::of(0.1..30.0f64)) {
        let mut worse = sheets.clone();
        let trial = place.get_mut(&mut worse[1]);
        prop_assume!(trial.is_some());
        let score = trial.unwrap();
        *trial = factor.map(|factor| section.storable(score - section.sign() * factor * score.abs()));
        // Nothing shows how bad a failed trial would have been, if it is far worse than all others.
        let others = worse[1].iter().flatten().map(|other| other.abs());
        let is_outlier = score.abs() > others.fold(0.0, f64::max);
        prop_assume!(factor.is_some() || !is_outlier || !matches!(section, Section::Seeds { .. }));

        let (before, after) = (merits(section, &sheets), merits(section, &worse));
        prop_assert!(after[1] <= before[1] + 1e-9, "{before:?} {after:?}");
        prop_assert!(standing_of_second(section, &worse) <= standing_of_second(section, &sheets));
    }

    #[test]
    fn a_tie_reverses_no_verdict((section, sheets) in tables(), tie in prop::option::of(prop::sample::select(vec![0.0, 1e-12, 30.0, 1e7]))) {
        let mut longer = sheets.clone();
        for sheet in &mut longer {
            sheet.extend(vec![tie.map(|tie| section.storable(tie)); section.seeds()]);
        }
        prop_assert!(standing_of_second(section, &sheets) * standing_of_second(section, &longer) >= 0);
    }

    #[test]
    fn negated_scores_with_the_other_direction_change_nothing((section, sheets) in tables()) {
        let Some(opposite) = section.opposite() else { return Ok(()) };
        let negated: Vec<Sheet> = sheets.iter().map(|sheet| sheet.iter().map(|score| Some(-(*score)?)).collect()).collect();
        prop_assert_eq!(standing_of_second(section, &sheets), standing_of_second(opposite, &negated));
    }

    #[test]
    fn names_and_order_do_not_matter_and_a_pair_has_one_verdict((section, sheets) in tables()) {
        let (results, last) = (section.results(&sheets), sheets.len() - 1);
        let verdict = compare(&results, 0, 1).verdict();
        let reversed: Vec<Sheet> = sheets.iter().rev().cloned().collect();
        prop_assert_eq!(compare(&section.results(&reversed), last, last - 1).verdict(), verdict);
        let mirrored = match compare(&results, 1, 0).verdict() {
            Verdict::Better => Verdict::Worse,
            Verdict::Worse => Verdict::Better,
            other => other,
        };
        prop_assert_eq!(mirrored, verdict);
        let groups = section.groups(&results);
        prop_assert_eq!(Ranking::new(&groups).compare(&groups[0], &groups[1]).verdict(), verdict);
    }

    #[test]
    fn a_far_worse_third_variant_changes_no_relative_score((section, mut sheets) in tables()) {
        let Section::Instances { .. } = section else { return Ok(()) };
        let before = merits(section, &sheets);
        let far_worse = sheets[0].iter().map(|score| Some((*score)? - section.sign() * 1e9));
        sheets.push(far_worse.collect());
        prop_assert_eq!(&merits(section, &sheets)[..before.len()], &before[..]);
    }
}

#[test]
fn equal_variants_get_a_verdict_about_one_time_in_twenty() {
    const REPEATS: usize = 600;
    /// 5% of the repeats is 30, with a deviation of 5.3.
    const MOST: usize = 45;
    let random = &mut Mt64::new(1);
    for section in Section::ALL {
        for (cases, noise, failures) in [
            (7, 0.3, 0.0),
            (20, 1.5, 0.0),
            (40, 0.0, 0.05),
            (20, 0.3, 0.3),
            (100, 1.0, 0.3),
        ] {
            let (mut verdicts, mut gates) = (0, 0);
            for _ in 0..REPEATS {
                let sizes = sizes(section, cases, random);
                let sheets = [(); 2].map(|()| draw(section, &sizes, 1.0, noise, failures, random));
                let comparison = compare(&section.results(&sheets), 0, 1);
                verdicts += usize::from(matches!(
                    comparison.verdict(),
                    Verdict::Better | Verdict::Worse
                ));
                gates += usize::from(
                    comparison.is_loss_beyond_margin() || !comparison.large_losses.is_empty(),
                );
            }
            assert!(
                verdicts.max(gates) <= MOST,
                "{section:?}, {cases} cases: {verdicts} verdicts, {gates} gates"
            );
        }
    }
}

#[test]
fn a_true_gain_on_instances_is_found() {
    let section = Section::Instances { maximize: false };
    let random = &mut Mt64::new(2);
    let mut is_found = || {
        let sizes: Vec<f64> = sizes(section, 20, random)
            .iter()
            .map(|size| size.abs())
            .collect();
        let sheets = [1.0, 0.8].map(|skill| draw(section, &sizes, skill, 0.2, 0.0, random));
        standing_of_second(section, &sheets) == 1
    };
    let found = (0..200).filter(|_| is_found()).count();
    assert!(found > 190, "{found}");
}

#[test]
fn a_variant_that_fails_where_it_would_do_badly_is_not_called_better() {
    let random = &mut Mt64::new(3);
    for section in [
        Section::Seeds { maximize: false },
        Section::Instances { maximize: false },
        Section::Slider,
    ] {
        for limit in [0.9, 1.2, 1.5] {
            let mut wins = || {
                let sizes = vec![30.0; 20 * section.seeds()];
                let mut sheets = [(); 2].map(|()| draw(section, &sizes, 1.0, 0.3, 0.0, random));
                for score in &mut sheets[1] {
                    *score = score.filter(|&score| score < 30.0 * limit);
                }
                standing_of_second(section, &sheets) == 1
            };
            let count = (0..200).filter(|_| wins()).count();
            assert!(count <= 5, "{section:?}, {limit}: {count}");
        }
    }
}
