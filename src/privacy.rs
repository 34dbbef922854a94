//! What results and reports leave out, so that they are safe to share: home paths, and the values
//! of `env`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// A shorter value, such as `1` or `fast`, is no secret, and would be found in any text.
const SHORTEST_SECRET: usize = 5;
/// A message may cut a value short, so any stretch of it with this many characters is hidden.
const TELLING_LENGTH: usize = 10;

/// Writes the user's home folder as `~`, and another's as `~name`.
pub fn without_home(text: &str) -> Cow<'_, str> {
    static HOMES: LazyLock<Regex> = LazyLock::new(|| homes_pattern(&own_homes()));
    // Most runs meet no home, and need not compile the pattern.
    static STARTS: LazyLock<Vec<String>> =
        LazyLock::new(|| [own_homes(), vec!["/home/".into(), "/Users/".into()]].concat());
    match STARTS.iter().any(|start| text.contains(start)) {
        true => replace_homes(&HOMES, text),
        false => text.into(),
    }
}

/// Undoes [`without_home`] for a path in this user's home.
pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// As it is spelled, and with links followed.
fn own_homes() -> Vec<String> {
    let spelled = std::env::home_dir().filter(|home| home.parent().is_some() && home.is_absolute());
    let real = spelled.as_ref().and_then(|home| home.canonicalize().ok());
    let homes = spelled.into_iter().chain(real);
    homes
        .map(|home| home.to_string_lossy().trim_end_matches('/').into())
        .collect()
}

fn homes_pattern(own: &[String]) -> Regex {
    const IN_NAME: &str = "0-9A-Za-z_";
    let own = own.iter().map(|home| regex::escape(home) + "|");
    let own: String = own.collect();
    let before = format!("(?<before>^|[^{IN_NAME}~.]|-[A-Za-z])");
    let others = r#"/(?:home|Users)/(?<name>[^/\s"'`:;,()\\]+)"#;
    let pattern = format!("{before}(?:{own}{others})(?<after>$|[^{IN_NAME}.-])");
    Regex::new(&pattern).expect("the homes are escaped")
}

fn replace_homes<'a>(homes: &Regex, text: &'a str) -> Cow<'a, str> {
    let shorten = |found: &Captures| {
        let name = found.name("name").map_or("", |name| name.as_str());
        format!("{}~{name}{}", &found["before"], &found["after"])
    };
    // One character may end a home and start the next, as in a list of paths.
    match homes.replace_all(text, shorten) {
        Cow::Owned(once) => homes.replace_all(&once, shorten).into_owned().into(),
        unchanged => unchanged,
    }
}

/// A value with [`without_home`] applied to every text in it.
pub fn all_without_home<T: Serialize + DeserializeOwned>(value: T) -> T {
    fn hide(json: Json) -> Json {
        let hide_entry = |(key, value): (String, Json)| (without_home(&key).into(), hide(value));
        match json {
            Json::String(text) => without_home(&text).into(),
            Json::Array(items) => items.into_iter().map(hide).collect(),
            Json::Object(entries) => Json::Object(entries.into_iter().map(hide_entry).collect()),
            other => other,
        }
    }
    let json = serde_json::to_value(&value).expect("these types always serialise");
    match hide(json.clone()) {
        hidden if hidden == json => value,
        hidden => serde_json::from_value(hidden).expect("only text has changed"),
    }
}

/// The values of some variables.
#[derive(Debug, Default)]
pub struct Secrets {
    /// Each telling stretch of a value, with the name of its variable.
    names: HashMap<String, String>,
}

