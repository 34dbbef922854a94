//! Verdicts for each family or range of instances, in words and in tables.

use super::Table;
use super::comparison::{A_AND_B, measured, test_columns};
use super::findings::{listed, listed_with};
use super::numbers::{gap, or_unknown};
use super::page::{Finding, Page};
use super::ranking::{number_name, show};
use crate::analysis::{
    Breakdown, Comparison, Contest, Field, Group, Part, Ranking, Sides, Stratum, Verdict,
};
use crate::words::{capitalised, counted, excerpt, grouped};

/// A table has a column for each of so many variants, the best first.
pub const MOST_COLUMNS: usize = 50;

pub fn name(stratum: &Stratum) -> String {
    // Exact, so that two ranges never look alike. A year has no comma.
    let show = |value: f64| match value.fract() == 0.0 && value.abs() >= 1e4 {
        true => grouped(value),
        false => value.to_string(),
    };
    match *stratum {
        Stratum::Text(ref text) => excerpt(text),
        Stratum::Range(low, high) if low == high => show(low),
        Stratum::Range(low, high) => format!("{} to {}", show(low), show(high)),
        Stratum::Unknown => "not given".into(),
    }
}

/// Where B is clearly better than the rival A, and where clearly worse, as a sentence. `None` if it
/// is neither anywhere.
pub fn in_words(breakdown: &Breakdown, rival: &str, names: Sides<&str>) -> Option<String> {
    let feature = excerpt(&breakdown.feature);
    let strata_with = |verdicts: [Verdict; 2]| -> Vec<&Stratum> {
        let clear = breakdown
            .against(rival)
            .filter(|(_, own)| verdicts.contains(&own.verdict()));
        clear.map(|(part, _)| &part.stratum).collect()
    };
    let ahead = strata_with([Verdict::Better, Verdict::Higher]);
    let behind = strata_with([Verdict::Worse, Verdict::Lower]);
    let is_below = |small: &[&Stratum], large: &[&Stratum]| match (small.last(), large.first()) {
        (Some(Stratum::Range(_, top)), Some(Stratum::Range(bottom, _))) => top < bottom,
        _ => false,
    };
    let values = |own: &[&Stratum], other: &[&Stratum]| {
        let names = listed_with(own.iter().copied().map(name), "or");
        match (is_below(own, other), is_below(other, own)) {
            (true, _) => format!("small ({names})"),
            (_, true) => format!("large ({names})"),
            _ => names,
        }
    };
    let (_, any) = breakdown.against(rival).next()?;
    let (better, worse) = match any.measure.higher_is_better {
        Some(_) => ("better", "worse"),
        None => ("higher", "lower"),
    };
    let Sides { a, b } = names;
    let (where_ahead, where_behind) = (values(&ahead, &behind), values(&behind, &ahead));
    Some(match (ahead.len(), behind.len()) {
        (0, 0) => return None,
        (_, 0) => format!("{b} is {better} than {a} where {feature} is {where_ahead}."),
        (0, _) => format!("{b} is {worse} than {a} where {feature} is {where_behind}."),
        _ => format!(
            "{b} is {better} than {a} where {feature} is {where_ahead}, and {worse} where it is \
             {where_behind}."
        ),
    })
}

/// Of two variants, for a terminal.
pub fn text(breakdown: &Breakdown, overall: &Comparison) -> String {
    let (rival, feature) = (&overall.labels.a, excerpt(&breakdown.feature));
    let rows: Vec<_> = breakdown.against(rival).collect();
    let table = Table::of(&rows).text(&feature, |(part, _)| name(&part.stratum));
    let heading = format!("{}, B − A", capitalised(&measured(overall)));
    let table = test_columns(table, &heading, A_AND_B, |(_, comparison)| comparison);
    let sentence = in_words(breakdown, rival, A_AND_B);
    let sentence = sentence.unwrap_or(format!("By {feature}, no group shows a clear difference."));
    format!("\n{sentence}\n{}", table.build().text())
}

