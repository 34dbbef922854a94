//! The machine's trouble is not the solver's fault.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, kill_process};

use crate::sandbox::*;

fn with_bot(keys: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "slider: {{ dataset: p.txt, solvers: [{{ solver: external, command: sh bot.sh, {keys} }}] }}"
    ));
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("bot.sh", script);
    sandbox
}

fn self_playing(command: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "game2048: {{ runs: 1, solvers: [{{ solver: external, protocol: output-txt, {command} }}] }}"
    ));
    sandbox.script(
        "game",
        "printf 'Score = 64\\nmax_tile = 16' > output.txt; true",
    );
    sandbox
}

/// Waits for the program to leave its number in the file `pid`.
fn program_of(sandbox: &Sandbox) -> Pid {
    let read = || {
        std::fs::read_to_string(sandbox.path("pid"))
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    wait_until(|| read().is_some());
    Pid::from_raw(read().unwrap()).unwrap()
}

#[test]
fn a_signal_that_reaches_the_program_first_leaves_no_row() {
    for last_words in ["", "echo URDD;"] {
        let script = format!("trap '{last_words} exit 0' TERM; echo $$ > pid; sleep 600 & wait");
        let sandbox = with_bot("", &script);
        sandbox.write("more/a.txt", PUZZLE);
        sandbox.write("more/b.txt", "1 2\n..\n1\n0 0 0 1\n");
        sandbox.edit("e.yaml", "p.txt", "more");
        let run = sandbox.start("run e.yaml --jobs 1");
        kill_process(program_of(&sandbox), Signal::TERM).unwrap();
        std::thread::sleep(Duration::from_millis(30));
        signal(run, Signal::TERM).exits(130);
        sandbox.run("run e.yaml --dry-run").says("0 stored");
    }
}

#[test]
fn a_signal_to_the_programs_long_before_the_harness_leaves_no_lasting_row() {
    let sandbox = with_bot("", "kill $PPID; sleep 0.1");
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("told to stop by a signal");
    sandbox.run("run e.yaml --dry-run").says("0 stored");
}

#[test]
fn a_trial_that_a_suspension_outlasted_is_begun_again() {
    let sandbox = with_bot(
        "limits: { seconds: 1.5 }",
        "echo $$ > pid; sleep 0.5; echo URD",
    );
    let run = sandbox.start("run e.yaml");
    let tree = [Pid::from_child(&run), program_of(&sandbox)];
    for signal in [Signal::STOP, Signal::CONT] {
        for process in tree {
            let _ = kill_process(process, signal);
        }
        std::thread::sleep(Duration::from_secs(2) * u32::from(signal == Signal::STOP));
    }
    finish(run).exits(0);
    assert_eq!(sandbox.rows("results/e")[0]["outcome"], "solved");
}

#[test]
fn many_jobs_stay_within_the_limit_on_open_files() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 60, solvers: [{ solver: external, command: sh bot.sh }] }",
    );
    sandbox.write("bot.sh", "sleep 0.05; exec ./bot");
    sandbox.build_bot("LDRU");
    sandbox
        .shell("ulimit -n 100; exec \"$0\" run e.yaml --jobs 60")
        .exits(0);
}

#[test]
fn no_room_for_temporary_files_leaves_no_lasting_row() {
    let sandbox = self_playing("command: sh play.sh");
    sandbox.write(
        "play.sh",
        "head -c 50000 /dev/zero > big && printf 'Score=4\\nmax_tile=4' > output.txt; true",
    );
    sandbox
        .shell("ulimit -f 40; exec \"$0\" run e.yaml --shard 1/1")
        .exits(1)
        .says("cannot write to");
    sandbox.run("run e.yaml").exits(0).says("0 stored, 1 left");
}

