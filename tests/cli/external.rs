use crate::sandbox::*;

/// Each behaviour first leaves a child and a grandchild in a session of its own, and notes their
/// numbers.
const PROGRAM: &str = r#"
import os, subprocess, sys, time
behaviour, protocol, here = sys.argv[1], sys.argv[2], os.path.dirname(os.path.abspath(__file__))
child = subprocess.Popen(["sleep", "600"])
stray = subprocess.run("sleep 600 >/dev/null 2>&1 & echo $!", shell=True, start_new_session=sys.platform == "linux", stdout=subprocess.PIPE)
with open(os.path.join(here, "pids"), "a") as pids:
    pids.write(f"{os.getpid()} {child.pid} {int(stray.stdout)}\n")
print("last words", file=sys.stderr, flush=True)
if behaviour == "crash":
    os.abort()
if behaviour == "hang":
    time.sleep(600)
if behaviour == "flood":
    while True:
        print("U" * 9999, end="")
        print("noise " * 999, "last words", file=sys.stderr)
if behaviour == "hungry":
    hoard = [b"x" * 20_000_000 + bytes(time.sleep(0.01) or 1) for _ in range(40)]
    time.sleep(600)
if protocol == "puzzle":
    print("urd" if behaviour == "right" else "URL")
elif protocol == "output-txt":
    open("output.txt", "w").write("max_tile=512\r\nScore = 5,120\r\n" if behaviour == "right" else "Score = lots")
else:
    import bot2048
    for line in sys.stdin:
        print(next(iter(bot2048.values([int(tile) for tile in line.split()], 1))) if behaviour == "right" else "L", flush=True)
"#;

fn sandbox_for(protocol: &str, entries: &[(&str, &str)]) -> Sandbox {
    let (section, key) = match protocol {
        "puzzle" => ("slider:\n  dataset: p.txt", ""),
        "boards" => ("game2048:\n  runs: 1", ""),
        _ => ("game2048:\n  runs: 1", "protocol: output-txt, "),
    };
    let entry = |(name, limits): &(&str, &str)| {
        format!(
            "    - {{ solver: external, name: {name}, {key}command: python3 program.py {name} {protocol}, limits: {{ {limits} }} }}\n"
        )
    };
    let sandbox = Sandbox::with(&format!(
        "{section}\n  solvers:\n{}",
        String::from_iter(entries.iter().map(entry))
    ));
    sandbox.copy_in("examples", ".");
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("program.py", PROGRAM);
    sandbox
}

fn survivors(sandbox: &Sandbox) -> usize {
    let is_alive = |number: &&str| {
        let pid = rustix::process::Pid::from_raw(number.parse().unwrap()).unwrap();
        rustix::process::test_kill_process(pid).is_ok()
    };
    sandbox
        .read("pids")
        .split_whitespace()
        .filter(is_alive)
        .count()
}

fn check_behaviours(protocol: &str, right: &str, flood: (&str, &str)) {
    let mut cases = vec![
        ("crash", "", "error", "SIGABRT"),
        ("flood", flood.0, flood.1, ""),
        (
            "hang",
            "seconds: 3",
            "time_limit",
            if protocol == "boards" {
                "flush"
            } else {
                "had not exited"
            },
        ),
        (
            "hungry",
            "memory_mb: 100",
            "error",
            "memory limit of 100 MiB",
        ),
        ("right", "", right, ""),
        ("wrong", "", "invalid", ""),
    ];
    cases.retain(|case| cfg!(target_os = "linux") || case.0 != "hungry");
    let sandbox = sandbox_for(
        protocol,
        &Vec::from_iter(cases.iter().map(|case| (case.0, case.1))),
    );
    sandbox.run("run e.yaml").exits(1);
    let page = sandbox.read("report/e/index.html");
    for (row, (name, _, outcome, reason)) in sandbox.rows("results/e").iter().zip(&cases) {
        assert_eq!(
            (&row["variant"], &row["outcome"]),
            (&(*name).into(), &(*outcome).into()),
            "{row}"
        );
        assert!(row["expanded"].is_null());
        let Some(detail) = row["detail"].as_str() else {
            assert_eq!(*name, "right", "a failure has a reason");
            continue;
        };
        assert_ne!(*name, "right", "a success has none");
        assert!(
            detail.contains(reason) && page.contains(reason) && detail.len() < 3000,
            "{detail}"
        );
        assert!(
            detail.contains("last words") || *name == "flood",
            "{detail}"
        );
    }
    assert!(page.contains("last words"));
    assert_eq!(
        (sandbox.read("pids").lines().count(), survivors(&sandbox)),
        (cases.len(), 0)
    );
    // Only the errors are tried again.
    let errors = cases.iter().filter(|case| case.2 == "error").count();
    sandbox
        .run("run e.yaml --dry-run")
        .says(&format!(" {errors} left"));
}

#[test]
fn a_slider_program_is_judged() {
    check_behaviours("puzzle", "solved", ("", "invalid"));
}

#[test]
fn a_2048_bot_is_judged() {
    check_behaviours("boards", "finished", ("", "invalid"));
}

#[test]
fn a_program_that_plays_by_itself_is_judged() {
    check_behaviours("output-txt", "finished", ("seconds: 3", "time_limit"));
}

#[test]
fn nothing_outlives_an_interrupted_or_killed_run() {
    for ending in [Signal::INT, Signal::KILL] {
        let sandbox = sandbox_for("boards", &[("hang", "seconds: 600")]);
        let run = sandbox.start("run e.yaml");
        wait_until(|| {
            std::fs::read_to_string(sandbox.path("pids")).is_ok_and(|pids| pids.ends_with('\n'))
        });
        assert_eq!(survivors(&sandbox), 3);
        signal(run, ending);
        wait_until(|| survivors(&sandbox) == 0);
    }
}

#[test]
fn programs_that_seed_from_the_clock_start_in_different_seconds() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 3, solvers: [{ solver: external, protocol: output-txt, command: sh play.sh }] }",
    );
    sandbox.write(
        "play.sh",
        "echo \"Score = $(date +%s)\nmax_tile = 8\" > output.txt",
    );
    sandbox
        .run("run e.yaml --jobs 3")
        .exits(0)
        .says("self-reported");
    let scores = std::collections::HashSet::<u64>::from_iter(
        sandbox
            .results("results/e")
            .game2048()
            .iter()
            .map(|row| row.game.score),
    );
    assert_eq!(scores.len(), 3);
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("3 not checked: self-reported");
}

#[test]
fn a_program_gets_a_seed_of_its_own_and_equal_results_get_a_warning() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 4, solvers: [{ solver: external, protocol: output-txt, command: 'sh play.sh {seed}' }] }",
    );
    sandbox.write("play.sh", "echo \"Score = $1\nmax_tile = 8\" > output.txt");
    assert!(
        !sandbox
            .run("run e.yaml")
            .exits(0)
            .stdout
            .contains("equal results")
    );
    assert!(
        sandbox
            .results("results/e")
            .game2048()
            .iter()
            .all(|row| row.game.score != row.game.seed && row.game.score < 1 << 31)
    );
    sandbox.edit("play.sh", "$1", "64");
    sandbox.run("run e.yaml").exits(0).says("equal results");
}
