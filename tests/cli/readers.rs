//! Reports put the reader's own solver first, and serve who opens them.

use std::collections::HashMap;

use crate::sandbox::*;

fn csv_rows(text: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// A bot that wastes two moves on one puzzle and fails on the other, beside `bfs`.
fn with_slider_bot() -> Sandbox {
    let sandbox = Sandbox::with(
        "slider: { dataset: p, penalty: 500, solvers: [{ solver: bfs }, { solver: python, name: mine, function: 'b.py:solve' }] }",
    );
    sandbox.write("p/open.txt", "3 3\n...\n...\n...\n1\n0 0 2 2\n");
    sandbox.write("p/other.txt", PUZZLE);
    sandbox.write(
        "b.py",
        "def solve(puzzle):\n    return 'DURD' if puzzle.rows == 3 else None\n",
    );
    sandbox
}

#[test]
fn a_weak_bot_has_the_headline_the_replays_and_a_marked_row() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 12, solvers: [{ solver: dijkstra, depth: [2, 3, 4, 5] }, { solver: python, name: mine, function: 'b.py:f' }] }",
    );
    sandbox.write("b.py", "def f(board, legal):\n    return legal[0]\n");
    sandbox.run("run e.yaml").exits(0).says(">  mine");
    let page = sandbox.read("report/e/README.md");
    let first = |start: &str| page.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(first("- **").starts_with("- **mine ranks 5th of 5 variants."));
    assert_eq!(first("### Replays"), "### Replays of mine");
    assert!(first("| ▶").starts_with("| ▶ | mine |"));
    assert!(
        sandbox
            .read("report/e/game2048-scatter.svg")
            .contains("mine")
    );

    let pasted = first("  <pre>harness")
        .trim()
        .replace("<pre>harness", "")
        .replace("</pre>", "");
    sandbox.run(&pasted).exits(0).says("mine, seed");
}

#[test]
fn a_slider_author_sees_what_each_puzzle_cost_and_hands_in_their_own_solutions() {
    let sandbox = with_slider_bot();
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(
        sandbox.read("report/e/submission.csv"),
        "filename,moves\nopen.txt,DURD\nother.txt,\n"
    );
    assert_eq!(
        sandbox.read("report/e/tables/where-mine-loses-its-score.csv"),
        "Puzzle,Points lost,Share,Its moves,Shortest,Leaves the shortest at,Outcome\n\
         other.txt,491,97.6%,–,3,–,gave_up\n\
         open.txt,12,2.4%,4,2,move 2: U in place of R,solved\n"
    );
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("It solves 1 of 2 puzzles, and 0 are proven"),
        "{page}"
    );
    let replay = sandbox
        .run("replay results/e mine --puzzle open.txt --json")
        .json();
    assert_eq!(replay["departure"]["move"], 2);
}

#[test]
fn slider_solve_takes_a_bot() {
    let sandbox = with_slider_bot();
    for flags in ["", "--seconds 9"] {
        let ran = sandbox.run(&format!("slider solve p --solver b.py:solve {flags}"));
        assert_eq!(
            ran.exits(0).stdout,
            "filename,moves\nopen.txt,DURD\nother.txt,\n"
        );
    }
}

#[test]
fn a_printed_grid_is_the_same_puzzle() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", PUZZLE);
    let printed = sandbox.run("slider play p.txt URD").exits(0).stdout;
    let grid: Vec<&str> = printed.lines().skip(1).take(4).collect();
    sandbox.write("saved.txt", grid.join("\n"));
    assert_eq!(sandbox.run("slider play saved.txt URD").stdout, printed);
}

#[test]
fn the_stage_at_which_games_are_lost_counts_every_game() {
    let sandbox =
        Sandbox::with("game2048: { runs: 200, solvers: [{ solver: dijkstra, depth: 2 }] }");
    sandbox.run("run e.yaml").exits(0);
    let tiles = sandbox.numbers("game2048", "max_tile");
    let reached = tiles.iter().filter(|&&tile| tile >= 512.0).count();
    let lost = tiles.iter().filter(|&&tile| tile == 512.0).count();
    let share = 100.0 * lost as f64 / reached as f64;
    let table = csv_rows(&sandbox.read("report/e/tables/game2048-stages.csv"));
    assert_eq!(table[0]["512"], format!("{share:.0}% of {reached}"));
}

