//! The `daymarch` binary.

/// A turn makes millions of small allocations, on many threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    daymarch::main()
}
