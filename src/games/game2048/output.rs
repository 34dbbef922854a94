//! The assignment's `output.txt`.

use crate::words::excerpt;

pub const FILE: &str = "output.txt";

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

    /// Reads `Name = value` lines in any order, case and spacing, with or without thousands commas.
    pub fn parse(text: &str) -> Result<Self, String> {
        // The time is only a nicety, so one that cannot be read gives way to the measured time.
        let time = line_called(text, "Time").unwrap_or_default();
        let output = Self {
            generated: whole_number(text, "Generated")?,
            expanded: whole_number(text, "Expanded")?,
            seconds: time.and_then(|line| seconds(line.value)),
            score: required(text, "Score")?,
            max_tile: required(text, "max_tile")?,
        };
        match output.max_tile {
            tile @ 2.. if tile.is_power_of_two() => Ok(output),
            tile => Err(format!(
                "output.txt gives max_tile = {tile}, which is no tile's value"
            )),
        }
    }
}

fn required(text: &str, name: &str) -> Result<u64, String> {
    whole_number(text, name)?.ok_or_else(|| format!("output.txt has no line `{name} = …`"))
}

fn whole_number(text: &str, name: &str) -> Result<Option<u64>, String> {
    let Some(line) = line_called(text, name)? else {
        return Ok(None);
    };
    match number(line.value) {
        Some(count) if count.fract() == 0.0 => Ok(Some(count as u64)),
        _ => Err(format!(
            "output.txt:{}: `{}` is no whole number from 0 up",
            line.number,
            excerpt(line.value)
        )),
    }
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
        let Some((key, value)) = content.split_once(['=', ':']) else {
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

/// A number from 0 up. Commas that separate no thousands are decimal commas.
fn number(text: &str) -> Option<f64> {
    const LARGEST: f64 = 9e15;
    let mut groups = text.split('.').next()?.split(',');
    let has_thousands = !groups.next()?.starts_with('0') && groups.all(|group| group.len() == 3);
    let plain = text.replace(',', if has_thousands { "" } else { "." });
    plain
        .parse()
        .ok()
        .filter(|value| (0.0..LARGEST).contains(value))
}

fn seconds(text: &str) -> Option<f64> {
    let text = text.trim_end_matches('.');
    let (digits, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let size = match unit.to_lowercase().as_str() {
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "ms" | "milliseconds" => 1e-3,
        _ => return None,
    };
    Some(number(digits.trim())? * size)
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

    #[test]
    fn our_own_file_reads_back() {
        assert_eq!(Output::parse(&GAME.render(6)), Ok(GAME));
    }

    #[test]
    fn other_spellings_read_the_same() {
        let text = "score=21,340\n\nMax Tile =2,048\nTime=0.5s\nExpanded/Second = inf\n\
            EXPANDED= 2,790,154\nGenerated: 3104220";
        assert_eq!(Output::parse(text), Ok(GAME));
    }

    #[test]
    fn a_time_is_read_rightly_or_not_at_all() {
        let read = |time: &str| {
            Output::parse(&format!("Score = 4\nmax_tile = 4\nTime = {time}"))
                .unwrap()
                .seconds
        };
        assert_eq!(
            ["500 ms", "0,500 seconds", "0.5 seconds.", "0,5"].map(read),
            [Some(0.5); 4]
        );
        assert_eq!(
            ["1,200.5 seconds", "2 min", "soon"].map(read),
            [Some(1200.5), None, None]
        );
    }

    #[test]
    fn no_time_gives_no_infinite_rate() {
        assert!(
            Output {
                seconds: Some(0.0),
                ..GAME
            }
            .render(0)
            .contains("Expanded/Second = 0\n")
        );
    }

    #[test]
    fn missing_and_wrong_values_are_named() {
        assert!(
            Output::parse("max_tile = 8")
                .unwrap_err()
                .contains("no line `Score")
        );
        assert!(
            Output::parse("max_tile = 8\nScore = -4")
                .unwrap_err()
                .starts_with("output.txt:2:")
        );
        assert!(
            Output::parse("max_tile = 11\nScore = 4")
                .unwrap_err()
                .contains("no tile")
        );
    }
}
