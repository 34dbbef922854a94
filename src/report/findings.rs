//! The findings in words.

use super::Table;
use super::comparison::{self, outlook, support};
use super::numbers::{self, count, duration, number, p_clause, range, signed};
use super::page::{Finding, Page};
use crate::analysis::compare::{Comparison, Verdict};
use crate::analysis::findings::{self, Contest, Propagations};
use crate::analysis::game2048::Standing;
use crate::analysis::slider::Standings;
use crate::search::words::{counted, grouped};
use crate::slider::scoring;

/// The solvers that get findings of their own, and the names that one sentence lists.
const MOST_LISTED: usize = 6;

pub fn add<'a>(page: &mut Page, games: &'a [Standing<'a>], puzzles: &'a Standings<'a>) {
    let depths = Vec::from_iter(findings::best_depths(games).take(MOST_LISTED));
    let propagations = Vec::from_iter(findings::max_against_avg(games).take(MOST_LISTED));
    // With one solver at several depths, its best depth is the whole answer.
    let is_answered = depths.first().is_some_and(|(_, contest)| 1 + contest.rivals.len() == games.len());
    let overall = findings::best_score(games).filter(|_| !is_answered);
    let strategy = findings::best_strategy(puzzles);

    let mut all = Vec::from_iter(overall.iter().map(|contest| best_overall(contest, !depths.is_empty())));
    let described = overall.map(|contest| contest.leader.group.label());
    all.extend(depths.iter().map(|(label, contest)| best_depth(label, contest, described)));
    all.extend(propagations.iter().map(max_or_avg));
    all.extend(strategy.iter().flat_map(|contest| [best_strategy(puzzles, contest), best_submission(puzzles)]));
    page.section("Findings");
    page.findings(all);
    page.paragraph("A difference is clear when its p-value, corrected by Holm's method within its question, is below 0.05. Intervals are not corrected.");

    for one in &propagations {
        let rows = Vec::from_iter(one.depths.iter().zip(&one.comparisons));
        let table = Table::of(&rows).number("Depth", |(depth, _)| numbers::or_unknown(**depth, grouped));
        let table = comparison::test_columns(table, "Mean score, avg − max", ["max", "avg"], |row| row.1);
        page.table(&format!("Max against avg: {}", one.label), "", table.build());
    }
    if let Some(contest) = strategy {
        let note = "B is the variant with the lowest challenge score. The verdict is on the lengths of the puzzles that both solved.";
        page.folded_table(
            "Tile-Slider: the best against the rest",
            note,
            comparison::pairs(&contest.comparisons, true),
        );
    }
}

