//! Patterns of code in ast-grep's notation, and the trees that they are matched against. See docs/code-guards.md.
//!
//! No grammar is touched before a pattern needs it.

#[cfg_attr(not(feature = "syntax"), path = "no_engine.rs")]
mod engine;
mod language;

pub use language::Language;

use crate::{
    files::cache::{Cache, Weighed},
    message,
    message::Message,
    pattern::{self, BadPattern},
};
use engine::{Compiled, Tree};
use std::{
    cell::OnceCell,
    fmt,
    ops::Range,
    sync::{
        Arc, Mutex, OnceLock, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

const MAX_CODE_BYTES: usize = 1 << 20;
/// Matches that lie inside each other make work for `except` at every level.
const MAX_DEPTH: u32 = 5_000;
/// The engine compares two pieces of code by recursion.
const MAX_COMPARED_DEPTH: u32 = 500;
/// Recovering from syntax errors can take quadratic time.
const MAX_PARSE_SECONDS: u64 = 4;

/// A text is past one of the limits above.
#[derive(Debug, Clone, Copy)]
pub struct PastLimit;

impl PastLimit {
    pub fn message() -> Message {
        message!(
            "the file is over {size} MiB, nests over {MAX_DEPTH} levels deep ({MAX_COMPARED_DEPTH} for a pattern that has a `$NAME` twice), or takes over {MAX_PARSE_SECONDS} s to parse",
            "文件超过 {size} MiB、嵌套超过 {MAX_DEPTH} 层（模式中同一 `$NAME` 出现两次时为 {MAX_COMPARED_DEPTH} 层），或解析耗时超过 {MAX_PARSE_SECONDS} 秒",
            size = MAX_CODE_BYTES >> 20
        )
    }
}

/// One pattern, compiled for each language when a file of that language first needs it.
#[derive(Clone)]
pub struct CodePattern(Arc<Compilations>);

struct Compilations {
    text: String,
    by_language: [OnceLock<Option<Compiled>>; Language::ALL.len()],
}

impl CodePattern {
    /// An error unless the pattern is code in one of `languages`.
    pub fn new(text: &str, languages: &[Language]) -> Result<Self, BadPattern> {
        static PATTERNS: Cache<String, (), CodePattern> = Cache::with_mebibytes(16);
        pattern::check_length(text)?;
        let uncompiled = || Self(Arc::new(Compilations { text: text.to_owned(), by_language: Default::default() }));
        let pattern = PATTERNS.get_or_load(text, &(), uncompiled);
        if languages.iter().any(|language| pattern.is_code_in(*language)) {
            return Ok(pattern);
        }
        let problem = match cfg!(feature = "syntax") {
            true => message!(
                "it is not one whole expression, statement or declaration in {languages}",
                "它在 {languages} 中不是一个完整的表达式、语句或声明",
                languages = Language::names(languages)
            ),
            false => message!("this sidecar was built without its syntax engine", "此 sidecar 构建时未包含语法引擎"),
        };
        Err(BadPattern::new(text, problem))
    }

    pub fn is_code_in(&self, language: Language) -> bool {
        self.compiled(language).is_some()
    }

    fn compiled(&self, language: Language) -> Option<&Compiled> {
        self.0.by_language[language as usize].get_or_init(|| Compiled::new(&self.0.text, language)).as_ref()
    }

    /// The bytes of each match, an outer one before those inside it. A text that lacks one of the pattern's fixed
    /// words is not parsed.
    pub fn find(&self, code: &Code, language: Language) -> Result<Vec<Range<usize>>, PastLimit> {
        match self.compiled(language).filter(|compiled| compiled.may_match(code.text)) {
            Some(compiled) => compiled.find(code.tree(language)?),
            None => Ok(Vec::new()),
        }
    }
}

impl fmt::Debug for CodePattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.text.fmt(formatter)
    }
}

impl Weighed for CodePattern {
    fn bytes(&self) -> usize {
        1_000 + 100 * self.0.text.len()
    }
}

static KEEPS_TREES: AtomicBool = AtomicBool::new(true);

/// For a process that meets each text once. Keeping its trees would only push their memory out of the CPU's cache.
pub fn keep_no_trees() {
    KEEPS_TREES.store(false, Ordering::Relaxed);
}

type Parsed = Result<Arc<Tree>, PastLimit>;

/// A text that is parsed at most once for all patterns.
pub struct Code<'a> {
    text: &'a str,
    trees: [OnceCell<Parsed>; Language::ALL.len()],
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, trees: Default::default() }
    }

    fn tree(&self, language: Language) -> Result<&Tree, PastLimit> {
        // The text that a call would write is met again in the scan after the call, and before the next edit.
        static RECENT: Cache<String, Language, Parsed> = Cache::with_mebibytes(16);
        // An edit is judged by the text before it, and then by the text after it.
        static LAST: Mutex<Weak<Tree>> = Mutex::new(Weak::new());
        if self.text.len() > MAX_CODE_BYTES {
            return Err(PastLimit);
        }
        let parse = || {
            if !KEEPS_TREES.load(Ordering::Relaxed) {
                return Tree::new(self.text, language, None).map(Arc::new);
            }
            let earlier = LAST.lock().ok().and_then(|last| last.upgrade());
            let load = || Tree::new(self.text, language, earlier.as_deref()).map(Arc::new);
            let tree = RECENT.get_or_load(self.text, &language, load)?;
            LAST.lock().iter_mut().for_each(|last| **last = Arc::downgrade(&tree));
            Ok(tree)
        };
        self.trees[language as usize].get_or_init(parse).as_deref().map_err(|limit| *limit)
    }

    /// For a text without a file name: the first of `languages` in which it has the fewest syntax errors.
    pub fn likeliest(&self, languages: impl Iterator<Item = Language>) -> Option<Language> {
        languages.min_by_key(|language| self.tree(*language).map_or(usize::MAX, Tree::errors))
    }
}

impl Weighed for Parsed {
    /// With the text, which is the cache's key.
    fn bytes(&self) -> usize {
        self.as_ref().map_or(MAX_CODE_BYTES, |tree| tree.bytes())
    }
}
