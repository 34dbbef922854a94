//! Which parts of `src` may name which, as `docs/architecture.md` has it.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::sandbox::project;

/// Every part, from the bottom up. Each may use only those before it, so there can be no circle.
const PARTS: [&str; 21] = [
    "words",
    "error",
    "files",
    "privacy",
    "collection",
    "helper",
    "search",
    "sheet",
    "stats",
    "external",
    "domain",
    "experiment",
    "store",
    "analysis",
    "runner",
    "report",
    "games",
    "library",
    "cli",
    "internal",
    "testing",
];

/// The code of a part, or of a folder within one, by file. Comments and tests are left out.
fn code_of(part: &str) -> BTreeMap<String, String> {
    let folder = project("src").join(part);
    let start = if folder.is_dir() {
        folder
    } else {
        folder.with_extension("rs")
    };
    let mut code = BTreeMap::new();
    for entry in walkdir::WalkDir::new(start) {
        let path = entry.unwrap().into_path();
        let name = path
            .strip_prefix(project("src"))
            .unwrap()
            .display()
            .to_string();
        if name.ends_with(".rs") && !name.contains("/tests") && name != "games/toy.rs" {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text
                .lines()
                .take_while(|line| !line.ends_with("mod tests {"));
            let lines: Vec<_> = lines
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            code.insert(name, lines.join("\n"));
        }
    }
    code
}

/// The first name in each path that some code starts with `prefix`: `a` and `b` in `crate::{a::X, b}`.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let paths = Regex::new(&format!(r"{prefix}::(\w+|\{{[^;]*\}};)")).unwrap();
    let first_names = Regex::new(r"(\w+)(::\w+)*(::\{[^}]*\})?").unwrap();
    let mut names = Vec::new();
    for path in paths.captures_iter(code) {
        names.extend(
            first_names
                .captures_iter(&path[1])
                .map(|name| name[1].to_owned()),
        );
    }
    names
}

/// The parts that some code uses, also by way of the names that `lib.rs` exports.
fn parts_used_by(part: &str) -> BTreeSet<&'static str> {
    let root = &code_of("lib")["lib.rs"];
    let home_of = |name: &String| {
        let has_it = |part: &&str| {
            part == name
                || Regex::new(&format!(r"pub use {part}::[^;]*\b{name}\b"))
                    .unwrap()
                    .is_match(root)
        };
        PARTS
            .into_iter()
            .find(has_it)
            .unwrap_or_else(|| panic!("no part has `{name}`"))
    };
    let names: BTreeSet<String> = code_of(part)
        .values()
        .flat_map(|code| names_after("crate", code))
        .collect();
    names.iter().map(home_of).collect()
}

fn files_naming(part: &str, words: &[&str]) -> Vec<String> {
    let names_one = |(_, code): &(String, String)| words.iter().any(|word| code.contains(word));
    code_of(part)
        .into_iter()
        .filter(names_one)
        .map(|(file, _)| file)
        .collect()
}

fn place(part: &str) -> usize {
    PARTS.iter().position(|own| *own == part).unwrap()
}

#[test]
fn every_part_uses_only_those_below_it() {
    let modules = Regex::new(r"mod (\w+);").unwrap();
    let root = &code_of("lib")["lib.rs"];
    let declared: BTreeSet<&str> = modules
        .captures_iter(root)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    assert_eq!(declared, PARTS.into());
    assert!(
        parts_used_by("cli").contains("library"),
        "`Solvers` is traced to its home"
    );
    for part in PARTS {
        let mut above = parts_used_by(part);
        above.retain(|used| place(used) > place(part));
        assert_eq!(above, [].into(), "{part}");
        // From a part's own top, this would lead to the root.
        let tops = [format!("{part}.rs"), format!("{part}/mod.rs")];
        assert!(
            files_naming(part, &["use super::"])
                .iter()
                .all(|file| !tops.contains(file)),
            "{part}"
        );
        assert_eq!(files_naming(part, &["super::super::"]), [""; 0]);
    }
}

#[test]
fn the_core_names_no_game_and_no_game_names_another() {
    for part in &PARTS[place("search")..place("games")] {
        assert_eq!(
            files_naming(part, &["2048", "slider", "Slider", "Tasks"]),
            [""; 0]
        );
    }
    assert_eq!(
        files_naming("games/game2048", &["slider", "tasks"]),
        [""; 0]
    );
    assert_eq!(files_naming("games/tasks", &["2048", "slider"]), [""; 0]);
    assert_eq!(
        files_naming("games/slider", &["game2048", "Game2048", "tasks"]),
        [""; 0]
    );
}

#[test]
fn rules_and_solvers_know_nothing_of_the_harness() {
    for folder in [
        "game2048/rules",
        "game2048/solvers",
        "slider/rules",
        "slider/solvers",
    ] {
        let mut stages = parts_used_by(&format!("games/{folder}"));
        stages.retain(|used| (place("domain")..place("games")).contains(&place(used)));
        assert_eq!(stages, [].into(), "{folder}");
    }
}

#[test]
fn large_dependencies_stay_in_their_places() {
    let users = |word| files_naming("", &[word]);
    assert_eq!(users("ParquetReader"), ["store/parquet.rs"]);
    assert_eq!(
        users("plotters::"),
        files_naming("report/plot", &["plotters::"])
    );
}
