//! Which depth of each solver is best, and what depth buys and costs.

use crate::analysis::{Group, Ranking};
use crate::games::game2048::figures::{Family, Figures, depth_of};
use crate::report::Table;
use crate::report::findings::{MOST_LISTED, listed};
use crate::report::headline::Headline;
use crate::report::numbers::{duration, number, or_unknown, signed, two_digits};
use crate::report::page::Finding;
use crate::words::grouped;

/// One for each solver whose depth is swept, among some of the variants.
pub fn findings<'a>(
    ranking: &'a Ranking<'a>,
    among: impl IntoIterator<Item = &'a Figures<'a>>,
) -> Vec<Finding> {
    let with_depth = among.into_iter().filter(|own| own.depth().is_some());
    let mut swept = Family::all(with_depth, &["depth"]);
    swept.retain(Family::has_several_depths);
    let finding = |family: &Family<'a>| {
        // The chapter's answer then names the best depth.
        if family.members.len() == ranking.groups.len() {
            let headline = format!("{}: what depth buys and costs.", family.label);
            return Finding::new(headline, trade_off(&family.members));
        }
        let best_depth = Headline {
            ranking,
            contest: &ranking.contest(family.members.iter().map(|member| member.standing)),
            subject: &family.label,
            noun: "depth",
            name: |group: &Group| format!("depth {}", depth_of(group).unwrap_or(0)),
        };
        let Finding {
            headline,
            reason,
            details,
        } = best_depth.finding();
        Finding::new(headline, trade_off(&family.members))
            .with_details(format!("{reason} {details}"))
    };
    swept.iter().take(MOST_LISTED).map(finding).collect()
}

/// The variants are in order of depth.
fn trade_off(members: &[&Figures]) -> String {
    let (sound, unsound): (Vec<&Figures>, Vec<_>) =
        members.iter().partition(|own| own.is_mostly_finished());
    let mut text = if sound.len() > 1 {
        gains(&sound)
    } else {
        String::new()
    };
    if !unsound.is_empty() {
        let depths = listed(
            unsound
                .iter()
                .filter_map(|own| Some(own.depth()?.to_string())),
        );
        text += &format!(" At depth {depths}, half or more of the games are unfinished.");
    }
    text
}

/// There are at least two variants, in order of depth.
fn gains(members: &[&Figures]) -> String {
    let depth = |own: &Figures| own.depth().unwrap_or(0);
    let (first, last) = (members[0], members[members.len() - 1]);
    let mut text = format!(
        "From depth {} to {}, the mean score goes from {} to {}, and the time per game from {} to {}.",
        depth(first),
        depth(last),
        number(first.score.mean),
        number(last.score.mean),
        duration(first.seconds_per_game()),
        duration(last.seconds_per_game())
    );
    let gain = |[from, to]: &[&Figures; 2]| to.score.mean - from.score.mean;
    let step = |step @ [from, to]: &[&Figures; 2]| {
        let factor = to.seconds_per_game() / from.seconds_per_game();
        let cost = factor
            .is_finite()
            .then(|| format!(" for {} times the time", two_digits(factor)));
        format!(
            "to depth {}, adds {}{}",
            depth(to),
            signed(gain(step)),
            cost.unwrap_or_default()
        )
    };
    let steps: Vec<_> = members.array_windows().collect();
    if let [_, .., last_step] = steps[..] {
        let best = steps
            .iter()
            .copied()
            .fold(last_step, |a, b| if gain(b) > gain(a) { b } else { a });
        if gain(best) > gain(last_step) {
            text += &format!(" The step that gains most, {}.", step(best));
        }
        text += &format!(" The last step, {}.", step(last_step));
    }
    text
}

/// A row for each depth, with the propagations side by side. The family's members differ in nothing
/// else.
pub fn table<'a>(family: &Family<'a>) -> Table {
    let rows: Vec<_> = family
        .members
        .chunk_by(|a, b| a.depth() == b.depth())
        .collect();
    let mut propagations: Vec<_> = family.members.iter().map(|own| own.propagation()).collect();
    // That puts max before avg.
    propagations.sort_by(|a, b| b.cmp(a));
    propagations.dedup();
    type Cell = fn(&Figures) -> String;
    const COLUMNS: [(&str, Cell); 5] = [
        ("Mean score", |own| number(own.score.mean)),
        ("Score SD", |own| or_unknown(own.score.sd, number)),
        ("Mean max tile", |own| number(own.max_tile.mean)),
        ("Max tile SD", |own| or_unknown(own.max_tile.sd, number)),
        ("Time per game", |own| duration(own.seconds_per_game())),
    ];
    let has_failures = family.members.iter().any(|own| own.group.failed() > 0);
    let mut table = Table::of(&rows).number("Depth", |row| or_unknown(row[0].depth(), grouped));
    for propagation in propagations {
        let heading = |name: &str| propagation.map_or(name.into(), |own| format!("{name} ({own})"));
        let member = |row: &[&'a Figures<'a>]| {
            let mut members = row.iter().copied();
            members.find(|own| own.propagation() == propagation)
        };
        if has_failures {
            let failed = |own: &Figures| grouped(own.group.failed());
            table = table.number(&heading("Failed"), |row| or_unknown(member(row), failed));
        }
        for (name, cell) in COLUMNS {
            table = table.number(&heading(name), |row| {
                or_unknown(member(row).filter(|own| own.group.has_success()), cell)
            });
        }
    }
    table.build()
}
