//! Quality against time, and who leads at which budget.

use crate::analysis::{Comparison, Group, Lead, Ranking, References, Verdict};
use crate::domain::Measure;
use crate::report::Table;
use crate::report::numbers::{duration, gap, or_unknown};
use crate::report::page::{Finding, Page};
use crate::report::plot::{Axis, Curves, Figure, Point, Series, Style};
use crate::words::joined;

const GAP: &str = "A gap is the distance to the best value known or found, as a share of the \
    larger of the two. Before a trial's first value it is 100%.";

/// The finding needs two variants.
pub fn add(page: &mut Page, ranking: &Ranking, limit: f64) -> Option<Finding> {
    let leads = Lead::at_budgets(ranking.groups, limit);
    page.section("Tasks: quality against time");
    page.figures(plot(ranking, limit));
    add_integrals(page, ranking.groups, limit);
    ranking.groups.get(1)?;
    let table = Table::of(&leads)
        .number("Budget", |(seconds, _)| duration(*seconds))
        .text("Ahead", |(_, lead)| lead.ranked[0].0.label())
        .number("Its mean gap", |(_, lead)| gap(lead.ranked[0].1.mean))
        .text("Second", |(_, lead)| lead.ranked[1].0.label())
        .number("The second's", |(_, lead)| gap(lead.ranked[1].1.mean))
        .text("Clearly best", |(_, lead)| {
            if clear_leader(lead).is_some() {
                "yes"
            } else {
                "no"
            }
        });
    let note = "Holm's method corrects for all these budgets and variants.";
    page.table("Who leads at which budget", note, table.build());
    finding(&leads)
}

fn add_integrals(page: &mut Page, groups: &[Group], limit: f64) {
    let Lead { ranked, .. } = Lead::by(groups, &Measure::primal_integral(limit));
    let table = Table::of(&ranked)
        .text("Variant", |(group, _)| group.label())
        .number("Primal integral", |(_, own)| gap(own.mean))
        .number("95% interval", |(_, own)| {
            or_unknown(own.interval, |ends| {
                format!("{} to {}", gap(ends.low.max(0.0)), gap(ends.high))
            })
        });
    let note = format!(
        "The mean gap over the limit of {}, so lower is better. To test a pair, use harness \
         compare with --measure primal_integral.",
        duration(limit)
    );
    page.table("The primal integral", &note, table.build());
}

fn clear_leader<'a>(lead: &Lead<'a>) -> Option<&'a str> {
    let is_beaten = |against: &Comparison| against.verdict() == Verdict::Better;
    let is_clear = lead.comparisons.iter().all(is_beaten);
    is_clear.then(|| lead.ranked[0].0.label())
}

fn finding(leads: &[(f64, Lead)]) -> Option<Finding> {
    let mut clauses = Vec::new();
    let mut open = Vec::new();
    for stretch in leads.chunk_by(|(_, a), (_, b)| clear_leader(a) == clear_leader(b)) {
        let budgets = match stretch {
            [(from, _), .., (to, _)] => format!("from {} to {}", duration(*from), duration(*to)),
            _ => format!("at {}", duration(stretch[0].0)),
        };
        match clear_leader(&stretch[0].1) {
            Some(leader) => clauses.push(format!("{leader} leads {budgets}")),
            None => open.push(budgets),
        }
    }
    let reason = match open.is_empty() {
        true => String::new(),
        false => format!(
            "No variant is clearly ahead of all others {}.",
            joined(open, "or")
        ),
    };
    match clauses.is_empty() {
        true => leads
            .first()
            .map(|_| Finding::new("Tasks: no budget has a clear leader.", reason)),
        false => Some(Finding::new(
            format!("Tasks: by budget, {}.", joined(clauses, "and")),
            reason,
        )),
    }
}

fn plot(ranking: &Ranking, limit: f64) -> Option<Figure> {
    const POINTS_A_DECADE: i32 = 24;
    const DECADES: i32 = 5;
    /// In percent. A logarithmic axis has no place for 0.
    const LEAST_GAP: f64 = 0.01;
    let steps = -DECADES * POINTS_A_DECADE..=0;
    let times = steps.map(|step| limit * 10f64.powf(f64::from(step) / f64::from(POINTS_A_DECADE)));
    let times: Vec<f64> = times.collect();
    let groups: Vec<&Group> = ranking.best_first().iter().map(|own| own.group).collect();
    let references = References::new(&groups);
    let curves: Vec<_> = groups
        .iter()
        .map(|group| references.curve(group, &times))
        .collect();
    // The plot starts just before any trial has a value.
    let has_value = |&index: &usize| curves.iter().any(|gaps| gaps[index] < 1.0 - 1e-9);
    let first = (0..times.len()).find(has_value)?.saturating_sub(1);
    let series = |(group, gaps): (&&Group, &Vec<f64>)| {
        let point = |index: usize| Point {
            x: times[index],
            y: LEAST_GAP.max(100.0 * gaps[index]),
            ..Point::default()
        };
        Series {
            name: group.label().into(),
            points: (first..times.len()).map(point).collect(),
        }
    };
    let plot = Curves {
        title: "Quality against time".into(),
        x: Axis::log_time("Time"),
        y: Axis::log("Mean gap, %"),
        style: Style::Continuous,
        series: groups.iter().zip(&curves).map(series).collect(),
    };
    let caption = format!("Lower is better. {GAP} None is drawn below {LEAST_GAP}%.");
    plot.figure("tasks-anytime.svg", &caption)
}
