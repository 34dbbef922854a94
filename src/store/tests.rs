use std::collections::BTreeSet;
use std::fs;

use super::update::FileChange;
use super::*;
use crate::Results;
use crate::domain::TrialId;
use crate::games::toy::{Toy, ToyRecord};
use crate::runner::{Rounds, Runner};
use crate::testing::{Scratch, experiment, games, toy_rows};

type Row = RowOf<Toy>;

fn write_table(folder: &Path, frame: polars::prelude::DataFrame) {
    let mut file = fs::File::create(folder.join("toy.parquet")).unwrap();
    parquet::write(&mut file, [Ok(frame)].into_iter()).unwrap();
}

fn append(journal: &mut Journal, row: &Row, seconds: f64) {
    journal.append([&RowLine::of::<Toy>(row)], seconds).unwrap();
}

fn dice(sides: &str) -> String {
    format!("toy: {{ throws: 3, solvers: [{{ solver: die, sides: {sides} }}] }}")
}

fn found_rows(folder: &Path) -> FoundRows<ToyRecord> {
    Store::read(folder, &games())
        .unwrap()
        .take_rows::<Toy>()
        .unwrap()
}

/// Each trial that the folder holds anywhere, with the id of the run that made it.
fn trials(folder: &Path) -> BTreeSet<(TrialId, String)> {
    let runs = Store::read(folder, &games()).unwrap().runs;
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
    let mut runner = Runner::start(&experiment.0, &options, None).unwrap();
    runner.compute(&mut |_| {}).unwrap();
    drop(runner);
    scratch
}

/// The update after which the dice of 2 and 5 sides are in the table.
fn update_moving_rows_both_ways(folder: &Path) -> Update {
    let store = Store::read(folder, &games()).unwrap();
    let found = found_rows(folder);
    let (table, aside): (Vec<&Row>, Vec<&Row>) = found
        .rows()
        .partition(|row| row.variant.contains(['2', '5']));
    let spec = store.found.manifest.clone().unwrap().experiment;
    let mut update = Update::new(store).unwrap();
    update
        .set_rows::<Toy>(table.into_iter().cloned(), None, aside, &found.aside)
        .unwrap();
    update.finish(spec).unwrap();
    update
}

#[test]
fn a_failure_at_any_step_of_a_commit_loses_no_row() {
    // The manifest, what is aside meanwhile, the table, what stays aside, and the manifest again.
    const STEPS: usize = 5;
    for failing in 0..=STEPS {
        let scratch = folder_with_rows_everywhere();
        let folder = scratch.results();
        let before = trials(&folder);
        assert_eq!(before.len(), 12);

        let mut update = update_moving_rows_both_ways(&folder);
        assert_eq!(update.steps.len(), STEPS);
        // A folder cannot be removed as a file.
        update
            .steps
            .insert(failing, FileChange::Remove(folder.clone()));
        assert!(update.take_steps().is_err());
        assert_eq!(trials(&folder), before, "step {failing}");

        let all = experiment(&dice("[2, 3, 4, 5]"));
        let rounds = Rounds::read(&all.0, &scratch.options(), None).unwrap();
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
        paths
            .map(|path| (fs::read(&path).ok(), path))
            .collect::<Vec<_>>()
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
    let mut rows = toy_rows(&scratch.run(&dice("6")));
    rows[1].detail = Some("two\nlines\twith \"quotes\"".into());
    rows[1].expanded = Some(i64::MAX as u64);
    rows[2].seconds = 0.1 + 0.2;
    rows[2].edit_extras(|extras| {
        extras.files = Some(r#"{"is_guess":false,"used":[]}"#.into());
        extras.metrics.insert("depth".into(), -0.5);
    });

    let folder = scratch.results().join("copy");
    let mut journal = Journal::lock(&folder, None).unwrap();
    journal.begin(&Run::default()).unwrap();
    rows.iter().for_each(|row| append(&mut journal, row, 1.0));
    assert_eq!(found_rows(&folder).journalled, rows);

    write_table(&folder, frame_of(rows.iter().cloned()));
    assert_eq!(found_rows(&folder).table, rows);
}

#[test]
fn a_manifest_whose_settings_no_game_wrote_is_refused() {
    let scratch = Scratch::new();
    scratch.run(&dice("6"));
    let path = scratch.results().join(manifest::FILE);
    let text = fs::read_to_string(&path).unwrap();
    fs::write(
        &path,
        text.replace("\"throws\": 3", "\"throws\": \"three\""),
    )
    .unwrap();
    let error = Results::open(scratch.results()).unwrap_err().to_string();
    assert!(
        error.contains("this is no manifest of harness results"),
        "{error}"
    );
}

/// Begins a shard's journal with rows of a die, as a process whose lock no other can see.
fn shard_on_another_node(scratch: &Scratch) -> (Journal, Vec<Row>) {
    let rows = toy_rows(&Scratch::new().run(&dice("6")));
    let elsewhere = scratch.results().with_file_name("elsewhere");
    let mut journal = Journal::lock(&elsewhere, Some("shard-1-of-2")).unwrap();
    journal.begin(&Run::default()).unwrap();
    append(&mut journal, &rows[0], 1.0);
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
    assert_eq!(merged.stored.rows().filter(|row| row.run() == 0).count(), 1);
    assert!(scratch.results().join(SHARD).exists());
    assert!(!merged.stored.has_unfinished_run().unwrap());

    append(&mut journal, &rows[1], 2.0);
    drop(journal);
    show_journal(&scratch);
    assert!(merged.stored.has_unfinished_run().unwrap());
    scratch.run(&dice("6"));
    assert!(!scratch.results().join(SHARD).exists());
}

#[test]
fn a_journal_that_is_removed_under_its_writer_begins_again() {
    let scratch = Scratch::new();
    let (mut journal, rows) = shard_on_another_node(&scratch);
    let elsewhere = scratch.results().with_file_name("elsewhere");
    fs::remove_dir_all(&elsewhere).unwrap();
    append(&mut journal, &rows[1], 2.0);
    assert_eq!(found_rows(&elsewhere).journalled, [rows[1].clone()]);
}

#[test]
fn a_doubled_row_does_not_stand_in_for_a_missing_one() {
    let scratch = Scratch::new();
    let mut rows = toy_rows(&scratch.run(&dice("6")));
    rows[2] = rows[0].clone();
    write_table(&scratch.results(), frame_of(rows.iter().cloned()));
    assert!(
        Results::open(scratch.results())
            .unwrap_err()
            .to_string()
            .contains("has a row twice")
    );
}

#[test]
fn a_table_that_is_deleted_or_stripped_of_its_checksums_is_played_again() {
    let scratch = Scratch::new();
    let run = || toy_rows(&scratch.run(&dice("6")));
    let mut rows = run();
    rows[0].game.pips = 99;
    write_table(
        &scratch.results(),
        frame_of(rows.iter().cloned()).drop("checksum").unwrap(),
    );
    assert!(Results::open(scratch.results()).is_err());
    assert!(run().iter().all(|row| row.run == 1 && row.game.pips <= 6));
    fs::remove_file(scratch.results().join("toy.parquet")).unwrap();
    assert!(run().iter().all(|row| row.run == 2));
}
