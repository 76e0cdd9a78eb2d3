use crate::{
    files::{boundary::Fence, paths},
    pattern::{
        self, Regex,
        glob::{BareGlob, Glob},
    },
    project::Place,
    rules::{
        RuleFolder,
        config::{InjectEntry, InjectMode, items},
        reason::Reason,
    },
};
use std::path::Path;

/// What all the files of one entry, or of one of a project's known places, have in common.
#[derive(Debug)]
pub struct Origin {
    /// The index in the user's `entries`. `None` for what the project or a personal folder brings.
    pub entry: Option<usize>,
    /// The row of `project::table` by which the files were found.
    pub place: Option<&'static Place>,
    pub mode: InjectMode,
    /// It is looked for in every folder of the project that the session reaches, not just in one place.
    pub is_sought: bool,
    pub imports: bool,
    pub resend_after_turns: Option<u32>,
    pub globs: Vec<Glob>,
    pub keywords: Vec<String>,
    pub contains: Vec<Regex>,
    pub commands: Vec<Regex>,
    /// For an entry that a project wrote: its paths are held to the project, as imports are.
    pub(super) fence: Option<Fence>,
}

impl Origin {
    pub(super) fn new(mode: InjectMode) -> Self {
        Self {
            entry: None,
            place: None,
            mode,
            is_sought: false,
            imports: false,
            resend_after_turns: None,
            globs: Vec::new(),
            keywords: Vec::new(),
            contains: Vec::new(),
            commands: Vec::new(),
            fence: None,
        }
    }

    /// A pattern that is not understood refuses the entry: without it, the entry would apply to more than was meant.
    pub(super) fn read_entry(&mut self, entry: &InjectEntry, path: &Path) -> Result<(), Reason> {
        let holder = RuleFolder::of(&paths::tidy(path)).map(|folder| folder.holder);
        self.is_sought = holder.is_some_and(|holder| holder.as_os_str().is_empty());
        self.imports = entry.imports;
        self.resend_after_turns = entry.resend_after_turns;
        self.keywords = items(&entry.when.keywords).map(str::to_owned).collect();
        for glob in items(&entry.when.files) {
            self.globs.push(Glob::trigger(glob, BareGlob::AnyDepth)?);
        }
        self.contains = regexes(&entry.when.contains)?;
        self.commands = regexes(&entry.when.commands)?;
        Ok(())
    }

    pub fn has_triggers(&self) -> bool {
        !(self.globs.is_empty() && self.keywords.is_empty() && self.contains.is_empty() && self.commands.is_empty())
    }
}

/// Unlike a path, a pattern keeps its quotes and spaces.
fn regexes(patterns: &[String]) -> Result<Vec<Regex>, Reason> {
    let compiled = patterns.iter().filter(|text| !text.trim().is_empty()).map(|text| pattern::regex(text));
    compiled.collect::<Result<_, _>>().map_err(|bad| Reason::BadPattern { pattern: bad.pattern, problem: bad.problem })
}
