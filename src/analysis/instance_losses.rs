//! The instances on which B is much worse than A, seed after seed.
//!
//! A verdict is about instances like these, and a few bad ones leave it open. The gate is about
//! these very instances, and their seeds can settle that one by one.

use super::pairing::Pairing;
use super::{Case, Sides, case_name};
use crate::domain::Measure;
use crate::stats::scoring::{self, Scoring, Trial};
use crate::stats::{self, ALPHA, Margin, Summary};

/// A loss is large if B is worse by this share of A's score, and by more than any margin.
pub const LARGE_SHARE: f64 = 0.2;

/// Their names, the largest loss first. An instance with one seed is never among them.
pub fn find(pairing: &Pairing, measure: &Measure, margin: Option<Margin>) -> Vec<String> {
    let cases: Vec<Sides<Case>> = pairing.cases().collect();
    let losses = losses_by_seed(pairing, &cases, measure);
    // A few seeds may agree by chance, so no instance is taken to be steadier than is usual.
    let usual = stats::pooled_deviation(losses.iter().flatten().filter(|own| own.sd > Some(0.0)));
    let test = |own: &Option<Summary>| {
        let own = own.as_ref()?;
        let by_own = own.p_value()?;
        Some(usual.map_or(by_own, |usual| by_own.max(own.p_value_given(usual))))
    };
    let mut p_values: Vec<Option<f64>> = losses.iter().map(test).collect();
    stats::holm(&mut p_values);

    let mut found = Vec::new();
    for ((case, loss), p_value) in cases.iter().zip(losses).zip(p_values) {
        let (Some(loss), Some(..ALPHA)) = (loss, p_value) else {
            continue;
        };
        let size = pairing
            .groups
            .a
            .scorer(measure)
            .mean(case.a)
            .unwrap_or(0.0)
            .abs();
        let allowed = match margin {
            Some(Margin::Percent(percent)) => percent / 100.0,
            Some(Margin::Units(units)) => units / size.max(units),
            None => 0.0,
        };
        if loss.mean >= scoring::loss(allowed.max(LARGE_SHARE)) {
            found.push((loss.mean, case_name(case.a)));
        }
    }
    found.sort_by(|(a, a_name), (b, b_name)| b.total_cmp(a).then(a_name.cmp(b_name)));
    found.into_iter().map(|(_, name)| name).collect()
}

/// For each instance, how much worse B's relative score is than A's, over their seeds.
fn losses_by_seed(
    pairing: &Pairing,
    cases: &[Sides<Case>],
    measure: &Measure,
) -> Vec<Option<Summary>> {
    let seeds = |case: &Sides<Case>| case.a.len().min(case.b.len());
    let scorers = pairing.groups.map(|group| group.scorer(measure));
    let mut trials = [Vec::new(), Vec::new()];
    for (a, b) in cases.iter().flat_map(|case| case.a.iter().zip(case.b)) {
        for (own, score) in trials
            .iter_mut()
            .zip([scorers.a.score(*a), scorers.b.score(*b)])
        {
            own.push(Trial {
                case: own.len(),
                score,
            });
        }
    }
    let values = Scoring::Relative.values(measure.sign(), &trials);
    let loss = |(a, b): (&Option<f64>, &Option<f64>)| Some(measure.sign() * ((*a)? - (*b)?));
    let mut losses = values[0].iter().zip(&values[1]).map(loss);
    cases
        .iter()
        .map(|case| Summary::of(losses.by_ref().take(seeds(case)).flatten()))
        .collect()
}
