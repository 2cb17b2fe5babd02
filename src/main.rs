//! The `warhive` command.

fn main() -> std::process::ExitCode {
    warhive::cli::main()
}
