//! The challenge's CSV file of solutions, as programs, spreadsheets and pandas save it.

use std::path::Path;

use crate::files::{self, MIB};
use crate::words::{csv_text, from_csv_text};
use crate::{Error, Result};

const FILE_LIMIT: u64 = 256 * MIB;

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
    const WORKBOOKS: [&str; 6] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"];
    /// All of those but `.xls` are zips.
    const ZIP_START: &str = "PK\x03\x04";
    let text = files::read_text(path, FILE_LIMIT)?;
    let extension = path.extension().unwrap_or_default();
    let is_workbook = WORKBOOKS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    parse(&text, &path.display().to_string()).map_err(|error| {
        if is_workbook || text.starts_with(ZIP_START) {
            Error::in_file(
                path,
                "is a spreadsheet's workbook or a zip, not text; save it as CSV",
            )
        } else {
            error
        }
    })
}

fn parse(text: &str, file: &str) -> Result<Vec<SubmittedRow>> {
    let mut start = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        start += content.len();
        if let Some(layout) = b",;\t|"
            .iter()
            .find_map(|&delimiter| Layout::of_header(content, delimiter))
        {
            return layout.entries(&text[start..], line + 1, file);
        }
    }
    Err(Error::at_line(
        file,
        1,
        "no header found; a submission has one column of each, as in `filename,moves`",
    ))
}

struct Layout {
    delimiter: u8,
    filename_column: usize,
    moves_column: usize,
    width: usize,
}

impl Layout {
    fn of_header(line: &str, delimiter: u8) -> Option<Self> {
        // Setting up a CSV reader is slow, and a file that is no submission may have many lines.
        if !line.as_bytes().contains(&delimiter) || !line.to_ascii_lowercase().contains("moves") {
            return None;
        }
        let header = reader(line, delimiter).into_records().next()?.ok()?;
        let plain = |cell: &str| {
            unquoted(cell)
                .replace([' ', '_', '-'], "")
                .to_ascii_lowercase()
        };
        // A name that heads two columns heads neither, since nothing says which is meant.
        let column = |name: &str| {
            let mut places = header
                .iter()
                .enumerate()
                .filter(|(_, cell)| plain(cell) == name)
                .map(|(place, _)| place);
            places.next().filter(|_| places.next().is_none())
        };
        Some(Self {
            delimiter,
            filename_column: column("filename")?,
            moves_column: column("moves")?,
            width: header.len(),
        })
    }

    fn entries(&self, body: &str, first_line: usize, file: &str) -> Result<Vec<SubmittedRow>> {
        let bytes = body.as_bytes();
        let mut entries = Vec::new();
        let mut line = first_line;
        let mut counted = 0;
        for record in reader(body, self.delimiter).into_records() {
            let record = record.map_err(|cause| Error::at_line(file, line, cause))?;
            // The reader's own line numbers are those of any blank lines before a record.
            let start = record
                .position()
                .map_or(counted, |position| position.byte() as usize);
            let is_line_end = |byte: &&u8| **byte == b'\n';
            let start = start + bytes[start..].iter().take_while(is_line_end).count();
            line += bytes[counted..start].iter().filter(is_line_end).count();
            counted = start;

            let cell = |column: usize| unquoted(record.get(column).unwrap_or("")).to_owned();
            let (filename, moves) = (cell(self.filename_column), cell(self.moves_column));
            if record
                .iter()
                .skip(self.width)
                .any(|cell| !cell.trim().is_empty())
            {
                let cause = format!(
                    "this row has {} cells, but the header has {}",
                    record.len(),
                    self.width
                );
                return Err(Error::at_line(file, line, cause));
            }
            if filename.contains('\n') || moves.contains('\n') {
                return Err(Error::at_line(
                    file,
                    line,
                    "a quote opens here and is not closed on the same line",
                ));
            }
            for value in [&filename, &moves] {
                files::check_decoded(value).map_err(|cause| Error::at_line(file, line, cause))?;
            }
            if !filename.is_empty() || !moves.is_empty() {
                entries.push(SubmittedRow {
                    line,
                    filename: from_csv_text(&filename).into(),
                    moves,
                });
            }
        }
        Ok(entries)
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// A cell without the spaces round it, or the quotes that the CSV reader leaves when they follow a
/// space.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    ['"', '\'']
        .into_iter()
        .find_map(|quote| cell.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(cell)
        .trim()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mangled, seeded};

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
