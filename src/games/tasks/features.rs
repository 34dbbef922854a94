//! Reading the table of features, and joining it to the instances.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::instances::{Match, Names};
use crate::Result;
use crate::domain::{Feature, Features};
use crate::sheet::{Sheet, is_missing, plain};
use crate::words::{counted, excerpt, joined};

const INSTANCE: &str = "instance";

/// The instances that a table is joined to.
#[derive(Default)]
pub struct Subjects<'a> {
    pub names: Vec<Arc<str>>,
    /// The name of the folder that their names start from, if it is known.
    pub folder: Option<&'a str>,
    /// The answers that a program can give, if there is a list of them.
    pub answers: Vec<&'a str>,
}

/// The features of some instances, and warnings about the table.
pub fn read(path: &Path, subjects: Subjects) -> Result<(Features, Vec<String>)> {
    let sheet = Sheet::read(path, &[INSTANCE])?;
    let (mut instances, answers) = (subjects.names, &subjects.answers);
    instances.sort();
    let rows = rows_of(&instances, subjects.folder, &sheet)?;
    if rows.iter().all(Option::is_none) {
        let example = excerpt(&instances[0]);
        let cause = format!("no row names an instance, such as `{example}`");
        return Err(sheet.fault(sheet.header_line, cause));
    }
    let mut notes = Vec::new();
    let mut columns = BTreeMap::new();
    for (column, heading) in sheet.headings.iter().enumerate() {
        let reserved = [INSTANCE, Features::BEST_KNOWN, Features::ANSWER];
        let name = reserved
            .into_iter()
            .find(|own| plain(own) == plain(heading));
        let name = name.unwrap_or(heading);
        if name.is_empty() || name == INSTANCE {
            continue;
        }
        if sheet.column(name).is_none() {
            let cause = format!("two columns are called `{}`", excerpt(name));
            return Err(sheet.fault(sheet.header_line, cause));
        }
        let feature = match (name, sheet.numbers(column)) {
            (Features::ANSWER, _) => {
                Feature::Texts(pick(&rows, known_answers(&sheet, column, answers)?))
            }
            (_, Ok(numbers)) => Feature::Numbers(pick(&rows, numbers)),
            (Features::BEST_KNOWN, Err(error)) => return Err(error),
            (_, Err(error)) => {
                let texts = texts(&sheet, column)?;
                if are_mostly_numbers(&texts) {
                    notes.push(format!("{error}. Until then, the column is taken as text."));
                }
                Feature::Texts(pick(&rows, texts))
            }
        };
        columns.insert(name.into(), feature);
    }

    let mut lacking = instances.iter().zip(&rows).filter(|(_, row)| row.is_none());
    if let Some((first, _)) = lacking.next() {
        let count = counted(1 + lacking.count(), "instance");
        let (file, first) = (&sheet.file, excerpt(first));
        notes.push(format!("{file} has no row for {count}, such as {first}"));
    }
    Ok((Features { instances, columns }, notes))
}

fn are_mostly_numbers(texts: &[Option<String>]) -> bool {
    let filled = || texts.iter().flatten();
    let is_number = |text: &&String| text.replace(',', "").parse::<f64>().is_ok();
    2 * filled().filter(is_number).count() > filled().count()
}

/// Each instance's value, from each row's.
fn pick<T: Clone>(rows: &[Option<usize>], values: Vec<Option<T>>) -> Vec<Option<T>> {
    rows.iter().map(|&row| values[row?].clone()).collect()
}

fn texts(sheet: &Sheet, column: usize) -> Result<Vec<Option<String>>> {
    let text = |row| {
        let cell = sheet.cell(row, column)?;
        Ok((!cell.is_empty()).then(|| cell.into()))
    };
    sheet.rows.iter().map(text).collect()
}

fn known_answers(sheet: &Sheet, column: usize, answers: &[&str]) -> Result<Vec<Option<String>>> {
    let known = |row| {
        let cell = sheet.cell(row, column)?;
        if is_missing(cell) || cell.eq_ignore_ascii_case("unknown") {
            return Ok(None);
        }
        if answers.is_empty() || answers.iter().any(|own| own.eq_ignore_ascii_case(cell)) {
            return Ok(Some(cell.into()));
        }
        let words = answers.iter().chain(&["unknown"]);
        let words = joined(words.map(|word| format!("`{}`", excerpt(word))), "or");
        let cause = format!(
            "the answer `{}` is none of `answers`; write {words}",
            excerpt(cell)
        );
        Err(sheet.fault(row.line, cause))
    };
    sheet.rows.iter().map(known).collect()
}

/// For each instance, the index of its row. Rows of other instances are passed over.
fn rows_of(
    instances: &[Arc<str>],
    folder: Option<&str>,
    sheet: &Sheet,
) -> Result<Vec<Option<usize>>> {
    let column = sheet.column(INSTANCE).expect("the header has it");
    let names = Names::new(instances.iter().map(|name| &**name).collect());
    let mut matches = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let meant = names.find(sheet.cell(row, column)?);
        let meant = meant.map_err(|cause| sheet.fault(row.line, cause))?;
        matches.extend(meant.map(|meant| (index, meant)));
    }
    // A table that knows our folder as `sat/` means other files by `unsat/`.
    let is_ours = |meant: &Match| meant.folder.is_some() && meant.folder.as_deref() == folder;
    if matches.iter().any(|(_, meant)| is_ours(meant)) {
        matches.retain(|(_, meant)| meant.folder.is_none() || is_ours(meant));
    }

    let mut found: Vec<Option<(usize, &Match)>> = vec![None; instances.len()];
    for &(index, ref meant) in &matches {
        let row = &sheet.rows[index];
        // Of `a.cnf` and `other/a.cnf`, the first is the instance `a.cnf`.
        match found[meant.place] {
            Some((_, known)) if known.extra_folders < meant.extra_folders => {}
            Some((earlier, known)) if known.extra_folders == meant.extra_folders => {
                let (name, line) = (excerpt(&instances[meant.place]), sheet.rows[earlier].line);
                return Err(sheet.fault(row.line, format!("line {line} is about {name} too")));
            }
            _ => found[meant.place] = Some((index, meant)),
        }
    }
    Ok(found.into_iter().map(|own| Some(own?.0)).collect())
}
