//! Random numbers of the shapes that a search needs.

use rand_mt::Mt64;

/// Above 0 and below 1.
pub fn uniform(random: &mut Mt64) -> f64 {
    (f64::from(random.next_u32()) + 0.5) / (1u64 << 32) as f64
}

/// By the method of Box and Muller.
pub fn normal(random: &mut Mt64) -> f64 {
    let radius = (-2.0 * uniform(random).ln()).sqrt();
    radius * (std::f64::consts::TAU * uniform(random)).cos()
}
