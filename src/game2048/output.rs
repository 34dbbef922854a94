//! The assignment's `output.txt`.

use crate::search::words::excerpt;

/// What a solver says of one game. Other people's programs may leave out all but the score and the max tile.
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
        let rate = if seconds > 0.0 { expanded as f64 / seconds } else { 0.0 };
        format!(
            "MaxDepth = {depth}\nGenerated = {generated}\nExpanded = {expanded}\nExpanded/Second = {rate:.0}\n\
             Time = {seconds:.6} seconds\nmax_tile = {}\nScore = {}\n",
            self.max_tile, self.score
        )
    }

    /// Reads `Name = value` lines in any order, case and spacing, with or without thousands commas.
    pub fn parse(text: &str) -> Result<Self, String> {
        let seconds = number(text, "time")?.map(|(_, seconds)| seconds);
        let whole = |name: &str| match number(text, name)? {
            Some((line, value)) if value.fract() != 0.0 => {
                Err(format!("output.txt:{line}: {value} is no whole number"))
            }
            found => Ok(found.map(|(_, value)| value as u64)),
        };
        let needed = |name: &str| whole(name)?.ok_or_else(|| format!("output.txt has no line `{name} = …`"));
        let (generated, expanded) = (whole("Generated")?, whole("Expanded")?);
        let (score, max_tile) = (needed("Score")?, needed("max_tile")?);
        if max_tile < 2 || !max_tile.is_power_of_two() {
            return Err(format!("output.txt gives max_tile = {max_tile}, which is no tile's value"));
        }
        Ok(Self { generated, expanded, seconds, max_tile, score })
    }
}

/// The line number and value of the line called `name`.
fn number(text: &str, name: &str) -> Result<Option<(usize, f64)>, String> {
    const LARGEST: f64 = 9e15;
    let plain = |name: &str| name.replace(['_', ' ', '\t'], "").to_lowercase();
    let mut found = None;
    for (line, content) in (1..).zip(text.lines()) {
        let Some((_, value)) = content.split_once(['=', ':']).filter(|(key, _)| plain(key) == plain(name)) else {
            continue;
        };
        let digits = value.trim().trim_end_matches(char::is_alphabetic).trim().replace(',', "");
        let Some(value) = digits.parse().ok().filter(|value| (0.0..LARGEST).contains(value)) else {
            return Err(format!("output.txt:{line}: `{}` is no number from 0 up", excerpt(value.trim())));
        };
        if found.replace((line, value)).is_some_and(|(_, earlier)| earlier != value) {
            return Err(format!("output.txt:{line}: `{name}` is given twice, with different values"));
        }
    }
    Ok(found)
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
        let text = "score=21,340\n\nMax Tile =2,048\nTime=0.5s\nExpanded/Second = inf\nEXPANDED= 2,790,154\nGenerated: 3104220";
        assert_eq!(Output::parse(text), Ok(GAME));
    }

    #[test]
    fn no_time_gives_no_infinite_rate() {
        assert!(Output { seconds: Some(0.0), ..GAME }.render(0).contains("Expanded/Second = 0\n"));
    }

    #[test]
    fn missing_and_wrong_values_are_named() {
        assert!(Output::parse("max_tile = 8").unwrap_err().contains("no line `Score"));
        assert!(Output::parse("max_tile = 8\nScore = -4").unwrap_err().starts_with("output.txt:2:"));
        assert!(Output::parse("max_tile = 11\nScore = 4").unwrap_err().contains("no tile"));
    }
}
