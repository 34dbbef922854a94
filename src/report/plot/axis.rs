//! An axis that fits its data, with ticks on round numbers.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::report::numbers;
use crate::words::{grouped, printable};

/// Numbers of these sizes are written out. Others get a power of ten.
const PLAIN_SIZES: Range<f64> = 1e-9..1e15;

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    /// Includes 0.
    Linear,
    /// Spans just the values.
    Fitted,
    /// Ticks only on whole numbers.
    Whole,
    Log,
}

#[derive(Clone)]
pub struct Axis {
    label: String,
    spacing: Spacing,
    show: fn(f64) -> String,
    /// Values that it spans besides those of its plot.
    included: Vec<f64>,
}

impl Axis {
    pub fn linear(label: &str) -> Self {
        Self {
            label: label.into(),
            spacing: Spacing::Linear,
            show: numbers::count,
            included: Vec::new(),
        }
    }

    pub fn fitted(label: &str) -> Self {
        Self {
            spacing: Spacing::Fitted,
            ..Self::linear(label)
        }
    }

    pub fn whole(label: &str) -> Self {
        Self {
            spacing: Spacing::Whole,
            ..Self::linear(label)
        }
    }

    pub fn log(label: &str) -> Self {
        Self {
            spacing: Spacing::Log,
            ..Self::linear(&format!("{label} (log scale)"))
        }
    }

    /// Logarithmic if the values that it is to span are above 0 and far apart.
    pub fn spanning(label: &str, low: f64, high: f64) -> Self {
        const FAR: f64 = 30.0;
        if low > 0.0 && high >= FAR * low {
            Self::log(label)
        } else {
            Self::fitted(label)
        }
    }

    pub fn log_time(label: &str) -> Self {
        Self {
            show: numbers::duration,
            ..Self::log(label)
        }
    }

