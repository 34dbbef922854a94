//! A search for the point with the highest mean score, where single scores are mostly noise.
//!
//! A smooth surface is fitted to all the scores. New points are drawn with a chance that grows
//! exponentially with the surface, and the more steeply the better it is known. So the search
//! narrows only as fast as the evidence allows. It recommends the centre of the best region, never
//! one lucky point.

mod learned;
mod matrix;
pub mod random;
mod surface;
#[cfg(test)]
mod tests;

use rand_mt::Mt64;
use statrs::distribution::{ContinuousCDF, Normal};

use self::random::{normal, uniform};
use self::surface::{Sample, Shape, Surface};

/// The points that meet the same inputs.
pub const BLOCK: usize = 8;
/// The most points in a round.
const WALKERS: usize = 4 * BLOCK;
/// The surface is fitted to this many of the latest points.
const WINDOW: usize = 640;
/// Each point gets one more trial once so many more have been spent.
const TRIALS_PER_STEP: usize = 256;
const WALK_STEPS: usize = 120;
/// How flat the chance of a point is, in units of the surface's error.
const TEMPERATURE: f64 = 1.8;
/// The best region is found at this share of that.
const COOLING: f64 = 0.3;
/// While the surface says little, points stay within a normal spread of the start, and of the last
/// round's centre. These are the deviations, as shares of a range.
const SPREAD_FROM_START: f64 = 0.25;
const SPREAD_FROM_LAST: f64 = 0.16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    /// From 0 to 1.
    Range,
    /// The index of one of so many options.
    Choice(usize),
}

impl Dimension {
    fn anywhere(self, random: &mut Mt64) -> f64 {
        match self {
            Self::Range => uniform(random),
            Self::Choice(options) => (uniform(random) * options as f64).floor(),
        }
    }
}

/// A coordinate for each dimension.
pub type Point = Vec<f64>;

/// What a point scored.
pub struct Observation {
    pub point: Point,
    /// Equal for points that met the same inputs.
    pub block: u64,
    pub scores: Vec<Score>,
}

#[derive(Clone, Copy)]
pub struct Score {
    /// Higher is better. A failure is minus infinity.
    pub value: f64,
    /// Only values on the same scale are compared.
    pub scale: u64,
}

pub struct Tuner {
    dimensions: Vec<Dimension>,
    /// Where the search leans while it knows little.
    start: Vec<Option<f64>>,
    random: Mt64,
    observations: Vec<Observation>,
    shape: Shape,
    /// The latest surface, and how flat the chance of a point is made.
    estimate: Option<(Surface, f64)>,
    walkers: Vec<Point>,
    /// The walkers, with a few of them sent out as scouts.
    proposals: Vec<Point>,
}

impl Tuner {
    pub fn new(dimensions: Vec<Dimension>, start: Vec<Option<f64>>, seed: u64) -> Self {
        let mut tuner = Self {
            shape: Shape::new(&dimensions),
            dimensions,
            start,
            random: Mt64::new(seed),
            observations: Vec::new(),
            estimate: None,
            walkers: Vec::new(),
            proposals: Vec::new(),
        };
        tuner.scatter();
        tuner
    }

    /// The fewest trials after which it has a surface to go by.
    pub fn fewest_trials(dimensions: usize) -> usize {
        (2 * dimensions + BLOCK).next_multiple_of(BLOCK)
    }

    pub fn trials(&self) -> usize {
        self.observations.iter().map(|each| each.scores.len()).sum()
    }

    /// The next round's points, and the number of trials for each.
    pub fn ask(&self) -> (&[Point], usize) {
        let spent = self.trials();
        let points = (spent / WALKERS * BLOCK).clamp(BLOCK, WALKERS);
        (&self.proposals[..points], 1 + spent / TRIALS_PER_STEP)
    }

