//! Puzzles with colours, harder sets, and answers without a proof.

use crate::sandbox::*;

/// `R` solves it only if the tiles may swap.
const LETTERS: &str = "_a_A#\n_###_\na__A#\r\n1";
const CROSSED: &str = "1 4\n....\n2\n0 0 0 3 7\n0 1 0 2 7\nR\n";

#[test]
fn both_forms_with_colours_are_solved_scored_played_and_verified() {
    let bot = project("examples/slider_bot.py");
    let sandbox = Sandbox::with(&format!(
        "slider:\n  dataset: levels\n  solvers:\n  - solver: [bfs, anytime]\n  \
         - {{ solver: external, command: 'python3 {}' }}\n  - {{ solver: python, function: 'f.py:solve' }}\n",
        bot.display()
    ));
    sandbox.write(
        "f.py",
        "def solve(puzzle):\n    return 'R' if puzzle.colours == [0, 0] else 'L'\n",
    );
    sandbox.write("levels/normal/1", LETTERS);
    sandbox.write("levels/advanced/1", CROSSED);
    sandbox.write("levels/README.md", "Two levels.");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("slider", "moves"), ["R"; 8]);
    sandbox.run("verify results/e").exits(0);
    sandbox
        .run("replay results/e bfs --puzzle advanced/1")
        .exits(0)
        .says("a*a*");
    sandbox
        .run("slider play levels/advanced/1 R")
        .says("Solved in 1 move");
    sandbox
        .run("slider solve levels -o levels/out.csv")
        .exits(0)
        .says("Proven shortest: 2.");
    assert_eq!(
        sandbox.read("levels/out.csv"),
        "filename,moves\nadvanced/1,R\nnormal/1,R\n"
    );
    assert_eq!(
        sandbox
            .run("slider score levels levels/out.csv --json")
            .exits(0)
            .json()["score"],
        2
    );
    sandbox
        .run("slider solve levels -o levels/normal/1")
        .exits(2)
        .says("is also the input");

    sandbox.write("levels/only.txt", PUZZLE);
    sandbox
        .run("slider solve levels")
        .exits(0)
        .says("Solved 1 of 1 puzzle");
}

#[test]
fn a_recipe_gives_the_same_puzzles_in_an_experiment_and_from_the_command() {
    let keys = "count: 12, seed: 4, size: [7, 9], density: 15%, tiles: [4, 6], colours: 2";
    let sandbox = Sandbox::with(&format!(
        "slider: {{ dataset: {{ generate: {{ {keys} }} }}, solvers: [{{ solver: greedy }}] }}"
    ));
    sandbox.run("run e.yaml").exits(0);
    for (column, allowed) in [("rows", [7.0, 9.0]), ("tiles", [4.0, 6.0])] {
        let values = sandbox.numbers("slider", column);
        assert!(
            values.iter().all(|value| allowed.contains(value))
                && allowed.iter().all(|each| values.contains(each))
        );
    }
    sandbox.run("slider generate p --count 12 --seed 4 --size 7,9 --density 0.15 --tiles 4,6 --colours 2").exits(0);
    assert!(sandbox.read("p/0001.txt").ends_with(" 1\n"));
    sandbox.write(
        "f.yaml",
        "slider: { dataset: p, solvers: [{ solver: greedy }] }",
    );
    sandbox
        .run("run f.yaml --results results/e")
        .says("12 stored, 0 left");

    sandbox
        .run("slider generate q --size 3 --tiles 9")
        .exits(2)
        .says("too few for 9 tiles");
    sandbox.edit("e.yaml", "15%", "15");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("e.yaml:1: a density is a share");
}

#[test]
fn where_no_proof_fits_solve_still_answers_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .run("slider generate p --count 1 --seed 2 --size 22 --density 0.25 --tiles 11")
        .exits(0);
    // Even on a busy machine the answer takes a tenth of this time, while a proof is far off.
    sandbox
        .run("slider solve p --seconds 5 -o out.csv")
        .exits(0)
        .says("Solved 1 of 1 puzzle")
        .says("moves, not proven shortest; at least ");
    sandbox.run("slider score p out.csv").exits(0);
    sandbox.run("slider solve p --seconds 0").exits(2);
}

#[test]
fn threads_that_share_a_puzzle_give_the_answer_of_one() {
    let sandbox = Sandbox::new();
    sandbox
        .run("slider generate p --count 2 --seed 3 --size 30 --tiles 7")
        .exits(0);
    let [alone, together] = [1, 5].map(|jobs| {
        let ran = sandbox.run(&format!("slider solve p --jobs {jobs}"));
        ran.exits(0).says("Proven shortest: 2.").stdout
    });
    assert_eq!(alone, together);
}
