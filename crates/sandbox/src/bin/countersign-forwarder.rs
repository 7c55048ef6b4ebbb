//! The forwarder as a program of its own, for this crate's tests. `countersign` has it as a hidden subcommand.

fn main() -> anyhow::Result<std::process::ExitCode> {
    countersign_sandbox::forward(&std::env::args_os().skip(1).collect::<Vec<_>>())
}
