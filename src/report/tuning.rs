//! What a tuning chose, how it got there, and how much each parameter matters.

use super::comparison::{difference, support, verdict};
use super::numbers::{UNKNOWN, number, percent, range};
use super::page::Finding;
use super::plot::{Axis, Curves, Point, Series, Style};
use super::{Chapter, Table};
use crate::analysis::{Comparison, Confirmation, Estimate, Group, Ranking, Sides};
use crate::experiment::TuningRecord;
use crate::words::{counted, excerpt, grouped};

pub fn add(chapter: &mut Chapter, tuning: &TuningRecord, ranking: &Ranking) {
    const NOTE: &str = "Importance is a parameter's share of the score that would be lost by moving \
        one parameter at a time across its range. It is an estimate, and rough after few trials.";
    let Some(confirmed) = Confirmation::new(tuning, ranking) else {
        return;
    };
    let (name, tuned) = (&tuning.name, confirmed.tuned);
    let spelled = |(name, value): (&str, &str)| format!("{name}={value}");
    let found = tuning
        .parameters
        .iter()
        .map(|each| spelled((&each.name, &each.best)));
    let found = found.collect::<Vec<_>>().join(", ");
    let headline = match confirmed.keeps_start() {
        false => format!("Tuning {name} chose {found}."),
        true => {
            let start = confirmed
                .values()
                .into_iter()
                .map(spelled)
                .collect::<Vec<_>>()
                .join(", ");
            let is_tested = confirmed
                .against_start
                .as_ref()
                .is_some_and(|own| own.why_untested().is_none());
            let fault = if is_tested {
                "proved worse"
            } else {
                "gave other answers"
            };
            format!(
                "Tuning {name} keeps the start, {start}, since the search's choice, {found}, {fault}."
            )
        }
    };
    let against_start = confirmed
        .against_start
        .as_ref()
        .map(gain)
        .unwrap_or_default();
    let finding = Finding::new(
        headline,
        confirmation(tuning, tuned, ranking) + &against_start,
    );
    chapter.terminal_findings.push(finding.text());
    chapter.findings.insert(0, finding);

    let info = tuned.game.info();
    chapter.body.section(&format!("{}: the tuning", info.title));
    chapter.body.main_table(
        &format!("{}-tuning", info.key),
        "Parameters",
        NOTE,
        parameters(tuning),
    );
    let caption = "Each point is the mean of one round's trials that have a score, and so not that of the choice.";
    let figure = progress(tuning, &tuned.objective.measure.name)
        .figure(&format!("{}-tuning.svg", info.key), caption);
    chapter.body.figures(figure);
}

fn confirmation(tuning: &TuningRecord, tuned: &Group, ranking: &Ranking) -> String {
    let trial = tuned.game.info().trial;
    let mut text = format!("The search took {}", counted(tuning.trials, trial));
    if tuning.failures > 0 {
        text += &format!(
            ", of which {} failed and counted against their points",
            grouped(tuning.failures)
        );
    }
    if tuning.capped > 0 {
        text += &format!(
            ", and stopped {} as slower than the leader",
            grouped(tuning.capped)
        );
    }
    let fresh = if tuning.is_held_out {
        "on inputs that were held out"
    } else {
        "with fresh seeds"
    };
    text += &format!(". In {} {fresh}, ", counted(tuned.rows.len(), trial));
    let what = match ranking.par() {
        Some(_) => super::ranking::number_name(ranking),
        None => format!("mean {}", tuned.objective.measure.name),
    };
    text + &match Estimate::of(tuned, ranking) {
        Some(Estimate { mean, interval }) => format!(
            "the choice has a {what} of {} (95% interval {}).",
            number(mean),
            range(interval, number)
        ),
        None => "the choice failed every time.".into(),
    }
}

fn gain(comparison: &Comparison) -> String {
    let names = Sides {
        a: "the start",
        b: "the choice",
    };
    format!(
        " Against the starting values that is {}{}: {}.",
        difference(comparison),
        support(comparison),
        verdict(comparison, names)
    )
}

fn parameters(tuning: &TuningRecord) -> Table {
    let mut ranked: Vec<_> = tuning.parameters.iter().collect();
    ranked.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    Table::of(&ranked)
        .text("Parameter", |each| &each.name)
        .text("Chosen", |each| &each.best)
        .text("Start", |each| each.start.as_deref().unwrap_or(UNKNOWN))
        .text("Searched", |each| &each.range)
        .number("Importance", |each| percent(each.importance))
        .build()
}

fn progress(tuning: &TuningRecord, objective: &str) -> Curves {
    let points = tuning.rounds.iter().filter_map(|round| {
        Some(Point {
            x: round.trials as f64,
            y: round.mean_score?,
            ..Point::default()
        })
    });
    Curves {
        title: "Progress of the search".into(),
        x: Axis::linear("Trials spent"),
        y: Axis::fitted(&format!("Mean {} in a round", excerpt(objective))),
        style: Style::Measured,
        series: vec![Series {
            name: "the points tried".into(),
            points: points.collect(),
        }],
    }
}
