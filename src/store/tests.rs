use std::collections::BTreeSet;
use std::fs;

use super::update::Step;
use super::*;
use crate::domain::{Domain, TrialId};
use crate::games::{ALL, toy::Toy};
use crate::runner::{Rounds, Runner};
use crate::testing::{Scratch, experiment};

fn dice(sides: &str) -> String {
    format!("toy: {{ throws: 3, solvers: [{{ solver: die, sides: {sides} }}] }}")
}

fn found_rows(folder: &Path) -> FoundRows {
    Store::read(folder, ALL).unwrap().take_rows(&Toy)
}

/// Each trial that the folder holds anywhere, with the id of the run that made it.
fn trials(folder: &Path) -> BTreeSet<(TrialId, String)> {
    let runs = Store::read(folder, ALL).unwrap().runs;
    found_rows(folder)
        .rows()
        .map(|row| (row.trial, runs[row.run as usize].id.clone()))
        .collect()
}

/// A folder with dice of 2 and 3 sides aside, of 4 in its table, and of 5 in a journal.
fn folder_with_rows_everywhere() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&dice("[2, 3]"));
    scratch.run(&dice("4"));
    let (experiment, options) = (experiment(&dice("5")), scratch.options());
    let mut runner = Runner::start(&experiment, &options, None).unwrap();
    runner.compute(&mut |_| {}).unwrap();
    drop(runner);
    scratch
}

/// The update after which the dice of 2 and 5 sides are in the table.
fn update_moving_rows_both_ways(folder: &Path) -> Update {
    let store = Store::read(folder, ALL).unwrap();
    let found = found_rows(folder);
    let all = found.rows().cloned();
    let (table, aside): (Vec<Row>, Vec<Row>) =
        all.partition(|row| row.variant.contains(['2', '5']));
    let spec = store.found.manifest.clone().unwrap().experiment;
    let mut update = Update::new(store, spec).unwrap();
    update
        .set_rows(Toy.schema(), &found, &table, aside)
        .unwrap();
    update
}

#[test]
fn a_failure_at_any_step_of_a_commit_loses_no_row() {
    // The manifest, what is aside meanwhile, the table, and what stays aside, each with its spare.
    const STEPS: usize = 8;
    for failing in 0..=STEPS {
        let scratch = folder_with_rows_everywhere();
        let folder = scratch.results();
        let before = trials(&folder);
        assert_eq!(before.len(), 12);

        let mut update = update_moving_rows_both_ways(&folder);
        assert_eq!(update.steps.len(), STEPS);
        // A folder cannot be removed as a file.
        update.steps.insert(failing, Step::Remove(folder.clone()));
        assert!(update.commit().is_err());
        assert_eq!(trials(&folder), before, "step {failing}");

        let all = experiment(&dice("[2, 3, 4, 5]"));
        let rounds = Rounds::read(&all, &scratch.options(), None).unwrap();
        assert_eq!(rounds.counts().left, 0, "step {failing}");
        let verification = all.run(&scratch.options()).unwrap().verify(None).unwrap();
        assert_eq!(
            (verification.confirmed, verification.differences),
            (12, vec![])
        );
    }
}

#[test]
fn an_update_that_is_dropped_leaves_no_trace() {
    let scratch = folder_with_rows_everywhere();
    let contents = || {
        let entries = walkdir::WalkDir::new(scratch.results()).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        Vec::from_iter(paths.map(|path| (fs::read(&path).ok(), path)))
    };
    let before = contents();
    let update = update_moving_rows_both_ways(&scratch.results());
    assert!(contents() != before);
    drop(update);
    assert!(contents() == before);
}

