//! Which Tile-Slider variant is best, and what the submission scores.

use crate::analysis::{Comparison, Contest, Leader, Sides};
use crate::games::slider::record::LENGTH;
use crate::games::slider::scoring;
use crate::games::slider::standings::{Standing, Standings};
use crate::report::Chapter;
use crate::report::comparison::{self, support};
use crate::report::findings::{Lead, listed, speed_clause, speed_sentence};
use crate::report::numbers::{duration, p_clause, signed};
use crate::report::page::Finding;
use crate::words::{counted, grouped};

/// `puzzles` is the size of the dataset.
pub fn add(
    chapter: &mut Chapter,
    standings: &Standings,
    contest: &Contest<Standing>,
    puzzles: usize,
) {
    const TITLE: &str = "Tile-Slider: the best against the rest";
    const NOTE: &str = "B is the leader. The side that solves clearly more is better; otherwise \
        the verdict is on the lengths of the puzzles that both solved.";
    let leader = Leader::new(contest.leader.group.label(), &contest.comparisons);
    chapter.leader = (contest.leader.solved > 0).then_some(leader);
    chapter.findings.push(best_strategy(contest, puzzles));
    chapter.findings.push(best_submission(standings));
    let table = comparison::pairs(&contest.comparisons);
    chapter.finding_tables.folded_table(TITLE, NOTE, table);
}

fn best_strategy(contest: &Contest<Standing>, puzzles: usize) -> Finding {
    let leader = contest.leader;
    let close = contest
        .comparisons
        .iter()
        .filter(|against| !against.is_b_clearly_ahead());
    let lead = Lead {
        leader: leader.group.label().into(),
        close: close
            .map(|against| (against.labels.a.clone(), against))
            .collect(),
        entrants: 1 + contest.rivals.len(),
        noun: "variant",
    };
    let solvable = puzzles - leader.unsolvable();
    let is_perfect = leader
        .gap
        .is_some_and(|gap| gap.n == solvable && gap.mean == 0.0);
    let are_all_identical = contest
        .comparisons
        .iter()
        .all(|against| against.is_identical);
    let name = &lead.leader;
    let answer = if leader.solved == 0 {
        "no variant solved a puzzle".into()
    } else if contest.rivals.is_empty() {
        format!("{name} is the only variant")
    } else if is_perfect && !are_all_identical {
        let which = if solvable < puzzles { "solvable " } else { "" };
        format!("pick {name}, which solves every {which}puzzle in the proven fewest moves")
    } else if lead.close.is_empty() {
        format!("pick {name}")
    } else {
        lead.in_words()
    };

    let mut details = record(leader);
    let next = contest
        .comparisons
        .iter()
        .find(|against| !against.is_identical);
    let next = next.filter(|_| leader.solved > 0);
    if let Some(against) = next {
        details += &puzzles_missed(against);
        details += &length_difference(against);
    }
    if is_perfect && !lead.close.is_empty() {
        let close = listed(lead.close.iter().map(|(name, _)| name.clone()));
        details += &format!(" In the tests, there is no clear difference from {close}.");
    }
    Finding::new(format!("Tile-Slider: {answer}."), reason(leader, next)).with_details(details)
}

fn reason(leader: &Standing, next: Option<&Comparison>) -> String {
    let (name, solved) = (leader.group.label(), grouped(leader.solved));
    let mut text = format!(
        "{name} solves {solved} of {}",
        counted(leader.puzzles(), "puzzle")
    );
    if leader.unsolvable() > 0 {
        text += &format!(", and proves {} unsolvable", grouped(leader.unsolvable()));
    }
    let Some(against) = next else {
        return text + ".";
    };
    let (rival, speed) = (&against.labels.a, speed_clause(against));
    let Sides {
        a: gained,
        b: missed,
    } = against.only_succeeded;
    let comparison = match against.mean_difference() {
        _ if missed > gained => format!("solves {} more than", grouped(missed - gained)),
        Some(..0.0) => "has shorter solutions on average than".into(),
        Some(0.0) => "has solutions as short as those of".into(),
        _ => return text + ".",
    };
    format!("{text}. It {comparison} {rival}{speed}.")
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
        " On the {} that both solved, {} differs by {} in mean squared length{}.{}",
        grouped(against.n.a),
        against.labels.b,
        signed(difference),
        support(against),
        speed_sentence(against)
    )
}

fn best_submission(standings: &Standings) -> Finding {
    let rows = standings.shortest_found();
    let lengths = || rows.iter().map(|row| row.get(LENGTH));
    let score = scoring::score(lengths(), standings.penalty);
    let proven = rows.iter().filter_map(|row| standings.proven_length(row));
    let reason = format!(
        "It takes the shortest solution that any variant found. \
             It solves {} of {}, and {} are proven shortest.",
        grouped(lengths().flatten().count()),
        counted(rows.len(), "puzzle"),
        grouped(proven.count())
    );
    Finding::new(format!("The submission scores {}.", grouped(score)), reason)
}
