//! Which 2048 variant is best, and which depth of each solver.

use crate::analysis::{Comparison, Contest, Leader, Verdict};
use crate::games::game2048::standings::{Family, Standing};
use crate::report::Chapter;
use crate::report::comparison::{difference, outlook, support};
use crate::report::findings::{Lead, MOST_LISTED, advantage, listed, speed_clause, speed_sentence};
use crate::report::numbers::{count, duration, number, range};
use crate::report::page::Finding;
use crate::words::counted;

pub type ScoreContest<'a> = Contest<'a, Standing<'a>>;
/// What a finding calls a variant.
type Name = fn(&Standing) -> String;

pub fn add<'a>(chapter: &mut Chapter, standings: &'a [Standing<'a>], overall: &ScoreContest) {
    let is_ranked = overall.rivals.is_empty() && overall.leader.is_rankable() || can_rank(overall);
    chapter.leader = is_ranked.then(|| Leader::new(overall.leader.label(), &overall.comparisons));
    let with_depth = standings
        .iter()
        .filter(|standing| standing.depth().is_some());
    let mut swept = Family::all(with_depth, &["depth"]);
    swept.retain(|family| family.members.len() > 1);
    swept.truncate(MOST_LISTED);

    let findings = &mut chapter.findings;

    // With one solver at several depths, its best depth is the whole answer.
    if swept
        .first()
        .is_none_or(|family| family.members.len() < standings.len())
    {
        findings.push(best_overall(overall, !swept.is_empty()));
    }
    for family in swept {
        findings.push(best_depth(&family.label, &by_score(family.members)));
    }
}

/// The highest mean score against the rest. Among equals the quicker leads, and variants with
/// hardly a finished game come last.
pub fn by_score<'a>(mut ranked: Vec<&'a Standing<'a>>) -> ScoreContest<'a> {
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
    explain(
        ranking("2048", "variant", contest, name),
        contest,
        rival,
        name,
    )
}

fn best_depth(label: &str, contest: &ScoreContest) -> Finding {
    let name: Name = |standing| format!("depth {}", standing.depth().unwrap_or(0));
    explain(ranking(label, "depth", contest, name), contest, 0, name)
}

fn ranking(subject: &str, noun: &'static str, contest: &ScoreContest, name: Name) -> String {
    let leader = name(contest.leader);
    let rivals = contest.rivals.iter().zip(&contest.comparisons);
    let (unranked, ranked): (Vec<_>, Vec<_>) =
        rivals.partition(|(_, against)| is_unranked(against));
    let close = ranked
        .iter()
        .filter(|(_, against)| against.verdict() != Verdict::Better);
    let lead = Lead {
        leader: leader.clone(),
        close: close
            .map(|&(rival, against)| (name(rival), against))
            .collect(),
        entrants: 1 + ranked.len(),
        noun,
    };
    let answer = match ranked.first().map(|(_, against)| against.verdict()) {
        _ if contest.rivals.is_empty() => format!("{leader} is the only variant"),
        _ if !can_rank(contest) => {
            return format!("{subject}: no ranking, since unfinished games would decide it.");
        }
        Some(Verdict::Untested) => {
            format!("{leader} scored most, but these are too few games to call it best")
        }
        _ => lead.in_words(),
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

/// The reason is the leader's lead over the first rival, from some place on, that can be ranked
/// and is not identical.
fn explain(headline: String, contest: &ScoreContest, rival: usize, name: Name) -> Finding {
    const ADVICE: &str = "A game that ends early keeps only the score that it had reached. \
        The reasons are under Failures; mend the solver or raise its limit.";
    if !contest.rivals.is_empty() && !can_rank(contest) {
        return Finding::new(headline, ADVICE);
    }
    let leader = contest.leader;
    let subject = match contest
        .comparisons
        .iter()
        .all(Comparison::is_b_clearly_ahead)
    {
        true => "It".into(),
        false => format!("At the top, {}", name(leader)),
    };
    let mut reason = format!("{subject} scores {} on average", number(leader.score.mean));
    let mut details = score_and_cost(leader, name);
    let mut rivals = contest.rivals.iter().zip(&contest.comparisons).skip(rival);
    let is_wanted = |against: &Comparison| !is_unranked(against) && !against.is_identical;
    if let Some((rival, against)) = rivals.find(|(_, against)| is_wanted(against)) {
        let rival = name(rival);
        reason += &format!(", {}{}", advantage(against, &rival), speed_clause(against));
        details += &lead(against, &rival);
    }
    Finding::new(headline, reason + ".").with_details(details)
}

fn score_and_cost(standing: &Standing, name: Name) -> String {
    let Standing { score, cost, .. } = standing;
    let mut text = format!(
        "The mean score of {} is {}",
        name(standing),
        number(score.mean)
    );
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

fn lead(against: &Comparison, rival: &str) -> String {
    format!(
        " Against {rival} it scores {}{}.{}{}",
        difference(against),
        support(against),
        outlook(against),
        speed_sentence(against)
    )
}
