//! Turns what the loaders refuse or doubt into findings.

use super::{
    finding::{Code, Findings, Severity, line_holding},
    rules::{Rules, text_of},
};
use crate::{
    project::{Item, Kind, Obstacle},
    rules::{WarningKind, reason::Reason, sources::Source},
};
use std::path::{Path, PathBuf};

pub fn rule_files(rules: &Rules, findings: &mut Findings) {
    for source in &rules.sources {
        let is_expected = |reason: &&Reason| **reason == Reason::Missing && rules.may_lack(source.file());
        if let Some(reason) = source.refusal.as_ref().filter(|reason| !is_expected(reason)) {
            match named_by(rules, source) {
                Some((file, line)) => reference(source, reason, (&file, line), findings),
                None => refusal(source, reason, findings),
            }
        }
        let Some(content) = source.content.as_ref().filter(|_| source.importer.is_none()) else { continue };
        for warning in &content.warnings {
            let (severity, code) = match warning.kind {
                WarningKind::BadGuard => (Severity::Error, Code::BadGuard),
                WarningKind::BadPattern => (Severity::Error, Code::Broken),
                WarningKind::UnknownKey => (Severity::Warning, Code::UnknownKey),
                _ => (Severity::Warning, Code::BadHeader),
            };
            let at = (source.file(), warning.line.unwrap_or(1));
            findings.add(findings.finding(severity, code, at, &warning.problem, &warning.remedy));
        }
    }
}

/// The file and line that import or list a source. `None` for one that was found in its own place.
fn named_by(rules: &Rules, source: &Source) -> Option<(PathBuf, usize)> {
    let files: Vec<PathBuf> = match (source.importer, source.origin.place) {
        (Some(importer), _) => vec![rules.sources[importer].file().to_owned()],
        // dsh itself sends a CLAUDE.md, so that file is no source, and nor is the project's list of entries.
        (None, Some(place)) if place.kind == Kind::Instructions && !source.file().ends_with(place.path) => {
            rules.holders.iter().map(|holder| holder.join(place.path)).collect()
        }
        _ => return None,
    };
    let name = source.file().file_name().unwrap_or_default().to_string_lossy();
    let mention = |file: &PathBuf| {
        let text = text_of(rules.view, file)?;
        let as_written = file.parent().and_then(|folder| source.file().strip_prefix(folder).ok());
        let exact = as_written.and_then(|path| line_holding(&text.content, &format!("@{}", path.display())));
        Some((exact.is_some(), file.clone(), exact.or_else(|| line_holding(&text.content, &name))?))
    };
    let best = files.iter().filter_map(mention).max_by_key(|(is_exact, ..)| *is_exact);
    best.map(|(_, file, line)| (file, line)).or_else(|| Some((files.first()?.clone(), 1)))
}

fn reference(source: &Source, reason: &Reason, at: (&Path, usize), findings: &mut Findings) {
    let is_own_fault = matches!(reason, Reason::BadHeader { .. } | Reason::BadSettings { .. });
    if is_own_fault || !reason.is_fault() {
        return refusal(source, reason, findings);
    }
    let message = format!("{}: {reason}", source.path);
    match reason {
        // Such a file can be there on a developer's machine, but is never sent.
        Reason::Outside { .. } => findings.warning(Code::BadImport, at, message, remedy(reason)),
        _ => findings.error(Code::BadImport, at, message, remedy(reason)),
    }
}

fn refusal(source: &Source, reason: &Reason, findings: &mut Findings) {
    let file = source.file();
    match reason {
        Reason::NotARule { .. } if source.name().eq_ignore_ascii_case("readme") => {}
        Reason::NotARule { ending } => {
            let message = format!("only {ending} files in this folder are rules, so this one is ignored");
            findings.warning(Code::IgnoredFile, (file, 1), message, format!("rename it to end in {ending}"));
        }
        Reason::Empty if source.guard().is_none() && source.importer.is_none() => {
            findings.warning(Code::EmptyRule, (file, 1), "it has no text", "write the rule, or delete the file");
        }
        Reason::BadHeader { line, problem } => {
            let message = format!("the header is not understood, so the rule is never sent: {problem}");
            findings.error(Code::Broken, (file, *line), message, "correct that line");
        }
        _ if reason.is_fault() => findings.error(Code::Broken, (file, 1), reason, remedy(reason)),
        _ => {}
    }
}

fn remedy(reason: &Reason) -> &'static str {
    match reason {
        Reason::Missing | Reason::NoMatch => "correct the path, or remove it",
        Reason::TooLarge { .. } => "split the file, or name one section of it with #Heading",
        Reason::Outside { .. } => "move the file into the project, or remove the link or import",
        Reason::Secret { .. } => "secrets are never sent, so remove it",
        Reason::Undecodable => "save it as UTF-8",
        Reason::NoSection { .. } | Reason::AmbiguousSection { .. } => "correct the heading after the #",
        Reason::TooDeep { .. } => "import the file from the rule itself",
        Reason::TooManyFiles { .. } | Reason::TooManyNames { .. } => "narrow the path",
        Reason::Unreadable { .. } | Reason::NotRegular => "make it a readable file, or remove it",
        _ => "correct it, or remove it",
    }
}

/// What the injector does not load, as its own feature judges it: commands, skills, hooks, dsh's `AGENTS.md` and so on.
pub fn other_items(items: &[Item], findings: &mut Findings) {
    let is_injected = |item: &Item| matches!(item.kind, Kind::Rule | Kind::Instructions) && !item.is_fixed;
    for item in items.iter().filter(|item| !is_injected(item)) {
        let at = (item.path.as_path(), item.line.unwrap_or(1));
        let what = match &item.name {
            Some(name) => format!("{} `{name}`", item.kind.word()),
            None => item.kind.word(),
        };
        match &item.obstacle {
            Some(Obstacle::Broken(problem)) => {
                findings.error(
                    Code::Broken,
                    at,
                    format!("{what}: {problem}"),
                    "correct it; until then it is not loaded",
                );
            }
            Some(Obstacle::Unsupported(reason)) => {
                let (message, remedy) =
                    (format!("{what}: {reason}"), "none is needed, if it is meant for another tool");
                findings.add(findings.finding(Severity::Note, Code::Unsupported, at, message, remedy));
            }
            _ => {}
        }
    }
}