    /// Also spans these values. Two plots get one scale by including each other's.
    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.included.extend(values);
        self
    }

    /// Whether a value has a place on the axis.
    pub(super) fn holds(&self, value: f64) -> bool {
        value.is_finite() && (self.spacing != Spacing::Log || value > 0.0)
    }

    /// `room` is the number of ticks that fit without their labels touching.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, room: usize) -> Scale {
        let all = values.chain(self.included.iter().copied());
        let values: Vec<_> = all.filter(|&value| self.holds(value)).collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
        let high = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        match self.spacing {
            Spacing::Log => self.log_scale(low.log10(), high.log10(), room),
            _ => self.linear_scale(low, high, room),
        }
    }

    /// Huge and tiny values are taken in units of a power of ten, so that nothing overflows.
    fn linear_scale(&self, low: f64, high: f64, room: usize) -> Scale {
        let size = low.abs().max(high.abs());
        let (label, warp) = if size == 0.0 || PLAIN_SIZES.contains(&size) {
            (self.label.clone(), Warp::Unit(1.0))
        } else {
            let power = size.log10().floor().max(f64::MIN_10_EXP.into());
            let label = format!("{} (× 1e{power})", self.label);
            (label, Warp::Unit(10f64.powf(power)))
        };
        let (low, high) = (warp.position(low), warp.position(high));
        let (range, step) = match self.spacing {
            Spacing::Whole => whole_range(low, high),
            Spacing::Fitted => fitted_range(low, high, room),
            _ => range_with_zero(low, high, room),
        };
        let positions = multiples(step, &range);
        // Three digits may not tell such ticks apart.
        let is_crowded = positions.iter().any(|tick| step < 0.02 * tick.abs());
        let decimals = (-step.log10() - 1e-6).ceil().max(0.0) as usize;
        let tick = |position: f64| match (is_crowded, decimals) {
            (false, _) => Tick::new(position, &(self.show)(position)),
            (true, 0) => Tick::new(position, &grouped(position.round())),
            (true, _) => Tick::new(position, &format!("{position:.decimals$}")),
        };
        Scale {
            label,
            warp,
            range,
            ticks: positions.into_iter().map(tick).collect(),
        }
    }

    /// `low` and `high` are logarithms.
    fn log_scale(&self, low: f64, high: f64, room: usize) -> Scale {
        let least_margin = if high - low < 0.48 { 0.25 } else { 0.08 };
        let margin = (0.04 * (high - low)).max(least_margin);
        let range = low - margin..high + margin;
        let decades = range.end - range.start;
        let digits: &[f64] = match room as f64 / decades {
            9.0.. => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
            3.5.. => &[1.0, 2.0, 5.0],
            2.0.. => &[1.0, 3.0],
            _ => &[1.0],
        };
        let is_plain = [low, high].map(|end| PLAIN_SIZES.contains(&10f64.powf(end))) == [true; 2];
        let mut ticks = Vec::new();
        let powers = range.start.floor() as i32..=range.end.ceil() as i32;
        for power in powers.step_by((decades / room as f64).round().max(1.0) as usize) {
            for digit in digits {
                let text = match is_plain {
                    true => (self.show)(digit * 10f64.powi(power)),
                    false => format!("{digit}e{power}"),
                };
                ticks.push(Tick::new(f64::from(power) + digit.log10(), &text));
            }
        }
        ticks.retain(|tick| range.contains(&tick.position));
        Scale {
            label: self.label.clone(),
            warp: Warp::Log,
            range,
            ticks,
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.max(f64::MIN_POSITIVE).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}

fn multiples(step: f64, range: &Range<f64>) -> Vec<f64> {
    ((range.start / step).ceil() as i64..=(range.end / step).floor() as i64)
        .map(|index| index as f64 * step)
        .collect()
}

/// Each of these gives a range, and the step between its ticks.
fn whole_range(low: f64, high: f64) -> (Range<f64>, f64) {
    let margin = (0.04 * (high - low)).max(0.4);
    let step = round_step((high - low) / 13.0).max(1.0);
    (low - margin..high + margin, step)
}

fn fitted_range(low: f64, high: f64, room: usize) -> (Range<f64>, f64) {
    let size = low.abs().max(high.abs());
    let margin = match high - low {
        span if span > 1e-9 * size => 0.05 * span,
        _ if size > 0.0 => 0.1 * size,
        _ => 1.0,
    };
    let (low, high) = (low - margin, high + margin);
    (low..high, round_step((high - low) / (room + 1) as f64))
}

fn range_with_zero(low: f64, high: f64, room: usize) -> (Range<f64>, f64) {
    let (low, high) = match (1.04 * low.min(0.0), 1.04 * high.max(0.0)) {
        (0.0, 0.0) => (0.0, 1.0),
        ends => ends,
    };
    (low..high, round_step((high - low) / room as f64))
}

/// How values become positions, which are evenly spaced along an axis.
#[derive(Clone, Copy)]
enum Warp {
    Unit(f64),
    Log,
}

impl Warp {
    fn position(self, value: f64) -> f64 {
        match self {
            Self::Unit(unit) => value / unit,
            Self::Log => value.max(0.0).log10(),
        }
    }
}

#[derive(Clone)]
struct Tick {
    position: f64,
    text: String,
}

impl Tick {
    /// Ticks are round, so the zeros after a decimal point go.
    fn new(position: f64, number: &str) -> Self {
        let (mut digits, unit) = number.split_at(number.find(' ').unwrap_or(number.len()));
        if digits.contains('.') && !digits.contains('e') {
            digits = digits.trim_end_matches('0').trim_end_matches('.');
        }
        let text = [digits, unit].concat();
        Self { position, text }
    }
}

/// An axis with its range settled. plotters sees only its positions.
#[derive(Clone)]
pub(super) struct Scale {
    pub label: String,
    warp: Warp,
    range: Range<f64>,
    ticks: Vec<Tick>,
}

impl Scale {
    /// A place for each name, from 0 up. Only every `stride`-th is written.
    pub fn categories(label: &str, names: Vec<String>, stride: usize) -> Self {
        let tick = |(place, name): (usize, &String)| Tick {
            position: place as f64,
            text: printable(name),
        };
        Self {
            label: label.into(),
            warp: Warp::Unit(1.0),
            range: -0.5..names.len() as f64 - 0.5,
            ticks: names.iter().enumerate().step_by(stride).map(tick).collect(),
        }
    }

    pub fn reversed(self) -> Self {
        Self {
            range: self.range.end..self.range.start,
            ..self
        }
    }

    pub fn position(&self, value: f64) -> f64 {
        self.warp.position(value)
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        let share = (position - self.range.start) / (self.range.end - self.range.start);
        start + (share.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_major = !hint.weight().allow_light_points();
        let ticks = self.ticks.iter().filter(|_| is_major);
        ticks.map(|tick| tick.position).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, position: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.position == *position);
        tick.map(|tick| tick.text.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_and_smallest_numbers_get_short_distinct_ticks() {
        for (axis, values) in [
            (Axis::fitted("x"), [-1.7e308, 1.7e308]),
            (Axis::linear("x"), [1e308, 1.79e308]),
            (Axis::fitted("x"), [1e-308, 3e-308]),
            (Axis::log("x"), [1e-308, 1e308]),
        ] {
            let scale = axis.fit(values.into_iter(), 6);
            let mut texts: Vec<_> = scale.ticks.iter().map(|tick| &tick.text).collect();
            texts.dedup();
            assert!(texts.len() >= 3 && texts.len() == scale.ticks.len());
            assert!(texts.iter().all(|text| text.len() <= 6), "{texts:?}");
            let [low, high] = values.map(|value| scale.map(&scale.position(value), (0, 100)));
            assert!(0 < low && low + 30 < high && high < 100, "{low}, {high}");
        }
    }
}
