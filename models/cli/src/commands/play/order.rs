//! What the player types.

use std::path::PathBuf;

use crate::commands::replay::unquote;

pub const HELP: &str = "\
1, 2, ...  take that choice; several may share a line
hint       say which choice can still lead to a failure
undo       take back the last choice
reset      go back to the start
trace      show every step so far
save FILE  write the schedule to a new file, for `play --from`; with no FILE, print it
quit       leave, and print the schedule";

#[derive(Debug, PartialEq)]
pub enum Order {
    /// As it is numbered on the screen, from 1.
    Choose(usize),
    Hint,
    Undo,
    Reset,
    Trace,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

/// The orders on one line. A `#` starts a comment, and `save` takes the rest of the line.
pub fn parse(line: &str) -> Result<Vec<Order>, String> {
    let is_gap = |c: char| c.is_whitespace() || ",;\u{feff}".contains(c);
    let mut orders = Vec::new();
    let mut rest = line.trim_start_matches(is_gap);
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = rest.split_once(is_gap).unwrap_or((rest, ""));
        rest = after.trim_start_matches(is_gap);
        orders.push(match word.to_lowercase().as_str() {
            "h" | "hint" => Order::Hint,
            "u" | "undo" => Order::Undo,
            "r" | "reset" => Order::Reset,
            "t" | "trace" => Order::Trace,
            "?" | "help" => Order::Help,
            "q" | "quit" | "exit" => Order::Quit,
            "s" | "save" => {
                let file = unquote(std::mem::take(&mut rest));
                Order::Save((!file.is_empty()).then(|| file.into()))
            }
            number => Order::Choose(number.parse().map_err(|_| {
                let word = word.escape_debug();
                format!("`{word}` is neither the number of a choice nor a command")
            })?),
        });
    }
    Ok(orders)
}

#[cfg(test)]
mod tests {
    use super::Order::*;
    use super::parse;

    #[test]
    fn a_line_may_be_typed_loosely() {
        let orders = parse("\u{feff} 2,1\tUNDO # 3\r\n").unwrap();
        assert_eq!(orders, [Choose(2), Choose(1), Undo]);
        let orders = parse("1 save \"My games/#1.schedule\"\r\n").unwrap();
        assert_eq!(orders[1], Save(Some("My games/#1.schedule".into())));
    }
}
