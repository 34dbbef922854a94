//! The `2048` program, as the assignment describes it.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};
use crossterm::event::KeyCode;

use crate::cli::console::{self, painted};
use crate::cli::interactive::{self, Playable};
use crate::cli::screen::Screen;
use crate::cli::{Passed, args, interrupt};
use crate::domain::Label;
use crate::games::game2048::output::Output;
use crate::games::game2048::play::Seat;
use crate::games::game2048::{Board, Game, MAX_SEED, solvers};
use crate::{Context, Direction, Error, Result, files};

const SLOW_MOVE: Duration = Duration::from_millis(150);

/// Play 2048 with the arrows, wasd or hjkl, or watch the assignment's solver play it.
#[derive(Parser)]
#[command(
    name = "2048",
    version,
    after_help = "Examples:\n  2048\n  2048 ai avg 6 --seed 1"
)]
pub struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// The game that a sweep plays for this seed [default: a random one]
    #[arg(long, global = true, value_name = "N", value_parser = args::seeds(), allow_negative_numbers = true)]
    seed: Option<u64>,
}

#[derive(Subcommand)]
enum Mode {
    /// Let the solver play one game, and replace output.txt
    #[command(alias = "AI", after_help = "Example:\n  2048 ai max 4 slow")]
    Ai {
        /// How a move's value follows from its nodes' scores
        #[arg(value_parser = ["max", "avg"], ignore_case = true)]
        propagation: String,
        /// Moves to look ahead, from 0 to 12
        #[arg(allow_negative_numbers = true)]
        depth: String,
        /// Show each move
        #[arg(value_parser = ["slow"], ignore_case = true)]
        slow: Option<String>,
    },
}

pub fn run(args: Arguments) -> Result<Passed> {
    // A short seed is easy to type again.
    let seed = args
        .seed
        .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    match args.mode {
        None => interactive::play(&mut ByHand {
            seed,
            game: Game::new(seed),
        }),
        Some(Mode::Ai {
            propagation,
            depth,
            slow,
        }) => solve(propagation, depth, slow.is_some(), seed),
    }
    .map(|()| true)
}

fn solve(propagation: String, depth: String, is_slow: bool, seed: u64) -> Result<()> {
    let label = Label {
        name: "dijkstra".into(),
        params: [("propagation".into(), propagation), ("depth".into(), depth)].into(),
    };
    let (mut player, params) = solvers::player(&label).map_err(Error::Input)?;
    let screen = (is_slow && io::stdin().is_terminal() && io::stdout().is_terminal())
        .then(Screen::open)
        .transpose()?;
    if screen.is_none() {
        interrupt::catch(Some(Duration::ZERO), None)?;
    }
    let (mut seat, mut context, mut seconds, mut is_watched) =
        (Seat::new(seed), Context::default(), 0.0, is_slow);
    while !seat.game.board().is_dead() {
        let stopwatch = Instant::now();
        seat.step(&mut *player, &mut context)
            .map_err(|stop| Error::Failed(stop.to_string()))?;
        seconds += stopwatch.elapsed().as_secs_f64();
        match &screen {
            Some(screen) => {
                screen.draw(&(draw(&seat.game, seed) + "\nq: quit\n"))?;
                if screen.key(SLOW_MOVE)? == Some(KeyCode::Char('q')) {
                    return Ok(());
                }
            }
            None if is_watched => {
                is_watched = console::print(draw(&seat.game, seed) + "\n")?;
                std::thread::sleep(SLOW_MOVE);
            }
            None => {}
        }
    }
    drop(screen);
    let counters = seat.counters.unwrap_or_default();
    let output = Output {
        generated: Some(counters.generated),
        expanded: Some(counters.expanded),
        seconds: Some(seconds),
        max_tile: seat.game.board().max_tile().into(),
        score: seat.game.score(),
    };
    let text = output.render(params.integer("depth"));
    files::write(Path::new("output.txt"), &text)?;
    console::print(format!("{}\n{text}", draw(&seat.game, seed))).map(drop)
}

struct ByHand {
    seed: u64,
    game: Game,
}

impl Playable for ByHand {
    fn draw(&self) -> String {
        draw(&self.game, self.seed)
    }

    fn slide(&mut self, direction: Direction) {
        self.game.play(direction);
    }

    fn restart(&mut self) {
        self.seed = (self.seed + 1) & MAX_SEED;
        self.game = Game::new(self.seed);
    }

    fn is_over(&self) -> bool {
        self.game.board().is_dead()
    }
}

fn draw(game: &Game, seed: u64) -> String {
    let ending = if game.board().is_dead() {
        "\nGame over.\n"
    } else {
        ""
    };
    format!(
        "Score: {}   Moves: {}   Seed: {seed}\n\n{}{ending}",
        game.score(),
        game.moves(),
        draw_board(game.board())
    )
}

fn draw_board(board: Board) -> String {
    /// A background for each power of two, from the empty cell's on.
    const PAPERS: [u8; 18] = [
        250, 255, 230, 216, 209, 203, 196, 229, 228, 227, 220, 214, 120, 84, 87, 117, 147, 183,
    ];
    let line = |row: &[u8], has_text: bool| {
        let cell = |&exponent: &u8| {
            let text = if !has_text {
                String::new()
            } else if exponent == 0 {
                ".".into()
            } else {
                (1u32 << exponent).to_string()
            };
            painted(
                &format!("{text:^8}"),
                16,
                PAPERS[usize::from(exponent) % PAPERS.len()],
            )
        };
        String::from_iter(row.iter().map(cell)) + "\n"
    };
    let lines: &[bool] = if console::has_colour() {
        &[false, true, false]
    } else {
        &[true]
    };
    board
        .exponents
        .chunks(4)
        .flat_map(|row| lines.iter().map(move |&has_text| line(row, has_text)))
        .collect()
}
