//! A table, built once and shown as terminal text, CSV, Markdown or HTML.

use unicode_width::UnicodeWidthStr;

use crate::words::{csv_text, printable};

pub struct TableColumn {
    pub heading: String,
    /// Text is aligned left, and may come from a user. Anything else is a number of ours.
    pub is_text: bool,
    pub cells: Vec<String>,
}

impl TableColumn {
    /// The heading and then the cells, all of one width.
    fn padded(&self) -> Vec<String> {
        let all = [&self.heading].into_iter().chain(&self.cells);
        let texts: Vec<_> = all.map(|text| printable(text)).collect();
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        let pad = |text: String| {
            let padding = " ".repeat(width - text.width());
            if self.is_text {
                text + &padding
            } else {
                padding + &text
            }
        };
        texts.into_iter().map(pad).collect()
    }

    fn csv_cell(&self, row: usize) -> String {
        let cell = &self.cells[row];
        // A spreadsheet would take `-2 to +3` for a formula.
        if self.is_text || cell.contains(' ') {
            csv_text(cell)
        } else {
            cell.clone()
        }
    }
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<TableColumn>,
    /// The rows that stand out, as those of the reader's own solver do.
    pub marked: Vec<usize>,
}

/// Adds columns to a table that has a row for each of some items.
pub struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<'a, T> Builder<'a, T> {
    pub fn text<S: ToString>(self, heading: &str, cell: impl Fn(&'a T) -> S) -> Self {
        self.column(heading, true, &|item| cell(item).to_string())
    }

    pub fn number(self, heading: &str, cell: impl Fn(&'a T) -> String) -> Self {
        self.column(heading, false, &cell)
    }

    pub fn marking(mut self, is_marked: impl Fn(&'a T) -> bool) -> Self {
        let rows = (0..self.items.len()).filter(|&row| is_marked(&self.items[row]));
        self.table.marked = rows.collect();
        self
    }

    fn column(mut self, heading: &str, is_text: bool, cell: &dyn Fn(&'a T) -> String) -> Self {
        self.table.columns.push(TableColumn {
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

    /// Two columns of text, with a name and its value in each row.
    pub fn of_pairs<N: ToString>(headings: [&str; 2], pairs: &[(N, String)]) -> Self {
        let [name_heading, value_heading] = headings;
        Self::of(pairs)
            .text(name_heading, |(name, _)| name.to_string())
            .text(value_heading, |(_, value)| value)
            .build()
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn truncate(&mut self, rows: usize) {
        self.marked.retain(|&row| row < rows);
        for column in &mut self.columns {
            column.cells.truncate(rows);
        }
    }

    pub fn text(&self) -> String {
        let margin = if self.marked.is_empty() { "" } else { "   " };
        let mut lines = vec![String::from(margin); 1 + self.len()];
        for row in &self.marked {
            lines[1 + row] = ">  ".into();
        }
        for column in &self.columns {
            for (line, cell) in lines.iter_mut().zip(column.padded()) {
                *line += &(cell + "  ");
            }
        }
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    pub fn csv(&self) -> Vec<u8> {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        let mut writer = csv::Writer::from_writer(Vec::new());
        let headings = self.columns.iter().map(|column| csv_text(&column.heading));
        writer.write_record(headings).expect(IN_MEMORY);
        for row in 0..self.len() {
            let cells = self.columns.iter().map(|column| column.csv_cell(row));
            writer.write_record(cells).expect(IN_MEMORY);
        }
        writer.into_inner().expect(IN_MEMORY)
    }
}
