//! The `warhive` command.

fn main() -> std::process::ExitCode {
    warhive::internals::main()
}
