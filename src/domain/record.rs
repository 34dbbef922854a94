//! A record is a struct whose fields are columns. It is declared once, with [`record!`].

use polars::prelude::{AnyValue, Column};

use super::{ColumnSpec, StoredRow};

pub trait Record: Sized {
    const COLUMNS: &'static [ColumnSpec];

    /// Each column's name and value, in their order.
    fn for_each_cell<'a>(&'a self, visit: impl FnMut(&'static str, AnyValue<'a>));

    fn to_columns(records: &[&Self]) -> Vec<Column>;

    /// Equal text shares its memory with the record `before`.
    fn read(row: StoredRow, before: Option<&Self>) -> Self;

    /// The value of a column of numbers.
    fn number(&self, column: &str) -> Option<f64> {
        let mut found = None;
        self.for_each_cell(|name, value| {
            if name == column {
                found = value.extract();
            }
        });
        found
    }

    /// The value of a column of text.
    fn text(&self, column: &str) -> Option<&str> {
        let mut found = None;
        self.for_each_cell(|name, value| {
            if let (true, AnyValue::String(text)) = (name == column, value) {
                found = Some(text);
            }
        });
        found
    }
}

/// Which columns of a table a record stands for.
#[derive(Clone, Copy)]
pub enum Part {
    /// Those that every game has.
    Common,
    /// Those that only some rows fill.
    Extras,
    Own,
}

/// Declares a struct whose fields are columns, and implements [`Record`] for it. Fields after `..`
/// are no columns.
///
/// The first line names the [`Part`], and a trait that gives a [`StoredRow`] a method for each
/// column. Without a trait, those are `StoredRow`'s own methods.
macro_rules! record {
    (
        $part:ident $(, $accessors:ident)?;
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$parameter:ident>)? {
            $($(#[$column_attribute:meta])* $column_visibility:vis $column:ident: $type:ty,)*
            $(.. $($(#[$other_attribute:meta])* $other_visibility:vis $other:ident: $other_type:ty,)*)?
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$parameter>)? {
            $($(#[$column_attribute])* $column_visibility $column: $type,)*
            $($($(#[$other_attribute])* $other_visibility $other: $other_type,)*)?
        }

        $crate::domain::record!(@accessors $part $($accessors)?; $($column: $type,)*);

        impl $(<$parameter: Default>)? $crate::domain::Record for $name $(<$parameter>)? {
            const COLUMNS: &'static [$crate::domain::ColumnSpec] = &[$($crate::domain::ColumnSpec {
                name: stringify!($column),
                kind: <$type as $crate::domain::Cell>::KIND,
                is_nullable: <$type as $crate::domain::Cell>::IS_NULLABLE,
            },)*];

            fn for_each_cell<'a>(&'a self, mut visit: impl FnMut(&'static str, polars::prelude::AnyValue<'a>)) {
                $(visit(stringify!($column), $crate::domain::Cell::value(&self.$column));)*
            }

            fn to_columns(records: &[&Self]) -> Vec<polars::prelude::Column> {
                vec![$({
                    let cells = records.iter().map(|record| Some(&record.$column));
                    $crate::domain::Cell::column(stringify!($column), cells)
                },)*]
            }

            fn read(row: $crate::domain::StoredRow, before: Option<&Self>) -> Self {
                Self {
                    $($column: <$type as $crate::domain::Cell>::own(row.$column(), before.map(|own| &own.$column)),)*
                    $($($other: Default::default(),)*)?
                }
            }
        }
    };
    (@accessors $part:ident; $($column:ident: $type:ty,)*) => {
        impl<'a> $crate::domain::StoredRow<'a> {
            $crate::domain::record!(@methods pub, $part, 0; $($column: $type,)*);
        }
    };
    (@accessors $part:ident $accessors:ident; $($column:ident: $type:ty,)*) => {
        /// A stored row's values in the columns of this record.
        pub trait $accessors<'a> {
            $(fn $column(self) -> <$type as $crate::domain::Cell>::View<'a>;)*
        }

        impl<'a> $accessors<'a> for $crate::domain::StoredRow<'a> {
            $crate::domain::record!(@methods, $part, 0; $($column: $type,)*);
        }
    };
    (@methods $visibility:vis, $part:ident, $place:expr; $column:ident: $type:ty, $($rest:tt)*) => {
        #[inline]
        $visibility fn $column(self) -> <$type as $crate::domain::Cell>::View<'a> {
            self.cell::<$type>($crate::domain::Part::$part, $place)
        }
        $crate::domain::record!(@methods $visibility, $part, $place + 1; $($rest)*);
    };
    (@methods $visibility:vis, $part:ident, $place:expr;) => {};
}
pub(crate) use record;
