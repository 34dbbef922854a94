//! One view of where the best point lies.
//!
//! A smooth surface is fitted to the samples. New points are drawn with a chance that grows
//! exponentially with the surface, and the more steeply the better it is known. So the search
//! narrows only as fast as the evidence allows.

use rand_mt::Mt64;

use super::random::uniform;
use super::space::{self, Dimension, Point, Space};
use super::surface::{Fit, Sample, Shape, Surface};

const WALK_STEPS: usize = 120;
/// How flat the chance of a point is, in units of the surface's error.
const TEMPERATURE: f64 = 1.8;
/// The best region is found at this share of that.
const COOLING: f64 = 0.3;
/// While the surface says little, points stay within a normal spread of the start, and of the last
/// round's centre. These are the deviations, as shares of a range.
const SPREAD_FROM_START: f64 = 0.25;
const SPREAD_FROM_LAST: f64 = 0.16;

pub struct Guide {
    shape: Shape,
    /// `None` before the first round.
    estimate: Option<Estimate>,
    /// The points that it proposes.
    pub walkers: Vec<Point>,
}

struct Estimate {
    fit: Fit,
    /// How flat the chance of a point is made.
    temperature: f64,
}

impl Guide {
    pub fn new(dimensions: &[Dimension]) -> Self {
        Self {
            shape: Shape::new(dimensions),
            estimate: None,
            walkers: Vec::new(),
        }
    }

    /// The last `newest` samples are new. With `has_scales`, a sample says nothing of how its block
    /// stands to other blocks.
    pub fn learn(&mut self, samples: &[Sample], newest: usize, has_scales: bool) {
        /// While there are fewer samples, more steps cost little.
        const FEW: usize = 320;
        if has_scales {
            self.shape.keep_blocks_apart();
        }
        for _ in 0..if samples.len() < FEW { 3 } else { 1 } {
            self.shape.learn(samples);
        }
        let fit = self.shape.fit(samples);
        let latest = &samples[samples.len() - newest..];
        let variance = latest
            .iter()
            .map(|own| fit.variance(own.point))
            .sum::<f64>()
            / newest as f64;
        let temperature = TEMPERATURE * (variance / samples[0].point.len() as f64).sqrt();
        self.estimate = Some(Estimate { fit, temperature });
    }

    /// The variance of a single score, as a share of the variance of all.
    pub fn noise(&self) -> f64 {
        self.shape.noise()
    }

    fn estimate(&self) -> &Estimate {
        self.estimate.as_ref().expect("it has learned from a round")
    }

    /// Moves the walkers to new points.
    pub fn advance(&mut self, space: &Space, random: &mut Mt64) {
        let mut steps = self.walk(space, 1.0, SPREAD_FROM_START, random);
        self.walkers = steps.pop().expect("a walk has steps");
    }

    /// The centre of the best region, never one lucky point.
    pub fn best(&self, space: &Space, random: &mut Mt64) -> Point {
        let surface = &self.estimate().fit.surface;
        let steps = self.walk(space, COOLING, f64::INFINITY, random);
        let mut points = steps[WALK_STEPS / 2..].concat();
        // The centre of two regions may lie in the valley between them.
        loop {
            let mut scored: Vec<_> = points
                .iter()
                .map(|point| (surface.score(point), point))
                .collect();
            scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            let (centre, top) = (space.centre_of(&points), scored[0].1.clone());
            if points.len() == 1 || surface.score(&centre) >= scored[scored.len() / 2].0 {
                return centre;
            }
            let distance = |point: &Point| space::squared_distance(point, &top);
            points.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            points.truncate(points.len() / 2);
        }
    }

    /// The place of the point that the surface puts highest, or that of `start` if the surface cannot
    /// tell those two apart.
    pub fn favourite(&self, points: &[&Point], start: Option<usize>) -> usize {
        let fit = &self.estimate().fit;
        let score = |place: usize| fit.surface.score(points[place]);
        let best = (0..points.len())
            .min_by(|&a, &b| score(b).total_cmp(&score(a)))
            .unwrap_or(0);
        let is_as_good = |&start: &usize| {
            let error = (fit.variance(points[best]) + fit.variance(points[start])).sqrt();
            score(best) - score(start) <= error
        };
        start.filter(is_as_good).unwrap_or(best)
    }

    pub fn refined_surface(&self, samples: &[Sample]) -> Surface {
        self.shape.clone().refined(samples).fit(samples).surface
    }

    /// The walkers after each step of a Metropolis walk, at a share of the temperature.
    fn walk(
        &self,
        space: &Space,
        cooling: f64,
        spread_from_start: f64,
        random: &mut Mt64,
    ) -> Vec<Vec<Point>> {
        let Estimate { fit, temperature } = self.estimate();
        let centre = space.centre_of(&self.walkers);
        let start: Point = space
            .start
            .iter()
            .map(|start| start.unwrap_or(0.5))
            .collect();
        let log_chance = |point: &Point| {
            let from_start = space.along_ranges(point, &start) / spread_from_start.powi(2);
            let from_last = space.along_ranges(point, &centre) / SPREAD_FROM_LAST.powi(2);
            fit.surface.score(point) / (cooling * temperature) - (from_start + from_last) / 2.0
        };
        let mut walkers = self.walkers.clone();
        let mut log_chances: Vec<f64> = walkers.iter().map(log_chance).collect();
        let step = |_| {
            for (walker, own) in walkers.iter_mut().zip(&mut log_chances) {
                let proposed = space.neighbour(walker, random);
                let other = log_chance(&proposed);
                if uniform(random).ln() < other - *own {
                    (*walker, *own) = (proposed, other);
                }
            }
            walkers.clone()
        };
        (0..WALK_STEPS).map(step).collect()
    }
}
