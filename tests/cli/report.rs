use crate::sandbox::*;

fn csv_rows(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// Every plot must be well-formed, and nothing anywhere may be a number gone wrong.
fn assert_sound(sandbox: &Sandbox) {
    for (name, bytes) in sandbox
        .snapshot()
        .iter()
        .filter(|(name, _)| name.starts_with("report/"))
    {
        let text = String::from_utf8_lossy(bytes);
        assert!(!text.contains("NaN") && !text.contains(" inf"), "{name}");
        if name.ends_with(".svg") {
            roxmltree::Document::parse(&text).unwrap();
        }
    }
}

#[test]
fn the_quick_sweep_reports_what_its_rows_hold() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run(&format!("run {:?}", project("experiments/quick.yaml")))
        .exits(0);
    assert!(ran.stdout.trim_end().ends_with("report/quick/index.html"));
    assert_sound(&sandbox);
    let results = sandbox.results("results/quick");

    let summary = csv_rows(&sandbox.read("report/quick/game2048.csv"));
    assert_eq!(summary.len(), 10);
    for line in summary {
        let scores = results
            .game2048()
            .iter()
            .filter(|row| *row.variant == line["variant"])
            .map(|row| row.game.score as f64);
        let scores: Vec<_> = scores.collect();
        let mean = scores.iter().sum::<f64>() / 50.0;
        let sd = (scores
            .iter()
            .map(|score| (score - mean).powi(2))
            .sum::<f64>()
            / 49.0)
            .sqrt();
        assert_eq!(line["runs"], "50");
        assert!((line["score_mean"].parse::<f64>().unwrap() - mean).abs() < 1e-6);
        assert!((line["score_sd"].parse::<f64>().unwrap() - sd).abs() < 1e-6);
    }

    sandbox.run("slider generate puzzles --count 50").exits(0);
    let summary = csv_rows(&sandbox.read("report/quick/slider.csv"));
    for line in &summary {
        let scored = sandbox.run(&format!(
            "slider score puzzles report/quick/submissions/{}.csv --json",
            line["variant"]
        ));
        assert_eq!(scored.json()["score"].to_string(), line["score"]);
    }
    let best = sandbox
        .run("slider score puzzles report/quick/submission.csv --json")
        .exits(0)
        .json();
    assert_eq!(best["score"].to_string(), summary[5]["score"]);

    let page = sandbox.read("report/quick/README.md");
    assert!(page.find("## Findings").unwrap() < page.find("## 2048").unwrap());
    assert!(page.contains("identical at depths 0 and 1") && page.contains("**Tile-Slider: "));
    for plot in [
        "depth-score-max",
        "depth-score-avg",
        "depth-score",
        "depth-time",
        "solved-time",
        "solution-lengths",
    ] {
        assert!(
            page.contains(&format!("({plot}.svg)"))
                && sandbox.path(&format!("report/quick/{plot}.svg")).exists()
        );
    }
}

#[test]
fn the_report_is_drawn_again_from_the_results_alone() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    std::fs::remove_file(sandbox.path("e.yaml")).unwrap();
    let before = sandbox.snapshot();
    std::fs::remove_dir_all(sandbox.path("report")).unwrap();
    sandbox.run("report results/e").exits(0);
    assert!(sandbox.snapshot() == before);
}

#[test]
fn one_run_of_one_variant_claims_nothing() {
    let sandbox = Sandbox::with("game2048: { runs: 1, solvers: [{ solver: dijkstra, depth: 0 }] }");
    sandbox.run("run e.yaml").exits(0);
    assert_sound(&sandbox);
    assert_eq!(
        csv_rows(&sandbox.read("report/e/game2048.csv"))[0]["score_sd"],
        ""
    );
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("is the only variant")
    );
    sandbox.edit("e.yaml", "depth: 0", "depth: [0, 3]");
    sandbox.run("run e.yaml").exits(0);
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("one game is too few")
    );
}

