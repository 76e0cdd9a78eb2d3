//! What git's aliases stand for: those of `git -c`, of a `git config` earlier in the script, and of git's settings.

use super::{Arguments, Command, GitFacts, effects, flags::Flags};
use std::{collections::BTreeMap, path::PathBuf};

/// Each costs a run of git.
const MAX_LOOKUPS: usize = 32;

#[derive(Default)]
pub struct Aliases {
    set_by_script: BTreeMap<String, String>,
    looked_up: BTreeMap<(Option<PathBuf>, String), Option<String>>,
    /// The names that are being expanded. None is expanded inside itself.
    pub open: Vec<String>,
    pub is_cut_short: bool,
}

impl Aliases {
    /// The name and the value of the alias that the command runs. Give it each command, in running order.
    pub fn run_by(&mut self, command: &Command, git: &GitFacts) -> Option<(String, String)> {
        let subcommand = command.git_subcommand()?;
        if subcommand == "config"
            && let [.., key, value] = Arguments::of_git(command).operands[..]
        {
            self.set_by_script.extend(name_in(key).map(|name| (name, value.to_owned())));
        }
        // git ignores an alias that has the name of one of its commands.
        let is_gits_own = Flags::of_git(subcommand).is_some() || effects::INERT_GIT.contains(&subcommand);
        let name = subcommand.to_ascii_lowercase();
        if is_gits_own || self.open.contains(&name) || name.contains(['$', '`']) {
            return None;
        }
        let own = &command.words[..command.words.len() - command.git_arguments().len()];
        let mut settings = own.iter().filter_map(|word| word.split_once('='));
        let given = settings.rfind(|(key, _)| name_in(key).as_ref() == Some(&name)).map(|(_, value)| value.to_owned());
        let value = given.or_else(|| self.set_by_script.get(&name).cloned()).or_else(|| {
            let key = (command.folder.clone(), name.clone());
            if self.looked_up.len() >= MAX_LOOKUPS && !self.looked_up.contains_key(&key) {
                self.is_cut_short = true;
                return None;
            }
            self.looked_up.entry(key).or_insert_with(|| (git.alias)(command.folder.as_deref(), &name)).clone()
        });
        Some((name, value?))
    }
}

fn name_in(key: &str) -> Option<String> {
    key.to_ascii_lowercase().strip_prefix("alias.").map(str::to_owned)
}