impl Secrets {
    /// A program may print a value as it is, trimmed, or quoted for its language or for a URL.
    pub fn add(&mut self, name: &str, value: &str) {
        let quoted = Json::from(value).to_string();
        let quoted = &quoted[1..quoted.len() - 1];
        let as_ascii = |unit: u16| match u8::try_from(unit) {
            Ok(byte @ ..128) => char::from(byte).into(),
            _ => format!("\\u{unit:04x}"),
        };
        let in_ascii: String = quoted.encode_utf16().map(as_ascii).collect();
        let in_single_quotes = quoted.replace("\\\"", "\"").replace('\'', "\\'");
        let for_url = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            true => char::from(byte).into(),
            false => format!("%{byte:02X}"),
        };
        let in_query: String = value.bytes().map(for_url).collect();
        let in_path = in_query.replace("%2F", "/");
        let forms = [
            value,
            value.trim(),
            quoted,
            &in_ascii,
            &in_single_quotes,
            &in_query,
            &in_path,
        ];
        if value.chars().count() >= SHORTEST_SECRET {
            forms.into_iter().for_each(|form| self.add_form(name, form));
        }
    }

    fn add_form(&mut self, name: &str, value: &str) {
        let letters: Vec<char> = value.chars().collect();
        if letters.len() >= SHORTEST_SECRET {
            for stretch in letters.windows(letters.len().min(TELLING_LENGTH)) {
                self.names.insert(stretch.iter().collect(), name.into());
            }
        }
    }

    /// Less the numbers that are short enough to turn up by chance.
    pub fn without_short_numbers(&self) -> Self {
        let is_short_number =
            |text: &str| text.len() < TELLING_LENGTH && text.trim().parse::<f64>().is_ok();
        let mut names = self.names.clone();
        names.retain(|stretch, _| !is_short_number(stretch));
        Self { names }
    }

    /// Writes each value as `$NAME`, and leaves out home paths.
    pub fn hide_in(&self, text: &str) -> String {
        let mut shown = String::new();
        let mut hidden_until = 0;
        for (start, letter) in text.char_indices() {
            if let Some((stretch, name)) = self.stretch_starting(&text[start..]) {
                if start >= hidden_until {
                    shown.extend(["$", name]);
                }
                hidden_until = hidden_until.max(start + stretch.len());
            } else if start >= hidden_until {
                shown.push(letter);
            }
        }
        without_home(&shown).into()
    }

    fn stretch_starting(&self, text: &str) -> Option<(&String, &String)> {
        if self.names.is_empty() {
            return None;
        }
        let ends = text
            .char_indices()
            .map(|(at, letter)| at + letter.len_utf8());
        let ends = ends.take(TELLING_LENGTH).skip(SHORTEST_SECRET - 1);
        ends.filter_map(|end| self.names.get_key_value(&text[..end]))
            .last()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_is_shortened_only_where_a_path_starts_with_it() {
        let homes = homes_pattern(&["/u/é.l".into()]);
        for (text, shown) in [
            (r#"File "/u/é.l/bot.py""#, r#"File "~/bot.py""#),
            ("/u/é.l:/u/é.l -I/u/é.l/lib", "~:~ -I~/lib"),
            ("/home/ann/bot /Users/bo", "~ann/bot ~bo"),
            ("/u/é.l2/bot data/home/x", "/u/é.l2/bot data/home/x"),
        ] {
            assert_eq!(replace_homes(&homes, text), shown);
        }
    }

    #[test]
    fn a_value_is_hidden_whole_or_cut_short() {
        let mut secrets = Secrets::default();
        for (name, value) in [("KEY", "sk-0123456789abcdef"), ("PIN", "größe"), ("N", "1")] {
            secrets.add(name, value);
        }
        assert_eq!(
            secrets.hide_in("1: sk-0123456789abcdef, `sk-012345678…` and größe"),
            "1: $KEY, `$KEY…` and $PIN"
        );
    }

    #[test]
    fn a_value_is_hidden_where_a_program_has_quoted_it() {
        for (value, printed) in [
            (r"ab\cd", r"ab\\cd"),
            ("ab\ncd\n", r"ab\ncd\n"),
            ("abcde\n", "abcde"),
            ("a+ä/b=", "a%2B%C3%A4/b%3D"),
            ("größe", r"gr\u00f6\u00dfe"),
            (r#"a"b'c"#, r#"a"b\'c"#),
        ] {
            let mut secrets = Secrets::default();
            secrets.add("KEY", value);
            assert_eq!(secrets.hide_in(printed), "$KEY");
        }
    }
}
