//! When a gate may stop, and whether it has seen a slowdown.
//!
//! A new version and its base have a value for each of the same cases, and higher is better.

use super::race::{FEWEST_FOR_UNKNOWN_TAILS, Rule};
use super::{ALPHA, Interval, Margin, Summary, sequential};

/// Without a margin, a gate passes early once no loss beyond this is still possible.
pub const TOLERANCE: Margin = Margin::Percent(2.0);
/// Equal code in two folders can differ in speed by this share, so only more is a slowdown.
const LEAST_SLOWDOWN: f64 = 0.01;
/// Time is settled once a slowdown of this much more than is allowed has been ruled out.
const INDIFFERENCE: f64 = 0.03;

// The chances of a false alarm. The comparison of the scores at the end has another 2.5%.
const EARLY_LOSS: f64 = 0.005;
const EARLY_SLOWDOWN: f64 = 0.015;
const LAST_SLOWDOWN: f64 = 0.015;

pub struct GateRule {
    /// Its margin is the user's, or else [`TOLERANCE`].
    pub rule: Rule,
    pub has_margin: bool,
    /// The number of pairs that share those chances.
    pub pairs: usize,
}

/// What one pair has shown so far.
pub struct Evidence<'a> {
    pub base: &'a [f64],
    pub new: &'a [f64],
    /// The logarithm of the new time over the base's, for each trial that both finished.
    pub slowdowns: &'a [f64],
    /// Whether all the cases that count for the score have been played.
    pub has_all_scores: bool,
    /// Whether no more trials can follow.
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Fail,
    Pass,
    Open,
}

impl GateRule {
    /// A clearly better score excuses a slowdown, so that fails early only where all scores tie.
    pub fn decide(&self, evidence: &Evidence) -> Decision {
        if self.is_worse(evidence) {
            return Decision::Fail;
        }
        // With fewer cases, a rare crash may not have been seen yet.
        let may_pass = evidence.has_all_scores || evidence.base.len() >= FEWEST_FOR_UNKNOWN_TAILS;
        let is_better = self.is_better(evidence);
        let is_settled = evidence.has_all_scores || evidence.base == evidence.new;
        if is_settled && !is_better && self.is_slower(evidence) {
            return Decision::Fail;
        }
        let least_gain = self.gain(evidence, ALPHA / 2.0).low;
        let is_no_worse = evidence.has_all_scores || least_gain >= self.negligible(evidence).low;
        match may_pass && (is_better || (is_no_worse && self.is_no_slower(evidence))) {
            true => Decision::Pass,
            false => Decision::Open,
        }
    }

    /// Whether a loss beyond any margin is clear enough to stop for.
    pub fn is_worse(&self, evidence: &Evidence) -> bool {
        let allowed = if self.has_margin {
            self.negligible(evidence).low
        } else {
            0.0
        };
        self.gain(evidence, EARLY_LOSS).high < allowed
    }

    fn is_better(&self, evidence: &Evidence) -> bool {
        self.gain(evidence, ALPHA / 2.0).low > 0.0
    }

    /// Bounds on the mean gain. Each fails, at any look, with at most its pair's share of `chance`.
    /// Once all the cases are in, they are those of the ordinary test.
    fn gain(&self, evidence: &Evidence, chance: f64) -> Interval {
        let gains = evidence
            .new
            .iter()
            .zip(evidence.base)
            .map(|(new, base)| new - base);
        let gains = Summary::of(gains).filter(|gains| evidence.has_all_scores && gains.n > 2);
        if let Some((mean, error)) = gains.and_then(|own| Some((own.mean, own.standard_error()?))) {
            return Interval::around(mean, error.reach(chance / self.pairs as f64));
        }
        let tail = sequential::level(chance / self.pairs as f64, evidence.base.len() as f64);
        self.rule.gain(evidence.base, evidence.new, tail)
    }

    fn negligible(&self, evidence: &Evidence) -> Interval {
        let base = Summary::of(evidence.base.iter().copied());
        self.rule.margin.around(base.map_or(0.0, |base| base.mean))
    }

    pub fn is_slower(&self, evidence: &Evidence) -> bool {
        let bounds = self.slowdown(evidence);
        bounds.is_some_and(|bounds| bounds.low > self.allowed_slowdown())
    }

    fn is_no_slower(&self, evidence: &Evidence) -> bool {
        let bounds = self.slowdown(evidence);
        bounds.is_some_and(|bounds| bounds.high < self.allowed_slowdown() + INDIFFERENCE)
    }

