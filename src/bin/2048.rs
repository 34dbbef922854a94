//! The assignment's `2048` program.

fn main() -> std::process::ExitCode {
    harness::internal::main_2048()
}
