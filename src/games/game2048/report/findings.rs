//! Which 2048 variant is best, and which depth of each solver.

use crate::analysis::{Comparison, Contest, Leader, Verdict};
use crate::games::game2048::standings::{Family, Standing};
use crate::report::Chapter;
use crate::report::comparison::{outlook, support};
use crate::report::findings::{MOST_LISTED, listed, time_clause};
use crate::report::numbers::{count, duration, number, range, signed};
use crate::report::page::Finding;
use crate::words::counted;

type ScoreContest<'a> = Contest<'a, Standing<'a>>;
/// What a finding calls a variant.
type Name = fn(&Standing) -> String;

pub fn add<'a>(chapter: &mut Chapter, standings: &'a [Standing<'a>]) {
    let overall = by_score(standings.iter().collect());
    let is_ranked = overall.rivals.is_empty() && overall.leader.is_rankable() || can_rank(&overall);
    chapter.leader = is_ranked.then(|| Leader::new(overall.leader.label(), &overall.comparisons));
    let with_depth = standings
        .iter()
        .filter(|standing| standing.depth().is_some());
    let mut swept = Family::all(with_depth, &["depth"]);
    swept.retain(|family| family.members.len() > 1);
    swept.truncate(MOST_LISTED);

    let findings = &mut chapter.findings;
    let mut described = None;
    // With one solver at several depths, its best depth is the whole answer.
    if swept
        .first()
        .is_none_or(|family| family.members.len() < standings.len())
    {
        described = Some(overall.leader.label());
        findings.push(best_overall(&overall, !swept.is_empty()));
    }
    for family in swept {
        findings.push(best_depth(
            &family.label,
            &by_score(family.members),
            described,
        ));
    }
}

/// The highest mean score against the rest. Among equals the quicker leads, and variants with
/// hardly a finished game come last.
fn by_score<'a>(mut ranked: Vec<&'a Standing<'a>>) -> ScoreContest<'a> {
    ranked.sort_by(|a, b| {
        let by_time = a.cost.seconds.total_cmp(&b.cost.seconds);
        let by_score = b.score.mean.total_cmp(&a.score.mean);
        b.is_rankable()
            .cmp(&a.is_rankable())
            .then(by_score)
            .then(by_time)
    });
    let contest = Contest::new(&ranked, |standing| standing.group);
    let is_leaders_fault =
        |against: &Comparison| against.hangs_on_unfinished() && against.unfinished.a == 0;
    if !contest.comparisons.iter().any(is_leaders_fault) {
        return contest;
    }
    // The leader itself cannot be ranked, so the best that finished every game takes its place.
    if let Some(place) = ranked
        .iter()
        .position(|standing| standing.group.unfinished() == 0)
    {
        ranked[..=place].rotate_right(1);
    }
    Contest::new(&ranked, |standing| standing.group)
}

/// A rival can be ahead of the leader only if its own unfinished games kept it from leading.
fn is_unranked(against: &Comparison) -> bool {
    against.hangs_on_unfinished() || against.verdict() == Verdict::Worse
}

/// Where other findings set depth against depth, this one's rival is the best of another kind.
fn best_overall(contest: &ScoreContest, skips_own_depths: bool) -> Finding {
    let name: Name = |standing| standing.label().into();
    let kind = |standing: &Standing| standing.group.label_without(&["depth"]);
    let is_wanted = |rival: &&Standing| skips_own_depths && kind(rival) != kind(contest.leader);
    let rival = contest.rivals.iter().position(is_wanted).unwrap_or(0);
    Finding {
        headline: ranking("2048", contest, name),
        evidence: evidence(contest, false, rival, name),
    }
}

/// `described` is the variant whose score and cost an earlier finding gives.
fn best_depth(label: &str, contest: &ScoreContest, described: Option<&str>) -> Finding {
    let name: Name = |standing| format!("depth {}", standing.depth().unwrap_or(0));
    let is_described = described == Some(contest.leader.label());
    Finding {
        headline: ranking(label, contest, name),
        evidence: evidence(contest, is_described, 0, name),
    }
}

fn ranking(subject: &str, contest: &ScoreContest, name: Name) -> String {
    let leader = name(contest.leader);
    let rivals = contest.rivals.iter().zip(&contest.comparisons);
    let (unranked, ranked): (Vec<_>, Vec<_>) =
        rivals.partition(|(_, against)| is_unranked(against));
    let close = ranked
        .iter()
        .filter(|(_, against)| against.verdict() != Verdict::Better);
    let close = listed(close.map(|(rival, _)| name(rival)));
    let answer = match ranked.first().map(|(_, against)| against.verdict()) {
        _ if contest.rivals.is_empty() => format!("{leader} is the only variant"),
        _ if !can_rank(contest) => {
            return format!("{subject}: no ranking, since unfinished games would decide it.");
        }
        Some(Verdict::Untested) => {
            format!("{leader} scored most, but these are too few games to call it best")
        }
        _ if close.is_empty() => format!("{leader} is best"),
        _ => format!("{leader} leads, with no clear difference from {close}"),
    };
    if unranked.is_empty() {
        return format!("{subject}: {answer}.");
    }
    let unranked = listed(unranked.iter().map(|(rival, _)| name(rival)));
    format!("{subject}: unfinished games leave {unranked} unranked. Of the rest, {answer}.")
}

fn can_rank(contest: &ScoreContest) -> bool {
    let is_decided = |against: &Comparison| !is_unranked(against);
    contest.leader.is_rankable() && contest.comparisons.iter().any(is_decided)
}

/// The leader's figures, unless `is_described`, and its lead over a rival.
fn evidence(contest: &ScoreContest, is_described: bool, rival: usize, name: Name) -> String {
    const ADVICE: &str = "A game that ends early keeps only the score that it had reached. \
        The reasons are under Failures; mend the solver or raise its limit.";
    if !contest.rivals.is_empty() && !can_rank(contest) {
        return ADVICE.into();
    }
    let figures = if is_described {
        String::new()
    } else {
        score_and_cost(contest.leader)
    };
    (figures + &lead(contest, rival, name)).trim().into()
}

fn score_and_cost(standing: &Standing) -> String {
    let Standing { score, cost, .. } = standing;
    let mut text = format!("Its mean score is {}", number(score.mean));
    if score.interval().is_some() {
        text += &format!(" (95% interval {})", range(score.interval(), number));
    }
    text += &format!(" over {}", counted(score.n, "game"));
    text += &format!(", at a cost of {}", duration(standing.seconds_per_game()));
    if let Some(nodes) = cost.expanded {
        text += &format!(" and {} nodes", count((nodes / score.n as u64) as f64));
    }
    text + " per game."
}

/// The leader against the first rival from some place on that can be ranked, if there is one.
fn lead(contest: &ScoreContest, rival: usize, name: Name) -> String {
    let mut rivals = contest.rivals.iter().zip(&contest.comparisons).skip(rival);
    let Some((rival, against)) = rivals.find(|(_, against)| !is_unranked(against)) else {
        return String::new();
    };
    format!(
        " Against {} it scores {}{}{}.{}",
        name(rival),
        signed(against.mean_difference().unwrap_or(0.0)),
        support(against),
        time_clause(against),
        outlook(against)
    )
}
