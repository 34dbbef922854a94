//! Plots against each number that an experiment sweeps, and heat maps for pairs of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::page::Page;
use super::plot::{Axis, Curves, Figure, HeatCell, HeatMap, Point, Series, Side, Style};
use super::quantity::{Estimate, Quantity};
use crate::analysis::Group;
use crate::stats::Summary;
use crate::words::{excerpt, grouped};

const MOST_PARAMETERS: usize = 8;
const MOST_HEAT_MAPS: usize = 8;

/// A variant, with those parameters in its label that are numbers.
struct Setting<'a> {
    group: &'a Group<'a>,
    numbers: BTreeMap<String, f64>,
}

/// Variants that differ only in some numbers, and in each of those.
struct Family<'a> {
    label: String,
    members: Vec<&'a Setting<'a>>,
}

/// The first quantity is the score. `plotted` is a parameter that the game has its own plots of.
pub fn add(page: &mut Page, groups: &[Group], quantities: &[&Quantity], plotted: Option<&str>) {
    let settings: Vec<_> = groups.iter().map(Setting::of).collect();
    let names: BTreeSet<_> = settings
        .iter()
        .flat_map(|setting| setting.numbers.keys())
        .collect();
    let mut swept: Vec<_> = names.into_iter().map(String::as_str).collect();
    swept.retain(|name| !families(&settings, &[name]).is_empty());
    if swept.len() > MOST_PARAMETERS {
        let all = grouped(swept.len());
        page.paragraph(format!(
            "Of {all} swept numbers, the first {MOST_PARAMETERS} are plotted."
        ));
        swept.truncate(MOST_PARAMETERS);
    }

    let mut files = Files {
        game: groups[0].game.info().key,
        taken: HashSet::new(),
    };
    let times = mean_times(groups);
    let mut figures = Vec::new();
    for &name in swept.iter().filter(|&&name| Some(name) != plotted) {
        for quantity in quantities.iter().copied().chain([&times]) {
            let file = files.name(&[name, quantity.key]);
            let plot = curves(&families(&settings, &[name]), name, quantity);
            let mut points = plot.series.iter().flat_map(|series| &series.points);
            let has_bars = points.any(|point| point.bar.is_some());
            let caption = if has_bars && plot.style == Style::Banded {
                "Bands are 95% intervals, by the replicates."
            } else if has_bars {
                "Bars are 95% intervals."
            } else {
                "Each point is a variant."
            };
            figures.extend(plot.figure(&file, caption));
        }
    }
    let mut maps = Vec::new();
    for (index, &x) in swept.iter().enumerate() {
        for &y in &swept[index + 1..] {
            maps.extend(
                families(&settings, &[x, y])
                    .into_iter()
                    .map(|family| (family, x, y)),
            );
        }
    }
    let draw = |(family, x, y): &(Family, &str, &str)| -> Option<Figure> {
        heat_map(family, x, y, quantities[0]).figure(&files.name(&[x, y, "heat"]))
    };
    figures.extend(maps.iter().take(MOST_HEAT_MAPS).filter_map(draw));
    page.figures(figures);
    if maps.len() > MOST_HEAT_MAPS {
        let all = grouped(maps.len());
        page.paragraph(format!(
            "Of {all} heat maps, the first {MOST_HEAT_MAPS} are drawn."
        ));
    }
}

impl<'a> Setting<'a> {
    fn of(group: &'a Group<'a>) -> Self {
        let as_number = |(name, text): (String, String)| {
            let number = text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())?;
            Some((name, number))
        };
        let numbers = group
            .written_params()
            .into_iter()
            .filter_map(as_number)
            .collect();
        Self { group, numbers }
    }
}

