//! Columns that are declared at run time, and the values that a row holds in them.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Integer(i64),
    Float(f64),
    Bool(bool),
    Text(Text),
}

/// One word wide, where an `Arc<str>` is two. That makes every value of every row a third smaller.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text(Arc<Arc<str>>);

impl Deref for Text {
    type Target = Arc<str>;

    fn deref(&self) -> &Arc<str> {
        &self.0
    }
}

impl<T: Into<Arc<str>>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(Arc::new(text.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// A whole number from 0 up.
    Count,
    Integer,
    Float,
    Bool,
    Text,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub holds: ColumnType,
    pub is_nullable: bool,
    /// Whether a table may lack it, which makes it null throughout.
    pub is_optional: bool,
}

impl Column {
    pub fn optional(name: String, holds: ColumnType) -> Self {
        Self {
            name,
            holds,
            is_nullable: true,
            is_optional: true,
        }
    }

    /// Gives a stored value this column's own type. False if it has no place in the column.
    #[inline]
    pub fn accept(&self, value: &mut Value) -> bool {
        match (self.holds, &*value) {
            (_, Value::Null) => return self.is_nullable,
            (ColumnType::Count, Value::Integer(0..))
            | (ColumnType::Integer, Value::Integer(_))
            | (ColumnType::Bool, Value::Bool(_))
            | (ColumnType::Text, Value::Text(_)) => {}
            (ColumnType::Float, Value::Float(float)) if float.is_finite() => {}
            (ColumnType::Float, &Value::Integer(integer)) => *value = Value::Float(integer as f64),
            // pandas writes NaN for null, and turns a column of integers with one into floats.
            (_, Value::Float(float)) if float.is_nan() && self.is_nullable => *value = Value::Null,
            (ColumnType::Count, &Value::Float(float)) if float >= 0.0 && float.fract() == 0.0 => {
                *value = Value::Integer(float as i64);
            }
            _ => return false,
        }
        true
    }

    fn blank(&self) -> Value {
        match self.holds {
            _ if self.is_nullable => Value::Null,
            ColumnType::Count | ColumnType::Integer => Value::Integer(0),
            ColumnType::Float => Value::Float(0.0),
            ColumnType::Bool => Value::Bool(false),
            ColumnType::Text => Value::Text(Text::default()),
        }
    }
}

/// A table's name and columns.
#[derive(Debug)]
pub struct Schema {
    pub name: String,
    pub columns: Vec<Column>,
}

impl Schema {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            columns: Vec::new(),
        }
    }

    /// Adds the next column.
    pub fn with<T: FieldType>(mut self, field: Field<T>) -> Self {
        debug_assert_eq!(field.index, self.columns.len(), "{}", field.name);
        self.columns.push(Column {
            name: field.name.into(),
            holds: T::HOLDS,
            is_nullable: T::IS_NULLABLE,
            is_optional: false,
        });
        self
    }

    /// Adds a column that tables from earlier releases lack.
    pub fn with_optional<T: FieldType>(mut self, field: Field<Option<T>>) -> Self {
        debug_assert_eq!(field.index, self.columns.len(), "{}", field.name);
        self.columns
            .push(Column::optional(field.name.into(), T::HOLDS));
        self
    }

    /// Null in each column that allows it, and zero in the others.
    pub fn blank(&self) -> Values {
        self.columns.iter().map(Column::blank).collect()
    }

    pub fn file_name(&self) -> String {
        format!("{}.parquet", self.name)
    }
}

/// A value for each column of a schema. Clones share them until one is changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Arc<[Value]>);

impl Values {
    pub(crate) fn get<T: FieldType>(&self, field: Field<T>) -> T::Borrowed<'_> {
        field.read(&self.0)
    }

    pub(crate) fn set<T: FieldType>(&mut self, field: Field<T>, value: T) {
        let value = value.into_value();
        if self.0[field.index] != value {
            Arc::make_mut(&mut self.0)[field.index] = value;
        }
    }

    pub(crate) fn as_slice(&self) -> &[Value] {
        &self.0
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

/// A handle on a column: its place in a schema, its name, and the type that code sees in it.
pub struct Field<T> {
    index: usize,
    pub name: &'static str,
    holds: PhantomData<T>,
}

impl<T: FieldType> Field<T> {
    pub const fn new(index: usize, name: &'static str) -> Self {
        Self {
            index,
            name,
            holds: PhantomData,
        }
    }

    pub fn read(self, values: &[Value]) -> T::Borrowed<'_> {
        T::from_value(&values[self.index]).expect("a column holds only values that it accepts")
    }
}

/// A Rust type that stands for a column's.
pub trait FieldType {
    const HOLDS: ColumnType;
    const IS_NULLABLE: bool = false;
    type Borrowed<'a>;

    fn into_value(self) -> Value;
    fn from_value(value: &Value) -> Option<Self::Borrowed<'_>>;
}

impl FieldType for u64 {
    const HOLDS: ColumnType = ColumnType::Count;
    type Borrowed<'a> = Self;

    fn into_value(self) -> Value {
        Value::Integer(i64::try_from(self).unwrap_or(i64::MAX))
    }

    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Integer(integer) => integer.try_into().ok(),
            _ => None,
        }
    }
}

impl FieldType for f64 {
    const HOLDS: ColumnType = ColumnType::Float;
    type Borrowed<'a> = Self;

    fn into_value(self) -> Value {
        Value::Float(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Float(float) => Some(float),
            _ => None,
        }
    }
}

impl FieldType for bool {
    const HOLDS: ColumnType = ColumnType::Bool;
    type Borrowed<'a> = Self;

    fn into_value(self) -> Value {
        Value::Bool(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Bool(truth) => Some(truth),
            _ => None,
        }
    }
}

impl FieldType for Arc<str> {
    const HOLDS: ColumnType = ColumnType::Text;
    type Borrowed<'a> = &'a Self;

    fn into_value(self) -> Value {
        Value::Text(self.into())
    }

    fn from_value(value: &Value) -> Option<&Self> {
        match value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl<T: FieldType> FieldType for Option<T> {
    const HOLDS: ColumnType = T::HOLDS;
    const IS_NULLABLE: bool = true;
    type Borrowed<'a> = Option<T::Borrowed<'a>>;

    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }

    fn from_value(value: &Value) -> Option<Self::Borrowed<'_>> {
        Some(T::from_value(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEED: Field<u64> = Field::new(0, "seed");
    const DEPTH: Field<Option<u64>> = Field::new(1, "depth");

    #[test]
    fn a_column_takes_what_pandas_makes_of_its_values_and_nothing_else() {
        let schema = Schema::new("t").with(SEED).with(DEPTH);
        let accepted = |value: Value| {
            [0, 1].map(|index| {
                let mut value = value.clone();
                schema.columns[index].accept(&mut value).then_some(value)
            })
        };
        assert_eq!(
            accepted(Value::Float(3.0)),
            [const { Some(Value::Integer(3)) }; 2]
        );
        assert_eq!(accepted(Value::Float(f64::NAN)), [None, Some(Value::Null)]);
        for unfit in [
            Value::Float(0.5),
            Value::Integer(-1),
            Value::Text("3".into()),
        ] {
            assert_eq!(accepted(unfit), [None, None]);
        }
    }

    #[test]
    fn changing_a_clone_leaves_the_original() {
        let original = Schema::new("t").with(SEED).with(DEPTH).blank();
        let mut changed = original.clone();
        changed.set(DEPTH, Some(2));
        assert_eq!((original.get(DEPTH), changed.get(DEPTH)), (None, Some(2)));
    }
}
