//! A tuning's search, and the race between its best points, as rounds of points and inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::capping::{Capping, Told};
use crate::domain::Outcome;
use crate::experiment::TrialResult;
use crate::stats::Summary;
use crate::stats::scoring::{Scoring, Trial};
use crate::stats::tuner::{BLOCK, Observation, Point, Score, Tuner};

/// One trial in this many is kept for the race.
const RACE_SHARE: usize = 8;

/// A point, and the numbers of the inputs that it is tried on.
#[derive(Clone)]
pub struct Probe {
    pub point: Point,
    pub inputs: Range<usize>,
    /// For each input, the seconds after which its trial is stopped. It may be empty.
    pub caps: Vec<Option<f64>>,
}

impl Probe {
    fn new(point: Point, inputs: Range<usize>) -> Self {
        let caps = Vec::new();
        Self {
            point,
            inputs,
            caps,
        }
    }

    pub fn cap(&self, input: usize) -> Option<f64> {
        *self.caps.get(input - self.inputs.start)?
    }
}

/// How the scores of a tuning become values, as they do in its report.
pub struct Rules<'a> {
    /// 1 if higher is better, and else −1.
    pub sign: f64,
    /// Whether one wrong answer rules a point out.
    pub disqualifies: bool,
    pub scoring: &'a dyn Fn(&[Vec<Trial>]) -> Scoring,
    /// The puzzle or instance of an input, or 0 where inputs are just seeds.
    pub case_of: &'a dyn Fn(usize) -> usize,
    /// Equal for points that round to the same values.
    pub name_of: &'a dyn Fn(&Point) -> String,
}

pub struct State {
    pub tuner: Tuner,
    budget: usize,
    start: Option<Point>,
    /// The rounds that it has been told.
    pub rounds: usize,
    probes: Vec<Probe>,
    /// For each of those. A trial's case is its input's number.
    trials: Vec<Vec<Trial>>,
    /// The names of the points that a wrong answer has ruled out.
    disqualified: BTreeSet<String>,
    /// Set where time is the objective, and trials may be stopped.
    pub capping: Option<Capping>,
    /// Empty once the race is over.
    pub next: Vec<Probe>,
    is_racing: bool,
    pub winner: Option<Point>,
}

impl State {
    pub fn new(
        tuner: Tuner,
        budget: usize,
        start: Option<Point>,
        capping: Option<Capping>,
    ) -> Self {
        let mut state = Self {
            tuner,
            budget,
            start,
            rounds: 0,
            probes: Vec::new(),
            trials: Vec::new(),
            disqualified: BTreeSet::new(),
            capping,
            next: Vec::new(),
            is_racing: false,
            winner: None,
        };
        state.next = state.search_round();
        state
    }

    /// Takes the results of each probe of the next round.
    pub fn tell(&mut self, results: Vec<Vec<TrialResult>>, rules: &Rules) {
        let mut told: Vec<Told> = std::mem::take(&mut self.next)
            .into_iter()
            .zip(results)
            .collect();
        self.rounds += 1;
        self.disqualify(&mut told, rules);
        if self.is_racing {
            // The winner is chosen from those at the end.
            told.sort_by_key(|(probe, _)| self.is_eligible(&probe.point, rules));
        } else if let Some(capping) = &mut self.capping {
            if capping.has_followers() {
                self.next = capping.followers(told);
                return;
            }
            told = capping.whole_round(told);
        }
        let mut round = Vec::new();
        for (probe, results) in told {
            let trial = |(case, result): (usize, TrialResult)| Trial {
                case,
                score: result.score,
            };
            self.trials
                .push(probe.inputs.clone().zip(results).map(trial).collect());
            round.push(probe);
        }
        self.probes.extend_from_slice(&round);
        let observations = self.observations(rules);
        self.tuner.tell(observations.clone());
        if self.is_racing {
            self.winner = Some(self.winner_of(round, rules));
            return;
        }
        // Without noise, a second trial of a point teaches nothing.
        if let Some(mut tried) = names_if_noiseless(&observations, rules) {
            self.tuner
                .move_repeats(|point| tried.insert((rules.name_of)(point)));
        }
        self.next = self.search_round();
        if self.next.is_empty() {
            self.is_racing = true;
            self.next = self.race(&observations, rules);
        }
    }

    /// Counts every result of a disqualified point as a failure.
    fn disqualify(&mut self, told: &mut [Told], rules: &Rules) {
        for (probe, results) in told.iter_mut().filter(|_| rules.disqualifies) {
            if results.iter().any(|own| own.outcome == Outcome::Invalid) {
                self.disqualified.insert((rules.name_of)(&probe.point));
            }
            if !self.is_eligible(&probe.point, rules) {
                results.fill(TrialResult::WRONG);
            }
        }
    }

    fn is_eligible(&self, point: &Point, rules: &Rules) -> bool {
        self.disqualified.is_empty() || !self.disqualified.contains(&(rules.name_of)(point))
    }

