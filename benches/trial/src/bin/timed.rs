//! A trial on the system's own allocator.

fn main() -> std::process::ExitCode {
    poolproof_trial::main()
}
