//! Giving a frame that another tool may have saved the types that its records declare.

use polars::prelude::*;

use crate::domain::{ColumnSpec, Kind, Outcome};

/// Casts each declared column, and takes out the rows with a value that has no place in its column.
/// With the frame comes what is wrong with each of those.
pub fn conform(
    mut frame: DataFrame,
    declared: &[(PlSmallStr, ColumnSpec)],
) -> PolarsResult<(DataFrame, Vec<String>)> {
    let mut culprits: Vec<Option<&str>> = vec![None; frame.height()];
    for (name, spec) in declared {
        let Ok(stored) = frame.column(name) else {
            polars_ensure!(spec.is_nullable, ComputeError: "it has no column `{}`", name);
            continue;
        };
        let stored = nan_as_null(stored)?;
        let cast = stored.cast(&spec.kind.data_type())?;
        let were_null = stored.is_null();
        let checks = were_null
            .iter()
            .zip(valid_values(&stored, &cast, spec.kind)?);
        for (culprit, (was_null, is_valid)) in culprits.iter_mut().zip(checks) {
            let is_allowed_null = spec.is_nullable && was_null == Some(true);
            if !is_valid && !is_allowed_null {
                culprit.get_or_insert(name);
            }
        }
        frame.with_column(cast)?;
    }
    let complaint = |(number, culprit): (usize, &Option<&str>)| {
        Some(format!(
            "row {number} has no valid value in the column `{}`",
            (*culprit)?
        ))
    };
    let complaints = (1..).zip(&culprits).filter_map(complaint).collect();
    let fit = BooleanChunked::from_iter_values("fit".into(), culprits.iter().map(Option::is_none));
    Ok((frame.filter(&fit)?, complaints))
}

/// pandas writes NaN for null, and turns a column of integers that has one into floats.
fn nan_as_null(column: &Column) -> PolarsResult<Column> {
    if !column.dtype().is_float() {
        return Ok(column.clone());
    }
    let floats = column.cast(&DataType::Float64)?;
    let values = floats
        .f64()?
        .iter()
        .map(|value| value.filter(|value| !value.is_nan()));
    Ok(Float64Chunked::from_iter_options(column.name().clone(), values).into_column())
}

/// For each row, whether it has a value that the cast has kept, and that suits the kind.
fn valid_values(stored: &Column, cast: &Column, kind: Kind) -> PolarsResult<Vec<bool>> {
    let is_count = |value: f64| value >= 0.0 && value.fract() == 0.0;
    let is_number = stored.dtype().is_primitive_numeric();
    Ok(match kind {
        Kind::Count if stored.dtype().is_float() => stored
            .f64()?
            .iter()
            .map(|own| own.is_some_and(is_count))
            .collect(),
        Kind::Count if is_number => cast.i64()?.iter().map(|own| own >= Some(0)).collect(),
        Kind::Float if is_number => cast
            .f64()?
            .iter()
            .map(|own| own.is_some_and(f64::is_finite))
            .collect(),
        _ if stored.dtype() != cast.dtype() => vec![false; stored.len()],
        Kind::Outcome => cast
            .str()?
            .iter()
            .map(|name| name.and_then(Outcome::from_name).is_some())
            .collect(),
        _ => cast
            .is_not_null()
            .iter()
            .map(|own| own == Some(true))
            .collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_takes_what_pandas_makes_of_its_values_and_nothing_else() {
        let conformed = |is_nullable, column: Column| {
            let spec = ColumnSpec {
                name: "n",
                kind: Kind::Count,
                is_nullable,
            };
            let (frame, complaints) = conform(column.into_frame(), &[("n".into(), spec)]).unwrap();
            let kept: Vec<_> = frame["n"].i64().unwrap().iter().collect();
            (kept, complaints.len())
        };
        let floats = Column::new("n".into(), [3.0, f64::NAN, 0.5, -1.0]);
        assert_eq!(conformed(true, floats.clone()), (vec![Some(3), None], 2));
        assert_eq!(conformed(false, floats), (vec![Some(3)], 3));
        assert_eq!(
            conformed(true, Column::new("n".into(), [7i32, -1])),
            (vec![Some(7)], 1)
        );
        assert_eq!(conformed(true, Column::new("n".into(), ["3"])), (vec![], 1));
    }
}
