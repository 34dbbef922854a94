//! Time as the objective, answers, and what is kept of them.

use std::io::Write;

use serde_json::json;

use crate::sandbox::*;

/// Each instance holds the exit code of its right answer. Each solver is a line of shell.
pub fn competition(instances: usize, keys: &str, solvers: &[(&str, &str)]) -> Sandbox {
    let item = |(name, _): &(&str, &str)| format!("{{ name: {name}, command: 'sh {name}.sh' }}");
    let items: Vec<String> = solvers.iter().map(item).collect();
    let sandbox = Sandbox::with(&format!(
        "tasks:\n  instances: in/\n  objective: {{ minimize: seconds }}\n  limits: {{ seconds: 2 }}\n  \
         answers: {{ 10: SAT, 20: UNSAT }}\n  solvers: [{}]\n  {keys}",
        items.join(", ")
    ));
    for number in 0..instances {
        let code = 10 + 10 * (number % 2);
        sandbox.write(&format!("in/{number:02}.cnf"), format!("{number} {code}\n"));
    }
    for (name, line) in solvers {
        sandbox.write(&format!("{name}.sh"), format!("read number code\n{line}\n"));
    }
    sandbox
}

pub const RIGHT: &str = "echo v $number; exit $code";
pub const SLOW: &str = "sleep 0.1; exit $code";
const GUESS: &str = "echo guess; exit 10";

#[test]
fn par_counts_a_time_out_as_k_limits_and_the_virtual_best_picks_each_winner() {
    let hangs_on = |number| format!("[ $number = {number} ] && sleep 60; exit $code");
    let sandbox = competition(3, "", &[("a", &hangs_on(0)), ("b", &hangs_on(1))]);
    sandbox.edit("e.yaml", "seconds }", "seconds, par: 10 }");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("PAR-10")
        .says("a alone solves 1 instance")
        .never_says("arning");
    let scores = sandbox.column("tasks", "score");
    assert_eq!(
        sandbox.column("tasks", "answer")[..3],
        [json!(null), json!("UNSAT"), json!("SAT")]
    );
    assert_eq!(scores[1..3], sandbox.column("tasks", "seconds")[1..3]);

    let time = |row: usize| scores[row].as_f64().unwrap_or(20.0);
    let summary = &sandbox.summary()["tasks"];
    let mut ranking = summary["ranking"].as_array().unwrap().iter();
    let of_a = ranking.find(|own| own["variant"] == "a").unwrap();
    let is_near =
        |value: &serde_json::Value, sum: f64| (value.as_f64().unwrap() - sum / 3.0).abs() < 1e-9;
    assert!(
        is_near(&of_a["value"], (0..3).map(time).sum()) && of_a["failed"] == 1,
        "{summary}"
    );
    let quickest = (0..3).map(|row| time(row).min(time(row + 3))).sum();
    assert!(
        is_near(&summary["virtual_best"]["value"], quickest),
        "{summary}"
    );
    assert_eq!(summary["virtual_best"]["failed"], 0);
    assert!(
        sandbox
            .read("report/e/tasks-cactus.svg")
            .contains("virtual best")
    );
    assert!(
        sandbox
            .read("report/e/tasks-scatter.svg")
            .contains("00.cnf")
    );
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("Instances by variants")
    );
    sandbox
        .run("compare results/e a b --fail-if-worse")
        .exits(1)
        .says("01.cnf");
}

#[test]
fn the_cpu_limit_stops_a_busy_child_and_spares_a_sleeper() {
    let busy = "sh -c 'while :; do :; done'";
    let sandbox = competition(1, "", &[("busy", busy), ("idle", "sleep 0.6; exit 10")]);
    sandbox.edit("e.yaml", "minimize: seconds", "minimize: cpu_seconds");
    sandbox.edit("e.yaml", "seconds: 2", "cpu_seconds: 0.3");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(
        sandbox.column("tasks", "outcome"),
        ["time_limit", "finished"]
    );
    assert!(sandbox.numbers("tasks", "cpu_seconds")[0] < 30.0);
    assert_eq!(sandbox.summary()["tasks"]["ranking"][1]["value"], 0.6);
}

