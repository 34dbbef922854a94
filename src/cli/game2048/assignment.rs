//! The `2048` program, as the assignment describes it.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};
use crossterm::event::KeyCode;

use crate::cli::interactive::{self, Playable};
use crate::cli::screen::Screen;
use crate::cli::{self, args, console, interrupt};
use crate::domain::Label;
use crate::experiment::{MAX_SEED, Variant};
use crate::games::game2048::drawing::draw;
use crate::games::game2048::output::{self, Output};
use crate::games::game2048::play::Playthrough;
use crate::games::game2048::{Game, engine};
use crate::report::replay::Room;
use crate::search::Limits;
use crate::{Context, Direction, Error, Result, files};

const SLOW_MOVE: Duration = Duration::from_millis(150);

/// Play 2048 with the arrows, wasd or hjkl, or watch the assignment's solver play it.
#[derive(Parser)]
#[command(
    name = "2048",
    version,
    after_help = "Examples:\n  2048\n  2048 ai avg 6 --seed 1"
)]
struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// The game that a sweep plays for this seed [default: a random one]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = args::seeds(), allow_negative_numbers = true)]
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

/// Runs the `2048` program.
pub fn main() -> ExitCode {
    let Arguments { mode, seed } = Arguments::parse();
    // A short seed is easy to type again.
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let ending = match mode {
        None => interactive::play(&mut ByHand {
            seed,
            game: Game::new(seed),
        }),
        Some(Mode::Ai {
            propagation,
            depth,
            slow,
        }) => solve(propagation, depth, slow.is_some(), seed),
    };
    cli::exit_code(ending.map(|()| true))
}

fn solve(propagation: String, depth: String, is_slow: bool, seed: u64) -> Result<()> {
    let label = Label {
        name: "dijkstra".into(),
        params: [("propagation".into(), propagation), ("depth".into(), depth)].into(),
    };
    let variant = Variant::of_label(&label.to_string(), Limits::default(), &engine::built_in())
        .map_err(Error::Input)?;
    let mut player = engine::player(&*variant.engine);
    let mut view = View::open(is_slow)?;
    let mut played = Playthrough::new(seed);
    let mut context = Context::default();
    while !played.is_over() {
        let started = Instant::now();
        let ending = played.step(&mut *player, &mut context);
        played.times.wall += started.elapsed().as_secs_f64();
        ending.map_err(|stop| Error::Failed(stop.to_string()))?;
        if !view.show(&played.game, seed)? {
            return Ok(());
        }
    }
    drop(view);
    let text = output_of(&played).render(variant.spec.params.integer("depth"));
    files::write(Path::new(output::FILE), &text)?;
    console::print(format!("{}\n{text}", draw(&played.game, seed))).map(drop)
}

fn output_of(played: &Playthrough) -> Output {
    let counters = played.counters.unwrap_or_default();
    Output {
        generated: Some(counters.generated),
        expanded: Some(counters.expanded),
        seconds: Some(played.times.wall),
        max_tile: played.game.board().max_tile().into(),
        score: played.game.score(),
    }
}

/// How the solver's moves are shown.
enum View {
    Screen(Screen),
    Printed,
    Hidden,
}

impl View {
    fn open(is_slow: bool) -> Result<Self> {
        if is_slow && io::stdin().is_terminal() && io::stdout().is_terminal() {
            return Screen::open().map(Self::Screen);
        }
        interrupt::catch(Some(Duration::ZERO), None)?;
        Ok(if is_slow { Self::Printed } else { Self::Hidden })
    }

    /// Returns whether to go on.
    fn show(&mut self, game: &Game, seed: u64) -> Result<bool> {
        match self {
            Self::Screen(screen) => {
                screen.draw(&(draw(game, seed) + "\nq: quit\n"))?;
                return Ok(screen.key(SLOW_MOVE)? != Some(KeyCode::Char('q')));
            }
            Self::Printed if console::print(draw(game, seed) + "\n")? => {
                std::thread::sleep(SLOW_MOVE)
            }
            // Nobody is reading, so the game may as well hurry to its end.
            Self::Printed | Self::Hidden => *self = Self::Hidden,
        }
        Ok(true)
    }
}

struct ByHand {
    seed: u64,
    game: Game,
}

impl Playable for ByHand {
    fn draw(&self, _: Option<Room>) -> String {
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
