//! A smooth estimate of the score at any point: the mean of a Gaussian process.

use nalgebra::{Cholesky, DMatrix, DVector, DVectorView, Dyn};

use super::learned::Learned;
use super::{Dimension, Point};

/// The squared distance between two options of a choice.
const BETWEEN_OPTIONS: f64 = 0.25;
/// Before anything is learned, points are half alike if their mean squared distance is 1 over this.
const RELEVANCE: f64 = 20.0;
/// The prior variance of the scores' common level.
const LEVEL: f64 = 1.0;
/// The prior deviation of a shear is this over the number of dimensions.
const SHEAR: f64 = 3.7;
/// Shears are not learned from fewer points.
const FEWEST_FOR_SHEARS: usize = 48;

/// A point's mean score, where all scores together have a variance of about 1.
pub struct Sample<'a> {
    pub point: &'a Point,
    pub score: f64,
    pub trials: usize,
    /// Equal for points that met the same inputs, and so share their luck.
    pub block: u64,
}

/// Which ways the score changes, how quickly, and how much of it is noise.
///
/// Each dimension has an axis, which may be sheared towards the other ranges. So the surface can follow
/// a ridge on which one parameter makes up for another.
#[derive(Clone)]
pub struct Shape {
    dimensions: Vec<Dimension>,
    relevances: Vec<Learned>,
    shears: Vec<Shear>,
    signal: Learned,
    noise: Learned,
    luck: Learned,
}

/// How much an axis takes of another dimension.
#[derive(Clone, Copy)]
struct Shear {
    axis: usize,
    towards: usize,
    amount: Learned,
}

/// The slopes of the log likelihood, by each of a shape's numbers.
struct Slopes {
    relevances: Vec<f64>,
    /// For each axis, towards each dimension.
    shears: DMatrix<f64>,
    signal: f64,
    noise: f64,
    luck: f64,
}

impl Shape {
    pub fn new(dimensions: &[Dimension]) -> Self {
        let count = dimensions.len();
        let deviation = (SHEAR / count as f64).min(1.0);
        let amount = Learned::new(0.0, deviation * deviation, (0.65 * deviation).min(0.35));
        let ranges = || (0..count).filter(|&index| dimensions[index] == Dimension::Range);
        let shears_of = |axis| {
            let others = ranges().filter(move |&towards| towards != axis);
            others.map(move |towards| Shear {
                axis,
                towards,
                amount,
            })
        };
        Self {
            dimensions: dimensions.into(),
            relevances: vec![Learned::log_of(RELEVANCE / count as f64, 1.0); count],
            shears: ranges().flat_map(shears_of).collect(),
            signal: Learned::log_of(0.7, 2.0),
            noise: Learned::log_of(0.5, 6.0),
            luck: Learned::log_of(0.02, 6.0),
        }
    }

    /// The variance of a single score.
    pub fn noise(&self) -> f64 {
        self.noise.exp()
    }

    /// Refits the length scales under a wide prior, so that irrelevant parameters get no weight.
    pub fn refined(mut self, samples: &[Sample]) -> Self {
        const STEPS: usize = 8;
        for relevance in &mut self.relevances {
            relevance.loosen(16.0);
        }
        for _ in 0..STEPS {
            self.learn(samples);
        }
        self
    }

    /// From now on, scores are compared only within their blocks.
    pub fn keep_blocks_apart(&mut self) {
        const LARGE: f64 = 4.0;
        self.luck = Learned::log_of(LARGE, f64::MIN_POSITIVE);
    }

    /// Moves a step towards the shape under which the samples are most likely.
    pub fn learn(&mut self, samples: &[Sample]) {
        let slopes = self.slopes(samples);
        for (relevance, slope) in self.relevances.iter_mut().zip(slopes.relevances) {
            relevance.climb(slope);
        }
        if samples.len() >= FEWEST_FOR_SHEARS {
            for shear in &mut self.shears {
                shear
                    .amount
                    .climb(slopes.shears[(shear.axis, shear.towards)]);
            }
        }
        self.signal.climb(slopes.signal);
        self.noise.climb(slopes.noise);
        self.luck.climb(slopes.luck);
    }

    fn slopes(&self, samples: &[Sample]) -> Slopes {
        let Fit { surface, factor } = self.fit(samples);
        let inverse = factor.inverse();
        let (weights, count) = (&surface.weights, self.dimensions.len());
        let mut slopes = Slopes {
            relevances: vec![0.0; count],
            shears: DMatrix::zeros(count, count),
            signal: 0.0,
            noise: 0.0,
            luck: 0.0,
        };
        let (noise, luck) = (self.noise.exp(), self.luck.exp());
        for (row, a) in samples.iter().enumerate() {
            // The slope by this sample's squared distance to each other one.
            let mut by_distance = Vec::with_capacity(samples.len());
            for (column, likeness) in surface.likenesses(a.point).iter().enumerate() {
                let by_covariance = (weights[row] * weights[column] - inverse[(column, row)]) / 2.0;
                slopes.signal += by_covariance * surface.signal * likeness;
                slopes.luck += by_covariance * luck * shared_luck(a, &samples[column]);
                if row == column {
                    slopes.noise += by_covariance * noise / a.trials as f64;
                }
                by_distance.push(-by_covariance * surface.signal * likeness * likeness);
            }
            for (axis, coordinates) in surface.coordinates.column_iter().enumerate() {
                let (dimension, own) = (self.dimensions[axis], coordinates[row]);
                let relevance = surface.relevances[axis];
                let (mut by_relevance, mut by_coordinate) = (0.0, 0.0);
                for (slope, &other) in by_distance.iter().zip(coordinates.as_slice()) {
                    by_relevance += slope * squared_distance(dimension, own, other);
                    // It is the first of one pair, and the second of another.
                    by_coordinate += slope * 4.0 * (own - other);
                }
                slopes.relevances[axis] += relevance * by_relevance;
                for (slope, along) in slopes.shears.row_mut(axis).iter_mut().zip(a.point) {
                    *slope += relevance * by_coordinate * along;
                }
            }
        }
        slopes
    }

