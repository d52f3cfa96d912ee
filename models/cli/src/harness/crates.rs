//! The crates that a user's file is linked with, as text that this command carries.

use std::path::Path;
use std::{fs, io};

/// A package: its name, and the text of each file by its path from the package's folder.
#[derive(Hash)]
pub struct Crate {
    name: &'static str,
    files: Vec<(String, String)>,
}

pub const LOCK_FILE: &str = include_str!(concat!(env!("OUT_DIR"), "/Cargo.lock"));

/// Only what a search spends its time in is optimised, since the user waits for this build.
pub const WORKSPACE: &str = r#"
[workspace]
members = ["poolproof-runner", "poolproof-std", "poolproof-std-arc", "poolproof-core"]
resolver = "3"

[profile.kit]
inherits = "release"
opt-level = 0
debug = false
lto = "off"
panic = "unwind"

[profile.kit.package]
poolproof-check.opt-level = 2
poolproof-models.opt-level = 1
poolproof-runner.opt-level = 1
corosensei.opt-level = 2
shuttle-engine.opt-level = 2
shuttle-std.opt-level = 2
tracing.opt-level = 2
tracing-core.opt-level = 2
"#;

const CHECKER_NEEDS: &str = r#"
[dependencies]
anstyle = "1"
corosensei = "0.3"
loom = "0.7.3"
shuttle = "0.9.12"
smallvec = "1"

[target.'cfg(unix)'.dependencies]
libc = "0.2"
"#;

const USES_CHECKER: &str = r#"
[dependencies]
poolproof-check.path = "../poolproof-check"
"#;

const USES_CONTRACT: &str = r#"poolproof-models.path = "../poolproof-models""#;

const RUNNER: &[(&str, &str)] = &[
    ("src/lib.rs", include_str!("../runner/mod.rs")),
    ("src/audit.rs", include_str!("../runner/audit.rs")),
    ("src/exercise.rs", include_str!("../runner/exercise.rs")),
    ("src/game.rs", include_str!("../runner/game.rs")),
    ("src/memory.rs", include_str!("../runner/memory.rs")),
    ("src/view.rs", include_str!("../runner/view.rs")),
];

/// Takes the place of `core`, since a macro can spell `core::sync` in ways that no scan can see.
const CORE_WITHOUT_SYNC: &str = "#![no_std]\npub use core::*;\nmod sync {}\n";

pub fn all() -> Vec<Crate> {
    let (_, catalogue) = poolproof_models::SOURCES;
    let mut contract = Crate::new(
        "poolproof-models",
        USES_CHECKER,
        &[("src/lib.rs", "pub mod contract;")],
    );
    let its_files = catalogue.iter().filter(|f| f.0.starts_with("contract/"));
    let under_src = its_files.map(|&(path, text)| (format!("src/{path}"), text.to_owned()));
    contract.files.extend(under_src);

    let std = |name, default| {
        let features = format!("[features]\nstd-arc = []\ndefault = {default}\n{USES_CHECKER}");
        Crate::new(name, &features, poolproof_std::SOURCES)
    };
    let runner_needs = format!("{USES_CHECKER}{USES_CONTRACT}");
    vec![
        Crate::new("poolproof-check", CHECKER_NEEDS, poolproof_check::SOURCES),
        contract,
        std("poolproof-std", "[]"),
        std("poolproof-std-arc", r#"["std-arc"]"#),
        Crate::new("poolproof-core", "", &[("src/lib.rs", CORE_WITHOUT_SYNC)]),
        Crate::new("poolproof-runner", &runner_needs, RUNNER),
    ]
}

impl Crate {
    fn new(name: &'static str, rest_of_manifest: &str, sources: &[(&str, &str)]) -> Self {
        let (version, rust) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_RUST_VERSION"));
        let manifest = format!(
            "[package]\nname = {name:?}\nversion = {version:?}\nedition = \"2024\"\n\
             rust-version = {rust:?}\n{rest_of_manifest}\n"
        );
        let sources = sources.iter();
        let mut files: Vec<_> = sources.map(|&(a, b)| (a.into(), b.into())).collect();
        files.push(("Cargo.toml".to_owned(), manifest));
        Crate { name, files }
    }

    /// Writes the package into `workspace`, unless it is there already: cargo would build it again.
    pub fn unpack(&self, workspace: &Path) -> io::Result<()> {
        let folder = workspace.join(self.name);
        let is_there = |(path, text): &(String, String)| {
            fs::read_to_string(folder.join(path)).is_ok_and(|found| found == *text)
        };
        if self.files.iter().all(is_there) {
            return Ok(());
        }
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        for (path, text) in &self.files {
            let file = folder.join(path);
            fs::create_dir_all(file.parent().unwrap_or(&folder))?;
            fs::write(file, text)?;
        }
        Ok(())
    }
}
