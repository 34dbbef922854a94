//! The best output for each instance, and `harness answer`.

use crate::competition::{RIGHT, competition};
use crate::sandbox::*;

#[test]
fn the_best_output_outlasts_worse_runs_but_not_its_checker() {
    let sandbox = Sandbox::with(
        "tasks: { instances: in/, runs: 3, objective: { minimize: cost }, check: 'sh check.sh',
           solvers: [{ command: 'sh s.sh {seed}', env: { TOKEN: hunter2secret, SIZE: 12345, PIN: 98765432101 } }] }",
    );
    sandbox.write("in/a.txt", "a");
    sandbox.write("check.sh", "");
    sandbox.write(
        "s.sh",
        "printf '\\377 %s 12345\\n' $TOKEN$PIN; echo cost=$((10 + $1 % 2))",
    );
    let answer = || {
        sandbox
            .command(HARNESS, "answer results/e in/a.txt")
            .output()
            .unwrap()
            .stdout
    };
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(answer(), b"\xff $TOKEN$PIN 12345\ncost=10\n");
    sandbox.write("s.sh", "echo cost=30");
    sandbox.run("run e.yaml").exits(0);
    assert!(answer().ends_with(b"cost=10\n"));
    let kept = sandbox
        .snapshot()
        .into_keys()
        .filter(|name| name.contains("/answers/"));
    assert_eq!(kept.count(), 1);
    sandbox.write("check.sh", "# Stricter.");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(answer(), b"cost=30\n");
    sandbox
        .run("answer results/e b.txt")
        .exits(2)
        .says("did you mean `a.txt`");
}

#[test]
fn a_disqualified_solver_neither_gives_the_answer_nor_pushes_out_an_honest_one() {
    let honest = format!("sleep 0.1; {RIGHT}");
    let solvers = [("guess", "echo guess; exit 10"), ("honest", &honest)];
    let sandbox = competition(2, "features: known.csv", &solvers);
    sandbox.write("known.csv", "instance,answer\n00,SAT\n01,UNSAT\n");
    sandbox.run("run e.yaml").exits(1);
    assert_eq!(sandbox.run("answer results/e 00").exits(0).stdout, "v 0\n");

    sandbox.write("honest.sh", "exit 0");
    sandbox.run("run e.yaml").exits(1);
    assert_eq!(sandbox.run("answer results/e 00").exits(0).stdout, "v 0\n");
}

#[test]
fn an_output_that_the_checker_comes_to_reject_is_no_longer_the_best() {
    let sandbox = Sandbox::with(
        "tasks: { instances: in/, objective: { minimize: cost }, check: 'sh check.sh {output}',
           solvers: [{ name: a, command: echo cost=1 }, { name: b, command: echo cost=2 }] }",
    );
    sandbox.write("in/a.txt", "a");
    sandbox.write("check.sh", ". ./rules.sh");
    sandbox.write("rules.sh", "");
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("rules.sh", "! grep -q cost=1 $1");
    sandbox.run("run e.yaml").exits(1);
    assert_eq!(
        sandbox.run("answer results/e a").exits(0).stdout,
        "cost=2\n"
    );
}
