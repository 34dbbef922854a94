//! The assignment's `output.txt`.

use crate::words::excerpt;

pub const FILE: &str = "output.txt";
const AMBIGUOUS: &str = "is ambiguous: the mark may separate thousands or decimals";

/// What a solver says of one game. Other people's programs may leave out all but the score and the
/// max tile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Output {
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    pub seconds: Option<f64>,
    pub max_tile: u64,
    pub score: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub output: Output,
    pub doubts: Vec<String>,
}

impl Output {
    /// The seven lines, for a search of `depth` moves.
    pub fn render(&self, depth: i64) -> String {
        let (generated, expanded) = (self.generated.unwrap_or(0), self.expanded.unwrap_or(0));
        let seconds = self.seconds.unwrap_or(0.0);
        let rate = if seconds > 0.0 {
            expanded as f64 / seconds
        } else {
            0.0
        };
        format!(
            "MaxDepth = {depth}\n\
             Generated = {generated}\n\
             Expanded = {expanded}\n\
             Expanded/Second = {rate:.0}\n\
             Time = {seconds:.6} seconds\n\
             max_tile = {}\n\
             Score = {}\n",
            self.max_tile, self.score
        )
    }

    /// Reads `Name = value` lines in any order, case and spacing, with or without separators
    /// between thousands. With the figures come doubts about some.
    pub fn parse(text: &str) -> Result<Reading, String> {
        let text = &text.replace(['\u{a0}', '\u{202f}'], " ");
        let mut doubts = Vec::new();
        let output = Self {
            generated: optional(text, "Generated", whole_number, &mut doubts),
            expanded: optional(text, "Expanded", whole_number, &mut doubts),
            seconds: optional(text, "Time", seconds, &mut doubts),
            score: required(text, "Score")?,
            max_tile: required(text, "max_tile")?,
        };
        match output.max_tile {
            tile @ 2.. if tile.is_power_of_two() => Ok(Reading { output, doubts }),
            tile => Err(format!(
                "output.txt gives max_tile = {tile}, which is no tile's value"
            )),
        }
    }
}

type Parse<T> = fn(&str) -> Result<T, &'static str>;

fn required(text: &str, name: &str) -> Result<u64, String> {
    value_of(text, name, whole_number)?
        .ok_or_else(|| format!("output.txt has no line `{name} = …`"))
}

/// A game is not lost for a count or a time that cannot be read.
fn optional<T>(text: &str, name: &str, parse: Parse<T>, doubts: &mut Vec<String>) -> Option<T> {
    value_of(text, name, parse).unwrap_or_else(|cause| {
        doubts.push(format!("{cause}, so it is left out"));
        None
    })
}

fn value_of<T>(text: &str, name: &str, parse: Parse<T>) -> Result<Option<T>, String> {
    let Some(Line { number, value }) = line_called(text, name)? else {
        return Ok(None);
    };
    let refuse = |cause| format!("output.txt:{number}: `{name} = {}` {cause}", excerpt(value));
    parse(value).map(Some).map_err(refuse)
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    value: &'a str,
}

fn line_called<'a>(text: &'a str, name: &str) -> Result<Option<Line<'a>>, String> {
    let plain = |name: &str| name.replace(['_', ' ', '\t'], "").to_lowercase();
    let mut first = None;
    for (number, content) in (1..).zip(text.lines()) {
        let Some((key, value)) = split_line(content) else {
            continue;
        };
        let value = value.trim();
        if plain(key) == plain(name) && first.get_or_insert(Line { number, value }).value != value {
            return Err(format!(
                "output.txt:{number}: `{name}` is given twice, with different values"
            ));
        }
    }
    Ok(first)
}

/// The name and value of `Score = 8`, `Score: 8`, `Score - 8`, `Score -> 8` or `Score 8`.
fn split_line(line: &str) -> Option<(&str, &str)> {
    let separated = ["=>", "=", ":", "->", "- "]
        .into_iter()
        .filter_map(|mark| line.split_once(mark));
    let at_first_mark = separated.min_by_key(|(name, _)| name.len());
    let starts_number = |letter: char| letter.is_ascii_digit() || letter == '-';
    let bare = || {
        Some(line.split_at(line.find(starts_number)?))
            .filter(|(name, _)| name.ends_with([' ', '\t']))
    };
    at_first_mark.or_else(bare)
}

/// Nobody writes three decimals after a comma in a count, but `%.3f` writes them after a point.
fn whole_number(text: &str) -> Result<u64, &'static str> {
    let mut whole = readings(text);
    if text.contains(',') && whole.len() > 1 {
        whole.remove(0);
    }
    whole.retain(|number| number.fract() == 0.0);
    match whole[..] {
        [] => Err("is no whole number from 0 up"),
        [only] => Ok(only as u64),
        _ => Err(AMBIGUOUS),
    }
}

