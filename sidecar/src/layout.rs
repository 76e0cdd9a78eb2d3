//! Lays out a report for a terminal or for the chat. Every text is escaped here, so that a file's name or text can
//! neither move the cursor nor start a line of its own.

use crate::message::Message;
use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use textwrap::{
    core::{Word, display_width},
    wrap_algorithms::wrap_first_fit,
};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

const GAP: &str = "  ";
/// A longer name gets a line of its own, instead of widening its column.
const MAX_NAME_WIDTH: usize = 60;
/// With less room than this for the names, a table is written as a list.
const MIN_NAME_WIDTH: usize = 16;
/// With less room than this beside a table's cells, the remarks go below their rows.
const MIN_REMARK_WIDTH: usize = 36;
/// A longer list shows only the rows that need attention, unless it is verbose.
const MAX_BRIEF_ROWS: usize = 20;

/// Whether a line may end between two characters. Each way is used only on what is still too long for a line.
const BREAKS: [fn(char, char) -> bool; 4] = [
    |last, next| last == ' ' && next != ' ',
    |last, next| std::path::is_separator(last) && next != ' ',
    // Chinese has no spaces, and a long name has hyphens in their place.
    |last, next| {
        (is_wide(last) || is_wide(next) || "-_,|".contains(last)) && !" ，。、：；！？）”.,:;)`".contains(next)
    },
    |_, next| next != ' ',
];

/// The default is for the chat: plain text, which the page wraps.
#[derive(Debug, Clone, Copy, Default)]
pub struct Layout {
    pub width: Option<usize>,
    pub is_coloured: bool,
    pub is_verbose: bool,
}

impl Layout {
    pub fn page(self) -> Page {
        Page { layout: self, lines: Vec::new() }
    }

    /// Whether a list of this length is shown whole.
    pub fn lists_all(self, rows: usize) -> bool {
        self.is_verbose || rows <= MAX_BRIEF_ROWS
    }

    /// With the line breaks that a text needs to fit beside a margin of this width.
    pub fn wrapped(self, margin: usize, text: &str) -> String {
        let Some(width) = self.width else { return text.to_owned() };
        let room = width.saturating_sub(margin);
        Vec::from_iter(text.split('\n').flat_map(|line| lines_of(line, [room, room]))).join("\n")
    }
}

/// A text on one line, with the characters that control a terminal or turn the text's direction spelled out.
pub fn printable(text: &str) -> String {
    escaped(text, &[])
}

/// Like [`printable`], but line breaks and tabs stay.
pub fn printable_lines(text: &str) -> String {
    escaped(text, &['\n', '\t'])
}

