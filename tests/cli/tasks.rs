//! Any program on any problem.

use serde_json::json;

use crate::sandbox::*;

const SCALES: [u32; 6] = [10, 30, 200, 700, 5000, 900_000];

/// Each instance is a number, which a solver multiplies by a percentage and adds its seed to.
fn scaled(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "tasks:
  instances: cases
  runs: 2
  objective: {{ minimize: length }}
  {keys}
  solvers:
    - name: times
      command: sh solve.sh {{instance}} {{percent}} {{seed}}
      args: {{ percent: [100, 110] }}
      reuse: true
"
    ));
    sandbox.write(
        "solve.sh",
        "read n; [ $n = $(cat \"$1\") ] && echo \"tour $n\nlength=$((n * $2 + $3))\nsteps = $3\"",
    );
    for scale in SCALES {
        sandbox.write(&format!("cases/{scale}.in"), format!("{scale}\n"));
    }
    sandbox.write("cases/README.md", "These are numbers.");
    sandbox
}

const COMPARE: &str = "compare results/e 'times(percent=110)' 'times(percent=100)' --json";

#[test]
fn instances_of_any_scale_count_alike_and_the_objective_has_a_direction() {
    let sandbox = scaled("");
    sandbox.run("run e.yaml").exits(0).says("24 trials");
    assert_eq!(
        sandbox.column("tasks", "instance")[..3],
        ["10.in", "10.in", "200.in"]
    );
    assert_eq!(
        sandbox.numbers("tasks", "score")[..3],
        [1001.0, 1002.0, 20001.0]
    );
    assert_eq!(sandbox.numbers("tasks", "metric_steps")[..2], [1.0, 2.0]);
    let loss = |scale: f64, seed: f64| 10.0 * scale / (110.0 * scale + seed);
    let mean_loss = |scale| (loss(f64::from(scale), 1.0) + loss(f64::from(scale), 2.0)) / 2.0;
    let expected = -SCALES.map(mean_loss).iter().sum::<f64>() / 6.0;
    let summary = &sandbox.summary()["tasks"];
    assert!(summary["best"] == "times(percent=100)" && summary["decided"] == true);
    assert_eq!(
        summary["ranking"][0],
        json!({ "variant": "times(percent=100)", "value": 1.0, "trials": 12, "failed": 0 })
    );
    assert!((summary["ranking"][1]["value"].as_f64().unwrap() + expected - 1.0).abs() < 1e-12);

    let json = sandbox.run(COMPARE).exits(0).json();
    assert!((json["mean_difference"].as_f64().unwrap() - expected).abs() < 1e-12);
    assert_eq!(
        [&json["n"], &json["scale"], &json["verdict"]],
        [&json!(6), &json!("relative"), &json!("better")]
    );
    assert!(sandbox.read("report/e/README.md").contains("| 1.0909 |"));

    sandbox.edit("e.yaml", "minimize", "maximize");
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    assert_eq!(sandbox.summary()["tasks"]["best"], "times(percent=110)");
    assert_eq!(sandbox.run(COMPARE).json()["verdict"], "worse");

    sandbox.write("cases/negative.in", "-4\n");
    sandbox.run("run e.yaml").exits(0).says(" 4 left");
    assert_eq!(sandbox.run(COMPARE).json()["scale"], "relative");
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("0 differences");
}

#[test]
fn a_zip_and_shards_give_the_same_rows_and_a_name_counts_only_where_it_is_seen() {
    let sandbox = scaled("");
    sandbox.run("run e.yaml").exits(0);
    let rows = sandbox.rows("results/e");
    let members = SCALES.map(|scale| (format!("all/{scale}.in"), format!("{scale}\n")));
    sandbox.write(
        "cases.zip",
        zip(&members
            .each_ref()
            .map(|(name, text)| (&**name, text.as_bytes()))),
    );
    sandbox.edit("e.yaml", "cases", "cases.zip");
    for shard in ["1/2", "2/2"] {
        sandbox
            .run(&format!("run e.yaml --results z --shard {shard}"))
            .exits(0);
    }
    sandbox
        .run("run e.yaml --results z")
        .exits(0)
        .says(" 0 left");
    assert_eq!(sandbox.rows("z"), rows);

    sandbox.edit("e.yaml", "cases.zip", "cases");
    std::fs::rename(sandbox.path("cases/10.in"), sandbox.path("cases/ten.in")).unwrap();
    sandbox.write("cases/30.in", "31\n");
    sandbox.run("run e.yaml").exits(0).says("16 stored, 8 left");

    // A program that reads only stdin cannot go by the name.
    sandbox.edit(
        "e.yaml",
        "sh solve.sh {instance}",
        "sh -c 'echo length=$(cat)'",
    );
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("cases/copy.in", "31\n");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says(" 0 left")
        .says("such as 30.in and copy.in, count once");
}

#[test]
fn the_checker_overrules_the_solver_and_its_files_count() {
    let sandbox = scaled("check: sh check.sh {instance} {output}");
    let script = "read _ n < \"$2\"; [ $n = 200 ] && echo wrong tour >&2 && exit 3; echo length=$(cat bonus)$n";
    sandbox.write("check.sh", script);
    sandbox.write("bonus", "7");
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("the checker failed (exit status: 3) the checker's stderr: wrong tour");
    assert_eq!(
        json!(sandbox.column("tasks", "score")[1..3]),
        json!([710.0, null])
    );
    assert_eq!(
        sandbox.column("tasks", "outcome")[1..3],
        ["finished", "invalid"]
    );
    assert_eq!(sandbox.summary()["tasks"]["decided"], false);
    sandbox.run("run e.yaml --dry-run").says(" 0 left");
    sandbox.edit("check.sh", "bonus", "./bonus");
    sandbox
        .run("run e.yaml --dry-run")
        .says("stored: check.sh")
        .says("24 left");
    sandbox.write("check.sh", "echo Length = 5 >&2");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score")[0], 5.0);
    sandbox.write("check.sh", "echo Length: 5");
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("the checker printed `Length: 5`");
    sandbox.write("check.sh", "exit 0");
    sandbox.run("run e.yaml").exits(0).says("24 left");
    assert_eq!(sandbox.numbers("tasks", "score")[0], 1001.0);
}