#[test]
#[cfg(target_os = "linux")]
fn peak_memory_is_the_programs_own_however_short_the_trial() {
    let sandbox = competition(1, "", &[("large", "exec ./hoard"), ("small", RIGHT)]);
    let source = "#include <string.h>\nchar hoard[10 << 20];
        int main() { memset(hoard, 1, sizeof hoard); return 10; }";
    sandbox.write("hoard.c", source);
    sandbox.shell("cc hoard.c -o hoard").exits(0);
    sandbox.run("run e.yaml").exits(0).says("Peak MiB");
    let peaks = sandbox.numbers("tasks", "peak_memory_mb");
    assert!(
        (10.0..13.0).contains(&peaks[0]) && peaks[1] < 7.0,
        "{peaks:?}"
    );
    let compare = "compare results/e large small --measure peak_memory_mb --json";
    assert!(sandbox.run(compare).exits(0).json()["mean_difference"].as_f64() < Some(0.0));
}

#[test]
fn under_reuse_a_raised_limit_plays_only_the_trials_that_reached_it() {
    let solver = "echo $number >> played.log; [ $number = 1 ] && sleep 1.5; exit $code";
    let sandbox = competition(3, "", &[("a", solver)]);
    sandbox.edit("e.yaml", "seconds: 2", "seconds: 1");
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "seconds: 1", "seconds: 30");
    sandbox.run("run e.yaml --dry-run").says("0 stored, 3 left");
    sandbox.write("played.log", "");
    sandbox
        .run("run e.yaml --reuse -j 1")
        .exits(0)
        .says("2 stored, 1 left");
    assert_eq!(sandbox.read("played.log"), "1\n");
    assert_eq!(sandbox.column("tasks", "outcome"), ["finished"; 3]);
    sandbox.run("verify results/e").exits(0);

    sandbox.edit("e.yaml", "seconds: 30", "seconds: 1.2");
    sandbox
        .run("run e.yaml --reuse")
        .exits(0)
        .says("2 stored, 1 left");
    assert_eq!(sandbox.column("tasks", "outcome")[1], "time_limit");
    sandbox.edit("e.yaml", "seconds: 1.2", "seconds: 1.2, memory_mb: 500");
    sandbox
        .run("run e.yaml --reuse --dry-run")
        .says("3 stored, 0 left");
}

#[test]
fn a_programs_own_seconds_do_not_count_and_it_is_told_so() {
    let sandbox = competition(1, "", &[("a", "echo seconds=1e-9; sleep 0.05; exit 10")]);
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("the time that the harness measures");
    assert!(sandbox.numbers("tasks", "score")[0] >= 0.05);
    assert_eq!(sandbox.numbers("tasks", "metric_claimed_seconds"), [1e-9]);
}

#[test]
fn an_exit_code_that_is_no_answer_says_so() {
    let sandbox = competition(1, "", &[("crashes", "exit 3"), ("unknown", "exit 0")]);
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("list it under `answers`");
    assert_eq!(sandbox.column("tasks", "outcome"), ["error", "gave_up"]);
}

#[test]
fn a_disagreement_decides_nothing_until_a_known_answer_disqualifies() {
    let sandbox = competition(8, "", &[("guess", GUESS), ("slow", SLOW)]);
    let ran = sandbox.run("run e.yaml").exits(0);
    assert!(
        ran.stdout
            .starts_with("Note: The answers of guess and slow disagree on 4 instances")
    );
    let page = sandbox.read("report/e/README.md");
    assert!(page.find("On 01.cnf, SAT comes from guess").unwrap() < page.find("PAR-2").unwrap());
    assert_eq!(sandbox.summary()["tasks"]["decided"], false);
    let verdict = || sandbox.run("compare results/e slow guess --json").json()["verdict"].clone();
    assert_eq!(verdict(), "untested");
    sandbox.run("answer results/e 01").exits(0).says("disagree");

    sandbox.write(
        "known.csv",
        "instance,answer\n00,sat\n01,unsat\n03,unknown\n",
    );
    sandbox.edit("e.yaml", "  limits", "  features: known.csv\n  limits");
    sandbox
        .run("run e.yaml --reuse")
        .exits(1)
        .says("15 stored, 1 left")
        .says("guess is disqualified");
    let summary = &sandbox.summary()["tasks"];
    assert_eq!(
        (&summary["best"], &summary["decided"]),
        (&json!("slow"), &json!(true))
    );
    assert_eq!(summary["ranking"][1]["value"], 4.0);
    assert_eq!(
        summary["virtual_best"]["value"],
        summary["ranking"][0]["value"]
    );
    assert_eq!(verdict(), "worse");
    sandbox
        .run("compare results/e slow guess --fail-if-worse")
        .exits(1)
        .says("B is disqualified");
    sandbox
        .run("answer results/e 03")
        .exits(0)
        .says("UNSAT")
        .never_says("guess");

    sandbox.edit("known.csv", "01,unsat", "01,");
    sandbox
        .run("run e.yaml --reuse")
        .exits(0)
        .never_says("disqualified");
}

