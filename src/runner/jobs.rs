//! Trials in bundles that one thread takes at a time.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use super::RunOptions;
use super::pool::{self, Finished, Watcher};
use crate::domain::{Attempt, Game, Record, Row};
use crate::experiment::Variant;
use crate::store::Line;
use crate::{Cancel, Result};

/// Reports each trial as it finishes.
type Work<'a> = dyn FnOnce(&Cancel, &mut dyn FnMut(Finished)) + Send + 'a;

pub struct Job<'a> {
    pub trials: usize,
    /// The job's share of its variant's likely cost.
    pub weight: f64,
    /// The share of its variant's cost that comes before it. Taking jobs in this order moves all variants along at
    /// one pace, which is what makes the time left predictable.
    pub position: f64,
    pub work: Box<Work<'a>>,
}

/// The indices of the inputs, likely dearest first, so that no long trial is left to run alone at the end.
pub fn dearest_first<G: Game>(inputs: &[G::Input]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..inputs.len());
    order.sort_by(|&a, &b| G::effort(&inputs[b]).total_cmp(&G::effort(&inputs[a])));
    order
}

/// The jobs that try a variant on the chosen inputs, and add the rows to `rows`.
pub fn split<'a, G: Game>(
    variant: &'a Variant<G>,
    inputs: &'a [G::Input],
    chosen: &'a [usize],
    threads: usize,
    rows: &'a Mutex<Vec<Row<G::Record>>>,
) -> impl Iterator<Item = Job<'a>> {
    let effort = |indices: &[usize]| {
        indices
            .iter()
            .map(|&index| G::effort(&inputs[index]))
            .sum::<f64>()
    };
    // A time limit is one trial's wall time, so under one, trials do not share a thread.
    let batch = if variant.spec.limits.seconds.is_some() {
        1
    } else {
        variant.engine.batch()
    };
    let (total, mut position) = (effort(chosen), 0.0);
    chosen
        .chunks(batch.min(chosen.len().div_ceil(threads)).max(1))
        .map(move |indices| {
            let weight = effort(indices) / total;
            let work = move |cancel: &Cancel, report: &mut dyn FnMut(Finished)| {
                let bundle = Vec::from_iter(indices.iter().map(|&index| inputs[index].clone()));
                attempt_all(variant, &bundle, cancel, &mut |input, attempt| {
                    let row = into_row(variant, input, attempt);
                    let trouble = row.detail.as_ref().map(|detail| {
                        (
                            row.variant.clone(),
                            format!("{}: {}: {detail}", row.game.subject(), row.outcome),
                        )
                    });
                    report(Finished {
                        line: Line::row::<G>(&row),
                        weight: G::effort(input) / total,
                        trouble,
                    });
                    rows.lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(row);
                });
            };
            position += weight;
            Job {
                trials: indices.len(),
                weight,
                position: position - weight,
                work: Box::new(work),
            }
        })
}

/// Tries a variant on some inputs, storing nothing. The rows come back sorted.
pub fn compute<G: Game>(
    variant: &Variant<G>,
    inputs: &[G::Input],
    options: &RunOptions,
    watcher: Watcher,
) -> Result<Vec<Row<G::Record>>> {
    let (order, rows, threads) = (
        dearest_first::<G>(inputs),
        Mutex::default(),
        options.threads(),
    );
    pool::work(
        split(variant, inputs, &order, threads, &rows).collect(),
        threads,
        &options.cancel,
        &mut |_| Ok(()),
        watcher,
    )?;
    let mut rows = rows.into_inner().unwrap_or_else(PoisonError::into_inner);
    rows.sort_by(|a, b| a.game.order().cmp(&b.game.order()));
    Ok(rows)
}

type Attempted<'a, G> = &'a mut dyn FnMut(&<G as Game>::Input, Attempt<<G as Game>::Record>);

/// Runs the engine. After a panic the unfinished inputs are tried one by one, so that only the guilty one fails.
fn attempt_all<G: Game>(
    variant: &Variant<G>,
    inputs: &[G::Input],
    cancel: &Cancel,
    done: Attempted<G>,
) {
    let mut unfinished = vec![true; inputs.len()];
    let ran = catch_unwind(AssertUnwindSafe(|| {
        variant.engine.run(
            inputs,
            variant.spec.limits,
            cancel,
            &mut |index, attempt| {
                unfinished[index] = false;
                done(&inputs[index], attempt);
            },
        );
    }));
    let Err(panic) = ran else { return };
    for (input, _) in inputs
        .iter()
        .zip(unfinished)
        .filter(|&(_, unfinished)| unfinished)
    {
        if inputs.len() > 1 {
            attempt_all(variant, std::slice::from_ref(input), cancel, done);
        } else {
            done(
                input,
                Attempt {
                    detail: Some(format!("the solver panicked: {}", message(&*panic))),
                    ..Attempt::default()
                },
            );
        }
    }
}

fn message(panic: &dyn Any) -> &str {
    panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| panic.downcast_ref().copied())
        .unwrap_or("no message")
}

fn into_row<G: Game>(
    variant: &Variant<G>,
    input: &G::Input,
    attempt: Attempt<G::Record>,
) -> Row<G::Record> {
    let mut row = Row {
        trial: variant.trial(input),
        outcome: attempt.outcome,
        detail: attempt.detail.map(Into::into),
        generated: attempt.generated,
        expanded: attempt.expanded,
        seconds: attempt.times.wall,
        cpu_seconds: attempt.times.cpu,
        game: attempt.record,
        ..Row::default()
    };
    variant.claim(&mut row, input);
    row
}
