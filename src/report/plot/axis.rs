//! An axis that fits its data, with ticks on round numbers.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::report::numbers;
use crate::words::{grouped, printable};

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
}

impl Axis {
    pub fn linear(label: &str) -> Self {
        Self {
            label: label.into(),
            spacing: Spacing::Linear,
            show: numbers::count,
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

    /// Whether a value has a place on the axis.
    pub(super) fn holds(&self, value: f64) -> bool {
        value.is_finite() && (self.spacing != Spacing::Log || value > 0.0)
    }

    /// `room` is the number of ticks that fit without their labels touching.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, room: usize) -> Scale {
        let values: Vec<_> = values.filter(|&value| self.holds(value)).collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
        let high = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let (range, ticks) = match self.spacing {
            Spacing::Log => log_ticks(low, high, room),
            Spacing::Whole => {
                let step = round_step((high - low) / 13.0).max(1.0);
                let margin = (0.04 * (high - low)).max(0.4);
                (low - margin..high + margin, multiples(step, low, high))
            }
            Spacing::Fitted => fitted_ticks(low, high, room),
            Spacing::Linear => {
                let low = 1.04 * low.min(0.0);
                let high = if low == 0.0 && high == 0.0 {
                    1.0
                } else {
                    1.04 * high.max(0.0)
                };
                let step = round_step((high - low) / room as f64);
                (low..high, multiples(step, low, high))
            }
        };
        Scale {
            axis: self.clone(),
            range,
            ticks,
            names: Vec::new(),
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

fn multiples(step: f64, low: f64, high: f64) -> Vec<f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(|index| index as f64 * step)
        .collect()
}

fn fitted_ticks(low: f64, high: f64, room: usize) -> (Range<f64>, Vec<f64>) {
    let size = low.abs().max(high.abs());
    let margin = match high - low {
        span if span > 1e-9 * size => 0.05 * span,
        _ if size > 0.0 => 0.1 * size,
        _ => 1.0,
    };
    let (low, high) = (low - margin, high + margin);
    let step = round_step((high - low) / (room + 1) as f64);
    (low..high, multiples(step, low, high))
}

fn log_ticks(low: f64, high: f64, room: usize) -> (Range<f64>, Vec<f64>) {
    let margin = (high / low)
        .powf(0.04)
        .max(if high < 3.0 * low { 1.8 } else { 1.2 });
    let (low, high) = (low / margin, high * margin);
    let digits: &[f64] = match room as f64 / (high / low).log10() {
        3.5.. => &[1.0, 2.0, 5.0],
        2.0.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let stride = ((high / low).log10() / room as f64).ceil() as usize;
    let powers = (low.log10().floor() as i32..=high.log10().ceil() as i32)
        .step_by(stride)
        .map(|power| 10f64.powi(power));
    let ticks = powers.flat_map(|power| digits.iter().map(move |digit| digit * power));
    (
        low..high,
        ticks.filter(|tick| (low..=high).contains(tick)).collect(),
    )
}

/// An axis with its range settled.
#[derive(Clone)]
pub(super) struct Scale {
    axis: Axis,
    range: Range<f64>,
    ticks: Vec<f64>,
    /// Of the places 0, 1 and so on, if they stand for categories.
    names: Vec<String>,
}

impl Scale {
    /// A place for each name, from 0 up. Only every `stride`-th is written.
    pub fn categories(label: &str, names: Vec<String>, stride: usize) -> Self {
        Self {
            axis: Axis::linear(label),
            range: -0.5..names.len() as f64 - 0.5,
            ticks: (0..names.len())
                .step_by(stride)
                .map(|place| place as f64)
                .collect(),
            names,
        }
    }

    pub fn reversed(self) -> Self {
        Self {
            range: self.range.end..self.range.start,
            ..self
        }
    }

    pub fn label(&self) -> &str {
        &self.axis.label
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let warp = |value: f64| {
            if self.axis.spacing == Spacing::Log {
                value.max(f64::MIN_POSITIVE).ln()
            } else {
                value
            }
        };
        let origin = warp(self.range.start);
        let share = (warp(*value) - origin) / (warp(self.range.end) - origin);
        start + (share.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.clone()
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    /// Ticks are round, so the zeros after a decimal point go.
    fn format_ext(&self, value: &f64) -> String {
        if let Some(name) = self.names.get(*value as usize) {
            return printable(name);
        }
        let text = match self.ticks[..] {
            // Three digits may not tell these apart.
            [first, second, ..]
                if self.axis.spacing != Spacing::Log && second - first < 0.02 * first.abs() =>
            {
                let decimals = (-(second - first).log10() - 1e-6).ceil().max(0.0) as usize;
                match decimals {
                    0 => grouped(value.round()),
                    _ => format!("{value:.decimals$}"),
                }
            }
            [first, ..] if self.axis.spacing == Spacing::Log && first < 1e-9 => {
                format!("{value:.0e}")
            }
            _ => (self.axis.show)(*value),
        };
        let (digits, unit) = text.split_at(text.find(' ').unwrap_or(text.len()));
        let is_decimal = digits.contains('.') && !digits.contains('e');
        format!(
            "{}{unit}",
            if is_decimal {
                digits.trim_end_matches('0').trim_end_matches('.')
            } else {
                digits
            }
        )
    }
}
