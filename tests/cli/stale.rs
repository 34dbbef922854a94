use crate::sandbox::*;

#[test]
fn a_finished_sweep_computes_and_changes_nothing() {
    let sandbox = Sandbox::with(SMALL);
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("34 trials: 0 stored, 34 left");
    let before = sandbox.snapshot();
    sandbox.run("run e.yaml").exits(0).says("34 stored, 0 left");
    assert!(sandbox.snapshot() == before);

    let rows = sandbox.rows("results/e");
    sandbox
        .run("run e.yaml --fresh")
        .exits(0)
        .says("0 stored, 34 left");
    assert_eq!(sandbox.rows("results/e"), rows);
    assert!(
        sandbox
            .results("results/e")
            .game2048()
            .iter()
            .all(|row| serde_json::to_value(row).unwrap()["run"] == 1)
    );
}

#[test]
fn an_edit_computes_only_the_trials_that_it_changes() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    for (step, (old, new, left)) in [
        ("runs: 6", "runs: 8", 8),
        ("[1, 2]", "[1, 2, 3]", 16),
        ("states: 3000", "states: 4000", 10),
        (
            "solver: dijkstra",
            "solver: dijkstra\n      name: renamed\n      spawn: sampled",
            0,
        ),
        ("spawn: sampled", "spawn: none", 48),
        ("slider:", "slider:\n  penalty: 5", 0),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.edit("e.yaml", old, new);
        sandbox
            .run("run e.yaml --dry-run")
            .exits(0)
            .says(&format!("stored, {left} left"));
        sandbox
            .run("run e.yaml")
            .exits(0)
            .says(&format!("stored, {left} left"));
        sandbox
            .run(&format!("run e.yaml --results new-{step}"))
            .exits(0);
        assert_eq!(
            sandbox.rows("results/e"),
            sandbox.rows(&format!("new-{step}"))
        );
    }
}

#[test]
fn rows_are_set_aside_and_come_back() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    let before = sandbox.snapshot();
    sandbox.write(
        "e.yaml",
        SMALL[..SMALL.find("slider:").unwrap()].replace("runs: 6", "runs: 2"),
    );
    sandbox.run("run e.yaml").exits(0).says("8 stored, 0 left");
    assert_eq!(sandbox.rows("results/e").len(), 8);
    assert!(
        !sandbox.path("results/e/slider.parquet").exists()
            && sandbox.path("results/e/aside/slider.parquet").exists()
    );
    sandbox.write("e.yaml", SMALL);
    sandbox.run("run e.yaml").exits(0).says("34 stored, 0 left");
    assert!(sandbox.snapshot() == before);
}

#[test]
fn a_puzzle_is_known_by_its_contents() {
    let sandbox = Sandbox::with("slider: { dataset: p, solvers: [{ solver: bfs }] }");
    sandbox.write("p/a.txt", PUZZLE);
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("p/b.txt", PUZZLE.replace('\n', "\r\n"));
    sandbox.run("run e.yaml").exits(0).says("2 stored, 0 left");
    sandbox.write("p/a.txt", "1 2\n..\n1\n0 0 0 1\n");
    sandbox.run("run e.yaml").exits(0).says("1 stored, 1 left");
    assert_eq!(
        sandbox.read("report/e/submission.csv"),
        "filename,moves\na.txt,R\nb.txt,URD\n"
    );
}

#[test]
fn reuse_goes_by_shell_lines_and_by_inputs_that_hold_the_results() {
    let sandbox = Sandbox::with(
        "slider:\n  dataset: p.txt\n  solvers:\n  \
         - { solver: external, name: b, command: sh -c 'sh code/b.sh; true' }\n  \
         - { solver: external, name: c, command: sh -c 'echo URD', inputs: . }\n  \
         - { solver: external, name: d, command: sh -c 'echo URD', args: { depth: 1 } }\n",
    );
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("code/b.sh", "echo URD");
    let run = || sandbox.run("run e.yaml --reuse").exits(0);
    run().says("does not use {depth}");
    run().says(" 0 left");
    sandbox.write("code/b.sh", "echo UURD");
    run().says(" 2 left");
}

#[test]
fn named_data_that_changes_during_a_run_gets_a_warning_and_is_played_again() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 3, objective: { minimize: x },
           solvers: [{ command: 'sh s.sh data {seed}', reuse: true }] }",
    );
    sandbox.write("data", "1");
    sandbox.write("s.sh", "[ $2 = 3 ] && echo 2 > data; echo x=$2");
    let ran = sandbox.run("run e.yaml --jobs 1").exits(0);
    ran.says("data was changed during the run");
    sandbox.run("run e.yaml --dry-run").says("0 stored");
}

#[test]
fn a_program_edited_during_a_run_leaves_no_row_under_its_old_name() {
    const BOT: &str = "[ -e once ] || { touch once; echo '#' >> bot.sh; }; echo URD\n";
    let sandbox = Sandbox::with(
        "slider: { dataset: p.txt, solvers: [{ solver: external, command: sh bot.sh }] }",
    );
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("bot.sh", BOT);
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("bot.sh was changed during the run");
    sandbox.write("bot.sh", BOT);
    sandbox.run("run e.yaml").exits(0).says(" 1 left");
}