#[test]
fn rows_read_back_from_a_table_and_a_journal_as_they_were() {
    let scratch = Scratch::new();
    let mut rows = scratch.run(&dice("6")).rows().cloned().collect::<Vec<_>>();
    rows[1].detail = Some("two\nlines\twith \"quotes\"".into());
    rows[1].expanded = Some(i64::MAX as u64);
    rows[2].seconds = 0.1 + 0.2;
    rows[2].files = Some(r#"{"is_guess":false,"used":[]}"#.into());

    let folder = scratch.results().join("copy");
    let mut journal = Journal::lock(&folder, None).unwrap();
    journal.begin(&Run::default()).unwrap();
    journal
        .append(rows.iter().map(|row| (Toy.schema(), row)), 1.0)
        .unwrap();
    assert_eq!(found_rows(&folder).journalled, rows);

    let bytes = layout::Layout::of(Toy.schema()).encode(&rows).unwrap();
    fs::write(folder.join("toy.parquet"), bytes).unwrap();
    assert_eq!(found_rows(&folder).table.rows, rows);
}

#[test]
fn a_manifest_whose_settings_no_game_wrote_is_refused() {
    let scratch = Scratch::new();
    scratch.run(&dice("6"));
    let file = Manifest::file(&scratch.results());
    let text = fs::read_to_string(&file.path).unwrap();
    fs::write(
        &file.path,
        text.replace("\"throws\": 3", "\"throws\": \"three\""),
    )
    .unwrap();
    fs::remove_file(&file.spare).unwrap();
    let error = Results::open(scratch.results()).unwrap_err().to_string();
    assert!(
        error.contains("this is no manifest of harness results"),
        "{error}"
    );
}

/// Begins a shard's journal with rows of a die, as a process whose lock no other can see.
fn shard_on_another_node(scratch: &Scratch) -> (Journal, Vec<Row>) {
    let rows = Vec::from_iter(Scratch::new().run(&dice("6")).rows().cloned());
    let elsewhere = scratch.results().with_file_name("elsewhere");
    let mut journal = Journal::lock(&elsewhere, Some("shard-1-of-2")).unwrap();
    journal.begin(&Run::default()).unwrap();
    journal.append([(Toy.schema(), &rows[0])], 1.0).unwrap();
    show_journal(scratch);
    (journal, rows)
}

fn show_journal(scratch: &Scratch) {
    let written = scratch.results().with_file_name("elsewhere").join(SHARD);
    crate::files::write(&scratch.results().join(SHARD), fs::read(written).unwrap()).unwrap();
}

const SHARD: &str = "journal/shard-1-of-2.log";

#[test]
fn a_merge_leaves_the_journal_of_a_live_shard_whose_lock_it_cannot_see() {
    let scratch = Scratch::new();
    let (mut journal, rows) = shard_on_another_node(&scratch);
    let merged = scratch.run(&dice("6"));
    assert_eq!(merged.rows().filter(|row| row.run == 0).count(), 1);
    assert!(scratch.results().join(SHARD).exists());
    assert!(!merged.has_unfinished_run().unwrap());

    journal.append([(Toy.schema(), &rows[1])], 2.0).unwrap();
    drop(journal);
    show_journal(&scratch);
    assert!(merged.has_unfinished_run().unwrap());
    scratch.run(&dice("6"));
    assert!(!scratch.results().join(SHARD).exists());
}

#[test]
fn a_journal_that_is_removed_under_its_writer_begins_again() {
    let scratch = Scratch::new();
    let (mut journal, rows) = shard_on_another_node(&scratch);
    let elsewhere = scratch.results().with_file_name("elsewhere");
    fs::remove_dir_all(&elsewhere).unwrap();
    journal.append([(Toy.schema(), &rows[1])], 2.0).unwrap();
    assert_eq!(found_rows(&elsewhere).journalled, [rows[1].clone()]);
}

#[test]
fn a_doubled_row_does_not_stand_in_for_a_missing_one() {
    let scratch = Scratch::new();
    let mut rows = Vec::from_iter(scratch.run(&dice("6")).rows().cloned());
    rows[2] = rows[0].clone();
    let bytes = layout::Layout::of(Toy.schema()).encode(&rows).unwrap();
    fs::write(scratch.results().join("toy.parquet"), bytes).unwrap();
    assert!(
        Results::open(scratch.results())
            .unwrap_err()
            .to_string()
            .contains("has a row twice")
    );
}

#[test]
fn a_table_that_is_deleted_or_stripped_of_its_checksums_comes_back_from_its_spare() {
    let scratch = Scratch::new();
    let rows = Vec::from_iter(scratch.run(&dice("6")).rows().cloned());
    let path = scratch.results().join("toy.parquet");
    let stripped = parquet::encode(
        &Row::columns(Toy.schema()),
        rows[..1].iter().map(Row::to_values),
    );
    fs::write(&path, stripped.unwrap()).unwrap();
    assert!(Results::open(scratch.results()).is_err());
    assert!(scratch.run(&dice("6")).rows().eq(&rows));
    fs::remove_file(&path).unwrap();
    assert!(scratch.run(&dice("6")).rows().eq(&rows));
}