fn families<'a>(settings: &'a [Setting<'a>], varying: &[&str]) -> Vec<Family<'a>> {
    let has_all = |setting: &&Setting| {
        varying
            .iter()
            .all(|&name| setting.numbers.contains_key(name))
    };
    let mut places = BTreeMap::new();
    let mut all: Vec<Family> = Vec::new();
    for setting in settings.iter().filter(has_all) {
        let label = setting.group.label_without(varying);
        let place = *places.entry(label.clone()).or_insert(all.len());
        match all.get_mut(place) {
            Some(family) => family.members.push(setting),
            None => all.push(Family {
                label,
                members: vec![setting],
            }),
        }
    }
    all.retain(|family| varying.iter().all(|name| family.values(name).len() > 1));
    all
}

impl Family<'_> {
    /// Sorted, and each once.
    fn values(&self, name: &str) -> Vec<f64> {
        let mut values: Vec<_> = self
            .members
            .iter()
            .map(|member| member.numbers[name])
            .collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}

const TIME: &str = "time";

/// Without an interval, since times have noise that the trials' spread does not show.
fn mean_times(groups: &[Group]) -> Quantity {
    let estimate = |group: &Group| {
        let value = Summary::of(group.rows.iter().map(|row| row.seconds()))?.mean;
        Some((
            group.label().into(),
            Estimate {
                value,
                interval: None,
            },
        ))
    };
    Quantity {
        key: TIME,
        name: format!("Mean time per {}", groups[0].game.info().trial),
        higher_is_better: false,
        estimates: groups.iter().filter_map(estimate).collect(),
    }
}

fn curves(families: &[Family], name: &str, quantity: &Quantity) -> Curves {
    let point = |member: &&Setting| {
        let Estimate { value, interval } = quantity.of(member.group)?;
        Some(Point {
            x: member.numbers[name],
            y: value,
            bar: interval,
            ..Point::default()
        })
    };
    let series = |family: &Family| {
        let mut points: Vec<_> = family.members.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Series {
            name: family.label.clone(),
            points,
        }
    };
    let values: Vec<_> = families
        .iter()
        .flat_map(|family| family.values(name))
        .collect();
    let is_pooled = |family: &Family| family.members[0].group.spec.is_pooled();
    Curves {
        title: format!("{}, by {name}", quantity.name),
        x: parameter_axis(&excerpt(name), &values),
        y: match quantity.key {
            TIME => Axis::log_time(&quantity.name),
            _ => Axis::fitted(&quantity.name),
        },
        style: match families.iter().all(is_pooled) {
            true => Style::Banded,
            false => Style::Measured,
        },
        series: families.iter().map(series).collect(),
    }
}

/// Logarithmic where the values are spread as by doubling.
fn parameter_axis(name: &str, values: &[f64]) -> Axis {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
    let middle = sorted[(sorted.len() - 1) / 2];
    if low > 0.0 && high >= 10.0 * low && middle < high / 3.0 {
        Axis::log(name)
    } else if high - low < 20.0 && sorted.iter().all(|value| value.fract() == 0.0) {
        Axis::whole(name)
    } else {
        Axis::fitted(name)
    }
}

fn heat_map(family: &Family, x: &str, y: &str, quantity: &Quantity) -> HeatMap {
    let (columns, rows) = (family.values(x), family.values(y));
    let cell = |member: &&Setting| {
        Some(HeatCell {
            column: columns.partition_point(|&value| value < member.numbers[x]),
            row: rows.partition_point(|&value| value < member.numbers[y]),
            value: quantity.of(member.group)?.value,
        })
    };
    let side = |name: &str, values: &[f64]| Side {
        name: name.into(),
        ticks: values.iter().copied().map(tick).collect(),
    };
    HeatMap {
        title: format!("{}, by {x} and {y}", quantity.name),
        series: family.label.clone(),
        x: side(x, &columns),
        y: side(y, &rows),
        cells: family.members.iter().filter_map(cell).collect(),
        higher_is_better: quantity.higher_is_better,
    }
}

fn tick(value: f64) -> String {
    match value.to_string() {
        plain if plain.len() <= 7 => plain,
        plain => std::cmp::min_by_key(plain, format!("{value:e}"), String::len),
    }
}

/// Names for the plots' files, which need no quoting in a link.
struct Files {
    game: &'static str,
    taken: HashSet<String>,
}

impl Files {
    fn name(&mut self, parts: &[&str]) -> String {
        let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';
        let stem = format!("{}-{}", self.game, parts.join("-").replace(is_odd, "_"));
        let number = self.taken.len();
        crate::files::unique_name(&stem, number, &mut self.taken) + ".svg"
    }
}
