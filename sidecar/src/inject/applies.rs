//! Where a rule applies, in words for the model.
//!
//! A rule is sent without its header, and stays in the context after the file that fired it is forgotten. Without
//! these words, "Keep paragraphs short" would read as a rule for code as well as for `docs/**`.

use crate::{
    files::text,
    pattern::{Regex, glob::Glob},
    rules::{
        Activation,
        sources::{DiskView, Source},
    },
};
use std::path::Path;

const FOR_IMPORTERS: &str = "the rules that import it";

/// The triggers of an entry, or those of a header.
struct WrittenTriggers<'a> {
    globs: &'a [Glob],
    base: Option<&'a Path>,
    contains: &'a [Regex],
    commands: &'a [Regex],
    keywords: &'a [String],
}

/// What follows "only for", such as "files matching db/**". `None` for a file that applies everywhere.
///
/// `importers` gives the source at an index.
pub fn scope_of<'s>(view: &DiskView, source: &Source, importers: impl Fn(usize) -> &'s Source) -> Option<String> {
    let mut top = source;
    while let Some(index) = top.importer {
        top = importers(index);
    }
    let scope = own_scope(view, top)?;
    // Many rules may import one file, and each of them says itself where it applies.
    Some(if source.importer.is_some() { FOR_IMPORTERS.into() } else { scope })
}

/// Stands for a scope in the session log.
pub fn key_of(scope: &str) -> String {
    const LENGTH: usize = 8;
    text::digest(scope)[..LENGTH].to_owned()
}

pub(super) fn own_scope(view: &DiskView, source: &Source) -> Option<String> {
    let origin = &source.origin;
    let of_entry = WrittenTriggers {
        globs: &origin.globs,
        base: view.root(),
        contains: &origin.contains,
        commands: &origin.commands,
        keywords: &origin.keywords,
    };
    let place = source.scope.as_deref();
    let rule = source.rule().filter(|rule| matches!(rule.activation, Activation::Scoped | Activation::WhenBroken));
    let of_header = rule.map(|rule| WrittenTriggers {
        globs: &rule.globs,
        base: place.map(|place| place.base.as_path()),
        contains: &rule.contains,
        commands: &rule.commands,
        keywords: &rule.when.keywords,
    });
    let mut parts: Vec<String> = [Some(of_entry), of_header].iter().flatten().filter_map(|it| it.words(view)).collect();

    let subtree = place.filter(|place| place.is_nested && Some(place.base.as_path()) != view.root());
    if let Some(place) = subtree.filter(|_| rule.is_none_or(|rule| rule.globs.is_empty())) {
        parts.push(format!("work under {}", place.base.display()));
    }
    (!parts.is_empty()).then(|| parts.join(" and, at the same time, "))
}

impl WrittenTriggers<'_> {
    fn words(&self, view: &DiskView) -> Option<String> {
        let patterns =
            |all: &[Regex]| all.iter().map(|one| format!("/{}/", one.as_str())).collect::<Vec<_>>().join(" or ");
        let mut ways = Vec::new();
        if !self.globs.is_empty() || !self.contains.is_empty() {
            let mut files = self.files(view);
            if !self.contains.is_empty() {
                files += &format!(" whose text matches {}", patterns(self.contains));
            }
            ways.push(files);
        }
        if !self.commands.is_empty() {
            ways.push(format!("shell commands matching {}", patterns(self.commands)));
        }
        if !self.keywords.is_empty() {
            ways.push(format!("tasks about {}", self.keywords.join(" or ")));
        }
        (!ways.is_empty()).then(|| ways.join(", and for "))
    }

    fn files(&self, view: &DiskView) -> String {
        let listed = |are_exclusions: bool| {
            let globs = self.globs.iter().filter(|glob| glob.is_exclusion == are_exclusions);
            globs.map(|glob| glob.typed.trim_start_matches('!')).collect::<Vec<_>>().join(", ")
        };
        let mut words = String::from("files");
        if let Some(base) = self.base.filter(|base| !self.globs.is_empty() && Some(*base) != view.start.as_deref()) {
            words += &format!(" under {}", base.display());
        }
        for (verb, globs) in [("matching", listed(false)), ("other than", listed(true))] {
            if !globs.is_empty() {
                words += &format!(" {verb} {globs}");
            }
        }
        words
    }
}
