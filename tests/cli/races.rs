//! `until`, `compare --margin` and `baseline`.

use serde_json::json;

use crate::sandbox::*;

const RACE: &str = "game2048:
  runs: 2000
  until: { best_within: 4% }
  solvers:
    - { solver: dijkstra, propagation: [max, avg], depth: [0, 3, 4] }
";

fn count(sandbox: &Sandbox, table: &str, label: &str) -> usize {
    let labels = sandbox.column(table, "variant");
    labels.iter().filter(|&own| own == label).count()
}

#[test]
fn a_race_drops_the_weak_and_stops_once_it_is_decided() {
    let sandbox = Sandbox::with(RACE);
    sandbox.run("run e.yaml").exits(0).says("The race took");
    let summary = &sandbox.summary()["game2048"];
    let best = summary["best"].as_str().unwrap();
    assert!(
        best.contains("depth=4") && summary["decided"] == true,
        "{summary}"
    );
    let of_the_weakest = count(&sandbox, "game2048", "dijkstra(depth=0,propagation=max)");
    assert!(of_the_weakest <= 25);
    assert!((26..2000).contains(&count(&sandbox, "game2048", best)));
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("dropped as clearly behind")
    );
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    sandbox.run("verify results/e").exits(0);

    // The same rows give a wider interval than they would had their number been fixed.
    let compare = "'dijkstra(depth=0,propagation=max)' 'dijkstra(depth=4,propagation=max)' --json";
    let width = |folder: &str| {
        let json = sandbox.run(&format!("compare {folder} {compare}")).json();
        json["ci_high"].as_f64().unwrap() - json["ci_low"].as_f64().unwrap()
    };
    sandbox.write(
        "fixed.yaml",
        RACE.replace(
            "2000\n  until: { best_within: 4% }",
            &of_the_weakest.to_string(),
        ),
    );
    sandbox.run("run fixed.yaml").exits(0);
    assert!(width("results/e") > 1.5 * width("results/fixed"));
}

#[test]
fn a_race_that_is_cut_short_sharded_or_killed_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::with(RACE);
    sandbox.run("run e.yaml --results whole --jobs 1").exits(0);
    sandbox.edit("e.yaml", "2000", "22");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("the games ran out while");
    assert_eq!(sandbox.summary()["game2048"]["decided"], false);
    sandbox.edit("e.yaml", "22", "2000");
    for shard in ["1/2", "2/2", "2/2"] {
        sandbox
            .run(&format!("run e.yaml --shard {shard}"))
            .exits(0)
            .says("of this round");
    }
    for _ in 0..2 {
        sandbox.kill_during_work("run e.yaml --jobs 1");
    }
    sandbox.run("run e.yaml --jobs 3").exits(0);
    assert_eq!(sandbox.rows("results/e"), sandbox.rows("whole"));
}

#[test]
fn each_mean_is_played_until_it_is_known() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 9000, until: { mean_within: 300 }, solvers: [{ solver: dijkstra, depth: [0, 2] }] }",
    );
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("every mean is known to within 300");
    assert!(count(&sandbox, "game2048", "dijkstra(depth=0)") < 50);
    let scores =
        &sandbox.numbers("game2048", "score")[count(&sandbox, "game2048", "dijkstra(depth=0)")..];
    let n = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / n;
    let variance = scores
        .iter()
        .map(|score| (score - mean).powi(2))
        .sum::<f64>()
        / (n - 1.0);
    assert!((240.0..300.0).contains(&(1.96 * (variance / n).sqrt())));
}

#[test]
fn in_a_race_of_tasks_a_failure_counts_against_its_variant() {
    let sandbox = Sandbox::with(
        "tasks:
           instances: cases
           objective: { minimize: cost }
           until: { best_within: 1% }
           solvers:
             - { name: fragile, command: sh solve.sh 99 2 }
             - { name: sound, command: sh solve.sh 100 999 }",
    );
    sandbox.write(
        "solve.sh",
        "read n; [ $((n % $2)) != 0 ] && echo cost=$((n * n * $1 + n))",
    );
    for number in 1..=200 {
        sandbox.write(&format!("cases/{number}"), format!("{number}\n"));
    }
    sandbox.run("run e.yaml").exits(1).says("sound is");
    assert_eq!(sandbox.summary()["tasks"]["best"], "sound");
    let names = sandbox.column("tasks", "instance");
    assert!(
        names.len() < 200 && names.iter().any(|name| name.as_str().unwrap() > "5"),
        "{names:?}"
    );
}

