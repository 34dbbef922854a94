//! Tables that another tool has measured, and verdicts for each group of instances.

use harness::polars::df;
use serde_json::{Value, json};

use crate::sandbox::*;

const TABLE: &str =
    "variant,instance,seconds,conflicts\na,x,1.5,7\na,y,,\nb,x,1200.25,9\nb,y,3,1\n";
const IMPORT: &str = "import t.csv --results results/e --minimize seconds --limit 2000";

fn ranking(sandbox: &Sandbox, import: &str) -> Value {
    sandbox.run(import).exits(0);
    sandbox.run("report results/e").exits(0);
    sandbox.summary()["tasks"]["ranking"].clone()
}

fn with_table(contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", contents);
    sandbox
}

#[test]
fn a_table_gives_the_same_ranking_however_it_was_saved() {
    let expected = json!([
        { "variant": "b", "value": 601.625, "trials": 2, "failed": 0 },
        { "variant": "a", "value": 2000.75, "trials": 2, "failed": 1 },
    ]);
    let in_utf16 = |text: String| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let in_german = TABLE.replace(',', ";").replace('.', ",");
    for contents in [
        TABLE.into(),
        format!("\u{feff}{}\r\n,,,\r\n", TABLE.replace('\n', "\r\n")).into(),
        format!("sep=;\n{}", in_german.replace("1200", "1.200")).into(),
        in_utf16(format!("\u{feff}{}", TABLE.replace(',', "\t"))),
        TABLE
            .replace("variant,instance,seconds", "Variant, Instance, Seconds")
            .replace("1200.25", "\"1,200.25\"")
            .into(),
        TABLE.replace("y,,", "y,4000,").into(),
    ] {
        let sandbox = with_table(&contents);
        assert_eq!(
            ranking(&sandbox, IMPORT),
            expected,
            "{}",
            String::from_utf8_lossy(&contents)
        );
        assert_eq!(sandbox.column("tasks", "metric_conflicts")[2], 9.0);
        assert_eq!(
            sandbox.summary()["tasks"]["virtual_best"],
            json!({ "value": 2.25, "failed": 0 })
        );
    }
    let sandbox = Sandbox::new();
    let frame = df!(
        "variant" => ["a", "a", "b", "b"],
        "instance" => [1, 2, 1, 2],
        "seconds" => [1.5, f64::NAN, 1200.25, 3.0],
    );
    sandbox.save_frame("t.parquet", frame.unwrap());
    assert_eq!(
        ranking(&sandbox, &IMPORT.replace("csv", "parquet")),
        expected
    );
    sandbox.run("verify results/e").exits(0);
}

#[test]
fn a_table_that_could_be_misread_is_refused_and_nothing_is_written() {
    for (old, new, cause) in [
        (
            "y,,",
            "y,timeout,",
            "t.csv:3: `timeout` in the column `seconds` is no number",
        ),
        ("y,,", "y,-1,", "t.csv:3: `seconds` is below 0"),
        ("a,y", "a,x", "t.csv:3: line 2 has a on x too"),
        (
            "a,y,,\n",
            "",
            "rows of a are missing for 1 instance, such as y",
        ),
        ("a,y", ",y", "t.csv:3: `variant` is empty"),
        ("a,y", "a\u{1b}[2J,y", "t.csv:3: a name holds a control"),
        ("1.5,7", "1,5,7", "t.csv:2: this row has 5 cells"),
        ("seconds", "secnds", "did you mean `secnds`"),
        ("variant", "solver", "t.csv:1: no header found"),
        ("conflicts", "seed", ""),
    ] {
        let table = TABLE
            .replace(old, new)
            .replace("seed\na,x,1.5,7", "seed\na,x,1.5,-7");
        let sandbox = with_table(table);
        sandbox.run(IMPORT).exits(2).says(cause);
        assert!(!sandbox.path("results").exists());
    }
    let sandbox = with_table(TABLE);
    sandbox
        .run(&IMPORT.replace(" --limit 2000", ""))
        .exits(2)
        .says("t.csv:3: this trial failed");
    sandbox
        .run(&IMPORT.replace("seconds", "conflicts"))
        .exits(2)
        .says("--limit is for a time");
}

#[test]
fn a_time_in_another_unit_is_not_taken_for_seconds() {
    for (heading, code) in [
        ("wall", 0),
        ("runtime_s", 0),
        ("time_ms", 2),
        ("millisecs", 2),
    ] {
        let sandbox = with_table(TABLE.replace("seconds", heading));
        sandbox.run(&IMPORT.replace("seconds", heading)).exits(code);
    }
}

#[test]
fn a_time_out_keeps_its_value_only_if_that_cannot_be_a_time() {
    let import = "import t.csv --results results/e --minimize x";
    with_table("variant,instance,x,status\na,1,5,ok\nb,1,9,TIMEOUT\n")
        .run(import)
        .exits(2)
        .says("t.csv:3: this trial ran out of time, and has a value");
    let anytime = with_table("variant,instance,x,seconds,status\na,1,5,1,ok\nb,1,9,2,TIMEOUT\n");
    anytime.run(import).exits(0);
    assert_eq!(anytime.column("tasks", "outcome"), ["finished"; 2]);
}

