//! Where time is the objective: the cactus plot, the virtual best, and what each solver alone solves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::{Case, Contest, Portfolio, Ranking, VirtualBest};
use crate::domain::Par;
use crate::games::tasks::record::TaskRow;
use crate::report::page::{Finding, Page};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Style};
use crate::report::ranking::show;
use crate::report::{Table, weak_spots};
use crate::words::{capitalised, counted, grouped, joined};

/// The finding needs two variants.
pub fn add(page: &mut Page, ranking: &Ranking, contest: &Contest, par: Par) -> Option<Finding> {
    let portfolio = Portfolio::of(ranking);
    let best = portfolio
        .virtual_best()
        .filter(|_| ranking.groups.len() > 1);
    let scatter = weak_spots::scatter(ranking, contest, &ranking.groups[0].objective.measure);
    page.figures(
        cactus(ranking, best.as_ref(), par)
            .into_iter()
            .chain(scatter),
    );
    let best = best?;
    let mut alone: Vec<_> = portfolio.solved_alone().into_iter().collect();
    alone.sort_by_key(|(_, names)| Reverse(names.len()));
    let table = Table::of(&alone)
        .text("Variant", |(label, _)| label)
        .number("Solved alone", |(_, names)| grouped(names.len()))
        .text("Which", |(_, names)| names.join(", "));
    page.table("What only one variant solves", "", table.build());

    let noun = ranking.groups[0].case_noun();
    let headline = format!(
        "Tasks: the virtual best, which takes the quickest variant for each {noun}, has a {par} \
         of {} and solves {} of {}.",
        show(ranking, best.value),
        grouped(best.trials() - best.failed()),
        counted(best.trials(), "trial"),
    );
    let count = |(label, names): &(&str, Vec<String>)| {
        format!("{label} alone solves {}", counted(names.len(), noun))
    };
    const MOST_NAMED: usize = 3;
    let named = joined(alone.iter().take(MOST_NAMED).map(count), "and");
    let reason = match alone.len() {
        0 => format!("No {noun} is solved by just one variant."),
        1..=MOST_NAMED => named + ".",
        all => format!("{named}. In all, {all} variants solve some that no other does."),
    };
    Some(Finding::new(headline, reason))
}

fn cactus(ranking: &Ranking, best: Option<&VirtualBest>, par: Par) -> Option<Figure> {
    let ranked = ranking.best_first().into_iter().map(|own| own.group);
    let counted = ranked.filter(|group| !group.is_disqualified);
    let mut all = Vec::new();
    all.extend(best.map(|best| ("virtual best", solved_within(best.cases.iter().copied()))));
    all.extend(counted.map(|group| (group.label(), solved_within(group.cases.iter()))));
    let quickest = all.iter().filter_map(|(_, steps)| Some(steps.first()?.0));
    let start = quickest
        .fold(par.limit / 2.0, f64::min)
        .max(par.limit * LEAST_SHARE);
    let series = |(name, steps): &(&str, Vec<(f64, f64)>)| Series {
        name: (*name).into(),
        points: staircase(steps, start, par.limit),
    };
    let noun = capitalised(ranking.groups[0].case_noun());
    let plot = Curves {
        title: format!("{noun}s solved within each time"),
        x: Axis::log_time("Time"),
        y: Axis::linear(&format!("{noun}s solved")),
        style: Style::Crowd,
        series: all.iter().map(series).collect(),
    };
    let has_seeds = ranking.groups[0].rows.len() > ranking.groups[0].cases.len();
    let seeds = if has_seeds {
        " An instance counts by the share of its seeds that are solved."
    } else {
        ""
    };
    plot.figure(
        "tasks-cactus.svg",
        &format!("A cactus plot: higher is better.{seeds}"),
    )
}

/// The axis of time starts no lower than this share of the limit.
const LEAST_SHARE: f64 = 1e-5;

/// Each time in which a trial was solved, with the number of cases that were solved by then.
fn solved_within<'a>(cases: impl Iterator<Item = Case<'a>>) -> Vec<(f64, f64)> {
    let mut steps = Vec::new();
    for case in cases {
        let times = case.iter().filter_map(|row| row.score());
        steps.extend(times.map(|seconds| (seconds, 1.0 / case.len() as f64)));
    }
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut solved = 0.0;
    for (_, weight) in &mut steps {
        solved += *weight;
        *weight = solved;
    }
    steps
}

/// The corners of a curve from `start` to `limit`. Steps that would share a pixel become one.
fn staircase(steps: &[(f64, f64)], start: f64, limit: f64) -> Vec<Point> {
    const COLUMNS: f64 = 220.0;
    let column = |seconds: f64| (COLUMNS * (seconds / start).ln() / (limit / start).ln()) as usize;
    let by_column: BTreeMap<_, _> = steps.iter().map(|&step| (column(step.0), step)).collect();
    let point = |x: f64, y| Point {
        x: x.max(start),
        y,
        ..Point::default()
    };
    let (mut points, mut solved) = (vec![point(start, 0.0)], 0.0);
    for (seconds, now_solved) in by_column.into_values() {
        points.extend([point(seconds, solved), point(seconds, now_solved)]);
        solved = now_solved;
    }
    points.push(point(limit, solved));
    points
}
