//! What a race found, and how it went.

use std::sync::Arc;

use super::findings::listed;
use super::numbers::percent;
use super::page::Finding;
use super::plot::{Axis, Curves, Point, Series, Style};
use super::{Chapter, Table};
use crate::analysis::{Comparison, Contest, Group, Ranking, Untested};
use crate::experiment::{Goal, RaceRecord};
use crate::store::GameResults;
use crate::words::{counted, grouped};

pub fn add(
    chapter: &mut Chapter,
    race: &RaceRecord,
    results: GameResults,
    ranking: &Ranking,
    contest: &Contest,
) {
    let groups = ranking.groups;
    let info = results.game.info();
    let most = results.spec.most_trials(results.input_count());
    let unit = groups[0].case_noun();
    let ran_out = match groups.iter().any(|group| group.spec.is_pooled()) {
        true => format!("the {unit}s or the replicates ran out"),
        false => format!("the {unit}s ran out"),
    };
    let headline = format!("{}: {}.", info.title, answer(race, unit, &ran_out));
    let reason = format!(
        "The race took {} in {}, which saves {} of the {} that were allowed.",
        counted(results.table.len(), info.trial),
        counted(race.rounds.len(), "round"),
        percent(1.0 - results.table.len() as f64 / most as f64),
        grouped(most)
    );
    let finding = Finding::new(headline, reason);
    let is_in_doubt = |against: &Comparison| {
        matches!(
            against.why_untested(),
            Some(Untested::SuspectScores | Untested::Disagreement | Untested::Unfinished)
        )
    };
    let is_overruled = contest.comparisons.iter().any(is_in_doubt);
    match race.goal {
        // The race took every score for what it seemed, so only the ranking's own finding stands.
        Goal::BestWithin(_) if is_overruled => {
            chapter.terminal_findings.push(chapter.findings[0].text())
        }
        Goal::BestWithin(_) => {
            chapter.is_decided = contest.leader.group.leads_race && race.open.is_empty();
            chapter.terminal_findings.push(finding.text());
            let answer = &mut chapter.findings[0];
            answer.headline = finding.headline;
            answer.reason = format!("{} {}", answer.reason, finding.reason);
        }
        Goal::MeanWithin(_) => {
            chapter.terminal_findings.push(finding.text());
            chapter.findings.insert(0, finding);
        }
    }
    let note = "A variant that plays fewer trials has a less sure number. These intervals are the \
                ordinary ones; those of comparisons allow for the race.";
    chapter.body.section(&format!("{}: the race", info.title));
    chapter.body.main_table(
        &format!("{}-race", info.key),
        "Who played how long",
        note,
        table(race, ranking),
    );
    let figure =
        plot(race, unit).figure(&format!("{}-race.svg", info.key), "Each point is a round.");
    chapter.body.figures(figure);
}

fn answer(race: &RaceRecord, unit: &str, ran_out: &str) -> String {
    let names = |labels: &[Arc<str>]| listed(labels.iter().map(ToString::to_string));
    let (margin, open) = (race.goal.margin(), names(&race.open));
    match (race.goal, &race.leader) {
        (Goal::MeanWithin(_), _) if open.is_empty() => {
            format!("every mean is known to within {margin}")
        }
        (Goal::MeanWithin(_), _) => {
            format!("{ran_out} before the mean of {open} was known to within {margin}")
        }
        (_, None) => format!("no ranking, since the leader finished no {unit}"),
        (_, Some(leader)) if !open.is_empty() => {
            format!(
                "{leader} leads, but {ran_out} while {open} might still be better by more than \
                 {margin}"
            )
        }
        (_, Some(leader)) if race.close.is_empty() => format!("{leader} is best"),
        (_, Some(leader)) => format!(
            "{leader} is the best or within {margin} of it; {} may be as good",
            names(&race.close)
        ),
    }
}

fn table(race: &RaceRecord, ranking: &Ranking) -> Table {
    let fate = |group: &Group| {
        let label = &group.spec.label;
        match race.goal {
            _ if group.is_disqualified => "disqualified",
            _ if race.open.contains(label) => "still open",
            Goal::MeanWithin(_) => "mean known",
            _ if race.leader.as_ref() == Some(label) => "leads",
            _ if race.close.contains(label) => "not better by the margin",
            _ => "dropped as clearly behind",
        }
    };
    super::ranking::table(ranking, &ranking.best_first(), |standing| standing)
        .text("End", |standing| fate(standing.group))
        .build()
}

fn plot(race: &RaceRecord, unit: &str) -> Curves {
    let points = race.rounds.iter().map(|round| Point {
        x: round.cases as f64,
        y: round.variants as f64,
        ..Point::default()
    });
    Curves {
        title: "Variants left in the race".into(),
        x: Axis::log(&format!("The {unit}s that each has played")),
        y: Axis::whole("Variants"),
        style: Style::Measured,
        series: vec![Series {
            name: "still playing".into(),
            points: points.collect(),
        }],
    }
}
