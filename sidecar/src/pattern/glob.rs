//! Globs as rule authors write them. They are matched without compiling, so a thousand waiting rules cost little.

use super::{BadPattern, check_length};
use crate::{files::spelling, message, message::Message};
use regex::{Captures, Regex};
use std::{borrow::Cow, path::Path, sync::LazyLock};

const MAX_EXPANSIONS: usize = 1_000;

#[derive(Debug, Clone)]
pub struct Glob {
    pub typed: String,
    pub is_exclusion: bool,
    /// The patterns that it can be read as. Any of them may match.
    readings: Vec<String>,
    /// What every match ends with.
    ending: String,
    /// What every match contains, in the form of [`spelling::comparable`].
    pub literal: String,
}

/// Where a glob that starts with a name, such as `*.ts` or `api/**`, may match. Tools differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BareGlob {
    /// As in `.gitignore`: one without a slash matches at any depth, and the others start from the base folder.
    AnyDepth,
    /// As in a shell: all start from the base folder.
    TopOnly,
    /// As if each began with `**/`.
    AnyDepthWithSlashes,
    /// As Claude Code reads it: like `AnyDepth` once a last `/**` is dropped, and every match may be a folder.
    AnyFolder,
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

impl Glob {
    /// For the files that a rule applies to. A folder's name stands for all below it, and `!` makes an exclusion.
    pub fn trigger(typed: &str, bare: BareGlob) -> Result<Self, BadPattern> {
        check_length(typed)?;
        let exclusion = typed.strip_prefix('!');
        let pattern = with_slashes(exclusion.unwrap_or(typed));
        let is_folder = pattern.ends_with('/');
        let pattern = pattern.trim_end_matches('/');
        let matches_at_any_depth = match bare {
            BareGlob::AnyDepth => !pattern.contains('/'),
            BareGlob::AnyFolder => pattern != "~/**" && !pattern.strip_suffix("/**").unwrap_or(pattern).contains('/'),
            BareGlob::TopOnly => false,
            BareGlob::AnyDepthWithSlashes => {
                !["/", "~/", "**/"].iter().any(|start| pattern.starts_with(start)) && !Path::new(pattern).is_absolute()
            }
        };
        let pattern = match pattern.strip_prefix("./") {
            Some(anchored) => anchored.to_owned(),
            None if matches_at_any_depth => format!("**/{pattern}"),
            None => pattern.to_owned(),
        };
        // `/src/**` means the base folder's `src` in an ignore file, and is an absolute path to a shell.
        let mut patterns: Vec<String> = pattern.strip_prefix('/').map(str::to_owned).into_iter().collect();
        patterns.push(pattern);
        let may_be_folder = |pattern: &&String| {
            is_folder
                || (bare == BareGlob::AnyFolder && !pattern.ends_with("**"))
                || !pattern.rsplit('/').next().is_some_and(has_wildcard)
        };
        let below: Vec<String> = patterns.iter().filter(may_be_folder).map(|folder| format!("{folder}/**")).collect();
        Self::new(typed, exclusion.is_some(), patterns.into_iter().chain(below))
    }

    /// For the paths below a folder, or for a name.
    pub fn exact(pattern: &str) -> Result<Self, BadPattern> {
        check_length(pattern)?;
        Self::new(pattern, false, [with_slashes(pattern)])
    }