    /// Bounds on the geometric mean of the ratios of times, less 1.
    pub fn slowdown(&self, evidence: &Evidence) -> Option<Interval> {
        let logarithms = Summary::of(evidence.slowdowns.iter().copied())?;
        let tail = match evidence.is_last {
            true => LAST_SLOWDOWN / self.pairs as f64,
            false => sequential::level(EARLY_SLOWDOWN / self.pairs as f64, logarithms.n as f64),
        };
        let reach = logarithms.standard_error()?.reach(tail);
        Some(Interval::around(logarithms.mean, reach).map(f64::exp_m1))
    }

    fn allowed_slowdown(&self) -> f64 {
        match self.rule.margin {
            Margin::Percent(percent) if self.has_margin => LEAST_SLOWDOWN.max(percent / 100.0),
            _ => LEAST_SLOWDOWN,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::*;
    use crate::stats::race::{FIRST_LOOK, next_look};
    use crate::stats::tuner::random::{normal, uniform};
    use crate::stats::{Difference, Samples};

    const RUNS: usize = 100;
    /// As many pairs of 50 ms as the gate's spare time holds.
    const MOST: usize = 400;

    type Draw<'a> = &'a dyn Fn(&mut Mt64) -> f64;

    /// Of 200 gates, those that fail, and the pairs that one plays on average.
    fn simulate(score: Draw, gain: f64, time: Draw, slowdown: f64) -> (usize, usize) {
        let rule = Rule {
            margin: TOLERANCE,
            fewest_cases: FIRST_LOOK,
        };
        let gate = GateRule {
            rule,
            has_margin: false,
            pairs: 1,
        };
        let (mut failures, mut pairs) = (0, 0);
        for seed in 0..200 {
            let random = &mut Mt64::new(seed);
            let mut draw = |one: Draw| -> Vec<f64> { (0..MOST).map(|_| one(random)).collect() };
            let (base, new) = (draw(score), draw(&|random| gain * score(random)));
            let slowdowns = draw(&|random| (slowdown * time(random) / time(random)).ln());
            let mut played = 0;
            let mut decision = Decision::Open;
            while decision == Decision::Open && played < MOST {
                played = next_look(played).min(if played < RUNS { RUNS } else { MOST });
                decision = gate.decide(&Evidence {
                    base: &base[..played.min(RUNS)],
                    new: &new[..played.min(RUNS)],
                    slowdowns: &slowdowns[..played],
                    has_all_scores: played >= RUNS,
                    is_last: played == MOST,
                });
            }
            let samples = Samples {
                a: base[..played.min(RUNS)].into(),
                b: new[..played.min(RUNS)].into(),
                is_paired: true,
                is_sequential: played < RUNS,
                ..Samples::default()
            };
            let last = Difference::of(&samples).unwrap();
            let is_worse = last.mean < 0.0 && last.p_value.unwrap() < ALPHA;
            failures += usize::from(decision == Decision::Fail || is_worse);
            pairs += played;
        }
        (failures, pairs / 200)
    }

    /// It is off by 8%, and one trial in twenty is held up.
    fn time(random: &mut Mt64) -> f64 {
        (0.08 * normal(random)).exp() * if uniform(random) < 0.05 { 1.6 } else { 1.0 }
    }

    #[test]
    fn equal_versions_seldom_fail() {
        let scores: [Draw; 4] = [
            &|_| 0.0,
            &|random| 1.0 + 0.4 * normal(random),
            &|random| (2.0 * normal(random)).exp(),
            &|random| f64::from(uniform(random) < 0.9),
        ];
        for score in scores {
            let (failures, _) = simulate(score, 1.0, &time, 1.0);
            assert!(failures <= 12, "{failures} of 200");
        }
    }

    #[test]
    fn a_slowdown_of_a_twentieth_fails_and_a_large_one_at_once() {
        let (failures, _) = simulate(&|_| 1.0, 1.0, &time, 1.05);
        assert!(failures >= 180, "{failures} of 200");
        assert_eq!(simulate(&|_| 1.0, 1.0, &time, 2.0), (200, FIRST_LOOK));
    }

    #[test]
    fn a_clear_loss_fails_early_and_a_clear_gain_excuses_its_time() {
        let score = |random: &mut Mt64| 1.0 + 0.1 * normal(random);
        let (failures, pairs) = simulate(&score, 0.7, &time, 1.0);
        assert!(failures == 200 && pairs < RUNS / 2, "{failures}, {pairs}");
        assert_eq!(simulate(&score, 1.3, &time, 2.0).0, 0);
    }
}
