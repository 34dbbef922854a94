//! Solvers that print their best so far.

use serde_json::json;

use crate::sandbox::*;

fn anytime(runs: usize, solvers: &[(&str, &str)]) -> Sandbox {
    let item = |(name, _): &(&str, &str)| format!("{{ name: {name}, command: './{name}' }}");
    let items: Vec<String> = solvers.iter().map(item).collect();
    let sandbox = Sandbox::with(&format!(
        "tasks: {{ runs: {runs}, objective: {{ minimize: cost }}, anytime: true,
           limits: {{ seconds: 1 }}, solvers: [{}] }}",
        items.join(", ")
    ));
    for (name, script) in solvers {
        sandbox.script(name, script);
    }
    sandbox
}

fn trace(sandbox: &Sandbox, row: usize) -> Vec<(f64, f64)> {
    serde_json::from_str(sandbox.column("tasks", "trace")[row].as_str().unwrap()).unwrap()
}

#[test]
fn the_last_whole_value_counts_however_the_program_is_stopped() {
    let sandbox = anytime(
        1,
        &[
            (
                "a_handles",
                "trap 'printf cost=5; exit 7' TERM; echo cost=9; sleep 60 & wait",
            ),
            (
                "b_ignores",
                "trap '' TERM; echo cost=9; printf cost=1; sleep 60",
            ),
            ("c_buffers", "exec ./buffers"),
            ("d_silent", "sleep 60"),
            ("e_crashes", "echo cost=9; exit 1"),
        ],
    );
    let source =
        "#include <stdio.h>\n#include <unistd.h>\nint main() { puts(\"cost=8\"); sleep(60); }";
    sandbox.write("buffers.c", source);
    sandbox.shell("cc buffers.c -o buffers").exits(0);
    sandbox.run("run e.yaml").exits(1).says("printed no value");
    assert_eq!(
        sandbox.column("tasks", "score"),
        [json!(5.0), json!(9.0), json!(8.0), json!(null), json!(null)]
    );
    assert_eq!(
        sandbox.column("tasks", "outcome")[2..],
        ["finished", "time_limit", "error"]
    );
}

#[test]
fn a_wrapper_that_exits_at_the_limit_leaves_no_half_line_and_no_colours() {
    let script = "trap 'exit 0' TERM; echo cost=95$NO_COLOR; printf cost=9; sleep 60 & wait";
    let sandbox = anytime(1, &[("wrapped", script)]);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [951.0]);
}

#[test]
fn values_are_stamped_as_they_come_on_either_stream() {
    let steps = "echo o 30; echo o 20; echo o 20; sleep 0.3; echo o 10";
    let sandbox = anytime(1, &[("err", &format!("({steps}) >&2")), ("out", steps)]);
    sandbox.edit(
        "e.yaml",
        "anytime:",
        r"read: { cost: '^o (\d+)' }, anytime:",
    );
    sandbox.edit("e.yaml", "seconds: 1", "seconds: 30");
    sandbox.run("run e.yaml").exits(0).never_says("repeat");
    for row in 0..2 {
        let (times, values): (Vec<f64>, Vec<f64>) = trace(&sandbox, row).into_iter().unzip();
        assert_eq!(values, [30.0, 20.0, 10.0]);
        assert!(times[1] < times[2] && times[2] >= 0.3, "{times:?}");
    }
}

#[test]
fn the_report_says_who_leads_at_which_budget() {
    let sandbox = anytime(
        12,
        &[
            ("early", "echo cost=200"),
            ("late", "sleep 2.1; echo cost=100"),
        ],
    );
    sandbox.edit("e.yaml", "seconds: 1", "seconds: 8");
    sandbox
        .run("run e.yaml -j 24")
        .exits(0)
        .says("early leads from")
        .says("to 2.00 s and late leads from 4.00 s to 8.00 s");
    assert!(sandbox.read("report/e/tasks-anytime.svg").contains("late"));
    let compare = "compare results/e early late --measure primal_integral --json";
    let json = sandbox.run(compare).exits(0).json();
    let by_hand = (12..24)
        .map(|row| trace(&sandbox, row)[0].0 / 8.0)
        .sum::<f64>()
        / 12.0;
    assert!(
        (json["mean_b"].as_f64().unwrap() - by_hand).abs() < 1e-6,
        "{json}"
    );
    assert_eq!(json["verdict"], "better");
}

#[test]
fn a_raised_limit_plays_a_stopped_trial_again() {
    let sandbox = anytime(
        1,
        &[
            ("ends", "echo cost=1"),
            ("goes_on", "echo cost=1; sleep 60"),
        ],
    );
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "seconds: 1", "seconds: 9");
    sandbox
        .run("run e.yaml --reuse --dry-run")
        .says("1 stored, 1 left");
}