/// What a number from 0 up may mean, with commas, points or spaces between its thousands.
fn readings(text: &str) -> Vec<f64> {
    const LARGEST: f64 = 9e15;
    let spellings = [[',', '.'], ['.', ','], [' ', '.'], [' ', ',']];
    let read = |[thousands, decimal]: [char; 2]| {
        let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
        let groups: Vec<_> = whole.split(thousands).collect();
        let (first, rest) = groups.split_first()?;
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest
                .iter()
                .all(|group| group.len() == 3 && group.parse::<u16>().is_ok());
        let point = if fraction.is_empty() { "" } else { "." };
        let number: f64 = format!("{}{point}{fraction}", groups.concat())
            .parse()
            .ok()?;
        ((rest.is_empty() || is_grouped) && (0.0..LARGEST).contains(&number)).then_some(number)
    };
    let mut all: Vec<_> = spellings.into_iter().filter_map(read).collect();
    all.sort_by(f64::total_cmp);
    all.dedup();
    all
}

/// A point before three digits is a decimal one here, as `%.3f` writes it.
fn seconds(text: &str) -> Result<f64, &'static str> {
    const NO_TIME: &str = "is no time in seconds or milliseconds";
    let text = text.trim_end_matches('.');
    let (digits, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let size = match unit.to_lowercase().as_str() {
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "ms" | "milliseconds" => 1e-3,
        _ => return Err(NO_TIME),
    };
    match readings(digits.trim())[..] {
        [] => Err(NO_TIME),
        [_, _, ..] if digits.contains(',') => Err(AMBIGUOUS),
        [smallest, ..] => Ok(smallest * size),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: Output = Output {
        generated: Some(3_104_220),
        expanded: Some(2_790_154),
        seconds: Some(0.5),
        max_tile: 2048,
        score: 21340,
    };

    fn with_line(line: &str) -> Reading {
        Output::parse(&format!("Score = 4\nmax_tile = 4\n{line}")).unwrap()
    }

    fn score(line: &str) -> Result<u64, String> {
        Output::parse(&format!("max_tile = 8\n{line}")).map(|reading| reading.output.score)
    }

    #[test]
    fn every_spelling_reads_the_same() {
        for text in [
            &GAME.render(6),
            "score=21,340\n\nMax Tile =2,048\nTime=0.5s\nExpanded/Second = inf\n\
             EXPANDED= 2,790,154\nGenerated: 3104220",
            "Score - 21.340\nmax_tile -> 2048\nTime 500 ms\nExpanded\t2.790.154\n\
             Generated => 3 104 220",
        ] {
            assert_eq!(
                Output::parse(text),
                Ok(Reading {
                    output: GAME,
                    doubts: vec![]
                })
            );
        }
        for line in [
            "Score = 21,000",
            "Score = 21000.000",
            "Score = 21,000.0",
            "Score = 2.1e4",
            "Score = 21\u{202f}000",
        ] {
            assert_eq!(score(line), Ok(21000), "{line}");
        }
    }

    #[test]
    fn a_time_is_read_rightly_or_not_at_all() {
        let read = |time: &str| with_line(&format!("Time = {time}")).output.seconds;
        assert_eq!(
            ["500 ms", "0,500 seconds", "0.5 seconds.", "0,5"].map(read),
            [Some(0.5); 4]
        );
        assert_eq!(
            ["1,200.5 seconds", "1.250"].map(read),
            [Some(1200.5), Some(1.25)]
        );
        assert_eq!(["1,250", "2 min", "soon"].map(read), [None; 3]);
        assert!(with_line("Time = 1,250").doubts[0].contains("ambiguous"));
    }

    #[test]
    fn a_count_that_overflowed_is_left_out() {
        let Reading { output, doubts } = with_line("Generated = -2000000000");
        assert_eq!((output.generated, doubts.len()), (None, 1));
    }

    #[test]
    fn no_time_gives_no_infinite_rate() {
        let instant = Output {
            seconds: Some(0.0),
            ..GAME
        };
        assert!(instant.render(0).contains("Expanded/Second = 0\n"));
    }

    #[test]
    fn missing_wrong_and_ambiguous_values_are_named() {
        assert!(score("").unwrap_err().contains("no line `Score"));
        assert!(
            score("Score = -4")
                .unwrap_err()
                .starts_with("output.txt:2:")
        );
        assert!(score("Score = 21.000").unwrap_err().contains("ambiguous"));
        let exponent = Output::parse("max_tile = 11\nScore = 4");
        assert!(exponent.unwrap_err().contains("no tile"));
    }
}
