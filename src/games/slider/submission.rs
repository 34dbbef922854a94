//! The challenge's CSV file of solutions, as programs, spreadsheets and pandas save it.

use std::path::Path;

use crate::Result;
use crate::sheet::Sheet;
use crate::words::csv_text;

const COLUMNS: [&str; 2] = ["filename", "moves"];

/// One row of a submission, as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubmittedRow {
    pub line: usize,
    pub filename: String,
    pub moves: String,
}

/// The file for some `(filename, moves)` pairs.
pub fn render<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (filename, moves) in [("filename", "moves")].into_iter().chain(rows) {
        writer
            .write_record([&csv_text(filename), moves])
            .expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

pub fn read(path: &Path) -> Result<Vec<SubmittedRow>> {
    entries(&Sheet::read(path, &COLUMNS)?)
}

fn entries(sheet: &Sheet) -> Result<Vec<SubmittedRow>> {
    let [filenames, moves] = COLUMNS.map(|name| sheet.column(name).expect("the header has it"));
    let mut entries = Vec::new();
    for row in &sheet.rows {
        let (filename, moves) = (sheet.cell(row, filenames)?, sheet.cell(row, moves)?);
        if !filename.is_empty() || !moves.is_empty() {
            entries.push(SubmittedRow {
                line: row.line,
                filename: filename.into(),
                moves: moves.into(),
            });
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mangled, seeded};

    fn parse(text: &str, file: &str) -> Result<Vec<SubmittedRow>> {
        entries(&Sheet::parse(text, file, &COLUMNS)?)
    }

    fn pairs(entries: &[SubmittedRow]) -> Vec<(&str, &str)> {
        entries
            .iter()
            .map(|entry| (entry.filename.as_str(), entry.moves.as_str()))
            .collect()
    }

    #[test]
    fn lines_are_counted_past_titles_and_gaps() {
        let entries = parse("My \"best\n\nfilename;moves\na;U\n\n\n;\nb;D", "x").unwrap();
        assert_eq!(
            entries.iter().map(|entry| entry.line).collect::<Vec<_>>(),
            [4, 8]
        );
    }

    #[test]
    fn rows_that_would_be_misread_are_refused() {
        let message = |text| parse(text, "x").unwrap_err().to_string();
        assert!(message("filename,moves\na,U,D,L").starts_with("x:2: this row has 4 cells"));
        assert!(message("filename,moves\na,\"U\nb,D\n").starts_with("x:2: a quote opens"));
        assert!(message("a,U\n").starts_with("x:1: no header"));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_rows_read_back(
            rows in prop::collection::vec(("'{0,2}[a-z=é][a-z,;\"| ]{0,5}\\.txt", "[UDLR]{0,9}"), 0..5),
        ) {
            let rows: Vec<_> = rows.iter().map(|(name, moves)| (&**name, &**moves)).collect();
            let entries = parse(&String::from_utf8(render(rows.clone())).unwrap(), "x").unwrap();
            prop_assert_eq!(pairs(&entries), rows);
        }

        #[test]
        fn any_text_is_refused_or_read_within_its_lines(
            text in mangled("t\n,filename,moves\n0,a.txt,URD\n1,\"b\",L\n"),
        ) {
            for entry in parse(&text, "x").unwrap_or_default() {
                prop_assert!((2..=text.lines().count()).contains(&entry.line));
            }
        }
    }
}