fn escaped(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let turns_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if turns_direction || (character.is_control() && !kept.contains(&character)) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub struct Cell {
    style: Style,
    text: String,
}

pub fn cell(text: impl Display) -> Cell {
    styled(PLAIN, text)
}

pub fn styled(style: Style, text: impl Display) -> Cell {
    Cell { style, text: printable(&text.to_string()) }
}

pub struct Row {
    pub cells: Vec<Cell>,
    /// Sentences about the row, each of which starts a line.
    pub remarks: Vec<Cell>,
}

impl Row {
    /// From the columns' headings with `|` between them. The last is that of the remarks, and may be empty.
    pub fn headings(headings: &Message) -> Self {
        let mut cells: Vec<Cell> = headings.to_string().split('|').map(|heading| styled(STRONG, heading)).collect();
        Self { remarks: Vec::from_iter(cells.pop()), cells }
    }
}

pub struct Table {
    /// The first holds the headings.
    pub rows: Vec<Row>,
    /// The column whose cells can be long, as paths are.
    pub name_column: usize,
    /// These are set to the right.
    pub number_columns: Vec<usize>,
}

/// A report that is being written.
pub struct Page {
    pub layout: Layout,
    lines: Vec<String>,
}

impl Page {
    pub fn finish(self) -> String {
        self.lines.join("\n").trim_end().to_owned()
    }

    /// An empty line between two parts.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    pub fn line(&mut self, style: Style, text: impl Display) {
        self.indented(0, style, text);
    }

    pub fn indented(&mut self, indent: usize, style: Style, text: impl Display) {
        self.wrap(" ".repeat(indent), indent, &styled(style, text));
    }

    /// The text wraps under itself, beside the label.
    pub fn labelled(&mut self, label: &Cell, text: impl Display) {
        self.wrap(self.painted(label.style, &label.text), display_width(&label.text), &cell(text));
    }

    pub fn warnings(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            self.wrap(String::new(), GAP.len(), &styled(WARNING, Message::warning(warning)));
        }
    }

    /// A command or a script. A line that wraps goes on further to the right, so that it does not read as two.
    pub fn code(&mut self, indent: usize, text: &str) {
        text.lines().for_each(|line| self.code_line(indent, PLAIN, line));
    }

    pub fn diff(&mut self, indent: usize, text: &str) {
        for line in text.lines() {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                _ => PLAIN,
            };
            self.code_line(indent, style, line);
        }
    }

    /// A text whose line breaks matter, and which is therefore not wrapped.
    pub fn exact(&mut self, text: &str) {
        self.lines.push(printable_lines(text));
    }

    pub fn table(&mut self, Table { rows, name_column, number_columns }: Table) {
        let limit = self.layout.width.unwrap_or(usize::MAX);
        let widest = |column: usize, most: usize| {
            let widths = rows.iter().filter_map(|row| row.cells.get(column)).map(|cell| display_width(&cell.text));
            widths.filter(|&width| width <= most).max()
        };
        let mut widths: Vec<usize> = (0..).map_while(|column| widest(column, usize::MAX)).collect();
        let start_of = |columns: &[usize]| columns.iter().map(|width| width + GAP.len()).sum::<usize>();
        let beside_name = start_of(&widths) - widths[name_column] - GAP.len();
        if beside_name + widths[name_column].min(MIN_NAME_WIDTH) > limit {
            return self.list(&rows, name_column);
        }
        widths[name_column] = widest(name_column, limit.saturating_sub(beside_name).min(MAX_NAME_WIDTH)).unwrap_or(0);

        let (name_start, remark_start) = (start_of(&widths[..name_column]), start_of(&widths));
        let longest_remark = rows.iter().flat_map(|row| &row.remarks).map(|remark| display_width(&remark.text)).max();
        let are_remarks_beside = remark_start + longest_remark.unwrap_or(0).min(MIN_REMARK_WIDTH) <= limit;
        for (index, Row { cells, remarks }) in rows.iter().enumerate() {
            let mut line = String::new();
            for (column, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
                let text = self.painted(cell.style, &cell.text);
                match width.checked_sub(display_width(&cell.text)).map(|spare| " ".repeat(spare)) {
                    Some(spare) if number_columns.contains(&column) => line.extend([spare, text]),
                    Some(spare) => line.extend([text, spare]),
                    // Where nothing wraps, a row stays one line, for grep and for the chat.
                    None if self.layout.width.is_none() => line += &text,
                    None => {
                        self.wrap(line, name_start, cell);
                        line = " ".repeat(name_start + width);
                    }
                }
                line += GAP;
            }
            let mut remarks = remarks.iter().filter(|remark| !remark.text.is_empty());
            match remarks.next() {
                Some(first) if are_remarks_beside => {
                    self.wrap(line, remark_start, first);
                    remarks.for_each(|remark| self.wrap(" ".repeat(remark_start), remark_start, remark));
                }
                first => {
                    self.lines.extend(Some(line.trim_end().to_owned()).filter(|line| !line.is_empty()));
                    let indent = name_start + GAP.len();
                    for remark in first.into_iter().chain(remarks).filter(|_| index > 0) {
                        self.wrap(" ".repeat(indent), indent, remark);
                    }
                }
            }
        }
    }

    /// A table that is too wide: below each name, a line for each of its cells.
    fn list(&mut self, rows: &[Row], name_column: usize) {
        for Row { cells, remarks } in &rows[1..] {
            self.wrap(String::new(), 0, &cells[name_column]);
            for (column, (heading, cell)) in rows[0].cells.iter().zip(cells).enumerate() {
                if column != name_column && !cell.text.is_empty() {
                    self.indented(GAP.len(), cell.style, format_args!("{}: {}", heading.text, cell.text));
                }
            }
            remarks.iter().for_each(|remark| self.wrap(GAP.to_owned(), GAP.len(), remark));
        }
    }

    fn code_line(&mut self, indent: usize, style: Style, line: &str) {
        self.wrap(" ".repeat(indent), indent + 4, &styled(style, line.replace('\t', "    ")));
    }

    /// Writes `cell` after `start`, and its further lines after `indent` spaces.
    fn wrap(&mut self, start: String, indent: usize, cell: &Cell) {
        let Some(width) = self.layout.width else {
            return self.lines.push(start + &self.painted(cell.style, &cell.text));
        };
        let rooms = [display_width(&start), indent].map(|margin| width.saturating_sub(margin));
        let mut margin = start;
        for line in lines_of(&cell.text, rooms) {
            self.lines.push((margin + &self.painted(cell.style, &line)).trim_end().to_owned());
            margin = " ".repeat(indent);
        }
    }

    fn painted(&self, style: Style, text: &str) -> String {
        if self.layout.is_coloured && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

/// `rooms` are the widths of the first line and of the further ones.
fn lines_of(text: &str, rooms: [usize; 2]) -> Vec<String> {
    let mut pieces = vec![text];
    for may_break in BREAKS {
        let is_too_long = |piece: &str| display_width(piece.trim_end()) > rooms[0].min(rooms[1]);
        let split = |piece| if is_too_long(piece) { split_where(piece, may_break) } else { vec![piece] };
        pieces = pieces.into_iter().flat_map(split).collect();
    }
    let words = Vec::from_iter(pieces.into_iter().map(Word::from));
    let joined = |line: &[Word]| String::from_iter(line.iter().flat_map(|word| [word.word, word.whitespace]));
    let lines = wrap_first_fit(&words, &rooms.map(|room| room as f64));
    lines.into_iter().map(|line| joined(line).trim_end().to_owned()).collect()
}

fn split_where(text: &str, may_break: fn(char, char) -> bool) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (last, (at, next)) in text.chars().zip(text.char_indices().skip(1)) {
        if may_break(last, next) {
            pieces.push(&text[start..at]);
            start = at;
        }
    }
    pieces.push(&text[start..]);
    pieces
}

fn is_wide(character: char) -> bool {
    display_width(character.encode_utf8(&mut [0; 4])) > 1
}
