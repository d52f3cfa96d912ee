//! Puts many mutants into one build, each behind a switch that is read as the program runs.
//!
//! A mutant only adds text, and never a line, so the checker's traces keep their line numbers.

use std::ops::Range;

use quote::ToTokens;
use syn::spanned::Spanned;

use crate::source::Source;

/// The condition under which a mutant's code runs. The catalogue compiles the deque a second time,
/// so the path must hold outside the library too.
pub fn on(mutant: usize) -> String {
    format!("::poolproof::switch::on({mutant})")
}

pub fn bytes(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

pub fn one_line(node: &impl ToTokens) -> String {
    node.to_token_stream().to_string().replace('\n', " ")
}

/// Text to put on either side of some bytes of a file.
pub struct Wrap {
    pub around: Range<usize>,
    pub before: String,
    pub after: String,
}

impl Wrap {
    /// Has `mutant` evaluate `other` in place of an expression.
    pub fn replace(expression: Range<usize>, mutant: usize, other: &str) -> Self {
        Self {
            around: expression,
            before: format!("if {} {{ {other} }} else {{ ", on(mutant)),
            after: " }".into(),
        }
    }

    /// Puts a statement first in a block.
    pub fn prelude(block: Range<usize>, statement: String) -> Self {
        Self {
            around: block.start + 1..block.end - 1,
            before: statement,
            after: String::new(),
        }
    }
}

/// Ranges must nest, as those of a syntax tree do.
pub fn apply(text: &str, wraps: &[&Wrap]) -> String {
    let mut outermost_first = wraps.to_vec();
    outermost_first.sort_by_key(|it| (it.around.start, usize::MAX - it.around.end));
    let ends = outermost_first.iter().rev();
    let ends = ends.map(|it| (it.around.end, &it.after));
    let starts = outermost_first.iter();
    let mut insertions = Vec::from_iter(ends.chain(starts.map(|it| (it.around.start, &it.before))));
    insertions.sort_by_key(|(at, _)| *at);
    let (mut result, mut copied) = (String::new(), 0);
    for (at, insertion) in insertions {
        result.extend([&text[copied..at], insertion]);
        copied = at;
    }
    result + &text[copied..]
}

/// The source with these wraps in their files, and the switch.
pub fn plant<'a>(source: &Source, wraps: impl Iterator<Item = &'a (String, Wrap)>) -> Source {
    let (mut planted, wraps) = (source.clone(), Vec::from_iter(wraps));
    for (path, text) in &mut planted.0 {
        let here = wraps.iter().filter(|(file, _)| file == path);
        *text = apply(text, &Vec::from_iter(here.map(|(_, wrap)| wrap)));
        if path == "src/lib.rs" {
            let switch = include_str!("../planted/switch.rs");
            *text = format!("#![allow(warnings)] {text}\n{switch}");
        }
    }
    planted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_nest_where_they_share_an_end() {
        let wrap = |around, before: &str, after: &str| Wrap {
            around,
            before: before.into(),
            after: after.into(),
        };
        let wraps = [
            &wrap(0..1, "(", ")"),
            &wrap(1..2, "<", ">"),
            &wrap(0..2, "[", "]"),
            &wrap(0..2, "{", "}"),
        ];
        assert_eq!(apply("ab;", &wraps), "[{(a)<b>}];");
    }
}
