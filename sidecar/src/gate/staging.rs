//! Which changed files a script's `git commit` would hold. Where the words do not say, it may hold any.

use crate::{
    files::{locate::Locator, paths},
    pattern::glob,
    shell::{Arguments, Command},
};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Stages,
    StagesTracked,
    Unstages,
}

/// One command's change of the index. Its pathspecs are absolute, and an empty one stands for all files.
struct Step {
    effect: Effect,
    included: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

pub struct Commit {
    /// Given paths, a commit leaves the rest of the index out.
    takes_index: bool,
    steps: Vec<Step>,
}

impl Step {
    fn new(effect: Effect, command: &Command, locator: &Locator) -> Self {
        let place = |word: &str| {
            let path = command.resolve(word).filter(|_| !word.starts_with(':') && !word.contains(['$', '`']))?;
            Some(locator.resolve(&paths::tidy(&path)))
        };
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for word in Arguments::of_git(command).operands.iter().skip(1).filter(|word| **word != "HEAD") {
            match [":!", ":^", ":(exclude)"].iter().find_map(|mark| word.strip_prefix(mark)) {
                Some(word) => excluded.extend(place(word)),
                // An unknown word may stage any file, and is not known to unstage one.
                None if effect == Effect::Unstages => included.push(place(word).unwrap_or_else(|| word.into())),
                None => included.push(place(word).unwrap_or_default()),
            }
        }
        included.extend(included.is_empty().then(PathBuf::new));
        Self { effect, included, excluded }
    }

    fn covers(&self, path: &Path) -> bool {
        // In a pathspec, `*` also takes a slash.
        let flat = |path: &Path| paths::with_slashes(path).replace('/', "\u{1}");
        let matches = |place: &PathBuf| {
            path.starts_with(place)
                || (glob::has_wildcard(&flat(place))
                    && path.ancestors().any(|path| fast_glob::glob_match(flat(place), flat(path))))
        };
        self.included.iter().any(matches) && !self.excluded.iter().any(matches)
    }
}

impl Commit {
    /// `commands` end with the commit.
    pub fn new(commands: &[Command], locator: &Locator) -> Option<Self> {
        let (commit, earlier) = commands.split_last()?;
        let given = Arguments::of_git(commit);
        let has_paths = given.operands.len() > 1;
        let takes_index = !has_paths || given.has("-i|--include");
        let effect_of = |command: &Command| {
            let (subcommand, given) = (command.git_subcommand()?, Arguments::of_git(command));
            match subcommand {
                "add" | "stage" if given.has("-u|--update") => Some(Effect::StagesTracked),
                "add" | "stage" | "rm" | "mv" | "update-index" => Some(Effect::Stages),
                "reset" if !given.has("--soft") => Some(Effect::Unstages),
                "restore" if given.has("-S|--staged") => Some(Effect::Unstages),
                _ => None,
            }
        };
        let earlier = earlier.iter().filter(|_| takes_index);
        let mut steps = Vec::from_iter(earlier.filter_map(|one| Some(Step::new(effect_of(one)?, one, locator))));
        if has_paths || given.has("-a|--all|-p|--patch|--pathspec-from-file") {
            steps.push(Step::new(if has_paths { Effect::Stages } else { Effect::StagesTracked }, commit, locator));
        }
        Some(Self { takes_index, steps })
    }

    pub fn holds(&self, path: &Path, is_staged: bool, is_tracked: bool) -> bool {
        let reaches = |step: &&Step| step.covers(path) && (is_tracked || step.effect != Effect::StagesTracked);
        self.steps.iter().rfind(reaches).map_or(self.takes_index && is_staged, |last| last.effect != Effect::Unstages)
    }
}
