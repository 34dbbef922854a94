//! A program's rows go stale with the files that it really uses, and with no others.
#![cfg(target_os = "linux")]

use crate::sandbox::*;

fn solving(command: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "slider: {{ dataset: p, solvers: [{{ solver: external, command: {command:?} }}] }}"
    ));
    sandbox.write("p/a.txt", PUZZLE);
    sandbox
}

impl Sandbox {
    #[track_caller]
    fn reuses_all(&self) {
        self.run("run e.yaml").exits(0).says(" 0 left");
    }

    /// The next run computes everything, and names the file.
    #[track_caller]
    fn goes_stale(&self, file: &str) {
        let ran = self.run("run e.yaml").exits(0).says(": 0 stored");
        let line = ran
            .stderr
            .lines()
            .find(|line| line.starts_with("Changed since"))
            .unwrap();
        assert!(line.contains(file), "{line}");
        self.reuses_all();
    }

    fn add_line(&self, name: &str) {
        self.write(name, self.read(name) + "\n");
    }
}

#[test]
fn a_bot_behind_a_wrapper_is_watched_and_its_old_rows_come_back_with_it() {
    let sandbox =
        Sandbox::with("game2048: { runs: 3, solvers: [{ solver: external, command: sh run.sh }] }");
    sandbox.write("run.sh", "cd deep; exec ../bot");
    sandbox.write("deep/unused", "");
    sandbox.build_bot("LDRU");
    sandbox.run("run e.yaml").exits(0);
    let first = sandbox.rows("results/e");
    sandbox.build_bot("URDL");
    sandbox.goes_stale("bot");
    assert_ne!(sandbox.rows("results/e"), first);
    sandbox.build_bot("LDRU");
    sandbox.reuses_all();
    assert_eq!(sandbox.rows("results/e"), first);
}

#[test]
fn python_is_watched_through_caches_libraries_models_and_late_modules() {
    let sandbox = solving("env PYTHONPATH=lib PYTHONDONTWRITEBYTECODE= python3 bot.py");
    let build = |number| {
        sandbox
            .shell(&format!(
                "echo 'int f = {number};' | cc -shared -x c - -o fast.so"
            ))
            .exits(0)
    };
    build(1);
    sandbox.write("lib/moves.py", "MOVES = open('model.txt').read()");
    sandbox.write("model.txt", "URD");
    sandbox.write(
        "bot.py",
        "import ctypes, os, moves\nctypes.CDLL('./fast.so')\nos.path.exists('extra.cfg')\n\
         try:\n    import turbo\nexcept ImportError:\n    pass\nprint(moves.MOVES)",
    );
    sandbox.run("run e.yaml").exits(0);
    assert!(sandbox.path("lib/__pycache__").exists());
    sandbox.run("run e.yaml --fresh").exits(0);
    for unrelated in ["plot.py", "lib/plot.py", "notes.txt"] {
        sandbox.write(unrelated, "");
    }
    std::fs::remove_dir_all(sandbox.path("lib/__pycache__")).unwrap();
    sandbox.reuses_all();

    build(2);
    sandbox.goes_stale("fast.so");
    for file in ["lib/moves.py", "model.txt"] {
        sandbox.add_line(file);
        sandbox.goes_stale(file);
    }
    for file in ["extra.cfg", "lib/turbo.py"] {
        sandbox.write(file, "");
        sandbox.goes_stale(file);
    }
}

#[test]
fn a_bot_installed_in_a_virtual_environment_is_not_the_systems() {
    let sandbox = solving("venv/bin/python -m installed");
    sandbox.shell("python3 -m venv --without-pip venv").exits(0);
    let packages = sandbox.shell("echo venv/lib/*/site-packages").stdout;
    let module = format!("{}/installed.py", packages.trim());
    sandbox.write(&module, "print('URD')");
    sandbox.run("run e.yaml").exits(0);
    sandbox.reuses_all();
    sandbox.add_line(&module);
    sandbox.goes_stale(&module);
}

#[test]
fn what_a_program_writes_is_not_watched() {
    let sandbox = solving("sh bot.sh log.txt");
    sandbox.write("p/b.txt", "1 2\n..\n1\n0 0 0 1\n");
    sandbox.write("best", "0");
    // Every trial reads the record, and only the later one writes it.
    sandbox.write(
        "bot.sh",
        "read size; read best < best; mkdir -p logs; ls logs >> $1; echo $$ > logs/$$\n\
         if [ \"$size\" = '1 2' ]; then echo $$ > best.new; mv best.new best; echo R; else echo URD; fi",
    );
    sandbox.run("run e.yaml --jobs 1").exits(0);
    sandbox.write("log.txt", "");
    let ran = sandbox
        .run("run e.yaml")
        .exits(0)
        .says(" 0 left")
        .says("unchanged: bot.sh\n")
        .says("rewrites them: best.");
    assert!(!ran.stdout.contains("Warning"), "{ran:?}");
}

