//! Pieces of messages for people.

use strsim::normalized_damerau_levenshtein;

/// The known word that `unknown` is most likely a slip for, if any is.
pub fn nearest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.6;
    let unknown = excerpt(unknown).to_lowercase();
    let likeness = |word: &str| normalized_damerau_levenshtein(&unknown, &word.to_lowercase());
    known
        .into_iter()
        .filter(|word| likeness(word) >= LEAST_LIKENESS)
        .min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// Ends a message about an unknown word: the nearest known word, or else all of them.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    let known: Vec<_> = known.into_iter().collect();
    match nearest(unknown, known.iter().copied()) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.is_empty() => "there are none".into(),
        None => {
            let listed: Vec<_> = known
                .iter()
                .take(MOST_LISTED)
                .map(|word| format!("`{word}`"))
                .collect();
            format!(
                "the choices are {}{}",
                listed.join(", "),
                if known.len() > MOST_LISTED {
                    ", …"
                } else {
                    ""
                }
            )
        }
    }
}

/// Letter case does not count, and nor does the spelling of a number.
pub fn mean_the_same(a: &str, b: &str) -> bool {
    let are_equal_numbers =
        matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b);
    are_equal_numbers || a.eq_ignore_ascii_case(b)
}

/// The start of a user's text, short and printable enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let start = printable(&text.chars().take(LONGEST).collect::<String>());
    if text.chars().nth(LONGEST).is_some() {
        start + "…"
    } else {
        start
    }
}

/// Ends an error's own sentence, where a program's output follows, to be shown line by line.
pub const OUTPUT_FOLLOWS: &str = "; its output ends with:\n";

/// An error's own sentence, less any program's output that follows it.
pub fn without_output(error: &str) -> &str {
    error.split(OUTPUT_FOLLOWS).next().unwrap_or_default()
}

/// Text on one line, with nothing in it that a terminal would obey or an XML reader refuse.
pub fn printable(text: &str) -> String {
    let replace = |letter: char| match letter {
        '\n' | '\r' | '\t' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(replace).collect()
}

/// A CSV cell that a spreadsheet shows as text: a formula gets an apostrophe before it.
pub fn csv_text(text: &str) -> String {
    let mark = if is_formula(text) { "'" } else { "" };
    [mark, text].concat()
}

/// Undoes [`csv_text`].
pub fn from_csv_text(cell: &str) -> &str {
    let unmarked = cell.strip_prefix('\'');
    unmarked.filter(|text| is_formula(text)).unwrap_or(cell)
}

/// Text that only seems to be marked counts too, so that the mark can always be taken off again.
fn is_formula(text: &str) -> bool {
    let unmarked = text.trim_start_matches('\'').trim_start();
    unmarked.starts_with(['=', '+', '-', '@'])
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl std::fmt::Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if (digits.len() - index).is_multiple_of(3)
            && text.ends_with(|last: char| last.is_ascii_digit())
        {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// With its first letter as a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// `1 puzzle`, `2,000 puzzles`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Text cut in its middle to at most `letters`, since labels tend to differ at their ends.
pub fn shortened(text: &str, letters: usize) -> String {
    let all: Vec<_> = text.chars().collect();
    if all.len() <= letters {
        text.into()
    } else {
        all[..letters / 2]
            .iter()
            .chain(&['…'])
            .chain(&all[all.len() + 1 - letters / 2..])
            .collect()
    }
}

/// Some labels, each cut to at most `letters`. One that is too long first loses the parameters that
/// all of its name share, so that what tells it from them stays.
pub fn shortened_apart(labels: &[impl AsRef<str>], letters: usize) -> Vec<String> {
    fn parts(label: &str) -> Vec<&str> {
        label
            .split(['(', ',', ')'])
            .filter(|part| !part.is_empty())
            .collect()
    }
    let all: Vec<Vec<&str>> = labels.iter().map(|label| parts(label.as_ref())).collect();
    let cut = |(label, own): (&str, &Vec<&str>)| {
        let namesakes = || all.iter().filter(|other| other.first() == own.first());
        let differs = |part: &&str| namesakes().any(|other| !other.contains(part));
        let telling: Vec<&str> = own.iter().skip(1).copied().filter(differs).collect();
        if label.chars().count() <= letters || telling.is_empty() {
            return shortened(label, letters);
        }
        let values = || {
            telling
                .iter()
                .map(|part| part.rsplit('=').next().unwrap_or(part))
        };
        let mut list = telling.join(",");
        if list.chars().count() > letters * 2 / 3 {
            list = values().collect::<Vec<_>>().join(",");
        }
        let room = letters
            .saturating_sub(list.chars().count() + "()".len())
            .max(4);
        shortened(&format!("{}({list})", shortened(own[0], room)), letters)
    };
    labels
        .iter()
        .map(AsRef::as_ref)
        .zip(&all)
        .map(cut)
        .collect()
}

/// A message as a page shows it, with quotation marks for its pairs of backticks.
pub fn with_quotes(message: &str) -> String {
    let (mut text, mut rest) = (String::new(), message);
    while let [before, quoted, after] = rest.splitn(3, '`').collect::<Vec<_>>()[..] {
        text.extend([before, "“", quoted, "”"]);
        rest = after;
    }
    text + rest
}

/// `1st`, `12th` or `23rd`.
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    grouped(number) + ending
}

/// `a`, `a and b`, `a, b and c`.
pub fn joined(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_words_are_suggested_and_far_ones_are_not() {
        assert_eq!(suggest("dept", ["order", "depth"]), "did you mean `depth`?");
        assert_eq!(
            suggest("zzz", ["order", "depth"]),
            "the choices are `order`, `depth`"
        );
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, -123, -123456].map(grouped),
            ["0", "999", "1,000", "-123", "-123,456"]
        );
    }
}
