//! The Rust types that a column can hold, and their way to and from polars.

use std::sync::Arc;

use polars::prelude::*;

use super::{Outcome, TrialId};

/// A column as a record declares it.
#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec {
    pub name: &'static str,
    pub kind: Kind,
    /// Such a column may also be missing, as it is from the tables of earlier releases.
    pub is_nullable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A whole number from 0 up.
    Count,
    Float,
    Bool,
    Text,
    /// Stored as its name.
    Outcome,
}

impl Kind {
    pub fn data_type(self) -> DataType {
        match self {
            Self::Count => DataType::Int64,
            Self::Float => DataType::Float64,
            Self::Bool => DataType::Boolean,
            Self::Text | Self::Outcome => DataType::String,
        }
    }
}

/// A loaded column in one piece, so that any of its cells is quick to reach.
pub enum Cells {
    Null,
    Counts(<Int64Type as PolarsDataType>::Array),
    Floats(<Float64Type as PolarsDataType>::Array),
    Bools(<BooleanType as PolarsDataType>::Array),
    Texts(<StringType as PolarsDataType>::Array),
    Outcomes(Vec<Outcome>),
}

impl Cells {
    /// The column must have the kind's data type.
    pub fn new(column: &Column, kind: Kind) -> PolarsResult<Self> {
        if column.null_count() == column.len() {
            return Ok(Self::Null);
        }
        Ok(match kind {
            Kind::Count => Self::Counts(column.i64()?.rechunk().downcast_as_array().clone()),
            Kind::Float => Self::Floats(column.f64()?.rechunk().downcast_as_array().clone()),
            Kind::Bool => Self::Bools(column.bool()?.rechunk().downcast_as_array().clone()),
            Kind::Text => Self::Texts(column.str()?.rechunk().downcast_as_array().clone()),
            Kind::Outcome => {
                let outcome =
                    |name: Option<&str>| name.and_then(Outcome::from_name).unwrap_or_default();
                Self::Outcomes(column.str()?.iter().map(outcome).collect())
            }
        })
    }

    #[inline]
    pub fn number(&self, row: usize) -> Option<f64> {
        match self {
            Self::Counts(counts) => counts.get(row).map(|count| count as f64),
            _ => f64::view(self, row),
        }
    }

    pub fn text(&self, row: usize) -> Option<&str> {
        Arc::<str>::view(self, row)
    }

    pub fn value(&self, row: usize) -> AnyValue<'_> {
        match self {
            Self::Null => AnyValue::Null,
            Self::Counts(counts) => counts.get(row).into(),
            Self::Floats(floats) => floats.get(row).into(),
            Self::Bools(bools) => bools.get(row).into(),
            Self::Texts(texts) => texts.get(row).into(),
            Self::Outcomes(outcomes) => outcomes[row].name().into(),
        }
    }
}

/// The type of a record's field.
pub trait Cell: Sized {
    const KIND: Kind;
    const IS_NULLABLE: bool = false;
    /// What a stored row gives for it.
    type View<'a>;

    /// `None` for a null, unless the type is nullable.
    fn view(cells: &Cells, row: usize) -> Option<Self::View<'_>>;
    /// Equal text shares its memory with the row `before`.
    fn own(view: Self::View<'_>, before: Option<&Self>) -> Self;
    fn value(&self) -> AnyValue<'_>;
    fn column<'a>(name: &str, cells: impl Iterator<Item = Option<&'a Self>>) -> Column
    where
        Self: 'a;
}

