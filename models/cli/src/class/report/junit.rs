//! JUnit's XML: a suite for each student, and a case for each check.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{FORMAT, printable};
use crate::class::sheet::{Mark, Sheet};
use crate::course::{Credit, Status};

type Xml = Writer<Vec<u8>>;

struct Case<'a> {
    mark: &'a Mark,
    check: &'a Credit,
    /// The element that says what went wrong.
    trouble: Option<&'static str>,
}

pub fn document(sheets: &[Sheet]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut write = || {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let top = xml
            .create_element("testsuites")
            .with_attribute(("name", "poolproof"));
        top.write_inner_content(|xml| sheets.iter().try_for_each(|sheet| suite(sheet, xml)))
            .map(drop)
    };
    write().expect("memory takes it all");
    String::from_utf8(xml.into_inner()).expect("it is all text") + "\n"
}

fn suite(sheet: &Sheet, xml: &mut Xml) -> io::Result<()> {
    let cases: Vec<_> = sheet.marks.iter().flat_map(cases).collect();
    let number = |kind| {
        cases
            .iter()
            .filter(|it| it.trouble == Some(kind))
            .count()
            .to_string()
    };
    let student = printable(&sheet.student);
    xml.create_element("testsuite")
        .with_attribute(("name", &*student))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*number("failure")))
        .with_attribute(("errors", &*number("error")))
        .write_inner_content(|xml| {
            xml.create_element("properties")
                .write_inner_content(|xml| properties(sheet, xml))?;
            cases.iter().try_for_each(|case| case.write(&student, xml))
        })
        .map(drop)
}

fn properties(sheet: &Sheet, xml: &mut Xml) -> io::Result<()> {
    let mut all = vec![("format".to_owned(), FORMAT)];
    for mark in &sheet.marks {
        all.extend(
            mark.score()
                .map(|score| (format!("{}.score", mark.exercise), score)),
        );
        all.push((format!("{}.max_score", mark.exercise), mark.grade.max_score));
    }
    for (name, value) in all {
        xml.create_element("property")
            .with_attributes([("name", &*name), ("value", &*value.to_string())])
            .write_empty()?;
    }
    Ok(())
}

fn cases(mark: &Mark) -> impl Iterator<Item = Case<'_>> {
    mark.grade.checks.iter().map(move |check| {
        let trouble = match check.status {
            Status::Pass if check.score == check.max_score => None,
            Status::Fail => Some("failure"),
            _ if mark.needs_review() => Some("error"),
            _ => Some("failure"),
        };
        Case {
            mark,
            check,
            trouble,
        }
    })
}

impl Case<'_> {
    fn write(&self, student: &str, xml: &mut Xml) -> io::Result<()> {
        let Case { mark, check, .. } = self;
        let case = xml
            .create_element("testcase")
            .with_attribute(("classname", &*format!("{student}.{}", mark.exercise)))
            .with_attribute(("name", &*check.name));
        let Some(element) = self.trouble else {
            return case.write_empty().map(drop);
        };
        // A check that was not run, or that a gate left unpaid, has the whole answer's cause.
        let (status, reason) = match check.status {
            Status::Pass | Status::Skipped => (mark.grade.status, &mark.grade.reason),
            status => (status, &check.reason),
        };
        case.write_inner_content(|xml| {
            xml.create_element(element)
                .with_attributes([("type", status.name()), ("message", &*printable(reason))])
                .write_text_content(BytesText::new(&printable(&check.report)))
                .map(drop)
        })
        .map(drop)
    }
}
