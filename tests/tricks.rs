//! Each patch in `benches/tricks` takes a trick out of `src`, so it must go on fitting `src`.

#[path = "../benches/driver/src/trick.rs"]
mod trick;

use std::path::Path;

use self::trick::Trick;

const HEADER: &str = "trick: A trick\nworkload: fib\ncontestant: ForkJoinPool\n";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A patch that puts `// gone` in the place of `line`.
fn parse(header: &str, path: &str, line: &str) -> Result<Trick, String> {
    let names = format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}");
    let text = format!("{header}\n{names}\n@@ -1 +1 @@\n-{line}\n+// gone\n");
    Trick::parse("name", &text, checkout()).map_err(|why| why.to_string())
}

#[test]
fn every_patch_still_fits() {
    if let Err(why) = trick::all(checkout()) {
        panic!("{why}\nbook/src/reference/benchmarks.md says how to make a patch again");
    }
}

#[test]
fn a_patch_gives_its_header_and_the_changed_file() {
    let trick = parse(&format!("{HEADER}workers: 8\n"), "src/lib.rs", "mod sync;").unwrap();
    let header = [trick.name, trick.title, trick.workload, trick.contestant];
    assert_eq!(header, ["name", "A trick", "fib", "ForkJoinPool"]);
    assert_eq!(trick.workers, 8);
    let library = include_str!("../src/lib.rs").replace("\nmod sync;", "\n// gone");
    assert_eq!(trick.files, [("src/lib.rs".into(), library)]);
}

#[test]
fn a_bad_patch_is_refused_with_the_cause() {
    for (header, path, line, cause) in [
        (
            HEADER,
            "src/lib.rs",
            "mod none;",
            "no longer fits src/lib.rs",
        ),
        (HEADER, "src/none.rs", "", "cannot read src/none.rs"),
        (HEADER, "Cargo.toml", "[workspace]", "is not in src"),
        ("trick: A trick\n", "src/lib.rs", "", "no `workload: `"),
        ("title: A trick\n", "src/lib.rs", "", "sets none of"),
        ("workers: 0\n", "src/lib.rs", "", "above zero"),
    ] {
        let error = parse(header, path, line).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
