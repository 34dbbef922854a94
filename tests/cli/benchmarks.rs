//! `harness bench-report`, on results that are made up.

use serde_json::json;

use crate::sandbox::*;

fn report(sandbox: &Sandbox, args: &str) -> Ran {
    sandbox.shell(&format!(
        "CRITERION_HOME=measured \"$0\" bench-report {args}"
    ))
}

fn save(sandbox: &Sandbox, name: &str, run: &str, nanoseconds: f64) {
    let ends = json!({ "lower_bound": 0.98 * nanoseconds, "upper_bound": 1.02 * nanoseconds });
    let estimates = json!({ "mean": { "point_estimate": nanoseconds, "confidence_interval": ends }, "slope": null });
    let described = json!({ "group_id": "<group>", "function_id": name, "value_str": null, "throughput": { "Elements": 500 } });
    let folder = format!("measured/group/{name}/{run}");
    sandbox.write(&format!("{folder}/estimates.json"), estimates.to_string());
    sandbox.write(&format!("{folder}/benchmark.json"), described.to_string());
}

/// As the suite does it, beside the newest result and its copies.
fn note(sandbox: &Sandbox, name: &str, score: f64, yardstick_seconds: f64) {
    let (series, setting) = name.split_once('-').unwrap_or((name, ""));
    let notes = harness::internal::Notes {
        series: series.into(),
        setting: setting.into(),
        quality: Some(harness::internal::Quality::of_scores(&[score])),
        commit: "abc1234".into(),
        yardstick_seconds,
        ..Default::default()
    };
    notes
        .save(&sandbox.path("measured"), "<group>", name)
        .unwrap();
}

#[test]
fn a_slower_machine_is_no_regression_but_slower_code_on_it_is() {
    let sandbox = Sandbox::new();
    for run in ["new", "main"] {
        save(&sandbox, "a", run, 1000.0);
    }
    note(&sandbox, "a", 1.0, 1e-5);
    for (nanoseconds, yardstick, code) in [
        (1500.0, 1.3e-5, 0),
        (1010.0, 0.7e-5, 0),
        (1500.0, 1e-5, 1),
        (2600.0, 1.3e-5, 1),
    ] {
        save(&sandbox, "a", "new", nanoseconds);
        note(&sandbox, "a", 1.0, yardstick);
        report(&sandbox, "--baseline main").exits(code);
    }
}

#[test]
fn variants_stand_side_by_side_and_the_unbeaten_are_marked() {
    let sandbox = Sandbox::new();
    for (name, nanoseconds, score) in [
        ("max-1", 100.0, 10.0),
        ("avg-1", 110.0, 10.0),
        ("max-2", 500.0, 20.0),
        ("avg-2", 400.0, 30.0),
    ] {
        save(&sandbox, name, "new", nanoseconds);
        note(&sandbox, name, score, 1e-5);
    }
    report(&sandbox, "").exits(0);
    let page = sandbox.read("report/bench/README.md");
    let marked = page
        .lines()
        .filter_map(|line| line.strip_prefix("| ▶ | ")?.get(..5));
    assert_eq!(marked.collect::<Vec<_>>(), ["max-1", "avg-2"]);
    assert!(
        page.contains("| 2 | 400 ns | 30.0 | 500 ns | 20.0 |"),
        "{page}"
    );
    assert!(page.contains("Commit: abc1234."));
}

#[test]
fn the_benchmark_report_fails_only_on_a_clear_regression() {
    let sandbox = Sandbox::new();
    let report = |args: &str| report(&sandbox, args);
    report("").exits(2).says("run `cargo bench`");
    let save = |name: &str, run: &str, nanoseconds: f64| save(&sandbox, name, run, nanoseconds);
    [
        ("slow", "new", 4000.0),
        ("quick", "new", 1000.0),
        ("quick", "main", 950.0),
    ]
    .into_iter()
    .for_each(|(name, run, time)| save(name, run, time));
    report("--baseline main")
        .exits(0)
        .says("500 M")
        .says("no clear change");
    assert!(
        sandbox
            .read("report/bench/README.md")
            .contains("| 4.00× (3.84 to 4.16) |")
    );
    assert!(!sandbox.read("report/bench/index.html").contains("<group>"));
    save("quick", "main", 700.0);
    report("--baseline main").exits(1).says("regression");
    report("--baseline other")
        .exits(2)
        .says("--save-baseline other");
    report("--baseline base").exits(2).says("with itself");
    save("quick", "main", 1000.0);
    report("--baseline main")
        .exits(2)
        .says("is the baseline `main` itself");

    sandbox.write("Cargo.toml", "[workspace]");
    sandbox.write(".cargo/config.toml", "build.target-dir = 'built'");
    let moved = "mkdir built; mv measured built/criterion; unset CARGO_TARGET_DIR CRITERION_HOME";
    sandbox
        .shell(&format!("{moved}; \"$0\" bench-report"))
        .exits(0)
        .says("500 M");
}
