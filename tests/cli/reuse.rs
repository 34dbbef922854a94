//! An outside program's rows are used again on the user's word, or to finish their own run.

use std::process::Stdio;

use crate::sandbox::*;

/// Each trial prints `helper.txt`, and writes a log and a file of its own. While the file `.stall`
/// exists, the trials after the fourth hang.
const SCRIPT: &str = "echo $1 >> $2; echo $1 > out/$1.txt
[ $1 -gt 4 -a -e .stall ] && touch .stalled && sleep 600
echo x=$(cat helper.txt)$EXTRA";

fn project(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "tasks: {{ runs: 8, objective: {{ minimize: x }},
           solvers: [{{ command: 'solve s.sh {{seed}} calls.txt', {keys} }}] }}"
    ));
    sandbox.write("s.sh", SCRIPT);
    sandbox.write("helper.txt", "1");
    sandbox.write("out/6.txt", "from an earlier run");
    // A snapshot passes over a hidden folder, so only the executable's own hash shows an edit.
    sandbox.script(".bin/solve", "exec sh \"$@\"");
    sandbox
}

/// Runs a shell line in which `harness` finds the executable.
fn shell(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.shell(
        &line
            .replace("harness", "PATH=$ROOT/.bin:$PATH \"$0\"")
            .replace("$ROOT", &root(sandbox)),
    )
}

fn root(sandbox: &Sandbox) -> String {
    sandbox
        .path("")
        .components()
        .as_path()
        .display()
        .to_string()
}

/// Leaves four trials stored.
fn interrupted(ending: Signal) -> Sandbox {
    let sandbox = project("");
    sandbox.write(".stall", "");
    sandbox.write(".kept/weights", "1");
    sandbox.shell("ln -s .kept linked").exits(0);
    let line = format!(
        "PATH={}/.bin:$PATH exec \"$0\" run e.yaml --jobs 1",
        root(&sandbox)
    );
    let mut command = sandbox.command("sh", "-c");
    let command = command.args([&line, HARNESS]).stderr(Stdio::null());
    let run = command.spawn().unwrap();
    wait_until(|| sandbox.journalled("results/e/journal/run.log") == 4);
    signal(run, ending);
    std::fs::remove_file(sandbox.path(".stall")).unwrap();
    sandbox
}

#[test]
fn a_finished_run_is_played_again_and_its_rows_are_kept() {
    let sandbox = project("");
    shell(&sandbox, "harness run e.yaml").exits(0);
    let again = shell(&sandbox, "EXTRA=5 harness run e.yaml").exits(0);
    again.says("0 stored, 8 left").never_says("reuse");
    assert_eq!(sandbox.numbers("tasks", "score"), [15.0; 8]);
    shell(&sandbox, "harness run e.yaml").exits(0);
    let mut aside = sandbox.numbers("aside/tasks", "score");
    aside.sort_by(f64::total_cmp);
    assert_eq!(aside, [[1.0; 8], [15.0; 8]].concat());
}

#[test]
fn on_the_users_word_rows_stand_while_the_named_files_are_the_same() {
    for (keys, flag) in [
        ("reuse: true, inputs: data", ""),
        ("inputs: data", "--reuse"),
    ] {
        let sandbox = project(keys);
        sandbox.write("data/weights", "");
        sandbox.write("check.sh", "");
        sandbox.edit("e.yaml", "runs: 8", "runs: 8, check: sh check.sh");
        let run = || shell(&sandbox, &format!("harness run e.yaml {flag}")).exits(0);
        run();
        sandbox.write("helper.txt", "2");
        run()
            .says("8 stored, 0 left")
            .says("rewrites them: calls.txt");
        for (file, name) in [
            ("s.sh", "s.sh"),
            ("check.sh", "check.sh"),
            ("data/weights", "data/weights"),
            (".bin/solve", "solve (on the PATH)"),
        ] {
            let before = sandbox.read(file);
            sandbox.write(file, before.clone() + "\n");
            run()
                .says("0 stored")
                .says(&format!("were stored: {name}\n"));
            assert_eq!(sandbox.numbers("tasks", "score"), [2.0; 8]);
            sandbox.write(file, before);
            run().says("8 stored");
            assert_eq!(sandbox.numbers("tasks", "score"), [1.0; 8]);
        }
    }
}

#[test]
fn a_program_behind_a_wrapper_is_a_named_file() {
    let sandbox = project("reuse: true");
    sandbox.edit("e.yaml", "'solve", "'nice solve");
    shell(&sandbox, "harness run e.yaml").exits(0);
    let again = shell(&sandbox, "echo >> .bin/solve; harness run e.yaml");
    again.says("0 stored").says("solve (on the PATH)");
}