    pub fn tell(&mut self, round: Vec<Observation>) {
        let newest = round.len();
        // A rank among the few trials of one instance says nothing of how a block stands to others.
        if round
            .iter()
            .flat_map(|each| &each.scores)
            .any(|score| score.scale != 0)
        {
            self.shape.keep_blocks_apart();
        }
        self.observations.extend(round);
        let samples = samples(&self.observations);
        // While there are few points, more steps cost little.
        for _ in 0..if samples.len() < WINDOW / 2 { 3 } else { 1 } {
            self.shape.learn(&samples);
        }
        let fit = self.shape.fit(&samples);
        let latest = &samples[samples.len() - newest..];
        let variance = latest
            .iter()
            .map(|sample| fit.variance(sample.point))
            .sum::<f64>()
            / newest as f64;
        let temperature = TEMPERATURE * (variance / self.dimensions.len() as f64).sqrt();
        if self.trials() < Self::fewest_trials(self.dimensions.len()) {
            return self.scatter();
        }
        let mut random = self.random.clone();
        let mut steps = self.walk(&fit.surface, temperature, SPREAD_FROM_START, &mut random);
        self.walkers = steps.pop().expect("a walk has steps");
        self.proposals = self.with_scouts(&mut random);
        (self.random, self.estimate) = (random, Some((fit.surface, temperature)));
    }

    /// The estimate of the best point.
    pub fn best(&self) -> Point {
        let Some((surface, temperature)) = &self.estimate else {
            return self.centre_of(&self.walkers);
        };
        let steps = self.walk(
            surface,
            COOLING * temperature,
            f64::INFINITY,
            &mut self.random.clone(),
        );
        let mut points = steps[WALK_STEPS / 2..].concat();
        // The centre of two regions may lie in the valley between them.
        loop {
            let mut scored =
                Vec::from_iter(points.iter().map(|point| (surface.score(point), point)));
            scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            let (centre, top) = (self.centre_of(&points), scored[0].1.clone());
            if points.len() == 1 || surface.score(&centre) >= scored[scored.len() / 2].0 {
                return centre;
            }
            let distance = |point: &Point| {
                point
                    .iter()
                    .zip(&top)
                    .map(|(a, b)| (a - b).powi(2).min(1.0))
                    .sum::<f64>()
            };
            points.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            points.truncate(points.len() / 2);
        }
    }

    /// For each dimension, its share of the score that is lost by moving away from a point along
    /// it.
    pub fn importances(&self, point: &Point) -> Vec<f64> {
        const STOPS: usize = 9;
        let samples = samples(&self.observations);
        let surface = self.shape.clone().refined(&samples).fit(&samples).surface;
        let loss = |(index, dimension): (usize, &Dimension)| {
            let stops = match *dimension {
                Dimension::Range => {
                    Vec::from_iter((0..STOPS).map(|stop| stop as f64 / (STOPS - 1) as f64))
                }
                Dimension::Choice(options) => {
                    Vec::from_iter((0..options).map(|option| option as f64))
                }
            };
            let score_at = |&stop: &f64| {
                let mut moved = point.clone();
                moved[index] = stop;
                surface.score(&moved)
            };
            let scores = Vec::from_iter(stops.iter().map(score_at));
            let highest = scores.iter().copied().fold(f64::MIN, f64::max);
            highest - scores.iter().sum::<f64>() / scores.len() as f64
        };
        let losses = Vec::from_iter(self.dimensions.iter().enumerate().map(loss));
        let total = losses.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        losses.iter().map(|loss| loss / total).collect()
    }

    fn scatter(&mut self) {
        let mut anywhere = |dimension: &Dimension| dimension.anywhere(&mut self.random);
        let point = |_| self.dimensions.iter().map(&mut anywhere).collect();
        self.walkers = (0..WALKERS).map(point).collect();
        for (coordinate, start) in self.walkers[0].iter_mut().zip(&self.start) {
            *coordinate = start.unwrap_or(*coordinate);
        }
        self.proposals = self.walkers.clone();
    }

    /// A surface knows nothing of where no point has been. So in each block one point is moved
    /// anywhere along one range, and one to any option of one choice.
    fn with_scouts(&self, random: &mut Mt64) -> Vec<Point> {
        let is_range = |&index: &usize| self.dimensions[index] == Dimension::Range;
        let (ranges, choices): (Vec<_>, Vec<_>) = (0..self.dimensions.len()).partition(is_range);
        let mut points = self.walkers.clone();
        for block in points.chunks_mut(BLOCK) {
            for (scout, among) in block.iter_mut().zip([&ranges, &choices]) {
                if let Some(&index) = among.get((uniform(random) * among.len() as f64) as usize) {
                    scout[index] = self.dimensions[index].anywhere(random);
                }
            }
        }
        points
    }

