//! A table's columns, described once for both writing and reading.

use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Float,
    Bool,
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Null,
    Integer(i64),
    Float(f64),
    Bool(bool),
    Text(Cow<'a, str>),
}

/// A value that a column can hold.
pub trait Field: Sized {
    const KIND: Kind;

    fn to_cell(&self) -> Cell<'_>;
    fn from_cell(cell: Cell) -> Option<Self>;
}

/// One column of a table whose rows are `T`.
pub struct Column<T> {
    pub name: &'static str,
    pub kind: Kind,
    pub get: fn(&T) -> Cell<'_>,
    /// `None` if the cell holds no value of the column's type.
    pub set: fn(&mut T, Cell) -> Option<()>,
}

pub fn kind_of<T, F: Field>(_: fn(&T) -> &F) -> Kind {
    F::KIND
}

/// The columns for some fields of a row, or of one of its fields, under the fields' own names.
macro_rules! columns {
    ($row:ty: $($name:ident),+) => { vec![$($crate::domain::columns::columns!(@one $row, $name, $name)),+] };
    ($row:ty, in $part:ident: $($name:ident),+) => { vec![$($crate::domain::columns::columns!(@one $row, $name, $part.$name)),+] };
    (@one $row:ty, $name:ident, $($path:ident).+) => {
        $crate::domain::columns::Column::<$row> {
            name: stringify!($name),
            kind: $crate::domain::columns::kind_of(|row: &$row| &row.$($path).+),
            get: |row| $crate::domain::columns::Field::to_cell(&row.$($path).+),
            set: |row, cell| $crate::domain::columns::Field::from_cell(cell).map(|value| row.$($path).+ = value),
        }
    };
}
pub(crate) use columns;

impl Field for u64 {
    const KIND: Kind = Kind::Integer;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Integer(i64::try_from(*self).unwrap_or(i64::MAX))
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Integer(value) => value.try_into().ok(),
            // pandas turns a column of integers into floats as soon as one is null.
            Cell::Float(value) if value >= 0.0 && value.fract() == 0.0 => Some(value as u64),
            _ => None,
        }
    }
}

impl Field for f64 {
    const KIND: Kind = Kind::Float;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Float(*self)
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Float(value) => value.is_finite().then_some(value),
            Cell::Integer(value) => Some(value as f64),
            _ => None,
        }
    }
}

impl Field for bool {
    const KIND: Kind = Kind::Bool;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Bool(*self)
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        if let Cell::Bool(value) = cell {
            Some(value)
        } else {
            None
        }
    }
}

impl Field for Arc<str> {
    const KIND: Kind = Kind::Text;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Text(Cow::Borrowed(self))
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        if let Cell::Text(text) = cell {
            Some(text.into())
        } else {
            None
        }
    }
}

impl<F: Field> Field for Option<F> {
    const KIND: Kind = F::KIND;

    fn to_cell(&self) -> Cell<'_> {
        self.as_ref().map_or(Cell::Null, F::to_cell)
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Null => Some(None),
            Cell::Float(value) if value.is_nan() => Some(None),
            cell => F::from_cell(cell).map(Some),
        }
    }
}
