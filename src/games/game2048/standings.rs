//! What each 2048 variant scored and cost.

use std::collections::BTreeMap;

use super::record::{DEPTH, MAX_TILE, MOVES, PROPAGATION, SCORE, SLOWEST_MOVE};
use crate::analysis::{Cost, Group};

use crate::stats::Summary;

pub struct Standing<'a> {
    pub group: &'a Group<'a>,
    pub score: Summary,
    pub max_tile: Summary,
    pub cost: Cost,
    /// How many games ended with each largest tile.
    max_tile_counts: BTreeMap<u64, usize>,
    moves: f64,
    slowest_move: Option<f64>,
}

impl<'a> Standing<'a> {
    pub fn of(group: &'a Group<'a>) -> Self {
        const HAS_ROWS: &str = "a group has rows";
        let (mut scores, mut max_tiles) = (Vec::new(), Vec::new());
        let mut max_tile_counts = BTreeMap::new();
        let mut moves = 0.0;
        let mut slowest_move = None;
        for row in &group.rows {
            scores.push(row.get(SCORE) as f64);
            max_tiles.push(row.get(MAX_TILE) as f64);
            *max_tile_counts.entry(row.get(MAX_TILE)).or_default() += 1;
            moves += row.get(MOVES).unwrap_or(0) as f64;
            if row.get(SLOWEST_MOVE) > slowest_move {
                slowest_move = row.get(SLOWEST_MOVE);
            }
        }
        Self {
            group,
            score: Summary::of(scores).expect(HAS_ROWS),
            max_tile: Summary::of(max_tiles).expect(HAS_ROWS),
            cost: Cost::of(&group.rows),
            max_tile_counts,
            moves,
            slowest_move,
        }
    }

    pub fn label(&self) -> &'a str {
        self.group.label()
    }

    /// Whether enough of its games were finished for any test.
    pub fn is_rankable(&self) -> bool {
        let unfinished = self.group.unfinished();
        unfinished == 0 || self.score.n - unfinished >= 2
    }

    pub fn depth(&self) -> Option<u64> {
        self.group.rows[0].get(DEPTH)
    }

    pub fn propagation(&self) -> Option<&str> {
        self.group.rows[0].get(PROPAGATION).map(|text| &**text)
    }

    /// The share of games with a tile of at least this value.
    pub fn share_reaching(&self, tile: u64) -> f64 {
        let reaching = self.max_tile_counts.range(tile..).map(|(_, games)| games);
        reaching.sum::<usize>() as f64 / self.score.n as f64
    }

    pub fn seconds_per_game(&self) -> f64 {
        self.cost.seconds / self.score.n as f64
    }

    pub fn seconds_per_move(&self) -> Option<f64> {
        self.per_move(self.cost.seconds)
    }

    pub fn cpu_seconds_per_move(&self) -> Option<f64> {
        self.per_move(self.cost.cpu_seconds)
    }

    pub fn slowest_move(&self) -> Option<f64> {
        self.slowest_move
    }

    /// `None` for a program that does not say how many moves it made.
    fn per_move(&self, total: f64) -> Option<f64> {
        (self.moves > 0.0).then(|| total / self.moves)
    }
}

/// The tiles worth a column: 512 to 2048, and on up to the largest that was reached.
pub fn milestones(standings: &[Standing]) -> Vec<u64> {
    const POSSIBLE: [u64; 9] = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072];
    let reached = standings
        .iter()
        .flat_map(|standing| standing.max_tile_counts.keys());
    let largest = reached.copied().fold(2048, u64::max);
    POSSIBLE
        .into_iter()
        .filter(|&tile| tile <= largest)
        .collect()
}

/// Variants that differ only in some parameters.
pub struct Family<'a> {
    /// What their labels have in common.
    pub label: String,
    /// In order of depth.
    pub members: Vec<&'a Standing<'a>>,
}

impl<'a> Family<'a> {
    pub fn all(
        standings: impl IntoIterator<Item = &'a Standing<'a>>,
        varying: &[&str],
    ) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for standing in standings {
            let label = standing.group.label_without(varying);
            match all.iter_mut().find(|family| family.label == label) {
                Some(family) => family.members.push(standing),
                None => all.push(Self {
                    label,
                    members: vec![standing],
                }),
            }
        }
        for family in &mut all {
            family.members.sort_by_key(|member| member.depth());
        }
        all
    }
}

/// The variants that score more than all that take less CPU time per move, quickest first.
pub fn best_by_budget<'a>(standings: &'a [Standing<'a>]) -> Vec<&'a Standing<'a>> {
    let is_mostly_finished =
        |standing: &&Standing| 2 * standing.group.unfinished() < standing.score.n;
    let with_time = |standing: &'a Standing<'a>| Some((standing.cpu_seconds_per_move()?, standing));
    let mut timed = Vec::from_iter(
        standings
            .iter()
            .filter(is_mostly_finished)
            .filter_map(with_time),
    );
    timed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let mut best: Vec<&Standing> = Vec::new();
    for (_, standing) in timed {
        if best
            .last()
            .is_none_or(|quicker| standing.score.mean > quicker.score.mean)
        {
            best.push(standing);
        }
    }
    best
}
