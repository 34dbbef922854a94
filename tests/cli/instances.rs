//! Instances are what the user means.

use crate::sandbox::*;

fn task(instances: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "tasks:\n  instances: {instances}\n  objective: {{ minimize: x }}\n  \
         solvers: [{{ name: s, command: 'sh s.sh {{instance}}' }}]"
    ));
    sandbox.write("s.sh", script);
    sandbox
}

#[test]
fn globs_lists_and_links_give_their_files() {
    for (instances, names) in [
        ("a/*.vrp", &["1.vrp", "2.vrp"][..]),
        ("a/**/*.vrp", &["1.vrp", "2.vrp", "deep/3.vrp"]),
        (
            "[a/1.vrp, a/?.vrp, b/]",
            &["a/1.vrp", "a/2.vrp", "b/4.vrp", "b/link/3.vrp"],
        ),
        ("set.zip/*.vrp", &["5.vrp"]),
        ("'odd[1]'", &["6.1", "6.2"]),
    ] {
        let sandbox = task(instances, "echo x=1");
        let files = "a/1.vrp a/1.sol a/2.vrp a/.2.vrp a/deep/3.vrp b/4.vrp odd[1]/6.1 odd[1]/6.2";
        for name in files.split(' ') {
            sandbox.write(name, name);
        }
        sandbox.write("set.zip", zip(&[("top/5.vrp", b"5"), ("top/5.sol", b"")]));
        std::os::unix::fs::symlink("../a/deep", sandbox.path("b/link")).unwrap();
        sandbox.run("run e.yaml").exits(0);
        assert_eq!(sandbox.column("tasks", "instance"), names, "{instances}");
    }
}

#[test]
fn what_is_unclear_gets_a_message() {
    for (instances, message) in [
        (
            "a",
            "a: mixes 1 `.sol` file and 1 `.vrp` file; say which are the instances, as in `a/*.vrp`",
        ),
        ("gz", "gz: mixes 1 `.cnf.gz` file and 1 `.sol.gz` file"),
        ("a/*.{vrp,tsp}", "has braces"),
        ("a/*.cnf", "a/*.cnf: holds no instances"),
        (
            "c/*.cnf",
            "e.yaml:2: the `instances` c/*.cnf does not exist",
        ),
        ("a/[", "e.yaml:2: the `instances` a/[ is no valid pattern"),
        ("links.zip", "links.zip/1.vrp: is a link"),
    ] {
        let sandbox = task(instances, "");
        sandbox.write("a/1.vrp", "");
        sandbox.write("a/1.sol", "");
        sandbox.write("gz/1.cnf.gz", "");
        sandbox.write("gz/1.sol.gz", "");
        let mut links =
            zip::ZipWriter::new(std::fs::File::create(sandbox.path("links.zip")).unwrap());
        let options = zip::write::SimpleFileOptions::default();
        links.add_symlink("1.vrp", "a/1.vrp", options).unwrap();
        links.finish().unwrap();
        sandbox.run("run e.yaml").exits(2).says(message);
    }
}

#[test]
fn files_that_a_solver_writes_never_become_instances() {
    for output in [
        "$1.sol",
        "${1%.txt}_out.txt",
        "in/best.txt",
        "$(mktemp in/tryXXXX.txt)",
        "in/out/$(basename $1)",
    ] {
        let sandbox = task(
            "in",
            &format!("mkdir -p in/out; echo 5 > {output}; echo x=$(cat $1)"),
        );
        sandbox.write("in/1.txt", "100");
        sandbox.write("in/2.txt", "200");
        sandbox.run("run e.yaml --results elsewhere").exits(0);
        sandbox.write("in/3.txt", "300");
        for _ in 0..2 {
            sandbox
                .run("run e.yaml")
                .exits(0)
                .says("that a solver wrote");
            assert_eq!(
                sandbox.numbers("tasks", "score"),
                [100.0, 200.0, 300.0],
                "{output}"
            );
        }
    }
}

#[test]
fn what_a_killed_first_trial_wrote_is_no_instance() {
    let sandbox = task(
        "in",
        "[ -e .go ] || { echo 5 > $1.sol; sleep 600; }; echo x=1",
    );
    sandbox.write("in/1.txt", "");
    let line = "\"$0\" run e.yaml & until [ -e in/.harness-outputs ]; do sleep 0.05; done; \
        kill -9 $!; wait; touch .go; \"$0\" run e.yaml";
    sandbox.shell(line).exits(0).says("1 trial:");
}

#[test]
fn equal_files_count_once_unless_their_results_differ() {
    for (script, count) in [("echo x=$(cat $1)", 2), ("echo x=$(basename $1)", 3)] {
        let sandbox = task("in", script);
        for (name, contents) in [("in/1", "7"), ("in/2", "7"), ("in/3", "8")] {
            sandbox.write(name, contents);
        }
        sandbox.run("run e.yaml").exits(0);
        assert_eq!(
            sandbox.run("compare results/e s s --json").json()["n"],
            count
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_set_is_not_held_in_memory() {
    let sandbox = task(
        "in",
        "grep VmHWM /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status | tr -dc 0-9 | sed s/^/x=/",
    );
    sandbox
        .shell("mkdir in; truncate -s 600M in/a; truncate -s 601M in/b")
        .exits(0);
    sandbox.write("in.zip", zip(&[("a", &vec![0; 150 << 20])]));
    sandbox.edit("e.yaml", "instances: in", "instances: [in, in.zip]");
    sandbox.run("run e.yaml").exits(0);
    let peaks_in_kib = sandbox.numbers("tasks", "score");
    assert!(peaks_in_kib.len() == 3 && peaks_in_kib.iter().all(|&peak| peak < 100_000.0));
}
