//! The games that a report shows move by move.

use crate::analysis::{Contest, Group};
use crate::domain::StoredRow;
use crate::games::game2048::record::Game2048Row;
use crate::games::game2048::replay::{self, Recorder, Review};
use crate::games::game2048::rules::risk::{DEFAULT_HORIZON, Risks};
use crate::report::page::Page;
use crate::report::replay::{Gallery, LEADING};
use crate::store::GameResults;

/// The search for a game's blunders goes back from its end, until it has looked at so many boards.
const MOST_BOARDS: u64 = 60_000;

pub fn add(page: &mut Page, results: GameResults, contest: &Contest) {
    /// The games that are played again may have taken this share of all the trials' CPU time.
    const SHARE: f64 = 0.02;
    const LEAST_SECONDS: f64 = 0.05;
    let all_seconds: f64 = results.table.rows().map(|row| row.cpu_seconds()).sum();
    let mut seconds_left = (SHARE * all_seconds).max(LEAST_SECONDS);

    let mut gallery = Gallery::new(results);
    let replayable = contest.featured().filter(|group| !group.is_self_reported());
    for group in replayable.take(LEADING) {
        let mut recorder = Recorder::new(group);
        for (which, row) in telling_games(group) {
            let seconds = row.actions().map_or(row.cpu_seconds(), |_| 0.0);
            if seconds > seconds_left {
                gallery.leave_out(group, row);
                continue;
            }
            seconds_left -= seconds;
            let game = match recorder.record(row) {
                Ok(game) => game,
                Err(cause) => {
                    page.paragraph(format!("{} cannot be replayed: {cause}.", group.label()));
                    break;
                }
            };
            let review = Review::new(&game, &mut Risks::new(DEFAULT_HORIZON), MOST_BOARDS);
            let replay = replay::assemble(group.label_of(row), row, game, review);
            gallery.add(group, row, format!("{which}, seed {}", row.seed()), replay);
        }
    }
    gallery.show_on(page);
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
