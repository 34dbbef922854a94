//! What a report says first, its plots of any parameter, and what it offers a paper.

use crate::sandbox::*;

fn page_of(experiment: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::with(experiment);
    sandbox.run("run e.yaml").says("Report: ");
    let page = sandbox.read("report/e/README.md");
    (sandbox, page)
}

fn answer(page: &str) -> &str {
    page.lines().find(|line| line.starts_with("- **")).unwrap()
}

#[test]
fn close_variants_are_called_identical_equal_or_inseparable() {
    let dijkstra = |keys: &str| page_of(&format!("game2048: {{ {keys} }}")).1;
    let both = "solver: dijkstra, propagation: [max, avg]";
    let page = dijkstra(&format!("runs: 20, solvers: [{{ {both}, depth: 1 }}]"));
    assert!(answer(&page).contains("are identical"), "{page}");
    let page = dijkstra(&format!("runs: 200, solvers: [{{ {both}, depth: 2 }}]"));
    assert!(answer(&page).contains("are equal within ±"), "{page}");
    let page = dijkstra(&format!("runs: 3, solvers: [{{ {both}, depth: [2, 3] }}]"));
    assert!(
        answer(&page).contains("3 games cannot separate these 4 variants"),
        "{page}"
    );
    let page = dijkstra(&format!("runs: 20, solvers: [{{ {both}, depth: [1, 3] }}]"));
    assert!(page.contains("2048: 2 variants are identical"), "{page}");
}

#[test]
fn to_solve_clearly_fewer_is_worse_whatever_the_lengths_and_the_penalty() {
    let (sandbox, page) = page_of(
        "slider:\n  dataset: { generate: { count: 80 } }\n  penalty: 0\n  solvers:\n  \
         - { solver: greedy }\n  - { solver: bfs, limits: { states: 3000 } }\n",
    );
    assert!(answer(&page).contains("greedy is best"), "{page}");
    assert!(answer(&page).contains("Their limits differ"), "{page}");
    assert!(page.contains("would reward giving up"), "{page}");
    let comparison = sandbox.run("compare results/e greedy bfs --json").json();
    assert!(comparison["ci_low"].as_f64().unwrap() > 0.0);
    assert_eq!(comparison["verdict"], "worse");
    assert_eq!(sandbox.summary()["slider"]["best"], "greedy");

    let failed = sandbox
        .column("slider", "outcome")
        .into_iter()
        .filter(|outcome| outcome != "solved");
    assert_eq!(
        sandbox.read("report/e/failures.csv").lines().count(),
        1 + failed.count()
    );
}

#[test]
fn a_proof_that_there_is_no_solution_is_no_failure() {
    let sandbox = Sandbox::with("slider: { dataset: p, solvers: [{ solver: bfs }] }");
    sandbox.write("p/never.txt", "1 3\n...\n1\n0 0 0 1\n");
    sandbox.write("p/easy.txt", PUZZLE);
    sandbox.run("run e.yaml").exits(0).says("Proven unsolvable");
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("| bfs | 1,000,009 | 2 | 0 | 1 | 1 |") && !page.contains("## Failures"),
        "{page}"
    );
}

#[test]
fn swept_numbers_get_plots_and_failures_are_grouped_by_cause() {
    let sandbox = Sandbox::with(
        "tasks:\n  runs: 8\n  objective: { maximize: s }\n  solvers:\n  \
         - { command: './p {a} {b} {seed}', args: { a: [1, 2, 3], b: [10, 20], word: [x] } }\n",
    );
    sandbox.script(
        "p",
        "[ $1$2 = 110 -a $3 -gt 2 ] && exit $(($3 % 2 + 3))\necho s=$(($1 * $2 + $3))",
    );
    sandbox.run("run e.yaml").exits(1);
    for (plot, text) in [
        ("a-score", "Mean s, by a"),
        ("b-time", "Mean time"),
        ("a-b-heat", "64.5"),
    ] {
        assert!(
            sandbox
                .read(&format!("report/e/tasks-{plot}.svg"))
                .contains(text),
            "{plot}"
        );
    }
    let page = sandbox.read("report/e/README.md");
    assert!(page.contains("| 3 | seed 3, seed 5 and seed 7 |"), "{page}");
    assert!(page.contains("| 61.0 (seed 1) | 62.0 (seed 2) |"), "{page}");
    assert!(sandbox.path("report/e/tasks-scatter.svg").exists());
}

