//! All that knows ast-grep and tree-sitter.

use super::{Language, MAX_COMPARED_DEPTH, MAX_DEPTH, MAX_PARSE_SECONDS, PastLimit};
use ast_grep_core::{
    AstGrep, Language as _, Pattern,
    matcher::{MatcherExt, PatternNode, kind_utils},
    meta_var::MetaVariable,
    tree_sitter::{LanguageExt, StrDoc},
};
use ast_grep_language::SupportLang;
use memchr::memmem::Finder;
use std::{
    cmp::Reverse,
    ops::{ControlFlow, Range},
    time::{Duration, Instant},
};
use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point};

/// A pattern is compiled and matched by recursion.
const MAX_PATTERN_DEPTH: u32 = 50;
const BYTES_PER_NODE: usize = 150;

fn grammar(language: Language) -> SupportLang {
    match language {
        Language::JavaScript => SupportLang::JavaScript,
        Language::TypeScript => SupportLang::TypeScript,
        Language::Tsx => SupportLang::Tsx,
        Language::Python => SupportLang::Python,
        Language::Rust => SupportLang::Rust,
        Language::Go => SupportLang::Go,
        Language::Java => SupportLang::Java,
    }
}

pub struct Compiled {
    pattern: Pattern,
    /// The kind of node that it can match.
    kind: u16,
    /// Every match holds all of these. The longest comes first.
    words: Vec<Finder<'static>>,
    /// It has a name twice, as `$A === $A` does.
    compares_code: bool,
}

impl Compiled {
    /// `None` unless the text is one whole piece of code, and more than a lone `$X`.
    pub fn new(text: &str, language: Language) -> Option<Self> {
        let source = grammar(language).pre_process_pattern(text).into_owned();
        pattern_tree(&source, language)?;
        let as_call = (language == Language::Go).then(|| go_call(source.trim())).flatten();
        let pattern = as_call.or_else(|| Pattern::try_new(text, grammar(language)).ok())?;
        let (PatternNode::Terminal { kind_id: kind, .. } | PatternNode::Internal { kind_id: kind, .. }) = pattern.node
        else {
            return None;
        };
        let mut words = fixed_words(&pattern.node);
        words.sort_by_key(|word| Reverse(word.len()));
        let words = words.into_iter().map(|word| Finder::new(word).into_owned()).collect();
        let compares_code = captures(&pattern.node) > pattern.defined_vars().len();
        (!has_error(&pattern.node)).then_some(Self { pattern, kind, words, compares_code })
    }

    pub fn may_match(&self, text: &str) -> bool {
        self.words.iter().all(|word| word.find(text.as_bytes()).is_some())
    }

    pub fn find(&self, tree: &Tree) -> Result<Vec<Range<usize>>, PastLimit> {
        if self.compares_code && tree.depth > MAX_COMPARED_DEPTH {
            return Err(PastLimit);
        }
        let text = tree.root.source().as_bytes();
        let word_starts: Option<Vec<usize>> = self.words.first().map(|word| word.find_iter(text).collect());
        // Occurrences that overlap are reported once, so one that starts a little before the node counts too.
        let reach = self.words.first().map_or(0, |word| word.needle().len());
        let holds_word = |place: &&Place| {
            word_starts.as_ref().is_none_or(|starts| {
                let next = starts.partition_point(|start| start + reach <= place.bytes.start as usize);
                starts.get(next).is_some_and(|start| *start < place.bytes.end as usize)
            })
        };
        let mut cursor = tree.root.root().get_inner_node().walk();
        let candidates = tree.by_kind.get(usize::from(self.kind)).into_iter().flatten().filter(holds_word);
        let matches = candidates.filter_map(|place| {
            cursor.goto_descendant(place.number as usize);
            Some(self.pattern.match_node(tree.root.adopt(cursor.node()))?.range())
        });
        Ok(matches.collect())
    }
}

/// `None` for a pattern that is too deep, or leaves a bracket open. The parser may supply a missing `;`.
fn pattern_tree(source: &str, language: Language) -> Option<Tree> {
    let tree = Tree::new(source, language, None).ok().filter(|tree| tree.depth <= MAX_PATTERN_DEPTH)?;
    let is_open = tree.root.root().dfs().any(|node| node.is_missing() && matches!(&*node.kind(), ")" | "]" | "}"));
    (!is_open).then_some(tree)
}

/// Outside a function, Go's grammar reads `fmt.Println(x)` as a conversion to a type, which would match no call.
fn go_call(source: &str) -> Option<Pattern> {
    const OPENING: &str = "func _() {\n";
    let tree = pattern_tree(&format!("{OPENING}{source}\n}}"), Language::Go)?;
    let bytes = OPENING.len()..OPENING.len() + source.len();
    tree.root.root().dfs().find(|node| node.range() == bytes && node.kind() == "call_expression").map(Pattern::from)
}

fn captures(node: &PatternNode) -> usize {
    match node {
        PatternNode::MetaVar { meta_var: MetaVariable::Capture(..) | MetaVariable::MultiCapture(_) } => 1,
        PatternNode::Internal { children, .. } => children.iter().map(captures).sum(),
        _ => 0,
    }
}

