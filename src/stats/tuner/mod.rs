//! A search for the point with the highest mean score, where single scores are mostly noise.
//!
//! Two [`Guide`]s each propose half of the points, and both learn from all of them. One goes by the
//! scores themselves, so it sees a rare disaster. The other goes by their ranks, so it still sees
//! small gains beside a few huge losses. In the end the scores decide between their picks.

mod guide;
mod learned;
pub mod random;
mod space;
mod surface;
#[cfg(test)]
mod tests;

use rand_mt::Mt64;
use statrs::distribution::{ContinuousCDF, Normal};

use self::guide::Guide;
use self::space::Space;
pub use self::space::{Dimension, Point};
use self::surface::Sample;
use super::Summary;

/// The points that meet the same inputs.
pub const BLOCK: usize = 8;
/// The most points in a round.
const MOST_POINTS: usize = 4 * BLOCK;
/// Surfaces are fitted to this many of the latest points.
const WINDOW: usize = 640;
/// Each point gets one more trial once so many more have been spent.
const TRIALS_PER_STEP: usize = 256;

/// What a point scored.
#[derive(Clone)]
pub struct Observation {
    pub point: Point,
    /// Equal for points that met the same inputs.
    pub block: u64,
    pub scores: Vec<Score>,
}

#[derive(Clone, Copy)]
pub struct Score {
    /// Higher is better. A failure has the value that it counts as.
    pub value: f64,
    /// Only values on the same scale are ranked together.
    pub scale: u64,
}

pub struct Tuner {
    space: Space,
    random: Mt64,
    observations: Vec<Observation>,
    by_scores: Guide,
    by_ranks: Guide,
    proposals: Vec<Point>,
}

impl Tuner {
    /// The search leans towards `start` while it knows little.
    pub fn new(dimensions: Vec<Dimension>, start: Vec<Option<f64>>, seed: u64) -> Self {
        let mut tuner = Self {
            by_scores: Guide::new(&dimensions),
            by_ranks: Guide::new(&dimensions),
            space: Space { dimensions, start },
            random: Mt64::new(seed),
            observations: Vec::new(),
            proposals: Vec::new(),
        };
        tuner.scatter();
        tuner
    }

    /// The fewest trials after which it has a surface to go by.
    pub fn fewest_trials(dimensions: usize) -> usize {
        (2 * dimensions + BLOCK).next_multiple_of(BLOCK)
    }

    /// Whether it has had that many.
    pub fn is_informed(&self) -> bool {
        self.trials() >= Self::fewest_trials(self.space.dimensions.len())
    }

    pub fn trials(&self) -> usize {
        self.observations.iter().map(|each| each.scores.len()).sum()
    }

    /// The next round's points, and the number of trials for each.
    pub fn ask(&self) -> (&[Point], usize) {
        let (points, trials_each) = self.round_size();
        (&self.proposals[..points], trials_each)
    }

    fn round_size(&self) -> (usize, usize) {
        let spent = self.trials();
        let points = (spent / MOST_POINTS * BLOCK).clamp(BLOCK, MOST_POINTS);
        (points, 1 + spent / TRIALS_PER_STEP)
    }

    /// Takes all observations so far, since what a failure counts as may change with each round.
    pub fn tell(&mut self, all: Vec<Observation>) {
        let newest = all.len() - self.observations.len();
        self.observations = all;
        let has_scales = self
            .observations
            .iter()
            .flat_map(|each| &each.scores)
            .any(|score| score.scale != 0);
        let ranks = as_ranks(&self.observations);
        let scores = standardised(&self.observations);
        for (guide, samples) in [(&mut self.by_ranks, &ranks), (&mut self.by_scores, &scores)] {
            guide.learn(samples, newest, has_scales);
        }
        if !self.is_informed() {
            return self.scatter();
        }
        self.by_ranks.advance(&self.space, &mut self.random);
        self.by_scores.advance(&self.space, &mut self.random);
        let pairs = self.by_ranks.walkers.iter().zip(&self.by_scores.walkers);
        self.proposals = pairs.flat_map(|(a, b)| [a.clone(), b.clone()]).collect();
        for block in self.proposals.chunks_mut(BLOCK) {
            self.space.send_scouts(block, &mut self.random);
        }
    }

