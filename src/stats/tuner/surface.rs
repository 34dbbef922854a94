//! A smooth estimate of the score at any point: the mean of a Gaussian process.

use super::matrix::{self, Matrix, dot};
use super::{Dimension, Point};

/// The squared distance between two options of a choice.
const BETWEEN_OPTIONS: f64 = 0.25;
/// Before anything is learned, points are half alike if their mean squared distance is 1 over this.
const RELEVANCE: f64 = 20.0;
/// The prior variance of the scores' common level.
const LEVEL: f64 = 1.0;

/// A point's mean score, where all scores together have a variance of about 1.
pub struct Sample<'a> {
    pub point: &'a Point,
    pub score: f64,
    pub trials: usize,
    /// Equal for points that met the same inputs, and so share their luck.
    pub block: u64,
}

/// A positive number that is learned a step at a time, by the sign of a slope.
#[derive(Clone, Copy)]
struct Learned {
    log: f64,
    prior: f64,
    prior_variance: f64,
    /// The last step, with its sign.
    step: f64,
}

impl Learned {
    fn new(value: f64, prior_variance: f64) -> Self {
        Self {
            log: value.ln(),
            prior: value.ln(),
            prior_variance,
            step: 0.0,
        }
    }

    fn value(self) -> f64 {
        self.log.exp()
    }

    /// `slope` is that of the log likelihood, by the value's logarithm.
    fn climb(&mut self, slope: f64) {
        let sign = (slope - (self.log - self.prior) / self.prior_variance).signum();
        let size = match sign * self.step {
            0.0 => 0.4,
            same @ 0.0.. => 1.2 * same,
            opposite => -0.6 * opposite,
        };
        self.step = sign * size.clamp(0.1, 0.7);
        self.log = (self.log + self.step).clamp(self.prior - 7.0, self.prior + 5.0);
    }
}

/// How quickly the score changes along each dimension, and how much of it is noise.
#[derive(Clone)]
pub struct Shape {
    dimensions: Vec<Dimension>,
    relevances: Vec<Learned>,
    signal: Learned,
    noise: Learned,
    luck: Learned,
}

impl Shape {
    pub fn new(dimensions: &[Dimension]) -> Self {
        let relevance = Learned::new(RELEVANCE / dimensions.len() as f64, 1.0);
        Self {
            dimensions: dimensions.into(),
            relevances: vec![relevance; dimensions.len()],
            signal: Learned::new(0.7, 2.0),
            noise: Learned::new(0.5, 6.0),
            luck: Learned::new(0.02, 6.0),
        }
    }

    /// Learned again with little prejudice, so that a dimension without effect can drop out.
    pub fn refined(mut self, samples: &[Sample]) -> Self {
        const STEPS: usize = 8;
        for relevance in &mut self.relevances {
            (relevance.prior_variance, relevance.step) = (16.0, 0.0);
        }
        for _ in 0..STEPS {
            self.learn(samples);
        }
        self
    }

    /// From now on, scores are compared only within their blocks.
    pub fn keep_blocks_apart(&mut self) {
        const LARGE: f64 = 4.0;
        self.luck = Learned::new(LARGE, f64::MIN_POSITIVE);
    }

    /// Moves a step towards the shape under which the samples are most likely.
    pub fn learn(&mut self, samples: &[Sample]) {
        let Fit { surface, inverse } = self.fit(samples);
        let (weights, signal) = (&surface.weights, surface.signal);
        let mut relevance_slopes = vec![0.0; self.dimensions.len()];
        let (mut signal_slope, mut noise_slope, mut luck_slope) = (0.0, 0.0, 0.0);
        for (row, a) in samples.iter().enumerate() {
            let likenesses = surface.likenesses(a.point);
            for (column, b) in samples.iter().enumerate() {
                let pull = (weights[row] * weights[column] - inverse[row][column]) / 2.0;
                let likeness = likenesses[column];
                signal_slope += pull * signal * likeness;
                luck_slope += pull * shared_luck(a, b);
                if row == column {
                    noise_slope += pull / a.trials as f64;
                }
                for (index, slope) in relevance_slopes.iter_mut().enumerate() {
                    let distance =
                        squared_distance(self.dimensions[index], a.point[index], b.point[index]);
                    *slope -= pull * signal * likeness * likeness * distance;
                }
            }
        }
        for (relevance, slope) in self.relevances.iter_mut().zip(relevance_slopes) {
            relevance.climb(slope * relevance.value());
        }
        self.signal.climb(signal_slope);
        self.noise.climb(noise_slope * self.noise.value());
        self.luck.climb(luck_slope * self.luck.value());
    }

