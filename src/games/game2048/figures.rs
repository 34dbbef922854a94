//! What each 2048 variant scored and cost.

use std::collections::BTreeMap;

use super::Game2048;
use super::record::{Game2048Record, Game2048Row, setup_of};
use crate::analysis::{Cost, Group, Standing};
use crate::domain::Runnable;

use crate::stats::{Interval, Summary};

pub struct Figures<'a> {
    pub standing: &'a Standing<'a>,
    pub group: &'a Group<'a>,
    pub score: Summary,
    pub max_tile: Summary,
    pub cost: Cost,
    /// How many games ended with each largest tile.
    max_tile_counts: BTreeMap<u64, usize>,
    described: Game2048Record,
    moves: f64,
    slowest_move: Option<f64>,
}

impl<'a> Figures<'a> {
    pub fn of(standing: &'a Standing<'a>) -> Self {
        let group = standing.group;
        const HAS_ROWS: &str = "a group has rows";
        let (mut scores, mut max_tiles) = (Vec::new(), Vec::new());
        let mut max_tile_counts = BTreeMap::new();
        let mut moves = 0.0;
        let mut slowest_move = None;
        for row in group.rows.iter() {
            scores.push(row.score() as f64);
            max_tiles.push(row.max_tile() as f64);
            *max_tile_counts.entry(row.max_tile()).or_default() += 1;
            moves += row.moves().unwrap_or(0) as f64;
            if row.slowest_move_seconds() > slowest_move {
                slowest_move = row.slowest_move_seconds();
            }
        }
        Self {
            standing,
            group,
            score: Summary::of(scores).expect(HAS_ROWS),
            max_tile: Summary::of(max_tiles).expect(HAS_ROWS),
            cost: standing.cost,
            max_tile_counts,
            described: described(group),
            moves,
            slowest_move,
        }
    }

    pub fn label(&self) -> &'a str {
        self.group.label()
    }

    /// The 95% interval of its mean score, which goes by any replicates.
    pub fn score_interval(&self) -> Option<Interval> {
        match self.group.spec.is_pooled() {
            true => self.standing.interval,
            false => self.score.interval(),
        }
    }

    pub fn depth(&self) -> Option<u64> {
        self.described.depth
    }

    pub fn propagation(&self) -> Option<&str> {
        self.described.propagation.as_deref()
    }

    pub fn is_mostly_finished(&self) -> bool {
        2 * self.group.unfinished(&self.group.objective.measure) < self.score.n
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

pub fn depth_of(group: &Group) -> Option<u64> {
    described(group).depth
}

/// A record with just the columns that repeat a variant's parameters.
fn described(group: &Group) -> Game2048Record {
    let mut record = Game2048Record::default();
    Game2048::describe(&group.spec.params, &mut record);
    record
}

/// The tiles worth a column: 512 to 2048, and on up to the largest that was reached. On a small
/// board, they are the four largest that it has room for.
pub fn milestones(figures: &[Figures]) -> Vec<u64> {
    const POSSIBLE: [u64; 9] = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072];
    if let Some(size) = setup_of(figures[0].group.rows[0]).size.if_small() {
        let largest = 2 << size.cell_count();
        return vec![largest / 8, largest / 4, largest / 2, largest];
    }
    let reached = figures.iter().flat_map(|own| own.max_tile_counts.keys());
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
    pub members: Vec<&'a Figures<'a>>,
}

impl<'a> Family<'a> {
    pub fn has_several_depths(&self) -> bool {
        let depth = |member: &&Figures| member.depth();
        self.members.first().and_then(depth) != self.members.last().and_then(depth)
    }

    pub fn all(figures: impl IntoIterator<Item = &'a Figures<'a>>, varying: &[&str]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for own in figures {
            let label = own.group.label_without(varying);
            match all.iter_mut().find(|family| family.label == label) {
                Some(family) => family.members.push(own),
                None => all.push(Self {
                    label,
                    members: vec![own],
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
pub fn best_by_budget<'a>(figures: &'a [Figures<'a>]) -> Vec<&'a Figures<'a>> {
    let with_time = |own: &'a Figures<'a>| Some((own.cpu_seconds_per_move()?, own));
    let mut timed: Vec<_> = figures
        .iter()
        .filter(|own| own.is_mostly_finished())
        .filter_map(with_time)
        .collect();
    timed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let mut best: Vec<&Figures> = Vec::new();
    for (_, own) in timed {
        if best
            .last()
            .is_none_or(|quicker| own.score.mean > quicker.score.mean)
        {
            best.push(own);
        }
    }
    best
}
