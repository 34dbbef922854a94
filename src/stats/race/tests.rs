use rand_mt::Mt64;

use super::*;
use crate::stats::Pooled;
use crate::stats::tuner::random::{normal, uniform};
use crate::stats::{Difference, Samples};

const RULE: Rule = Rule {
    margin: Margin::Percent(5.0),
    fewest_cases: FIRST_LOOK,
};

/// With a mean of 1, and a deviation of about `spread`.
fn skewed(random: &mut Mt64, spread: f64) -> f64 {
    let variance = spread.powi(2).ln_1p();
    (variance.sqrt() * normal(random) - variance / 2.0).exp()
}

/// The winner, if there is one within some cases, and the trials taken.
fn race(entrants: usize, most: usize, draw: impl FnMut(usize) -> f64) -> (Option<usize>, usize) {
    race_by(RULE, entrants, most, draw)
}

fn race_by(
    rule: Rule,
    entrants: usize,
    most: usize,
    mut draw: impl FnMut(usize) -> f64,
) -> (Option<usize>, usize) {
    let mut left: Vec<_> = (0..entrants).collect();
    let mut values = vec![Vec::new(); entrants];
    let mut trials = 0;
    while values[0].len() < most {
        let more = next_look(values[0].len()) - values[0].len();
        for (&variant, own) in left.iter().zip(&mut values) {
            own.extend((0..more).map(|_| draw(variant)));
        }
        trials += more * left.len();
        let look = rule.look(
            &values,
            &vec![ReplicateNoise::default(); values.len()],
            entrants,
        );
        if look.open.is_empty() {
            return (Some(left[look.leader]), trials);
        }
        for &index in look.behind.iter().rev() {
            left.remove(index);
            values.remove(index);
        }
    }
    (None, trials)
}

/// The first variant is the best, and all others are just past the margin.
#[test]
fn wrong_winners_stay_within_one_in_twenty() {
    let mut random = Mt64::new(1);
    for (entrants, races, spread) in [
        (2, 1000, 0.4),
        (2, 400, 1.0),
        (14, 200, 0.4),
        (100, 40, 0.4),
    ] {
        let mut is_wrong = || {
            let draw =
                |variant| skewed(&mut random, spread) * if variant == 0 { 1.0 } else { 0.949 };
            race(entrants, 100_000, draw).0 != Some(0)
        };
        let wrong = (0..races).filter(|_| is_wrong()).count();
        assert!(20 * wrong <= races, "{wrong} of {races}, with {entrants}");
    }
}

#[test]
fn among_equals_one_is_seldom_called_clearly_best() {
    let mut random = Mt64::new(2);
    for (entrants, races) in [(2, 600), (14, 100), (100, 20)] {
        let mut drops_the_first = || {
            let mut values = vec![Vec::new(); entrants];
            while values[0].len() < 2000 {
                let cases = next_look(values[0].len());
                for own in &mut values {
                    own.resize_with(cases, || skewed(&mut random, 0.6));
                }
                let plain = vec![ReplicateNoise::default(); values.len()];
                if RULE.look(&values, &plain, entrants).behind.contains(&0) {
                    return true;
                }
            }
            false
        };
        let dropped = (0..races).filter(|_| drops_the_first()).count();
        assert!(
            20 * dropped <= races,
            "{dropped} of {races}, with {entrants}"
        );
    }
}

#[test]
fn two_variants_are_decided_in_few_trials() {
    let mut random = Mt64::new(3);
    for (second, most) in [(1.2, 160), (1.0, 1300)] {
        let mut trials: Vec<_> = (0..401)
            .map(|_| {
                race(2, 100_000, |variant| {
                    skewed(&mut random, 0.4) * [1.0, second][variant]
                })
                .1
            })
            .collect();
        trials.sort_unstable();
        assert!(trials[200] <= most, "{second}: {}", trials[200]);
    }
}

#[test]
fn a_variant_that_is_steady_but_for_a_rare_zero_seldom_wins_wrongly() {
    let mut random = Mt64::new(7);
    for (usual, chance) in [(1.0, 0.055), (1.05, 0.1), (1.2, 0.21)] {
        let mut is_wrong = || {
            let draw = |variant| match variant {
                0 => skewed(&mut random, 0.02),
                _ if uniform(&mut random) < chance => 0.0,
                _ => usual * skewed(&mut random, 0.02),
            };
            race(2, 100_000, draw).0 != Some(0)
        };
        let wrong = (0..600).filter(|_| is_wrong()).count();
        assert!(wrong <= 30, "{wrong}, with {usual}");
    }
}

