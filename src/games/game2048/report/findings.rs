//! The findings on 2048 in words.

use crate::analysis::compare::{Comparison, Verdict};
use crate::analysis::findings::{Contest, Propagations};
use crate::games::game2048::standings::Standing;
use crate::report::comparison::{self, outlook, support};
use crate::report::findings::{listed, time_clause};
use crate::report::numbers::{count, duration, number, range, signed};
use crate::report::page::Finding;
use crate::words::counted;

/// Where other findings set depth against depth, this one's rival is the best of another kind.
pub fn best_overall(contest: &Contest<&Standing>, skips_own_depths: bool) -> Finding {
    let name = |one: &Standing| one.group.label().to_owned();
    let kind = |one: &Standing| one.group.label_without(&["depth"]);
    let rival = contest
        .rivals
        .iter()
        .position(|one| skips_own_depths && kind(one) != kind(contest.leader))
        .unwrap_or(0);
    Finding {
        headline: ranking("2048", contest, &name),
        evidence: portrait(contest.leader) + &lead(contest, rival, &name),
    }
}

/// `described` is the variant whose score and cost an earlier finding gives.
pub fn best_depth(label: &str, contest: &Contest<&Standing>, described: Option<&str>) -> Finding {
    let name = |one: &Standing| format!("depth {}", one.depth().unwrap_or(0));
    let portrait = if described == Some(contest.leader.group.label()) {
        String::new()
    } else {
        portrait(contest.leader)
    };
    Finding {
        headline: ranking(label, contest, &name),
        evidence: (portrait + &lead(contest, 0, &name)).trim().into(),
    }
}

type Name<'a> = &'a dyn Fn(&Standing) -> String;

fn ranking(subject: &str, contest: &Contest<&Standing>, name: Name) -> String {
    let (leader, rivals) = (
        name(contest.leader),
        contest.rivals.iter().zip(&contest.comparisons),
    );
    let close = listed(
        rivals
            .filter(|(_, against)| against.verdict() != Verdict::Better)
            .map(|(rival, _)| name(rival)),
    );
    match contest.comparisons.first().map(Comparison::verdict) {
        None => format!("{subject}: {leader} is the only variant."),
        Some(Verdict::Untested) => {
            format!("{subject}: {leader} scored most, but these are too few games to call it best.")
        }
        Some(_) if close.is_empty() => format!("{subject}: {leader} is best."),
        Some(_) => format!("{subject}: {leader} leads, with no clear difference from {close}."),
    }
}

/// A variant's score and cost.
fn portrait(one: &Standing) -> String {
    let interval = one
        .score
        .interval()
        .map(|ends| format!(" (95% interval {})", range(Some(ends), number)));
    let nodes = one
        .cost
        .expanded
        .map(|nodes| format!(" and {} nodes", count((nodes / one.score.n as u64) as f64)));
    format!(
        "Its mean score is {}{} over {}, at a cost of {}{} a game.",
        number(one.score.mean),
        interval.unwrap_or_default(),
        counted(one.score.n, "game"),
        duration(one.seconds_a_game()),
        nodes.unwrap_or_default(),
    )
}

/// The leader against one of its rivals, if it has that many.
fn lead(contest: &Contest<&Standing>, rival: usize, name: Name) -> String {
    let Some(against) = contest.comparisons.get(rival) else {
        return String::new();
    };
    let (gap, rival) = (
        signed(against.difference.map_or(0.0, |difference| difference.mean)),
        name(contest.rivals[rival]),
    );
    format!(
        " Against {rival} it scores {gap}{}{}.{}",
        support(against),
        time_clause(against),
        outlook(against, "game")
    )
}

pub fn max_or_avg(found: &Propagations) -> Finding {
    let each = || found.depths.iter().zip(&found.comparisons);
    let at = |depths: Vec<u64>| match depths.len() {
        0 => String::new(),
        1 => format!(" at depth {}", depths[0]),
        _ => format!(" at depths {}", listed(depths.iter().map(u64::to_string))),
    };
    let verdicts = [
        Verdict::Better,
        Verdict::Worse,
        Verdict::NoClearDifference,
        Verdict::Untested,
    ];
    let clauses = verdicts
        .into_iter()
        .filter(|&verdict| each().any(|(_, one)| one.verdict() == verdict))
        .map(|verdict| {
            let depths = each()
                .filter(|(_, one)| one.verdict() == verdict)
                .filter_map(|(depth, _)| *depth);
            comparison::winner(verdict, ["max", "avg"]) + &at(depths.collect())
        });
    let gap = |one: &Comparison| one.difference.map_or(0.0, |difference| difference.mean);
    let evidence = each()
        .max_by(|a, b| gap(a.1).abs().total_cmp(&gap(b.1).abs()))
        .map(|(depth, widest)| {
            format!(
                "The widest gap in mean score, avg − max, is {}{}{}.",
                signed(gap(widest)),
                at(Vec::from_iter(*depth)),
                support(widest)
            )
        });
    Finding {
        headline: format!(
            "Max or avg, for {}: {}.",
            found.label,
            Vec::from_iter(clauses).join("; ")
        ),
        evidence: evidence.unwrap_or_default(),
    }
}
