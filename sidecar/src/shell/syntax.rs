//! A script's text as a tree of pipelines. `if`, loops and braces are flattened, since any branch may run.

use super::{
    MAX_COMMANDS, MAX_DEPTH, MAX_WORDS, ShellSyntax,
    word::{Part, Word},
};
use std::{cell::OnceCell, rc::Rc};

const SKIPPED_KEYWORDS: [&str; 13] =
    ["if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!", "coproc"];

#[derive(Debug, Default)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    pub is_background: bool,
    /// How many loops it is in.
    pub loops: usize,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub words: Vec<Word>,
    pub subshell: Option<Vec<Pipeline>>,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Redirect {
    Read(Word),
    Write {
        target: Word,
        appends: bool,
        is_stdout: bool,
    },
    /// `<<< word`
    Text(Word),
    /// A here-document, whose body is known only once its line has ended.
    Document(Rc<OnceCell<Word>>),
}

struct OpenDocument {
    end: String,
    is_quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

pub struct Parser<'a> {
    pub rest: &'a str,
    pub syntax: ShellSyntax,
    pub depth: usize,
    pub is_cut_short: bool,
    pub has_background_work: bool,
    /// Those of the whole script so far, since each costs far more memory than its text.
    pub words: usize,
    stages: usize,
    loops: usize,
    open_documents: Vec<OpenDocument>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, syntax: ShellSyntax, depth: usize, words: usize) -> Self {
        Self {
            rest: text,
            syntax,
            depth,
            is_cut_short: false,
            has_background_work: false,
            words,
            stages: 0,
            loops: 0,
            open_documents: Vec::new(),
        }
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn give_up(&mut self) {
        self.is_cut_short = true;
        self.rest = "";
    }

    /// Counts a word, with the `bytes` of the script that are copied for it. Past the limit it gives up.
    pub fn count_word(&mut self, bytes: usize) -> bool {
        const BYTES_PER_WORD: usize = 512;
        self.words += 1 + bytes / BYTES_PER_WORD;
        if self.words > MAX_WORDS {
            self.give_up();
        }
        self.words <= MAX_WORDS
    }

    /// Runs `parse` one level deeper, or gives up on the rest of the text.
    pub fn nested<T: Default>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.give_up();
            return T::default();
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses a piece that was cut out of the text.
    pub fn within<T: Default>(&mut self, piece: &str, parse: impl FnOnce(&mut Parser) -> T) -> T {
        if !self.count_word(piece.len()) {
            return T::default();
        }
        let mut inner = Parser::new(piece, self.syntax, self.depth, self.words);
        let parsed = inner.nested(parse);
        self.words = inner.words;
        self.is_cut_short |= inner.is_cut_short;
        self.has_background_work |= inner.has_background_work;
        parsed
    }

    /// Reads to the end of the text or, `in_parentheses`, past the closing one.
    pub fn list(&mut self, in_parentheses: bool) -> Vec<Pipeline> {
        let mut list = Vec::new();
        let mut pipeline = Pipeline::default();
        loop {
            let stage = self.stage();
            if pipeline.stages.is_empty() {
                pipeline.loops = self.loops;
            }
            pipeline.stages.extend(stage);
            if !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
                self.skip_lines();
                continue;
            }
            let mut is_last = self.rest.is_empty();
            if self.eat(";;&") || self.eat(";;") || self.eat(";&") {
                self.skip_case_pattern();
            } else if !self.eat("&&") && !self.eat("||") {
                match self.next_char() {
                    Some('&') => {
                        pipeline.is_background = true;
                        // The pipeline is empty after `done` or `}`. At its start, PowerShell's `&` calls a program.
                        self.has_background_work |= self.syntax == ShellSyntax::Posix || !pipeline.stages.is_empty();
                    }
                    Some('\n') => self.read_documents(),
                    Some(')') => is_last = in_parentheses,
                    _ => {}
                }
            }
            if !pipeline.stages.is_empty() {
                list.push(std::mem::take(&mut pipeline));
            }
            pipeline.is_background = false;
            if is_last {
                return list;
            }
        }
    }

    /// Reads up to the next separator.
    fn stage(&mut self) -> Option<Stage> {
        let mut stage = Stage::default();
        loop {
            self.skip_blanks();
            if self.redirect(&mut stage.redirects) {
                continue;
            }
            if self.rest.is_empty() || self.rest.starts_with(['\n', ';', '&', '|', ')']) || self.at_script_block() {
                break;
            }
            if self.eat("(") {
                self.parentheses(&mut stage);
                continue;
            }
            let word = self.word();
            // As a keyword, `time` also takes a group or a loop.
            let is_compound = |word: &str| SKIPPED_KEYWORDS.contains(&word) || matches!(word, "for" | "case" | "[[");
            if word.bare().is_some_and(is_compound)
                && stage.words.iter().all(|word| matches!(word.bare(), Some("time" | "-p")))
            {
                stage.words.clear();
            }
            match word.bare().filter(|_| stage.words.is_empty()) {
                Some("do") => self.loops += 1,
                Some("done") => self.loops = self.loops.saturating_sub(1),
                Some(keyword) if SKIPPED_KEYWORDS.contains(&keyword) => {}
                Some("esac") => {}
                Some("function") => {
                    self.skip_blanks();
                    self.word();
                }
                Some("case") => {
                    // The subject may hold a substitution, so it is kept like the list of a `for`.
                    self.skip_blanks();
                    let subject = self.word();
                    self.skip_lines();
                    self.eat("in");
                    self.skip_case_pattern();
                    stage.redirects.push(Redirect::Text(subject));
                }
                Some("[[") => {
                    stage.words.push(word);
                    self.test_words(&mut stage.words);
                }
                _ => stage.words.push(word),
            }
        }
        if stage.words.is_empty() && stage.redirects.is_empty() && stage.subshell.is_none() {
            return None;
        }
        self.stages += 1;
        if self.stages > MAX_COMMANDS {
            self.give_up();
        }
        Some(stage)
    }

    pub fn at_script_block(&self) -> bool {
        self.syntax == ShellSyntax::PowerShell && self.rest.starts_with(['{', '}'])
    }

    /// After `(`: a function's definition, arithmetic or a subshell.
    fn parentheses(&mut self, stage: &mut Stage) {
        self.skip_blanks();
        if self.eat(")") {
            if self.syntax == ShellSyntax::Posix {
                stage.words.clear();
            }
        } else if let Some(inner) = self.arithmetic() {
            stage.redirects.push(Redirect::Text(inner));
        } else {
            let list = self.nested(|parser| parser.list(true));
            stage.subshell.get_or_insert_default().extend(list);
        }
    }

    /// Between `[[` and `]]`, operators and parentheses are no syntax of the shell's.
    fn test_words(&mut self, words: &mut Vec<Word>) {
        loop {
            self.skip_blanks();
            if self.rest.is_empty() || self.rest.starts_with(['\n', ';']) {
                return;
            }
            let word = self.word();
            let is_end = word.bare() == Some("]]");
            if word.parts.is_empty() {
                self.next_char();
            } else {
                words.push(word);
            }
            if is_end {
                return;
            }
        }
    }

    fn skip_case_pattern(&mut self) {
        self.skip_lines();
        let start = self.rest;
        self.eat("(");
        loop {
            self.skip_blanks();
            let is_end = self.word().bare() == Some("esac");
            self.skip_blanks();
            if !is_end && self.eat(")") {
                return;
            }
            if is_end || !self.eat("|") {
                self.rest = start;
                return;
            }
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> bool {
        const OPERATORS: [&str; 12] = ["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<"];
        let after_number = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let Some(operator) = OPERATORS.into_iter().find(|operator| after_number.starts_with(operator)) else {
            return false;
        };
        if self.at_process_substitution() {
            return false;
        }
        let descriptor = &self.rest[..self.rest.len() - after_number.len()];
        self.rest = &after_number[operator.len()..];
        self.skip_blanks();
        let target = self.word();
        let is_descriptor = target.bare().is_some_and(|text| text.chars().all(|c| c.is_ascii_digit() || c == '-'));
        redirects.push(match operator {
            ">&" | "<&" if is_descriptor => return true,
            "<<<" => Redirect::Text(target),
            "<<" | "<<-" => {
                let body = Rc::new(OnceCell::new());
                self.open_documents.push(OpenDocument {
                    end: target.parts.iter().map(Part::typed).collect(),
                    is_quoted: target.is_quoted,
                    strips_tabs: operator == "<<-",
                    body: body.clone(),
                });
                Redirect::Document(body)
            }
            "<" | "<&" | "<>" => Redirect::Read(target),
            _ => {
                Redirect::Write { target, appends: operator.ends_with(">>"), is_stdout: matches!(descriptor, "" | "1") }
            }
        });
        true
    }

    pub fn at_process_substitution(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    fn read_documents(&mut self) {
        for document in std::mem::take(&mut self.open_documents) {
            let mut text = String::new();
            for whole_line in self.rest.split_inclusive('\n') {
                let line = if document.strips_tabs { whole_line.trim_start_matches('\t') } else { whole_line };
                // Inside a substitution, the closing parenthesis may follow the end mark at once.
                let after_mark = line.strip_prefix(&document.end);
                if let Some(after) = after_mark.filter(|after| after.trim().is_empty() || after.starts_with(')')) {
                    self.rest = &self.rest[whole_line.len() - after.trim_start().len()..];
                    break;
                }
                text.push_str(line);
                self.rest = &self.rest[whole_line.len()..];
            }
            let body = if document.is_quoted { Word::quoted(text) } else { self.within(&text, |body| body.document()) };
            document.body.get_or_init(|| body);
        }
    }

    /// Also skips a comment and a continued line.
    fn skip_blanks(&mut self) {
        let continuation = if self.syntax == ShellSyntax::Posix { "\\\n" } else { "`\n" };
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat(continuation) {}
        if self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_documents();
            self.skip_blanks();
        }
    }
}