    /// Moves each proposal that is not new to a point nearby that is, if it finds one.
    pub fn move_repeats(&mut self, mut is_new: impl FnMut(&Point) -> bool) {
        const MOST_STEPS: usize = 2000;
        let (count, _) = self.round_size();
        for proposal in &mut self.proposals[..count] {
            let step = |point: &Point| Some(self.space.neighbour(point, &mut self.random));
            let mut walk = std::iter::successors(Some(proposal.clone()), step).take(MOST_STEPS);
            if let Some(new) = walk.find(&mut is_new) {
                *proposal = new;
            }
        }
    }

    /// The place among some points of the one that is expected to score best. Before any has been
    /// tried that is the first, which is the start.
    pub fn most_promising(&self, points: &[&Point]) -> usize {
        match self.observations.is_empty() {
            true => 0,
            false => self.by_ranks.favourite(points, None),
        }
    }

    /// The centre of the best region by the ranks, and by the scores.
    pub fn picks(&self) -> [Point; 2] {
        [&self.by_ranks, &self.by_scores]
            .map(|guide| guide.best(&self.space, &mut self.random.clone()))
    }

    /// The place of the winner among the last `count` observations, which raced on the same inputs.
    ///
    /// A few trials say less than a whole search does. So the surface of the scores names a
    /// favourite, which wins unless another is clearly ahead in the race. `start` is the place of the
    /// starting point.
    pub fn winner(&self, count: usize, start: Option<usize>) -> usize {
        /// A lead in the race must be this many standard errors.
        const CLEAR: f64 = 2.0;
        let finalists = &self.observations[self.observations.len() - count..];
        let points: Vec<&Point> = finalists.iter().map(|own| &own.point).collect();
        let favourite = self.by_scores.favourite(&points, start);

        let lead = |place: usize| {
            let pairs = finalists[place]
                .scores
                .iter()
                .zip(&finalists[favourite].scores);
            let gaps = Summary::of(pairs.map(|(own, other)| own.value - other.value))?;
            let variance = gaps
                .sd
                .unwrap_or(0.0)
                .powi(2)
                .max(self.variance_near(points[place]))
                .max(variance_of_peers(finalists, place));
            (gaps.mean > CLEAR * (variance / gaps.n as f64).sqrt()).then_some((gaps.mean, place))
        };
        let best = (0..count)
            .filter_map(lead)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(favourite, |(_, place)| place)
    }

    /// How much single scores vary in the nearest third of the search. A short race may miss a rare
    /// disaster that the search has met there.
    fn variance_near(&self, point: &Point) -> f64 {
        let mut nearest: Vec<&Observation> = self.observations.iter().collect();
        let distance = |own: &Observation| space::squared_distance(&own.point, point);
        nearest.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let scores = nearest[..nearest.len() / 3]
            .iter()
            .flat_map(|own| &own.scores);
        let near = Summary::of(scores.map(|score| score.value)).and_then(|all| all.sd);
        // Neighbours also differ by where they are, which is no noise.
        let noise = self.by_scores.noise() * deviation(&self.observations).powi(2);
        near.unwrap_or(0.0).powi(2).min(noise)
    }

    /// For each dimension, its share of the score that is lost by moving away from a point along
    /// it.
    pub fn importances(&self, point: &Point) -> Vec<f64> {
        let surface = self.by_ranks.refined_surface(&as_ranks(&self.observations));
        let loss = |(index, dimension): (usize, &Dimension)| {
            let score_at = |stop: f64| {
                let mut moved = point.clone();
                moved[index] = stop;
                surface.score(&moved)
            };
            let scores: Vec<f64> = dimension.stops().into_iter().map(score_at).collect();
            let highest = scores.iter().copied().fold(f64::MIN, f64::max);
            highest - scores.iter().sum::<f64>() / scores.len() as f64
        };
        let losses: Vec<f64> = self.space.dimensions.iter().enumerate().map(loss).collect();
        let total = losses.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        losses.iter().map(|loss| loss / total).collect()
    }