    /// The walkers after each step of a Metropolis walk.
    fn walk(
        &self,
        surface: &Surface,
        temperature: f64,
        spread_from_start: f64,
        random: &mut Mt64,
    ) -> Vec<Vec<Point>> {
        let centre = self.centre_of(&self.walkers);
        let start = Vec::from_iter(self.start.iter().map(|start| start.unwrap_or(0.5)));
        let log_chance = |point: &Point| {
            let from_start = self.distance(point, &start) / spread_from_start.powi(2);
            let from_last = self.distance(point, &centre) / SPREAD_FROM_LAST.powi(2);
            surface.score(point) / temperature - (from_start + from_last) / 2.0
        };
        let mut walkers = self.walkers.clone();
        let mut log_chances = Vec::from_iter(walkers.iter().map(log_chance));
        let step = |_| {
            for (walker, own) in walkers.iter_mut().zip(&mut log_chances) {
                let proposed = self.neighbour(walker, random);
                let other = log_chance(&proposed);
                if uniform(random).ln() < other - *own {
                    (*walker, *own) = (proposed, other);
                }
            }
            walkers.clone()
        };
        (0..WALK_STEPS).map(step).collect()
    }

    /// Squared, along the ranges.
    fn distance(&self, a: &Point, b: &Point) -> f64 {
        let along = |index: usize| match self.dimensions[index] {
            Dimension::Range => (a[index] - b[index]).powi(2),
            Dimension::Choice(_) => 0.0,
        };
        (0..a.len()).map(along).sum()
    }

    /// A step of any size, along a few of the dimensions.
    fn neighbour(&self, point: &Point, random: &mut Mt64) -> Point {
        let size = 0.01 * 40f64.powf(uniform(random));
        let chance = (2.0 / point.len() as f64).clamp(0.3, 0.9);
        let moved = |(&coordinate, dimension): (&f64, &Dimension)| match *dimension {
            _ if uniform(random) > chance => coordinate,
            Dimension::Range => {
                1.0 - (1.0 - (coordinate + size * normal(random)).rem_euclid(2.0)).abs()
            }
            Dimension::Choice(_) if uniform(random) < 2.0 * size => dimension.anywhere(random),
            Dimension::Choice(_) => coordinate,
        };
        point.iter().zip(&self.dimensions).map(moved).collect()
    }

    /// The commonest options, and the mean along each range.
    fn centre_of(&self, points: &[Point]) -> Point {
        let centre = |(index, dimension): (usize, &Dimension)| {
            let coordinates = || points.iter().map(move |point| point[index]);
            match *dimension {
                Dimension::Range => coordinates().sum::<f64>() / points.len() as f64,
                Dimension::Choice(options) => {
                    let count =
                        |&option: &usize| coordinates().filter(|&own| own == option as f64).count();
                    (0..options).max_by_key(count).unwrap_or(0) as f64
                }
            }
        };
        self.dimensions.iter().enumerate().map(centre).collect()
    }
}

/// The latest points. Each value becomes the normal quantile of its rank on its scale, so that no
/// outlier, failure or large instance outweighs the rest.
fn samples(observations: &[Observation]) -> Vec<Sample<'_>> {
    let mut sorted = Vec::from_iter(observations.iter().flat_map(|each| &each.scores));
    sorted.sort_by(|a, b| a.scale.cmp(&b.scale).then(a.value.total_cmp(&b.value)));
    let quantile = |own: &Score| {
        let start = sorted.partition_point(|other| other.scale < own.scale);
        let peers = &sorted[start..sorted.partition_point(|other| other.scale <= own.scale)];
        let below = peers.partition_point(|other| other.value < own.value);
        let up_to = peers.partition_point(|other| other.value <= own.value);
        Normal::standard().inverse_cdf((below + up_to) as f64 / (2 * peers.len()) as f64)
    };
    let latest = &observations[observations.len().saturating_sub(WINDOW)..];
    latest
        .iter()
        .map(|each| Sample {
            point: &each.point,
            score: each.scores.iter().map(quantile).sum::<f64>() / each.scores.len() as f64,
            trials: each.scores.len(),
            block: each.block,
        })
        .collect()
}