fn stored_count(count: u64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

/// Implements [`Cell`] for a type that is copied in and out of its column.
macro_rules! plain_cell {
    ($type:ty, $kind:ident, $chunked:ty, |$cells:ident, $row:ident| $view:expr, $store:expr) => {
        impl Cell for $type {
            const KIND: Kind = Kind::$kind;
            type View<'a> = Self;

            #[inline]
            fn view($cells: &Cells, $row: usize) -> Option<Self> {
                $view
            }

            fn own(view: Self, _: Option<&Self>) -> Self {
                view
            }

            fn value(&self) -> AnyValue<'_> {
                $store(*self).into()
            }

            fn column<'a>(name: &str, cells: impl Iterator<Item = Option<&'a Self>>) -> Column {
                let stored = cells.map(|cell| cell.copied().map($store));
                <$chunked>::from_iter_options(name.into(), stored).into_column()
            }
        }
    };
}

plain_cell!(
    u64,
    Count,
    Int64Chunked,
    |cells, row| match cells {
        Cells::Counts(counts) => counts.get(row).map(i64::cast_unsigned),
        _ => None,
    },
    stored_count
);
plain_cell!(
    f64,
    Float,
    Float64Chunked,
    |cells, row| match cells {
        Cells::Floats(floats) => floats.get(row),
        _ => None,
    },
    std::convert::identity
);
plain_cell!(
    bool,
    Bool,
    BooleanChunked,
    |cells, row| match cells {
        Cells::Bools(bools) => bools.get(row),
        _ => None,
    },
    std::convert::identity
);
plain_cell!(
    Outcome,
    Outcome,
    StringChunked,
    |cells, row| match cells {
        Cells::Outcomes(outcomes) => Some(outcomes[row]),
        _ => None,
    },
    Outcome::name
);

impl Cell for Arc<str> {
    const KIND: Kind = Kind::Text;
    type View<'a> = &'a str;

    #[inline]
    fn view(cells: &Cells, row: usize) -> Option<&str> {
        match cells {
            Cells::Texts(texts) => texts.get(row),
            _ => None,
        }
    }

    fn own(text: &str, before: Option<&Self>) -> Self {
        before
            .filter(|before| ***before == *text)
            .map_or_else(|| text.into(), Self::clone)
    }

    fn value(&self) -> AnyValue<'_> {
        AnyValue::String(self)
    }

    fn column<'a>(name: &str, cells: impl Iterator<Item = Option<&'a Self>>) -> Column {
        let texts = cells.map(|cell| cell.map(|text| &**text));
        StringChunked::from_iter_options(name.into(), texts).into_column()
    }
}

impl Cell for TrialId {
    const KIND: Kind = Kind::Text;
    type View<'a> = Self;

    fn view(cells: &Cells, row: usize) -> Option<Self> {
        // Text that is no hash matches no trial, and no checksum.
        let number = u128::from_str_radix(Arc::<str>::view(cells, row)?, 16);
        Some(number.unwrap_or_default().into())
    }

    fn own(view: Self, _: Option<&Self>) -> Self {
        view
    }

    fn value(&self) -> AnyValue<'_> {
        AnyValue::StringOwned(self.to_string().into())
    }

    fn column<'a>(name: &str, cells: impl Iterator<Item = Option<&'a Self>>) -> Column {
        let texts = cells.map(|cell| cell.map(Self::to_string));
        StringChunked::from_iter_options(name.into(), texts).into_column()
    }
}

impl<T: Cell> Cell for Option<T> {
    const KIND: Kind = T::KIND;
    const IS_NULLABLE: bool = true;
    type View<'a> = Option<T::View<'a>>;

    #[inline]
    fn view(cells: &Cells, row: usize) -> Option<Self::View<'_>> {
        Some(T::view(cells, row))
    }

    fn own(view: Self::View<'_>, before: Option<&Self>) -> Self {
        view.map(|view| T::own(view, before.and_then(Self::as_ref)))
    }

    fn value(&self) -> AnyValue<'_> {
        self.as_ref().map_or(AnyValue::Null, T::value)
    }

    fn column<'a>(name: &str, cells: impl Iterator<Item = Option<&'a Self>>) -> Column
    where
        T: 'a,
    {
        T::column(name, cells.map(|cell| cell?.as_ref()))
    }
}
