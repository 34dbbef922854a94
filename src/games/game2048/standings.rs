//! What each 2048 variant scored and cost.

use crate::Results;
use crate::analysis::{Cost, Group};
use crate::domain::Game2048Record;
use crate::stats::Summary;

pub struct Standing<'a> {
    pub group: Group<'a, Game2048Record>,
    pub score: Summary,
    pub max_tile: Summary,
    pub cost: Cost,
}

impl<'a> Standing<'a> {
    pub fn all(results: &'a Results) -> Vec<Self> {
        let summarise = |group: Group<'a, Game2048Record>| {
            Some(Self {
                score: Summary::of(group.rows.iter().map(|row| row.game.score as f64))?,
                max_tile: Summary::of(group.rows.iter().map(|row| row.game.max_tile as f64))?,
                cost: Cost::of(&group.rows),
                group,
            })
        };
        Group::all(results)
            .into_iter()
            .filter_map(summarise)
            .collect()
    }

    pub fn depth(&self) -> Option<u64> {
        self.group.rows[0].game.depth
    }

    pub fn propagation(&self) -> Option<&str> {
        self.group.rows[0].game.propagation.as_deref()
    }

    /// The share of games with a tile of at least this value.
    pub fn share_reaching(&self, tile: u64) -> f64 {
        self.group
            .rows
            .iter()
            .filter(|row| row.game.max_tile >= tile)
            .count() as f64
            / self.score.n as f64
    }

    pub fn seconds_a_game(&self) -> f64 {
        self.cost.seconds / self.score.n as f64
    }

    /// `None` for a program that does not say how many moves it made.
    pub fn cpu_seconds_a_move(&self) -> Option<f64> {
        let moves: f64 = self
            .group
            .rows
            .iter()
            .filter_map(|row| row.game.moves)
            .map(|moves| moves as f64)
            .sum();
        (moves > 0.0).then(|| self.cost.cpu_seconds / moves)
    }
}

/// The tiles worth a column: 512 to 2048, and on up to the largest that was reached.
pub fn milestones(standings: &[Standing]) -> Vec<u64> {
    let largest = standings
        .iter()
        .flat_map(|one| &one.group.rows)
        .map(|row| row.game.max_tile)
        .fold(2048, u64::max);
    (9..=largest.ilog2().min(17))
        .map(|exponent| 1 << exponent)
        .collect()
}

/// Variants that differ only in some parameters, under their common label.
pub type Family<'s, 'a> = (String, Vec<&'s Standing<'a>>);

/// Sorts variants into families, each in order of depth.
pub fn families<'s, 'a>(
    standings: impl IntoIterator<Item = &'s Standing<'a>>,
    varying: &[&str],
) -> Vec<Family<'s, 'a>> {
    let mut families: Vec<Family> = Vec::new();
    for standing in standings {
        let label = standing.group.label_without(varying);
        match families.iter_mut().find(|(known, _)| *known == label) {
            Some((_, members)) => members.push(standing),
            None => families.push((label, vec![standing])),
        }
    }
    families
        .iter_mut()
        .for_each(|(_, members)| members.sort_by_key(|member| member.depth()));
    families
}

/// The variants that score more than all that take less CPU time a move, cheapest first, with that time.
pub fn best_by_budget<'s, 'a>(standings: &'s [Standing<'a>]) -> Vec<(f64, &'s Standing<'a>)> {
    let mut priced = Vec::from_iter(
        standings
            .iter()
            .filter_map(|one| Some((one.cpu_seconds_a_move()?, one))),
    );
    priced.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut record = f64::NEG_INFINITY;
    priced.retain(|(_, one)| {
        let is_record = one.score.mean > record;
        record = record.max(one.score.mean);
        is_record
    });
    priced
}
