//! Numbers that the patterns of the key `read` find.

use regex::Regex;

use super::lines;

/// The last line that matches, and the pattern's group there, unless that is part of a number.
pub fn last_match<'a>(pattern: &Regex, text: &'a str) -> Option<(&'a str, Option<&'a str>)> {
    let line = lines(text).rfind(|line| pattern.is_match(line))?;
    let found = pattern.captures(line)?;
    let group = found.get(1).filter(|group| {
        // Beside what the pattern spells out, as the comma of `(\d+),`, the group ends as meant.
        let whole = found.get_match();
        let is_cut_before =
            group.start() == whole.start() && ends_in_number(&line[..whole.start()]);
        let is_cut_after = group.end() == whole.end() && continues_number(&line[whole.end()..]);
        !is_cut_before && !is_cut_after
    });
    Some((line, group.map(|group| group.as_str().trim())))
}

/// Whether a number that came next would be the rest of another, as after `1,` or ` -`.
fn ends_in_number(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [.., b'0'..=b'9']
            | [.., b'0'..=b'9', b'.' | b',' | b'e' | b'E']
            | [.., b'0'..=b'9', b'e' | b'E', b'+' | b'-']
            | [.., b' ' | b'=' | b':', b'-']
            | [b'-']
    )
}

fn continues_number(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'0'..=b'9', ..]
            | [b'.' | b',' | b'e' | b'E', b'0'..=b'9', ..]
            | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]
    )
}

/// `1,234.5` as `1234.5`. Any other comma stays.
pub fn without_thousands_commas(text: &str) -> String {
    let whole = text.split('.').next().unwrap_or(text);
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    match is_grouped && !whole.trim_start_matches('-').starts_with('0') {
        true => text.replace(',', ""),
        false => text.into(),
    }
}