    fn scatter(&mut self) {
        self.proposals = (0..MOST_POINTS)
            .map(|_| self.space.anywhere(&mut self.random))
            .collect();
        for (coordinate, start) in self.proposals[0].iter_mut().zip(&self.space.start) {
            *coordinate = start.unwrap_or(*coordinate);
        }
        let (first, second) = self.proposals.split_at(MOST_POINTS / 2);
        (self.by_ranks.walkers, self.by_scores.walkers) = (first.into(), second.into());
    }
}

/// The most that scores vary among the finalists that can do as well as the one at `place`. If one
/// of those has met a disaster in the race, this one may just have been lucky.
fn variance_of_peers(finalists: &[Observation], place: usize) -> f64 {
    let summary = |own: &Observation| Summary::of(own.scores.iter().map(|score| score.value));
    let mean = summary(&finalists[place]).map_or(f64::MAX, |own| own.mean);
    let is_peer = |own: &&Observation| own.scores.iter().any(|score| score.value >= mean);
    // Puzzles and instances differ by themselves, so each peer is set against this one.
    let variance = |peer: &Observation| {
        let pairs = peer.scores.iter().zip(&finalists[place].scores);
        let gaps = Summary::of(pairs.map(|(peer, own)| peer.value - own.value))?;
        Some(gaps.sd?.powi(2))
    };
    let peers = finalists.iter().filter(is_peer);
    peers.filter_map(variance).fold(0.0, f64::max)
}

fn latest(observations: &[Observation]) -> &[Observation] {
    &observations[observations.len().saturating_sub(WINDOW)..]
}

/// The latest points, each with the mean of what its scores are turned into.
fn samples(observations: &[Observation], turn: impl Fn(&Score) -> f64) -> Vec<Sample<'_>> {
    let mean = |scores: &[Score]| scores.iter().map(&turn).sum::<f64>() / scores.len() as f64;
    let latest = latest(observations).iter();
    latest
        .map(|own| Sample {
            point: &own.point,
            score: mean(&own.scores),
            trials: own.scores.len(),
            block: own.block,
        })
        .collect()
}

fn summary(observations: &[Observation]) -> Summary {
    let scores = latest(observations).iter().flat_map(|each| &each.scores);
    Summary::of(scores.map(|score| score.value)).expect("a round has a trial")
}

fn deviation(observations: &[Observation]) -> f64 {
    summary(observations)
        .sd
        .filter(|sd| sd.is_normal())
        .unwrap_or(1.0)
}

/// The scores, shifted and scaled to a mean of 0 and a deviation of 1.
fn standardised(observations: &[Observation]) -> Vec<Sample<'_>> {
    let (mean, deviation) = (summary(observations).mean, deviation(observations));
    samples(observations, |score| (score.value - mean) / deviation)
}

/// Each score becomes the normal quantile of its rank on its scale.
fn as_ranks(observations: &[Observation]) -> Vec<Sample<'_>> {
    let mut sorted: Vec<&Score> = observations.iter().flat_map(|each| &each.scores).collect();
    sorted.sort_by(|a, b| a.scale.cmp(&b.scale).then(a.value.total_cmp(&b.value)));
    samples(observations, |own| {
        let start = sorted.partition_point(|other| other.scale < own.scale);
        let peers = &sorted[start..sorted.partition_point(|other| other.scale <= own.scale)];
        let below = peers.partition_point(|other| other.value < own.value);
        let up_to = peers.partition_point(|other| other.value <= own.value);
        Normal::standard().inverse_cdf((below + up_to) as f64 / (2 * peers.len()) as f64)
    })
}
