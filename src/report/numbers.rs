//! Numbers as people read them. What is unknown shows as a dash.

use crate::search::Limits;
use crate::stats::{Interval, Ratio};
use crate::words::grouped;

pub const UNKNOWN: &str = "–";

pub fn or_unknown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| UNKNOWN.into(), show)
}

/// At least three significant digits, and no decimals from 100 up.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !size.is_finite() => UNKNOWN.into(),
        size if !(1e-9..1e15).contains(&size) => format!("{value:.2e}"),
        99.95.. => grouped(format!("{value:.0}")),
        size => {
            // The factor moves 9.999, which rounds to 10.0, into the next decade.
            let decade = (size * 1.0005).log10().floor();
            let decimals = (2.0 - decade) as usize;
            format!("{value:.decimals$}")
        }
    }
}

/// With its sign, as befits a difference.
pub fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, number(value))
}

/// `1.23 M` for 1,234,567.
pub fn count(value: f64) -> String {
    let units = [(1e12, " T"), (1e9, " G"), (1e6, " M")];
    match units.into_iter().find(|&(size, _)| value >= 0.9995 * size) {
        Some((size, unit)) => number(value / size) + unit,
        None if value.fract() == 0.0 => grouped(value),
        None => number(value),
    }
}

pub fn duration(seconds: f64) -> String {
    let units = [(1.0, " s"), (1e-3, " ms"), (1e-6, " µs"), (1e-9, " ns")];
    let (size, unit) = units
        .into_iter()
        .find(|&(size, _)| seconds.abs() >= 0.9995 * size)
        .unwrap_or(units[0]);
    number(seconds / size) + unit
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A share by which a score is worse than the best known one.
pub fn gap(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// `37%`, but never `0%` or `100%` for what is not certain.
pub fn chance(share: f64) -> String {
    match 100.0 * share {
        ..=0.0 => "0%".into(),
        ..0.01 => "< 0.01%".into(),
        small @ ..10.0 => two_digits(small) + "%",
        99.5..99.999_999 => "> 99%".into(),
        large => format!("{large:.0}%"),
    }
}

pub fn range(interval: Option<Interval>, show: impl Fn(f64) -> String) -> String {
    or_unknown(interval, |Interval { low, high }| {
        format!("{} to {}", show(low), show(high))
    })
}

/// `3.41× (3.20 to 3.64)`.
pub fn ratio(ratio: Ratio) -> String {
    let interval = ratio
        .interval
        .map(|interval| format!(" ({})", range(Some(interval), number)));
    format!("{}×{}", number(ratio.value), interval.unwrap_or_default())
}

/// What a ratio of times shows.
enum Speed {
    Faster,
    Slower,
    Alike,
    Unclear,
}

impl Speed {
    fn of(time: Ratio) -> Self {
        const NOTICEABLE: f64 = 1.05;
        const NEAR: Interval = Interval {
            low: 1.0 / 1.5,
            high: 1.5,
        };
        match time.interval {
            Some(ends) if ends.high < 1.0 && time.value <= 1.0 / NOTICEABLE => Self::Faster,
            Some(ends) if ends.low > 1.0 && time.value >= NOTICEABLE => Self::Slower,
            Some(ends) if !ends.is_within(NEAR) => Self::Unclear,
            _ => Self::Alike,
        }
    }
}

/// Whether a ratio of times is clearly far from 1, or clearly near it.
pub fn is_speed_known(time: Ratio) -> bool {
    time.interval.is_some() && !matches!(Speed::of(time), Speed::Unclear)
}

/// `8,900 times faster`, `2.5 times slower` or `about as fast`, from a ratio of times.
pub fn speed(time: Ratio) -> String {
    match Speed::of(time) {
        Speed::Faster => format!("{} times faster", two_digits(time.value.recip())),
        Speed::Slower => format!("{} times slower", two_digits(time.value)),
        Speed::Alike => "about as fast".into(),
        Speed::Unclear if time.value < 1.0 => "not clearly faster".into(),
        Speed::Unclear => "not clearly slower".into(),
    }
}

/// The same with its interval: `8,900 times faster (8,100 to 9,700)`.
pub fn speed_in_full(time: Ratio) -> String {
    // Near 1, two digits would not show on which side of it an end lies.
    let show = |end: f64| {
        if (1.0..1.1).contains(&end) {
            number(end)
        } else {
            two_digits(end)
        }
    };
    let Some(Interval { low, high }) = time.interval else {
        return format!("{} times the time", show(time.value));
    };
    let ends = match Speed::of(time) {
        Speed::Faster => format!("{} to {}", show(high.recip()), show(low.recip())),
        Speed::Slower => range(time.interval, show),
        Speed::Alike | Speed::Unclear => range(time.interval, show) + " times the time",
    };
    format!("{} ({ends})", speed(time))
}

/// Rounded to two significant digits.
pub fn two_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.1e}").parse().unwrap_or(value);
    match rounded.abs() {
        1e-6..10.0 => rounded.to_string(),
        _ => count(rounded),
    }
}

