//! The parts of a report for which games are played again: replays, and a sample's blunders.

use crate::analysis::{Contest, Group};
use crate::domain::{Outcome, StoredRow, StoredTable};
use crate::games::game2048::record::Game2048Row;
use crate::games::game2048::replay::{self, Recorder, Recording, Review};
use crate::games::game2048::rules::risk::{DEFAULT_HORIZON, Risks};
use crate::report::Table;
use crate::report::findings::listed;
use crate::report::numbers::{percent, range};
use crate::report::page::{Embedded, Page};
use crate::report::replay::{Allowance, LEADING, command, note_omissions};
use crate::search::SPREAD;
use crate::stats::{Summary, share_interval};
use crate::words::grouped;

/// A game is lost soon after a blunder if one is among so many of its last moves.
const SOON: usize = 12;
const FEWEST_SAMPLED: usize = 5;
const MOST_SAMPLED: usize = 100;

// Estimates in seconds, from a slow processor.
const PER_MOVE_READ: f64 = 0.2e-6;
const PER_MOVE_PLAYED: f64 = 1e-6;
const PER_PLAYER: f64 = 0.5e-3;
const PER_PLAYER_WITH_TABLES: f64 = 8e-3;
const PER_RISK_WORK: f64 = 110e-9;
const PER_ENDING: f64 = 0.2e-3;
/// How many times as long a game of a full batch takes when it is played alone, or among a few.
const ALONE: f64 = 3.0;
const AMONG_A_FEW: f64 = 1.5;
/// Its part of the tenth of a second that any report may take.
const LEAST_SECONDS: f64 = 0.06;

pub fn add(page: &mut Page, table: &StoredTable, contest: &Contest) {
    let mut allowance = Allowance::for_trials(table, LEAST_SECONDS);
    let can_replay = |group: &&Group| !group.is_self_reported();
    let ranked = contest.ranked().into_iter().map(|own| own.group);
    let replayable: Vec<&Group> = ranked.filter(can_replay).collect();
    let leading: Vec<&Group> = contest
        .distinct()
        .filter(can_replay)
        .take(LEADING)
        .collect();
    // Replays may take half, and the sample gets what they leave.
    let half = allowance.seconds / 2.0;
    allowance.seconds -= half;
    let mut replays = Page::default();
    add_replays(&mut replays, &leading, &mut allowance);
    add_sample(page, &replayable, half + allowance.seconds);
    page.append(replays);
}

fn cost_of_player(group: &Group) -> f64 {
    match &*group.spec.solver {
        _ if group.rows.iter().any(|row| row.actions().is_some()) => 0.0,
        "dijkstra" => PER_PLAYER,
        _ => PER_PLAYER_WITH_TABLES,
    }
}

fn cost_of_recording(row: StoredRow, slowdown: f64) -> f64 {
    let moves = row.moves().unwrap_or(0) as f64;
    match row.actions() {
        Some(_) => moves * PER_MOVE_READ,
        None if row.slowest_move_seconds().is_some() => row.cpu_seconds() + moves * PER_MOVE_READ,
        None => slowdown * row.cpu_seconds() + moves * PER_MOVE_PLAYED,
    }
}

fn add_replays(page: &mut Page, leading: &[&Group], allowance: &mut Allowance) {
    let seconds_for_risks = allowance.seconds / (4 * leading.len().max(1)) as f64;
    let mut omitted = Vec::new();
    for group in leading {
        let mut recorder = Recorder::new(group);
        let mut cost_of_start = cost_of_player(group);
        let mut replays = Vec::new();
        for (which, row) in telling_games(group) {
            let command = command(group, row);
            if !allowance
                .take_seconds(cost_of_start + cost_of_recording(row, ALONE) + seconds_for_risks)
            {
                omitted.push(command);
                continue;
            }
            cost_of_start = 0.0;
            let game = match recorder.record(row) {
                Ok(game) => game,
                Err(cause) => {
                    page.paragraph(format!("{} cannot be replayed: {cause}.", group.label()));
                    break;
                }
            };
            let mut risks = Risks::new(DEFAULT_HORIZON);
            let review = Review::new(
                &game,
                &mut risks,
                (seconds_for_risks / PER_RISK_WORK) as u64,
            );
            allowance.seconds += seconds_for_risks - risks.work() as f64 * PER_RISK_WORK;
            let replay = replay::assemble(group.label(), row, game, review);
            if allowance.take_bytes(replay.bytes()) {
                let heading = format!("{which}, seed {}", row.seed());
                replays.push(Embedded {
                    heading,
                    replay,
                    command,
                });
            } else {
                omitted.push(command);
            }
        }
        page.replays(group.label(), replays);
    }
    note_omissions(page, &omitted);
}

