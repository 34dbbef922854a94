//! The two variants of a comparison are called A and B.

/// Something of A, and the same of B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    pub a: T,
    pub b: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            a: change(self.a),
            b: change(self.b),
        }
    }
}