    pub fn fit(&self, samples: &[Sample]) -> Fit {
        let along = |index| Vec::from_iter(samples.iter().map(|sample| sample.point[index]));
        let mut surface = Surface {
            dimensions: self.dimensions.clone(),
            relevances: self
                .relevances
                .iter()
                .map(|learned| learned.value())
                .collect(),
            coordinates: (0..self.dimensions.len()).map(along).collect(),
            signal: self.signal.value(),
            weights: Vec::new(),
        };
        let (noise, luck) = (self.noise.value(), self.luck.value());
        let covariances = |(row, a): (usize, &Sample)| {
            let mut own = surface.covariances(a.point);
            for (covariance, b) in own.iter_mut().zip(samples) {
                *covariance += luck * shared_luck(a, b);
            }
            own[row] += noise / a.trials as f64;
            own
        };
        let inverse = matrix::inverse(&samples.iter().enumerate().map(covariances).collect());
        let scores = Vec::from_iter(samples.iter().map(|sample| sample.score));
        surface.weights = inverse.iter().map(|row| dot(row, &scores)).collect();
        Fit { surface, inverse }
    }
}

fn shared_luck(a: &Sample, b: &Sample) -> f64 {
    if a.block == b.block {
        1.0 / a.trials.max(b.trials) as f64
    } else {
        0.0
    }
}

fn squared_distance(dimension: Dimension, a: f64, b: f64) -> f64 {
    match dimension {
        Dimension::Choice(_) => BETWEEN_OPTIONS * f64::from(a != b),
        Dimension::Range => (a - b) * (a - b),
    }
}

pub struct Fit {
    pub surface: Surface,
    /// Of the samples' covariances.
    inverse: Matrix,
}

impl Fit {
    /// The variance of the estimate at a point.
    pub fn variance(&self, point: &Point) -> f64 {
        let covariances = self.surface.covariances(point);
        let weighted = Vec::from_iter(self.inverse.iter().map(|row| dot(row, &covariances)));
        (self.surface.signal + LEVEL - dot(&weighted, &covariances)).max(1e-12)
    }
}

#[derive(Clone)]
pub struct Surface {
    dimensions: Vec<Dimension>,
    relevances: Vec<f64>,
    /// For each dimension, those of all samples.
    coordinates: Vec<Vec<f64>>,
    signal: f64,
    weights: Vec<f64>,
}

impl Surface {
    /// Less a constant.
    pub fn score(&self, point: &Point) -> f64 {
        self.signal * dot(&self.likenesses(point), &self.weights)
    }

    /// To each sample, from 1 down to 0: the rational quadratic kernel.
    fn likenesses(&self, point: &Point) -> Vec<f64> {
        let mut distances = vec![0.0; self.coordinates[0].len()];
        for (index, coordinates) in self.coordinates.iter().enumerate() {
            let (dimension, relevance, own) =
                (self.dimensions[index], self.relevances[index], point[index]);
            for (distance, &other) in distances.iter_mut().zip(coordinates) {
                *distance += relevance * squared_distance(dimension, own, other);
            }
        }
        distances
            .into_iter()
            .map(|distance| 1.0 / (1.0 + distance))
            .collect()
    }

    fn covariances(&self, point: &Point) -> Vec<f64> {
        let likenesses = self.likenesses(point).into_iter();
        likenesses
            .map(|likeness| self.signal * likeness + LEVEL)
            .collect()
    }
}
