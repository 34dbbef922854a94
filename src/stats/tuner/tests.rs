use super::random::{normal, uniform};
use super::*;

/// A tuner that has searched, and the winner of a race between its picks.
fn tuned(
    dimensions: &[Dimension],
    budget: usize,
    seed: u64,
    score: impl Fn(&Point, &mut Mt64) -> f64,
) -> (Tuner, Point) {
    let mut tuner = Tuner::new(dimensions.into(), vec![None; dimensions.len()], seed);
    let mut random = Mt64::new(!seed);
    let mut all = Vec::new();
    let mut play = |tuner: &mut Tuner, points: &[Point], trials: usize| {
        for point in points {
            let scores = (0..trials)
                .map(|_| Score {
                    value: score(point, &mut random),
                    scale: 0,
                })
                .collect();
            all.push(Observation {
                point: point.clone(),
                block: random.next_u64(),
                scores,
            });
        }
        tuner.tell(all.clone());
    };
    while tuner.trials() < budget * 7 / 8 {
        let (points, trials) = tuner.ask();
        let points = points.to_vec();
        play(&mut tuner, &points, trials);
    }
    let picks = tuner.picks();
    play(&mut tuner, &picks, budget / 16);
    let winner = picks[tuner.winner(picks.len(), None)].clone();
    (tuner, winner)
}

/// The score rises with the number, and so does the chance of a disaster, which outweighs that.
#[test]
fn a_rare_disaster_counts_in_full() {
    let score = |point: &Point, random: &mut Mt64| {
        if uniform(random) < 0.2 * point[0] {
            -1000.0
        } else {
            point[0]
        }
    };
    let best = |seed| tuned(&[Dimension::Range], 300, seed, score).1[0];
    let all = [0, 1, 2, 3, 4].map(best);
    // Ranks alone would lead to 1.
    assert!(all.iter().all(|&best| best < 0.5), "{all:?}");
}

#[test]
fn small_gains_are_found_beside_huge_losses() {
    let cost = |point: &Point| (30.0 * (point[0] - 0.3).hypot(point[1] - 0.6)).exp();
    for seed in 0..4 {
        let (_, best) = tuned(&[Dimension::Range; 2], 200, seed, |point, _| -cost(point));
        assert!(cost(&best) < 4.0, "{best:?}");
    }
}

#[test]
fn the_best_point_is_found_under_noise_as_large_as_the_signal() {
    let dimensions = [
        Dimension::Range,
        Dimension::Range,
        Dimension::Range,
        Dimension::Choice(4),
    ];
    // The third dimension does not matter.
    let truth = |point: &Point| {
        f64::from(point[3] == 2.0) / 2.0
            - 5.0 * (point[0] - 0.2).powi(2)
            - 3.0 * (point[1] - 0.9).powi(2)
    };
    for seed in 0..4 {
        let (tuner, best) = tuned(&dimensions, 300, seed, |point, random| {
            truth(point) + 0.5 * normal(random)
        });
        assert!(truth(&best) > 0.35, "{best:?}");
        let importances = tuner.importances(&best);
        assert!(importances[0] > 2.0 * importances[2], "{importances:?}");
    }
}

#[test]
fn a_region_that_crashes_is_avoided_though_the_score_rises_towards_it() {
    let score = |point: &Point, random: &mut Mt64| match point[0] {
        0.7.. => -1.0,
        own => own + 0.1 * normal(random),
    };
    for seed in 0..4 {
        let best = tuned(&[Dimension::Range], 150, seed, score).1[0];
        assert!((0.5..0.7).contains(&best), "{best}");
    }
}

#[test]
fn of_two_equal_peaks_one_is_chosen_and_not_the_valley_between() {
    let truth = |point: &Point| -((point[0] - 0.5).abs() - 0.3).abs();
    for seed in 0..4 {
        let best = tuned(&[Dimension::Range], 150, seed, |point, random| {
            truth(point) + 0.05 * normal(random)
        })
        .1;
        assert!(truth(&best) > -0.08, "{best:?}");
    }
}