fn has_error(node: &PatternNode) -> bool {
    match node {
        PatternNode::MetaVar { .. } => false,
        PatternNode::Terminal { kind_id, .. } => kind_utils::is_error_kind(*kind_id),
        PatternNode::Internal { kind_id, children } => {
            kind_utils::is_error_kind(*kind_id) || children.iter().any(has_error)
        }
    }
}

/// Names, literals and keywords. The engine passes over the keywords and signs that follow a `$$$`, and over signs
/// that the parser supplied.
fn fixed_words(node: &PatternNode) -> Vec<&str> {
    match node {
        PatternNode::MetaVar { .. } => Vec::new(),
        PatternNode::Terminal { text, is_named, .. } => {
            let is_word = !text.is_empty() && (*is_named || text.chars().all(char::is_alphabetic));
            Vec::from_iter(is_word.then_some(text.as_str()))
        }
        PatternNode::Internal { children, .. } => {
            let mut follows_ellipsis = false;
            let compared = children.iter().filter(|child| {
                follows_ellipsis = (follows_ellipsis && child.is_trivial())
                    || matches!(
                        child,
                        PatternNode::MetaVar { meta_var: MetaVariable::Multiple | MetaVariable::MultiCapture(_) }
                    );
                !follows_ellipsis
            });
            compared.flat_map(fixed_words).collect()
        }
    }
}

/// A parsed text, with its nodes by kind: one walk serves all patterns.
pub struct Tree {
    root: AstGrep<StrDoc<SupportLang>>,
    /// It shares its nodes with `root`, which does not give its own.
    tree: tree_sitter::Tree,
    by_kind: Vec<Vec<Place>>,
    nodes: u32,
    depth: u32,
}

struct Place {
    /// Counted from the root, parents first.
    number: u32,
    bytes: Range<u32>,
}

impl Tree {
    /// What `text` shares with the text of `earlier` is not parsed again.
    pub fn new(text: &str, language: Language, earlier: Option<&Self>) -> Result<Self, PastLimit> {
        let lang = grammar(language);
        // How the parser recovers from an error depends on the tree that it starts from.
        let is_sound = |tree: &tree_sitter::Tree| !tree.root_node().has_error();
        let edited = earlier.filter(|earlier| *earlier.root.lang() == lang).and_then(|earlier| earlier.edited_to(text));
        let reparsed = edited.filter(is_sound).and_then(|edited| parse(text, lang, Some(&edited))).filter(is_sound);
        let tree = reparsed.or_else(|| parse(text, lang, None)).ok_or(PastLimit)?;
        let mut by_kind = Vec::from_iter((0..tree.language().node_kind_count()).map(|_| Vec::new()));
        let (mut cursor, mut nodes, mut level, mut depth) = (tree.walk(), 0, 0, 0);
        'walk: loop {
            let node = cursor.node();
            // An error's kind is none of the grammar's.
            if let Some(places) = by_kind.get_mut(usize::from(node.kind_id())) {
                places.push(Place { number: nodes, bytes: node.start_byte() as u32..node.end_byte() as u32 });
            }
            nodes += 1;
            if cursor.goto_first_child() {
                level += 1;
                depth = depth.max(level);
                if depth > MAX_DEPTH {
                    return Err(PastLimit);
                }
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    break 'walk;
                }
                level -= 1;
            }
        }
        drop(cursor);
        let root = AstGrep::doc(StrDoc { src: text.to_owned(), lang, tree: tree.clone() });
        Ok(Self { root, tree, by_kind, nodes, depth })
    }

    /// The tree, told of the one edit that makes `text`. `None` unless most of the text stays.
    fn edited_to(&self, text: &str) -> Option<tree_sitter::Tree> {
        let (old, new) = (self.root.source().as_bytes(), text.as_bytes());
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        if 2 * (start + end) < new.len() {
            return None;
        }
        let point = |before: &[u8]| {
            let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
            Point::new(memchr::memchr_iter(b'\n', before).count(), before.len() - line_start)
        };
        let (mut tree, old_end_byte, new_end_byte) = (self.tree.clone(), old.len() - end, new.len() - end);
        tree.edit(&InputEdit {
            start_byte: start,
            old_end_byte,
            new_end_byte,
            start_position: point(&old[..start]),
            old_end_position: point(&old[..old_end_byte]),
            new_end_position: point(&new[..new_end_byte]),
        });
        Some(tree)
    }

    /// How many bytes the parser could not place. What it had to supply does not count: samples often lack a `;`.
    pub fn errors(&self) -> usize {
        self.root.root().dfs().filter(|node| node.is_error()).map(|node| node.range().len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.nodes as usize * BYTES_PER_NODE + 2 * self.root.source().len() + size_of_val(&self.by_kind[..])
    }
}

fn parse(text: &str, grammar: SupportLang, edited: Option<&tree_sitter::Tree>) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(&grammar.get_ts_language()).ok()?;
    let deadline = Instant::now() + Duration::from_secs(MAX_PARSE_SECONDS);
    let mut go_on =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut go_on);
    parser.parse_with_options(&mut |start, _| text.as_bytes().get(start..).unwrap_or_default(), edited, Some(options))
}
