//! A command written as words, such as `git push --force|-f`. `shell::Command::fits` says what it matches.

use super::{BadPattern, check_length, glob};
use crate::{message, message::Message};

/// An argument is no path, so `*` also takes a slash. Globs and arguments both get this in its place.
const SLASH: &str = "\u{1}";

#[derive(Debug)]
pub struct CommandPattern {
    pub program: Vec<WordGlob>,
    /// The alternatives for each further word.
    pub words: Vec<Vec<WordGlob>>,
}

/// A glob for one whole word.
#[derive(Debug)]
pub struct WordGlob {
    pub typed: String,
    glob: String,
}

impl CommandPattern {
    pub fn new(typed: &str) -> Result<Self, BadPattern> {
        check_length(typed)?;
        let bad = |problem| BadPattern::new(typed, problem);
        let mut words = typed.split_whitespace();
        let program = words.next().unwrap_or_default();
        if program.starts_with(['^', '-']) || program.starts_with("(?") || typed.contains(r"\s") {
            return Err(bad(message!(
                "it must be a program's name and then words, as in 'git push --force|-f', and no regular expression",
                "它必须是程序名加上若干个词，如 'git push --force|-f'，而不是正则表达式"
            )));
        }
        if typed.split_whitespace().any(|word| ["&&", "--", ";"].contains(&word) || word.split('|').any(str::is_empty))
        {
            return Err(bad(message!(
                "it must be one command without `--`, and each `|` must stand between two words with no space",
                "它必须是一条不含 `--` 的命令，且每个 `|` 都须紧接在两个词之间"
            )));
        }
        let glob = |typed: &str| WordGlob::new(typed).map_err(bad);
        // A program is known by its name, wherever it lies.
        let names = program.split('|').map(|path| path.rsplit('/').next().unwrap_or(path).to_lowercase());
        Ok(Self {
            program: names.map(|name| glob(&name)).collect::<Result<_, _>>()?,
            words: words.map(|word| word.split('|').map(glob).collect()).collect::<Result<_, _>>()?,
        })
    }
}

impl WordGlob {
    pub fn new(typed: &str) -> Result<Self, Message> {
        let glob = typed.replace('/', SLASH);
        let glob = if glob.starts_with('!') { format!("\\{glob}") } else { glob };
        glob::check(&glob).map(|()| Self { typed: typed.to_owned(), glob })
    }

    pub fn matches(&self, word: &str) -> bool {
        fast_glob::glob_match(&self.glob, word.replace('/', SLASH))
    }
}
