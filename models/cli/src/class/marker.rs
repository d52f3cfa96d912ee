//! Grades a class in parallel, each answer against its student's own variant.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::digest;
use super::files::cannot;
use super::inbox::{Entrant, Standing};
use super::progress::Progress;
use super::resume::Resume;
use super::sheet::{Mark, Sheet};
use super::submission::Found;
use crate::capped;
use crate::course::{Exercise, Grade, Status, grade};
use crate::error::Result;
use crate::harness::Kit;
use crate::parallel;

/// The most files that a reason lists.
const MOST_NAMED: usize = 5;

/// An answer that has been found, and where its grade belongs.
struct Task {
    sheet: usize,
    mark: usize,
    path: PathBuf,
}

/// Gives a sheet for each entrant, with a mark for each exercise.
pub fn mark(
    entrants: &[Entrant],
    exercises: &[Exercise],
    jobs: usize,
    resume: Option<&Resume<Grade>>,
) -> Result<Vec<Sheet>> {
    let (mut sheets, mut tasks) = (Vec::new(), Vec::new());
    for entrant in entrants {
        let mut marks = Vec::new();
        for exercise in exercises {
            let (status, reason) = match answer(entrant, &own(entrant, exercise)?) {
                Ok(path) => {
                    let (sheet, mark) = (sheets.len(), marks.len());
                    tasks.push(Task { sheet, mark, path });
                    (Status::NeedsReview, "it has not been graded".to_owned())
                }
                Err(verdict) => verdict,
            };
            marks.push(Mark {
                exercise: exercise.name().to_owned(),
                variant: match entrant.standing {
                    Standing::Seated(seat) => seat.variants.get(exercise.name()).copied(),
                    _ => None,
                },
                grade: Grade::nothing(exercise, status, &reason),
            });
        }
        let student = entrant.student.clone();
        sheets.push(Sheet { student, marks });
    }
    if tasks.is_empty() {
        return Ok(sheets);
    }
    let marker = Marker::new(resume)?;
    let progress = Progress::new(tasks.len());
    let work = |task: &Task| -> Result<Grade> {
        let entrant = &entrants[task.sheet];
        let exercise = own(entrant, &exercises[task.mark])?;
        let (grade, is_reused) = marker.grade(&exercise, &task.path)?;
        let (student, name, status) = (&entrant.student, exercise.name(), grade.status.name());
        let how = if is_reused { " (graded before)" } else { "" };
        progress.step(&format!("{student} {name}: {status}{how}"));
        Ok(grade)
    };
    parallel::in_order(&tasks, jobs, work, |task, grade| {
        sheets[task.sheet].marks[task.mark].grade = grade?;
        Ok(())
    })?;
    Ok(sheets)
}

fn own(entrant: &Entrant, exercise: &Exercise) -> Result<Exercise> {
    match entrant.standing {
        Standing::Seated(seat) => seat.variant_of(exercise),
        _ => Ok(exercise.clone()),
    }
}

/// The file to grade, or why there is none.
fn answer(
    entrant: &Entrant,
    exercise: &Exercise,
) -> std::result::Result<PathBuf, (Status, String)> {
    let file = exercise.answer_file();
    let list = |paths: &[String]| {
        let named = paths
            .iter()
            .take(MOST_NAMED)
            .map(|path| format!("{path:?}"));
        let more = (paths.len() > MOST_NAMED).then(|| "and more".to_owned());
        named.chain(more).collect::<Vec<_>>().join(", ")
    };
    let review = |reason| Err((Status::NeedsReview, reason));
    match (entrant.submission.find(&file), &entrant.standing) {
        (_, Standing::Mislaid(why)) => review(why.clone()),
        (Found::One(_), Standing::Unknown(why)) if exercise.has_variants() => review(why.clone()),
        (Found::One(path), _) => Ok(path),
        (Found::Unreadable(why), _) => review(why),
        (Found::Several(paths), _) => review(format!(
            "{} files could be {file}, so keep only one: {}",
            paths.len(),
            list(&paths)
        )),
        (Found::Missing(near), _) if near.is_empty() => {
            Err((Status::Missing, format!("there is no {file}")))
        }
        (Found::Missing(near), _) => {
            let reason = format!(
                "there is no {file}. To be renamed or unpacked? {}",
                list(&near)
            );
            Err((Status::Missing, reason))
        }
    }
}

struct Marker<'a> {
    kit: Kit,
    /// A digest of this program and the compiler, and the grades so far.
    memory: Option<(String, &'a Resume<Grade>)>,
}

impl<'a> Marker<'a> {
    fn new(resume: Option<&'a Resume<Grade>>) -> Result<Self> {
        let kit = Kit::prepare()?;
        let mut memory = None;
        if let Some(resume) = resume {
            let program = env::current_exe().and_then(fs::read);
            let program = program.map_err(cannot("read", Path::new("this program")))?;
            let grader = digest::of(&[&program, kit.compiler().as_bytes()]);
            memory = Some((grader, resume));
        }
        Ok(Marker { kit, memory })
    }

    /// The grade, and whether it was known already. Only a fault of the resume file is an error.
    fn grade(&self, exercise: &Exercise, path: &Path) -> Result<(Grade, bool)> {
        let answer = match capped::read(path, 1) {
            Ok(answer) => answer,
            Err(error) => return Ok((unread(exercise, &error), false)),
        };
        let Some((grader, resume)) = &self.memory else {
            return Ok((self.grade_afresh(exercise, &answer), false));
        };
        let key = resume_key(grader, exercise, &answer);
        if let Some(grade) = resume.get(&key) {
            return Ok((grade, true));
        }
        let grade = self.grade_afresh(exercise, &answer);
        // What the machine cut short may finish next time.
        if grade.status != Status::NeedsReview {
            resume.add(&key, grade.clone())?;
        }
        Ok((grade, false))
    }

    fn grade_afresh(&self, exercise: &Exercise, answer: &[u8]) -> Grade {
        grade(&self.kit, exercise, answer).unwrap_or_else(|error| {
            let words = error.to_string();
            let words: Vec<_> = words.split_whitespace().collect();
            let reason = format!("the grader is at fault: {}", words.join(" "));
            Grade::nothing(exercise, Status::NeedsReview, &reason)
        })
    }
}

fn unread(exercise: &Exercise, error: &io::Error) -> Grade {
    if error.kind() == ErrorKind::FileTooLarge {
        return Grade::refused(exercise, error);
    }
    let reason = format!("cannot read {}: {error}", exercise.answer_file());
    Grade::nothing(exercise, Status::NeedsReview, &reason)
}

/// A variant is an exercise with other texts, so its files cover that too.
fn resume_key(grader: &str, exercise: &Exercise, answer: &[u8]) -> String {
    let mut parts = vec![grader.as_bytes(), exercise.name().as_bytes(), answer];
    for (file, text) in exercise.files() {
        parts.extend([file.as_bytes(), text.as_bytes()]);
    }
    digest::of(&parts)
}