#[test]
fn what_a_killed_run_left_goes_at_the_next() {
    let sandbox = self_playing("command: sh play.sh");
    sandbox.write(
        "play.sh",
        "echo $$ > $(dirname $0)/pid; $MOOD; $(dirname $0)/game",
    );
    sandbox.write("tmp/someone-elses", "");
    let harness = |mood: &str| {
        let mut command = sandbox.command(HARNESS, "run e.yaml");
        command.env("TMPDIR", sandbox.path("tmp")).env("MOOD", mood);
        command
    };
    let run = harness("sleep 600")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    program_of(&sandbox);
    signal(run, Signal::KILL);
    let staged = [
        "results/e/.staged-a",
        "results/e/aside/.staged-b",
        "report/e/submissions/.staged-c",
    ];
    for name in staged {
        sandbox.write(name, "");
    }
    let in_tmp = || std::fs::read_dir(sandbox.path("tmp")).unwrap().count();
    assert_eq!(in_tmp(), 2);
    Ran::from(harness("true").output().unwrap()).exits(0);
    assert_eq!(in_tmp(), 1);
    assert!(!staged.iter().any(|name| sandbox.path(name).exists()));
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_processes_share_counts_once() {
    let sandbox = with_bot("limits: { memory_mb: 200 }", "exec python3 bot.py");
    sandbox.write(
        "bot.py",
        "import multiprocessing, time\ntable = b'x' * 100_000_000\n\
         with multiprocessing.get_context('fork').Pool(4) as pool:\n    pool.map(time.sleep, [0.5] * 4)\n\
         print('URD')",
    );
    sandbox.run("run e.yaml").exits(0);
}

#[test]
fn a_program_in_a_scratch_folder_finds_its_files_or_is_told_how() {
    self_playing("command: \"sh -c './game > /dev/null'\"")
        .run("run e.yaml")
        .exits(0);

    let sandbox = self_playing("command: \"sh -c 'cat moves > log && ./game'\"");
    sandbox.write("moves", "read");
    sandbox.write("log", "mine");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.read("log"), "mine");

    let sandbox = self_playing("command: sh run.sh");
    sandbox.write("run.sh", "./game");
    let ran = sandbox.run("run e.yaml").exits(1);
    ran.says("those that `inputs` lists");
    sandbox.edit("e.yaml", "run.sh", "run.sh, inputs: game");
    sandbox.run("run e.yaml").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_cannot_run_here_is_named_for_what_it_is() {
    let sandbox = with_bot("", "");
    sandbox.edit("e.yaml", "sh bot.sh", "./bot");
    sandbox.script("bot", "");
    for (contents, code, cause) in [
        (&b"\xcf\xfa\xed\xfe\x0c\0\0\x01"[..], 1, "or system"),
        (
            b"\x7fELF\x02\x01\x01\0\0\0\0\0",
            1,
            "built for another processor",
        ),
        (b"#!/opt/absent/python\n", 2, "needs `/opt/absent/python`"),
        (b"echo URD\n", 0, "1 trial"),
    ] {
        sandbox.write("bot", contents);
        sandbox.run("run e.yaml").exits(code).says(cause);
    }
}

#[test]
fn an_experiment_that_is_slow_to_load_says_so() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkfifo e.yaml").exits(0);
    let notes = std::fs::File::create(sandbox.path("notes")).unwrap();
    let mut command = sandbox.command(HARNESS, "run e.yaml --dry-run");
    let run = command
        .stdout(Stdio::piped())
        .stderr(notes)
        .spawn()
        .unwrap();
    wait_until(|| sandbox.read("notes").starts_with("Reading, generating"));
    std::fs::write(
        sandbox.path("e.yaml"),
        "game2048: { runs: 3, solvers: [{ solver: dijkstra }] }",
    )
    .unwrap();
    finish(run).exits(0).says("3 left");
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_that_is_under_way_is_no_leftover_where_locks_need_a_writer() {
    const NFS_LOCKS: &str = "
        #include <errno.h>
        #include <fcntl.h>
        #include <sys/file.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int flock(int file, int how) {
            if ((how & LOCK_EX) && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY)
                return errno = EBADF, -1;
            return syscall(SYS_flock, file, how);
        }";
    let sandbox = Sandbox::new();
    sandbox.write("nfs.c", NFS_LOCKS);
    sandbox.write(".staged-left", "");
    let saving = std::fs::File::create(sandbox.path(".staged-saving")).unwrap();
    saving.lock().unwrap();
    sandbox.shell("cc -shared -fPIC nfs.c -o nfs.so").exits(0);
    sandbox
        .shell("LD_PRELOAD=./nfs.so \"$0\" 2048 train --games 1 --output w")
        .exits(0);
    let exists = |name| sandbox.path(name).exists();
    assert!(exists(".staged-saving") && !exists(".staged-left"));
}
