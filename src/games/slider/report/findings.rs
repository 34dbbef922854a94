//! Which Tile-Slider variant is best, and what the submission scores.

use crate::analysis::{Comparison, Contest, Leader, Sides};
use crate::games::slider::record::LENGTH;
use crate::games::slider::scoring;
use crate::games::slider::standings::{Standing, Standings};
use crate::report::Chapter;
use crate::report::comparison::{self, support};
use crate::report::findings::{listed, time_clause};
use crate::report::numbers::{duration, p_clause, signed};
use crate::report::page::Finding;
use crate::words::{counted, grouped};

/// `puzzles` is the size of the dataset.
pub fn add<'a>(chapter: &mut Chapter, standings: &'a Standings<'a>, puzzles: usize) {
    const TITLE: &str = "Tile-Slider: the best against the rest";
    const NOTE: &str = "B is the variant with the lowest challenge score. The verdict is on the \
        lengths of the puzzles that both solved.";
    let contest = by_score(&standings.overall);
    let leader = Leader::new(contest.leader.group.label(), &contest.comparisons);
    chapter.leader = (contest.leader.solved > 0).then_some(leader);
    chapter
        .findings
        .push(best_strategy(standings, &contest, puzzles));
    chapter.findings.push(best_submission(standings));
    chapter
        .finding_tables
        .folded_table(TITLE, NOTE, comparison::pairs(&contest.comparisons));
}

/// The lowest score per puzzle against the rest. Among equals the quicker leads.
fn by_score<'a>(standings: &'a [Standing<'a>]) -> Contest<'a, Standing<'a>> {
    let mut ranked = Vec::from_iter(standings);
    ranked.sort_by(|a, b| {
        let per_puzzle =
            |own: &Standing, other: &Standing| u128::from(own.score) * other.puzzles() as u128;
        let by_time = a.cost.seconds.total_cmp(&b.cost.seconds);
        per_puzzle(a, b).cmp(&per_puzzle(b, a)).then(by_time)
    });
    Contest::new(&ranked, |standing| standing.group)
}

fn best_strategy(standings: &Standings, contest: &Contest<Standing>, puzzles: usize) -> Finding {
    let leader = contest.leader.group.label();
    let close = contest
        .comparisons
        .iter()
        .filter(|against| !against.is_b_clearly_ahead());
    let close = listed(close.map(|against| against.labels.a.clone()));
    let is_perfect = contest
        .leader
        .gap
        .is_some_and(|gap| gap.n == puzzles && gap.mean == 0.0);
    let answer = if standings
        .overall
        .iter()
        .all(|standing| standing.solved == 0)
    {
        "no variant solved a puzzle".into()
    } else if contest.rivals.is_empty() {
        format!("{leader} is the only variant")
    } else if is_perfect {
        format!("pick {leader}, which solves every puzzle in the proven fewest moves")
    } else if close.is_empty() {
        format!("pick {leader}")
    } else {
        format!(
            "pick {leader}, though its solutions show no clear difference from those of {close}"
        )
    };

    let mut evidence = record(contest.leader);
    if let Some(against) = contest
        .comparisons
        .first()
        .filter(|_| contest.leader.solved > 0)
    {
        evidence += &puzzles_missed(against);
        evidence += &length_difference(against);
    }
    if is_perfect && !close.is_empty() {
        evidence += &format!(" In the tests, there is no clear difference from {close}.");
    }
    Finding {
        headline: format!("Tile-Slider: {answer}."),
        evidence,
    }
}

fn record(standing: &Standing) -> String {
    format!(
        "It solved {} of {} in {}, for a challenge score of {}.",
        grouped(standing.solved),
        counted(standing.puzzles(), "puzzle"),
        duration(standing.cost.seconds),
        grouped(standing.score)
    )
}

fn puzzles_missed(against: &Comparison) -> String {
    let Sides {
        a: gained,
        b: missed,
    } = against.only_succeeded;
    let test = match against.success_p_value {
        Some(p) if gained + missed > 0 => format!(" (McNemar {})", p_clause(p)),
        _ => String::new(),
    };
    format!(
        " The next, {}, misses {} of those and solves {}{test}.",
        against.labels.a,
        grouped(missed),
        counted(gained, "other")
    )
}

fn length_difference(against: &Comparison) -> String {
    let Some(difference) = against
        .mean_difference()
        .filter(|_| !against.hangs_on_unfinished())
    else {
        return String::new();
    };
    format!(
        " On the {} that both solved, {} differs by {} in mean squared length{}{}.",
        grouped(against.n.a),
        against.labels.b,
        signed(difference),
        support(against),
        time_clause(against)
    )
}

fn best_submission(standings: &Standings) -> Finding {
    let rows = standings.shortest_found();
    let lengths = || rows.iter().map(|row| row.get(LENGTH));
    let score = scoring::score(lengths(), standings.penalty);
    let proven = rows.iter().filter_map(|row| standings.proven_length(row));
    Finding {
        headline: format!("The submission scores {}.", grouped(score)),
        evidence: format!(
            "It takes the shortest solution that any variant found. \
             It solves {} of {}, and {} are proven shortest.",
            grouped(lengths().flatten().count()),
            counted(rows.len(), "puzzle"),
            grouped(proven.count())
        ),
    }
}
