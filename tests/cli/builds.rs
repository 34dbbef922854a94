//! The keys `build` and `commit`.

use crate::sandbox::*;

pub const EXPERIMENT: &str = "tasks:
  runs: 40
  objective: { maximize: x }
  solvers:
    - name: s
      command: sh built.sh {seed}
      build: sh make.sh
";
const GIT: &str = "git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false \
    -c protocol.file.allow=always";

/// A repository whose solver is a line of shell, with a commit for each of `versions`.
pub fn repository(versions: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(EXPERIMENT);
    sandbox.write(".gitignore", ".cache\nresults\nreport\nbuilt.sh\n*.log\n");
    let log = sandbox.path("builds.log");
    sandbox.write(
        "make.sh",
        format!("echo >> {log:?}; sh -n s.sh && cp s.sh built.sh"),
    );
    git(&sandbox, "init -q -b main");
    for version in versions {
        commit(&sandbox, version);
    }
    sandbox
}

pub fn git(sandbox: &Sandbox, arguments: &str) -> String {
    let ran = sandbox.shell(&format!("{GIT} {arguments}")).exits(0);
    ran.stdout.trim().into()
}

pub fn commit(sandbox: &Sandbox, solver: &str) {
    sandbox.write("s.sh", solver);
    git(sandbox, "add -A");
    git(sandbox, "commit -q --allow-empty -m 'Change `it` | @all'");
}

pub fn builds(sandbox: &Sandbox) -> usize {
    sandbox.read("builds.log").len()
}

fn with_commits(sandbox: &Sandbox, commits: &str) {
    sandbox.write(
        "e.yaml",
        format!("{}      commit: {commits}\n", EXPERIMENT.replace("40", "1")),
    );
}

#[test]
fn a_build_runs_once_for_all_variants_and_its_failure_stops_the_run_with_its_output() {
    let sandbox = repository(&["echo x=1"]);
    sandbox.edit("e.yaml", "{seed}", "{a}\n      args: { a: [1, 2] }");
    sandbox.run("run e.yaml --runs 1").exits(0);
    assert_eq!(builds(&sandbox), 1);

    let before = sandbox.rows("results/e");
    sandbox.write("make.sh", "echo first; echo second >&2; exit 3");
    let ran = sandbox
        .run("run e.yaml")
        .exits(2)
        .says("e.yaml:8: the build `sh make.sh` failed");
    assert!(ran.stderr.ends_with("\nfirst\nsecond\n"), "{}", ran.stderr);
    assert_eq!(sandbox.rows("results/e"), before);
}

#[test]
fn each_commit_is_built_apart_and_once_and_the_repository_is_untouched() {
    let sandbox = repository(&["echo x=1", "echo x=2"]);
    with_commits(&sandbox, "[HEAD~1, main]");
    sandbox.write("s.sh", "echo x=3");
    git(&sandbox, "add s.sh");
    let own_files = || {
        let mut files = sandbox.snapshot();
        files.retain(|name, _| {
            name.starts_with(".git") || name.ends_with(".sh") && !name.contains('/')
        });
        files
    };
    let before = own_files();
    // As within a hook.
    let hooked = "GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index \"$0\" run e.yaml";
    sandbox.shell(hooked).exits(0);
    assert_eq!(own_files(), before);
    assert_eq!(
        sandbox.column("tasks", "variant"),
        ["s(commit=HEAD~1)", "s(commit=main)"]
    );
    assert_eq!(sandbox.numbers("tasks", "score"), [1.0, 2.0]);

    commit(&sandbox, "echo x=3");
    sandbox.run("run e.yaml").exits(0).says("1 stored, 1 left");
    assert_eq!(sandbox.numbers("tasks", "score"), [2.0, 3.0]);
    assert_eq!(builds(&sandbox), 3);
}

#[test]
fn the_cache_drops_what_was_used_longest_ago_but_never_what_is_in_use() {
    let sandbox = repository(&["echo x=1", "echo x=2", "echo x=3"]);
    sandbox.edit("make.sh", "echo", "head -c 700000 /dev/zero > large; echo");
    for version in ["echo x=4", "echo x=5", "echo x=6"] {
        commit(&sandbox, version);
    }
    let entries = || {
        sandbox
            .snapshot()
            .keys()
            .filter(|name| name.ends_with("/large"))
            .count()
    };
    for (commits, expected) in [("[HEAD~2, HEAD~1]", 2), ("HEAD", 1)] {
        with_commits(&sandbox, commits);
        sandbox
            .shell("HARNESS_CACHE_MB=1 \"$0\" run e.yaml")
            .exits(0);
        assert_eq!(entries(), expected);
    }
}

