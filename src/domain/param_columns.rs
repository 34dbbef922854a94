//! A typed column for each parameter that some variants have.

use std::collections::BTreeMap;

use super::{Column, ColumnType, Value};
use crate::Params;
use crate::search::ParamValue;

/// The narrowest type that holds all of each parameter's values, by name.
pub struct ParamColumns(BTreeMap<String, ColumnType>);

impl ParamColumns {
    pub fn of<'a>(variants: impl IntoIterator<Item = &'a Params>) -> Self {
        let mut types = BTreeMap::new();
        for (name, value) in variants.into_iter().flat_map(Params::iter) {
            let own = type_of(value);
            let common = types.entry(name.clone()).or_insert(own);
            *common = match (*common, own) {
                (common, own) if common == own => own,
                (ColumnType::Integer, ColumnType::Float)
                | (ColumnType::Float, ColumnType::Integer) => ColumnType::Float,
                _ => ColumnType::Text,
            };
        }
        Self(types)
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        let column = |(name, &holds)| Column::optional(format!("param_{name}"), holds);
        self.0.iter().map(column)
    }

    /// One for each column.
    pub fn values(&self, params: &Params) -> Vec<Value> {
        let value = |(name, &holds): (&String, _)| {
            let text = params.get(name).map(ToString::to_string);
            text.and_then(|text| parse(&text, holds))
                .unwrap_or(Value::Null)
        };
        self.0.iter().map(value).collect()
    }
}

fn type_of(value: &ParamValue) -> ColumnType {
    // An argument such as `0.50` is kept as text, since a program gets it as it was typed.
    let is_fraction = |text: &str| text.contains('.') && text.parse().is_ok_and(f64::is_finite);
    match value {
        ParamValue::Integer(_) => ColumnType::Integer,
        ParamValue::Number(_) => ColumnType::Float,
        ParamValue::Text(text) if is_fraction(text) => ColumnType::Float,
        ParamValue::Text(text) if text.parse::<bool>().is_ok() => ColumnType::Bool,
        ParamValue::Text(_) => ColumnType::Text,
    }
}

fn parse(text: &str, holds: ColumnType) -> Option<Value> {
    match holds {
        ColumnType::Count | ColumnType::Integer => text.parse().ok().map(Value::Integer),
        ColumnType::Float => text.parse().ok().map(Value::Float),
        ColumnType::Bool => text.parse().ok().map(Value::Bool),
        ColumnType::Text => Some(Value::Text(text.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_as_narrow_as_its_values_allow() {
        let variants = [
            r#"{"a": -1, "b": 2, "c": "true", "d": 3, "e": "007"}"#,
            r#"{"a": 5, "b": "0.50", "c": "false", "d": "deep"}"#,
        ]
        .map(|json| serde_json::from_str::<Params>(json).unwrap());
        let columns = ParamColumns::of(&variants);
        let values =
            variants.map(|params| serde_json::to_string(&columns.values(&params)).unwrap());
        assert_eq!(
            values,
            [r#"[-1,2.0,true,"3","007"]"#, r#"[5,0.5,false,"deep",null]"#]
        );
    }
}
