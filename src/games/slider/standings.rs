//! What each Tile-Slider variant solved and cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::record::{COLS, FILENAME, LENGTH, OPTIMAL, PUZZLE, ROWS, TILES};
use super::scoring::{self, DEFAULT_PENALTY};
use crate::analysis::{Comparison, Contest, Cost, Group, Verdict};
use crate::domain::Row;
use crate::stats::Summary;

/// The figures of one variant, on all its puzzles or on some.
pub struct Standing<'a> {
    pub group: &'a Group<'a>,
    pub rows: Vec<&'a Row>,
    pub solved: usize,
    /// The challenge's score.
    pub score: u64,
    pub length: Option<Summary>,
    /// Moves over the shortest, on the solved puzzles whose shortest length is proven.
    pub gap: Option<Summary>,
    pub cost: Cost,
}

impl Standing<'_> {
    pub fn puzzles(&self) -> usize {
        self.rows.len()
    }

    pub fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.is_failure()).count()
    }

    /// The puzzles that it proved to have no solution.
    pub fn unsolvable(&self) -> usize {
        self.puzzles() - self.solved - self.failed()
    }

    /// The challenge's score with its usual penalty at least, so that no solution is worse than none.
    fn score_per_puzzle(&self, penalty: u64) -> f64 {
        let lengths = self.rows.iter().map(|row| row.get(LENGTH));
        scoring::score(lengths, penalty.max(DEFAULT_PENALTY)) as f64 / self.puzzles() as f64
    }
}

/// The puzzles of one board size or tile count.
pub struct Class<'a> {
    pub name: String,
    pub standings: Vec<Standing<'a>>,
}

pub struct Standings<'a> {
    /// One for each variant, over all its rows.
    pub overall: Vec<Standing<'a>>,
    pub penalty: u64,
    groups: &'a [Group<'a>],
    /// The shortest length of each puzzle that some variant has proven one for.
    proven: HashMap<&'a str, u64>,
}

impl<'a> Standings<'a> {
    pub fn new(groups: &'a [Group<'a>], penalty: u64) -> Self {
        let mut standings = Self {
            overall: Vec::new(),
            penalty,
            groups,
            proven: HashMap::new(),
        };
        for row in groups.iter().flat_map(|group| &group.rows) {
            if let (true, Some(length)) = (row.get(OPTIMAL), row.get(LENGTH)) {
                standings.proven.insert(row.get(PUZZLE), length);
            }
        }
        standings.overall = standings.on_rows(|_| true);
        standings
    }

    /// The lowest score per puzzle against the rest. Among equals the quicker leads.
    pub fn contest(&'a self) -> Contest<'a, Standing<'a>> {
        let scored =
            |standing: &'a Standing<'a>| (standing.score_per_puzzle(self.penalty), standing);
        let mut ranked = Vec::from_iter(self.overall.iter().map(scored));
        ranked.sort_by(|(score_a, a), (score_b, b)| {
            let by_time = a.cost.seconds.total_cmp(&b.cost.seconds);
            score_a
                .total_cmp(score_b)
                .then(a.failed().cmp(&b.failed()))
                .then(by_time)
        });
        let ranked = ranked.into_iter().map(|(_, standing)| standing).collect();
        let solves_more =
            |against: &Comparison| against.verdict_by_solving() == Some(Verdict::Worse);
        Contest::settled(ranked, |standing| standing.group, solves_more)
    }

    /// On the puzzles that all variants solved. Only on those are means fair.
    pub fn solved_by_all(&self) -> Vec<Standing<'a>> {
        let mut solvers = HashMap::<&str, usize>::new();
        for row in self.rows().filter(|row| row.get(LENGTH).is_some()) {
            *solvers.entry(row.get(FILENAME)).or_default() += 1;
        }
        self.on_rows(|row| solvers.get(&**row.get(FILENAME)) == Some(&self.groups.len()))
    }

    pub fn by_tiles(&self) -> Vec<Class<'a>> {
        self.split(|row| row.get(TILES), u64::to_string)
    }

    /// By rows and columns, or, where there are many shapes, by the number of cells.
    pub fn by_size(&self) -> Vec<Class<'a>> {
        const MOST_SHAPES: usize = 12;
        if BTreeSet::from_iter(self.rows().map(Shape::of)).len() <= MOST_SHAPES {
            return self.split(Shape::of, |shape| {
                format!("{} × {}", shape.rows, shape.cols)
            });
        }
        let bound = |row: &Row| {
            Shape::of(row)
                .cells
                .checked_next_power_of_two()
                .unwrap_or(u64::MAX)
        };
        self.split(bound, |cells| format!("up to {cells} cells"))
    }

    /// For each puzzle, by name, the row with the shortest solution that any variant found.
    pub fn shortest_found(&self) -> Vec<&'a Row> {
        let length = |row: &Row| row.get(LENGTH).unwrap_or(u64::MAX);
        let mut best = BTreeMap::<&str, &Row>::new();
        for row in self.rows() {
            let known = best.entry(row.get(FILENAME)).or_insert(row);
            if length(row) < length(known) {
                *known = row;
            }
        }
        best.into_values().collect()
    }

    pub fn proven_length(&self, row: &Row) -> Option<u64> {
        self.proven.get(&**row.get(PUZZLE)).copied()
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.groups.iter().flat_map(|group| &group.rows).copied()
    }

    fn split<K: Ord>(
        &self,
        key: impl Fn(&Row) -> K,
        name: impl Fn(&K) -> String,
    ) -> Vec<Class<'a>> {
        let keys = BTreeSet::from_iter(self.rows().map(&key));
        let class = |wanted: K| Class {
            name: name(&wanted),
            standings: self.on_rows(|row| key(row) == wanted),
        };
        keys.into_iter().map(class).collect()
    }

    /// A standing for each variant, on those of its rows that are wanted.
    fn on_rows(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Standing<'a>> {
        let standing = |group: &'a Group| {
            let rows = group.rows.iter().copied().filter(|row| is_wanted(row));
            self.standing(group, rows.collect())
        };
        self.groups.iter().map(standing).collect()
    }

    fn standing(&self, group: &'a Group<'a>, rows: Vec<&'a Row>) -> Standing<'a> {
        let lengths = || rows.iter().map(|row| row.get(LENGTH));
        let gap = |row: &&Row| Some(row.get(LENGTH)? as f64 - self.proven_length(row)? as f64);
        Standing {
            group,
            solved: lengths().flatten().count(),
            score: scoring::score(lengths(), self.penalty),
            length: Summary::of(lengths().flatten().map(|length| length as f64)),
            gap: Summary::of(rows.iter().filter_map(gap)),
            cost: Cost::of(&rows),
            rows,
        }
    }
}