    fn new(typed: &str, is_exclusion: bool, patterns: impl IntoIterator<Item = String>) -> Result<Self, BadPattern> {
        let (mut readings, mut literal) = (Vec::new(), None);
        for pattern in patterns {
            let pattern = with_braces_for_groups(&spelling::folded(&pattern)).into_owned();
            // Later patterns only add to the first.
            literal.get_or_insert_with(|| longest_literal(&pattern).to_owned());
            let pattern = if pattern.starts_with('!') { format!("\\{pattern}") } else { pattern };
            check(&pattern).map_err(|problem| BadPattern::new(typed, problem))?;
            // Web frameworks name folders `[id]`, so brackets are also tried as plain characters.
            if pattern.contains('[') && !pattern.contains('\\') {
                let with_plain_brackets = pattern.replace('[', "\\[").replace(']', "\\]");
                readings.extend(check(&with_plain_brackets).ok().map(|()| with_plain_brackets));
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
        spelling::folded(name).ends_with(&self.ending)
    }

    /// Whether it may match a file whose name ends with a dot and `extension`. A last name with a dot is taken for a file's.
    pub fn allows_extension(&self, extension: &str) -> bool {
        let mut pending = vec![with_braces_for_groups(&with_slashes(&self.typed).to_lowercase()).into_owned()];
        for _ in 0..2 * MAX_EXPANSIONS {
            let Some(pattern) = pending.pop() else { return false };
            let innermost = pattern.rsplit_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
            if let Some((before, (choices, after))) = innermost {
                pending.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
                continue;
            }
            let name = pattern.rsplit('/').next().unwrap_or_default().trim_start_matches('.');
            let ending = name.rsplit_once('.').map(|(_, ending)| ending);
            if ending.is_none_or(|ending| ending.contains('*') || fast_glob::glob_match(ending, extension)) {
                return true;
            }
        }
        true
    }

    /// `path` has `/` between its names. Letter case counts unless the system ignores it.
    pub fn matches(&self, path: &str) -> bool {
        let path = &*spelling::folded(path);
        path.ends_with(&self.ending)
            && path.contains(&self.literal)
            && self.readings.iter().any(|reading| fast_glob::glob_match(reading, path))
    }

    /// Whether it matches `path` as seen from `base`, or, if it was typed so, as an absolute or `~` path.
    pub fn matches_from(&self, base: &Path, path: &Path, home: Option<&Path>) -> bool {
        let spelled = spelling::comparable(path);
        // Both are tidy, and comparing them as paths would cost more than the match.
        let from =
            |folder: &Path| spelled.strip_prefix(spelling::comparable(folder).trim_end_matches('/'))?.strip_prefix('/');
        let pattern = self.typed.trim_start_matches('!');
        if pattern.starts_with("~/") || (cfg!(windows) && pattern.starts_with(r"~\")) {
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
pub fn with_slashes(pattern: &str) -> String {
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

/// Rewrites the groups of extended globs: `*.@(ts|tsx)` becomes `*.{ts,tsx}`.
///
/// Braces cannot repeat or negate, so `+(…)`, `*(…)` and `!(…)` come to match more than they should, never less.
fn with_braces_for_groups(pattern: &str) -> Cow<'_, str> {
    static GROUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([@?+*!\\]?)\(([^()]*)\)").expect("a valid pattern"));
    if !pattern.contains('(') {
        return pattern.into();
    }
    GROUP.replace_all(pattern, |group: &Captures| {
        let choices = group[2].replace('|', ",");
        match &group[1] {
            "@" => format!("{{{choices}}}"),
            "?" => format!("{{,{choices}}}"),
            "+" => format!("{{{choices}}}*"),
            "*" | "!" => "*".into(),
            "" if group[2].contains('|') => format!("{{{choices}}}"),
            // A folder such as `(auth)` in a web app.
            _ => group[0].to_owned(),
        }
    })
}

pub(super) fn check(pattern: &str) -> Result<(), Message> {
    use fast_glob::ErrorKind;
    fast_glob::validate(pattern).map_err(|error| match error.kind {
        ErrorKind::UnclosedBrace => message!("a `{{` is not closed", "`{{` 没有闭合"),
        ErrorKind::UnclosedBracket => message!("a `[` is not closed", "`[` 没有闭合"),
        ErrorKind::TrailingBackslash => message!("it ends with a backslash", "以反斜杠结尾"),
        _ => message!("it is over the limit of 10 pairs of braces", "花括号超过 10 对的上限"),
    })?;
    if expansions(pattern) > MAX_EXPANSIONS {
        return Err(message!(
            "its braces are over the limit of {MAX_EXPANSIONS} alternatives",
            "花括号展开后超过 {MAX_EXPANSIONS} 种的上限"
        ));
    }
    Ok(())
}

/// An upper bound on the alternatives that the braces stand for. The matcher tries every one of them.
fn expansions(pattern: &str) -> usize {
    let (mut open, mut product) = (Vec::new(), 1usize);
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, open.last_mut()) {
            ('\\', _) => drop(chars.next()),
            ('[', _) => {
                // The first character of a class may be `]`.
                chars.next_if(|c| matches!(c, '!' | '^'));
                chars.next_if_eq(&']');
                while let Some(inner) = chars.next().filter(|inner| *inner != ']') {
                    if inner == '\\' {
                        chars.next();
                    }
                }
            }
            ('{', _) => open.push(1),
            (',', Some(choices)) => *choices += 1,
            ('}', Some(_)) => product = product.saturating_mul(open.pop().unwrap_or(1)),
            _ => {}
        }
    }
    product
}