#[test]
fn a_margin_gives_equivalence_and_lets_a_small_loss_through_the_gate() {
    let sandbox = Sandbox::with(
        "tasks: { objective: { maximize: x }, solvers: [{ name: a, command: 'sh x.sh {loss} {seed}', args: { loss: [0, 20, 200] } }] }",
    );
    sandbox.write("x.sh", "echo x=$((1000 - $1 + ($2 * $2 + $1) % 7))");
    sandbox.run("run e.yaml").exits(0);
    let compare = |loss: u32, flags: &str| {
        sandbox.run(&format!(
            "compare results/e 'a(loss=0)' 'a(loss={loss})' {flags}"
        ))
    };
    compare(20, "--fail-if-worse").exits(1);
    compare(20, "--fail-if-worse --margin 5%")
        .exits(0)
        .says("equivalent to A in x, within 5%");
    assert_eq!(
        compare(20, "--margin 30 --json").json()["verdict"],
        "equivalent"
    );
    assert_eq!(compare(20, "--margin 1% --json").json()["verdict"], "worse");
    compare(200, "--fail-if-worse --margin 5%")
        .exits(1)
        .says("by more than 5%");
    compare(20, "--margin 0").exits(2).says("`0` is no margin");
}

#[test]
fn each_program_gets_one_verdict_against_the_baseline() {
    let sandbox = Sandbox::with(&format!(
        "game2048:
           runs: 40
           baseline: {{ name: reference, margin: 25% }}
           solvers:
             - {{ solver: dijkstra, name: reference, depth: [0, 1, 3, 5] }}
             - {{ solver: dijkstra, name: blind, spawn: none, depth: [3, 5] }}
             - &faithful
               solver: external
               name: faithful
               protocol: output-txt
               command: '{GAME:?} ai max {{depth}} --seed {{seed}}'
               args: {{ depth: [0, 1, 3, 4] }}
             - {{ <<: *faithful, name: broken, command: 'false {{depth}} {{seed}}' }}"
    ));
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("faithful matches reference, within 25%")
        .says("could have gone unseen");
    assert_eq!(
        sandbox.summary()["game2048"]["against_baseline"],
        json!({ "blind": "differs", "faithful": "matches", "broken": "differs" })
    );
    assert!(
        sandbox
            .read("report/e/game2048-baseline-2.svg")
            .contains("faithful(depth=3)")
    );
}

#[test]
fn wrong_keys_name_their_line_and_their_cure() {
    for (new, message) in [
        ("until: 2%", "write `until: { best_within: 2% }`"),
        ("until: { best_within: -2% }", "`-2%` is no margin"),
        ("until: { best_witin: 2% }", "did you mean `best_within`?"),
        ("baseline: dijkstr", "did you mean `dijkstra`?"),
    ] {
        let sandbox = Sandbox::with(&RACE.replace("until: { best_within: 4% }", new));
        sandbox
            .run("run e.yaml")
            .exits(2)
            .says("e.yaml:3: ")
            .says(message);
    }
    let ambiguous = RACE.replace("until: { best_within: 4% }", "baseline: dijkstra")
        + "    - solver: montecarlo\n";
    Sandbox::with(&ambiguous)
        .run("run e.yaml")
        .exits(2)
        .says("give it each parameter that the baseline sweeps");
}

#[test]
fn a_few_values_that_happen_to_be_equal_show_no_likeness() {
    let sandbox = Sandbox::with(
        "tasks:
           runs: 5
           objective: { maximize: x }
           baseline: a
           solvers: [{ name: a, command: echo x=1 }, { name: b, command: echo x=1.0 }]",
    );
    for (runs, verdict, agreement) in [
        (5, "no_clear_difference", "undecided"),
        (60, "equivalent", "matches"),
    ] {
        sandbox.edit("e.yaml", "runs: 5", &format!("runs: {runs}"));
        sandbox.run("run e.yaml").exits(0);
        assert_eq!(
            sandbox.summary()["tasks"]["against_baseline"]["b"],
            agreement
        );
        assert_eq!(
            sandbox
                .run("compare results/e a b --margin 5% --json")
                .json()["verdict"],
            verdict
        );
    }
}
