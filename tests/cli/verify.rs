use serde_json::Value;

use crate::sandbox::*;

/// Runs the experiment, changing the first row that `edit` accepts on its way into the tables. The
/// journal passes for one of format 1, which has no checksums, so only a replay can tell.
fn tampered(experiment: &str, edit: impl Fn(&mut Value) -> bool) -> Sandbox {
    const JOURNAL: &str = "results/e/journal/shard-1-of-1.log";
    let sandbox = Sandbox::with(experiment);
    sandbox.copy_in("examples", ".");
    sandbox.run("run e.yaml --shard 1/1").exits(0);
    let journal = sandbox.read(JOURNAL);
    let rows = journal
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter(|(tag, _)| ["game2048", "slider"].contains(tag));
    let (old, mut new) = rows
        .map(|(_, json)| (json, serde_json::from_str(json).unwrap()))
        .find_map(|(json, mut row)| edit(&mut row).then_some((json, row)))
        .unwrap();
    for later_key in ["checksum", "circumstances"] {
        new.as_object_mut().unwrap().remove(later_key);
    }
    sandbox.edit(JOURNAL, old, &new.to_string());
    sandbox.edit(JOURNAL, "\"format_version\":3", "\"format_version\":1");
    sandbox.run("run e.yaml").exits(0);
    for file in ["e.yaml", "bot2048.py"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    sandbox
}

#[test]
fn true_rows_pass_and_those_without_a_solution_are_counted_apart() {
    let sandbox = tampered(SMALL, |_| true);
    let unsolved = sandbox
        .results("results/e")
        .slider()
        .iter()
        .filter(|row| row.game.moves.is_none())
        .count();
    assert!(unsolved > 0);
    let summary = format!(
        "{} rows verified, 0 differences found, {unsolved} not checked",
        34 - unsolved
    );
    sandbox.run("verify results/e").exits(0).says(&summary);
    sandbox
        .run("verify results/e --sample 5")
        .exits(0)
        .says("19 not checked: not in the sample");
}

#[test]
fn a_score_changed_by_4_is_named() {
    let sandbox = tampered(SMALL, |row| {
        row["game"]["score"] = (row["game"]["score"].as_u64().unwrap_or(0) + 4).into();
        row["game"]["seed"] == 3 && row["variant"] == "dijkstra(depth=2,propagation=avg)"
    });
    sandbox
        .run("verify results/e")
        .exits(1)
        .says("dijkstra(depth=2,propagation=avg), seed 3: `score`")
        .says("1 difference");
}

fn reverse_last(moves: &mut Value) -> bool {
    let Some(letters) = moves.as_str().filter(|letters| !letters.is_empty()) else {
        return false;
    };
    let (rest, last) = letters.split_at(letters.len() - 1);
    *moves = format!("{rest}{}", &"DURL"["UDLR".find(last).unwrap()..][..1]).into();
    true
}

#[test]
fn a_changed_move_is_named() {
    let sandbox = tampered(SMALL, |row| {
        row["variant"] == "greedy" && reverse_last(&mut row["game"]["moves"])
    });
    sandbox
        .run("verify results/e")
        .exits(1)
        .says("greedy, 000")
        .says("1 difference");
}

#[test]
fn a_row_that_belies_the_manifest_is_named() {
    let sandbox = tampered(SMALL, |_| true);
    sandbox.edit(
        "results/e/manifest.json",
        "\"format_version\": 3",
        "\"format_version\": 1",
    );
    sandbox.edit("results/e/manifest.json", "\"checksum\"", "\"unchecked\"");
    sandbox.edit("results/e/manifest.json", "\"depth\": 1", "\"depth\": 5");
    sandbox.edit(
        "results/e/manifest.json",
        "\"label\": \"bfs\"",
        "\"label\": \"other\"",
    );
    sandbox
        .run("verify results/e")
        .exits(1)
        .says("are not those of its variant")
        .says("other: has no rows")
        .says("bfs: has 5 rows");
}

#[test]
fn a_false_proof_is_named() {
    let sandbox = tampered(&SMALL.replace("count: 5", "count: 30"), |row| {
        row["game"]["optimal"] = true.into();
        row["variant"] == "greedy"
            && row["game"]["length"].as_u64() > Some(14)
            && row["game"]["tiles"] == 2
    });
    sandbox
        .run("verify results/e")
        .exits(1)
        .says("its proof is wrong");
}

#[test]
fn a_bots_games_are_replayed_without_it() {
    let experiment = "game2048: { runs: 2, solvers: [{ solver: external, command: python3 bot2048.py --depth 1 }] }";
    tampered(experiment, |_| true)
        .run("verify results/e")
        .exits(0)
        .says("2 rows verified");
    let cut = tampered(experiment, |row| {
        row["game"]["actions"] = row["game"]["actions"].as_str().unwrap()[..20].into();
        true
    });
    cut.run("verify results/e")
        .exits(1)
        .says("the game is not over");
}

#[test]
fn a_solver_that_cannot_be_started_is_no_pass() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    sandbox
        .shell("HARNESS_SIMD=none \"$0\" verify results/e")
        .exits(1)
        .says("cannot be played again: HARNESS_SIMD")
        .says("4 differences");
}