/// `a`, `a and b`, `a, b and c`.
fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_LISTED + 1 {
        let others = names.drain(MOST_LISTED..).count();
        names.push(format!("{others} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

fn time_clause(comparison: &Comparison) -> String {
    comparison.time.map(|time| format!(", in {} the time", numbers::ratio(time))).unwrap_or_default()
}

/// Where other findings set depth against depth, this one's rival is the best of another kind.
fn best_overall(contest: &Contest<&Standing>, skips_own_depths: bool) -> Finding {
    let name = |one: &Standing| one.group.label().to_owned();
    let kind = |one: &Standing| one.group.label_without(&["depth"]);
    let rival =
        contest.rivals.iter().position(|one| skips_own_depths && kind(one) != kind(contest.leader)).unwrap_or(0);
    Finding {
        headline: ranking("2048", contest, &name),
        evidence: portrait(contest.leader) + &lead(contest, rival, &name),
    }
}

/// `described` is the variant whose score and cost an earlier finding gives.
fn best_depth(label: &str, contest: &Contest<&Standing>, described: Option<&str>) -> Finding {
    let name = |one: &Standing| format!("depth {}", one.depth().unwrap_or(0));
    let portrait =
        if described == Some(contest.leader.group.label()) { String::new() } else { portrait(contest.leader) };
    Finding { headline: ranking(label, contest, &name), evidence: (portrait + &lead(contest, 0, &name)).trim().into() }
}

type Name<'a> = &'a dyn Fn(&Standing) -> String;

fn ranking(subject: &str, contest: &Contest<&Standing>, name: Name) -> String {
    let (leader, rivals) = (name(contest.leader), contest.rivals.iter().zip(&contest.comparisons));
    let close =
        listed(rivals.filter(|(_, against)| against.verdict() != Verdict::Better).map(|(rival, _)| name(rival)));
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
    let interval = one.score.interval().map(|ends| format!(" (95% interval {})", range(Some(ends), number)));
    let nodes = one.cost.expanded.map(|nodes| format!(" and {} nodes", count((nodes / one.score.n as u64) as f64)));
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
    let Some(against) = contest.comparisons.get(rival) else { return String::new() };
    let (gap, rival) =
        (signed(against.difference.map_or(0.0, |difference| difference.mean)), name(contest.rivals[rival]));
    format!(" Against {rival} it scores {gap}{}{}.{}", support(against), time_clause(against), outlook(against, "game"))
}

fn max_or_avg(found: &Propagations) -> Finding {
    let each = || found.depths.iter().zip(&found.comparisons);
    let at = |depths: Vec<u64>| match depths.len() {
        0 => String::new(),
        1 => format!(" at depth {}", depths[0]),
        _ => format!(" at depths {}", listed(depths.iter().map(u64::to_string))),
    };
    let verdicts = [Verdict::Better, Verdict::Worse, Verdict::NoClearDifference, Verdict::Untested];
    let clauses =
        verdicts.into_iter().filter(|&verdict| each().any(|(_, one)| one.verdict() == verdict)).map(|verdict| {
            let depths = each().filter(|(_, one)| one.verdict() == verdict).filter_map(|(depth, _)| *depth);
            comparison::winner(verdict, ["max", "avg"]) + &at(depths.collect())
        });
    let gap = |one: &Comparison| one.difference.map_or(0.0, |difference| difference.mean);
    let evidence = each().max_by(|a, b| gap(a.1).abs().total_cmp(&gap(b.1).abs())).map(|(depth, widest)| {
        format!(
            "The widest gap in mean score, avg − max, is {}{}{}.",
            signed(gap(widest)),
            at(Vec::from_iter(*depth)),
            support(widest)
        )
    });
    Finding {
        headline: format!("Max or avg, for {}: {}.", found.label, Vec::from_iter(clauses).join("; ")),
        evidence: evidence.unwrap_or_default(),
    }
}

fn best_strategy(standings: &Standings, contest: &Contest<usize>) -> Finding {
    let (leader, tally) = (standings.groups[contest.leader].label(), &standings.tallies[contest.leader]);
    let is_clear =
        |against: &&Comparison| against.verdict() == Verdict::Better || against.success_verdict() == Verdict::Better;
    let close =
        listed(contest.comparisons.iter().filter(|against| !is_clear(against)).map(|against| against.a.clone()));
    let is_perfect = tally.gap.is_some_and(|gap| gap.n == tally.puzzles && gap.mean == 0.0);
    let headline = match &contest.comparisons[..] {
        _ if standings.tallies.iter().all(|tally| tally.solved == 0) => {
            "Tile-Slider: no variant solved a puzzle.".into()
        }
        [] => format!("Tile-Slider: {leader} is the only variant."),
        _ if is_perfect => format!("Tile-Slider: pick {leader}, which solves every puzzle in the proven fewest moves."),
        _ if close.is_empty() => format!("Tile-Slider: pick {leader}."),
        _ => {
            format!("Tile-Slider: pick {leader}, though its solutions show no clear difference from those of {close}.")
        }
    };
    let (solved, puzzles, score) = (grouped(tally.solved), counted(tally.puzzles, "puzzle"), grouped(tally.score));
    let mut evidence = format!(
        "It solved {solved} of {puzzles} in {}, for a challenge score of {score}.",
        duration(tally.cost.seconds)
    );
    if let Some(against) = contest.comparisons.first() {
        let (second, [gained, lost]) = (&against.a, against.only_succeeded);
        let test = against.success_p_value.filter(|_| gained + lost > 0).map(|p| format!(" (McNemar {})", p_clause(p)));
        evidence += &format!(
            " The next, {second}, misses {} of those and solves {}{}.",
            grouped(lost),
            counted(gained, "other"),
            test.unwrap_or_default()
        );
        if let Some(difference) = against.difference {
            let (both, mean) = (grouped(against.n[0]), signed(difference.mean));
            evidence += &format!(
                " On the {both} that both solved, {leader} differs by {mean} in mean squared length{}{}.",
                support(against),
                time_clause(against)
            );
        }
    }
    if is_perfect && !close.is_empty() {
        evidence += &format!(" In the tests, there is no clear difference from {close}.");
    }
    Finding { headline, evidence }
}

fn best_submission(standings: &Standings) -> Finding {
    let rows = standings.shortest_found();
    let score = scoring::score(rows.iter().map(|row| row.game.length), standings.penalty);
    let (solved, proven) =
        (rows.iter().filter(|row| row.game.length.is_some()), rows.iter().filter(|row| standings.is_proven(row)));
    let (solved, proven, puzzles) = (grouped(solved.count()), grouped(proven.count()), counted(rows.len(), "puzzle"));
    Finding {
        headline: format!("The submission scores {}.", grouped(score)),
        evidence: format!(
            "It takes the shortest solution that any variant found. It solves {solved} of {puzzles}, and {proven} are proven shortest."
        ),
    }
}
