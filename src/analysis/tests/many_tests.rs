//! Verdicts for each family and each budget, on equal solvers and on unequal ones.

use rand_mt::Mt64;

use super::simulated::{Section, Sheet};
use crate::TaskRecord;
use crate::analysis::{Breakdown, Comparison, Field, Lead, Verdict};
use crate::domain::{Feature, Features, Outcome, Row, Trace};
use crate::games::tasks::Tasks;
use crate::stats::tuner::random::{normal, uniform};
use crate::testing::made_up;

const REPEATS: usize = 400;
/// 5% of the repeats is 20, with a deviation of 4.4.
const MOST: usize = 30;

fn is_clear(comparison: &Comparison) -> bool {
    matches!(comparison.verdict(), Verdict::Better | Verdict::Worse)
}

/// The second variant's comparisons with the first, on each family of so many instances. `score`
/// takes a variant's place and an instance's, and holds for all the instance's seeds.
fn by_family(
    section: Section,
    [families, size]: [usize; 2],
    mut score: impl FnMut(usize, usize) -> Option<f64>,
) -> Vec<Comparison> {
    let instances = 0..families * size;
    let sheets = [0, 1].map(|variant| -> Sheet {
        let trials = |instance| vec![score(variant, instance); section.seeds()];
        instances.clone().flat_map(trials).collect()
    });
    let family = |instance| Some(format!("{:02}", instance / size));
    let features = Features {
        instances: instances
            .clone()
            .map(|own| format!("{own:03}").into())
            .collect(),
        columns: [(
            "family".into(),
            Feature::Texts(instances.map(family).collect()),
        )]
        .into(),
    };
    let results = section.results(&sheets);
    let groups = section.groups(&results);
    let field = Field {
        groups: &[&groups[1], &groups[0]],
        rivals: 1,
        measure: &groups[0].objective.measure,
        margin: None,
    };
    let parts = Breakdown::new(&features, "family", &field).unwrap().parts;
    parts
        .into_iter()
        .flat_map(|part| part.comparisons)
        .collect()
}

#[test]
fn equal_variants_get_a_verdict_in_some_family_about_one_time_in_twenty() {
    let random = &mut Mt64::new(1);
    for section in [Section::Times, Section::Instances { maximize: true }] {
        // Many time-outs, heavy tails, and whole scores with zeros.
        for (shape, failures, noise, step) in [
            ([20, 3], 0.5, 0.1, 1e-9),
            ([1, 2], 0.5, 0.1, 1e-9),
            ([6, 10], 0.1, 2.0, 1e-9),
            ([15, 4], 0.0, 1.0, 2.0),
            ([10, 5], 0.0, 0.3, 1e-9),
        ] {
            let mut has_verdict = || {
                let score = |_, _| {
                    let score = ((noise * normal(random)).exp() / step).round() * step;
                    (uniform(random) >= failures).then_some(section.storable(score))
                };
                by_family(section, shape, score).iter().any(is_clear)
            };
            let count = (0..REPEATS).filter(|_| has_verdict()).count();
            assert!(count <= MOST, "{section:?}, {shape:?}: {count}");
        }
    }
}

#[test]
fn a_win_in_one_family_and_a_loss_in_another_are_both_found() {
    let random = &mut Mt64::new(2);
    let mut is_found = || {
        let time = |variant, instance| {
            let usual = if variant == instance / 15 { 1.0 } else { 2.0 };
            Some(usual * (0.3 * normal(random)).exp())
        };
        let verdicts = by_family(Section::Times, [2, 15], time);
        verdicts
            .iter()
            .map(Comparison::verdict)
            .eq([Verdict::Worse, Verdict::Better])
    };
    let count = (0..100).filter(|_| is_found()).count();
    assert!(count >= 90, "{count}");
}

#[test]
fn two_time_outs_on_two_instances_are_no_verdict() {
    let section = Section::Times;
    let solved = [[Some(1.0); 3], [Some(1.1); 3]].concat();
    let results = section.results(&[solved, vec![None; 6]]);
    let comparison = results.compare("v0", "v1", &Default::default()).unwrap();
    assert_eq!(comparison.verdict(), Verdict::NoClearDifference);
}

#[test]
fn equal_anytime_solvers_lead_at_some_budget_about_one_time_in_twenty() {
    let section = Section::Instances { maximize: false };
    let (manifest, random) = (section.manifest(), &mut Mt64::new(3));
    for (instances, failures) in [(4, 0.3), (20, 0.0), (20, 0.2)] {
        let mut has_leader = || {
            let row = |index: u64| {
                let first = 0.01 * (1.5 * normal(random)).exp();
                let score = 100.0 + (2.0 * normal(random)).exp();
                let has_failed = uniform(random) < failures;
                let trace = Trace(vec![(first, 2.0 * score), (5.0 * first, score)]);
                Row {
                    variant: format!("v{}", index / instances).into(),
                    outcome: if has_failed {
                        Outcome::Error
                    } else {
                        Outcome::Finished
                    },
                    seconds: 1.0,
                    game: TaskRecord {
                        instance_hash: Some((index % instances).to_string().into()),
                        score: (!has_failed).then_some(score),
                        trace: Some(trace.json().into()),
                        ..TaskRecord::default()
                    },
                    ..Row::default()
                }
            };
            let rows: Vec<_> = (0..2 * instances).map(row).collect();
            let results = made_up::<Tasks>(&manifest, &rows);
            let groups = section.groups(&results);
            let leads = Lead::at_budgets(&groups, 1.0);
            leads
                .iter()
                .flat_map(|(_, lead)| &lead.comparisons)
                .any(is_clear)
        };
        let count = (0..REPEATS).filter(|_| has_leader()).count();
        assert!(count <= MOST, "{instances}, {failures}: {count}");
    }
}
