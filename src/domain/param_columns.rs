//! A typed column for each parameter that some variants have.

use std::collections::BTreeSet;
use std::str::FromStr;

use polars::prelude::Column;

use crate::Params;
use crate::search::ParamValue;

/// Each has a row for each variant, and the narrowest type that holds all its values.
pub fn param_columns(variants: &[&Params]) -> Vec<Column> {
    let names: BTreeSet<&String> = variants
        .iter()
        .flat_map(|params| params.iter())
        .map(|(name, _)| name)
        .collect();
    let column = |name: &String| {
        let values: Vec<Option<&ParamValue>> =
            variants.iter().map(|params| params.get(name)).collect();
        let are_all =
            |test: fn(&ParamValue) -> bool| values.iter().flatten().all(|value| test(value));
        let name = format!("param_{name}").into();
        if are_all(|value| matches!(value, ParamValue::Integer(_))) {
            Column::new(name, parsed::<i64>(&values))
        } else if are_all(is_number) {
            Column::new(name, parsed::<f64>(&values))
        } else if are_all(|value| value.to_string().parse::<bool>().is_ok()) {
            Column::new(name, parsed::<bool>(&values))
        } else {
            Column::new(name, parsed::<String>(&values))
        }
    };
    names.into_iter().map(column).collect()
}

fn is_number(value: &ParamValue) -> bool {
    match value {
        ParamValue::Integer(_) | ParamValue::Number(_) => true,
        // An argument such as `0.50` is kept as text, since a program gets it as it was typed.
        ParamValue::Text(text) => text.contains('.') && text.parse().is_ok_and(f64::is_finite),
    }
}

fn parsed<T: FromStr>(values: &[Option<&ParamValue>]) -> Vec<Option<T>> {
    values
        .iter()
        .map(|value| (*value)?.to_string().parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use polars::prelude::{DataFrame, df};

    use super::*;

    #[test]
    fn a_column_is_as_narrow_as_its_values_allow() {
        let variants = [
            r#"{"a": -1, "b": 2, "c": "true", "d": 3, "e": "007"}"#,
            r#"{"a": 5, "b": "0.50", "c": "false", "d": "deep"}"#,
        ]
        .map(|json| serde_json::from_str::<Params>(json).unwrap());
        let expected = df!(
            "param_a" => [-1i64, 5],
            "param_b" => [2.0, 0.5],
            "param_c" => [true, false],
            "param_d" => ["3", "deep"],
            "param_e" => [Some("007"), None],
        );
        assert_eq!(
            DataFrame::new(2, param_columns(&variants.each_ref())).unwrap(),
            expected.unwrap()
        );
    }
}
