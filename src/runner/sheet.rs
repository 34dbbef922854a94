//! One game's trials, set against the rows that are stored.

use std::collections::{HashMap, HashSet};
use std::iter::Sum;
use std::sync::{Mutex, PoisonError};

use super::RunOptions;
use super::jobs::{self, Job};
use super::shard::{Dealer, Shard};
use crate::Result;
use crate::domain::{Game, Outcome, Row, TrialId};
use crate::experiment::Plan;
use crate::store::{Stored, Update};

/// How many trials are in which state. In a shard, only its share is counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub trials: usize,
    /// Those without a row that can be reused.
    pub left: usize,
    /// The reused rows that ran out of time.
    pub timed_out: usize,
    /// The reused rows with a wrong answer.
    pub invalid: usize,
}

impl Census {
    pub fn stored(self) -> usize {
        self.trials - self.left
    }
}

impl Sum for Census {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            trials: sum.trials + one.trials,
            left: sum.left + one.left,
            timed_out: sum.timed_out + one.timed_out,
            invalid: sum.invalid + one.invalid,
        })
    }
}

pub struct Sheet<'a, G: Game> {
    pub plan: &'a Plan<G>,
    /// For each variant.
    pub census: Vec<Census>,
    /// For each variant, the inputs to compute, dearest first.
    missing: Vec<Vec<usize>>,
    /// The dealer's numbers of the missing trials.
    cards: Vec<u32>,
    /// The stored table's rows, then those set aside, then newer ones.
    rows: Vec<Row<G::Record>>,
    /// Where the first two of those stretches end.
    ends: [usize; 2],
    /// Each trial's newest row.
    newest: HashMap<TrialId, usize>,
    computed: Mutex<Vec<Row<G::Record>>>,
}

impl<'a, G: Game> Sheet<'a, G> {
    pub fn new(
        plan: &'a Plan<G>,
        stored: Stored<G::Record>,
        options: &RunOptions,
        shard: Option<Shard>,
        dealer: &mut Dealer,
    ) -> Self {
        let ends = [stored.table.len(), stored.table.len() + stored.aside.len()];
        let mut sheet = Self {
            plan,
            census: Vec::new(),
            missing: Vec::new(),
            cards: Vec::new(),
            rows: stored.table,
            ends,
            newest: HashMap::new(),
            computed: Mutex::default(),
        };
        sheet
            .rows
            .extend(stored.aside.into_iter().chain(stored.journalled));
        for (index, row) in sheet.rows.iter().enumerate() {
            let newest = sheet.newest.entry(row.trial).or_insert(index);
            if sheet.rows[*newest].run < row.run {
                *newest = index;
            }
        }

        let order = jobs::dearest_first::<G>(&plan.inputs);
        // Equal trials under two names get one card, and are computed once.
        let mut dealt: HashMap<TrialId, u32> = HashMap::new();
        for variant in &plan.variants {
            let (mut census, mut missing) = (Census::default(), Vec::new());
            let common_card = variant.engine.is_indivisible().then(|| dealer.next_card());
            for &input in &order {
                let (trial, known) = (variant.trial(&plan.inputs[input]), dealt.len());
                let card = *dealt
                    .entry(trial)
                    .or_insert_with(|| common_card.unwrap_or_else(|| dealer.next_card()));
                if shard.is_some_and(|shard| Shard::of_card(card, shard.count) != shard) {
                    continue;
                }
                census.trials += 1;
                let row = sheet
                    .newest
                    .get(&trial)
                    .map(|&index| &sheet.rows[index])
                    .filter(|row| row.run >= stored.first_valid_run);
                match row
                    .map(|row| row.outcome)
                    .filter(|&outcome| is_reusable(outcome, options))
                {
                    Some(Outcome::TimeLimit) => census.timed_out += 1,
                    Some(Outcome::Invalid) => census.invalid += 1,
                    Some(_) => {}
                    None => {
                        census.left += 1;
                        missing.extend((dealt.len() > known).then_some(input));
                        sheet.cards.push(card);
                    }
                }
            }
            sheet.census.push(census);
            sheet.missing.push(missing);
        }
        sheet
    }

    /// The shards, out of `count`, that have trials left.
    pub fn unfinished_shards(&self, count: u32) -> impl Iterator<Item = u32> {
        self.cards
            .iter()
            .map(move |&card| Shard::of_card(card, count).index)
    }

    pub(super) fn jobs(&self, threads: usize) -> Vec<Job<'_>> {
        let each = self.plan.variants.iter().zip(&self.missing);
        each.flat_map(|(variant, missing)| {
            jobs::split(variant, &self.plan.inputs, missing, threads, &self.computed)
        })
        .collect()
    }

    /// Adopts what the jobs computed as the rows of a run. Returns how many are faults.
    pub(super) fn take_in(&mut self, run: u64) -> usize {
        let (start, computed) = (self.rows.len(), std::mem::take(&mut self.computed));
        self.rows.extend(
            computed
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner)
                .into_iter()
                .map(|row| Row { run, ..row }),
        );
        for (index, row) in self.rows.iter().enumerate().skip(start) {
            self.newest.insert(row.trial, index);
        }
        self.rows[start..]
            .iter()
            .filter(|row| row.outcome.is_fault())
            .count()
    }

    /// Puts the experiment's rows in the table and all others aside. Returns the table.
    pub(super) fn file(self, update: &mut Update) -> Result<Vec<Row<G::Record>>> {
        let mut variants = Vec::from_iter(&self.plan.variants);
        variants.sort_by_key(|variant| &variant.spec.label);
        let (mut table, mut wanted) = (
            Vec::with_capacity(variants.len() * self.plan.inputs.len()),
            HashSet::new(),
        );
        for (variant, input) in variants
            .iter()
            .flat_map(|variant| self.plan.inputs.iter().map(move |input| (variant, input)))
        {
            let index = self.newest[&variant.trial(input)];
            let mut row = self.rows[index].clone();
            variant.claim(&mut row, input);
            table.push(row);
            wanted.insert(index);
        }
        let [table_end, aside_end] = self.ends;
        let pick = |keep: &dyn Fn(usize) -> bool| {
            let mut rows: Vec<_> = self
                .newest
                .values()
                .filter(|&&index| keep(index))
                .map(|&index| self.rows[index].clone())
                .collect();
            rows.sort_by_key(|row| row.trial);
            rows
        };
        // A row that comes back must stay aside until the table that holds it is in place.
        let aside = pick(&|index| !wanted.contains(&index));
        let aside_meanwhile =
            pick(&|index| !wanted.contains(&index) || (table_end..aside_end).contains(&index));
        if aside_meanwhile != self.rows[table_end..aside_end] {
            update.set_aside::<G>(&aside_meanwhile)?;
        }
        if table != self.rows[..table_end] {
            update.set_table::<G>(&table)?;
        }
        if aside.len() != aside_meanwhile.len() {
            update.set_aside::<G>(&aside)?;
        }
        Ok(table)
    }
}

fn is_reusable(outcome: Outcome, options: &RunOptions) -> bool {
    !(options.fresh || outcome == Outcome::Error || outcome == Outcome::TimeLimit && options.retry)
}
