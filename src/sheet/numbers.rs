//! A column of numbers, written with a decimal point or a decimal comma.

use super::Sheet;
use crate::Result;
use crate::search::metrics::LARGEST;
use crate::words::excerpt;

/// What people, R, pandas and spreadsheets write for a value that is missing.
const MISSING: [&str; 9] = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"];

#[derive(Clone, Copy)]
struct Marks {
    decimal: char,
    thousands: char,
}

const POINT: Marks = Marks {
    decimal: '.',
    thousands: ',',
};
const COMMA: Marks = Marks {
    decimal: ',',
    thousands: '.',
};

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

impl Sheet {
    /// One for each row. The whole column shows which mark is the decimal one.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        let cells = self.rows.iter().map(|row| self.cell(row, column));
        let cells: Vec<&str> = cells.collect::<Result<_>>()?;
        let refuse = |index: usize, cause: &str| {
            let (cell, heading) = (excerpt(cells[index]), excerpt(&self.headings[column]));
            let cause = format!("`{cell}` in the column `{heading}` {cause}");
            Err(self.fault(self.rows[index].line, cause))
        };
        let (by_point, by_comma) = match (POINT.read_all(&cells), COMMA.read_all(&cells)) {
            (Ok(by_point), Ok(by_comma)) => (by_point, by_comma),
            (Ok(only), Err(_)) | (Err(_), Ok(only)) => return Ok(only),
            (Err(first), Err(other)) => {
                let index = first.max(other);
                return match POINT.read(cells[index]).or(COMMA.read(cells[index])) {
                    Some(_) => refuse(index, "has another decimal mark than the rows before"),
                    None => refuse(index, "is no number; leave the cell empty if there is none"),
                };
            }
        };
        let Some(differing) = (0..cells.len()).find(|&index| by_point[index] != by_comma[index])
        else {
            return Ok(by_point);
        };
        // Spreadsheets that write a decimal comma separate their cells with semicolons.
        let has = |mark: char| cells.iter().any(|cell| cell.contains(mark));
        match (self.delimiter == b';', has('.'), has(',')) {
            (false, _, false) => Ok(by_point),
            (true, false, _) => Ok(by_comma),
            _ => refuse(
                differing,
                "may have a decimal mark or a mark between thousands; save it with a decimal \
                 point, commas between the cells, and nothing between thousands",
            ),
        }
    }
}

impl Marks {
    /// The error is the index of the first cell that is no number in this style.
    fn read_all(self, cells: &[&str]) -> Result<Vec<Option<f64>>, usize> {
        let read = |(index, cell): (usize, &&str)| match is_missing(cell) {
            true => Ok(None),
            false => self.read(cell).map(Some).ok_or(index),
        };
        cells.iter().enumerate().map(read).collect()
    }

    fn read(self, cell: &str) -> Option<f64> {
        let cell = cell.replace('−', "-");
        let (whole, fraction) = cell.split_at(cell.find(self.decimal).unwrap_or(cell.len()));
        let is_gap = |letter: char| letter == self.thousands || letter.is_whitespace();
        let groups: Vec<&str> = whole.split(is_gap).collect();
        if let [first, others @ ..] = &groups[..]
            && !others.is_empty()
        {
            let first = first.trim_start_matches(['-', '+']);
            let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !starts_well || others.iter().any(|group| group.len() != 3) {
                return None;
            }
        }
        let number = groups.concat() + &fraction.replacen(self.decimal, ".", 1);
        let value: f64 = number.parse().ok()?;
        (value.abs() <= LARGEST).then_some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(delimiter: char, cells: &[&str]) -> Result<Vec<Option<f64>>> {
        let rows = cells.iter().map(|cell| format!("a{delimiter}\"{cell}\"\n"));
        let text = format!("name{delimiter}x\n{}", rows.collect::<String>());
        Sheet::parse(&text, "t.csv", &["name", "x"])?.numbers(1)
    }

    #[test]
    fn the_whole_column_shows_its_decimal_mark() {
        for (delimiter, cells) in [
            (',', ["1234.5", "-0.25", "", "1.500"]),
            (',', ["1,234.5", "-.25", "NA", "1.500"]),
            (',', ["1234,5", "−0,25", "NaN", "1,500"]),
            (';', ["1.234,5", "-2,5E-01", "#N/A", "1,5"]),
            (';', ["1 234,5", "-0,25", " ", "1,500"]),
            (';', ["1.2345e3", "-0.25", "", "1.500"]),
        ] {
            let numbers = column(delimiter, &cells).unwrap();
            assert_eq!(
                numbers,
                [Some(1234.5), Some(-0.25), None, Some(1.5)],
                "{cells:?}"
            );
        }
        assert_eq!(column(',', &["1.500"]).unwrap(), [Some(1.5)]);
        assert_eq!(column(';', &["1,500"]).unwrap(), [Some(1.5)]);
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_line() {
        for (delimiter, cells, cause) in [
            (',', ["987", "1,500"], "may have a decimal mark"),
            (';', ["987", "1.500"], "may have a decimal mark"),
            (';', ["1.5", "2,5"], "another decimal mark"),
            (',', ["1.5", "timeout"], "is no number"),
            (',', ["1.5", "inf"], "is no number"),
            (',', ["1.5", "1 5"], "is no number"),
        ] {
            let message = column(delimiter, &cells).unwrap_err().to_string();
            assert!(
                message.starts_with("t.csv:3:") && message.contains(cause),
                "{message}"
            );
        }
    }
}
