//! Turns what the user typed into a model or an engine, or into a suggestion.

use poolproof_check::Engine;
use poolproof_models::Model;

use crate::console::program;
use crate::error::{Error, Result};

pub fn model(typed: &str) -> Result<&'static Model> {
    poolproof_models::find(typed).ok_or_else(|| {
        let list = format!("`{} list` shows every name", program());
        let tip = match closest(typed, poolproof_models::all().iter().map(Model::name)) {
            Some(name) => format!("did you mean `{name}`? {list}"),
            None => list,
        };
        Error::usage(format!("no model is named `{typed}`"), tip)
    })
}

/// The name that `typed` most resembles, if any comes near. Case is ignored, and an underscore
/// counts as a dash, as it does in the names of the models' tests.
pub fn closest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.trim().to_lowercase().replace(['_', ' '], "-");
    names
        .map(|name| (strsim::normalized_damerau_levenshtein(&typed, name), name))
        .filter(|&(likeness, name)| likeness >= 0.6 || (typed.len() >= 3 && name.contains(&typed)))
        .min_by(|(a, _), (b, _)| b.total_cmp(a))
        .map(|(_, name)| name)
}

/// Reads `--engine`. For a wrong name, clap lists the right ones and suggests the nearest.
pub fn engine_parser() -> impl clap::builder::TypedValueParser<Value = Engine> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse::<Engine>())
}

#[cfg(test)]
mod tests {
    use super::closest;

    fn suggestion(typed: &str) -> Option<&'static str> {
        closest(
            typed,
            ["lost-wakeup", "lost-wakeup-fixed", "shutdown-leak"].into_iter(),
        )
    }

    #[test]
    fn slips_and_fragments_get_the_nearest_name() {
        assert_eq!(suggestion("lost-wakup"), Some("lost-wakeup"));
        assert_eq!(suggestion("LOST_WAKEUP_FIXED"), Some("lost-wakeup-fixed"));
        assert_eq!(suggestion("lost"), Some("lost-wakeup"));
        assert_eq!(suggestion("leak"), Some("shutdown-leak"));
    }

    #[test]
    fn an_unrelated_word_gets_no_suggestion() {
        assert_eq!(suggestion("banana"), None);
        assert_eq!(suggestion(""), None);
    }
}
