//! Limits judge the program, not the machine, and a program runs as it would from a shell.
#![cfg(target_os = "linux")]

use harness::{Experiment, Outcome, RunOptions, Solvers};

use crate::sandbox::*;

fn task(runs: usize, keys: &str, command: &str) -> Sandbox {
    Sandbox::with(&format!(
        "tasks: {{ runs: {runs}, objective: {{ minimize: x }},
           solvers: [{{ command: '{command} {{seed}}', {keys} }}] }}"
    ))
}

fn python(runs: usize, keys: &str, source: &str) -> Sandbox {
    let sandbox = task(runs, keys, "python3 s.py");
    sandbox.write("s.py", format!("{source}\nprint('x=1')"));
    sandbox
}

#[test]
fn a_trial_that_lacked_a_core_is_played_again_alone() {
    let spin = "import time\nwhile time.process_time() < 0.3: pass";
    let sandbox = python(8, "limits: { seconds: 1 }", spin);
    let on_one_core = "taskset -c $(grep -oP 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status)";
    sandbox
        .shell(&format!("{on_one_core} \"$0\" run e.yaml --jobs 8"))
        .exits(0);
    assert_eq!(sandbox.column("tasks", "outcome"), ["finished"; 8]);
}

#[test]
fn a_program_that_is_too_slow_with_a_core_of_its_own_still_runs_out_of_time() {
    let spin = "import time\nwhile time.process_time() < 1.5: pass";
    let sandbox = python(4, "limits: { seconds: 0.5 }", spin);
    sandbox.run("run e.yaml --jobs 4").exits(0);
    assert_eq!(sandbox.column("tasks", "outcome"), ["time_limit"; 4]);
}

#[test]
fn without_a_limit_a_program_may_hold_gigabytes() {
    let sandbox = python(
        1,
        "",
        "import time\nhoard = b'x' * (1200 << 20)\ntime.sleep(0.2)",
    );
    sandbox.run("run e.yaml").exits(0);
}

#[test]
fn passing_the_memory_limit_is_a_lasting_result_however_briefly_and_under_any_name() {
    let sandbox = task(2, "limits: { memory_mb: 20 }", "./решатель_2048");
    let source = "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>
        char hoard[24 << 20];
        int main(int n, char **words) {
            memset(hoard, 1, sizeof hoard);
            if (*words[1] == '2') sleep(600);
            puts(\"x=1\");
        }";
    sandbox.write("s.c", source);
    sandbox.shell("cc s.c -o решатель_2048").exits(0);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("tasks", "outcome"), ["memory_limit"; 2]);
    let run = |flags| sandbox.run(&format!("run e.yaml --reuse {flags}"));
    run("").says("Reusing 2 memory_limit rows").says(" 0 left");
    run("--retry --dry-run").says(" 2 left");
}

#[test]
fn a_child_that_is_being_started_does_not_double_the_count() {
    const SOURCE: &str = "
import subprocess
hoard = b'x' * (200 << 20)
for _ in range(400): subprocess.run('true')";
    let sandbox = python(1, "limits: { memory_mb: 300 }", SOURCE);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("tasks", "outcome"), ["finished"]);
}

#[test]
fn a_mapped_file_counts_the_same_at_any_number_of_jobs() {
    const SOURCE: &str = "
import mmap, os, time
is_child = os.fork() == 0
own = b'x' * (40 << 20)
table = mmap.mmap(os.open('table', os.O_RDONLY), 0, prot=mmap.PROT_READ)
time.sleep(0.3)
sum(table[at] for at in range(0, len(table), 4096))
time.sleep(1)
os._exit(0) if is_child else os.wait()";
    let sandbox = python(4, "limits: { memory_mb: 170 }", SOURCE);
    sandbox.write("table", vec![1; 100 << 20]);
    for jobs in [1, 4] {
        sandbox.run(&format!("run e.yaml --jobs {jobs}")).exits(0);
        assert_eq!(sandbox.column("tasks", "outcome"), ["memory_limit"; 4]);
    }
}

#[test]
fn an_orphan_is_reaped_and_its_last_words_are_read() {
    let sandbox = task(2, "limits: { seconds: 20 }", "sh s.sh");
    sandbox.write(
        "s.sh",
        "(sleep 0.1 & echo $! > pid$1); while kill -0 $(cat pid$1); do sleep 0.02; done
         echo x=900; (sleep 0.3; echo x=12) &",
    );
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [12.0; 2]);
}

#[test]
fn a_killed_bot_leaves_no_shared_memory() {
    const SOURCE: &str = "
import time
from multiprocessing import shared_memory
block = shared_memory.SharedMemory(create=True, size=1000)
open('name', 'w').write(block.name)
time.sleep(600)";
    let sandbox = python(1, "limits: { seconds: 2 }", SOURCE);
    sandbox.run("run e.yaml").exits(0);
    assert!(
        !std::path::Path::new("/dev/shm")
            .join(sandbox.read("name"))
            .exists()
    );
}

#[test]
fn a_program_inherits_no_filter_and_no_ignored_signal_from_the_harness() {
    let sandbox = task(1, "", "sh s.sh");
    let show = "grep -E '^(Seccomp|NoNewPrivs|SigIgn|SigBlk)' /proc/self/status";
    sandbox.write("s.sh", format!("{show} > seen; echo x=1"));
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.read("seen"), sandbox.shell(show).stdout);
}

#[test]
fn a_library_users_memory_is_not_the_programs() {
    let hoard = std::hint::black_box(vec![1u8; 300 << 20]);
    let sandbox = task(3, "limits: { memory_mb: 100, seconds: 2 }", "sh s.sh");
    sandbox.write(
        "s.sh",
        "case $1 in 2) exec tail /dev/zero;; 3) sleep 600 & echo $! > pid; wait;; esac; echo x=1",
    );
    let mut options = RunOptions::default();
    options.results = Some(sandbox.path("rows"));
    let experiment = Experiment::load(sandbox.path("e.yaml"), &Solvers::built_in()).unwrap();
    let results = experiment.run(&options).unwrap();
    let outcomes: Vec<_> = results.tasks().iter().map(|row| row.outcome).collect();
    assert_eq!(
        outcomes,
        [Outcome::Finished, Outcome::MemoryLimit, Outcome::TimeLimit]
    );
    let child = format!("/proc/{}/exe", sandbox.read("pid").trim());
    assert!(!std::path::Path::new(&child).exists());
    drop(hoard);
}