/// The worst, a middling and the best game, each after what it is called.
fn telling_games<'a>(group: &Group<'a>) -> Vec<(&'static str, StoredRow<'a>)> {
    let mut rows = group.rows.to_vec();
    rows.retain(|row| row.moves().is_some());
    let rank = |row: &StoredRow| (row.score(), row.seed());
    let (worst, best) = ("Its worst game", "Its best game");
    let places = match rows.len() {
        0 => Vec::new(),
        1 => vec![("Its only game", 0)],
        2 => vec![(worst, 0), (best, 1)],
        count => vec![
            (worst, 0),
            ("A middling game", count / 2),
            (best, count - 1),
        ],
    };
    let game_at = |(name, place)| (name, *rows.select_nth_unstable_by_key(place, rank).1);
    places.into_iter().map(game_at).collect()
}

/// Some of a variant's finished games.
struct Sample<'a> {
    group: &'a Group<'a>,
    /// Chosen by a hash of their seeds, which makes a fair sample.
    rows: Vec<StoredRow<'a>>,
    cost_of_player: f64,
    /// A mean over all its games, so that the sample's size does not favour short ones.
    cost_per_game: f64,
}

struct Tally<'a> {
    label: &'a str,
    games: usize,
    blundered: usize,
}

fn add_sample(page: &mut Page, ranked: &[&Group], seconds: f64) {
    let mut samples: Vec<_> = ranked.iter().copied().filter_map(Sample::of).collect();
    let mut left_out: Vec<_> = samples.iter().map(|sample| sample.group.label()).collect();
    let size = affordable_size(&mut samples, seconds);
    let tallies: Vec<_> = samples
        .iter()
        .filter_map(|sample| sample.tally(size))
        .collect();
    left_out.retain(|&label| tallies.iter().all(|tally| tally.label != label));

    let table = Table::of(&tallies)
        .text("Variant", |tally| tally.label)
        .number("Games sampled", |tally| grouped(tally.games))
        .number("Share lost soon after a blunder", |tally| {
            percent(tally.blundered as f64 / tally.games as f64)
        })
        .number("95% interval", |tally| {
            range(Some(share_interval(tally.blundered, tally.games)), percent)
        });
    let note = format!(
        "A blunder is a move whose exact chance of ending the game within {DEFAULT_HORIZON} moves is \
         over 5 points higher than the safest move's. Soon is within the last {SOON} moves of a \
         finished game."
    );
    page.main_table("game2048-blunders", "Blunders", &note, table.build());
    if !left_out.is_empty() {
        page.paragraph(format!(
            "The count of blunders leaves out {}, whose games could not be played again in the time \
             that a report may take. More runs give it more time, and harness replay RESULTS \
             VARIANT --seed N --json gives any game's blunders.",
            listed(left_out.into_iter().map(String::from))
        ));
    }
}

/// The number of games for each variant. The variants whose fewest no longer fit are dropped.
fn affordable_size(samples: &mut Vec<Sample>, seconds: f64) -> usize {
    let cost = |sample: &Sample, size: usize| {
        sample.cost_of_player + sample.rows.len().min(size) as f64 * sample.cost_per_game
    };
    let mut left = Allowance::of_seconds(seconds);
    samples.retain(|sample| left.take_seconds(cost(sample, FEWEST_SAMPLED)));
    let fits =
        |&size: &usize| samples.iter().map(|sample| cost(sample, size)).sum::<f64>() <= seconds;
    (FEWEST_SAMPLED..=MOST_SAMPLED)
        .take_while(fits)
        .last()
        .unwrap_or(FEWEST_SAMPLED)
}

impl<'a> Sample<'a> {
    /// `None` if it finished no game.
    fn of(group: &'a Group<'a>) -> Option<Self> {
        let mut rows = group.rows.to_vec();
        rows.retain(|row| row.outcome() == Outcome::Finished);
        let costs = Summary::of(rows.iter().map(|&row| cost_of_recording(row, AMONG_A_FEW)))?;
        let hash = |row: &StoredRow| row.seed().wrapping_mul(SPREAD);
        if rows.len() > MOST_SAMPLED {
            rows.select_nth_unstable_by_key(MOST_SAMPLED, hash);
            rows.truncate(MOST_SAMPLED);
        }
        rows.sort_by_key(hash);
        rows.shrink_to_fit();
        Some(Self {
            group,
            rows,
            cost_of_player: cost_of_player(group),
            cost_per_game: costs.mean + PER_ENDING,
        })
    }

    /// `None` if its games cannot be played again.
    fn tally(&self, size: usize) -> Option<Tally<'a>> {
        let rows = &self.rows[..size.min(self.rows.len())];
        let games = Recorder::new(self.group).record_all(rows).ok()?;
        Some(Tally {
            label: self.group.label(),
            games: games.len(),
            blundered: games.iter().filter(|game| ends_after_blunder(game)).count(),
        })
    }
}

fn ends_after_blunder(game: &Recording) -> bool {
    let mut risks = Risks::new(DEFAULT_HORIZON);
    let mut last_steps = (0..game.actions.len()).rev().take(SOON);
    last_steps.any(|step| {
        risks
            .blunder(game.boards[step], game.actions[step])
            .is_some()
    })
}