#[test]
fn a_race_of_equal_methods_seldom_drops_one_for_the_luck_of_its_replicates() {
    let mut random = Mt64::new(9);
    let mut has_winner = || {
        let mut method = || -> Vec<Vec<Option<f64>>> {
            let replicate = |_| {
                let level = skewed(&mut random, 0.2);
                (0..300)
                    .map(|_| Some(level * skewed(&mut random, 0.4)))
                    .collect()
            };
            (0..5).map(replicate).collect()
        };
        let tables = [method(), method()];
        let looks = std::iter::successors(Some(FIRST_LOOK), |&cases| Some(next_look(cases)));
        looks.take_while(|&cases| cases <= 300).any(|cases| {
            let so_far = |row: &Vec<Option<f64>>| row[..cases].to_vec();
            let pooled = tables
                .each_ref()
                .map(|own| Pooled::of(&own.iter().map(so_far).collect::<Vec<_>>()));
            let values = pooled
                .each_ref()
                .map(|own| own.values.iter().flatten().copied().collect());
            !RULE
                .look(&values, &pooled.map(|own| own.noise), 2)
                .behind
                .is_empty()
        })
    };
    let winners = (0..200).filter(|_| has_winner()).count();
    assert!(winners <= 16, "{winners}");
}

/// The second variant usually costs less, but now and then many times as much.
#[test]
fn a_rare_disaster_seldom_wins_where_tails_are_unknown() {
    let rule = Rule {
        fewest_cases: FEWEST_FOR_UNKNOWN_TAILS,
        ..RULE
    };
    let mut random = Mt64::new(8);
    for (usual, chance, disaster) in [(60.0, 0.05, 1200.0), (90.0, 0.025, 1000.0)] {
        let mut is_wrong = || {
            let draw = |variant| match variant {
                0 => -100.0 * skewed(&mut random, 0.03),
                _ if uniform(&mut random) < chance => -disaster,
                _ => -usual * skewed(&mut random, 0.03),
            };
            race_by(rule, 2, 2000, draw).0 == Some(1)
        };
        let wrong = (0..600).filter(|_| is_wrong()).count();
        assert!(wrong <= 30, "{wrong}, with {usual}");
    }
}

/// One variant always scores 1. The other mostly does too, but is better or worse on average.
#[test]
fn values_that_happen_to_be_equal_decide_nothing() {
    let mut random = Mt64::new(4);
    for (usual, rare, chance, best) in [
        (1.0, 2.0, 0.06, 1),
        (1.0, 0.0, 0.06, 0),
        (1.02, 0.0, 0.08, 0),
    ] {
        let mut is_wrong = || {
            let draw = |variant| match variant {
                0 => 1.0,
                _ if uniform(&mut random) < chance => rare,
                _ => usual,
            };
            race(2, 100_000, draw).0 != Some(best)
        };
        let wrong = (0..600).filter(|_| is_wrong()).count();
        assert!(wrong <= 30, "{wrong}, with {usual} and {rare}");
    }
    assert!(matches!(race(2, 1000, |_| 7.0), (Some(_), 100..)));
    assert_eq!(race(2, 1000, |_| 0.0).0, None);
}

#[test]
fn a_mean_that_is_called_known_is_within_the_margin() {
    let mut random = Mt64::new(5);
    let mut is_off = || {
        let mut values = Vec::new();
        while !RULE.is_known(&values, ReplicateNoise::default()) {
            values.resize_with(next_look(values.len()), || skewed(&mut random, 0.5));
        }
        (mean(&values) - 1.0).abs() > 0.05
    };
    let off = (0..1000).filter(|_| is_off()).count();
    assert!((10..=50).contains(&off), "{off}");
}

#[test]
fn a_test_that_is_looked_at_again_and_again_keeps_its_level() {
    let mut random = Mt64::new(6);
    let mut false_alarms = |is_sequential| {
        let mut is_ever_clear = || {
            let mut samples = Samples {
                is_paired: true,
                is_sequential,
                ..Samples::default()
            };
            while samples.a.len() < 1500 {
                let cases = next_look(samples.a.len());
                samples.a.resize_with(cases, || skewed(&mut random, 0.5));
                samples.b.resize_with(cases, || skewed(&mut random, 0.5));
                let difference = Difference::of(&samples).unwrap();
                let (interval, is_clear) = (
                    difference.interval.unwrap(),
                    difference.p_value.unwrap() < ALPHA,
                );
                assert_eq!(is_clear, interval.low > 0.0 || interval.high < 0.0);
                if is_clear {
                    return true;
                }
            }
            false
        };
        (0..400).filter(|_| is_ever_clear()).count()
    };
    assert!(false_alarms(true) <= 20 && false_alarms(false) > 60);
}
