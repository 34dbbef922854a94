//! Which parts of `src` may name which, as `docs/architecture.md` has it.

use crate::sandbox::project;

const GAMES: &[&str] = &["crate::games", "2048", "slider", "Slider", "Tasks"];
const HARNESS: &[&str] = &[
    "domain",
    "experiment",
    "runner",
    "store",
    "analysis",
    "report",
    "cli",
];

/// Each line of code in a folder that holds one of some words. Comments and tests are left out.
fn mentions(folder: &str, words: &[impl AsRef<str>]) -> Vec<String> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(project("src").join(folder)) {
        let path = entry.unwrap().into_path();
        if path.extension() != Some("rs".as_ref())
            || path.iter().any(|part| part == "tests.rs")
            || path.parent().unwrap().ends_with("tests")
        {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text
            .lines()
            .take_while(|line| !line.ends_with("mod tests {"));
        for line in lines.filter(|line| !line.trim_start().starts_with("//")) {
            if words.iter().any(|word| line.contains(word.as_ref())) {
                found.push(format!("{}: {line}", path.display()));
            }
        }
    }
    found
}

#[track_caller]
fn assert_never_named(folder: &str, words: &[impl AsRef<str>]) {
    assert_eq!(mentions(folder, words), [""; 0]);
}

fn paths(modules: &[&str]) -> Vec<String> {
    modules
        .iter()
        .map(|module| format!("crate::{module}"))
        .collect()
}

#[test]
fn the_core_names_no_game_and_no_game_names_another() {
    for folder in [HARNESS, &["external", "search", "stats"]].concat() {
        assert_never_named(folder, GAMES);
    }
    assert_never_named("games/game2048", &["slider", "tasks"]);
    assert_never_named("games/tasks", &["2048", "slider"]);
    assert_never_named("games/slider", &["game2048", "Game2048", "tasks"]);
}

#[test]
fn rules_and_solvers_know_nothing_of_the_harness() {
    for game in ["game2048", "slider"] {
        assert_never_named(&format!("games/{game}/rules"), &paths(HARNESS));
        assert_never_named(&format!("games/{game}/solvers"), &paths(HARNESS));
    }
    for folder in ["external", "search", "stats"] {
        assert_never_named(folder, &paths(HARNESS));
    }
}

#[test]
fn data_moves_one_way() {
    assert_never_named(
        "experiment",
        &paths(&["runner", "store", "analysis", "report", "cli"]),
    );
    assert_never_named("runner", &paths(&["analysis", "report", "cli"]));
    assert_never_named("store", &paths(&["runner", "analysis", "report", "cli"]));
    assert_never_named("analysis", &paths(&["runner", "report", "cli"]));
    assert_never_named("report", &paths(&["runner", "cli"]));
}

#[test]
fn large_dependencies_stay_in_their_places() {
    assert_eq!(
        mentions("", &["use parquet::"]).len(),
        mentions("store/parquet", &["use parquet::"]).len()
    );
    assert_eq!(
        mentions("", &["plotters::"]).len(),
        mentions("report/plot", &["plotters::"]).len()
    );
    assert_never_named("analysis", &["clap"]);
}