#[test]
fn listed_folders_links_interpreters_and_search_paths_are_watched() {
    let sandbox = solving("./bot");
    sandbox.write("bot", "#!./shell\ncat models/* current");
    sandbox
        .shell("chmod +x bot; cp /bin/sh shell; touch v1; echo > v2; ln -s v1 current")
        .exits(0);
    sandbox.write("models/a", "URD");
    sandbox.run("run e.yaml").exits(0);
    for (change, name) in [
        ("touch models/b", "models/"),
        ("ln -sf v2 current", "current"),
        ("echo >> shell", "shell"),
    ] {
        sandbox.shell(change).exits(0);
        sandbox.goes_stale(name);
    }

    let sandbox = solving("python3 -m moves");
    for version in ["one", "two"] {
        sandbox.write(&format!("{version}/moves.py"), "print('URD')");
    }
    let run = |path| {
        sandbox
            .shell(&format!("PYTHONPATH={path} \"$0\" run e.yaml"))
            .exits(0)
    };
    run("one");
    run("two").says("1 left").says("$PYTHONPATH");
}

#[test]
fn a_project_can_be_copied_with_its_results() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a/runs/e.yaml",
        "slider: { dataset: p.txt, solvers: [{ solver: external, command: sh bot.sh }] }",
    );
    sandbox.write("a/runs/p.txt", PUZZLE);
    sandbox.write("a/runs/bot.sh", "cat ../moves");
    sandbox.write("a/moves", "URD");
    sandbox
        .shell("cd a/runs && \"$0\" run e.yaml && cp -r ../../a ../../b")
        .exits(0);
    let run_copy = || sandbox.shell("cd b/runs && \"$0\" run e.yaml").exits(0);
    run_copy().says(" 0 left");
    sandbox.add_line("b/moves");
    run_copy().says("1 left").says("../moves");
}

#[test]
fn data_that_changes_during_a_run_gets_a_warning() {
    let sandbox = solving("sh bot.sh");
    sandbox.write("p/b.txt", "1 2\n..\n1\n0 0 0 1\n");
    sandbox.write("moves", "URD");
    sandbox.write(
        "bot.sh",
        "read size; [ \"$size\" = '4 4' ] || { : > begun; cat gate; }; cat moves",
    );
    sandbox.shell("mkfifo gate").exits(0);
    let run = sandbox.start("run e.yaml --jobs 1");
    wait_until(|| sandbox.path("begun").exists());
    sandbox.write("moves", "R");
    sandbox.write("gate", "");
    finish(run).says("moves was changed during the run");
    sandbox.run("run e.yaml --dry-run").says("1 stored, 1 left");
}

#[test]
fn without_observation_the_guess_is_called_one() {
    let sandbox = solving("sh bot.sh");
    sandbox.write("bot.sh", ". ./lib.sh");
    sandbox.write("lib.sh", "echo URD");
    let run = || {
        sandbox
            .shell("HARNESS_OBSERVE=0 \"$0\" run e.yaml")
            .exits(0)
    };
    run().says("are a guess");
    run().says(" 0 left").says("only a guess");
    sandbox.add_line("lib.sh");
    run().says("1 left").says("were stored: lib.sh");
}

#[test]
fn links_that_a_wrapper_follows_and_its_search_of_the_path_are_watched() {
    for (line, change) in [
        ("cd current && ./moves", "ln -sfn v2 current"),
        ("exec $(readlink -f latest)", "ln -sf v2/moves latest"),
        ("moves", "PATH=$PWD/v2:$PATH"),
    ] {
        let sandbox = solving("sh bot.sh");
        sandbox.write("bot.sh", format!("chmod +x v1/moves; {line}"));
        sandbox.script("v1/moves", "echo URD");
        sandbox.script("v2/moves", "echo UURD");
        sandbox
            .shell("ln -s v1 current; ln -s v1/moves latest")
            .exits(0);
        let run_after = |change: &str| {
            sandbox
                .shell(&format!("PATH=$PWD/v1:$PATH; {change}; \"$0\" run e.yaml"))
                .exits(0)
        };
        run_after("true");
        run_after("true").says(" 0 left");
        run_after(change).says(" 1 left");
    }
}

#[test]
fn a_program_that_one_trial_rebuilt_is_still_watched() {
    let sandbox = solving("sh run.sh");
    sandbox.write(
        "p/b.txt",
        PUZZLE.replace("0 0 1 2\n3 0 2 1", "0 1 1 2\n3 0 2 1"),
    );
    sandbox.script("source", "echo URD");
    sandbox.script("built", "echo old");
    sandbox.write("run.sh", "grep -q old built && cat source > built; ./built");
    sandbox.run("run e.yaml --jobs 1");
    sandbox.script("built", "echo UURD");
    sandbox
        .run("run e.yaml --dry-run")
        .says("were stored: built");
}

#[test]
fn links_and_caches_that_a_program_makes_leave_its_rows_standing() {
    let sandbox = solving("sh bot.sh");
    sandbox.write("p/b.txt", PUZZLE.replace("0 0 1 2", "0 1 1 2"));
    sandbox.write(
        "bot.sh",
        "mkdir -p logs/$$; ln -sfn $$ logs/latest; cd logs/latest; cd ../..\n\
         [ -e cache/moves ] || { mkdir new; echo URD > new/moves; mv new cache; }; cat cache/moves",
    );
    sandbox.run("run e.yaml --jobs 1").exits(0);
    sandbox.reuses_all();
}
