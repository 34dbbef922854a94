//! The random tiles inside a search: a hash of the move's key and a node's path.
//!
//! A node's hash is two 16-bit words. The root's are the key's lowest two. A child's are its
//! parent's after three Feistel rounds, the first of them salted with the move. The round function
//! multiplies a word by a constant and XORs the product's halves, which takes three instructions on
//! any vector unit. Stored games depend on every constant here.

use crate::Direction;
use crate::games::game2048::Board;
use crate::games::game2048::lanes::{Boards, Vector, Words};

/// The first hexadecimal digits of π's fraction, for U, D, L and R.
const SALTS: [u16; 4] = [0x243f, 0x6a88, 0x85a3, 0x08d3];
/// The fractions of the golden ratio, √3 and √7, made odd.
const FACTORS: [u16; 3] = [0x9e37, 0xbb67, 0xa54f];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathHash {
    /// Chooses the cell of the node's new tile.
    pub place: u16,
    /// Chooses between a 2 and a 4.
    pub size: u16,
}

impl PathHash {
    pub fn root(key: u64) -> Self {
        Self {
            place: key as u16,
            size: (key >> 16) as u16,
        }
    }

    #[inline]
    pub fn child(self, direction: Direction) -> Self {
        let fold = |word: u16, factor: u16| {
            let product = u32::from(word) * u32::from(factor);
            product as u16 ^ (product >> 16) as u16
        };
        let place = self.place ^ fold(self.size ^ SALTS[direction as usize], FACTORS[0]);
        let size = self.size ^ fold(place, FACTORS[1]);
        Self {
            place: place ^ fold(size, FACTORS[2]),
            size,
        }
    }

    /// Adds this node's tile to a board that has room for it.
    #[inline]
    pub fn spawn(self, board: Board) -> Board {
        board.with_spawn(below(board.empty_cells(), self.place), self.is_four())
    }

    #[inline]
    pub fn is_four(self) -> bool {
        below(10, self.size) == 0
    }
}

/// Scales a random word to `0..count`.
#[inline]
pub fn below(count: u32, word: u16) -> u32 {
    (u32::from(word) * count) >> 16
}

/// A [`PathHash`] in every lane.
#[derive(Clone, Copy)]
pub struct PathHashes<V> {
    pub place: Words<V>,
    pub size: Words<V>,
}

impl<V: Vector> PathHashes<V> {
    #[inline(always)]
    pub fn child(self, direction: Direction) -> Self {
        let place = self.place.xor(Self::fold(
            self.size.xor(Words::splat(SALTS[direction as usize])),
            FACTORS[0],
        ));
        let size = self.size.xor(Self::fold(place, FACTORS[1]));
        Self {
            place: place.xor(Self::fold(size, FACTORS[2])),
            size,
        }
    }

    /// Adds the nodes' tiles to the boards in `mask`. Returns the mask of those that got a 4.
    #[inline(always)]
    pub fn spawn(self, boards: &mut Boards<V>, mask: V) -> V {
        let fours = self.size.below(V::splat(10)).equals(V::splat(0));
        boards.spawn(V::splat(1).sub(fours).and(mask), self.place);
        fours.and(mask)
    }

    #[inline(always)]
    fn fold(words: Words<V>, factor: u16) -> Words<V> {
        let [low, high] = words.multiply(Words::splat(factor));
        low.xor(high)
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::rand_core::Rng;

    use super::*;
    use crate::games::game2048::rules::game::Stream;

    /// Over random keys, any two draws in the top of the tree must be uniform and independent.
    #[test]
    fn related_nodes_draw_independently() {
        const KEYS: usize = 40_000;
        let mut keys = Stream::SearchKeys.of(1);
        let draws: Vec<Vec<u32>> = (0..KEYS)
            .map(|_| {
                let root = PathHash::root(keys.next_u64());
                let children = Direction::ALL.map(|direction| root.child(direction));
                let below_them = children[..2]
                    .iter()
                    .flat_map(|child| Direction::ALL.map(|next| child.child(next)));
                below_them
                    .chain(children)
                    .flat_map(|node| [below(10, node.place), below(10, node.size)])
                    .collect()
            })
            .collect();
        for second in 0..draws[0].len() {
            for first in 0..second {
                let mut counts = [0.0; 100];
                for draw in &draws {
                    counts[(draw[first] * 10 + draw[second]) as usize] += 1.0;
                }
                let expected = KEYS as f64 / 100.0;
                let chi_square: f64 = counts
                    .iter()
                    .map(|count| (count - expected).powi(2) / expected)
                    .sum();
                // With 99 degrees of freedom, chance passes 175 four times in a million.
                assert!(
                    chi_square < 175.0,
                    "draws {first} and {second}: {chi_square}"
                );
            }
        }
    }
}
