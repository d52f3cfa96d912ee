//! Grades the one submission in Gradescope's folders.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{COURSE, SETTINGS, Settings};
use crate::capped;
use crate::class::file_names::fold;
use crate::class::files::cannot;
use crate::class::inbox::{Entrant, Standing};
use crate::class::marker;
use crate::class::record::{Record, Seat};
use crate::class::report::gradescope;
use crate::class::submission::Submission;
use crate::course::Course;
use crate::error::Result;
use crate::parallel;

/// What is used of `submission_metadata.json`.
#[derive(Deserialize)]
struct Metadata {
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    email: String,
}

/// On an error there are no results, and Gradescope shows that the autograder failed.
pub fn grade(root: &Path) -> Result<()> {
    let folder = root.join("source").join(COURSE);
    let record = Record::of_class(&folder)?;
    let exercises = record.choose(&Course::load(&folder)?, &[])?;
    let settings: Settings = read(&root.join("source").join(SETTINGS))?;
    let standing = match &record.students[..] {
        [] => Standing::Plain,
        seats => standing(&read(&root.join("submission_metadata.json"))?, seats),
    };
    let entrant = Entrant {
        student: match standing {
            Standing::Seated(seat) => seat.student.id.clone(),
            _ => "submission".to_owned(),
        },
        standing,
        submission: Submission::list(&[root.join("submission")]),
    };
    let sheets = marker::mark(&[entrant], &exercises, parallel::cores(), None)?;
    let results = gradescope::results(&sheets[0], settings.visibility);
    let path = root.join("results/results.json");
    fs::create_dir_all(root.join("results"))
        .and_then(|()| fs::write(&path, results))
        .map_err(cannot("write", &path))
}

fn standing<'a>(metadata: &Metadata, seats: &'a [Seat]) -> Standing<'a> {
    let unknown = |why: &str| Standing::Unknown(format!("{why}, so its variant is not known"));
    let [user] = &metadata.users[..] else {
        return unknown("this submission is not from one student");
    };
    let is_theirs =
        |seat: &&Seat| seat.student.email.as_deref().map(fold) == Some(fold(&user.email));
    match seats.iter().filter(is_theirs).collect::<Vec<_>>()[..] {
        [seat] => Standing::Seated(seat),
        _ => unknown("this submission's email is not that of one student on the roster"),
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    // The metadata holds the results of every earlier submission.
    let parsed = capped::read(path, 256).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    parsed.map_err(|error: io::Error| cannot("read", path)(error))
}
