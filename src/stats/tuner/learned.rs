//! A number that is learned a step at a time, by the sign of a slope.

#[derive(Clone, Copy)]
pub struct Learned {
    pub value: f64,
    prior: f64,
    prior_variance: f64,
    /// Scales the sizes of its steps.
    pace: f64,
    /// The last step, with its sign.
    step: f64,
}

impl Learned {
    pub fn new(prior: f64, prior_variance: f64, pace: f64) -> Self {
        Self {
            value: prior,
            prior,
            prior_variance,
            pace,
            step: 0.0,
        }
    }

    /// The logarithm of a number that must stay above 0.
    pub fn log_of(prior: f64, prior_variance: f64) -> Self {
        Self::new(prior.ln(), prior_variance, 1.0)
    }

    pub fn exp(self) -> f64 {
        self.value.exp()
    }

    pub fn loosen(&mut self, prior_variance: f64) {
        (self.prior_variance, self.step) = (prior_variance, 0.0);
    }

    /// `slope` is that of the log likelihood. Steps grow while they keep their way.
    pub fn climb(&mut self, slope: f64) {
        let sign = (slope - (self.value - self.prior) / self.prior_variance).signum();
        let size = match sign * self.step / self.pace {
            0.0 => 0.4,
            same @ 0.0.. => 1.2 * same,
            opposite => -0.6 * opposite,
        };
        self.step = sign * self.pace * size.clamp(0.1, 0.7);
        self.value = (self.value + self.step).clamp(self.prior - 7.0, self.prior + 5.0);
    }
}
