//! `std::io`. In a model, what is written to the standard streams goes to the trace, and what
//! could block or carry a message between threads is refused.

use std::fmt;

pub use std::io::*;

use poolproof_check::limits::{in_model, refuse};

use crate::print::show;

/// [`std::io::stdin`]. It makes a check inconclusive.
#[track_caller]
#[must_use]
pub fn stdin() -> Stdin {
    refuse("io::stdin", "input differs from one execution to the next");
    std::io::stdin()
}

/// [`std::io::pipe`]. It makes a check inconclusive.
#[track_caller]
pub fn pipe() -> Result<(PipeReader, PipeWriter)> {
    refuse("io::pipe", "the checker cannot see what goes through it");
    std::io::pipe()
}

macro_rules! stream {
    ($open:ident $name:ident $lock:ident) => {
        #[doc = concat!("[`std::io::", stringify!($name), "`].")]
        ///
        /// ```
        /// use poolproof_std::io::{self, Write};
        ///
        /// let report = poolproof_check::Checker::new().run(|| {
        #[doc = concat!("     writeln!(io::", stringify!($open), "(), \"page 7\").unwrap();")]
        ///     panic!("out of ink");
        /// });
        /// let trace = report.failure().unwrap().trace();
        /// assert!(trace.rows().iter().any(|row| row.text() == r#"prints "page 7""#));
        /// ```
        #[derive(Debug)]
        pub struct $name(std::io::$name);

        #[doc = concat!("[`std::io::", stringify!($open), "`].")]
        #[must_use]
        pub fn $open() -> $name {
            $name(std::io::$open())
        }

        impl $name {
            /// Keeps other threads from the stream. It makes a check inconclusive.
            #[track_caller]
            pub fn lock(&self) -> $lock<'static> {
                let call = concat!(stringify!($name), "::lock");
                refuse(call, "the checker cannot see who waits for this lock");
                self.0.lock()
            }
        }

        stream!(@write $name);
        stream!(@write &$name);
    };
    (@write $writer:ty) => {
        impl Write for $writer {
            #[track_caller]
            fn write(&mut self, bytes: &[u8]) -> Result<usize> {
                if !in_model() {
                    return (&self.0).write(bytes);
                }
                show(&String::from_utf8_lossy(bytes));
                Ok(bytes.len())
            }

            #[track_caller]
            fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
                if !in_model() {
                    return (&self.0).write_all(bytes);
                }
                self.write(bytes).map(drop)
            }

            #[track_caller]
            fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
                if !in_model() {
                    return (&self.0).write_fmt(text);
                }
                self.write_all(text.to_string().as_bytes())
            }

            fn flush(&mut self) -> Result<()> {
                if in_model() { Ok(()) } else { (&self.0).flush() }
            }
        }
    };
}

stream!(stdout Stdout StdoutLock);
stream!(stderr Stderr StderrLock);
