use crate::sandbox::*;

/// Each behaviour first leaves a child and a grandchild in a session of its own, and notes their
/// numbers.
const PROGRAM: &str = r#"
import json, os, subprocess, sys, time

def behave(behaviour, has_behaved=[]):
    if has_behaved:
        return behaviour == "right"
    has_behaved.append(True)
    child = subprocess.Popen(["sleep", "600"])
    stray = subprocess.run("sleep 600 >/dev/null 2>&1 & echo $!", shell=True, start_new_session=sys.platform == "linux", stdout=subprocess.PIPE)
    with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "pids"), "a") as pids:
        pids.write(f"{os.getpid()} {child.pid} {int(stray.stdout)}\n")
    print("last words", file=sys.stderr, flush=True)
    if behaviour == "crash":
        os.abort()
    if behaviour == "hang":
        time.sleep(600)
    if behaviour == "flood":
        while True:
            print("U" * 99999, end="")
            print("noise " * 999, "last words", file=sys.stderr)
    if behaviour == "hungry":
        hoard = [b"x" * 20_000_000 + bytes(time.sleep(0.01) or 1) for _ in range(40)]
        time.sleep(600)
    return behaviour == "right"

def move(board, legal, behaviour):
    return legal[0] if behave(behaviour) else "L"

def solve(puzzle, behaviour):
    return "urd" if behave(behaviour) else "URL"

def main(behaviour, form):
    if form.startswith("jsonl"):
        for message in map(json.loads, sys.stdin):
            if message["type"] == "start":
                reply = {"ready": True}
            elif message["type"] == "move":
                reply = {"move": move(message["board"], message["legal"], behaviour)}
            else:
                reply = {"moves": solve(message["grid"], behaviour)}
            print(json.dumps(reply), flush=True)
        return
    is_right = behave(behaviour)
    if form == "puzzle":
        print(solve(None, behaviour))
    elif form == "output-txt":
        open("output.txt", "w").write("max_tile=512\r\nScore = 5,120\r\n" if is_right else "Score = lots")
    elif form == "task":
        print("length=3" if is_right else "length=lots")
    else:
        import bot2048
        for line in sys.stdin:
            print(next(iter(bot2048.values([int(tile) for tile in line.split()], 1))) if is_right else "L", flush=True)

if __name__ == "__main__":
    main(*sys.argv[1:])
"#;

fn sandbox_for(form: &str, entries: &[(&str, &str)]) -> Sandbox {
    let section = match form {
        "task" => "tasks:\n  runs: 1\n  objective: { minimize: length }",
        _ if form.ends_with("puzzle") => "slider:\n  dataset: p.txt",
        _ => "game2048:\n  runs: 1",
    };
    let entry = |(name, limits): &(&str, &str)| {
        let command = format!("solver: external, command: python3 program.py {name} {form}");
        let function = format!("solver: python, args: {{ behaviour: {name} }}, function");
        let keys = match form {
            "output-txt" => format!("{command}, protocol: output-txt"),
            "jsonl" | "jsonl-puzzle" => format!("{command}, protocol: jsonl"),
            "function" => format!("{function}: 'program.py:move'"),
            "function-puzzle" => format!("{function}: 'program.py:solve'"),
            _ => command,
        };
        format!("    - {{ name: {name}, {keys}, limits: {{ {limits} }} }}\n")
    };
    let sandbox = Sandbox::with(&format!(
        "{section}\n  solvers:\n{}",
        entries.iter().map(entry).collect::<String>()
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
    let lasts = protocol.starts_with("jsonl") || protocol.starts_with("function");
    let mut cases = vec![
        ("crash", "", "error", "SIGABRT"),
        ("flood", flood.0, flood.1, ""),
        (
            "hang",
            "seconds: 3",
            "time_limit",
            match protocol {
                "boards" => "flush",
                _ if lasts => "time ran out after 0 answers",
                _ => "had not exited",
            },
        ),
        (
            "hungry",
            "memory_mb: 100",
            "memory_limit",
            "more memory than",
        ),
        ("right", "", right, ""),
        ("wrong", "", "invalid", ""),
    ];
    cases.retain(|case| cfg!(target_os = "linux") || case.0 != "hungry");
    let sandbox = sandbox_for(
        protocol,
        &cases
            .iter()
            .map(|case| (case.0, case.1))
            .collect::<Vec<_>>(),
    );
    sandbox.run("run e.yaml").exits(1);
    let page = sandbox.read("report/e/index.html");
    for (row, (name, _, outcome, reason)) in sandbox.rows("results/e").iter().zip(&cases) {
        assert!(row["variant"].as_str().unwrap().starts_with(name), "{row}");
        assert_eq!(row["outcome"], *outcome, "{row}");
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
    assert!(sandbox.read("pids").lines().count() >= cases.len());
    assert_eq!(survivors(&sandbox), 0);
    // Only the errors are tried again.
    let errors = cases.iter().filter(|case| case.2 == "error").count();
    sandbox
        .run("run e.yaml --dry-run --reuse")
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
fn a_lasting_program_is_judged() {
    check_behaviours("jsonl", "finished", ("", "invalid"));
    check_behaviours("jsonl-puzzle", "solved", ("", "invalid"));
}

/// What a function prints is its log, so a flood only takes time.
#[test]
fn a_python_function_is_judged() {
    check_behaviours("function", "finished", ("seconds: 3", "time_limit"));
    check_behaviours("function-puzzle", "solved", ("seconds: 3", "time_limit"));
}

#[test]
fn a_tasks_program_is_judged() {
    check_behaviours("task", "finished", ("", "invalid"));
}

#[test]
fn nothing_outlives_an_interrupted_or_killed_run() {
    let forms = ["boards", "function", "task"];
    for (form, ending) in forms
        .into_iter()
        .flat_map(|form| [(form, Signal::INT), (form, Signal::KILL)])
    {
        let sandbox = sandbox_for(form, &[("hang", "seconds: 600")]);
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
