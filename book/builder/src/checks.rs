//! The table of `{{#checks}}`: models and tests of the sound pools, each of which must exist.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use poolproof_models::{Kind, Model};

use crate::markdown::table;

const SOUND_POOLS: [&str; 4] = ["fixed", "executor", "scheduled", "forkjoin"];
const ALL_POOLS: &str = "all four";

pub fn draw(checkout: &Path, names: &[&str]) -> Result<String> {
    ensure!(!names.is_empty(), "name at least one model or test");
    let rows = names.iter().map(|name| match name.rsplit_once("::") {
        Some((module, test)) => test_row(checkout, module, test),
        None => model_row(name),
    });
    let rows = rows.collect::<Result<Vec<_>>>()?;
    Ok(table(&["Check", "Pools", "Runs"], &rows))
}

fn row(name: &str, pools: &str, runs: &str) -> Vec<String> {
    vec![format!("`{name}`"), pools.to_owned(), runs.to_owned()]
}

fn model_row(name: &str) -> Result<Vec<String>> {
    let pools = match name.strip_prefix('*') {
        Some(suffix) => {
            for pool in SOUND_POOLS {
                guarantee(&format!("{pool}{suffix}"))?;
            }
            ALL_POOLS
        }
        None => guarantee(name)?.pool(),
    };
    Ok(row(name, pools, "in the checker"))
}

fn guarantee(name: &str) -> Result<&'static Model> {
    let model = poolproof_models::find(name).filter(|model| model.kind() == Kind::Guarantee);
    model.with_context(|| format!("the catalogue has no guarantee `{name}`"))
}

/// A scenario is a test only if the macro that ends its file lists it.
fn test_row(checkout: &Path, module: &str, test: &str) -> Result<Vec<String>> {
    let path = format!("tests/pools/{}.rs", module.replace("::", "/"));
    let source = fs::read_to_string(checkout.join(&path));
    let source = source.with_context(|| format!("cannot read {path}"))?;
    let is_listed_by = |opening: &str| {
        let list = source.split_once(opening).map_or("", |(_, list)| list);
        let mut names = list.split([',', ')']).map(str::trim);
        names.any(|name| name == test)
    };
    let pools = if is_listed_by("\nfor_every_pool!(") {
        ALL_POOLS
    } else if is_listed_by("\nwatch!(") {
        module.split_once("::").map_or(module, |(pool, _)| pool)
    } else {
        bail!("{path} has no test `{test}`");
    };
    Ok(row(test, pools, "on real threads"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of(names: &[&str]) -> Result<String> {
        draw(&crate::checkout().unwrap(), names)
    }

    #[test]
    fn each_row_says_which_pools_it_covers() {
        for (name, cells) in [
            ("*-racing-shutdown", "all four | in the checker"),
            ("executor-keep-alive", "executor | in the checker"),
            ("user_code::panics_cost_no_worker", "all four | on real"),
            (
                "forkjoin::stealing::forks_wake_every_worker",
                "forkjoin | on real",
            ),
        ] {
            let table = table_of(&[name]).unwrap();
            assert!(table.contains(cells), "{table}");
        }
    }

    #[test]
    fn a_name_that_checks_nothing_is_refused() {
        for (name, cause) in [
            ("lost-wakeup", "no guarantee `lost-wakeup`"),
            ("*-failed-spawn-leaks-nothing", "no guarantee `executor-"),
            ("gone::test", "cannot read"),
            ("user_code::panics_cost", "no test"),
            ("user_code::send_down_every_exit", "no test"),
        ] {
            let error = format!("{:#}", table_of(&[name]).unwrap_err());
            assert!(error.contains(cause), "{name}: {error}");
        }
        assert!(table_of(&[]).is_err());
    }

    /// The index is written by hand, so the build would not notice a model that was renamed.
    #[test]
    fn the_index_of_cases_names_the_model_that_each_page_traces() {
        let folder = crate::checkout().unwrap().join("book/src/cases");
        let index = fs::read_to_string(folder.join("index.md")).unwrap();
        let rows = Vec::from_iter(index.lines().filter(|line| line.starts_with("| [")));
        for row in &rows {
            let page = row.split(['(', ')']).nth(1).unwrap();
            let model = row.rsplit('`').nth(1).unwrap();
            let text = fs::read_to_string(folder.join(page)).unwrap();
            assert!(text.contains(&format!("{{{{#trace {model}}}}}")), "{row}");
        }
        let pages_but_the_index = fs::read_dir(folder).unwrap().count() - 1;
        assert_eq!(rows.len(), pages_but_the_index);
    }
}
