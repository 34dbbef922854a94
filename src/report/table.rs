//! A table, built once and shown as terminal text, CSV, Markdown or HTML.

use unicode_width::UnicodeWidthStr;

use crate::words::printable;

pub struct Column {
    pub heading: String,
    /// Text is aligned left, and may come from a user. Anything else is a number of ours.
    pub is_text: bool,
    pub cells: Vec<String>,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
}

/// Adds columns to a table that has a row for each of some items.
pub struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<T> Builder<'_, T> {
    pub fn text<S: ToString>(self, heading: &str, cell: impl Fn(&T) -> S) -> Self {
        self.column(heading, true, &|item| cell(item).to_string())
    }

    pub fn number(self, heading: &str, cell: impl Fn(&T) -> String) -> Self {
        self.column(heading, false, &cell)
    }

    fn column(mut self, heading: &str, is_text: bool, cell: &dyn Fn(&T) -> String) -> Self {
        self.table.columns.push(Column {
            heading: heading.into(),
            is_text,
            cells: self.items.iter().map(cell).collect(),
        });
        self
    }

    pub fn build(self) -> Table {
        self.table
    }
}

impl Table {
    pub fn of<T>(items: &[T]) -> Builder<'_, T> {
        Builder {
            items,
            table: Self::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn text(&self) -> String {
        let mut lines = vec![String::new(); 1 + self.len()];
        for column in &self.columns {
            let cells = Vec::from_iter(
                [&column.heading]
                    .into_iter()
                    .chain(&column.cells)
                    .map(|cell| printable(cell)),
            );
            let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                let padding = " ".repeat(width - cell.width());
                *line += &if column.is_text {
                    cell + &padding + "  "
                } else {
                    padding + &cell + "  "
                };
            }
        }
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
    pub fn csv(&self) -> Vec<u8> {
        let cell = |column: &Column, row: usize| {
            let is_formula = column.is_text
                && column.cells[row]
                    .trim_start()
                    .starts_with(['=', '+', '-', '@']);
            format!("{}{}", if is_formula { "'" } else { "" }, column.cells[row])
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = || {
            writer.write_record(self.columns.iter().map(|column| &column.heading))?;
            (0..self.len()).try_for_each(|row| {
                writer.write_record(self.columns.iter().map(|column| cell(column, row)))
            })
        };
        write().expect("writing to memory cannot fail");
        writer.into_inner().expect("writing to memory cannot fail")
    }
}
