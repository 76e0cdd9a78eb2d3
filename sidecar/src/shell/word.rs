//! One word of a script: its quotes, escapes and expansions.

use super::{
    ShellSyntax, output,
    syntax::{Parser, Pipeline},
};

#[derive(Debug, Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub is_quoted: bool,
}

#[derive(Debug)]
pub enum Part {
    Text(String),
    /// A leading `~`.
    Home,
    Variable {
        name: String,
        typed: String,
    },
    /// `$(…)` or backticks, which stand for what the commands print.
    Output {
        commands: Vec<Pipeline>,
        typed: String,
    },
    /// Any other expansion. Its value is unknown, but the substitutions inside it run.
    Unknown {
        inner: Word,
        typed: String,
    },
}

impl Part {
    pub fn typed(&self) -> &str {
        match self {
            Self::Home => "~",
            Self::Text(typed)
            | Self::Variable { typed, .. }
            | Self::Output { typed, .. }
            | Self::Unknown { typed, .. } => typed,
        }
    }
}

impl Word {
    pub fn quoted(text: String) -> Self {
        Self { parts: vec![Part::Text(text)], is_quoted: true }
    }

    /// Its text, if it could be a keyword: neither quoted nor expanded.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Text(text)] if !self.is_quoted => Some(text),
            _ => None,
        }
    }

    pub fn has_expansion(&self) -> bool {
        self.parts.iter().any(|part| !matches!(part, Part::Text(_) | Part::Home))
    }

    fn push(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    fn push_char(&mut self, c: char) {
        self.push(c.encode_utf8(&mut [0; 4]));
    }
}

impl<'a> Parser<'a> {
    pub fn word(&mut self) -> Word {
        let mut word = Word::default();
        self.count_word(0);
        if self.rest.strip_prefix('~').is_some_and(|rest| rest.chars().next().is_none_or(|c| c == '/' || ends_word(c)))
        {
            self.eat("~");
            word.parts.push(Part::Home);
        }
        loop {
            let start = self.rest;
            if self.at_process_substitution() {
                self.rest = &start[2..];
                let commands = self.nested(|parser| parser.list(true));
                let inner = Word { parts: vec![Part::Output { commands, typed: String::new() }], is_quoted: false };
                word.parts.push(Part::Unknown { inner, typed: self.since(start) });
            } else if start.starts_with('(') && self.continues_in_parentheses(&word) {
                self.eat("(");
                let inner = self.nested(|parser| parser.balanced('(', ')'));
                word.parts.push(Part::Unknown { inner, typed: self.since(start) });
            } else if start.is_empty() || start.starts_with(ends_word) || self.at_script_block() {
                return word;
            } else if !self.quotation(&mut word) && !self.expansion(&mut word) {
                let is_escape = self.eat(self.escape());
                word.is_quoted |= is_escape;
                if let Some(c) = self.next_char().filter(|c| *c != '\n') {
                    word.push_char(c);
                }
            }
        }
    }

    /// An array, `a=(x y)`, or an extended glob, `*.@(ts|tsx)`.
    fn continues_in_parentheses(&self, word: &Word) -> bool {
        self.syntax == ShellSyntax::Posix
            && word.bare() != Some("!")
            && word.parts.last().is_some_and(|part| part.typed().ends_with(['=', '@', '?', '*', '+', '!']))
    }