/// For each puzzle, by its hash, the row with the shortest known solution. Of equals, a proven one.
pub struct Shortest<'a>(HashMap<&'a str, &'a Row>);

impl<'a> Shortest<'a> {
    pub fn among(rows: &'a [Row]) -> Self {
        let rank = |row: &Row| (row.get(LENGTH), !row.get(OPTIMAL));
        let mut shortest = HashMap::<&str, &Row>::new();
        for row in rows.iter().filter(|row| row.get(LENGTH).is_some()) {
            let known = shortest.entry(row.get(PUZZLE)).or_insert(row);
            if rank(row) < rank(known) {
                *known = row;
            }
        }
        Self(shortest)
    }

    pub fn on_puzzle_of(&self, row: &Row) -> Option<&'a Row> {
        self.0.get(&**row.get(PUZZLE)).copied()
    }

    /// How many more moves a row's solution has.
    pub fn excess(&self, row: &Row) -> Option<u64> {
        Some(row.get(LENGTH)? - self.on_puzzle_of(row)?.get(LENGTH)?)
    }
}

/// Sorts by the number of cells first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    cells: u64,
    rows: u64,
    cols: u64,
}

impl Shape {
    fn of(row: &Row) -> Self {
        let (rows, cols) = (row.get(ROWS), row.get(COLS));
        Self {
            cells: rows.saturating_mul(cols),
            rows,
            cols,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::*;
    use crate::domain::Outcome;
    use crate::games::ALL;
    use crate::games::slider::record::SCHEMA;
    use crate::testing::Scratch;
    use crate::{CompareOptions, Results};

    #[test]
    fn equal_solvers_that_fail_at_random_get_a_verdict_about_one_time_in_twenty() {
        const REPEATS: usize = 2000;
        let experiment =
            "slider: { dataset: { generate: { count: 1 } }, solvers: [{ solver: greedy }] }";
        let manifest = Scratch::new().run(experiment).manifest;
        let mut random = Mt64::new(5);
        let mut row = |variant: &str, puzzle: u64| {
            let length = (random.next_u64() % 10 < 7).then(|| 10 + random.next_u64() % 20);
            let mut game = SCHEMA.blank();
            game.set(PUZZLE, puzzle.to_string().into());
            game.set(LENGTH, length);
            let outcome = length.map_or(Outcome::GaveUp, |_| Outcome::Solved);
            Row {
                variant: variant.into(),
                outcome,
                game,
                ..Row::default()
            }
        };
        let is_wrong = |_: &usize| {
            let rows = ["a", "b"]
                .map(|variant| Vec::from_iter((0..60).map(|puzzle| row(variant, puzzle))));
            let tables = [("slider", rows.concat())].into();
            let results = Results::new("folder".into(), manifest.clone(), ALL, tables);
            let comparison = results
                .compare("a", "b", &CompareOptions::default())
                .unwrap();
            comparison.verdict() != Verdict::NoClearDifference
        };
        let wrong = (0..REPEATS).filter(is_wrong).count();
        assert!((60..125).contains(&wrong), "{wrong}");
    }
}
