use std::path::Path;

use crate::sandbox::*;

#[test]
fn the_python_bots_play_beside_the_built_in_solvers() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples", "examples");
    sandbox.run("run examples/bots.yaml").exits(0);
    sandbox.run("verify results/bots").exits(0);
    sandbox
        .run("compare results/bots 'python(depth=1)' 'dijkstra(depth=2)'")
        .exits(0)
        .says("B is better")
        .says("paired t-test");
    let json = sandbox
        .run("compare results/bots python bfs --measure length --json")
        .exits(0)
        .json();
    assert!(
        json["ties"] == json["n"] && json["n"].as_u64().unwrap() > 3,
        "{json}"
    );
    assert!(
        sandbox
            .read("report/bots/depth-score.svg")
            .contains("python")
    );
}

#[test]
fn the_assignment_sweep_draws_a_series_for_each_program() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples", ".");
    sandbox.edit("assignment.yaml", "runs: 30", "runs: 2");
    sandbox.script("2048", &format!("exec {GAME:?} \"$@\""));
    sandbox
        .run("run assignment.yaml")
        .exits(0)
        .says("mine(depth=6,propagation=avg)");
    let plot = sandbox.read("report/assignment/depth-score-avg.svg");
    assert!(plot.contains("mine(propagation=avg)") && plot.contains("reference(propagation=avg)"));
    let compare = "compare results/assignment 'mine(depth=3,propagation=max)' 'reference(depth=3)'";
    sandbox
        .run(compare)
        .exits(0)
        .says("Welch's test")
        .says("Self-reported");
}

#[test]
fn a_rust_solver_runs_and_goes_stale_with_its_executable() {
    // `cargo test` builds the examples too, unless it is asked for one test target.
    let built = Path::new(HARNESS).with_file_name("examples/own_solver");
    assert!(
        built.exists(),
        "run `cargo build --release --examples` first"
    );
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples", ".");
    sandbox
        .shell(&format!("cp {built:?} mine && ./mine run own_solver.yaml"))
        .exits(0)
        .says("roomy(cell_worth=64)");
    sandbox
        .shell("./mine run own_solver.yaml")
        .exits(0)
        .says(" 0 left")
        .says("unchanged: mine");
    sandbox
        .run("verify results/own_solver")
        .exits(0)
        .says("1,000 rows verified");
    sandbox
        .shell("echo >> mine && ./mine run own_solver.yaml --dry-run")
        .exits(0)
        .says("400 stored, 600 left");
}

#[test]
fn hint_asks_a_rust_solver_of_ones_own() {
    let built = Path::new(HARNESS).with_file_name("examples/own_solver");

    let hint = format!("{built:?} 2048 hint 0,0,0,0/0,0,0,0/0,0,0,0/2,4,8,16 --solver roomy");
    let sandbox = Sandbox::new();
    sandbox
        .shell(&hint)
        .exits(0)
        .says("Play U, says roomy.\n")
        .never_says("Value");
    let json = sandbox.shell(&format!("{hint} --json")).exits(0).json();
    assert_eq!(
        json,
        serde_json::json!({ "move": "U", "values": {}, "risks": { "U": 0 } })
    );
}

#[test]
fn the_tours_get_an_anytime_curve_and_gaps_by_size() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples/tsp", ".");
    sandbox.edit("tsp.yaml", "runs: 2", "runs: 1");
    sandbox.edit("tsp.yaml", "[1, 10]", "10");
    sandbox.run("run tsp.yaml").exits(0);
    let compare = "compare results/tsp nearest 'two-opt(passes=10)' --by size --json";
    let json = sandbox.run(compare).exits(0).json();
    assert_eq!(json["groups"][1]["group"], "80 to 150");
    assert_eq!(json["groups"][1]["verdict"], "better");
    assert!(
        sandbox
            .read("report/tsp/tasks-anytime.svg")
            .contains("annealing")
    );
    assert!(
        sandbox
            .read("report/tsp/README.md")
            .contains("Gaps by size")
    );

    let best = sandbox.run("answer results/tsp 20.txt").exits(0);
    sandbox.write("tour.txt", best.stdout);
    let checked = sandbox
        .shell("python3 check.py cities/20.txt tour.txt")
        .exits(0);
    let length: f64 = checked
        .stdout
        .trim()
        .replace("length=", "")
        .parse()
        .unwrap();
    assert!(
        best.stderr.contains(&format!("length {length},")),
        "{}",
        best.stderr
    );
}
