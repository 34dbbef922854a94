//! The expected values are SciPy's.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::student::StandardError;
use super::*;

const A: [f64; 10] = [
    2312.0, 1876.0, 3540.0, 980.0, 2764.0, 4120.0, 1532.0, 2208.0, 3016.0, 1744.0,
];
const B: [f64; 10] = [
    2840.0, 1790.0, 4412.0, 1608.0, 2500.0, 5236.0, 1980.0, 2216.0, 3904.0, 1500.0,
];
const C: [f64; 7] = [3100.0, 5200.0, 2650.0, 4800.0, 3900.0, 6100.0, 2980.0];

#[track_caller]
fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
    let is_close = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found / expected - 1.0).abs() < 1e-7);
    assert!(is_close, "{found:?} is not {expected:?}");
}

fn paired(a: &[f64], b: &[f64]) -> Samples {
    Samples {
        is_paired: true,
        ..unpaired(a, b)
    }
}

fn unpaired(a: &[f64], b: &[f64]) -> Samples {
    Samples {
        a: a.into(),
        b: b.into(),
        ..Samples::default()
    }
}

fn p_value(samples: &Samples) -> f64 {
    Difference::of(samples).unwrap().p_value.unwrap()
}

fn p_and_interval(samples: &Samples) -> [f64; 3] {
    let interval = Difference::of(samples).unwrap().interval.unwrap();
    [p_value(samples), interval.low, interval.high]
}

#[test]
fn summaries_equal_scipy() {
    let summary = Summary::of(A).unwrap();
    assert_close([summary.mean, summary.sd.unwrap()], [2409.2, 959.6555864]);
    assert_close(
        summary.interval().unwrap().ends(),
        [1722.703749, 3095.696251],
    );
    assert_eq!(
        [0.0, 0.25, 1.0].map(|share| quantile(&[1.0, 2.0, 4.0, 8.0], share)),
        [1.0, 1.75, 8.0]
    );
    for (degrees_of_freedom, expected) in [
        (1.0, 12.70620474),
        (2.0, 4.30265273),
        (9.0, 2.262157163),
        (199.0, 1.971956544),
        (9999.0, 1.960201264),
        (999999.0, 1.959966357),
    ] {
        let error = StandardError {
            size: 1.0,
            degrees_of_freedom,
        };
        assert_close([error.interval(0.0).high], [expected]);
    }
}

#[test]
fn tests_equal_scipy() {
    assert_close(
        p_and_interval(&paired(&A, &B)),
        [0.03724765758, 28.66458475, 750.1354152],
    );
    assert_eq!(
        Difference::of(&paired(&A, &B)).unwrap().runs_needed,
        Some(16)
    );
    assert_close(
        p_and_interval(&unpaired(&A, &C)),
        [0.0141471075, 417.8257794, 2972.345649],
    );
    assert_close(
        [mcnemar(3, 12), mcnemar(268, 0), mcnemar(40, 31)],
        [0.03515625, 4.216879177e-81, 0.3424709984],
    );
    assert_eq!([mcnemar(0, 0), mcnemar(4, 4)], [1.0, 1.0]);
}

#[test]
fn holm_steps_down_and_never_falls() {
    let mut p_values = [Some(0.25), None, Some(0.0625), Some(0.75), Some(0.3125)];
    holm(&mut p_values);
    assert_eq!(
        p_values,
        [Some(0.75), None, Some(0.25), Some(0.75), Some(0.75)]
    );
}

#[test]
fn one_pair_claims_nothing() {
    let expected = Difference {
        mean: 4.0,
        interval: None,
        p_value: None,
        runs_needed: None,
    };
    assert_eq!(Difference::of(&paired(&[1.0], &[5.0])), Some(expected));
    assert_eq!(
        Difference::of(&unpaired(&[1.0], &[4.0, 6.0])),
        Some(expected)
    );
    assert_eq!(Difference::of(&paired(&[], &[])), None);
}

#[test]
fn tiny_scores_get_the_p_value_of_ordinary_ones() {
    let p_value = |unit: f64| {
        let (a, b) = ([1.0, 5.0, 2.0], [2.0, 3.0, 6.0]);
        p_and_interval(&paired(&a.map(|own| own * unit), &b.map(|own| own * unit)))[0]
    };
    assert!((p_value(1e-300) - p_value(1.0)).abs() < 1e-9);
}

#[test]
fn tiny_unpaired_scores_get_the_p_value_of_ordinary_ones() {
    let p_value = |unit: f64| {
        let samples = Samples {
            a: vec![unit, 5.0 * unit, 2.0 * unit],
            b: vec![2.0 * unit, 3.0 * unit, 6.0 * unit, 9.0 * unit],
            ..Samples::default()
        };
        p_and_interval(&samples)[0]
    };
    assert!((p_value(1e-300) - p_value(1.0)).abs() < 1e-9);
}

#[test]
fn no_variance_gives_certainty() {
    assert_eq!(
        p_and_interval(&paired(&[1.0, 3.0], &[1.0, 3.0])),
        [1.0, 0.0, 0.0]
    );
    assert_eq!(
        p_and_interval(&paired(&[1.0, 3.0, 4.0], &[3.0, 5.0, 6.0])),
        [0.0, 2.0, 2.0]
    );
    assert_eq!(
        p_and_interval(&unpaired(&[0.1; 3], &[0.1; 7])),
        [1.0, 0.0, 0.0]
    );
    assert_eq!(Ratio::of(&paired(&[0.0, 0.0], &[1.0, 2.0])), None);
}

/// Scores are skewed, as those of real games are.
#[test]
fn equal_solvers_differ_clearly_one_time_in_twenty() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut exponential = || -(random.next_u32() as f64 / 4294967296.0).ln();
    let mut sample = || [(); 60].map(|()| exponential() + exponential() + exponential());
    let (mut by_pairs, mut by_welch, mut by_ratio) = (0, 0, 0);
    for _ in 0..4000 {
        let (a, b) = (sample(), sample());
        let ratio = Ratio::of(&paired(&a, &b)).unwrap().interval.unwrap();
        by_pairs += usize::from(p_value(&paired(&a, &b)) < ALPHA);
        by_welch += usize::from(p_value(&unpaired(&a, &b)) < ALPHA);
        by_ratio += usize::from(ratio.low > 1.0 || ratio.high < 1.0);
    }
    for alarms in [by_pairs, by_welch, by_ratio] {
        assert!((160..=240).contains(&alarms), "{alarms} of 4000");
    }
}

#[test]
fn a_shares_interval_covers_it_at_least_95_times_in_100() {
    use statrs::distribution::{Binomial, Discrete};
    for trials in [1, 5, 13, 100] {
        let intervals: Vec<_> = (0..=trials)
            .map(|count| share_interval(count, trials))
            .collect();
        for share in (1..100).map(|percent| f64::from(percent) / 100.0) {
            let chances = Binomial::new(share, trials as u64).unwrap();
            let covers =
                |&count: &usize| (intervals[count].low..=intervals[count].high).contains(&share);
            let coverage: f64 = (0..=trials)
                .filter(covers)
                .map(|count| chances.pmf(count as u64))
                .sum();
            assert!(coverage >= 0.95, "{coverage} for {share} of {trials}");
        }
    }
    assert!((share_interval(13, 13).low - 0.7529).abs() < 1e-3);
}

#[test]
fn a_rare_share_of_a_million_trials_has_an_interval() {
    let ends = share_interval(100, 1_338_876).map(|share| (1e7 * share).round());
    assert_eq!(ends.ends(), [608.0, 908.0]);
}
