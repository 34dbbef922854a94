use crate::sandbox::*;

const GAMES: &str = "game2048: { runs: 30,
    solvers: [{ solver: dijkstra, depth: [0, 2], propagation: [max, avg] }] }";

#[test]
fn games_are_paired_by_seed() {
    let sandbox = Sandbox::with(GAMES);
    sandbox.run("run e.yaml").exits(0);
    let (shallow, deep) = ("'dijkstra(depth=0)'", "'Dijkstra(spawn=sampled, depth=2)'");
    let json = sandbox
        .run(&format!(
            "compare results/e {shallow} {deep} --json --fail-if-worse"
        ))
        .exits(0)
        .json();
    let results = sandbox.results("results/e");
    let total = |label: &str| {
        results
            .game2048()
            .iter()
            .filter(|row| &*row.variant == label)
            .map(|row| row.game.score as f64)
            .sum::<f64>()
    };
    let gap = (total("dijkstra(depth=2,propagation=max)")
        - total("dijkstra(depth=0,propagation=max)"))
        / 30.0;
    let number = |key: &str| json[key].as_f64().unwrap();
    assert!((number("mean_difference") - gap).abs() < 1e-6);
    assert!(0.0 < number("ci_low") && number("ci_low") < gap && gap < number("ci_high"));
    assert!(number("p_value") < 1e-6);
    assert_eq!((&json["n"], &json["test"]), (&30.into(), &"paired".into()));

    sandbox
        .run(&format!("compare results/e {deep} {shallow}"))
        .exits(0)
        .says("B is worse than A");
    sandbox
        .run(&format!(
            "compare results/e {deep} {shallow} --fail-if-worse"
        ))
        .exits(1);
    sandbox
        .run(&format!(
            "compare results/e {shallow} {deep} --measure expanded --fail-if-worse"
        ))
        .exits(1)
        .says("node count");
    sandbox
        .run(&format!(
            "compare results/e {deep} 'dijkstra(depth=2,propagation=avg)'"
        ))
        .says("no clear difference")
        .says("is still possible; with more runs, the key “until");
    sandbox
        .run(&format!(
            "compare results/e {shallow} 'dijkstra(depth=0,propagation=avg)'"
        ))
        .says("0, 30, 0");
    sandbox
        .run(&format!("compare results/e {shallow} 'dijkstra(depth=5)'"))
        .exits(2)
        .says("no variant is `dijkstra(depth=5)`");
}

#[test]
fn other_seeds_get_welchs_test_and_other_limits_are_named() {
    let sandbox = Sandbox::with(GAMES);
    sandbox.run("run e.yaml --results old").exits(0);
    sandbox.edit(
        "e.yaml",
        "runs: 30",
        "runs: 20, seed: 29, limits: { seconds: 99 }",
    );
    sandbox.run("run e.yaml --results new").exits(0);
    let compare = "compare old 'dijkstra(depth=2)' 'dijkstra(depth=2)' --against new";
    sandbox
        .run(compare)
        .exits(0)
        .says("Welch's test")
        .says("30 and 20 games")
        .says("B has seconds: 99");
    sandbox
        .run(&format!("{compare} --fail-if-worse"))
        .exits(1)
        .says("lacks 28 games");
}

#[test]
fn puzzles_are_paired_by_contents_and_never_by_name() {
    let sandbox = Sandbox::with("slider: { dataset: p, solvers: [{ solver: bfs }] }");
    let puzzles = [PUZZLE, "1 2\n..\n1\n0 0 0 1\n"];
    for (folder, names) in [("old", ["a", "b"]), ("new", ["b", "a"])] {
        names
            .iter()
            .zip(puzzles)
            .for_each(|(name, text)| sandbox.write(&format!("p/{name}.txt"), text));
        sandbox
            .run(&format!("run e.yaml --results {folder}"))
            .exits(0);
    }
    let json = sandbox
        .run("compare old bfs bfs --against new --json --fail-if-worse")
        .exits(0)
        .json();
    assert_eq!((&json["ties"], &json["p_value"]), (&2.into(), &1.0.into()));
}

#[test]
fn the_gate_fails_longer_solutions_and_lost_puzzles() {
    let sandbox = Sandbox::with(
        "slider:\n  dataset: p\n  solvers:\n    - solver: bidirectional\n    - solver: external\n      name: bot\n      \
         command: sh bot.sh {pad} {lose}\n      args: { pad: [0, 2], lose: [never, 0003] }\n",
    );
    sandbox.run("slider generate p --count 8 --seed 4").exits(0);
    // Making the last move again changes nothing but the length.
    let solve = format!(
        "{HARNESS:?} slider solve $f | tail -n 1 | cut -d, -f2 | sed \"s/.\\$/&$([ $1 = 2 ] && echo '&&')/\""
    );
    sandbox.write(
        "bot.sh",
        format!("f=$(mktemp); cat > $f; cmp -s $f p/$2.txt || {solve}; rm $f"),
    );
    sandbox.run("run e.yaml").exits(1);
    let gate = |variant: &str| {
        sandbox.run(&format!(
            "compare results/e bidirectional 'bot({variant})' --fail-if-worse"
        ))
    };
    gate("lose=never,pad=0").exits(0);
    sandbox
        .run("compare results/e bidirectional 'bot(lose=never,pad=0)' --measure expanded --fail-if-worse")
        .exits(2)
        .says("nothing to test");
    gate("lose=never,pad=2")
        .exits(1)
        .says("significantly worse")
        .says("0, 0, 8");
    gate("lose=0003,pad=2")
        .exits(1)
        .says("significantly worse")
        .says("0003.txt");
    gate("lose=0003,pad=0")
        .exits(1)
        .says("1, 0 (exact McNemar test, p = 1.000");
}
