//! The ranking as a table, a picture and JSON, for any game.

use serde_json::{Value as Json, json};

use super::numbers::{duration, number, or_unknown, range};
use super::plot::{Axis, Figure, Spread, Spreads};
use super::quantity::{Estimate, Quantity};
use super::table::{Builder, Table};
use crate::analysis::{Ranking, Standing};
use crate::domain::{Failure, Objective};
use crate::stats::scoring::Scoring;
use crate::words::{capitalised, excerpt, grouped};

/// What the headline number is called in a sentence.
pub fn number_name(ranking: &Ranking) -> String {
    name_of_number(&ranking.groups[0].objective, ranking.scoring())
}

pub fn name_of_number(objective: &Objective, scoring: Scoring) -> String {
    let name = excerpt(&objective.measure.name);
    if let Some(par) = objective.measure.par() {
        return par.to_string();
    }
    match scoring {
        Scoring::Relative => format!("relative {name}"),
        _ if objective.is_total => name,
        _ => format!("mean {name}"),
    }
}

/// A headline number, or an end of its interval.
pub fn show(ranking: &Ranking, value: f64) -> String {
    show_number(&ranking.groups[0].objective, ranking.scoring(), value)
}

pub fn show_number(objective: &Objective, scoring: Scoring, value: f64) -> String {
    match scoring {
        // An interval may reach below 0, where no time lies.
        _ if objective.measure.par().is_some() => duration(value.max(0.0)),
        Scoring::Relative => format!("{value:.4}"),
        Scoring::Penalty(_) => grouped(value.round()),
        Scoring::PastTheWorst => number(value),
    }
}

/// How the headline number comes about, for below a table.
pub fn explanation(ranking: &Ranking) -> String {
    let measure = &ranking.groups[0].objective.measure;
    let is_higher_better = measure.sign() > 0.0;
    let rule = match (ranking.scoring(), measure.failure) {
        (Scoring::Relative, _) => format!(
            "Each trial is set against the best that any variant got on its instance and seed. The \
             best counts as 1, a tenth worse as {}, and a failure as {}. Each instance counts once.",
            if is_higher_better { "0.91" } else { "1.09" },
            if is_higher_better { 0 } else { 2 },
        ),
        (_, Failure::Par(par)) => format!(
            "{par} is the mean time, in which a trial that is not solved counts as {} times the \
             limit of {} s.",
            par.factor, par.limit
        ),
        (Scoring::Penalty(used), Failure::Penalty { stated, .. }) if used != stated => format!(
            "Each {} that is not solved costs {} here, since the penalty of {} is less than some \
             solutions cost, and would reward giving up.",
            ranking.groups[0].case_noun(),
            grouped(used),
            grouped(stated),
        ),
        (Scoring::Penalty(used), _) => {
            format!(
                "Each {} that is not solved costs {}.",
                ranking.groups[0].case_noun(),
                grouped(used)
            )
        }
        (_, Failure::Reached) => "A failed trial counts with the score that it had reached.".into(),
        _ => {
            "A failed trial counts as ten times the median cost or worse, or as 0 where scores are \
              gains."
                .into()
        }
    };
    let way = if is_higher_better { "Higher" } else { "Lower" };
    format!("{way} is better. {rule}")
}

/// Starts a table that has a row for each variant: its label, its number and its trials.
pub fn table<'t, T>(
    ranking: &Ranking,
    best_first: &'t [T],
    standing: impl Fn(&'t T) -> &'t Standing<'t>,
) -> Builder<'t, T> {
    let show = |value| show(ranking, value);
    let mut table = Table::of(best_first)
        .text("Variant", |row| standing(row).group.label())
        .marking(|row| standing(row).is_own)
        .number(&capitalised(&number_name(ranking)), |row| {
            or_unknown(standing(row).value, show)
        });
    let has_replicates = ranking.groups.iter().any(|group| group.spec.is_pooled());
    if has_replicates || !ranking.groups[0].objective.is_total {
        table = table.number("95% interval", |row| range(standing(row).interval, show));
    }
    if has_replicates {
        table = table.number("Replicates", |row| {
            let count = standing(row).group.spec.replicates.len();
            or_unknown((count > 0).then_some(count), grouped)
        });
    }
    let in_all = if has_replicates { " in all" } else { "" };
    let trials = capitalised(ranking.groups[0].game.info().trial) + "s" + in_all;
    table = table.number(&trials, |row| grouped(standing(row).group.rows.len()));
    let heading = ranking.par().map_or("Failed", |_| "Solved");
    table.number(heading, |row| match standing(row).group {
        group if group.is_disqualified => "disqualified".into(),
        group if ranking.par().is_some() => grouped(group.solved()),
        group => grouped(group.failed()),
    })
}

