use super::*;

fn tuned(
    dimensions: &[Dimension],
    budget: usize,
    seed: u64,
    score: impl Fn(&Point, &mut Mt64) -> f64,
) -> Tuner {
    let mut tuner = Tuner::new(dimensions.into(), vec![None; dimensions.len()], seed);
    let mut random = Mt64::new(!seed);
    while tuner.trials() < budget {
        let (points, trials) = tuner.ask();
        let mut observe = |point: &Point| Observation {
            point: point.clone(),
            block: random.next_u64(),
            scores: Vec::from_iter((0..trials).map(|_| Score {
                value: score(point, &mut random),
                scale: 0,
            })),
        };
        let round = points.iter().map(&mut observe).collect();
        tuner.tell(round);
    }
    tuner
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
        let tuner = tuned(&dimensions, 300, seed, |point, random| {
            truth(point) + 0.5 * normal(random)
        });
        let best = tuner.best();
        assert!(truth(&best) > 0.35, "{best:?}");
        let importances = tuner.importances(&best);
        assert!(importances[0] > 2.0 * importances[2], "{importances:?}");
    }
}

#[test]
fn a_region_that_crashes_is_avoided_though_the_score_rises_towards_it() {
    let score = |point: &Point, random: &mut Mt64| match point[0] {
        0.7.. => f64::NEG_INFINITY,
        own => own + 0.1 * normal(random),
    };
    for seed in 0..4 {
        let best = tuned(&[Dimension::Range], 150, seed, score).best()[0];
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
        .best();
        assert!(truth(&best) > -0.08, "{best:?}");
    }
}
