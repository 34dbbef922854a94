//! A table with a header, in CSV as programs, spreadsheets and pandas save it.

mod numbers;

use std::fmt::Display;
use std::path::Path;

use csv::StringRecord;

pub use self::numbers::is_missing;
use crate::files::{self, MIB};
use crate::words::{from_csv_text, joined};
use crate::{Error, Result};

const FILE_LIMIT: u64 = 256 * MIB;

pub struct Sheet {
    /// As messages name it.
    pub file: String,
    pub header_line: usize,
    pub headings: Vec<String>,
    /// Less those that are blank.
    pub rows: Vec<SheetRow>,
    pub delimiter: u8,
}

pub struct SheetRow {
    pub line: usize,
    pub cells: StringRecord,
}

impl Sheet {
    /// The header is the first line that has each of the `needed` columns once.
    pub fn read(path: &Path, needed: &[&str]) -> Result<Self> {
        const WORKBOOKS: [&str; 6] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"];
        /// All of those but `.xls` are zips.
        const ZIP_START: &str = "PK\x03\x04";
        const IS_WORKBOOK: &str = "is a spreadsheet's workbook or a zip, not text; save it as CSV";
        let text = files::read_text(path, FILE_LIMIT)?;
        let extension = path.extension().unwrap_or_default();
        let is_workbook = WORKBOOKS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known));
        Self::parse(&text, &path.display().to_string(), needed).map_err(|error| {
            match is_workbook || text.starts_with(ZIP_START) {
                true => Error::in_file(path, IS_WORKBOOK),
                false => error,
            }
        })
    }

    pub fn parse(text: &str, file: &str, needed: &[&str]) -> Result<Self> {
        let mut start = 0;
        for (line, content) in (1..).zip(text.split_inclusive('\n')) {
            start += content.len();
            // Setting up a CSV reader is slow, and a file that is no such table may have many lines.
            if !plain(content).contains(&plain(needed[0])) {
                continue;
            }
            for &delimiter in b",;\t|" {
                let header = reader(content, delimiter).into_records().flatten().next();
                let mut sheet = Self {
                    file: file.into(),
                    header_line: line,
                    headings: header
                        .iter()
                        .flatten()
                        .map(unquoted)
                        .map(String::from)
                        .collect(),
                    rows: Vec::new(),
                    delimiter,
                };
                if needed.iter().all(|name| sheet.column(name).is_some()) {
                    sheet.read_rows(&text[start..])?;
                    return Ok(sheet);
                }
            }
        }
        let names = joined(needed.iter().map(|name| format!("`{name}`")), "and");
        let cause = format!("no header found; it needs one column of each name: {names}");
        Err(Error::at_line(file, 1, cause))
    }

    fn read_rows(&mut self, body: &str) -> Result<()> {
        let bytes = body.as_bytes();
        let (mut line, mut counted) = (self.header_line + 1, 0);
        for cells in reader(body, self.delimiter).into_records() {
            let cells = cells.map_err(|cause| self.fault(line, cause))?;
            // The reader's own line numbers are those of any blank lines before a record.
            let start = cells
                .position()
                .map_or(counted, |position| position.byte() as usize);
            let is_line_end = |byte: &&u8| **byte == b'\n';
            let start = start + bytes[start..].iter().take_while(is_line_end).count();
            line += bytes[counted..start].iter().filter(is_line_end).count();
            counted = start;

            let (found, width) = (cells.len(), self.headings.len());
            let is_filled = |cell: &str| !unquoted(cell).is_empty();
            if cells.iter().skip(width).any(is_filled) {
                let cause = format!("this row has {found} cells, but the header has {width}");
                return Err(self.fault(line, cause));
            }
            if cells.iter().any(is_filled) {
                self.rows.push(SheetRow { line, cells });
            }
        }
        Ok(())
    }

    /// The place of a column, however its name is spaced or capitalised. A name that heads two
    /// columns heads neither, since nothing says which is meant.
    pub fn column(&self, name: &str) -> Option<usize> {
        let is_meant = |&place: &usize| plain(&self.headings[place]) == plain(name);
        let mut places = (0..self.headings.len()).filter(is_meant);
        places.next().filter(|_| places.next().is_none())
    }

    /// A cell's text. It is empty where the row ends sooner.
    pub fn cell<'a>(&self, row: &'a SheetRow, column: usize) -> Result<&'a str> {
        const OPEN_QUOTE: &str = "a quote opens here and is not closed on the same line";
        let cell = unquoted(row.cells.get(column).unwrap_or(""));
        if cell.contains('\n') {
            return Err(self.fault(row.line, OPEN_QUOTE));
        }
        files::check_decoded(cell).map_err(|cause| self.fault(row.line, cause))?;
        Ok(from_csv_text(cell))
    }

    pub fn fault(&self, line: usize, cause: impl Display) -> Error {
        Error::at_line(&self.file, line, cause)
    }
}

/// A name without what people vary in it.
pub fn plain(name: &str) -> String {
    name.replace([' ', '_', '-'], "").to_lowercase()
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
