//! The findings on Tile-Slider in words.

use crate::analysis::compare::{Comparison, Verdict};
use crate::analysis::findings::Contest;
use crate::games::slider::scoring;
use crate::games::slider::standings::Standings;
use crate::report::comparison::support;
use crate::report::findings::{listed, time_clause};
use crate::report::numbers::{duration, p_clause, signed};
use crate::report::page::Finding;
use crate::words::{counted, grouped};

pub fn best_strategy(standings: &Standings, contest: &Contest<usize>) -> Finding {
    let (leader, tally) = (
        standings.groups[contest.leader].label(),
        &standings.tallies[contest.leader],
    );
    let is_clear = |against: &&Comparison| {
        against.verdict() == Verdict::Better || against.success_verdict() == Verdict::Better
    };
    let close = listed(
        contest
            .comparisons
            .iter()
            .filter(|against| !is_clear(against))
            .map(|against| against.a.clone()),
    );
    let is_perfect = tally
        .gap
        .is_some_and(|gap| gap.n == tally.puzzles && gap.mean == 0.0);
    let headline = match &contest.comparisons[..] {
        _ if standings.tallies.iter().all(|tally| tally.solved == 0) => {
            "Tile-Slider: no variant solved a puzzle.".into()
        }
        [] => format!("Tile-Slider: {leader} is the only variant."),
        _ if is_perfect => format!(
            "Tile-Slider: pick {leader}, which solves every puzzle in the proven fewest moves."
        ),
        _ if close.is_empty() => format!("Tile-Slider: pick {leader}."),
        _ => {
            format!(
                "Tile-Slider: pick {leader}, though its solutions show no clear difference from those of {close}."
            )
        }
    };
    let (solved, puzzles, score) = (
        grouped(tally.solved),
        counted(tally.puzzles, "puzzle"),
        grouped(tally.score),
    );
    let mut evidence = format!(
        "It solved {solved} of {puzzles} in {}, for a challenge score of {score}.",
        duration(tally.cost.seconds)
    );
    if let Some(against) = contest.comparisons.first() {
        let (second, [gained, lost]) = (&against.a, against.only_succeeded);
        let test = against
            .success_p_value
            .filter(|_| gained + lost > 0)
            .map(|p| format!(" (McNemar {})", p_clause(p)));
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

pub fn best_submission(standings: &Standings) -> Finding {
    let rows = standings.shortest_found();
    let score = scoring::score(rows.iter().map(|row| row.game.length), standings.penalty);
    let (solved, proven) = (
        rows.iter().filter(|row| row.game.length.is_some()),
        rows.iter().filter(|row| standings.is_proven(row)),
    );
    let (solved, proven, puzzles) = (
        grouped(solved.count()),
        grouped(proven.count()),
        counted(rows.len(), "puzzle"),
    );
    Finding {
        headline: format!("The submission scores {}.", grouped(score)),
        evidence: format!(
            "It takes the shortest solution that any variant found. It solves {solved} of {puzzles}, and {proven} are proven shortest."
        ),
    }
}
