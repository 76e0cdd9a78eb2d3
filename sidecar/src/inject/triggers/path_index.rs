//! Finds the few paths that a glob could match, so that thousands of rules are not each tried on every path.

use crate::{
    files::spelling,
    inject::{glob::Glob, touches::Touch},
};
use std::{borrow::Cow, collections::HashMap};

/// With fewer paths than this, trying them all is quicker.
const MIN_INDEXED_PATHS: usize = 8;

/// Paths are named by their index among the step's touches.
pub struct PathIndex {
    all: Vec<usize>,
    /// A folder can fire a glob that it does not match, so folders are always tried.
    folders: Vec<usize>,
    /// For every three bytes in a row, the paths that contain them.
    by_trigram: HashMap<[u8; 3], Vec<usize>>,
}

impl PathIndex {
    pub fn new(touches: &[Touch]) -> Self {
        let mut index = Self { all: (0..touches.len()).collect(), folders: Vec::new(), by_trigram: HashMap::new() };
        if touches.len() < MIN_INDEXED_PATHS {
            return index;
        }
        for (number, touch) in touches.iter().enumerate() {
            if touch.is_folder {
                index.folders.push(number);
            }
            for trigram in trigrams(spelling::comparable(&touch.in_project).as_bytes()) {
                let paths = index.by_trigram.entry(trigram).or_default();
                if paths.last() != Some(&number) {
                    paths.push(number);
                }
            }
        }
        index
    }

    /// In order, and at least all the paths that one of `globs` matches.
    pub fn candidates(&self, globs: Option<&[Glob]>) -> Cow<'_, [usize]> {
        let narrowed = globs.filter(|_| self.all.len() >= MIN_INDEXED_PATHS).and_then(|globs| self.narrow(globs));
        narrowed.map_or(Cow::Borrowed(&self.all), Cow::Owned)
    }

    /// `None` when the globs have too little plain text to rule any path out.
    fn narrow(&self, globs: &[Glob]) -> Option<Vec<usize>> {
        let mut inclusions = globs.iter().filter(|glob| !glob.is_exclusion).peekable();
        inclusions.peek()?;
        let mut candidates = self.folders.clone();
        for glob in inclusions {
            // Every match contains the literal, and so its rarest trigram.
            let literal = glob.literal.trim_start_matches('~').as_bytes();
            let having = |trigram| self.by_trigram.get(&trigram).map_or(&[][..], Vec::as_slice);
            candidates.extend(trigrams(literal).map(having).min_by_key(|paths| paths.len())?);
        }
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }
}

fn trigrams(text: &[u8]) -> impl Iterator<Item = [u8; 3]> {
    let with_slash = |byte: u8| if byte == b'\\' { b'/' } else { byte };
    text.windows(3).map(move |bytes| [bytes[0], bytes[1], bytes[2]].map(with_slash))
}
