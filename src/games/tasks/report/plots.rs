//! The tasks section's plots.

use crate::analysis::{Group, Ranking, Standing};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Spread, Spreads, Style};
use crate::report::ranking::number_name;
use crate::words::{capitalised, excerpt, shortened_apart};

pub fn all(ranking: &Ranking) -> Vec<Figure> {
    let plots = [distributions(ranking), score_against_time(ranking)];
    plots.into_iter().flatten().collect()
}

fn distributions(ranking: &Ranking) -> Option<Figure> {
    let spread = |standing: &Standing| {
        let values = ranking.values(standing.group).iter().flatten();
        Spread::of(standing.group.label(), values.copied())
    };
    let first = &ranking.groups[0];
    let name = match first.has_instances() {
        true => capitalised(&number_name(ranking)),
        false => excerpt(&first.objective.measure.name),
    };
    let plot = Spreads {
        title: "Score distributions".into(),
        x: Axis::fitted(&name),
        rows: ranking
            .best_first()
            .into_iter()
            .filter_map(spread)
            .collect(),
    };
    plot.figure("tasks-distribution.svg", "The best variant comes first.")
}

fn score_against_time(ranking: &Ranking) -> Option<Figure> {
    const LONGEST_NAME: usize = 26;
    let mut series: Vec<Series> = Vec::new();
    let labels: Vec<_> = ranking.groups.iter().map(Group::label).collect();
    for (standing, label) in ranking
        .standings
        .iter()
        .zip(shortened_apart(&labels, LONGEST_NAME))
    {
        let Some(value) = standing.value else {
            continue;
        };
        let point = Point {
            x: standing.seconds_per_trial(),
            y: value,
            bar: standing.interval,
            name: label,
            ..Point::default()
        };
        let name = &standing.group.spec.name;
        match series.iter_mut().find(|series| series.name == *name) {
            Some(series) => series.points.push(point),
            None => series.push(Series {
                name: name.clone(),
                points: vec![point],
            }),
        }
    }
    for own in &mut series {
        own.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    let plot = Curves {
        title: "Score against time".into(),
        x: Axis::log_time("Mean time per trial"),
        y: Axis::fitted(&capitalised(&number_name(ranking))),
        style: Style::Measured,
        series,
    };
    plot.figure(
        "tasks-cost.svg",
        "Each point is a variant. Bars are 95% intervals.",
    )
}
