//! `harness 2048 solve`.

use std::time::Duration;

use serde_json::json;

use crate::Result;
use crate::cli::console::{say, say_json};
use crate::cli::interrupt;
use crate::games::game2048::rules::BoardSize;
use crate::games::game2048::solvers::optimal::Solution;
use crate::words::grouped;

#[derive(clap::Args)]
pub struct Solve {
    /// 2x2, 2x3, 2x4 or 3x3
    #[arg(value_parser = small_size)]
    size: BoardSize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn small_size(text: &str) -> Result<BoardSize, String> {
    let size: BoardSize = text.parse()?;
    size.if_small()
        .ok_or_else(|| format!("the {size} board is far too large to solve"))
}

pub fn solve(Solve { size, json }: Solve) -> Result<()> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let solution = Solution::of(size);
    let (states, afterstates, optimum) = (
        solution.state_count,
        solution.afterstate_count(),
        solution.optimum,
    );
    if json {
        return say_json(
            &json!({ "states": states, "afterstates": afterstates, "optimum": optimum }),
        );
    }
    say(format!(
        "On the {size} board, perfect play scores {optimum:.4} on average. It has {} states and {} afterstates.",
        grouped(states),
        grouped(afterstates)
    ))
}