#[test]
fn the_brief_report_has_the_assignments_table_and_plots_and_removes_no_file() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml --runs 9").exits(0);
    assert_eq!(sandbox.results("results/e").game2048().len(), 4 * 9);
    let before = sandbox.snapshot();
    sandbox.run("report results/e --brief").exits(0);
    assert!(before.keys().all(|name| sandbox.path(name).exists()));

    let page = sandbox.read("report/e/README.md");
    assert_eq!(page.matches(".svg)\n").count(), 2, "{page}");
    assert!(page.contains("Max or avg, for dijkstra") && page.contains("From depth 1 to 2"));
    let full = csv_rows(&sandbox.read("report/e/tables/game2048.csv"));
    let deep_avg = full
        .iter()
        .find(|row| row["Variant"] == "dijkstra(depth=2,propagation=avg)");
    let brief = csv_rows(&sandbox.read("report/e/tables/game2048-depths.csv"));
    assert_eq!(brief[1]["Score SD (avg)"], deep_avg.unwrap()["Score SD"]);

    let grid = |name: &str| {
        let svg = sandbox.read(&format!("report/e/depth-score-{name}.svg"));
        svg.lines()
            .filter(|line| line.contains("#E2E5E9"))
            .collect::<String>()
    };
    assert!(!grid("max").is_empty() && grid("max") == grid("avg"));
}

#[test]
fn runs_that_nothing_can_take_are_refused() {
    let sandbox = with_slider_bot();
    sandbox.run("run e.yaml --runs 3").exits(2).says("--runs");
    sandbox.run("eval --help").exits(0).never_says("tasks");
}

#[test]
fn every_link_leads_to_a_file_and_a_fixed_depth_gets_no_plot() {
    let sandbox = Sandbox::with(&SMALL.replace("[1, 2]", "2"));
    sandbox.run("run e.yaml").exits(0);
    let page = sandbox.read("report/e/index.html");
    let (body, _) = page.split_once("<script>").unwrap();
    let (_, body) = body.split_once("<body>").unwrap();
    let links = body.split("class=\"file\" href=\"").skip(1);
    let files: Vec<&str> = links.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(
        files
            .iter()
            .all(|file| sandbox.path(&format!("report/e/{file}")).is_file())
    );
    let linked = |ending: &str| files.iter().filter(|file| file.ends_with(ending)).count();
    assert_eq!(linked(".csv"), body.matches("<table>").count());
    assert_eq!(linked(".svg"), body.matches("class=\"plot\"").count());
    assert!(!body.contains('`') && !body.contains("depth-score"));
}

#[test]
fn the_brief_report_takes_no_crash_for_a_score() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 3, solvers: [{ solver: python, function: 'b.py:f', args: { depth: [1, 2, 3] } }] }",
    );
    sandbox.write(
        "b.py",
        "def f(board, legal, depth):\n    assert depth < 3\n    return legal[0]\n",
    );
    sandbox.run("run e.yaml").exits(1);
    sandbox.run("report results/e --brief").exits(0);
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("From depth 1 to 2,") && page.contains("| 3 | 3 | – | – |"),
        "{page}"
    );
}

#[test]
fn long_labels_stay_apart_in_a_plot() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 2, objective: { minimize: x }, solvers: [{ name: simulated_annealing, command: 'echo x={middle} a={alpha_is_long} z={zeta_is_long}', args: { alpha_is_long: [one_long_value], middle: [1, 2], zeta_is_long: [one_long_value] } }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    let plot = sandbox.read("report/e/tasks-ranking.svg");
    assert!(plot.contains("(middle=1)") && plot.contains("(middle=2)"));
}
