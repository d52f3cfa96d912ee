//! Deletes each notify, and turns each `notify_all` into `notify_one`.

use super::Found;
use super::calls::Call;
use crate::switches::{Wrap, bytes, one_line};

pub const NAMES: [&str; 3] = ["notify_one", "notify_all", "unpark"];

pub fn mutate(call: &Call<'_>, found: &mut Found) {
    if !NAMES.iter().any(|name| call.name == name) {
        return;
    }
    let (title, place) = (call.title(), || bytes(call.expression));
    found.add(call, "no notify", &format!("delete {title}"), |mutant| {
        [Wrap::replace(place(), mutant, "")]
    });
    if call.name == "notify_all" {
        let one = one_line(call.expression).replace("notify_all", "notify_one");
        let change = format!("replace {title} with notify_one");
        found.add(call, "notify_one for all", &change, |mutant| {
            [Wrap::replace(place(), mutant, &one)]
        });
    }
}