    fn escape(&self) -> &'static str {
        if self.syntax == ShellSyntax::Posix { "\\" } else { "`" }
    }

    fn since(&mut self, start: &str) -> String {
        let typed = &start[..start.len() - self.rest.len()];
        if self.count_word(typed.len()) { typed.to_owned() } else { String::new() }
    }

    /// Consumes the text up to `end` and that too. `escapes` tells whether a backslash hides an `end`.
    fn until(&mut self, end: &str, escapes: bool) -> &'a str {
        let start = self.rest;
        while !self.rest.is_empty() && !self.rest.starts_with(end) {
            if self.next_char() == Some('\\') && escapes {
                self.next_char();
            }
        }
        let text = &start[..start.len() - self.rest.len()];
        self.eat(end);
        text
    }

    fn quotation(&mut self, word: &mut Word) -> bool {
        let is_posix = self.syntax == ShellSyntax::Posix;
        if self.eat("'") {
            word.push(self.until("'", false));
        } else if is_posix && self.eat("$'") {
            word.push(&output::unescape(self.until("'", true)));
        } else if !is_posix && self.eat("@'\n") {
            word.push(self.until("\n'@", false));
        } else if !is_posix && self.eat("@\"\n") {
            word.push(self.until("\n\"@", false));
        } else if self.eat("\"") || self.eat("$\"") {
            word.push("");
            self.interpolated(word, Some("\""));
        } else {
            return false;
        }
        word.is_quoted = true;
        true
    }

    /// The body of a here-document whose mark is not quoted.
    pub fn document(&mut self) -> Word {
        let mut word = Word::quoted(String::new());
        self.interpolated(&mut word, None);
        word
    }

    fn interpolated(&mut self, word: &mut Word, end: Option<&str>) {
        while !self.rest.is_empty() && !end.is_some_and(|end| self.eat(end)) {
            if self.expansion(word) {
                continue;
            }
            let is_escape = self.eat(self.escape());
            let Some(c) = self.next_char() else { return };
            match (is_escape, self.syntax, c) {
                (true, _, '\n') => {}
                (true, ShellSyntax::PowerShell, 'n') => word.push("\n"),
                (true, ShellSyntax::Posix, _) if !(matches!(c, '$' | '`' | '\\') || (c == '"' && end.is_some())) => {
                    word.push("\\");
                    word.push_char(c);
                }
                _ => word.push_char(c),
            }
        }
    }

    fn expansion(&mut self, word: &mut Word) -> bool {
        let start = self.rest;
        let part = if self.eat("$(") {
            match self.arithmetic() {
                Some(inner) => Part::Unknown { inner, typed: self.since(start) },
                None => Part::Output { commands: self.nested(|parser| parser.list(true)), typed: self.since(start) },
            }
        } else if self.eat("${") {
            let inner = self.nested(|parser| parser.balanced('{', '}'));
            match inner.bare().map(|name| self.without_drive(name)).filter(|name| is_name(name)) {
                Some(name) => Part::Variable { name: name.to_owned(), typed: self.since(start) },
                None => Part::Unknown { inner, typed: self.since(start) },
            }
        } else if self.syntax == ShellSyntax::Posix && self.eat("`") {
            let script = self.until("`", true).replace("\\`", "`");
            Part::Output { commands: self.within(&script, |parser| parser.list(false)), typed: self.since(start) }
        } else if let Some(after) = start.strip_prefix('$').filter(|after| after.starts_with(is_name_char)) {
            let after = self.without_drive(after);
            self.rest = after.trim_start_matches(is_name_char);
            Part::Variable { name: after[..after.len() - self.rest.len()].to_owned(), typed: self.since(start) }
        } else {
            return false;
        };
        word.parts.push(part);
        true
    }

    /// PowerShell's `env:NAME` is the variable `NAME`.
    fn without_drive<'t>(&self, name: &'t str) -> &'t str {
        let is_drive = |drive: &str| self.syntax == ShellSyntax::PowerShell && drive.eq_ignore_ascii_case("env:");
        name.split_at_checked(4).filter(|(drive, _)| is_drive(drive)).map_or(name, |(_, name)| name)
    }

    /// After one `(`: the rest of `((…))`, unless this is a subshell in a subshell, as in `((a); b)`.
    pub fn arithmetic(&mut self) -> Option<Word> {
        /// Bounds the look ahead, which a run of parentheses would repeat for each of them.
        const MAX_BYTES: usize = 1_024;
        let inside = self.rest.strip_prefix('(').filter(|_| self.syntax == ShellSyntax::Posix)?;
        let mut open = 1;
        let end = inside.bytes().take(MAX_BYTES).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        })?;
        self.rest = inside[end..].strip_prefix("))")?;
        Some(self.within(&inside[..end], |parser| parser.document()))
    }

    /// Reads past the bracket that closes the one just read.
    fn balanced(&mut self, opening: char, closing: char) -> Word {
        let mut word = Word::default();
        let mut open = 1;
        loop {
            if self.quotation(&mut word) || self.expansion(&mut word) {
                continue;
            }
            let is_escape = self.eat(self.escape());
            let Some(c) = self.next_char() else { return word };
            if !is_escape {
                open += i32::from(c == opening) - i32::from(c == closing);
            }
            if open == 0 {
                return word;
            }
            word.push_char(c);
        }
    }
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}
