//! Which variant is best at the tasks.

use crate::analysis::{Comparison, Contest, Leader, Sides, Verdict};
use crate::games::tasks::standings::Standing;
use crate::report::Chapter;
use crate::report::comparison::{self, difference, outlook, support};
use crate::report::findings::{Lead, advantage, listed, speed_clause, speed_sentence};
use crate::report::numbers::{duration, number, p_clause};
use crate::report::page::Finding;
use crate::words::{counted, grouped};

pub fn add(chapter: &mut Chapter, contest: Option<&Contest<Standing>>) {
    const TITLE: &str = "Tasks: the best against the rest";
    const NOTE: &str = "B is the leader. A percentage is the change from A in the geometric mean.";
    let Some(contest) = contest else {
        let headline = "Tasks: no ranking, since no trial was finished.";
        chapter
            .findings
            .push(Finding::new(headline, "The reasons are under Failures."));
        return;
    };
    chapter.leader = Some(Leader::new(contest.leader.label(), &contest.comparisons));
    let against_next = contest.comparisons.first().map(lead).unwrap_or_default();
    let finding = Finding::new(format!("Tasks: {}.", ranking(contest)), reason(contest));
    chapter
        .findings
        .push(finding.with_details(record(contest.leader) + &against_next));
    let table = comparison::pairs(&contest.comparisons);
    chapter.finding_tables.folded_table(TITLE, NOTE, table);
}

fn ranking(contest: &Contest<Standing>) -> String {
    let leader = contest.leader.label();
    if contest.rivals.is_empty() {
        return format!("{leader} is the only variant");
    }
    let close = contest
        .comparisons
        .iter()
        .filter(|against| !against.is_b_clearly_ahead());
    if close
        .clone()
        .all(|against| against.verdict() == Verdict::NoClearDifference)
    {
        let lead = Lead {
            leader: leader.into(),
            close: close
                .map(|against| (against.labels.a.clone(), against))
                .collect(),
            entrants: 1 + contest.rivals.len(),
            noun: "variant",
        };
        return lead.in_words();
    }
    let has_failures = contest
        .comparisons
        .iter()
        .any(|against| against.unfinished != Sides::default());
    let reason = if has_failures {
        "failed trials would decide it".into()
    } else {
        format!("one {} is too few", contest.comparisons[0].unit())
    };
    let reservations = [
        (
            Verdict::NoClearDifference,
            "shows no clear difference from",
            String::new(),
        ),
        (Verdict::Worse, "scores clearly worse than", String::new()),
        (
            Verdict::Untested,
            "is untested against",
            format!(", since {reason}"),
        ),
    ];
    let mut clauses = Vec::new();
    for (verdict, relation, reason) in reservations {
        let is_meant =
            |against: &&Comparison| against.verdict() == verdict && !against.is_b_clearly_ahead();
        let rivals = contest.comparisons.iter().filter(is_meant);
        let names = listed(rivals.map(|against| against.labels.a.clone()));
        if !names.is_empty() {
            clauses.push(format!("{relation} {names}{reason}"));
        }
    }

    format!("{leader} leads, but {}", clauses.join(", and "))
}

fn reason(contest: &Contest<Standing>) -> String {
    let (leader, objective) = (contest.leader.label(), &contest.leader.group.objective.name);
    let is_measured =
        |against: &&Comparison| against.means.is_some() && !against.hangs_on_unfinished();
    match contest.comparisons.first() {
        Some(against) if against.success_verdict() == Verdict::Better => {
            let (rival, fewer) = (
                &against.labels.a,
                counted(against.only_succeeded.b, against.unit()),
            );
            format!("{leader} fails less often than {rival} on {fewer}.")
        }
        next => next
            .filter(is_measured)
            .map_or_else(String::new, |against| {
                let (advantage, speed) = (advantage(against), speed_clause(against));
                format!(
                    "{leader} scores {advantage} {} in {objective}{speed}.",
                    against.labels.a
                )
            }),
    }
}

fn record(standing: &Standing) -> String {
    let objective = &standing.group.objective.name;
    let mean = number(standing.score.map_or(f64::NAN, |score| score.mean));
    let relative = standing
        .mean_relative()
        .map(|relative| format!(", or {relative:.3} of the best known"));
    format!(
        "The mean {objective} of {} is {mean}{}, in {} per trial.",
        standing.label(),
        relative.unwrap_or_default(),
        duration(standing.seconds_per_trial())
    )
}

fn lead(against: &Comparison) -> String {
    let (rival, unit) = (&against.labels.a, against.unit());
    let mut text = String::new();
    if let (Some(p), 1..) = (
        against.success_p_value,
        against.only_succeeded.a + against.only_succeeded.b,
    ) {
        text += &format!(
            " It fails less than {rival} on {}, and more on {} (McNemar {}).",
            counted(against.only_succeeded.b, unit),
            grouped(against.only_succeeded.a),
            p_clause(p)
        );
    }
    if against.difference.is_some() && !against.hangs_on_unfinished() {
        text += &format!(
            " Over {}, its {} differs from that of {rival} by {}{}.{}{}",
            counted(against.n.b, unit),
            against.measured,
            difference(against),
            support(against),
            outlook(against),
            speed_sentence(against)
        );
    }
    text
}