#[test]
fn a_race_brings_back_those_that_a_disqualified_leader_had_dropped() {
    // Both quick ones go wrong after the first round, in which the slow one falls behind.
    let late = "echo >> $0.log; [ $(wc -l < $0.log) -gt 16 ] && echo wrong; exit $code";
    let keys = "until: { best_within: 0.1% }\n  check: sh check.sh {output}";
    let slow = "sleep 0.2; exit $code";
    let sandbox = competition(20, keys, &[("a", late), ("b", late), ("slow", slow)]);
    sandbox.write("check.sh", "! grep -q wrong $1");
    sandbox.run("run e.yaml -j 1").exits(1).says("slow is best");
    assert_eq!(sandbox.summary()["tasks"]["decided"], true);
}

#[test]
fn a_race_names_no_leader_while_the_answers_disagree() {
    let keys = "until: { best_within: 1% }";
    let sandbox = competition(20, keys, &[("guess", GUESS), ("slow", SLOW)]);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("tasks", "outcome").len(), 40);
    assert_eq!(sandbox.summary()["tasks"]["decided"], false);
}

#[test]
fn a_portfolio_is_done_when_it_exits_with_its_answer() {
    let portfolio = "sh -c 'while :; do :; done' & exit $code";
    let sandbox = competition(1, "", &[("a", portfolio)]);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("tasks", "answer"), ["SAT"]);
}

#[test]
fn compressed_instances_are_unpacked_on_request() {
    let sandbox = competition(0, "", &[("a", RIGHT)]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"0 10\n").unwrap();
    bzip.write_all(b"1 20\n").unwrap();
    sandbox.write("in/0.cnf.gz", gzip.finish().unwrap());
    sandbox.write("in/1.cnf.bz2", bzip.finish().unwrap());
    let xz = r#"import lzma; open("in/2.cnf.xz", "wb").write(lzma.compress(b"2 ") + lzma.compress(b"10\n"))"#;
    sandbox.shell(&format!("python3 -c '{xz}'")).exits(0);
    sandbox.write("in/3.cnf.xz", "not packed");
    sandbox.edit("e.yaml", "in/", "in/*");
    sandbox.run("run e.yaml");
    assert!(
        sandbox.column("tasks", "detail")[2]
            .as_str()
            .unwrap()
            .contains("unpack: true")
    );
    sandbox.edit("e.yaml", "  limits", "  unpack: true\n  limits");
    sandbox
        .run("run e.yaml --reuse")
        .exits(1)
        .says("cannot unpack");
    assert_eq!(
        sandbox.column("tasks", "answer")[..3],
        ["SAT", "UNSAT", "SAT"]
    );
}

#[test]
fn keys_that_make_no_sense_are_refused_with_their_line() {
    for (old, new, cause) in [
        (
            "minimize: seconds",
            "minimize: cost, par: 2",
            "e.yaml:3: `par` needs",
        ),
        (
            "minimize: seconds",
            "minimize: seconds, par: 0.5",
            "e.yaml:3:",
        ),
        ("10: SAT", "SAT: 10", "e.yaml:5: `SAT` is no exit code"),
        (
            "{ 10: SAT, 20: UNSAT }",
            "[10, 20]",
            "e.yaml:5: `answers` must say",
        ),
        (
            "  limits",
            "  anytime: true\n  limits",
            "e.yaml:4: `anytime` needs",
        ),
        (
            "  limits",
            "  group_by: size\n  limits",
            "e.yaml:4: there is no feature `size`",
        ),
        (
            "  limits",
            "  features: odd.csv\n  limits",
            "odd.csv:2: the answer `yes` is none",
        ),
        (
            "  limits",
            "  features: twice.csv\n  limits",
            "twice.csv:3: line 2 is about 00.cnf too",
        ),
        (
            "  limits",
            "  features: other.csv\n  limits",
            "no row names an instance",
        ),
    ] {
        let sandbox = competition(1, "", &[("a", RIGHT)]);
        sandbox.write("odd.csv", "instance,answer\n00.cnf,yes");
        sandbox.write("twice.csv", "instance,size\n00.cnf,1\n00,2");
        sandbox.write("other.csv", "instance,size\nx.cnf,1");
        sandbox.edit("e.yaml", old, new);
        sandbox.run("run e.yaml").exits(2).says(cause);
    }
}
