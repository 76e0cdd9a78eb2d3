//! Markdown links to files of the project that do not exist.

use super::{
    finding::{Code, Findings, line_at},
    rules::{Rules, text_of},
};
use crate::files::{paths, text::Fault};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Parser, Tag};
use std::{collections::BTreeSet, path::PathBuf};

pub fn check(rules: &Rules, documents: &BTreeSet<PathBuf>, findings: &mut Findings) {
    let view = rules.view;
    let is_markdown = |path: &&PathBuf| path.extension().is_none_or(|ending| ending == "md" || ending == "mdc");
    for document in documents.iter().filter(is_markdown) {
        let Some(text) = text_of(view, document) else { continue };
        if !text.content.contains("](") && !text.content.contains("]:") {
            continue;
        }
        // Tools and authors differ in where a link starts: at the file's folder, a package's, or the project's.
        let real = view.locator.resolve(document);
        let bases: Vec<_> =
            [document, &real].into_iter().filter_map(|file| file.parent()).flat_map(|at| view.chain_to(at)).collect();
        for (event, range) in Parser::new(&text.content).into_offset_iter() {
            let Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = event
            else {
                continue;
            };
            let Some(target) = file_named_by(&dest_url).filter(|_| link_type != LinkType::Email) else { continue };
            let candidates = bases.iter().map(|base| paths::tidy(&base.join(&target)));
            let inside: Vec<_> = candidates.filter(|path| path.starts_with(&findings.root)).collect();
            let is_missing = inside.iter().all(|path| matches!(view.locator.folder(path), Err(Fault::Missing)));
            if !inside.is_empty() && is_missing && !inside.iter().any(|path| rules.may_lack(path)) {
                let at = (document.as_path(), line_at(&text.content, range.start));
                findings.warning(
                    Code::DeadLink,
                    at,
                    format!("the link to `{target}` leads to no file"),
                    "correct it, or remove it",
                );
            }
        }
    }
}

/// `None` for a web address, an anchor, or a placeholder such as `url` or `{{path}}`.
fn file_named_by(destination: &str) -> Option<String> {
    // Cursor's own scheme for a file of the project.
    let destination = destination.strip_prefix("mdc:").unwrap_or(destination);
    let path = destination.split(['#', '?']).next()?;
    let is_file = path.contains(['.', '/']) && !path.contains([':', '$', '{', '<', '*', '…']) && !path.contains("...");
    if !is_file || ["//", "~", "www."].iter().any(|start| path.starts_with(start)) {
        return None;
    }
    Some(percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy().into_owned())
}
