//! How each number and truth value was typed, which YAML's reading of it forgets.
//!
//! The parser gives that text only to a caller who asks for a string. So the file is read a second
//! time, now that it is known where the single values are.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Content, Node};

pub fn add(root: &mut Node, text: &str) -> Result<(), serde_yaml::Error> {
    Speller(root).deserialize(serde_yaml::Deserializer::from_str(text))
}

struct Speller<'a>(&'a mut Node);

impl<'de> DeserializeSeed<'de> for Speller<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match &self.0.content {
            Content::Null => {
                // An empty file has nothing to spell.
                let typed = String::deserialize(deserializer).unwrap_or_default();
                self.0.typed = (!typed.is_empty()).then_some(typed);
                Ok(())
            }
            Content::Scalar(value) => {
                let typed = String::deserialize(deserializer)?;
                self.0.typed = (typed != *value).then_some(typed);
                Ok(())
            }
            Content::List(_) | Content::Map(_) => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Speller<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("what the first reading found")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Content::List(items) = &mut self.0.content {
            for item in items {
                list.next_element_seed(Speller(item))?;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Content::Map(pairs) = &mut self.0.content {
            for (key, value) in pairs {
                map.next_entry_seed(Speller(key), Speller(value))?;
            }
        }
        Ok(())
    }
}
