//! The interactive programs, through a pseudo-terminal and through pipes.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use std::sync::{Arc, Mutex};

use harness::Direction;
use harness::game2048::Game;
use rustix::process::{Pid, ioctl_tiocsctty, kill_process, setsid};
use rustix::pty;
use rustix::termios::{LocalModes, tcgetattr};

use crate::sandbox::*;

const LEAVE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

struct Terminal {
    keys: File,
    device: File,
    shown: Arc<Mutex<Vec<u8>>>,
    child: Child,
}

impl Terminal {
    /// Starts the program, without reading what it shows.
    fn unwatched(command: &mut Command) -> Self {
        let mut options = File::options();
        options.read(true).write(true).custom_flags(libc::O_NOCTTY);
        let keys = options.open("/dev/ptmx").unwrap();
        pty::grantpt(&keys).unwrap();
        pty::unlockpt(&keys).unwrap();
        let name = pty::ptsname(&keys, Vec::new())
            .unwrap()
            .into_string()
            .unwrap();
        let device = options.open(name).unwrap();
        let take_terminal = || Ok(setsid().and_then(|_| ioctl_tiocsctty(rustix::stdio::stdin()))?);
        // SAFETY: the child makes only system calls.
        unsafe { command.pre_exec(take_terminal) };
        let end = || device.try_clone().unwrap();
        let child = command
            .env("TERM", "xterm")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        Self {
            keys,
            device,
            shown: Arc::default(),
            child,
        }
    }

    fn run(command: &mut Command) -> Self {
        let terminal = Self::unwatched(command);
        let mut screen = terminal.keys.try_clone().unwrap();
        let sink = Arc::clone(&terminal.shown);
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                sink.lock().unwrap().extend(&bytes[..count]);
            }
        });
        terminal
    }

    /// Types some keys, and returns all that is shown from then until `text` is.
    #[track_caller]
    fn expect(&mut self, keys: &str, text: &str) -> String {
        self.keys.write_all(keys.as_bytes()).unwrap();
        wait_until(|| String::from_utf8_lossy(&self.shown.lock().unwrap()).contains(text));
        String::from_utf8_lossy(&std::mem::take(&mut *self.shown.lock().unwrap())).into_owned()
    }

    fn is_raw(&self) -> bool {
        let modes = tcgetattr(&self.device).unwrap().local_modes;
        !modes.intersects(LocalModes::ICANON | LocalModes::ECHO)
    }

    #[track_caller]
    fn ends_restored(mut self, keys: &str, code: i32) {
        assert!(self.is_raw());
        self.expect(keys, LEAVE_SCREEN);
        assert_eq!(self.child.wait().unwrap().code(), Some(code));
        assert!(!self.is_raw());
    }
}

fn status_after(seed: u64, letters: &str) -> String {
    let mut game = Game::new(seed);
    for letter in letters.chars() {
        game.play(Direction::from_letter(letter).unwrap());
    }
    format!(
        "Score: {}   Moves: {}   Seed: {seed}",
        game.score(),
        game.moves()
    )
}

#[test]
fn the_game_is_played_with_three_sets_of_keys() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::run(sandbox.command(GAME, "--seed 5").env_remove("NO_COLOR"));
    assert!(terminal.expect("", "q: quit").contains("48;5;"));
    terminal.expect(
        "\x1b[D\x1b[B\x1b[C\x1b[Aasdwhjlk",
        &status_after(5, "LDRULDRULDRU"),
    );
    terminal.expect("q", "Quit? (y/n)");
    terminal.expect("nr", "Restart? (y/n)");
    terminal.expect("y", &status_after(6, ""));
    terminal.ends_restored("qy", 0);
}

#[test]
fn closing_the_terminal_ends_the_program() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::unwatched(&mut sandbox.command(GAME, "--seed 5"));
    wait_until(|| terminal.is_raw());
    // Time to draw the board and start waiting for a key.
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(terminal.keys);
    wait_until(|| terminal.child.try_wait().unwrap().is_some());
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let sandbox = Sandbox::new();
    for (args, keys, signal, code) in [
        ("", "\x03", None, 130),
        ("", "", Some(Signal::TERM), 130),
        ("ai max 2 slow", "\x03", None, 130),
        ("ai max 2 slow", "q", None, 0),
    ] {
        let mut terminal = Terminal::run(sandbox.command(GAME, args).env("NO_COLOR", "1"));
        assert!(!terminal.expect("", "q: quit").contains("48;5;"));
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&terminal.child), signal).unwrap();
            terminal.expect("", LEAVE_SCREEN);
            assert!(terminal.child.wait().unwrap().code() == Some(code) && !terminal.is_raw());
        } else {
            terminal.ends_restored(keys, code);
        }
    }
    assert!(sandbox.snapshot().is_empty());
}

