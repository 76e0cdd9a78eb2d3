//! `forbidCode`: a syntax pattern that no new code may match.

use super::{FileText, GuardKind, TextSearch};
use crate::{
    pattern::glob::Glob,
    syntax::{CodePattern, Language, PastLimit},
};
use std::ops::Range;

#[derive(Debug)]
pub struct ForbidCode {
    pattern: CodePattern,
    /// Those of the rule's files.
    languages: Vec<Language>,
}

impl ForbidCode {
    pub fn new(pattern: &str, globs: &[Glob]) -> Option<Self> {
        let languages = Language::of_globs(globs);
        Some(Self { pattern: CodePattern::new(pattern, &languages).ok()?, languages })
    }

    /// A rule's example has no path.
    fn language_of(&self, file: &FileText) -> Option<Language> {
        if file.path.as_os_str().is_empty() {
            let (fitting, others): (Vec<Language>, Vec<Language>) =
                self.languages.iter().partition(|language| self.pattern.is_code_in(**language));
            return file.code.likeliest(fitting.into_iter().chain(others));
        }
        Language::of_file(file.path)
    }
}

impl GuardKind for ForbidCode {
    fn as_text_search(&self) -> Option<&dyn TextSearch> {
        Some(self)
    }
}

impl TextSearch for ForbidCode {
    fn find(&self, file: &FileText, found: &mut dyn FnMut(Range<usize>)) -> Result<(), PastLimit> {
        let Some(language) = self.language_of(file) else { return Ok(()) };
        self.pattern.find(&file.code, language)?.into_iter().for_each(found);
        Ok(())
    }
}
