//! Processes that serve many games, and the clocks on start-up and moves.

use crate::sandbox::*;

const FIRST_LEGAL: &str = "
import os, time
with open('loads', 'a') as loads:
    loads.write('x')
";

fn with_bot(rest: &str, runs: u32, keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "game2048: {{ runs: {runs}, solvers: [{{ solver: python, function: 'bot.py:Bot', {keys} }}] }}"
    ));
    sandbox.write("bot.py", format!("{FIRST_LEGAL}{rest}"));
    sandbox
}

#[test]
fn a_bot_loads_once_unless_each_game_is_to_get_a_fresh_process() {
    // Up to two games are played again, each in a new process.
    for (keys, loads) in [("", 1..=3), ("fresh_process: true", 8..=10)] {
        let sandbox = with_bot("def Bot(board, legal): return legal[0]", 8, keys);
        sandbox.run("run e.yaml --jobs 1").exits(0);
        assert!(loads.contains(&sandbox.read("loads").len()));
    }
}

#[test]
fn more_bots_than_can_wait_still_load_once_each() {
    let sandbox = with_bot(
        "def Bot(board, legal, n): return legal[0]",
        3,
        "args: { n: { from: 1, to: 8 } }",
    );
    sandbox
        .shell("ulimit -n 64; \"$0\" run e.yaml --jobs 1")
        .exits(0);
    // One game of each may be played again.
    assert!((8..=16).contains(&sandbox.read("loads").len()));
}

#[test]
fn start_up_is_in_no_move_and_cpu_time_is_counted_game_by_game() {
    const BOT: &str = "
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
spin(1.5)
work = [0.4, 0, 0.4]
class Bot:
    def __init__(self): self.work = work.pop()
    def __call__(self, board, legal):
        spin(self.work)
        self.work = 0
        return legal[0]
";
    let sandbox = with_bot(BOT, 3, "");
    sandbox.run("run e.yaml --jobs 1").exits(0);
    let numbers = |name| sandbox.numbers("game2048", name);
    let cpu = numbers("cpu_seconds");
    assert!(numbers("startup_seconds")[0] > 1.0);
    assert!(numbers("slowest_move_seconds")[2] > 0.35);
    if cfg!(target_os = "linux") {
        let is_busy = |seconds: f64| (0.35..0.8).contains(&seconds);
        assert!(
            is_busy(cpu[0]) && cpu[1] < 0.2 && is_busy(cpu[2]),
            "{cpu:?}"
        );
    }
}

#[test]
fn a_slow_start_passes_the_move_clock_under_stdio_too() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, limits: { move_seconds: 1.5 }, solvers: [{ solver: external, command: sh slow.sh }] }",
    );
    sandbox.build_bot("LDRU");
    sandbox.write("slow.sh", "sleep 2; exec ./bot");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("game2048", "outcome"), ["finished"]);
    let [startup, seconds] =
        ["startup_seconds", "seconds"].map(|name| sandbox.numbers("game2048", name)[0]);
    assert!(startup > 1.9 && seconds < startup, "{startup} {seconds}");
}

#[test]
fn a_slow_move_ends_its_game_and_the_next_gets_a_new_process() {
    const BOT: &str = "
class Bot:
    moves = 0
    def __call__(self, board, legal):
        self.moves += 1
        if self.moves == 5 and os.path.getsize('loads') == 1:
            time.sleep(600)
        return legal[0]
";
    let sandbox = with_bot(BOT, 2, "limits: { move_seconds: 1 }");
    sandbox
        .run("run e.yaml --jobs 1")
        .exits(0)
        .says("move 5 took over `move_seconds`, 1");
    assert_eq!(
        sandbox.column("game2048", "outcome"),
        ["time_limit", "finished"]
    );
    assert_eq!(sandbox.column("game2048", "moves")[0], 4);
    assert!(sandbox.numbers("game2048", "slowest_move_seconds")[0] >= 1.0);
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("| Mean move | Slowest move |")
    );
    sandbox.run("verify results/e").exits(0);
}

#[test]
fn built_in_solvers_are_held_to_the_move_clock_and_play_the_same_games_under_it() {
    let sandbox = Sandbox::with("game2048: { runs: 3, solvers: [{ solver: dijkstra, depth: 6 }] }");
    sandbox.run("run e.yaml").exits(0);
    let scores = sandbox.column("game2048", "score");
    sandbox.edit(
        "e.yaml",
        "depth: 6",
        "depth: 6, limits: { move_seconds: 600 }",
    );
    sandbox.run("run e.yaml").exits(0).says("0 stored");
    assert_eq!(sandbox.column("game2048", "score"), scores);
    assert!(sandbox.numbers("game2048", "slowest_move_seconds")[0] > 0.0);
    sandbox.edit(
        "e.yaml",
        "depth: 6, limits: { move_seconds: 600",
        "depth: 10, limits: { move_seconds: 0.000001",
    );
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("game2048", "outcome"), ["time_limit"; 3]);
    sandbox.run("verify results/e").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_leak_from_earlier_games_fails_no_game() {
    const BOT: &str = "
hoard = []
class Bot:
    def __call__(self, board, legal):
        if self not in hoard:
            hoard.extend([self, b'x' * 90_000_000])
            time.sleep(0.5)
        return legal[0]
";
    let sandbox = with_bot(BOT, 3, "limits: { memory_mb: 150 }");
    sandbox.run("run e.yaml --jobs 1").exits(0);
    assert_eq!(sandbox.column("game2048", "outcome"), ["finished"; 3]);
}

#[test]
fn a_bot_that_never_gets_ready_is_not_started_for_every_game() {
    for (rest, keys, outcome, loads) in [
        (
            "time.sleep(600)",
            "limits: { startup_seconds: 3 }",
            "time_limit",
            "x",
        ),
        ("import absent", "", "error", "xxx"),
    ] {
        let sandbox = with_bot(rest, 6, keys);
        sandbox.run("run e.yaml --jobs 1");
        assert_eq!(sandbox.column("game2048", "outcome"), [outcome; 6]);
        assert_eq!(sandbox.read("loads"), loads);
    }
}

#[test]
fn any_language_can_last_and_may_exit_between_games() {
    const SCRIPT: &str = r#"
read start; echo "$start" >> starts; echo '{"ready": true}'
while read message; do
    case $message in *start*) exit ;; esac
    echo "$message" > last
    legal=${message#*legal\":[\"}
    echo "${legal%%\"*}"
done
"#;
    let sandbox = Sandbox::with(
        "game2048: { runs: 2, solvers: [{ solver: external, protocol: jsonl, command: bash bot.sh }] }",
    );
    sandbox.write("bot.sh", SCRIPT);
    sandbox.run("run e.yaml --jobs 1").exits(0);
    let parse = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let starts: Vec<_> = sandbox.read("starts").lines().map(parse).collect();
    assert!(starts[0]["type"] == "start" && starts[0]["seed"].as_u64().unwrap() < 1 << 31);
    assert_ne!(starts[0], starts[1]);
    let last = parse(&sandbox.read("last"));
    assert!(last["type"] == "move" && last["board"].as_array().unwrap().len() == 16);
    let told = last["score"].as_f64().unwrap();
    let scores = sandbox.numbers("game2048", "score");
    assert!(0.0 < told && scores.iter().any(|&reached| told <= reached));
}
