extern crate self as poolproof;

/// Added to the copy of the library. It uses std's types, so the checker sees no step in a switch.
pub mod switch {
    use std::io::{Write, stdout};
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    const MOST_MUTANTS: usize = 4096;

    static SEEN_OFF: [AtomicBool; MOST_MUTANTS] = [const { AtomicBool::new(false) }; MOST_MUTANTS];
    static CHOSEN: LazyLock<Option<usize>> = LazyLock::new(|| {
        let number = std::env::var("POOLPROOF_MUTANT").ok()?;
        Some(number.parse().expect("POOLPROOF_MUTANT is a number"))
    });

    /// Whether this mutant takes the place of the original code.
    #[inline(never)]
    pub fn on(mutant: usize) -> bool {
        if SEEN_OFF[mutant].load(Relaxed) {
            return false;
        }
        match *CHOSEN {
            Some(chosen) if chosen == mutant => return true,
            Some(_) => {}
            // Not `println!`, which a test captures.
            None => _ = writeln!(stdout(), "\nswitch {mutant}"),
        }
        SEEN_OFF[mutant].store(true, Relaxed);
        false
    }
}
