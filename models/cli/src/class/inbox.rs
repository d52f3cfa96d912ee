//! The folder that holds a folder for each student, and whose each of those is.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::file_names::fold;
use super::files::cannot;
use super::record::{self, Seat};
use super::submission::{SKIPPED, Submission};
use crate::console::print_note;
use crate::error::{Error, Result};

/// What one student has handed in, which may be nothing.
pub struct Entrant<'a> {
    pub student: String,
    pub standing: Standing<'a>,
    pub submission: Submission,
}

pub enum Standing<'a> {
    /// There is no roster, so everybody has the same exercises.
    Plain,
    Seated(&'a Seat),
    /// Why it is not known which variants they have.
    Unknown(String),
    /// Why their work may be there, although it was not found.
    Mislaid(String),
}

/// Everybody on the roster, in its order, and then each folder that is nobody's.
pub fn read<'a>(inbox: &Path, seats: &'a [Seat]) -> Result<Vec<Entrant<'a>>> {
    let (folders, loose): (Vec<_>, Vec<_>) =
        entries(inbox)?.into_iter().partition(|it| it.is_dir());
    if folders.is_empty() {
        let tip = "it needs a folder for each student, such as student-1/EXERCISE.rs";
        return Err(Error::usage(
            format!("{} holds no folder", inbox.display()),
            tip,
        ));
    }
    for file in &loose {
        print_note(&format!(
            "{} is in no student's folder, and is not graded",
            name(file)
        ));
    }
    let (mut owned, mut others) = (vec![Vec::new(); seats.len()], Vec::new());
    for folder in folders {
        match owner(&name(&folder), seats) {
            Some(seat) => owned[seat].push(folder),
            None => others.push(folder),
        }
    }
    let stray = others.iter().chain(&loose).next().map(|path| name(path));
    let seated = seats.iter().zip(owned).map(|(seat, folders)| Entrant {
        student: seat.student.id.clone(),
        standing: match &stray {
            Some(stray) if folders.is_empty() => Standing::Mislaid(format!(
                "no folder has this student's name, and something is nobody's: {stray}"
            )),
            _ => Standing::Seated(seat),
        },
        submission: Submission::list(&folders),
    });
    let unseated = others
        .into_iter()
        .map(|folder| unseated(folder, !seats.is_empty()));
    Ok(seated.chain(unseated).collect())
}

fn unseated(folder: PathBuf, has_roster: bool) -> Entrant<'static> {
    let student = name(&folder);
    let submission = Submission::list(&[folder]);
    let is_personal = |file| record::Record::read(file).is_ok_and(|it| it.copy_for.is_some());
    let standing = if has_roster {
        print_note(&format!(
            "the folder {student} is not that of one student on the roster"
        ));
        Standing::Unknown("the folder is not that of one student on the roster: rename it".into())
    } else if submission.all(record::FILE).any(is_personal) {
        Standing::Unknown("this student has a variant of their own: give `--handout`".into())
    } else {
        Standing::Plain
    };
    Entrant {
        student,
        standing,
        submission,
    }
}

fn entries(inbox: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(inbox).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(cannot("read", inbox))?;
    let is_clutter = |name: &OsStr| {
        let mut clutter = SKIPPED
            .iter()
            .chain(&[".DS_Store", "Thumbs.db", record::FILE]);
        clutter.any(|&it| name == it)
    };
    paths.retain(|path| !path.file_name().is_some_and(is_clutter));
    paths.sort();
    Ok(paths)
}

/// A name that is not plain text is quoted and escaped, which keeps it apart from every other.
fn name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    match name.to_str() {
        Some(text) if !text.starts_with('"') && !text.contains(char::is_control) => text.to_owned(),
        _ => format!("{name:?}"),
    }
}

/// The one student whom `name` fits. The surer kinds of name are tried first.
fn owner(name: &str, seats: &[Seat]) -> Option<usize> {
    let kinds: [fn(&Seat) -> Option<&String>; 4] = [
        |seat| Some(&seat.folder),
        |seat| Some(&seat.student.id),
        |seat| seat.student.email.as_ref(),
        |seat| seat.student.name.as_ref(),
    ];
    let name = fold(name);
    let fitting = |kind: fn(&Seat) -> Option<&String>| -> Vec<usize> {
        let fits = |&seat: &usize| kind(&seats[seat]).is_some_and(|its| fold(its) == name);
        (0..seats.len()).filter(fits).collect()
    };
    match kinds.into_iter().map(fitting).find(|all| !all.is_empty())?[..] {
        [seat] => Some(seat),
        _ => None,
    }
}