#[test]
fn the_same_command_finishes_an_interrupted_run_of_a_program_that_writes_files() {
    for ending in [Signal::INT, Signal::KILL] {
        let sandbox = interrupted(ending);
        let line = "touch helper.txt; TERM=other SSH_TTY=/dev/pts/9 PARALLEL_SEQ=2 ZSH_SESSION_ID=7 \
                    harness run e.yaml 2> notes";
        shell(&sandbox, line).exits(0);
        assert!(
            sandbox
                .read("notes")
                .starts_with("8 trials: 4 stored, 4 left\n")
        );
    }
}

#[test]
fn an_edit_since_the_interruption_starts_the_program_again_and_is_named() {
    for (edit, name) in [
        ("echo 2 > helper.txt;", "helper.txt"),
        ("rm helper.txt;", "helper.txt"),
        ("mkdir models; touch models/new.pt;", "models/new.pt"),
        ("echo >> .bin/solve;", "solve (on the PATH)"),
        ("echo 2 > .kept/weights;", "linked/weights"),
        ("sleep 1.2; echo > out/0.txt;", "out/0.txt"),
        ("EXTRA=5", "$EXTRA"),
        ("WINDOW=5", "$WINDOW"),
    ] {
        let sandbox = interrupted(Signal::KILL);
        let run = |flag| {
            shell(
                &sandbox,
                &format!("{edit} harness run e.yaml --dry-run {flag}"),
            )
        };
        run("")
            .says("0 stored")
            .says(&format!("have changed: {name}\n"));
        if !name.contains("PATH") {
            run("--reuse").says("4 stored");
        }
    }
}

#[test]
fn an_edit_during_the_run_is_not_taken_for_the_programs_output() {
    let sandbox = project("");
    sandbox.edit("s.sh", "sleep 600", "cat .gate");
    sandbox.shell("touch .stall net1.pt; mkfifo .gate").exits(0);
    let line = "harness run e.yaml --jobs 1 & \
        until [ $(grep -c ^tasks results/e/journal/run.log) = 4 ]; do sleep 0.05; done; \
        echo 2 > helper.txt; touch net2.pt; sleep 0.3; kill $!; wait; harness run e.yaml --dry-run";
    shell(&sandbox, line)
        .says("0 stored")
        .says("have changed: helper.txt, net2.pt\n");
}

#[test]
fn a_file_that_the_program_begins_to_write_later_is_no_edit() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 17, objective: { minimize: x }, solvers: [{ command: 'sh s.sh {seed}' }] }",
    );
    sandbox.write("best.csv", "");
    sandbox.write("stats.csv", "seed\n");
    sandbox.write(
        "s.sh",
        "[ $1 -gt 3 ] && echo $1 > best.csv; [ $1 = 9 ] && echo $1 | tee warnings >> stats.csv
         [ $1 = 17 ] && sleep 600; sleep 0.3; echo x=1",
    );
    let line = "\"$0\" run e.yaml --jobs 1 & \
        until [ $(grep -c ^tasks results/e/journal/run.log) = 16 ]; do sleep 0.05; done; \
        kill -9 $!; wait; \"$0\" run e.yaml --dry-run";
    sandbox.shell(line).says("16 stored");
}

#[test]
fn shards_merge_across_machines_unless_their_programs_differ() {
    for (edit, left) in [
        ("true", "8 stored"),
        ("echo >> b/s.sh", "4 stored"),
        ("echo 2 > b/helper.txt", "4 stored"),
    ] {
        let sandbox = project("");
        let copy =
            "mkdir .copies; for name in a b; do mkdir .copies/$name; cp -r * .copies/$name; done";
        let line = format!(
            "{copy}; cd .copies; {edit}
             (cd a; HOSTNAME=one SLURM_JOB_ID=11 WORK=/w/11 harness run e.yaml --shard 1/2) &&
             (cd b; HOSTNAME=two SLURM_JOB_ID=12 WORK=/w/12 harness run e.yaml --shard 2/2) &&
             cp b/results/e/journal/* a/results/e/journal && cd a && harness run e.yaml"
        );
        shell(&sandbox, &line)
            .exits(0)
            .says(&format!("8 trials: {left}"));
    }
}

#[test]
fn a_run_that_repeats_over_a_minutes_work_says_so() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 64, objective: { minimize: x },
           solvers: [{ command: \"sh -c 'sleep 1; echo x={seed}'\" }] }",
    );
    sandbox.run("run e.yaml --jobs 32").exits(0);
    let ran = sandbox.run("run e.yaml --dry-run");
    ran.says("Playing 64 trials").says("--reuse");
}
