//! How often methods get a verdict, when each is trained several times.

use rand_mt::Mt64;

use super::simulated::{Section, Sheet};
use crate::analysis::{Ranking, Verdict};
use crate::stats::tuner::random::{normal, uniform};

const TRIALS: usize = 60;

/// How a method's scores come about. The first three are deviations of their logarithm.
#[derive(Clone, Copy, Debug)]
struct Luck {
    training: f64,
    /// What all of one method's replicates share on one input.
    input: f64,
    trial: f64,
    /// The chance that a training learns nothing, so that it scores 0.
    collapse: f64,
    /// The chance that a trial fails.
    failure: f64,
}

const USUAL: Luck = Luck {
    training: 0.15,
    input: 0.0,
    trial: 0.4,
    collapse: 0.0,
    failure: 0.0,
};

fn method(section: Section, level: f64, luck: Luck, count: usize, random: &mut Mt64) -> Vec<Sheet> {
    let factor = |deviation: f64, random: &mut Mt64| (deviation * normal(random)).exp();
    let inputs: Vec<f64> = (0..TRIALS).map(|_| factor(luck.input, random)).collect();
    let replicate = |_| {
        let learned = f64::from(uniform(random) >= luck.collapse);
        let level = level * learned * factor(luck.training, random);
        let trial = |input: &f64| {
            let score = section.storable(level * input * factor(luck.trial, random));
            (uniform(random) >= luck.failure).then_some(score)
        };
        inputs.iter().map(trial).collect()
    };
    (0..count).map(replicate).collect()
}

/// In how many of 100 experiments one of two methods is called better. The second scores `ratio` times
/// as much.
fn verdicts(
    section: Section,
    luck: Luck,
    replicates: usize,
    ratio: f64,
    experiments: usize,
) -> f64 {
    let mut random = Mt64::new(1);
    let mut has_verdict = || {
        let levels = [20.0, 20.0 * ratio];
        let sheets = levels.map(|level| method(section, level, luck, replicates, &mut random));
        let results = section.pooled_results(&sheets.concat(), replicates);
        let groups = section.groups(&results);
        let verdict = Ranking::new(&groups)
            .compare(&groups[0], &groups[1])
            .verdict();
        matches!(verdict, Verdict::Better | Verdict::Worse)
    };
    let count = (0..experiments).filter(|_| has_verdict()).count();
    let share = 100.0 * count as f64 / experiments as f64;
    println!("{share} in 100: {section:?}, {replicates} replicates, ratio {ratio}, {luck:?}");
    share
}

#[test]
fn equal_methods_seldom_get_a_verdict_whatever_their_luck() {
    let no_effect = Luck {
        training: 0.0,
        input: 0.4,
        trial: 0.0,
        ..USUAL
    };
    let heavy_tails = Luck {
        training: 1.0,
        trial: 1.5,
        ..USUAL
    };
    let zeros = Luck {
        collapse: 0.2,
        ..USUAL
    };
    let failures = Luck {
        failure: 0.1,
        ..USUAL
    };
    let every_kind = Luck {
        training: 0.1,
        input: 0.4,
        ..USUAL
    };
    for luck in [USUAL, no_effect, heavy_tails, zeros, failures, every_kind] {
        assert!(verdicts(Section::Game2048, luck, 5, 1.0, 400) <= 8.0);
    }
    let coin = Luck {
        training: 0.0,
        collapse: 0.5,
        ..USUAL
    };
    for replicates in [2, 3, 5] {
        assert!(verdicts(Section::Game2048, coin, replicates, 1.0, 400) <= 8.0);
    }
}

#[test]
fn equal_methods_seldom_get_a_verdict_in_any_section() {
    let luck = Luck {
        failure: 0.02,
        ..USUAL
    };
    for section in Section::ALL {
        assert!(verdicts(section, luck, 5, 1.0, 200) <= 8.0);
    }
}

#[test]
fn one_training_is_not_enough_but_five_show_a_large_gain() {
    assert!(verdicts(Section::Game2048, USUAL, 1, 1.0, 100) > 30.0);
    assert!(verdicts(Section::Game2048, USUAL, 5, 1.5, 100) > 85.0);
}