#[test]
fn unsolvable_and_solved_puzzles_are_reported() {
    let sandbox =
        Sandbox::with("slider: { dataset: p, solvers: [{ solver: [bfs, bidirectional] }] }");
    sandbox.write("p/never.txt", "1 3\n...\n1\n0 0 0 1\n");
    sandbox.run("run e.yaml").exits(0);
    assert_sound(&sandbox);
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("no puzzle was solved")
    );
    sandbox.write("p/home.txt", "1 1\n.\n1\n0 0 0 0\n");
    sandbox.run("run e.yaml").exits(0);
    assert_sound(&sandbox);
    let line = &csv_rows(&sandbox.read("report/e/slider.csv"))[1];
    assert_eq!(
        [&line["solved"], &line["unsolvable"], &line["score"]],
        ["1", "1", "1000000"]
    );
    assert_eq!(
        sandbox.read("report/e/submission.csv"),
        "filename,moves\nhome.txt,\nnever.txt,\n"
    );
}

#[test]
fn a_report_replaces_only_its_own_files() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.write("mine/README.md", "my notes");
    let before = sandbox.snapshot();
    sandbox
        .run("run e.yaml --report mine")
        .exits(2)
        .says("mine/README.md");
    assert!(sandbox.snapshot() == before);

    sandbox.write("report/e/notes.txt", "kept");
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "[bfs, greedy]", "bfs");
    sandbox.run("run e.yaml").exits(0);
    assert!(!sandbox.path("report/e/submissions/greedy.csv").exists());
    assert_eq!(sandbox.read("report/e/notes.txt"), "kept");
}

#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::with(
        "name: ../<script>x\n\
         game2048: { runs: 2, solvers: [{ solver: dijkstra, name: '<script>alert(1)</script>', depth: [0, 1] }] }\n\
         slider:\n  dataset: p\n  solvers:\n  - { solver: bfs, name: a|b }\n  - { solver: bfs, name: '=1+1' }\n  \
         - { solver: external, name: ../../up, command: sh -c 'echo \"<script>\" >&2; exit 1' }\n",
    );
    sandbox.write("p/<script>|=1+1.txt", PUZZLE);
    sandbox.run("run e.yaml").exits(1);
    assert_sound(&sandbox);
    let folder = "report/_..__script_x";
    for (name, bytes) in sandbox.snapshot() {
        let is_shown = [".html", ".svg", ".md"]
            .iter()
            .any(|ending| name.ends_with(ending));
        let scripts = String::from_utf8_lossy(&bytes).matches("<script").count();
        let own_scripts = usize::from(name.ends_with(".html"));
        assert!(
            !is_shown || name.starts_with(folder) && scripts == own_scripts,
            "{name}"
        );
    }
    assert!(
        sandbox
            .read(&format!("{folder}/README.md"))
            .contains("| a\\|b |")
    );
    assert_eq!(
        csv_rows(&sandbox.read(&format!("{folder}/slider.csv")))[1]["variant"],
        "'=1+1"
    );
    assert!(
        sandbox
            .path(&format!("{folder}/submissions/_.._.._up.csv"))
            .exists()
    );
}

#[test]
fn threads_and_instruction_sets_change_no_row() {
    let sandbox = Sandbox::with(
        &SMALL
            .replace("runs: 6", "runs: 40\n  seed: 9223372036854775768")
            .replace("[1, 2]", "[2, 4]"),
    );
    sandbox.run("run e.yaml --results one --jobs 1").exits(0);
    sandbox
        .shell("HARNESS_SIMD=portable \"$0\" run e.yaml --results many --jobs 7")
        .exits(0);
    assert_eq!(sandbox.rows("one"), sandbox.rows("many"));
    assert_eq!(
        sandbox.results("one").game2048()[39].game.seed,
        i64::MAX as u64
    );
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (name, trials) in [("sweep", "32,000 trials"), ("strength", "550 trials")] {
        sandbox
            .run(&format!(
                "run {:?} --dry-run",
                project(&format!("experiments/{name}.yaml"))
            ))
            .exits(0)
            .says(trials);
    }
    assert!(sandbox.snapshot().is_empty());
}
