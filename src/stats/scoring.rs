//! How trials' scores become the values whose mean is a variant's headline number.
//!
//! A case is what a test counts: a seed, a puzzle, or an instance with all its seeds.
//! `docs/method.md` gives these rules in words.

use super::{Summary, median};

/// A score below this share of the set's typical size is rounding noise, and counts as 0.
const NEGLIGIBLE: f64 = 1e-7;
/// Where most scores are noise, the median is too. The largest then sets the size, up to this.
const ORDINARY_SIZE: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Is(f64),
    /// The trial failed, and that counts against its variant.
    Failed,
    /// The trial has no score, and is left out.
    Unknown,
}

impl Score {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Is(value) => Some(value),
            Self::Failed | Self::Unknown => None,
        }
    }
}

/// One variant's trial. Those of one case must stand together, in the order of their seeds.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Cases are numbered from 0, alike for all variants.
    pub case: usize,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    /// Scores count as they are, and a failure counts as this.
    Penalty(f64),
    /// Scores count as they are, and a failure as far worse than the usual ones.
    PastTheWorst,
    /// Each score counts by its [`loss`] against the best on the same case and seed: the value is
    /// 1 for the best, and 1 worse than that for a failure.
    Relative,
}

impl Scoring {
    /// For each variant, the mean value of each of its cases. `sign` is 1 if higher is better, and
    /// else −1.
    pub fn values(self, sign: f64, variants: &[Vec<Trial>]) -> Vec<Vec<Option<f64>>> {
        match self {
            Self::Penalty(penalty) => with_penalties(variants, |_| penalty),
            Self::PastTheWorst => {
                let penalties = penalties_past_the_worst(sign, variants);
                with_penalties(variants, |case| penalties[case])
            }
            Self::Relative => relative(sign, variants),
        }
    }
}

/// The loss of a score that is worse than the best by some share of the best: 0.2 for a quarter,
/// and 0.5 for as much again. It never reaches 1, so no instance outweighs the others.
pub fn loss(share: f64) -> f64 {
    1.0 - 1.0 / (1.0 + share)
}

fn cases(trials: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    trials.chunk_by(|a, b| a.case == b.case)
}

fn case_count(variants: &[Vec<Trial>]) -> usize {
    let numbers = variants.iter().flatten().map(|trial| trial.case + 1);
    numbers.max().unwrap_or(0)
}

fn with_penalties(
    variants: &[Vec<Trial>],
    penalty: impl Fn(usize) -> f64,
) -> Vec<Vec<Option<f64>>> {
    let value = |trial: &Trial| match trial.score {
        Score::Failed => Some(penalty(trial.case)),
        other => other.value(),
    };
    let of_case = |case: &[Trial]| match case {
        [only] => value(only),
        _ => mean(case.iter().filter_map(value)),
    };
    variants
        .iter()
        .map(|own| cases(own).map(of_case).collect())
        .collect()
}

/// What a failure counts as on each case. Where scores are costs, that is ten times the median, as
/// in PAR-10, and where they are gains, it is 0. It is also worse than the second-worst score by
/// that score's size, and no better than any score on that case.
///
/// The very worst is passed over, or else one variant's disaster would make its rivals' failures
/// dearer, and so help it. A price for each variant by its own scores would make equal ones differ.
fn penalties_past_the_worst(sign: f64, variants: &[Vec<Trial>]) -> Vec<f64> {
    const TIMES_THE_MEDIAN: f64 = 10.0;
    let all = || variants.iter().flatten();
    if all().all(|trial| trial.score != Score::Failed) {
        return Vec::new();
    }
    let cost = |trial: &Trial| Some(-sign * trial.score.value()?);
    let mut costs: Vec<f64> = all().filter_map(cost).collect();
    costs.sort_unstable_by(|a, b| b.total_cmp(a));
    let failure = match costs.get(1).or(costs.first()) {
        None | Some(0.0) => 1.0,
        Some(&cost) => (cost + cost.abs()).max(TIMES_THE_MEDIAN * costs[costs.len() / 2]),
    };
    let mut penalties = vec![failure; case_count(variants)];
    for trial in all() {
        penalties[trial.case] = cost(trial)
            .into_iter()
            .fold(penalties[trial.case], f64::max);
    }
    penalties.iter().map(|cost| -sign * cost).collect()
}

fn relative(sign: f64, variants: &[Vec<Trial>]) -> Vec<Vec<Option<f64>>> {
    let bests = best_scores(sign, variants);
    let floor = noise_floor(bests.iter().flatten().flatten().copied());
    let value = |(place, trial): (usize, &Trial)| {
        let loss = match trial.score {
            Score::Is(score) => loss_against(score, bests[trial.case][place]?, floor),
            Score::Failed => 1.0,
            Score::Unknown => return None,
        };
        Some(1.0 - sign * loss)
    };
    let of_case = |case: &[Trial]| mean(case.iter().enumerate().filter_map(value));
    variants
        .iter()
        .map(|own| cases(own).map(of_case).collect())
        .collect()
}

