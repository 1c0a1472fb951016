//! The `daymarch` binary.

fn main() -> std::process::ExitCode {
    daymarch::main()
}
