//! Adaptive capping, as in ParamILS and irace: a tuning for time stops a trial once it cannot beat
//! the leader's on the same input.
//!
//! The most promising point of each block plays first, and in full. Its times then cap the others'.
//! Until the tuner can tell which is promising, the others follow a few at a time, each capped by
//! the quickest so far.
//!
//! A stopped trial may have been about to hang, so caps flatter a point that is mostly quick and
//! sometimes hangs. The leaders show whether the best points do that, and capping then ends.

use super::search::Probe;
use crate::domain::{Outcome, Par};
use crate::experiment::TrialResult;
use crate::stats::median;
use crate::stats::scoring::Score;
use crate::stats::tuner::{BLOCK, Tuner};

/// A trial that was stopped counts as if it had taken this many times its cap. In simulation, lower
/// guesses led to slower choices where times are noisy.
const GUESSED_OVERRUN: f64 = 3.0;
/// No cap is shorter than this many seconds, since times are looked at only so often.
const SHORTEST: f64 = 0.01;
/// A leader's failure is a hang if most other points need less than this share of the limit there.
const EASY_SHARE: f64 = 0.25;

/// A probe, and a result for each of its inputs.
pub type Told = (Probe, Vec<TrialResult>);

pub struct Capping {
    par: Par,
    /// The probes of this round that wait for their leaders' times.
    waiting: Vec<Probe>,
    /// The probes of this round that have played.
    played: Vec<Told>,
    /// Whether this round's leaders were chosen from enough trials to be among the best points.
    are_leaders_informed: bool,
    /// Once it has, nothing more is capped.
    has_seen_hang: bool,
    /// The trials that it has stopped so far.
    pub stopped: usize,
}

impl Capping {
    pub fn new(par: Par) -> Self {
        Self {
            par,
            waiting: Vec::new(),
            played: Vec::new(),
            are_leaders_informed: false,
            has_seen_hang: false,
            stopped: 0,
        }
    }

    /// The probes of a round that play first.
    pub fn leaders(&mut self, round: Vec<Probe>, tuner: &Tuner) -> Vec<Probe> {
        if self.has_seen_hang {
            return round;
        }
        self.are_leaders_informed = tuner.is_informed();
        let mut leaders = Vec::new();
        for block in round.chunks(BLOCK) {
            let points: Vec<_> = block.iter().map(|probe| &probe.point).collect();
            let mut others = block.to_vec();
            leaders.push(others.remove(tuner.most_promising(&points)));
            self.waiting.extend(others);
        }
        leaders
    }