    /// A row for each.
    fn axes(&self) -> DMatrix<f64> {
        let mut axes = DMatrix::identity(self.dimensions.len(), self.dimensions.len());
        for shear in &self.shears {
            axes[(shear.axis, shear.towards)] = shear.amount.value;
        }
        axes
    }

    pub fn fit(&self, samples: &[Sample]) -> Fit {
        let axes = self.axes();
        let points = DMatrix::from_fn(samples.len(), axes.ncols(), |sample, index| {
            samples[sample].point[index]
        });
        let mut surface = Surface {
            dimensions: self.dimensions.clone(),
            relevances: self
                .relevances
                .iter()
                .map(|learned| learned.exp())
                .collect(),
            coordinates: points * axes.transpose(),
            axes,
            signal: self.signal.exp(),
            weights: DVector::zeros(0),
        };
        let (noise, luck) = (self.noise.exp(), self.luck.exp());
        let covariances = |(row, a): (usize, &Sample)| {
            let mut own = surface.covariances(a.point);
            for (covariance, b) in own.iter_mut().zip(samples) {
                *covariance += luck * shared_luck(a, b);
            }
            own[row] += noise / a.trials as f64;
            own
        };
        let columns: Vec<_> = samples.iter().enumerate().map(covariances).collect();
        // Rounding can leave a pivot at 0 or below.
        let factor = Cholesky::new_with_substitute(DMatrix::from_columns(&columns), noise / 1e3)
            .expect("the substitute is above 0");
        let scores =
            DVector::from_iterator(samples.len(), samples.iter().map(|sample| sample.score));
        surface.weights = factor.solve(&scores);
        Fit { surface, factor }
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
    factor: Cholesky<f64, Dyn>,
}

impl Fit {
    /// The variance of the estimate at a point.
    pub fn variance(&self, point: &Point) -> f64 {
        let covariances = self.surface.covariances(point);
        let explained = self.factor.solve(&covariances).dot(&covariances);
        (self.surface.signal + LEVEL - explained).max(1e-12)
    }
}

#[derive(Clone)]
pub struct Surface {
    dimensions: Vec<Dimension>,
    relevances: Vec<f64>,
    axes: DMatrix<f64>,
    /// A row for each sample, and a column for each axis.
    coordinates: DMatrix<f64>,
    signal: f64,
    weights: DVector<f64>,
}

impl Surface {
    /// Less a constant.
    pub fn score(&self, point: &Point) -> f64 {
        self.signal * self.likenesses(point).dot(&self.weights)
    }

    /// To each sample, from 1 down to 0: the rational quadratic kernel.
    fn likenesses(&self, point: &Point) -> DVector<f64> {
        let along_axes = &self.axes * DVectorView::from_slice(point, point.len());
        let mut distances = vec![0.0; self.coordinates.nrows()];
        for (axis, coordinates) in self.coordinates.column_iter().enumerate() {
            let (dimension, relevance) = (self.dimensions[axis], self.relevances[axis]);
            let own = along_axes[axis];
            for (distance, &other) in distances.iter_mut().zip(coordinates.as_slice()) {
                *distance += relevance * squared_distance(dimension, own, other);
            }
        }
        DVector::from_vec(
            distances
                .into_iter()
                .map(|distance| 1.0 / (1.0 + distance))
                .collect(),
        )
    }

    fn covariances(&self, point: &Point) -> DVector<f64> {
        (self.likenesses(point) * self.signal).add_scalar(LEVEL)
    }
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::super::random::{normal, uniform};
    use super::*;

    #[test]
    fn a_diagonal_ridge_is_followed() {
        let mut random = Mt64::new(3);
        let height = |point: &Point| (12.0 * (point[0] + point[1])).sin();
        let points: Vec<_> = (0..260)
            .map(|_| vec![uniform(&mut random), uniform(&mut random)])
            .collect();
        let (seen, unseen) = points.split_at(60);
        let sample = |(block, point)| Sample {
            point,
            score: height(point) + 0.3 * normal(&mut random),
            trials: 1,
            block,
        };
        let samples: Vec<_> = (0..).zip(seen).map(sample).collect();
        let error = |mut shape: Shape| {
            for _ in 0..30 {
                shape.learn(&samples);
            }
            let surface = shape.fit(&samples).surface;
            let errors = unseen
                .iter()
                .map(|point| surface.score(point) - height(point));
            crate::stats::Summary::of(errors).unwrap().sd.unwrap()
        };
        let shape = Shape::new(&[Dimension::Range; 2]);
        let upright = Shape {
            shears: Vec::new(),
            ..shape.clone()
        };
        assert!(error(shape) < 0.7 * error(upright));
    }
}
