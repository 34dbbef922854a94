//! `harness compare`.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::console::{self, note};
use super::{Passed, args, inspect};
use crate::analysis::{Breakdown, Compared, Part, Question, Sides, compare_labels};
use crate::report::breakdown;
use crate::report::comparison::reason_untested;
use crate::report::findings::listed;
use crate::report::gate::plain_regressions;
use crate::stats::Ratio;
use crate::words::excerpt;
use crate::{Comparison, Error, Result, Solvers, Verdict};

pub fn compare(args: args::Compare, solvers: &Solvers) -> Result<Passed> {
    let open = |folder| inspect::open(folder, solvers);
    let results = open(&args.results)?;
    let against = args.against.as_deref().map(open).transpose()?;
    let folders = Sides {
        a: &results,
        b: against.as_ref().unwrap_or(&results),
    };
    let question = Question {
        game: args.game.as_deref(),
        measure: Some(&args.measure),
        margin: args.margin.as_deref(),
        by: args.by.as_deref(),
        higher_is_better: args.better.map(|way| way.eq_ignore_ascii_case("higher")),
    };
    let labels = Sides {
        a: &*args.variant_a,
        b: &*args.variant_b,
    };
    let Compared {
        overall: comparison,
        breakdown,
    } = compare_labels(
        folders,
        labels,
        question,
        &solvers.each(|listed| listed.catalogue),
    )?;
    if args.json {
        let mut json = to_json(&comparison);
        if let Some(breakdown) = &breakdown {
            json["by"] = breakdown.feature.as_str().into();
            json["groups"] = groups_to_json(breakdown, &comparison.labels.a);
        }
        console::say_json(&json)?;
    } else {
        let by_group = breakdown
            .as_ref()
            .map(|own| breakdown::text(own, &comparison));
        console::print(comparison.to_string() + &by_group.unwrap_or_default())?;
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
    let passes_overall = gate(&comparison)?;
    let passes_by_group = breakdown.is_none_or(|own| gate_by_group(&own, &comparison.labels.a));
    Ok(passes_overall && passes_by_group)
}

fn gate_by_group(breakdown: &Breakdown, a: &str) -> Passed {
    let lost = breakdown
        .against(a)
        .filter(|(_, own)| own.is_loss_beyond_margin());
    let names: Vec<String> = lost
        .map(|(part, _)| breakdown::name(&part.stratum))
        .collect();
    if !names.is_empty() {
        let (feature, names) = (excerpt(&breakdown.feature), listed(names.clone()));
        note(format!(
            "The gate fails: B is clearly worse than A where {feature} is {names}."
        ));
    }
    names.is_empty()
}

fn groups_to_json(breakdown: &Breakdown, a: &str) -> Json {
    let of_part = |(part, comparison): (&Part, &Comparison)| {
        let mut json = to_json(comparison);
        json["group"] = breakdown::name(&part.stratum).into();
        json
    };
    breakdown.against(a).map(of_part).collect()
}

fn gate(comparison: &Comparison) -> Result<Passed> {
    let measure = &comparison.measure.name;
    if comparison.measure.higher_is_better.is_none() {
        return Err(Error::Input(format!(
            "the gate must know which way {measure} is better; add `--better higher` or `--better \
             lower`"
        )));
    }
    if !comparison.is_regression() && comparison.verdict() == Verdict::Untested {
        let reason = reason_untested(comparison);
        return Err(Error::Input(format!(
            "the gate has nothing to test, since {reason}"
        )));
    }
    for reason in plain_regressions(comparison) {
        note(format!("The gate fails: {reason}."));
    }
    Ok(!comparison.is_regression())
}

pub fn to_json(comparison: &Comparison) -> Json {
    let Comparison {
        labels,
        means,
        difference,
        record,
        only_succeeded,
        ..
    } = comparison;
    let n = comparison.sample_sizes();
    let is_paired = comparison.is_paired && !comparison.has_replicates();
    let interval = comparison.interval();
    let tested = difference.filter(|_| comparison.p_value().is_some());
    let notes = [comparison.conditions(), comparison.notes()].concat();
    json!({
        "game": comparison.game.key,
        "a": labels.a,
        "b": labels.b,
        "measure": comparison.measure.name,
        "scale": if comparison.is_relative { "relative" } else { "difference" },
        "test": if is_paired { "paired" } else { "welch" },
        "n": n.a.min(n.b),
        "n_a": n.a,
        "n_b": n.b,
        "by_replicates": comparison.has_replicates(),
        "mean_a": means.map(|means| means.a),
        "mean_b": means.map(|means| means.b),
        "mean_difference": comparison.mean_difference(),
        "ci_low": interval.as_ref().map(RangeInclusive::start),
        "ci_high": interval.as_ref().map(RangeInclusive::end),
        "p_value": comparison.p_value(),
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
        "much_worse_on": comparison.large_losses,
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
