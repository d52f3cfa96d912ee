//! Reads the patches in `benches/tricks`, each of which takes one trick out of the library.
//!
//! The library's `tests/tricks.rs` compiles this file too, so it uses only std and diffy.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const FOLDER: &str = "benches/tricks";
const KEYS: [&str; 4] = ["trick", "workload", "contestant", "workers"];

pub struct Trick {
    pub name: String,
    pub title: String,
    pub workload: String,
    pub contestant: String,
    pub workers: usize,
    /// Each file that it changes, from the top of the checkout, as it is without the trick.
    pub files: Vec<(PathBuf, String)>,
}

/// Every trick, in the order of their names. Fails if a patch does not fit `src`.
pub fn all(checkout: &Path) -> Result<Vec<Trick>> {
    let mut tricks = Vec::new();
    let folder = fs::read_dir(checkout.join(FOLDER));
    for entry in folder.map_err(|why| format!("cannot read {FOLDER}: {why}"))? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".patch") {
            let trick = Trick::parse(name, &fs::read_to_string(entry.path())?, checkout);
            tricks.push(trick.map_err(|why| format!("{FOLDER}/{name}.patch: {why}"))?);
        }
    }
    tricks.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(tricks)
}

impl Trick {
    pub fn parse(name: &str, text: &str, checkout: &Path) -> Result<Self> {
        let parts = text.split_once("\n\n");
        let (header, diff) = parts.ok_or("no blank line parts the header from the diff")?;
        let mut fields = Vec::new();
        for line in header.lines() {
            let field = line.split_once(": ").filter(|(key, _)| KEYS.contains(key));
            fields.push(field.ok_or(format!("`{line}` sets none of {}", KEYS.join(", ")))?);
        }
        let field = |key| {
            let value = fields.iter().find(|(its, _)| *its == key);
            let value = value.map(|(_, value)| value.trim().to_owned());
            value.ok_or(format!("the header has no `{key}: `"))
        };
        let Ok(workers @ 1..) = field("workers").map_or(Ok(2), |count| count.parse()) else {
            return Err("`workers` must be a number above zero".into());
        };
        Ok(Self {
            name: name.into(),
            title: field("trick")?,
            workload: field("workload")?,
            contestant: field("contestant")?,
            workers,
            files: apply(diff, checkout)?,
        })
    }
}

fn apply(diff: &str, checkout: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for change in PatchSet::parse(diff, ParseOptions::gitdiff()) {
        let change = change?;
        let operation = change.operation().strip_prefix(1);
        let (FileOperation::Modify { original: path, .. }, Some(patch)) =
            (operation, change.patch().as_text())
        else {
            return Err("it may only edit files, not add, move or delete them".into());
        };
        if !path.starts_with("src/") || path.contains("..") {
            return Err(format!("{path} is not in src").into());
        }
        let text = fs::read_to_string(checkout.join(&*path));
        let text = text.map_err(|why| format!("cannot read {path}: {why}"))?;
        let patched = diffy::apply(&text, patch);
        let patched = patched.map_err(|why| format!("it no longer fits {path}: {why}"))?;
        files.push((PathBuf::from(&*path), patched));
    }
    if files.is_empty() {
        return Err("it changes nothing".into());
    }
    Ok(files)
}
