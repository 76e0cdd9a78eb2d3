//! A command's arguments as flags and operands, and whether they fit a pattern of words.

use super::{Command, flags::Flags, options};
use crate::pattern::words::{CommandPattern, WordGlob};

/// git takes any start of a long flag for the whole. No other flag of git's is a start of one of these.
const SHORTENED_IN_GIT: [&str; 9] =
    ["--hard", "--merge", "--keep", "--force", "--no-verify", "--discard-changes", "--delete", "--mirror", "--amend"];

#[derive(Default)]
pub struct Arguments<'w> {
    /// Each way to spell each flag: `-nm x` gives `-nm`, `-n`, `-m` and `-m=x`.
    flags: Vec<String>,
    /// How many of `flags` stand before git's subcommand.
    own_flags: usize,
    pub operands: Vec<&'w str>,
    /// How many of `operands` stand before `--`, if that is given.
    pub before_dashes: Option<usize>,
}

impl<'w> Arguments<'w> {
    /// Those of a git command. The subcommand is the first operand.
    pub fn of_git(command: &'w Command) -> Self {
        let (mut arguments, words) = (Self::default(), command.git_arguments());
        arguments.add(&command.words[1..command.words.len() - words.len()], &Flags::of("git"));
        arguments.own_flags = arguments.flags.len();
        arguments.add(words, &words.first().and_then(|subcommand| Flags::of_git(subcommand)).unwrap_or_default());
        let is_shortened = |name: &&str| {
            arguments.flags[arguments.own_flags..].iter().any(|flag| flag.len() > 3 && name.starts_with(flag.as_str()))
        };
        let whole = Vec::from_iter(SHORTENED_IN_GIT.into_iter().filter(is_shortened).map(str::to_owned));
        arguments.flags.extend(whole);
        arguments
    }

    /// Whether git's subcommand has one of these flags, which are joined by `|`.
    pub fn has(&self, names: &str) -> bool {
        self.flags[self.own_flags..].iter().any(|flag| names.split('|').any(|name| name == flag))
    }

    /// The values that git's subcommand has for these flags, which are joined by `|`.
    pub fn values(&self, names: &str) -> impl Iterator<Item = &str> {
        let pairs = self.flags[self.own_flags..].iter().filter_map(|flag| flag.split_once('='));
        pairs.filter(move |(flag, _)| names.split('|').any(|name| name == *flag)).map(|(_, value)| value)
    }

    fn add(&mut self, words: &'w [String], known: &Flags) {
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                self.before_dashes = Some(self.operands.len());
                self.operands.extend(words.by_ref());
            } else if !options::is_option(word) {
                self.operands.push(word);
            } else if let Some((name, attached)) = self.add_flag(word, known) {
                let value = if attached.is_empty() { words.next().unwrap_or_default() } else { attached };
                self.flags.push(format!("{name}={value}"));
            }
        }
    }

    /// Gives the flag in `word` that takes a value, and the part of `word` after that flag.
    fn add_flag(&mut self, word: &'w str, known: &Flags) -> Option<(String, &'w str)> {
        self.flags.push(word.to_owned());
        if word.starts_with("--") || known.are_whole_words {
            self.flags.extend(word.split_once('=').map(|(name, _)| name.to_owned()));
            return known.takes_next(word).then(|| (word.to_owned(), ""));
        }
        let mut seen = Vec::new();
        for (at, letter) in word.char_indices().skip(1).take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            if seen.contains(&letter) {
                continue;
            }
            seen.push(letter);
            let (name, rest) = (format!("-{letter}"), &word[at + 1..]);
            self.flags.push(name.clone());
            if known.takes_next(&name) || (known.takes_rest(&name) && !rest.is_empty()) {
                return Some((name, rest));
            }
        }
        self.flags.extend(word.split_once('=').map(|(name, _)| name.to_owned()));
        None
    }
}

pub fn fits(command: &Command, pattern: &CommandPattern) -> bool {
    let Some(program) = command.plain_program().map(str::to_lowercase) else { return false };
    if !pattern.program.iter().any(|glob| glob.matches(&program)) {
        return false;
    }
    let (mut arguments, mut known) = (Arguments::default(), Flags::of(&program));
    if program == "git" {
        arguments = Arguments::of_git(command);
        known = arguments.operands.first().and_then(|subcommand| Flags::of_git(subcommand)).unwrap_or_default();
    } else {
        arguments.add(&command.words[1..], &known);
    }

    // How many operands the pattern's words have passed.
    let mut passed = 0;
    pattern.words.iter().all(|alternatives| {
        // The `-C` of `git -C web switch` is not that of `git switch -C`.
        let is_in_reach =
            |(index, flag): &(usize, &String)| passed == 0 || *index >= arguments.own_flags || flag.starts_with("--");
        let flags = || arguments.flags.iter().enumerate().filter(is_in_reach).map(|(_, flag)| flag);
        let (of_flags, of_operands): (Vec<&WordGlob>, Vec<&WordGlob>) =
            alternatives.iter().partition(|glob| options::is_option(&glob.typed));
        let is_given = |glob: &&WordGlob| {
            let has_letter = |letter: char| flags().any(|flag| *flag == format!("-{letter}"));
            // PowerShell's parameters come in any letter case.
            let is_same = |flag: &String| known.are_whole_words && options::is_among(&[&glob.typed], flag);
            flags().any(|flag| glob.matches(flag) || is_same(flag))
                || (known.are_grouped && glob.typed.chars().skip(1).all(has_letter))
        };
        if of_flags.iter().any(is_given) {
            return true;
        }
        // `git stash push` is no `git push`.
        let is_subcommand =
            passed == 0 && program == "git" && of_operands.iter().any(|glob| Flags::of_git(&glob.typed).is_some());
        let reach = if is_subcommand { 1 } else { own_operands(&program, &arguments.operands, passed) };
        let mut candidates = arguments.operands[passed..].iter().take(reach);
        let found = candidates.position(|operand| of_operands.iter().any(|glob| glob.matches(operand)));
        passed += found.map_or(0, |index| index + 1);
        found.is_some()
    })
}

/// How many operands a pattern's first word may be found among. What follows `cargo test` or `npm run NAME` is for
/// the tests or the script, so `cargo test add` is no `cargo add`.
fn own_operands(program: &str, operands: &[&str], passed: usize) -> usize {
    match (program, operands) {
        _ if passed > 0 => usize::MAX,
        ("npm" | "pnpm" | "yarn" | "bun", ["run" | "exec" | "dlx" | "x", ..]) => 2,
        ("npm" | "pnpm" | "yarn" | "bun" | "cargo" | "go", ["run" | "test" | "bench", ..]) => 1,
        _ => usize::MAX,
    }
}
