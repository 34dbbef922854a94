//! A 16-bit number for each byte lane.

use super::Vector;

#[derive(Clone, Copy)]
pub struct Words<V>([V; 2]);

macro_rules! on_both_halves {
    ($($method:ident => $operation:ident,)*) => {$(
        #[inline(always)]
        pub fn $method(self, other: Self) -> Self {
            Self([self.0[0].$operation(other.0[0]), self.0[1].$operation(other.0[1])])
        }
    )*};
}

impl<V: Vector> Words<V> {
    on_both_halves! {
        and => and,
        xor => xor,
        add => add_words,
        max => max_words,
        equals => equal_words,
    }

    #[inline(always)]
    pub fn splat(word: u16) -> Self {
        Self([V::splat_word(word); 2])
    }

    #[inline(always)]
    pub fn from_bytes(low: V, high: V) -> Self {
        Self(low.zip(high))
    }

    #[inline(always)]
    pub fn widen(bytes: V) -> Self {
        Self::from_bytes(bytes, V::splat(0))
    }

    /// Zero wherever the byte mask is clear.
    #[inline(always)]
    pub fn only(self, mask: V) -> Self {
        self.and(Self::from_bytes(mask, mask))
    }

    #[inline(always)]
    pub fn load(from: &[u16]) -> Self {
        Self(V::load_words(from))
    }

    #[inline(always)]
    pub fn store(self, to: &mut [u16]) {
        V::store_words(self.0, to);
    }

    /// The low and high halves of the products.
    #[inline(always)]
    pub fn multiply(self, other: Self) -> [Self; 2] {
        let (first, second) = (
            self.0[0].multiply_words(other.0[0]),
            self.0[1].multiply_words(other.0[1]),
        );
        [Self([first[0], second[0]]), Self([first[1], second[1]])]
    }

    /// Scales random words to bytes in `0..counts`.
    #[inline(always)]
    pub fn below(self, counts: V) -> V {
        V::narrow(self.multiply(Self::widen(counts))[1].0)
    }
}
