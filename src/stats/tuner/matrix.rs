//! The inverse of a covariance matrix.

pub type Matrix = Vec<Vec<f64>>;

/// In eight lanes, since a compiler may not reorder one long sum.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

/// Of a symmetric, positive definite matrix, by Cholesky's factor.
pub fn inverse(matrix: &Matrix) -> Matrix {
    let size = matrix.len();
    let mut lower: Matrix = Vec::with_capacity(size);
    for (row, values) in matrix.iter().enumerate() {
        let mut own = Vec::with_capacity(row + 1);
        for (column, earlier) in lower.iter().enumerate() {
            own.push((values[column] - dot(&own, &earlier[..column])) / earlier[column]);
        }
        own.push(
            (values[row] - dot(&own, &own))
                .max(f64::MIN_POSITIVE)
                .sqrt(),
        );
        lower.push(own);
    }
    // Each is a column of the factor's inverse, from the diagonal down.
    let solved = |column: usize| {
        let mut own = vec![1.0 / lower[column][column]];
        for (row, factors) in lower.iter().enumerate().skip(column + 1) {
            own.push(-dot(&factors[column..row], &own) / factors[row]);
        }
        own
    };
    let columns = Vec::from_iter((0..size).map(solved));
    symmetric(size, |row, column| {
        dot(&columns[row], &columns[column][row - column..])
    })
}

/// `entry` is asked only for columns up to the row.
pub fn symmetric(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut matrix = Vec::from_iter(
        (0..size).map(|row| Vec::from_iter((0..=row).map(|column| entry(row, column)))),
    );
    for row in 0..size {
        let mirrored = Vec::from_iter(matrix[row + 1..].iter().map(|later| later[row]));
        matrix[row].extend(mirrored);
    }
    matrix
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_matrix_times_its_inverse_is_one(points in prop::collection::vec(0.0..9.0, 1..30)) {
            let size = points.len();
            let noise = |row, column| f64::from(row == column) / 10.0;
            let matrix = symmetric(size, |row, column| 1.0 / (1.0 + f64::powi(points[row] - points[column], 2)) + noise(row, column));
            let inverse = inverse(&matrix);
            for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
                let plain: f64 = (0..size).map(|step| matrix[row][step] * inverse[step][column]).sum();
                prop_assert!((plain - f64::from(row == column)).abs() < 1e-9);
                prop_assert!((plain - dot(&matrix[row], &inverse[column])).abs() < 1e-9);
            }
        }
    }
}