#[test]
fn a_trial_that_the_table_calls_failed_is_not_solved_whatever_its_time() {
    let sandbox = with_table(
        "variant,instance,seconds,answer,status\na,1,1,SAT,ok\na,2,1,,\na,3,1,ERROR (9),\n\
         a,4,1,,OUT OF MEMORY\nb,1,1,,\nb,2,1,,crashed\nb,3,1,,Timeout\nb,4,1,,wrong\n",
    );
    sandbox.run(IMPORT).exits(0);
    let outcomes = sandbox.column("tasks", "outcome");
    assert_eq!(
        outcomes[..4],
        ["finished", "gave_up", "error", "memory_limit"]
    );
    assert_eq!(
        outcomes[4..],
        ["finished", "error", "time_limit", "invalid"]
    );
}

#[test]
fn the_gate_excuses_a_new_time_out_only_on_a_seed_that_was_slow_before() {
    for (times, code) in [([1500, 1, 2000, 1], 0), ([1500, 1, 1500, 2000], 1)] {
        let trials = ["a,x,1", "a,x,2", "b,x,1", "b,x,2"].into_iter().zip(times);
        let rows: String = trials
            .map(|(key, time)| format!("{key},{time}\n"))
            .collect();
        let ties = "a,y,1,1\nb,y,1,1\na,z,1,1\nb,z,1,1\n";
        let sandbox = with_table(format!("variant,instance,seed,seconds\n{rows}{ties}"));
        sandbox.run(IMPORT).exits(0);
        sandbox
            .run("compare results/e a b --fail-if-worse")
            .exits(code);
    }
}

#[test]
fn features_join_the_right_folder_and_a_stray_cell_is_named() {
    let sandbox = Sandbox::with(
        "tasks: { instances: sat/, objective: { minimize: x }, features: f.csv, group_by: size,
           solvers: [{ command: echo x=1 }] }",
    );
    sandbox.write("sat/1.cnf", "1");
    sandbox.write("sat/2.cnf", "2");
    sandbox.write(
        "f.csv",
        "instance,size,year,none\nsat/1.cnf,0.125,2020,\nunsat/1.cnf,?,2021,\nunsat/2.cnf,7,20x2,\n",
    );
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("no row for 1 instance, such as 2.cnf")
        .says("f.csv:4: `20x2` in the column `year`");
    assert!(sandbox.read("report/e/README.md").contains("| 0.125 "));
    sandbox.edit("e.yaml", "by: size", "by: none");
    sandbox.run("run e.yaml").exits(2).says("has no value");
}

#[test]
fn an_import_replaces_only_an_import_and_keeps_its_rows_aside() {
    let sandbox = with_table(TABLE);
    sandbox.run(IMPORT).exits(0);
    let by_conflicts = ranking(
        &sandbox,
        "import t.csv --results results/e --maximize conflicts",
    );
    assert_eq!(
        by_conflicts[0],
        json!({ "variant": "b", "value": 1.0, "trials": 2, "failed": 0 })
    );
    assert_eq!(sandbox.frame("results/e/aside/tasks.parquet").height(), 4);

    sandbox.write(
        "mine.yaml",
        "game2048: { runs: 1, solvers: [{ solver: dijkstra, depth: 0 }] }",
    );
    sandbox.run("run mine.yaml").exits(0);
    let before = sandbox.snapshot();
    sandbox
        .run(&IMPORT.replace("results/e", "results/mine"))
        .exits(2)
        .says("choose another --results");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_solver_that_wins_on_large_instances_and_loses_on_small_ones_is_described_so() {
    let (mut table, mut features) = (
        String::from("variant,instance,cost\n"),
        String::from("Instance;Size;Best known\n"),
    );
    for size in 1..=24 {
        let gain = f64::from(size).sqrt() + 5.0;
        let new = if size > 12 {
            200.0 - 1.1 * gain
        } else {
            200.0 + gain
        };
        table += &format!("old,{size}.tsp,200\nnew,{size}.tsp,{new}\n");
        features += &format!("{size};{size};160,0\n");
    }
    let sandbox = with_table(table);
    sandbox.write("f.csv", features);
    let import =
        "import t.csv --results results/e --minimize cost --features f.csv --group-by size";
    sandbox.run(import).exits(0);
    let sentence =
        "better than old where Size is large (13 to 24), and worse where it is small (1 to 12)";
    sandbox
        .run("report results/e")
        .exits(0)
        .says(sentence)
        .says("25.00%");
    sandbox.run("report results/e --brief").exits(0);
    assert!(sandbox.read("report/e/README.md").contains(sentence));

    let compare = |flags| sandbox.run(&format!("compare results/e old new {flags}"));
    let json = compare("--by size --json").exits(0).json();
    let verdicts = [&json, &json["groups"][0], &json["groups"][1]].map(|own| &own["verdict"]);
    assert_eq!(verdicts, ["no_clear_difference", "worse", "better"]);
    compare("--fail-if-worse").exits(0);
    compare("--fail-if-worse --by size")
        .exits(1)
        .says("where Size is 1 to 12");
    compare("--fail-if-worse --by size --margin 10%").exits(0);
    compare("--by sise").exits(2).says("did you mean `Size`");
}
