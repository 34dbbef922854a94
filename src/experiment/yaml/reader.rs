//! Building the tree from what the parser finds.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Content, Node, keyword};

/// Aliases can blow a small file up without end. A node counts as one, and so does every 16 bytes
/// of text.
const SIZE_LIMIT: usize = 1_000_000;
pub const TOO_LARGE: &str = "aliases expand this file past the limit of a million values";

pub fn read(text: &str, stop_at: Option<usize>) -> Result<Node, serde_yaml::Error> {
    NodeReader {
        text,
        size: &Cell::new(0),
        stop_at,
    }
    .deserialize(serde_yaml::Deserializer::from_str(text))
}

#[derive(Clone, Copy)]
struct NodeReader<'a> {
    text: &'a str,
    /// What has been read so far. It also numbers the nodes.
    size: &'a Cell<usize>,
    stop_at: Option<usize>,
}

impl NodeReader<'_> {
    fn next_number<E: de::Error>(self, bytes: usize) -> Result<usize, E> {
        let number = self.size.replace(self.size.get() + 1 + bytes / 16);
        if number > SIZE_LIMIT || self.stop_at == Some(number) {
            Err(E::custom(TOO_LARGE))
        } else {
            Ok(number)
        }
    }
}

impl<'de> DeserializeSeed<'de> for NodeReader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<Node, E> {
            let node = self.visit_str(&format!("{value:?}"))?;
            Ok(Node { is_string: false, ..node })
        }
    )*};
}

impl<'de> Visitor<'de> for NodeReader<'_> {
    type Value = Node;

    visit_scalars!(visit_bool: bool, visit_f64: f64);
    visit_scalars!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value, a list or a mapping, without a `!tag`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let number = self.next_number(text.len())?;
        Ok(Node::new(number, Content::Scalar(text.into())))
    }

    /// The parser does not say whether a word was quoted, but lends it from its place in the text.
    fn visit_borrowed_str<E: de::Error>(self, word: &'de str) -> Result<Node, E> {
        let start = word.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let before = self.text.get(..start);
        let is_plain = before.is_some_and(|before| !before.ends_with(['"', '\'']));
        Ok(Node {
            is_string: !is_plain || keyword(word).is_none(),
            ..self.visit_str(word)?
        })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::new(self.next_number(0)?, Content::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let number = self.next_number(0)?;
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose())
            .collect::<Result<_, _>>()?;
        Ok(Node::new(number, Content::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let number = self.next_number(0)?;
        let pairs = std::iter::from_fn(|| map.next_entry_seed(self, self).transpose())
            .collect::<Result<_, _>>()?;
        Ok(Node::new(number, Content::Map(pairs)))
    }
}
