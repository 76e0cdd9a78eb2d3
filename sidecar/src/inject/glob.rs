//! Globs as rule authors write them. They are matched without compiling, so a thousand waiting rules cost little.

use super::reason::Reason;
use std::path::{Path, is_separator};

const MAX_EXPANSIONS: usize = 1_000;

#[derive(Debug, Clone)]
pub struct Glob {
    pub typed: String,
    pub is_exclusion: bool,
    /// Any of these may match.
    readings: Vec<String>,
    /// What every match ends with.
    ending: String,
    /// What every match contains.
    pub literal: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BareGlob {
    AnyDepth,
    TopOnly,
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

impl Glob {
    /// For a trigger. `bare` says where a glob with no slash matches.
    pub fn trigger(typed: &str, bare: BareGlob) -> Result<Self, Reason> {
        let exclusion = typed.strip_prefix('!');
        let pattern = with_slashes(exclusion.unwrap_or(typed));
        let is_folder = pattern.ends_with('/');
        let pattern = pattern.trim_end_matches('/');
        let pattern = match pattern.strip_prefix("./") {
            Some(anchored) => anchored.to_owned(),
            None if bare == BareGlob::AnyDepth && !pattern.contains('/') => format!("**/{pattern}"),
            None => pattern.to_owned(),
        };
        // `/src/**` means the base folder's `src` in an ignore file, and is an absolute path to a shell.
        let mut patterns: Vec<String> = pattern.strip_prefix('/').map(str::to_owned).into_iter().collect();
        patterns.push(pattern);
        let names_no_kind = |pattern: &&String| is_folder || !pattern.rsplit('/').next().is_some_and(has_wildcard);
        let below: Vec<String> = patterns.iter().filter(names_no_kind).map(|folder| format!("{folder}/**")).collect();
        Self::new(typed, exclusion.is_some(), patterns.into_iter().chain(below))
    }

    /// For the paths below a folder, or for a name.
    pub fn exact(pattern: &str) -> Result<Self, Reason> {
        Self::new(pattern, false, [with_slashes(pattern)])
    }

    fn new(typed: &str, is_exclusion: bool, patterns: impl IntoIterator<Item = String>) -> Result<Self, Reason> {
        let refuse = |problem: String| Reason::BadGlob { glob: typed.into(), problem };
        let (mut readings, mut literal) = (Vec::new(), None);
        for pattern in patterns {
            // Later patterns only add to the first.
            literal.get_or_insert_with(|| longest_literal(&pattern).to_owned());
            let pattern = if pattern.starts_with('!') { format!("\\{pattern}") } else { pattern };
            fast_glob::validate(&pattern).map_err(|error| refuse(error.to_string()))?;
            if expansions(&pattern) > MAX_EXPANSIONS {
                return Err(refuse(format!("its braces are over the limit of {MAX_EXPANSIONS} alternatives")));
            }
            // Web frameworks name folders `[id]`.
            if pattern.contains('[') && !pattern.contains('\\') {
                readings.push(pattern.replace('[', "\\[").replace(']', "\\]"));
            }
            readings.push(pattern);
        }
        let ending = match readings.as_slice() {
            [only] => only.rsplit(['*', '?', ']', '}', '\\', '/']).next().unwrap_or_default().to_owned(),
            _ => String::new(),
        };
        Ok(Self { typed: typed.into(), is_exclusion, readings, ending, literal: literal.unwrap_or_default() })
    }

    /// A quick first test on a file's name alone.
    pub fn may_match(&self, name: &str) -> bool {
        name.ends_with(&self.ending)
    }

    pub fn matches(&self, path: &str) -> bool {
        self.may_match(path)
            && path.contains(&self.literal)
            && self.readings.iter().any(|reading| fast_glob::glob_match(reading, path))
    }

    /// Whether it matches `path` as seen from `base`, or, if it was typed so, as an absolute or `~` path.
    pub fn matches_from(&self, base: &Path, path: &Path, home: Option<&Path>) -> bool {
        let spelled = path.to_string_lossy();
        // Both are tidy, and comparing them as paths would cost more than the match.
        let from = |folder: &Path| {
            spelled.strip_prefix(folder.to_string_lossy().trim_end_matches(is_separator))?.strip_prefix(is_separator)
        };
        let pattern = self.typed.trim_start_matches('!');
        if pattern.starts_with("~/") {
            return home.and_then(from).is_some_and(|rest| self.matches(&format!("~/{rest}")));
        }
        from(base).is_some_and(|relative| self.matches(relative))
            || (Path::new(pattern).is_absolute() && self.matches(&spelled))
    }
}

/// Whether some glob matches and no exclusion does. Exclusions alone stand for every other file.
pub fn any_selects(globs: &[Glob], matches: impl Fn(&Glob) -> bool) -> bool {
    let (exclusions, mut inclusions) =
        (globs.iter().filter(|g| g.is_exclusion), globs.iter().filter(|g| !g.is_exclusion));
    let only_excludes = !globs.is_empty() && inclusions.clone().next().is_none();
    (only_excludes || inclusions.any(&matches)) && !exclusions.into_iter().any(&matches)
}

/// A backslash is a Windows separator unless it escapes a bracket.
fn with_slashes(pattern: &str) -> String {
    let escapes = |at: usize| pattern[at + 1..].starts_with(['[', ']', '(', ')', '{', '}']);
    pattern.char_indices().map(|(at, c)| if c == '\\' && !escapes(at) { '/' } else { c }).collect()
}

/// The longest plain run outside all brackets and braces. A slash at its edge may be one that `**` swallows.
fn longest_literal(pattern: &str) -> &str {
    let before = pattern.split(['[', '{', '\\']).next().unwrap_or_default();
    let after = pattern.rsplit([']', '}', '[', '{', '\\']).next().unwrap_or_default();
    let runs = [before, after].into_iter().flat_map(|part| part.split(['*', '?']));
    runs.map(|run| run.trim_matches('/')).max_by_key(|run| run.len()).unwrap_or_default()
}

/// At least as many as the alternatives that the braces stand for.
fn expansions(pattern: &str) -> usize {
    let (mut open, mut product) = (Vec::new(), 1usize);
    for c in pattern.chars() {
        match (c, open.last_mut()) {
            ('{', _) => open.push(1),
            (',', Some(choices)) => *choices += 1,
            ('}', Some(_)) => product = product.saturating_mul(open.pop().unwrap_or(1)),
            _ => {}
        }
    }
    product
}
