//! A tuning's search, and the race between its best points, as rounds of points and inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::stats::Summary;
use crate::stats::scoring::{self, Scoring, Trial};
use crate::stats::tuner::{BLOCK, Observation, Point, Score, Tuner};

/// One trial in this many is kept for the race.
const RACE_SHARE: usize = 8;

/// A point, and the numbers of the inputs that it is tried on.
#[derive(Clone)]
pub struct Probe {
    pub point: Point,
    pub inputs: Range<usize>,
}

/// How the scores of a tuning become values, as they do in its report.
pub struct Rules<'a> {
    /// 1 if higher is better, and else −1.
    pub sign: f64,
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
    /// Empty once the race is over.
    pub next: Vec<Probe>,
    is_racing: bool,
    pub winner: Option<Point>,
}

impl State {
    pub fn new(tuner: Tuner, budget: usize, start: Option<Point>) -> Self {
        let mut state = Self {
            tuner,
            budget,
            start,
            rounds: 0,
            probes: Vec::new(),
            trials: Vec::new(),
            next: Vec::new(),
            is_racing: false,
            winner: None,
        };
        state.next = state.search_round();
        state
    }

    /// Takes the scores of each probe of the next round.
    pub fn tell(&mut self, scores: Vec<Vec<scoring::Score>>, rules: &Rules) {
        let round = std::mem::take(&mut self.next);
        for (probe, scores) in round.iter().zip(scores) {
            let trials = probe.inputs.clone().zip(scores);
            self.trials
                .push(trials.map(|(case, score)| Trial { case, score }).collect());
        }
        self.probes.extend_from_slice(&round);
        self.rounds += 1;
        let observations = self.observations(rules);
        self.tuner.tell(observations.clone());
        if self.is_racing {
            let start = self.start.as_ref().map(rules.name_of);
            let start = round
                .iter()
                .position(|probe| Some((rules.name_of)(&probe.point)) == start);
            self.winner = Some(round[self.tuner.winner(round.len(), start)].point.clone());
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
        self.probes.last().map_or(0, |probe| probe.inputs.end)
    }

    /// As many of the tuner's next points as the budget allows.
    fn search_round(&self) -> Vec<Probe> {
        let (points, trials_each) = self.tuner.ask();
        let left = self.budget - self.budget / RACE_SHARE - self.tuner.trials();
        let probe = |(index, point): (usize, &Point)| {
            let first = self.first_unused_input() + index / BLOCK * trials_each;
            Probe {
                point: point.clone(),
                inputs: first..first + trials_each,
            }
        };
        points
            .iter()
            .take(left / trials_each)
            .enumerate()
            .map(probe)
            .collect()
    }

    /// The tuner's picks, the start and the best points measured share what is left of the budget.
    fn race(&self, observations: &[Observation], rules: &Rules) -> Vec<Probe> {
        let left = self.budget - self.tuner.trials();
        let candidates = self
            .tuner
            .picks()
            .into_iter()
            .chain(self.start.clone())
            .chain(best_measured(observations, rules));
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
            Probe {
                point,
                inputs: first..first + trials,
            }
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