#[test]
fn a_submodule_is_at_the_commit_that_was_pinned() {
    let (library, sandbox) = (repository(&["echo x=1"]), repository(&[]));
    git(
        &sandbox,
        &format!("submodule -q add {:?} lib", library.path("")),
    );
    commit(&sandbox, ". ./lib/s.sh");
    commit(&library, "echo x=2");
    git(&sandbox, "submodule -q update --remote");
    commit(&sandbox, ". ./lib/s.sh");
    drop(library);
    with_commits(&sandbox, "[HEAD, HEAD~1]");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [2.0, 1.0]);
}

#[test]
fn a_commit_that_is_not_at_hand_gets_a_message_that_says_what_to_fetch() {
    let sandbox = repository(&["echo x=1", "echo x=2"]);
    with_commits(&sandbox, "[HEAD, HEAD~1]");
    commit(&sandbox, "echo x=3");
    git(&sandbox, "clone -q --depth 1 \"file://$PWD\" shallow");
    sandbox
        .run("run shallow/e.yaml")
        .exits(2)
        .says("e.yaml:8:")
        .says("git fetch --unshallow");
    sandbox.edit("shallow/e.yaml", ", HEAD~1", "");
    sandbox.run("run shallow/e.yaml").exits(0);
    with_commits(&sandbox, "--help");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("there is no commit `--help`");
}

#[test]
fn a_command_that_would_run_the_work_tree_at_every_commit_is_refused() {
    let sandbox = repository(&["echo x=1"]);
    with_commits(&sandbox, "HEAD");
    sandbox.edit("e.yaml", "built.sh", sandbox.path("s.sh").to_str().unwrap());
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("the work tree's at every commit");
    for (keys, cause) in [
        ("command: /bin/true".into(), "the same `/bin/true`"),
        ("command: /bin/sh /opt/s.sh".into(), "the same `/opt/s.sh`"),
        (
            format!(
                "command: sh s.sh\n      env: {{ LIB: {:?} }}",
                sandbox.path("")
            ),
            "`LIB` would lead",
        ),
    ] {
        with_commits(&sandbox, "HEAD");
        sandbox.edit("e.yaml", "command: sh built.sh {seed}", &keys);
        sandbox.run("run e.yaml").exits(2).says(cause);
    }
}

#[test]
fn a_build_that_installs_its_program_for_all_commits_is_refused() {
    let sandbox = repository(&["echo x=2", "echo x=1"]);
    let folder = tempfile::tempdir().unwrap();
    let bin = folder.path().display();
    let keys = format!(
        "command: solver\n      env: {{ PATH: '{bin}:/bin:/usr/bin' }}\n      build: install s.sh {bin}/solver"
    );
    sandbox.edit(
        "e.yaml",
        "command: sh built.sh {seed}\n      build: sh make.sh",
        &keys,
    );
    for _ in 0..2 {
        let gate = sandbox.run("gate e.yaml --base HEAD~1");
        gate.exits(2).says("the build writes solver (on the PATH)");
    }
}

#[test]
fn a_built_in_solver_plays_through_a_command() {
    let sandbox = Sandbox::with(&format!(
        "game2048: {{ runs: 2, solvers: [{{ solver: external, command: '{HARNESS} 2048 serve dijkstra(depth=2)' }}] }}
slider: {{ dataset: {{ generate: {{ count: 5 }} }}, solvers: [{{ solver: bfs }},
          {{ solver: external, command: '{HARNESS} slider serve bfs' }}] }}"
    ));
    sandbox.run("run e.yaml").exits(0).never_says("repeat");
    assert!(
        sandbox
            .numbers("game2048", "score")
            .iter()
            .all(|&score| score > 1000.0)
    );
    let moves = sandbox.column("slider", "moves");
    assert_eq!(moves[..5], moves[5..]);
}
