//! Globs that match no file of the project. Their rule is never sent, and their guard never holds.
//!
//! A list such as `*.ts, *.mts` also names files that may come one day. So beside a glob that matches, another is
//! reported only if its folder is gone.

use super::{
    finding::{Code, Findings, line_holding},
    rules::{Rules, text_of},
};
use crate::{files::paths, pattern::glob::Glob};
use std::{collections::HashMap, path::Path};

/// `files` is sorted.
pub fn check(rules: &Rules, files: &[String], findings: &mut Findings) {
    let mut verdicts = HashMap::new();
    for source in rules.rule_files() {
        let Some(scope) = &source.scope else { continue };
        let of_rule = source.rule().into_iter().flat_map(|rule| &rule.globs);
        let of_guard = source.guard().into_iter().flat_map(|guard| &guard.globs);
        let globs = of_rule.chain(of_guard).filter(|glob| !glob.is_exclusion && !glob.typed.starts_with("~/"));
        let (alive, mut dead): (Vec<&Glob>, Vec<&Glob>) = globs.partition(|&glob| {
            *verdicts.entry((&scope.base, scope.dialect, &glob.typed)).or_insert_with(|| {
                let start = scope.base.join(fixed_start(glob));
                matches_some_file(glob, scope.base.strip_prefix(rules.root).unwrap_or(Path::new("")), files)
                    || (start != scope.base && rules.may_lack(&start))
            })
        });
        let has_its_folder = |glob: &Glob| {
            let start = fixed_start(glob);
            let is_file = start == glob.typed.trim_start_matches("./").trim_start_matches('/');
            let folder = if is_file { start.rsplit_once('/').map_or("", |(folder, _)| folder) } else { start };
            rules.view.locator.folder(&scope.base.join(folder)).is_ok()
        };
        dead.retain(|glob| alive.is_empty() || !has_its_folder(glob));
        for glob in dead {
            let line = text_of(rules.view, source.file()).and_then(|text| line_holding(&text.content, &glob.typed));
            let (at, message) =
                ((source.file(), line.unwrap_or(1)), format!("the glob `{}` matches no file", glob.typed));
            findings.warning(Code::UnmatchedGlob, at, message, "correct it, or remove it");
        }
    }
}

/// The folders before the first wildcard, or the whole glob if it has none.
fn fixed_start(glob: &Glob) -> &str {
    let typed = glob.typed.trim_start_matches("./").trim_start_matches('/');
    match typed.find(['*', '?', '[', '{', '(', '\\']) {
        Some(wildcard) => typed[..wildcard].rsplit_once('/').map_or("", |(folders, _)| folders),
        None => typed,
    }
}

fn matches_some_file(glob: &Glob, base: &Path, files: &[String]) -> bool {
    let base = if base.as_os_str().is_empty() { String::new() } else { paths::with_slashes(base) + "/" };
    let matches_below = |prefix: &str| {
        let first = files.partition_point(|file| file.as_str() < prefix);
        let mut below = files[first..].iter().take_while(|file| file.starts_with(prefix));
        below.any(|file| glob.matches(&file[base.len()..]))
    };
    // Some tools match a glob at any depth, so its own folders are only the likeliest place.
    matches_below(&format!("{base}{}", fixed_start(glob))) || matches_below(&base)
}