/// For each case, the best score on its first seed, on its second, and so on. A variant with fewer
/// seeds than the others goes round its own again.
fn best_scores(sign: f64, variants: &[Vec<Trial>]) -> Vec<Vec<Option<f64>>> {
    let all_cases = || variants.iter().flat_map(|own| cases(own));
    let mut bests = vec![Vec::new(); case_count(variants)];
    for case in all_cases() {
        let seeds = &mut bests[case[0].case];
        seeds.resize(seeds.len().max(case.len()), None);
    }
    let better = |a: f64, b: f64| if sign * b > sign * a { b } else { a };
    for case in all_cases() {
        for (best, trial) in bests[case[0].case].iter_mut().zip(case.iter().cycle()) {
            *best = best
                .iter()
                .copied()
                .chain(trial.score.value())
                .reduce(better);
        }
    }
    bests
}

/// The size below which a score counts as 0. It goes by a set's best scores alone, so a poor variant
/// changes nothing for the others.
fn noise_floor(bests: impl Iterator<Item = f64> + Clone) -> f64 {
    let sizes = bests.map(f64::abs);
    let largest = sizes.clone().fold(0.0, f64::max);
    let middle = median(sizes).unwrap_or(0.0);
    match largest {
        0.0 => NEGLIGIBLE,
        _ => NEGLIGIBLE * middle.max(largest.min(ORDINARY_SIZE)),
    }
}

/// Against a best of 0, any other score is all but a full loss, as it is against one near 0.
fn loss_against(score: f64, best: f64, floor: f64) -> f64 {
    let [score, best] = [score, best].map(|own| if own.abs() > floor { own } else { 0.0 });
    match (score - best).abs() {
        0.0 => 0.0,
        gap => loss(gap / best.abs().max(floor)),
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    Some(Summary::of(values)?.mean)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each variant has one trial a case. NaN is a failure.
    fn values<const N: usize>(scoring: Scoring, sign: f64, scores: &[[f64; N]]) -> Vec<Vec<f64>> {
        let trial = |(case, &score): (usize, &f64)| Trial {
            case,
            score: if score.is_nan() {
                Score::Failed
            } else {
                Score::Is(score)
            },
        };
        let variants: Vec<Vec<Trial>> = scores
            .iter()
            .map(|own| own.iter().enumerate().map(trial).collect())
            .collect();
        let flatten = |own: Vec<Option<f64>>| own.into_iter().flatten().collect();
        scoring
            .values(sign, &variants)
            .into_iter()
            .map(flatten)
            .collect()
    }

    #[test]
    fn a_relative_score_goes_by_the_share_of_the_best() {
        let scores = [[4.0, -8e6, 7.0], [8.0, 0.0, f64::NAN]];
        assert_eq!(
            values(Scoring::Relative, -1.0, &scores),
            [[1.0; 3], [1.5, 1.5, 2.0]]
        );
        assert_eq!(
            values(Scoring::Relative, 1.0, &[[3.0, 5.0], [0.0, f64::NAN]]),
            [[1.0; 2], [0.5, 0.0]]
        );
    }

    #[test]
    fn rounding_noise_is_a_tie_even_where_most_scores_are_noise() {
        let scores = [[9.0, 1e-15, 1e-15, 1e-15], [9.0, 1e-8, 1e-8, 1e-8]];
        assert_eq!(values(Scoring::Relative, -1.0, &scores), [[1.0; 4]; 2]);
    }

    #[test]
    fn a_best_of_zero_leads_by_no_less_than_one_near_zero() {
        let rival = |best: f64| values(Scoring::Relative, -1.0, &[[best, 1e3], [5.0, 1e3]])[1][0];
        assert!(rival(0.0) >= rival(1e-3) && rival(1e-3) > rival(1.0));
    }

    #[test]
    fn a_variants_poor_scores_do_not_make_its_rivals_failures_dearer() {
        let failure = |bad: f64| {
            let scores = [[9.0, 9.0, 9.0, f64::NAN], [bad, bad, 9.0, 9.0]];
            values(Scoring::PastTheWorst, -1.0, &scores)[0][3]
        };
        assert_eq!([failure(9.0), failure(40.0)], [90.0; 2]);
    }

    #[test]
    fn a_failure_costs_ten_times_the_median_and_no_less_than_a_rivals_score() {
        let scores = [[10.0, 30.0, f64::NAN, f64::NAN], [10.0, 10.0, 10.0, 900.0]];
        assert_eq!(
            values(Scoring::PastTheWorst, -1.0, &scores)[0],
            [10.0, 30.0, 100.0, 900.0]
        );
        assert_eq!(
            values(Scoring::PastTheWorst, 1.0, &[[5.0, f64::NAN]]),
            [[5.0, 0.0]]
        );
    }
}
