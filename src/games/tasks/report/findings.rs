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
    if contest.is_some_and(shares_nothing) {
        let headline = "Tasks: no ranking, since the variants share no instance.";
        return chapter.findings.push(Finding::new(headline, ""));
    }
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

/// As may be in an unfinished run.
fn shares_nothing(contest: &Contest<Standing>) -> bool {
    let is_apart =
        |against: &Comparison| against.n.b == 0 && against.unfinished == Sides::default();
    !contest.rivals.is_empty() && contest.comparisons.iter().all(is_apart)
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
    let reason = if close.clone().any(|against| against.hangs_on_suspects) {
        "a score of 0 may mean a wrong answer; set `failed_score`".into()
    } else if has_failures {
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
    let group = contest.leader.group;
    let (leader, objective) = (group.label(), &group.objective.name);
    let failures = match group.failed() {
        0 => String::new(),
        failed => format!(
            " It failed {} of {}.",
            grouped(failed),
            counted(group.rows.len(), "trial")
        ),
    };
    let lead = match contest.comparisons.first() {
        Some(against) if against.hangs_on_suspects => String::new(),
        Some(against) if against.only_succeeded.b > against.only_succeeded.a => {
            let fewer = counted(against.only_succeeded.b, against.unit());
            format!(
                "{leader} fails less often than {} on {fewer}.",
                against.labels.a
            )
        }
        Some(against) if against.means.is_some() && !against.hangs_on_unfinished() => {
            let advantage = advantage(against, &against.labels.a);
            format!(
                "In {objective}, {leader} scores {advantage}{}.",
                speed_clause(against)
            )
        }
        _ => String::new(),
    };
    lead + &failures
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
