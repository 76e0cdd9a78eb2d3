//! The files that `find` hands to a program which shows them: by `-exec`, `xargs`, `while read` or `$(find …)`.

use super::{Command, Script, ShellSyntax, options, parse, programs};
use crate::pattern::words::WordGlob;
use std::{path::Path, slice::Iter};

const MAX_FINDS: usize = 16;
/// Of one expression. It also bounds how deep the parser goes.
const MAX_WORDS: usize = 200;
/// How many commands after a `find` may use its variable.
const MAX_USERS: usize = 20;

/// A `find` that shows some of the files that it finds.
pub struct Find<'s> {
    pub command: &'s Command,
    /// As typed.
    pub starts: Vec<&'s str>,
    expression: Term,
    min_depth: usize,
    max_depth: usize,
}

/// A file, folder or link that `find` comes to.
pub struct Entry {
    /// As `find` prints it.
    pub spelled: String,
    /// The letter of `-type`.
    pub kind: char,
    pub depth: usize,
}

pub struct Outcome {
    pub is_shown: bool,
    pub is_entered: bool,
}

enum Term {
    Glob {
        glob: WordGlob,
        is_of_name: bool,
        ignores_case: bool,
    },
    Type(String),
    /// It holds, and does nothing that matters here.
    True,
    Prune,
    Show,
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
}

/// The places that `find` starts from, and its expression.
pub fn split(arguments: &[String]) -> (&[String], &[String]) {
    let link_options = arguments.iter().take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P")).count();
    let arguments = &arguments[link_options..];
    arguments.split_at(arguments.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count())
}

impl Script {
    pub fn finds_that_show(&self) -> impl Iterator<Item = Find<'_>> {
        let finds = self.commands.iter().enumerate().filter(|(_, command)| command.program() == Some("find"));
        finds.take(MAX_FINDS).filter_map(|(index, command)| Find::of(command, &self.commands[index + 1..]))
    }
}

impl<'s> Find<'s> {
    /// `None` also for an expression that we cannot follow, since a guess would refuse correct work.
    fn of(command: &'s Command, later: &[Command]) -> Option<Self> {
        let (starts, words) = Some(split(&command.words[1..])).filter(|(_, words)| words.len() <= MAX_WORDS)?;
        let mut parser = Parser {
            words: words.iter(),
            is_output_shown: shows_listed_files(later),
            has_action: false,
            shows: false,
            min_depth: 0,
            max_depth: usize::MAX,
        };
        let mut expression = parser.any()?;
        if !parser.has_action {
            expression = Term::All(vec![expression, parser.action(parser.is_output_shown)]);
        }
        let starts = if starts.is_empty() { vec!["."] } else { starts.iter().map(String::as_str).collect() };
        let Parser { shows, min_depth, max_depth, .. } = parser;
        shows.then_some(Self { command, starts, expression, min_depth, max_depth })
    }

    pub fn outcome(&self, entry: &Entry) -> Outcome {
        let mut outcome = Outcome { is_shown: false, is_entered: entry.depth < self.max_depth };
        if entry.depth >= self.min_depth {
            self.expression.holds(entry, &mut outcome);
        }
        outcome
    }
}

impl Term {
    fn holds(&self, entry: &Entry, outcome: &mut Outcome) -> bool {
        match self {
            Self::Glob { glob, is_of_name, ignores_case } => {
                let name = entry.spelled.rsplit('/').find(|name| *is_of_name && !name.is_empty());
                let text = name.unwrap_or(&entry.spelled);
                return if *ignores_case { glob.matches(&text.to_lowercase()) } else { glob.matches(text) };
            }
            Self::Type(letters) => return letters.contains(entry.kind),
            Self::Not(term) => return !term.holds(entry, outcome),
            Self::All(terms) => return terms.iter().all(|term| term.holds(entry, outcome)),
            Self::Any(terms) => return terms.iter().any(|term| term.holds(entry, outcome)),
            Self::Prune => outcome.is_entered = false,
            Self::Show => outcome.is_shown = true,
            Self::True => {}
        }
        true
    }
}

struct Parser<'s> {
    words: Iter<'s, String>,
    /// The files whose names it prints are shown.
    is_output_shown: bool,
    /// Without one, `find` prints each name that passes.
    has_action: bool,
    shows: bool,
    min_depth: usize,
    max_depth: usize,
}

