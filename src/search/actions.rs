//! What a program's answers 0 to 3 mean.

use std::fmt;
use std::str::FromStr;

use super::Direction;

/// Each direction once. It prints as in `URDL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionOrder(pub [Direction; 4]);

impl ActionOrder {
    /// Ends a message about a digit that has no meaning yet.
    pub const ADVICE: &str = "say what 0 to 3 mean, as in `actions: URDL`";

    pub fn all() -> impl Iterator<Item = Self> {
        let in_base_4 =
            |number: usize| [64, 16, 4, 1].map(|unit| Direction::ALL[number / unit % 4]);
        (0..256).filter_map(move |number| Self::new(&in_base_4(number)))
    }

    fn new(directions: &[Direction]) -> Option<Self> {
        let has_each = Direction::ALL.iter().all(|each| directions.contains(each));
        directions.try_into().ok().filter(|_| has_each).map(Self)
    }

    pub fn digit(word: &str) -> Option<usize> {
        ["0", "1", "2", "3"].iter().position(|&digit| digit == word)
    }

    /// The direction that a letter or a word stands for, or with an order a digit.
    pub fn direction(order: Option<Self>, word: &str) -> Option<Direction> {
        Direction::from_word(word).or_else(|| Some(order?.0[Self::digit(word)?]))
    }

    /// Reads moves that are words, or runs of letters or digits.
    pub fn directions(order: Option<Self>, text: &str) -> Result<Vec<Direction>, String> {
        let mut moves = Vec::new();
        for word in text.split(|letter: char| letter.is_whitespace() || letter == ',') {
            if let Some(direction) = Direction::from_word(word) {
                moves.push(direction);
                continue;
            }
            for letter in word.chars() {
                let number = moves.len() + 1;
                let direction = Self::direction(order, letter.encode_utf8(&mut [0; 4]));
                moves.push(direction.ok_or_else(|| match letter {
                    '0'..='3' => format!("move {number} is {letter}; {}", Self::ADVICE),
                    _ => format!("move {number} is {letter:?}, not U, D, L or R"),
                })?);
            }
        }
        Ok(moves)
    }
}

impl FromStr for ActionOrder {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let directions = Self::directions(None, text).map_err(drop)?;
        Self::new(&directions).ok_or(())
    }
}

impl fmt::Display for ActionOrder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Direction::spell(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_has_each_direction_once() {
        assert_eq!(ActionOrder::all().count(), 24);
        let order: ActionOrder = "up, Right, d, LEFT".parse().unwrap();
        assert_eq!(order.to_string(), "URDL");
        for text in ["URD", "URDD", "URDLU", "0123"] {
            assert!(text.parse::<ActionOrder>().is_err(), "{text}");
        }
    }

    #[test]
    fn digits_mean_something_only_with_an_order() {
        let moves = ActionOrder::directions("LDRU".parse().ok(), "03 left ur,2").unwrap();
        assert_eq!(Direction::spell(&moves), "LULURR");
        let refusal = ActionOrder::directions(None, "U3").unwrap_err();
        assert!(refusal.starts_with("move 2 is 3; say what"), "{refusal}");
    }
}
