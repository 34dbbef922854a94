//! The points that a search may try, and how it moves among them.

use rand_mt::Mt64;

use super::random::{normal, uniform};

/// A coordinate for each dimension.
pub type Point = Vec<f64>;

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

    /// Coordinates that cover it evenly.
    pub fn stops(self) -> Vec<f64> {
        const STEPS: u8 = 8;
        match self {
            Self::Range => (0..=STEPS)
                .map(|step| f64::from(step) / f64::from(STEPS))
                .collect(),
            Self::Choice(options) => (0..options).map(|option| option as f64).collect(),
        }
    }
}

pub struct Space {
    pub dimensions: Vec<Dimension>,
    pub start: Vec<Option<f64>>,
}

/// Two options of a choice are as far apart as the ends of a range.
pub fn squared_distance(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2).min(1.0)).sum()
}

impl Space {
    pub fn anywhere(&self, random: &mut Mt64) -> Point {
        self.dimensions
            .iter()
            .map(|own| own.anywhere(random))
            .collect()
    }

    /// A surface knows nothing of where no point has been. So one of a block's points is moved
    /// anywhere along one range, and one to any option of one choice.
    pub fn send_scouts(&self, block: &mut [Point], random: &mut Mt64) {
        let is_range = |&index: &usize| self.dimensions[index] == Dimension::Range;
        let (ranges, choices): (Vec<_>, Vec<_>) = (0..self.dimensions.len()).partition(is_range);
        for (scout, among) in block.iter_mut().zip([ranges, choices]) {
            if let Some(&index) = among.get((uniform(random) * among.len() as f64) as usize) {
                scout[index] = self.dimensions[index].anywhere(random);
            }
        }
    }

    /// The squared distance, with choices left out.
    pub fn along_ranges(&self, a: &Point, b: &Point) -> f64 {
        let along = |index: usize| match self.dimensions[index] {
            Dimension::Range => (a[index] - b[index]).powi(2),
            Dimension::Choice(_) => 0.0,
        };
        (0..a.len()).map(along).sum()
    }

    /// A step of any size, along a few of the dimensions.
    pub fn neighbour(&self, point: &Point, random: &mut Mt64) -> Point {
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
    pub fn centre_of(&self, points: &[Point]) -> Point {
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
