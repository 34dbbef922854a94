//! Results and reports hold no value of `env` and no home path.

use crate::sandbox::*;

const TOKEN: &str = "made-up-12345";

/// The text of every file below some folders, with the tables unpacked.
fn all_text(sandbox: &Sandbox, folders: &[&str]) -> String {
    let mut text = String::new();
    for (name, bytes) in sandbox.snapshot() {
        if !folders.iter().any(|folder| name.starts_with(folder)) {
            continue;
        }
        if bytes.starts_with(b"PAR1") {
            for column in sandbox
                .frame(&name)
                .columns()
                .iter()
                .filter_map(|column| column.try_str())
            {
                text.extend(column.iter().flatten());
            }
        } else {
            text += &String::from_utf8_lossy(&bytes);
        }
    }
    text
}

#[test]
fn a_bot_in_the_home_folder_that_prints_its_token_gives_neither_away() {
    let sandbox = Sandbox::new();
    let home = sandbox.path("private_home").display().to_string();
    sandbox.write(
        "private_home/work/e.yaml",
        format!(
            "game2048: {{ runs: 2, solvers: [{{ solver: python, function: '{home}/work/bot.py:move',
               keep_stderr: true, inputs: {home}/lib, args: {{ model: {home}/lib/fail.py }},
               env: {{ TOKEN: {TOKEN}, PYTHONPATH: {home}/lib }} }}] }}"
        ),
    );
    sandbox.write(
        "private_home/work/bot.py",
        "import fail\ndef move(board, model): fail.now(model)",
    );
    sandbox.write(
        "private_home/lib/fail.py",
        "import os\ndef now(model):\n    print(os.environ['TOKEN'])\n    raise KeyError(os.environ['TOKEN'] + model)",
    );
    for flags in ["--shard 1/1", ""] {
        let line = format!("HOME={home} \"$0\" run private_home/work/e.yaml {flags}");
        sandbox.shell(&line).exits(1);
        let text = all_text(&sandbox, &["results", "report"]);
        assert!(text.contains("KeyError") && text.contains("$TOKEN"));
        for private in [TOKEN, "private_home", "private\\_home"] {
            assert!(!text.contains(private), "{private} in {text}");
        }
    }
    let detail = &sandbox.column("game2048", "detail")[0];
    assert!(
        detail.as_str().unwrap().contains("File \"bot.py\", line 2"),
        "{detail}"
    );
}

#[test]
fn a_new_value_of_env_is_a_new_trial_though_it_is_not_stored() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 1, objective: { minimize: x },
           solvers: [{ command: sh -c 'echo x=$N', env: { N: 1 }, reuse: true }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "N: 1", "N: 2");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [2.0]);
}

#[test]
fn older_results_lose_both_in_a_report_and_when_they_are_written_again() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v2-private", ".");
    let has_private = |folder| {
        let text = all_text(&sandbox, &[folder]);
        [TOKEN, "/home/user"].map(|private| text.contains(private))
    };
    assert_eq!(has_private("stored"), [true; 2]);
    sandbox.run("report stored").exits(0);
    assert!(all_text(&sandbox, &["report"]).contains("no access with $TOKEN"));
    assert_eq!(has_private("report"), [false; 2]);
    let run = sandbox.run("run fixture.yaml --results stored --reuse");
    run.says("2 stored, 0 left");
    assert_eq!(has_private("stored"), [false; 2]);
    sandbox.run("verify stored").exits(0);
}
