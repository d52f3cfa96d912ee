//! Reads text as editors really save it: with a byte-order mark, CRLF, or in UTF-16.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::manifest::TIP;
use crate::capped;
use crate::error::{Error, Result};

/// The file's text, with `\n` at the end of each line. What is no text is `InvalidData`.
pub fn read(path: &Path) -> io::Result<String> {
    let invalid = |why| io::Error::new(ErrorKind::InvalidData, why);
    // Opening a pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(invalid("it is not a file"));
    }
    let bytes = capped::read(path, 1).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => io::Error::new(ErrorKind::InvalidData, error),
        _ => error,
    })?;
    decode(&bytes).ok_or_else(|| invalid("it is not UTF-8 text"))
}

/// Reads one of the course's own files.
pub fn read_own(path: &Path) -> Result<String> {
    read(path)
        .map_err(|error| Error::usage(format!("cannot read {}: {error}", path.display()), TIP))
}

fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|c| c.ok()).collect()
    };
    let text: Option<String> = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes).ok().map(str::to_owned),
    };
    Some(text?.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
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
            assert_eq!(decode(bytes).as_deref(), Some("é\nb\n"));
        }
        assert_eq!(decode(b"caf\xe9"), None);
    }
}