/// Adds the tables of the leader against the rest by one feature, and gives their finding.
pub fn add(
    page: &mut Page,
    feature: &str,
    ranking: &Ranking,
    contest: &Contest,
) -> Option<Finding> {
    const NOTE: &str = "The leader is tested against each other variant in each group, and Holm's \
        method corrects for all those tests.";
    let groups: Vec<&Group> = contest.ranked().iter().map(|own| own.group).collect();
    let objective = &groups[0].objective;
    let field = Field {
        groups: &groups,
        rivals: contest.rivals.len(),
        measure: &objective.measure,
        margin: None,
    };
    let breakdown = Breakdown::new(&objective.features, feature, &field).ok()?;
    let (feature, what) = (excerpt(&breakdown.feature), number_name(ranking));
    let start = || {
        Table::of(&breakdown.parts)
            .text(&capitalised(&feature), |part| name(&part.stratum))
            .number("Instances", |part| grouped(part.instances))
    };
    let by_variant = |cell: &dyn Fn(&Part, usize) -> String| {
        let mut table = start();
        for (place, group) in groups.iter().enumerate().take(MOST_COLUMNS) {
            table = table.number(group.label(), |part| cell(part, place));
        }
        table.build()
    };
    if !contest.rivals.is_empty() {
        let best = |part: &Part| best_place(part, objective.measure.sign());
        let table = start()
            .text("Ahead", |part| groups[best(part)].label())
            .number(&format!("Its {what}"), |part| {
                or_unknown(part.values[best(part)], |value| show(ranking, value))
            })
            .text(&format!("Verdict on {}", groups[0].label()), verdict);
        page.table(&format!("The leader by {feature}"), NOTE, table.build());
    }
    let values =
        by_variant(&|part, place| or_unknown(part.values[place], |value| show(ranking, value)));
    page.folded_table(&format!("{} by {feature}", capitalised(&what)), "", values);
    if breakdown
        .parts
        .iter()
        .flat_map(|part| &part.gaps)
        .any(Option::is_some)
    {
        let gaps = by_variant(&|part, place| or_unknown(part.gaps[place], gap));
        let note =
            "How much worse than best_known each is on average, over the trials that finished.";
        page.table(&format!("Gaps by {feature}"), note, gaps);
    }
    (!contest.rivals.is_empty()).then(|| finding(&breakdown, &groups))
}

fn best_place(part: &Part, sign: f64) -> usize {
    let merit = |place: usize| part.values[place].map_or(f64::MIN, |value| sign * value);
    let places = 0..part.values.len();
    places
        .min_by(|&a, &b| merit(b).total_cmp(&merit(a)))
        .unwrap_or(0)
}

fn rivals_with(part: &Part, verdict: Verdict) -> Vec<String> {
    let such = part
        .comparisons
        .iter()
        .filter(|own| own.verdict() == verdict);
    such.map(|own| own.labels.a.clone()).collect()
}

fn is_won(part: &Part) -> bool {
    !part.comparisons.is_empty()
        && rivals_with(part, Verdict::Better).len() == part.comparisons.len()
}

/// How the leader stands in one part.
fn verdict(part: &Part) -> String {
    let (beaten, betters) = (
        rivals_with(part, Verdict::Better),
        rivals_with(part, Verdict::Worse),
    );
    let others = counted(part.comparisons.len(), "other");
    match beaten.len() {
        _ if !betters.is_empty() => format!("worse than {}", listed(betters)),
        _ if is_won(part) => "best".into(),
        _ if rivals_with(part, Verdict::Untested).len() == part.comparisons.len() => {
            "untested".into()
        }
        0 => "no clear difference".into(),
        count => format!("better than {} of {others}", grouped(count)),
    }
}

/// `groups` are the leader and its rivals.
fn finding(breakdown: &Breakdown, groups: &[&Group]) -> Finding {
    let (game, leader) = (groups[0].game.info().title, groups[0].label());
    let (feature, parts) = (
        excerpt(&breakdown.feature),
        counted(breakdown.parts.len(), "group"),
    );
    let beats_leader = |rival: &&str| {
        let mut against = breakdown.against(rival);
        against.any(|(_, own)| own.verdict() == Verdict::Worse)
    };
    let describe = |rival| {
        in_words(
            breakdown,
            rival,
            Sides {
                a: rival,
                b: leader,
            },
        )
    };
    let rivals = groups[1..]
        .iter()
        .map(|group| group.label())
        .filter(beats_leader);
    let rivals: Vec<&str> = rivals.collect();
    if let Some(first) = rivals.first().copied().and_then(describe) {
        let mut reason = format!("That is corrected for the {parts}.");
        if rivals.len() > 1 {
            let others = listed(rivals[1..].iter().map(ToString::to_string));
            reason += &format!(" In some of them, {leader} is also worse than {others}.");
        }
        return Finding::new(format!("{game}: {first}"), reason);
    }
    let won = breakdown.parts.iter().filter(|part| is_won(part));
    let won: Vec<String> = won.map(|part| name(&part.stratum)).collect();
    if won.len() == breakdown.parts.len() {
        let headline = format!("{game}: {leader} is best whatever the {feature}.");
        return Finding::new(headline, format!("It is clearly ahead in each of {parts}."));
    }
    let reason = match won.len() {
        0 => "Nor is it clearly best in any. Small groups seldom give a verdict.".into(),
        _ => format!(
            "It is clearly best where {feature} is {}.",
            listed_with(won, "or")
        ),
    };
    let headline =
        format!("{game}: by {feature}, nothing clearly beats {leader} in any of {parts}.");
    Finding::new(headline, reason)
}
