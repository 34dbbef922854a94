//! Which variant is best at the tasks.

use crate::analysis::{Comparison, Contest, Leader, Verdict};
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
    let open = contest
        .comparisons
        .iter()
        .filter(|against| !against.is_b_clearly_ahead());
    let (close, untested): (Vec<_>, Vec<_>) =
        open.partition(|against| against.verdict() == Verdict::NoClearDifference);
    let names = |all: &[&Comparison]| listed(all.iter().map(|against| against.labels.a.clone()));
    let mut text = match (
        contest.rivals.is_empty(),
        close.is_empty(),
        untested.is_empty(),
    ) {
        (true, ..) => format!("{leader} is the only variant"),
        (_, true, true) => format!("{leader} is best"),
        (_, true, false) => format!("{leader} leads"),
        (_, false, _) => format!(
            "{leader} leads, with no clear difference from {}",
            names(&close)
        ),
    };
    if let Some(first) = untested.first() {
        let reason = if first.unfinished.a + first.unfinished.b > 0 {
            "failed trials would decide it".into()
        } else {
            format!("one {} is too few", first.unit())
        };
        text += &format!(
            ", but is untested against {}, since {reason}",
            names(&untested)
        );
    }
    text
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