impl Parser<'_> {
    fn any(&mut self) -> Option<Term> {
        let mut branches = vec![Vec::new()];
        while let Some(word) = self.words.next().filter(|word| *word != ")") {
            match word.as_str() {
                "-o" | "-or" => branches.push(Vec::new()),
                "-a" | "-and" => {}
                word => branches.last_mut()?.push(self.term(word)?),
            }
        }
        Some(Term::Any(branches.into_iter().map(Term::All).collect()))
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        Some(match word {
            "(" => self.any()?,
            "!" | "-not" => Term::Not(Box::new(self.words.next().and_then(|word| self.term(word))?)),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let typed = self.words.next().filter(|typed| !typed.contains(['$', '`']))?;
                let ignores_case = word.starts_with("-i");
                let glob = WordGlob::new(&if ignores_case { typed.to_lowercase() } else { typed.clone() }).ok()?;
                Term::Glob { glob, is_of_name: matches!(word, "-name" | "-iname"), ignores_case }
            }
            "-type" => Term::Type(self.words.next()?.clone()),
            "-mindepth" | "-maxdepth" => {
                let depth = if word == "-mindepth" { &mut self.min_depth } else { &mut self.max_depth };
                *depth = self.words.next()?.parse().ok()?;
                Term::True
            }
            "-exec" | "-execdir" | "-ok" => {
                let words = self.words.by_ref().take_while(|word| *word != ";" && *word != "+").cloned();
                let words = Some(Vec::from_iter(words)).filter(|words| !is_condition(words))?;
                self.action(shows(&words, "{}"))
            }
            "-print" | "-print0" => self.action(self.is_output_shown),
            "-ls" | "-delete" => self.action(false),
            "-prune" => Term::Prune,
            "-depth" | "-xdev" | "-mount" | "-follow" | "-true" | "-quit" => Term::True,
            // Nearly every file of text passes `-readable`, `! -empty` and `-size -100k`.
            "-readable" | "-writable" => Term::True,
            "-empty" => Term::Not(Box::new(Term::True)),
            "-size" => self.words.next().filter(|size| size.starts_with('-')).map(|_| Term::True)?,
            _ => return None,
        })
    }

    fn action(&mut self, shows: bool) -> Term {
        (self.has_action, self.shows) = (true, self.shows || shows);
        if shows { Term::Show } else { Term::True }
    }
}

/// Whether the commands after a `find` show the files whose names it prints. A filter such as `grep` may drop any.
fn shows_listed_files(later: &[Command]) -> bool {
    let passes_names = |command: &&Command| {
        matches!(command.program(), Some("sort" | "uniq" | "head" | "tail"))
            && command.operands.iter().all(|word| word.parse::<i64>().is_ok())
    };
    let users = &later[later.iter().take_while(passes_names).count()..];
    let Some(next) = users.first() else { return false };
    // A condition may pass over any file, and another `find` may fill the same variable.
    let certain = users.iter().take(MAX_USERS);
    let certain = certain.take_while(|user| !is_condition(&user.words) && user.program() != Some("find"));
    let is_shown_as = |name: &str| certain.clone().any(|user| shows(&user.words, name));
    match (next.program(), next.words.last()) {
        (Some("xargs"), _) => next.reads.is_empty() && next.input.is_none() && xargs_shows(&next.words[1..]),
        (Some("read"), Some(name)) => is_shown_as(&format!("${name}")) || is_shown_as(&format!("${{{name}}}")),
        // A value that the parser does not know stays as it was typed, also in a variable.
        _ => next
            .words
            .iter()
            .chain(&next.operands)
            .find(|word| word.starts_with("$(find "))
            .is_some_and(|word| is_shown_as(word)),
    }
}

/// Whether the command picks among files. A test that a file exists drops none that `find` gives.
fn is_condition(words: &[String]) -> bool {
    match words {
        [program, rest @ ..] if matches!(program.as_str(), "test" | "[" | "[[") => {
            let is_operator = |word: &&String| word.starts_with(['-', '=', '!']) && *word != "!";
            rest.iter().filter(is_operator).any(|word| !matches!(word.as_str(), "-e" | "-f" | "-r" | "-s"))
        }
        _ => false,
    }
}

fn xargs_shows(arguments: &[String]) -> bool {
    let words = options::after_options(arguments, programs::valued_options("xargs"));
    let own = &arguments[..arguments.len() - words.len()];
    match options::value(own, &["-I"]).or_else(|| own.iter().find_map(|word| word.strip_prefix("-I"))) {
        Some(name) => shows(words, name),
        None => !words.is_empty() && shows(&[words, &["{}".to_owned()]].concat(), "{}"),
    }
}

/// Whether the command would show a file whose path stood in the place of `name`.
fn shows(words: &[String], name: &str) -> bool {
    const FILE: &str = "found/by.find";
    if name.is_empty() || !words.iter().any(|word| word.contains(name)) {
        return false;
    }
    let words = Vec::from_iter(words.iter().map(|word| word.replace(name, FILE)));
    let text = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let commands = parse(&text, ShellSyntax::Posix, Some(Path::new("/")), None).commands;
    commands.iter().flat_map(Command::shown_files).any(|path| path.ends_with(FILE))
}