#[test]
fn a_variant_does_not_win_by_failing_on_the_rest() {
    let sandbox = scaled("");
    for scale in 1..=6 {
        sandbox.write(&format!("cases/more-{scale}.in"), format!("{scale}\n"));
    }
    sandbox.edit(
        "solve.sh",
        "read n;",
        "read n; [ $2 = 100 -a $n -lt 100 ] && exit 1;",
    );
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("Some trials are unfinished");
    assert_eq!(sandbox.run(COMPARE).json()["verdict"], "worse");
    assert_eq!(sandbox.summary()["tasks"]["best"], "times(percent=110)");
    sandbox.run(&format!("{COMPARE} --fail-if-worse")).exits(1);
}

#[test]
fn without_instances_a_hundred_seeds_are_the_unit() {
    let sandbox = Sandbox::with(
        "tasks: { objective: { maximise: Gain }, solvers: [{ command: 'echo gain={sign}{seed}', args: { sign: ['-', '+'] } }] }",
    );
    sandbox.run("run e.yaml").exits(0).says("-50.5");
    let json = sandbox
        .run("compare results/e 'external(sign=-)' 'external(sign=+)' --measure Gain --json")
        .json();
    assert_eq!(
        [&json["n"], &json["mean_difference"]],
        [&json!(100), &json!(101.0)]
    );
    assert!(sandbox.column("tasks", "instance")[0].is_null());
}

#[test]
fn the_names_of_instances_stay_text() {
    let sandbox = Sandbox::with(
        "tasks: { instances: cases, objective: { minimize: '<u>n' }, solvers: [{ command: \"sh -c 'cat {instance}'\" }] }",
    );
    let names = ["$(touch hit)", "-n", "<img src=x>|*a*", "=1+1; touch hit"];
    for (number, name) in (1..).zip(names) {
        sandbox.write(&format!("cases/{name}"), format!("<u>n={number}"));
    }
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("tasks", "instance"), names);
    assert_eq!(sandbox.numbers("tasks", "score"), [1.0, 2.0, 3.0, 4.0]);
    assert!(!sandbox.path("hit").exists());
    for page in ["index.html", "README.md"].map(|name| sandbox.read(&format!("report/e/{name}"))) {
        assert!(
            page.contains("&lt;img src=x&gt;") && !page.contains("<img") && !page.contains("<u>")
        );
    }
}

#[test]
fn a_wrong_section_names_its_line_and_its_cure() {
    for (old, new, message) in [
        ("objective: { minimize: length }", "", "needs `objective`"),
        (
            "{ minimize: length }",
            "length",
            "e.yaml:4: `objective` must say which way",
        ),
        (
            "minimize: length",
            "minimize: a, maximize: b",
            "e.yaml:4: `objective` must say which way",
        ),
        (
            "instances: cases",
            "instances: absent",
            "e.yaml:2: the `instances` absent does not exist",
        ),
        ("instances: cases", "", "has no `instances`"),
        (
            "runs: 2",
            "check: ./absent",
            "e.yaml:3: in `check`, the program `./absent` is not found",
        ),
        ("runs: 2", "runs: 1000000", "the limit is 10,000,000 trials"),
        (
            "name: times",
            "solver: python",
            "e.yaml:7: an item of `solvers` needs only `command`",
        ),
        (
            "{seed}",
            "{output}",
            "e.yaml:8: the `command` uses {output}",
        ),
    ] {
        let sandbox = scaled("");
        sandbox.edit("e.yaml", old, new);
        sandbox.run("run e.yaml").exits(2).says(message);
    }
}

#[test]
fn a_third_variants_zero_does_not_change_the_leader() {
    let sandbox = Sandbox::with(
        "tasks:
           instances: cases
           objective: { maximize: c }
           solvers:
             - { name: A, command: sh score.sh 100 1000000 }
             - { name: B, command: sh score.sh 200 998000 }
             - { name: Z, command: sh score.sh 0 0 }",
    );
    sandbox.write("score.sh", "read n; [ $n = 12 ] && echo c=$2 || echo c=$1");
    for number in 1..=12 {
        sandbox.write(&format!("cases/{number}"), format!("{number}\n"));
    }
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.summary()["tasks"]["best"], "B");
}

#[test]
fn a_checker_that_runs_wild_or_a_score_that_is_no_number_fails_just_its_trial() {
    let sandbox = Sandbox::with(
        "tasks:\n  runs: 5\n  objective: { maximize: s }\n  \
         check: ./check {output}\n  solvers: [{ command: 'echo {seed}' }]\n",
    );
    sandbox.script(
        "check",
        "case $(cat $1) in 1) echo s=1;; 2) exec yes;; 3) kill -9 $$;; 4) echo s=nan;; esac",
    );
    sandbox.run("run e.yaml").exits(1);
    let scores = sandbox.column("tasks", "score");
    assert!(
        scores[0] == 1.0 && scores[1..].iter().all(|score| score.is_null()),
        "{scores:?}"
    );
}