#[test]
fn an_experiment_sets_titles_and_names_for_plots_and_latex() {
    let (sandbox, page) = page_of(
        "report:\n  title: My paper\n  titles: { depth-score: Deeper is better, dept-time: x }\n  \
         names:\n    dijkstra(propagation=avg): a_b & 50%\n\
         game2048: { runs: 3, solvers: [{ solver: dijkstra, propagation: [max, avg], depth: [1, 2] }] }",
    );
    assert!(page.starts_with("# My paper\n"));
    let plot = sandbox.read("report/e/depth-score.svg");
    assert!(plot.contains("Deeper is better") && plot.contains("a_b &amp; 50%"));
    assert!(
        sandbox
            .read("report/e/game2048.tex")
            .contains(r"a\_b \& 50\%(depth=2) & ")
    );
    sandbox
        .run("report results/e")
        .says("did you mean `depth-time`?");
    sandbox.edit("e.yaml", "(propagation=avg):", "(propagation=mean):");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("e.yaml:5: no variant is");
}

#[test]
fn an_unfinished_run_is_reported_as_partial_and_without_stale_rows() {
    let sandbox = Sandbox::with(
        "tasks:\n  runs: 4\n  objective: { maximize: s }\n  solvers:\n  \
         - { name: kept, command: 'echo s={seed}', reuse: true }\n  - { name: edited, command: './p {seed}' }\n",
    );
    sandbox.script("p", "echo s=100");
    sandbox.run("run e.yaml --shard 1/2").exits(0);
    sandbox
        .run("report results/e")
        .exits(0)
        .says("has stored 4 of its 8 trials");
    assert!(
        sandbox
            .read("report/e/README.md")
            .starts_with("# e (partial)")
    );
    assert_eq!(sandbox.summary()["tasks"]["decided"], false);
    sandbox.run("run e.yaml").exits(0).never_says("partial");

    sandbox.script("p", "echo s=200");
    sandbox.run("run e.yaml --shard 1/2").exits(0);
    sandbox
        .run("report results/e")
        .exits(0)
        .says("has stored 6 of its 8 trials");
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("| kept | 2.50 | 0.446 to 4.55 | 4 |")
            && page.contains("| edited | 200 | 200 to 200 | 2 |"),
        "{page}"
    );
}

#[test]
fn a_finding_says_what_it_rests_on() {
    let (_, page) = page_of(
        "game2048: { runs: 60, until: { best_within: 1% }, solvers: [{ solver: dijkstra, depth: [0, 2], order: [layered, best-first] }] }",
    );
    assert!(answer(&page).contains("order=layered) leads"), "{page}");
    assert!(
        answer(&page).contains("score of dijkstra(depth=2,order=layered) is"),
        "{page}"
    );

    let sandbox = Sandbox::with(
        "tasks: { instances: cases, objective: { minimize: s }, solvers: [{ command: './p {kind}', args: { kind: [frail, sound] } }] }",
    );
    for number in 1..=10 {
        sandbox.write(&format!("cases/{number}"), format!("{number}\n"));
    }
    sandbox.script("p", "read n; [ $1 = frail -a $n -gt 7 ] && exit 1\n[ $1$n = frail1 ] && echo s=0.9 || echo s=$n");
    sandbox.run("run e.yaml --shard 1/2");
    sandbox.run("report results/e").exits(0).says("provisional");
    sandbox.run("run e.yaml").exits(1);
    assert_eq!(sandbox.summary()["tasks"]["best"], "external(kind=sound)");
}

#[test]
fn names_that_a_reader_or_a_command_could_mistake_are_refused_or_guarded() {
    let sandbox = Sandbox::with(
        "slider: { dataset: p, solvers: [{ solver: bfs, name: -a }, { solver: greedy }] }\n",
    );
    sandbox.write("p/-x.txt", PUZZLE);
    sandbox.run("run e.yaml").exits(0);
    let page = sandbox.read("report/e/README.md");
    let (_, command) = page.split_once("<pre>harness replay results/e").unwrap();
    sandbox
        .run(&format!(
            "replay results/e {}",
            command.split("</pre>").next().unwrap()
        ))
        .exits(0);
    for (names, message) in [
        ("{ -a: A, greedy: A }", "both be shown as `A`"),
        ("{ greedy: '' }", "is empty"),
    ] {
        sandbox.write(
            "f.yaml",
            sandbox.read("e.yaml") + &format!("report: {{ names: {names} }}"),
        );
        sandbox
            .run("run f.yaml")
            .exits(2)
            .says("f.yaml:2")
            .says(message);
    }
}
