//! Reads text as editors really save it: with a byte-order mark, CRLF, or in UTF-16.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::manifest::TIP;
use crate::capped;
use crate::error::{Error, Result};

/// The file's text, with `\n` at the end of each line. What is no text is `InvalidData`.
pub fn read(path: &Path) -> io::Result<String> {
    // Opening a pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(invalid("it is not a file"));
    }
    let bytes = capped::read(path, 1).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => io::Error::new(ErrorKind::InvalidData, error),
        _ => error,
    })?;
    decode(&bytes)
}

/// Reads one of the course's own files.
pub fn read_own(path: &Path) -> Result<String> {
    read(path)
        .map_err(|error| Error::usage(format!("cannot read {}: {error}", path.display()), TIP))
}

/// Likewise for a file that has been read already.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    // This obeys a byte-order mark, and drops it.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(invalid("it is not UTF-8 text"));
    }
    Ok(text.replace("\r\n", "\n"))
}

fn invalid(why: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, why)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let saved = "\u{feff}é\r\nb\r\n";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), "é\nb\n");
        }
        for damaged in [b"caf\xe9", &little[..little.len() - 1]] {
            let error = decode(damaged).unwrap_err();
            assert_eq!(error.to_string(), "it is not UTF-8 text");
        }
    }
}
