//! `harness compare`.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::console::{self, note};
use super::{Passed, args, inspect};
use crate::analysis::{Sides, compare_labels};
use crate::stats::Ratio;
use crate::words::counted;
use crate::{CompareOptions, Comparison, Error, Result, Solvers, Verdict};

pub fn compare(args: args::Compare, solvers: &Solvers) -> Result<Passed> {
    let open = |folder| inspect::open(folder, solvers);
    let results = open(&args.results)?;
    let against = args.against.as_deref().map(open).transpose()?;
    let options = CompareOptions {
        against: against.as_ref(),
        game: args.game.as_deref(),
        measure: Some(&args.measure),
        margin: args.margin.as_deref(),
        higher_is_better: args.better.map(|way| way.eq_ignore_ascii_case("higher")),
    };
    let labels = Sides {
        a: &*args.variant_a,
        b: &*args.variant_b,
    };
    let comparison = compare_labels(&results, labels, &options, solvers)?;
    if args.json {
        console::say_json(&to_json(&comparison))?;
    } else {
        console::print(comparison.to_string())?;
    }
    if !args.fail_if_worse {
        return Ok(true);
    }
    for side in [&results].into_iter().chain(&against) {
        if side.has_unfinished_run()? {
            let cause = "the gate cannot pass while its newest run is unfinished; complete that";
            return Err(Error::in_file(&side.folder, cause));
        }
    }
    gate(&comparison)
}

fn gate(comparison: &Comparison) -> Result<Passed> {
    let (trial, measure) = (comparison.unit(), &comparison.measured);
    if comparison.higher_is_better.is_none() {
        return Err(Error::Input(format!(
            "the gate must know which way {measure} is better; add `--better higher` or `--better \
             lower`"
        )));
    }
    if !comparison.is_regression() && comparison.verdict() == Verdict::Untested {
        let reason = if comparison.difference.is_none() {
            format!("no {trial} has a {measure} from both")
        } else if comparison.hangs_on_suspects {
            "a score of 0 may mean a wrong answer; set `failed_score`".into()
        } else if comparison.hangs_on_unfinished() {
            format!("unfinished {trial}s would decide it")
        } else {
            format!("one {trial} is too few")
        };
        return Err(Error::Input(format!(
            "the gate has nothing to test, since {reason}"
        )));
    }
    if comparison.is_loss_beyond_margin() {
        let by = comparison
            .margin
            .map(|margin| format!(", by more than {margin}"));
        note(format!(
            "The gate fails: B's {measure} is significantly worse than A's{}.",
            by.unwrap_or_default()
        ));
    }
    if let Some(example) = comparison.lost.first() {
        let lost = counted(comparison.lost.len(), trial);
        note(format!(
            "The gate fails: B fails or lacks {lost} that A completed, such as {example}."
        ));
    }
    Ok(!comparison.is_regression())
}

fn to_json(comparison: &Comparison) -> Json {
    let Comparison {
        labels,
        n,
        means,
        difference,
        record,
        only_succeeded,
        ..
    } = comparison;
    let interval = comparison.interval();
    let tested = difference.filter(|_| comparison.p_value.is_some());
    let mut notes = comparison.notes();
    if comparison.unfinished != Sides::default() {
        notes.insert(0, comparison.unfinished_sentence());
    }
    json!({
        "game": comparison.game.key,
        "a": labels.a,
        "b": labels.b,
        "measure": comparison.measured,
        "scale": if comparison.is_log { "log_ratio" } else { "difference" },
        "test": if comparison.is_paired { "paired" } else { "welch" },
        "n": n.a.min(n.b),
        "n_a": n.a,
        "n_b": n.b,
        "mean_a": means.map(|means| means.a),
        "mean_b": means.map(|means| means.b),
        "mean_difference": comparison.mean_difference(),
        "ci_low": interval.as_ref().map(RangeInclusive::start),
        "ci_high": interval.as_ref().map(RangeInclusive::end),
        "p_value": comparison.p_value,
        "verdict": comparison.verdict(),
        "identical": comparison.is_identical,
        "runs_needed": tested.and_then(|difference| difference.runs_needed),
        "wins": record.map(|record| record.wins),
        "ties": record.map(|record| record.ties),
        "losses": record.map(|record| record.losses),
        "expanded_ratio": comparison.nodes.map(ratio_to_json),
        "seconds_ratio": comparison.time.map(ratio_to_json),
        "only_a_succeeded": only_succeeded.a,
        "only_b_succeeded": only_succeeded.b,
        "mcnemar_p_value": comparison.success_p_value,
        "lost": comparison.lost.len(),
        "unfinished_a": comparison.unfinished.a,
        "unfinished_b": comparison.unfinished.b,
        "notes": notes,
    })
}

fn ratio_to_json(ratio: Ratio) -> Json {
    json!({
        "value": ratio.value,
        "ci_low": ratio.interval.map(|interval| interval.low),
        "ci_high": ratio.interval.map(|interval| interval.high),
    })
}