    /// A disqualified finalist wins only if all are disqualified.
    fn winner_of(&self, mut finalists: Vec<Probe>, rules: &Rules) -> Point {
        let is_eligible = |probe: &Probe| self.is_eligible(&probe.point, rules);
        finalists.drain(..finalists.iter().position(is_eligible).unwrap_or(0));
        let start = self.start.as_ref().map(rules.name_of);
        let is_start = |probe: &Probe| Some((rules.name_of)(&probe.point)) == start;
        let start = finalists.iter().position(is_start);
        let place = self.tuner.winner(finalists.len(), start);
        finalists.swap_remove(place).point
    }

    fn observations(&self, rules: &Rules) -> Vec<Observation> {
        let values = (rules.scoring)(&self.trials).values(rules.sign, &self.trials);
        let observe = |(probe, values): (&Probe, Vec<Option<f64>>)| {
            let score = |(input, value): (usize, Option<f64>)| Score {
                value: rules.sign * value.expect("an objective counts every trial"),
                scale: (rules.case_of)(input) as u64,
            };
            Observation {
                point: probe.point.clone(),
                block: probe.inputs.start as u64,
                scores: probe.inputs.clone().zip(values).map(score).collect(),
            }
        };
        self.probes.iter().zip(values).map(observe).collect()
    }

    fn first_unused_input(&self) -> usize {
        let ends = self.probes.iter().map(|probe| probe.inputs.end);
        ends.max().unwrap_or(0)
    }

    /// As many of the tuner's next points as the budget allows, or under capping their leaders.
    fn search_round(&mut self) -> Vec<Probe> {
        let (points, trials_each) = self.tuner.ask();
        let left = self.budget - self.budget / RACE_SHARE - self.tuner.trials();
        let unused = self.first_unused_input();
        let probe = |(index, point): (usize, &Point)| {
            let first = unused + index / BLOCK * trials_each;
            Probe::new(point.clone(), first..first + trials_each)
        };
        let affordable = points.iter().take(left / trials_each);
        let round = affordable.enumerate().map(probe).collect();
        match &mut self.capping {
            Some(capping) => capping.leaders(round, &self.tuner),
            None => round,
        }
    }

    /// The tuner's picks, the start and the best points measured share what is left of the budget.
    fn race(&self, observations: &[Observation], rules: &Rules) -> Vec<Probe> {
        let left = self.budget - self.tuner.trials();
        let mut eligible = observations.to_vec();
        eligible.retain(|own| self.is_eligible(&own.point, rules));
        let mut candidates = self.tuner.picks().to_vec();
        candidates.extend(self.start.clone());
        candidates.retain(|point| eligible.is_empty() || self.is_eligible(point, rules));
        // Beside guessed times, a slow leader would pass for the best point measured.
        if self.capping.is_none() || candidates.is_empty() {
            candidates.extend(best_measured(&eligible, rules));
        }
        let mut finalists: Vec<Point> = Vec::new();
        for point in candidates {
            if finalists
                .iter()
                .all(|known| (rules.name_of)(known) != (rules.name_of)(&point))
            {
                finalists.push(point);
            }
        }
        finalists.truncate(left);
        let (first, count) = (self.first_unused_input(), finalists.len());
        let probe = |(place, point): (usize, Point)| {
            let trials = left / count + usize::from(place < left % count);
            Probe::new(point, first..first + trials)
        };
        finalists.into_iter().enumerate().map(probe).collect()
    }
}

/// The names of the points that were tried, if no point's score has ever varied over a fair number
/// of repeats.
fn names_if_noiseless(observations: &[Observation], rules: &Rules) -> Option<BTreeSet<String>> {
    const FEWEST_REPEATS: usize = 16;
    let mut values = BTreeMap::new();
    let mut trials = 0;
    for Observation { point, scores, .. } in observations {
        let first = *values
            .entry((rules.name_of)(point))
            .or_insert(scores[0].value);
        if scores.iter().any(|score| score.value != first) {
            return None;
        }
        trials += scores.len();
    }
    (trials - values.len() >= FEWEST_REPEATS).then(|| values.into_keys().collect())
}

/// The point with the best mean, and the one that is best once a mean of few trials is discounted.
fn best_measured(observations: &[Observation], rules: &Rules) -> Vec<Point> {
    /// A mean counts as if it had this many more trials of an average point.
    const DISCOUNTS: [f64; 2] = [0.0, 4.0];
    let mut by_scale = BTreeMap::<u64, Vec<f64>>::new();
    for score in observations.iter().flat_map(|own| &own.scores) {
        by_scale.entry(score.scale).or_default().push(score.value);
    }
    let average = |(scale, values): (u64, Vec<f64>)| Some((scale, Summary::of(values)?.mean));
    let averages: BTreeMap<u64, f64> = by_scale.into_iter().filter_map(average).collect();

    let mut leads = BTreeMap::<String, (&Point, Vec<f64>)>::new();
    for Observation { point, scores, .. } in observations {
        let (_, own) = leads
            .entry((rules.name_of)(point))
            .or_insert((point, Vec::new()));
        own.extend(
            scores
                .iter()
                .map(|score| score.value - averages[&score.scale]),
        );
    }
    let best = |discount: f64| {
        let lead = |own: &[f64]| own.iter().sum::<f64>() / (own.len() as f64 + discount);
        let (point, _) = leads
            .values()
            .max_by(|(_, a), (_, b)| lead(a).total_cmp(&lead(b)))?;
        Some((*point).clone())
    };
    DISCOUNTS.into_iter().filter_map(best).collect()
}
