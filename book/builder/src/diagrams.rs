//! Puts a drawing from `book/diagrams` on a page. It is inlined, so that the theme can colour it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::markdown::{figure, prose};

#[derive(Default)]
pub struct Diagrams {
    drawn: HashSet<String>,
}

impl Diagrams {
    pub fn draw(&mut self, checkout: &Path, name: &str) -> Result<String> {
        let path = format!("book/diagrams/{name}.svg");
        let svg = fs::read_to_string(checkout.join(&path));
        let svg = svg.with_context(|| format!("cannot read {path}"))?;
        self.inline(name, &svg).context(path)
    }

    /// `print.html` holds every page, so the diagram's name goes in front of each of its ids.
    fn inline(&mut self, name: &str, svg: &str) -> Result<String> {
        let is_first = self.drawn.insert(name.to_owned());
        ensure!(is_first, "is drawn twice, which would repeat its ids");
        let caption = prose(text_of("title", svg)?);
        text_of("desc", svg)?;

        let id = format!("diagram-{name}");
        let role = format!(
            r#"<svg role="img" aria-labelledby="{id}-title" aria-describedby="{id}-desc" "#
        );
        let svg = svg
            .replace("<title>", r#"<title id="title">"#)
            .replace("<desc>", r#"<desc id="desc">"#)
            .replace(r#" id=""#, &format!(r#" id="{id}-"#))
            .replace("url(#", &format!("url(#{id}-"))
            .replacen("<svg ", &role, 1);
        // Markdown takes over again after a blank line.
        let lines = svg.lines().map(str::trim).filter(|line| !line.is_empty());
        let body = Vec::from_iter(lines).join("\n");
        Ok(figure("diagram", &caption, &body))
    }
}

fn text_of<'a>(tag: &str, svg: &'a str) -> Result<&'a str> {
    let rest = svg.split_once(&format!("<{tag}>")).map(|(_, rest)| rest);
    let inside = rest.and_then(|rest| rest.split_once(&format!("</{tag}>")));
    let text = inside.map(|(text, _)| text.trim());
    text.filter(|text| !text.is_empty())
        .with_context(|| format!("needs a `<{tag}>`, for readers who cannot see it"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SVG: &str = "<svg viewBox=\"0 0 1 1\">\n<title>A pool</title><desc>Two boxes</desc>\n\n\
                       <marker id=\"tip\"/><path marker-end=\"url(#tip)\"/></svg>";

    #[test]
    fn a_diagram_gets_ids_of_its_own_and_stays_one_block() {
        let page = Diagrams::default().inline("pool", SVG).unwrap();
        for part in [
            "<figcaption>\n\nA pool\n",
            r#"role="img" aria-labelledby="diagram-pool-title""#,
            r#"<title id="diagram-pool-title">"#,
            "</desc>\n<marker id=\"diagram-pool-tip\"/>",
            "url(#diagram-pool-tip)",
        ] {
            assert!(page.contains(part), "no {part} in {page}");
        }
    }

    #[test]
    fn a_diagram_that_is_repeated_or_not_described_is_refused() {
        let mut diagrams = Diagrams::default();
        diagrams.inline("pool", SVG).unwrap();
        for (name, svg, cause) in [
            ("pool", SVG.to_owned(), "twice"),
            ("untitled", SVG.replace("title", "text"), "`<title>`"),
            ("silent", SVG.replace("Two boxes", " "), "`<desc>`"),
        ] {
            let error = diagrams.inline(name, &svg).unwrap_err();
            assert!(error.to_string().contains(cause), "{name}: {error}");
        }
    }
}
