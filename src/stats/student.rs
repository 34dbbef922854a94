//! Student's t distribution, for a mean whose deviation is itself estimated.

use statrs::distribution::{Continuous, ContinuousCDF, Normal, StudentsT};

use super::{ALPHA, Interval};

/// How well a mean is known.
#[derive(Clone, Copy)]
pub struct StandardError {
    pub size: f64,
    pub degrees_of_freedom: f64,
}

impl StandardError {
    /// Adds an independent error whose variance is known.
    pub fn with_known(self, variance: f64) -> Self {
        /// Past this, Student's distribution is the normal.
        const MOST_FREEDOM: f64 = 1e5;
        if variance == 0.0 {
            return self;
        }
        let size = (self.size.powi(2) + variance).sqrt();
        let freedom = self.degrees_of_freedom * (size / self.size).powi(4);
        Self {
            size,
            degrees_of_freedom: freedom.min(MOST_FREEDOM),
        }
    }

    pub fn interval(self, mean: f64) -> Interval {
        Interval::around(mean, self.reach(ALPHA / 2.0))
    }

    /// The error that is exceeded, on one side, with some chance.
    pub fn reach(self, tail: f64) -> f64 {
        // Newton's steps from the normal's quantile, which lies below.
        let student = self.distribution();
        let mut quantile = -Normal::standard().inverse_cdf(tail);
        for _ in 0..200 {
            let step = (student.sf(quantile) - tail) / student.pdf(quantile);
            if step.is_nan() || step < 1e-13 * quantile {
                break;
            }
            quantile += step;
        }
        quantile * self.size
    }

    /// The chance of a mean this far from 0, if the true one is 0.
    pub fn p_value(self, mean: f64) -> f64 {
        if mean == 0.0 {
            1.0
        } else if self.size == 0.0 {
            0.0
        } else {
            2.0 * self.distribution().sf(mean.abs() / self.size)
        }
    }

    fn distribution(self) -> StudentsT {
        StudentsT::new(0.0, 1.0, self.degrees_of_freedom)
            .expect("there is at least one degree of freedom")
    }
}
