//! The keys `files` (or a header's globs) and `contains`. With both, one file must match both.

use crate::{
    files::paths,
    inject::{
        glob::{self, Glob},
        inputs::Inputs,
        touches::Touch,
    },
    pattern::Regex,
    rules::reason::Awaited,
};
use std::path::Path;

pub struct Files<'a> {
    pub globs: &'a [Glob],
    pub base: Option<&'a Path>,
    pub contains: &'a [Regex],
}

impl Files<'_> {
    pub fn matches(&self, inputs: &Inputs, touch: &Touch) -> bool {
        if self.globs.is_empty() {
            return !self.contains.is_empty() && self.text_matches(inputs, touch);
        }
        let only_excludes = self.globs.iter().all(|glob| glob.is_exclusion);
        glob::any_selects(self.globs, |glob| self.glob_matches(inputs, glob, touch))
            && (!only_excludes || self.base.is_some_and(|base| touch.in_project.starts_with(base)))
            && (self.contains.is_empty() || self.text_matches(inputs, touch))
    }

    pub fn glob_matches(&self, inputs: &Inputs, glob: &Glob, touch: &Touch) -> bool {
        let base = self.base.unwrap_or("".as_ref());
        glob.matches_from(base, &touch.in_project, inputs.home())
            || (touch.is_folder && !glob.is_exclusion && stands_for_files(&touch.in_project, base, glob))
    }

    fn text_matches(&self, inputs: &Inputs, touch: &Touch) -> bool {
        // A pattern is matched line by line, so `^` and `$` are the ends of a line.
        let is_match = |text: &str| text.lines().any(|line| self.contains.iter().any(|pattern| pattern.is_match(line)));
        touch.written.iter().any(|text| is_match(text)) || touch.text_read(inputs).is_some_and(is_match)
    }

    pub fn describe(&self, awaited: &mut Awaited) {
        awaited.globs = self.globs.iter().map(|glob| glob.typed.clone()).collect();
        awaited.contains = self.contains.iter().map(|pattern| pattern.as_str().to_owned()).collect();
        awaited.folder = self.base.filter(|_| !self.globs.is_empty()).map(Path::to_owned);
    }
}

/// Whether `folder` is the one where the glob's wildcards begin, or inside a part that the glob takes whole.
///
/// So `grep -r x db` fires the rules for `db/**` and `db/**/*.sql`, while `ls src` fires none for `src/api/**`.
fn stands_for_files(folder: &Path, base: &Path, glob: &Glob) -> bool {
    let Ok(relative) = folder.strip_prefix(base) else { return false };
    let typed = glob.typed.trim_start_matches("./").trim_start_matches('/');
    let rest = typed.strip_prefix(&paths::with_slashes(relative)).and_then(|rest| rest.strip_prefix('/'));
    let starts_here = rest.is_some_and(|rest| glob::has_wildcard(rest.split('/').next().unwrap_or_default()));
    starts_here || (folder != base && glob.matches_from(base, &folder.join("any"), None))
}
