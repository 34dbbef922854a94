//! The learning curve: the mean scores of successive stretches of training games.

/// Fewer games than this give a mean that is mostly luck.
const SHORTEST_STRETCH: u64 = 50;

/// The mean score of a stretch of training games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The games played by the end of the stretch, over all of the file's trainings.
    pub games: u64,
    pub mean_score: f64,
}

/// The games that a curve covers.
pub fn games(curve: &[CurvePoint]) -> u64 {
    curve.last().map_or(0, |point| point.games)
}

/// Stretches grow with the games played, so that a curve of any length has a few hundred points.
pub fn next_stretch(curve: &[CurvePoint]) -> usize {
    (games(curve) / 40).clamp(SHORTEST_STRETCH, 10_000) as usize
}

/// Adds the scores of a stretch. A short one, as ends a training, joins the point before it.
pub fn extend(curve: &mut Vec<CurvePoint>, scores: &[u64]) {
    if scores.is_empty() {
        return;
    }
    let end = games(curve) + scores.len() as u64;
    let joined = curve.pop_if(|_| (scores.len() as u64) < SHORTEST_STRETCH);
    let start = games(curve);
    let earlier = joined.map_or(0.0, |point| {
        point.mean_score * point.games.saturating_sub(start) as f64
    });
    let total = earlier + scores.iter().sum::<u64>() as f64;
    curve.push(CurvePoint {
        games: end,
        mean_score: total / end.saturating_sub(start) as f64,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_lucky_games_make_no_point_of_their_own() {
        let mut curve = Vec::new();
        for scores in [&[10][..], &[30], &[100; 58], &[3100, 3100], &[]] {
            extend(&mut curve, scores);
        }
        assert_eq!(
            curve,
            [
                CurvePoint {
                    games: 2,
                    mean_score: 20.0
                },
                CurvePoint {
                    games: 62,
                    mean_score: 200.0
                }
            ]
        );
    }
}