/// The same, completed with the time that each takes.
pub fn table_with_times(ranking: &Ranking, best_first: &[&Standing]) -> Table {
    let heading = format!("Mean time per {}", ranking.groups[0].game.info().trial);
    table(ranking, best_first, |standing| standing)
        .number(&heading, |standing| duration(standing.seconds_per_trial()))
        .build()
}

/// Each variant's headline number, for plots.
pub fn quantity(ranking: &Ranking) -> Quantity {
    let estimate = |standing: &Standing| {
        let estimate = Estimate {
            value: standing.value?,
            interval: standing.interval,
        };
        Some((standing.group.label().into(), estimate))
    };
    Quantity {
        key: "score",
        name: capitalised(&number_name(ranking)),
        higher_is_better: ranking.groups[0].objective.measure.sign() > 0.0,
        estimates: ranking.standings.iter().filter_map(estimate).collect(),
    }
}

pub fn picture(ranking: &Ranking) -> Option<Figure> {
    const MOST_SHOWN: usize = 16;
    let spread = |standing: &&Standing| {
        let value = standing.value?;
        let failures = match standing.group.failed() {
            _ if standing.group.is_disqualified => ", disqualified".into(),
            _ if ranking.par().is_some() => {
                format!(", {} solved", grouped(standing.group.solved()))
            }
            0 => String::new(),
            failed => format!(", {} failed", grouped(failed)),
        };
        Some(Spread {
            note: show(ranking, value) + &failures,
            is_own: standing.is_own,
            ..Spread::point(standing.group.label(), value, standing.interval)
        })
    };
    let ranked = ranking.best_first();
    let shown = ranking.first_few(MOST_SHOWN);
    let rows: Vec<Spread> = shown.iter().filter_map(spread).collect();
    let info = ranking.groups[0].game.info();
    let title = match ranked.len() {
        ..=MOST_SHOWN => format!("{}: best first", info.title),
        all => format!("{}: {MOST_SHOWN} of {all} variants, best first", info.title),
    };
    let name = capitalised(&number_name(ranking));
    // Penalties can make one total a thousand times another.
    let is_wide = matches!(&rows[..], [best, .., worst] if best.centre > 0.0 && worst.centre > 10.0 * best.centre);
    let (x, caption) = match ranking.groups[0].objective.is_total {
        true if is_wide => (Axis::log(&name), "Lower is better."),
        true => (Axis::fitted(&name), "Lower is better."),
        false => {
            let unit = ranking.par().map_or("", |_| " in seconds");
            let label = format!("{name}{unit}, with 95% interval");
            (Axis::fitted(&label), "The best comes first.")
        }
    };
    Spreads { title, x, rows }.figure(&format!("{}-ranking.svg", info.key), caption)
}

/// As `summary.json` has it.
pub fn to_json(ranking: &Ranking) -> Json {
    let entry = |standing: &Standing| {
        let mut entry = json!({
            "variant": standing.group.label(),
            "value": standing.value,
            "trials": standing.group.rows.len(),
            "failed": standing.group.failed(),
        });
        if standing.group.spec.is_pooled() {
            entry["replicates"] = standing.group.spec.replicates.len().into();
        }
        if standing.group.is_disqualified {
            entry["disqualified"] = true.into();
        }
        entry
    };
    ranking.best_first().into_iter().map(entry).collect()
}
