//! The words of a shell command. Only paths are wanted, so nothing is expanded and no input is an error.

/// Each simple command's words, redirect targets included and here-documents left out.
pub fn commands(script: &str, backslash_escapes: bool) -> Vec<Vec<String>> {
    let mut lexer = Lexer::default();
    let mut rest = script.chars();
    while let Some(c) = rest.next() {
        match (c, lexer.quote) {
            (_, Some(quote)) if c == quote => lexer.quote = None,
            ('\\', None | Some('"')) if backslash_escapes => lexer.word.extend(rest.next().filter(|c| *c != '\n')),
            (_, Some(_)) => lexer.word.push(c),
            ('"' | '\'', None) => lexer.quote = Some(c),
            ('#', None) if lexer.word.is_empty() => {
                rest = rest.as_str().find('\n').map_or("", |end| &rest.as_str()[end..]).chars();
            }
            ('<', None) if rest.as_str().starts_with('<') => {
                lexer.end_word();
                lexer.names_document = !rest.as_str().starts_with("<<");
                rest = rest.as_str().trim_start_matches(['<', '-']).chars();
            }
            ('\n', None) => {
                lexer.end_command();
                for end in lexer.documents.drain(..) {
                    let lines = rest.as_str().split_inclusive('\n');
                    let length: usize = lines.take_while(|line| line.trim() != end).map(str::len).sum();
                    rest = rest.as_str()[length..].split_once('\n').map_or("", |(_, after)| after).chars();
                }
            }
            (';' | '&' | '|' | '(' | ')' | '`', None) => lexer.end_command(),
            ('<' | '>' | '=' | ' ' | '\t' | '\r', None) => lexer.end_word(),
            _ => lexer.word.push(c),
        }
    }
    lexer.end_command();
    lexer.commands
}

#[derive(Default)]
struct Lexer {
    commands: Vec<Vec<String>>,
    words: Vec<String>,
    word: String,
    quote: Option<char>,
    /// The word being read is the one that will end a here-document.
    names_document: bool,
    documents: Vec<String>,
}

impl Lexer {
    fn end_word(&mut self) {
        if !self.word.is_empty() {
            let list = if std::mem::take(&mut self.names_document) { &mut self.documents } else { &mut self.words };
            list.push(std::mem::take(&mut self.word));
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        if !self.words.is_empty() {
            self.commands.push(std::mem::take(&mut self.words));
        }
    }
}
