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

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides {
            a: (self.a, other.a),
            b: (self.b, other.b),
        }
    }
}

impl<T> Sides<Option<T>> {
    /// `None` unless both sides have something.
    pub fn both(self) -> Option<Sides<T>> {
        Some(Sides {
            a: self.a?,
            b: self.b?,
        })
    }
}
