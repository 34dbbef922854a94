use rand_mt::Mt64;

use super::*;
use crate::stats::gate::TOLERANCE;
use crate::stats::tuner::random::{normal, uniform};

const COMMITS: usize = 64;
const SEARCHES: u64 = 200;

#[derive(Clone, Copy)]
struct History {
    /// A score whose mean is about 1.
    score: fn(&mut Mt64) -> f64,
    /// What the scores are multiplied by from the culprit on.
    factor: f64,
    /// The share of the commits that play other games than the one before. The culprit does.
    changing: f64,
    broken: f64,
    is_timed: bool,
}

const NOISY: History = History {
    score: |random| 1.0 + 0.4 * normal(random),
    factor: 0.9,
    changing: 1.0,
    broken: 0.0,
    is_timed: false,
};

/// In hundredths of the searches, but for the last.
#[derive(Debug, Default)]
struct Tally {
    right: f64,
    wrong: f64,
    listed: f64,
    mean_trials: f64,
}

impl History {
    fn search(self, seed: u64, tally: &mut Tally) {
        let random = &mut Mt64::new(seed);
        let culprit = 1 + (seed % COMMITS as u64) as usize;
        let mut behaviours = vec![0];
        let mut is_skipped = vec![false];
        for commit in 1..=COMMITS {
            let changes = commit == culprit || uniform(random) < self.changing;
            behaviours.push(behaviours[commit - 1] + u64::from(changes));
            is_skipped.push(commit < COMMITS && uniform(random) < self.broken);
        }
        let mut streams: Vec<Mt64> = behaviours
            .iter()
            .map(|own| Mt64::new(seed << 8 | own))
            .collect();
        let mut values = vec![Values::new(); COMMITS + 1];
        let share = 100.0 / SEARCHES as f64;
        loop {
            let count = |own: &Values| own.iter().flatten().count();
            let bisection = Bisection {
                trials: &values.iter().map(count).collect::<Vec<_>>(),
                values: &values,
                is_skipped: &is_skipped,
                rule: Rule {
                    margin: TOLERANCE,
                    fewest_cases: FIRST_LOOK,
                },
                most_trials: 3000,
                inputs: usize::MAX,
                is_timed: self.is_timed,
            };
            let round = match bisection.step() {
                Step::Play(round) => round,
                Step::NoLoss(_) => return,
                Step::Candidates {
                    chances,
                    is_settled,
                } => {
                    let has_culprit = chances.iter().any(|&(own, _)| own == culprit);
                    match (is_settled && chances.len() == 1, has_culprit) {
                        (true, true) => tally.right += share,
                        (true, false) => tally.wrong += share,
                        (false, true) => tally.listed += share,
                        (false, false) => {}
                    }
                    return;
                }
            };
            let drift = if self.is_timed { normal(random) } else { 0.0 };
            for (commit, inputs) in round {
                assert!(!is_skipped[commit]);
                let factor = if commit < culprit { 1.0 } else { self.factor };
                tally.mean_trials += inputs.len() as f64 / SEARCHES as f64;
                values[commit].resize(inputs.start, None);
                let draw = |_| Some(drift + factor * (self.score)(&mut streams[commit]));
                values[commit].extend(inputs.map(draw));
            }
        }
    }

    fn tally(self) -> Tally {
        let mut tally = Tally::default();
        (0..SEARCHES).for_each(|seed| self.search(seed, &mut tally));
        println!("{tally:.1?}");
        tally
    }
}

/// How often in 100 a plain bisection is right, with a fixed sample for each commit that it tries.
/// It is spared a test of the ends, and plays each commit only once.
fn plain_accuracy(sample: usize) -> f64 {
    let is_right = |&seed: &u64| {
        let random = &mut Mt64::new(seed);
        let culprit = 1 + seed as usize % COMMITS;
        let mut mean = |commit: usize| {
            let factor = if commit < culprit { 1.0 } else { NOISY.factor };
            factor * (1.0 + 0.4 * normal(random) / (sample as f64).sqrt())
        };
        let threshold = f64::midpoint(mean(0), mean(COMMITS));
        let (mut good, mut bad) = (0, COMMITS);
        while bad - good > 1 {
            let middle = usize::midpoint(good, bad);
            *(if mean(middle) > threshold {
                &mut good
            } else {
                &mut bad
            }) = middle;
        }
        bad == culprit
    };
    (0..4000).filter(is_right).count() as f64 / 40.0
}

#[test]
fn it_finds_a_small_loss_in_two_thirds_of_the_trials_of_a_plain_bisection() {
    const PLAYED_BY_PLAIN: f64 = 8.0;
    let tally = NOISY.tally();
    assert!(tally.right >= 90.0 && tally.wrong <= 5.0, "{tally:?}");
    let mut samples = (100..).step_by(10);
    let sample = samples.find(|&own| plain_accuracy(own) >= tally.right.min(99.0));
    let plain = PLAYED_BY_PLAIN * sample.unwrap() as f64;
    println!("a plain bisection takes {plain}");
    assert!(tally.mean_trials <= plain * 2.0 / 3.0, "{tally:?}, {plain}");
}

#[test]
fn without_a_loss_it_seldom_names_a_commit() {
    let scores: [fn(&mut Mt64) -> f64; 4] = [
        NOISY.score,
        |_| 0.0,
        |random| (1.5 * normal(random)).exp(),
        |random| f64::from(uniform(random) < 0.9),
    ];
    for (score, changing) in scores.into_iter().zip([1.0, 1.0, 0.1, 1.0]) {
        let tally = History {
            score,
            changing,
            factor: 1.0,
            ..NOISY
        }
        .tally();
        assert!(tally.right + tally.wrong <= 5.0, "{tally:?}");
    }
}

#[test]
fn it_is_as_right_where_most_commits_change_nothing_or_tails_are_heavy_or_times_drift() {
    let histories = [
        History {
            changing: 0.0,
            ..NOISY
        },
        History {
            changing: 0.1,
            ..NOISY
        },
        History {
            score: |_| 1.0,
            ..NOISY
        },
        History {
            score: |random| normal(random).exp(),
            factor: 0.7,
            ..NOISY
        },
        History {
            score: |random| 1.0 + 0.1 * normal(random),
            factor: 0.95,
            is_timed: true,
            ..NOISY
        },
    ];
    for history in histories {
        let tally = history.tally();
        assert!(tally.right >= 90.0 && tally.wrong <= 5.0, "{tally:?}");
    }
}

#[test]
fn beside_commits_that_do_not_build_it_gives_a_list() {
    let tally = History {
        broken: 0.2,
        ..NOISY
    }
    .tally();
    assert!(
        tally.right + tally.listed >= 90.0 && tally.wrong <= 5.0,
        "{tally:?}"
    );
    assert!(tally.listed > 20.0, "{tally:?}");
}