#[test]
fn a_puzzle_is_played_with_undo() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", PUZZLE);
    let mut terminal = Terminal::run(&mut sandbox.command(HARNESS, "slider play p.txt"));
    terminal.expect("", "Not solved after 0 moves");
    terminal.expect("duwds", "Solved in 3 moves: URD");
    terminal.ends_restored("q", 0);
}

#[test]
fn without_a_terminal_moves_are_read_until_the_input_ends() {
    let sandbox = Sandbox::new();
    sandbox
        .shell("printf 'as\\r\\nd?w\\033[DUR' | \"$1\" --seed 5")
        .exits(0)
        .says(&status_after(5, "LDRULUR"));
    sandbox
        .shell("\"$1\" < /dev/null")
        .exits(0)
        .says("Moves: 0");
    sandbox
        .shell("yes wasd | \"$1\"")
        .exits(0)
        .says("Game over.");
}

#[test]
fn the_solver_plays_the_game_of_a_sweep() {
    let sandbox = Sandbox::with(
        "game2048: { seed: 40, runs: 3, solvers: [{ solver: dijkstra, depth: 4, propagation: avg }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("output.txt", "old\n".repeat(50));
    sandbox.shell("\"$1\" ai AVG 4 --seed 41").exits(0);
    let (results, output) = (sandbox.results("results/e"), sandbox.read("output.txt"));
    let row = &results.game2048()[1];
    let (names, values): (Vec<&str>, Vec<&str>) = output
        .lines()
        .map(|line| line.split_once(" = ").unwrap())
        .unzip();
    assert_eq!(
        names,
        [
            "MaxDepth",
            "Generated",
            "Expanded",
            "Expanded/Second",
            "Time",
            "max_tile",
            "Score"
        ]
    );
    let expected = [
        4,
        row.generated.unwrap(),
        row.expanded.unwrap(),
        row.game.max_tile,
        row.game.score,
    ];
    assert_eq!(
        [0, 1, 2, 5, 6].map(|line| values[line].parse::<u64>().unwrap()),
        expected
    );

    let first = sandbox.shell("\"$1\" ai max 1").exits(0).stdout;
    let seed = first
        .split("Seed: ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    sandbox
        .shell(&format!("\"$1\" ai max 1 --seed {seed}"))
        .says(first.split("MaxDepth").next().unwrap());
}

#[test]
fn a_replay_is_stepped_through_and_played() {
    let sandbox = Sandbox::with("game2048: { runs: 1, solvers: [{ solver: dijkstra, depth: 0 }] }");
    sandbox.run("run e.yaml").exits(0);
    let mut terminal =
        Terminal::run(&mut sandbox.command(HARNESS, "replay results/e dijkstra(depth=0) --seed 1"));
    terminal.expect("", "Move 1 of");
    terminal.expect("\x1b[C\x1b[C\x1b[B\x1b[D", "Move 52 of");
    terminal.expect("n", "chance of ending the game");
    terminal.expect("Ghh ", "The end");
    terminal.ends_restored("q", 0);
}

#[test]
fn a_long_run_shows_its_standings() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 4, objective: { minimize: x }, solvers: [{ name: mine, command: './p {seed}' }] }",
    );
    // The last trial lasts until the standings have been seen.
    sandbox.script(
        "p",
        "[ $1 = 3 ] && exit 1; while [ $1 = 4 -a ! -e go ]; do sleep 0.05; done; echo x=7",
    );
    let mut terminal = Terminal::run(&mut sandbox.command(HARNESS, "run e.yaml --jobs 1"));
    // A failure counts as ten times the median.
    terminal.expect("", "mine               3    28.0       1");
    sandbox.write("go", "");
    terminal.child.wait().unwrap();
}

#[test]
fn tiles_far_apart_on_a_tall_grid_all_stay_on_the_screen() {
    let sandbox = Sandbox::new();
    let grid = ".....\n".repeat(40);
    sandbox.write(
        "p.txt",
        format!("40 5\n{grid}3\n0 0 5 4\n20 1 25 3\n39 2 30 0\n"),
    );
    let mut command = sandbox.command(HARNESS, "slider play p.txt");
    let mut terminal = Terminal::run(command.env("NO_COLOR", "1"));
    let frame = terminal.expect("", "q: quit");
    assert!(frame.lines().count() <= 24, "{frame}");
    for row in ["a . . . .", ". b . . .", ". . c . .", "C . . . ."] {
        assert!(frame.contains(row), "{frame}");
    }
    terminal.ends_restored("qy", 0);
}
