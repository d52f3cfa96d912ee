//! Reads a user's file, unless it is too large.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Reads a file of at most `mebibytes`. A larger one is `FileTooLarge`, and is not read to its end.
pub fn read(path: &Path, mebibytes: u64) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (mebibytes << 20, Vec::new());
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let why = format!("it is larger than {mebibytes} MiB");
        return Err(io::Error::new(ErrorKind::FileTooLarge, why));
    }
    Ok(bytes)
}

/// Reads at most 1 MiB of UTF-8.
pub fn read_text(path: &Path) -> io::Result<String> {
    String::from_utf8(read(path, 1)?).map_err(|_| io::Error::other("it is not UTF-8 text"))
}
