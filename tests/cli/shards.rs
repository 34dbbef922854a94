use crate::resume::LONG;
use crate::sandbox::*;

#[test]
fn shards_at_once_give_the_rows_of_one_run_even_if_one_is_killed() {
    let sandbox = Sandbox::with(LONG);
    sandbox.run("run e.yaml --results whole").exits(0);
    for (folder, kills) in [("all", false), ("killed", true)] {
        let [first, second, third] = [1, 2, 3].map(|index| {
            sandbox.start(&format!("run e.yaml --results {folder} --shard {index}/3"))
        });
        wait_until(|| {
            sandbox
                .path(&format!("{folder}/journal/shard-2-of-3.log"))
                .exists()
        });
        if kills {
            signal(second, Signal::KILL);
        } else {
            finish(second).exits(0);
        }
        for shard in [first, third] {
            finish(shard).exits(0).says("350 trials");
        }
        let merged = sandbox
            .run(&format!("run e.yaml --results {folder}"))
            .exits(0);
        assert_eq!(merged.stderr.contains(" 0 left"), !kills);
        assert_eq!(sandbox.rows(folder), sandbox.rows("whole"));
    }
}

/// Runs each job at once, and logs how it was called.
const SBATCH: &str = r#"
script=$(cat)
echo "$*" >> "$LOG"
for task in $(echo "$script" | sed -n 's/^#SBATCH --array=//p' | tr , '\n' | sed 's/^\([0-9]*\)$/\1-\1/' | while IFS=- read -r a b; do seq "$a" "$b"; done); do
  echo "task $task" >> "$LOG"
  echo "$script" | (cd / && SLURM_ARRAY_TASK_ID=$task sh) >&2
done
echo "$script" | grep -q -e --array || echo "$script" | (cd / && sh) >&2
echo '77;cluster'
"#;

#[test]
fn submit_runs_the_missing_shards_and_then_the_merge() {
    const ODD: &str = "it's \"$(odd)\" `here`";
    let sandbox = Sandbox::with(SMALL);
    sandbox.write(&format!("{ODD}/e.yaml"), SMALL);
    sandbox.script("bin/sbatch", SBATCH);
    sandbox.run("run e.yaml --results whole").exits(0);
    let quoted = shlex::try_quote(ODD).unwrap();
    let common = format!("{quoted}/e.yaml --results {quoted}/rows --report {quoted}/report");
    sandbox
        .run(&format!("submit {common} --shards 4 --dry-run"))
        .exits(0)
        .says("#SBATCH --array=1-4\n");
    sandbox
        .shell(&format!("PATH=/nowhere \"$0\" submit {common} --shards 4"))
        .exits(1)
        .says("`sbatch` is not found");

    sandbox.run(&format!("run {common} --shard 2/4")).exits(0);
    let submit = format!(
        "LOG=$PWD/log PATH=$PWD/bin:$PATH \"$0\" submit {common} --shards 4 --wait -- --time=5"
    );
    sandbox.shell(&submit).exits(0).says("job array 77");
    let log = sandbox.read("log");
    assert!(
        log.contains("--time=5\ntask 1\ntask 3\ntask 4\n")
            && log.ends_with("--time=5 --dependency=afterany:77 --wait\n"),
        "{log}"
    );
    assert_eq!(sandbox.rows(&format!("{ODD}/rows")), sandbox.rows("whole"));
    assert!(sandbox.path(&format!("{ODD}/report/index.html")).exists());

    sandbox.write("log", "");
    sandbox.shell(&submit).exits(0);
    assert_eq!(sandbox.read("log").lines().count(), 1);
}

#[test]
fn a_merge_that_was_cancelled_while_it_waited_is_no_success() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    sandbox.script("bin/sbatch", "cat > /dev/null; echo 77");
    let submit = "PATH=$PWD/bin:$PATH \"$0\" submit e.yaml --shards 2 --wait";
    for line in [submit, &submit.replace("--wait", "-- --wait")] {
        sandbox.shell(line).exits(1).says("job 77, did not run");
    }
}

#[test]
fn the_array_is_throttled_and_stays_within_slurms_size() {
    let sandbox = Sandbox::with(SMALL);
    let submit = |flags: &str| {
        sandbox.shell(&format!(
            "PATH=$PWD/bin \"$0\" submit e.yaml --dry-run {flags}"
        ))
    };
    let scripts = submit("--shards 4 --retry -- --array=1-4%2")
        .exits(0)
        .stdout;
    assert_eq!(
        (
            scripts.matches("--array=1-4%2\n").count(),
            scripts.matches("--retry").count()
        ),
        (1, 2)
    );
    submit("--shards 1000").exits(0);
    submit("--shards 1001")
        .exits(2)
        .says("MaxArraySize is 1001");
    sandbox.script("bin/scontrol", "echo 'MaxArraySize            = 5000'");
    submit("--shards 1001").exits(0);
}