/// A share that must not be understated: `14%` for 0.132, and `0.4%` for 0.0031.
pub fn percent_at_most(share: f64) -> String {
    match 100.0 * share {
        small @ ..3.0 => format!("{}%", (10.0 * small).ceil() / 10.0),
        large => grouped(large.ceil()) + "%",
    }
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 {
        "< 0.001".into()
    } else {
        format!("{p:.3}")
    }
}

/// `p = 0.012` or `p < 0.001`.
pub fn p_clause(p: f64) -> String {
    format!("p {}{}", if p < 0.001 { "" } else { "= " }, p_value(p))
}

/// As an experiment sets them.
pub fn limits(limits: Limits) -> String {
    let mut set = Vec::new();
    set.extend(limits.states.map(|states| format!("states: {states}")));
    for (key, seconds) in [
        ("seconds", limits.seconds),
        ("cpu_seconds", limits.cpu_seconds),
        ("move_seconds", limits.move_seconds),
        ("startup_seconds", limits.startup_seconds),
    ] {
        set.extend(seconds.map(|seconds| format!("{key}: {seconds}")));
    }
    set.extend(
        limits
            .memory_mb
            .map(|memory| format!("memory_mb: {memory}")),
    );
    if set.is_empty() {
        "default".into()
    } else {
        set.join(", ")
    }
}

/// In full, for a CSV file. What is unknown is empty there.
pub fn exact(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_of_times_is_put_in_words_only_as_far_as_it_is_clear() {
        let words = |value: f64, reach: f64| {
            let interval = Some(Interval {
                low: value / reach,
                high: value * reach,
            });
            speed_in_full(Ratio { value, interval })
        };
        assert_eq!(words(0.000112, 1.1), "8,900 times faster (8,100 to 9,800)");
        assert_eq!(words(2.46, 1.1), "2.5 times slower (2.2 to 2.7)");
        assert_eq!(
            words(1.02, 1.1),
            "about as fast (0.93 to 1.1 times the time)"
        );
        assert_eq!(
            words(0.5, 3.0),
            "not clearly faster (0.17 to 1.5 times the time)"
        );
        assert_eq!([0.132, 0.0031].map(percent_at_most), ["14%", "0.4%"]);
    }

    #[test]
    fn rounding_up_moves_to_the_next_form() {
        assert_eq!(
            [0.0, 0.012345, 9.999, 99.97, -1234.5678].map(number),
            ["0", "0.0123", "10.0", "100", "-1,235"]
        );
        assert_eq!(
            [0.0, 0.99999, 0.0123, 2e-8].map(duration),
            ["0 s", "1.00 s", "12.3 ms", "20.0 ns"]
        );
        assert_eq!(
            [12.0, 12.5, 999_999.0, 2.5e9].map(count),
            ["12", "12.5", "1.00 M", "2.50 G"]
        );
    }
}
