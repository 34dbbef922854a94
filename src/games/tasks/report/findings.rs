//! Which variant is best at the tasks.

use crate::analysis::{Comparison, Contest, Leader, Sides, Verdict};
use crate::games::tasks::standings::{Standing, Standings};
use crate::report::Chapter;
use crate::report::comparison::{self, difference, outlook, support};
use crate::report::findings::{listed, time_clause};
use crate::report::numbers::{duration, number, p_clause};
use crate::report::page::Finding;
use crate::words::{counted, grouped};

pub fn add<'a>(chapter: &mut Chapter, standings: &'a Standings<'a>) {
    const TITLE: &str = "Tasks: the best against the rest";
    const NOTE: &str = "B is the leader. A percentage is the change from A in the geometric mean.";
    let Some(contest) = standings.contest() else {
        chapter.findings.push(Finding {
            headline: "Tasks: no ranking, since no trial was finished.".into(),
            evidence: "The reasons are under Failures.".into(),
        });
        return;
    };
    chapter.leader = Some(Leader::new(contest.leader.label(), &contest.comparisons));
    let against_next = contest.comparisons.first().map(lead).unwrap_or_default();
    chapter.findings.push(Finding {
        headline: format!("Tasks: {}.", ranking(&contest)),
        evidence: record(contest.leader) + &against_next,
    });
    let table = comparison::pairs(&contest.comparisons);
    chapter.finding_tables.folded_table(TITLE, NOTE, table);
}

fn ranking(contest: &Contest<Standing>) -> String {
    let leader = contest.leader.label();
    if contest.rivals.is_empty() {
        return format!("{leader} is the only variant");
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
    if clauses.is_empty() {
        return format!("{leader} is best");
    }
    format!("{leader} leads, but {}", clauses.join(", and "))
}

fn record(standing: &Standing) -> String {
    let objective = &standing.group.objective.name;
    let mean = number(standing.score.map_or(f64::NAN, |score| score.mean));
    let relative = standing
        .mean_relative()
        .map(|relative| format!(", or {relative:.3} of the best known"));
    format!(
        "Its mean {objective} is {mean}{}, in {} per trial.",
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
            " Over {}, its {} differs from that of {rival} by {}{}{}.{}",
            counted(against.n.b, unit),
            against.measured,
            difference(against),
            support(against),
            time_clause(against),
            outlook(against)
        );
    }
    text
}
