//! Tuning for time.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_tuning_for_time_stops_slow_trials_and_resumes_to_the_same_choice() {
    let sandbox = Sandbox::with(
        "tasks:\n  runs: 3\n  objective: { minimize: seconds }\n  solvers:
    - { command: 'sleep {pause}', args: { pause: { choose: [0.05, 0.5, 0.6], start: 0.05 } } }",
    );
    let tune = "tune e.yaml --budget 32 --reuse";
    sandbox
        .run(tune)
        .exits(0)
        .says("chose pause=0.05")
        .says("slower than the leader")
        .never_says("arning");
    assert!(
        sandbox
            .column("tasks", "outcome")
            .contains(&json!("time_limit"))
    );
    sandbox
        .run(tune)
        .exits(0)
        .says(" 0 left")
        .says("chose pause=0.05");
    sandbox.edit("e.yaml", "  runs", "  capping: false\n  runs");
    sandbox
        .run(tune)
        .exits(0)
        .never_says("slower than the leader");
    assert!(
        !sandbox
            .column("tasks", "outcome")
            .contains(&json!("time_limit"))
    );
}

#[test]
fn a_point_that_once_answered_wrongly_is_never_chosen() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 3, objective: { minimize: seconds, par: 1 }, limits: { seconds: 1 }, check: 'sh check.sh {output}',
           capping: false, solvers: [{ command: 'sh s.sh {pause}', args: { pause: { choose: [0, 0.2] } } }] }",
    );
    // The quick one is wrong on its first trial alone.
    sandbox.write(
        "s.sh",
        "sleep $1; [ $1 = 0 ] && mkdir once.log && echo wrong; true",
    );
    sandbox.write("check.sh", "! grep -q wrong $1");
    let tuned = sandbox.run("tune e.yaml --budget 48 --json").json();
    assert_eq!(tuned["best"]["pause"], 0.2);
}

#[test]
fn the_choice_is_confirmed_by_its_par_score() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 2, objective: { minimize: seconds }, limits: { seconds: 10 }, answers: { 10: SAT },
           solvers: [{ command: 'sh s.sh {seed} {x}', args: { x: { choose: [a, b] } } }] }",
    );
    sandbox.write("s.sh", "[ $1 = 1 ] || exit 10");
    let tuned = sandbox.run("tune e.yaml --budget 32 --json").json();
    assert!(tuned["confirmed"]["mean"].as_f64() > Some(10.0), "{tuned}");
}
