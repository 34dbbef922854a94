use std::collections::HashSet;

use super::*;
use crate::games::game2048;
use crate::search::Limits;
use crate::testing::{experiment, plan};
use crate::{Experiment, Solvers};

fn variants(yaml: &str) -> Vec<VariantSpec> {
    let plans = experiment(yaml).0.plans;
    plans
        .iter()
        .flat_map(|plan| plan.specs())
        .cloned()
        .collect()
}

fn labels(yaml: &str) -> Vec<String> {
    variants(yaml)
        .iter()
        .map(|spec| spec.label.to_string())
        .collect()
}

#[track_caller]
fn refusal(yaml: &str) -> String {
    Experiment::from_yaml(yaml, &Solvers::built_in())
        .err()
        .unwrap()
        .to_string()
}

/// The identity of the first variant's first trial.
fn first_trial(yaml: &str) -> String {
    let plan = plan(yaml, &game2048::engine::built_in());
    plan.variants[0].trial(&plan.inputs[0]).to_string()
}

#[test]
fn an_item_is_the_product_of_its_lists_and_the_last_changes_fastest() {
    let yaml =
        "game2048: { solvers: [{ solver: dijkstra, propagation: [MAX, avg], depth: [2, 1] }] }";
    let expected = [
        "depth=2,propagation=max",
        "depth=1,propagation=max",
        "depth=2,propagation=avg",
        "depth=1,propagation=avg",
    ];
    assert_eq!(
        labels(yaml),
        expected.map(|params| format!("dijkstra({params})"))
    );
}

#[test]
fn a_range_of_fractions_keeps_its_last_value_and_prints_plainly() {
    let yaml = "slider:
      dataset: { generate: { count: 1 } }
      solvers: [{ solver: astar, weight: { from: 1, to: 1.3, step: 0.1 } }]";
    let weights = ["1", "1.1", "1.2", "1.3"];
    assert_eq!(
        labels(yaml),
        weights.map(|weight| format!("astar(weight={weight})"))
    );
}

#[test]
fn an_items_limits_come_before_its_sections() {
    let yaml = "slider:
      dataset: { generate: { count: 1 } }
      limits: { states: 50, seconds: 2, memory_mb: 9 }
      solvers: [{ solver: bfs, limits: { seconds: 3 } }, { solver: external, command: cat }]";
    let limits: Vec<_> = variants(yaml).iter().map(|spec| spec.limits).collect();
    let of_solver = Limits {
        states: Some(50),
        seconds: Some(3.0),
        ..Limits::default()
    };
    let of_program = Limits {
        seconds: Some(2.0),
        memory_mb: Some(9),
        ..Limits::default()
    };
    assert_eq!(limits, [of_solver, of_program]);
}

#[test]
fn a_trial_is_known_by_what_decides_it_and_by_nothing_else() {
    let plain = first_trial("game2048: { solvers: [{ solver: dijkstra, depth: 2 }] }");
    for same in [
        "game2048: { runs: 7, solvers: [{ solver: dijkstra, depth: 2, name: mine }] }",
        "game2048: { seed: 1, solvers: [{ solver: Dijkstra, depth: 2.0, propagation: max }] }",
    ] {
        assert_eq!(first_trial(same), plain, "{same}");
    }
    let others = [
        "game2048: { seed: 2, solvers: [{ solver: dijkstra, depth: 2 }] }",
        "game2048: { solvers: [{ solver: dijkstra, depth: 3 }] }",
        "game2048: { solvers: [{ solver: expectimax, depth: 2 }] }",
        "game2048: { limits: { seconds: 5 }, solvers: [{ solver: dijkstra, depth: 2 }] }",
    ];
    let mut distinct = HashSet::from(others.map(first_trial));
    distinct.insert(plain);
    assert_eq!(distinct.len(), others.len() + 1);
}

#[test]
fn a_fault_names_its_line() {
    let yaml = "toy:\n  solvers:\n    - solver: die\n    - solver: die\n      side: 4\n";
    let message = "experiment.yaml:5: die has no parameter `side`; did you mean `sides`?";
    assert_eq!(refusal(yaml), message);
}

#[test]
fn the_limit_on_trials_counts_all_sections() {
    let toy = "toy: { throws: 10000, solvers: [{ solver: die, sides: { from: 1, to: 1000 } }] }";
    let games = "game2048: { runs: 1, solvers: [{ solver: dijkstra }] }";
    assert_eq!(
        experiment(toy).0.plans.last().unwrap().most_trials(),
        MAX_TRIALS
    );
    assert!(refusal(&format!("{toy}\n{games}")).contains("brings the trials to 10,000,001"));
}

#[test]
fn a_game_without_protocols_refuses_outside_programs() {
    let yaml = "toy: { solvers: [{ solver: external, command: cat }] }";
    assert!(refusal(yaml).ends_with("no outside program can play Dice"));
}

#[test]
fn the_starters_of_all_games_make_one_experiment() {
    let starters = Solvers::built_in().each(|listed| listed.starter);
    let mut plans = experiment(&starters.concat()).0.plans;
    plans.retain(|plan| plan.most_trials() > 0);
    // A task needs the user's own program, so its starter is a comment.
    assert_eq!(plans.len(), starters.len() - 1);
}

#[test]
fn a_range_whose_steps_would_miss_its_end_asks_for_a_step() {
    let yaml =
        |range| format!("game2048: {{ solvers: [{{ solver: expectimax, cutoff: {range} }}] }}");
    assert!(refusal(&yaml("{ from: 0.001, to: 0.1 }")).contains("needs a `step`"));
    assert_eq!(labels(&yaml("{ from: 0.1, to: 0.1 }")).len(), 1);
}

#[test]
fn arguments_and_names_stay_as_people_type_them() {
    let yaml = "name: 2024.10
game2048:
  solvers:
    - solver: external
      name: 1.10
      command: echo {n}
      args: { n: [1e3, 0.00001, 3.10, 1.0, 2.5E-3, '1e4', 0x10, True] }";
    let values = [
        "1000", "0.00001", "3.10", "1.0", "0.0025", "1e4", "16", "true",
    ];
    assert_eq!(labels(yaml), values.map(|value| format!("1.10(n={value})")));
    assert_eq!(experiment(yaml).0.name, "2024.10");
}

#[test]
fn a_comma_in_a_number_is_named() {
    for section in [
        "{ limits: { seconds: 200,000 }, solvers: [{ solver: die }] }",
        "{ limits: { seconds: 0,5 }, solvers: [{ solver: die }] }",
        "{ solvers: [{ solver: die, sides: [6, 1,000] }] }",
        "\n  throws: 1,000\n  solvers: [{ solver: die }]",
        "\n  solvers:\n  - solver: die\n    sides: 1,000",
    ] {
        let message = refusal(&format!("toy: {section}"));
        assert!(message.contains("without a comma"), "{message}");
    }
}