    /// Whether some of the round's probes are still to play.
    pub fn has_followers(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Takes the latest results, and gives the probes that play next, with their caps.
    pub fn followers(&mut self, told: Vec<Told>) -> Vec<Probe> {
        self.played.extend(told);
        let count = match self.are_leaders_informed {
            true => self.waiting.len(),
            false => self.waiting.len().min(self.played.len()),
        };
        let mut followers: Vec<Probe> = self.waiting.drain(..count).collect();
        followers.iter_mut().for_each(|own| self.set_caps(own));
        followers
    }

    /// Takes a round's last results, and gives all of the round's. A trial that was stopped has a
    /// guessed time there.
    pub fn whole_round(&mut self, told: Vec<Told>) -> Vec<Told> {
        let round = std::mem::take(&mut self.played).into_iter().chain(told);
        let (leaders, mut all): (Vec<Told>, Vec<Told>) =
            round.partition(|(probe, _)| probe.caps.is_empty());
        if self.are_leaders_informed {
            self.has_seen_hang |= leaders.iter().any(|leader| self.has_hung(leader, &all));
        }
        all.iter_mut().for_each(|own| self.guess_times(own));
        all.extend(leaders);
        all
    }

    fn set_caps(&self, follower: &mut Probe) {
        let cap = |place: usize| {
            let played = self.played.iter();
            let of_block = played.filter(|(own, _)| own.inputs == follower.inputs);
            let times = of_block.filter_map(|(_, results)| results[place].score.value());
            let seconds = SHORTEST.max(times.reduce(f64::min)?);
            (seconds < self.par.limit).then_some(seconds)
        };
        follower.caps = (0..follower.inputs.len()).map(cap).collect();
    }

    fn has_hung(&self, (leader, results): &Told, followers: &[Told]) -> bool {
        let is_easy = |place: usize| {
            let of_block = followers
                .iter()
                .filter(|(own, _)| own.inputs == leader.inputs);
            let times = of_block.map(|(_, own)| own[place].score.value().unwrap_or(self.par.limit));
            median(times).is_some_and(|usual| usual < EASY_SHARE * self.par.limit)
        };
        (0..results.len())
            .any(|place| results[place].outcome == Outcome::TimeLimit && is_easy(place))
    }

    fn guess_times(&mut self, (probe, results): &mut Told) {
        for (cap, result) in probe.caps.iter().zip(results) {
            if let (Some(cap), Outcome::TimeLimit) = (cap, result.outcome) {
                result.score = Score::Is(self.par.penalty().min(GUESSED_OVERRUN * cap));
                self.stopped += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::super::search::{Rules, State};
    use super::*;
    use crate::stats::scoring::Scoring;
    use crate::stats::tuner::random::{normal, uniform};
    use crate::stats::tuner::{Dimension, Point};

    const PAR: Par = Par {
        factor: 2.0,
        limit: 100.0,
    };
    const INSTANCES: usize = 20;

    /// The points that some tunings choose, and the seconds that they spend in all. `time` is that
    /// of a point on an instance of average size.
    fn tune(
        tunings: u64,
        caps: bool,
        time: impl Fn(&Point, &mut Mt64) -> f64,
    ) -> (Vec<Point>, f64) {
        let rules = Rules {
            sign: -1.0,
            disqualifies: true,
            scoring: &|_| Scoring::Penalty(PAR.penalty()),
            case_of: &|input| input % INSTANCES,
            name_of: &|point| format!("{point:.3?}"),
        };
        let (mut chosen, mut spent) = (Vec::new(), 0.0);
        for seed in 0..tunings {
            let random = &mut Mt64::new(seed);
            let sizes: Vec<f64> = (0..INSTANCES)
                .map(|_| (0.7 * normal(random)).exp())
                .collect();
            let tuner = Tuner::new(vec![Dimension::Range; 3], vec![None; 3], seed);
            let mut state = State::new(tuner, 200, None, caps.then(|| Capping::new(PAR)));
            while !state.next.is_empty() {
                let mut play = |probe: &Probe, input: usize| {
                    let limit = probe.cap(input).unwrap_or(PAR.limit);
                    let seconds = sizes[input % INSTANCES] * time(&probe.point, random);
                    spent += seconds.min(limit);
                    let (outcome, score) = match seconds < limit {
                        true => (Outcome::Finished, Score::Is(seconds)),
                        false => (Outcome::TimeLimit, Score::Failed),
                    };
                    TrialResult {
                        outcome,
                        score,
                        ..TrialResult::WRONG
                    }
                };
                let of_probe = |probe: &Probe| {
                    probe
                        .inputs
                        .clone()
                        .map(|input| play(probe, input))
                        .collect()
                };
                let results = state.next.iter().map(of_probe).collect();
                state.tell(results, &rules);
            }
            assert_eq!(state.tuner.trials(), 200);
            chosen.extend(state.winner);
        }
        (chosen, spent)
    }

    fn mean(points: &[Point], of: impl Fn(&Point) -> f64) -> f64 {
        points.iter().map(of).sum::<f64>() / points.len() as f64
    }

    #[test]
    fn capping_finds_as_quick_a_point_for_half_the_time() {
        let slowness =
            |point: &Point| (9.0 * ((point[0] - 0.8).powi(2) + (point[1] - 0.2).powi(2))).exp();
        for noise in [0.1, 0.8] {
            let time =
                |point: &Point, random: &mut Mt64| slowness(point) * (noise * normal(random)).exp();
            let ((capped, cheap), (plain, dear)) = (tune(10, true, time), tune(10, false, time));
            let [capped, plain] = [capped, plain].map(|points| mean(&points, slowness));
            assert!(
                capped < 1.1 * plain && cheap < dear / 2.0,
                "{capped} against {plain}, for {cheap} against {dear}"
            );
        }
    }

    #[test]
    fn a_region_that_is_mostly_quicker_but_often_hangs_is_seldom_chosen() {
        let time = |point: &Point, random: &mut Mt64| match point[0] > 0.5 {
            true if uniform(random) < 0.2 => f64::INFINITY,
            true => 0.5,
            false => 1.0,
        } * (0.1 * normal(random)).exp();
        let (chosen, _) = tune(100, true, time);
        let hanging = chosen.iter().filter(|point| point[0] > 0.5).count();
        // Without capping it is about 3. With caps to the end, it would be about 25.
        assert!(hanging <= 16, "{hanging}");
    }
}
