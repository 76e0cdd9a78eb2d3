//! Keywords, `@names` and paths in what the user typed.

/// The new prompts of a step, ready for many searches.
pub struct Prompts(String);

/// Lower case, with one space between words.
pub fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Chinese, Japanese, Thai, Lao, Khmer and Myanmar put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c as u32, 0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x2e80..=0x312f | 0x31a0..=0x9fff
        | 0xf900..=0xfaff | 0xff66..=0xff9f | 0x20000..=0x3ffff)
}

fn is_word_part(c: char) -> bool {
    (c.is_alphanumeric() || c == '_') && !is_unspaced(c)
}

impl Prompts {
    pub fn new(prompts: &[String]) -> Self {
        Self(prompts.iter().map(|prompt| fold(prompt)).collect::<Vec<_>>().join("\n"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text before and after each occurrence of `needle`.
    fn around<'a>(&'a self, needle: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let starts = memchr::memmem::find_iter(self.0.as_bytes(), needle.as_bytes());
        starts.map(move |at| (&self.0[..at], &self.0[at + needle.len()..]))
    }

    /// Whether it occurs as a whole word. Pass `keyword` through [`fold`] first.
    pub fn has_keyword(&self, keyword: &str) -> bool {
        let (opens_word, closes_word) = (keyword.starts_with(is_word_part), keyword.ends_with(is_word_part));
        self.around(keyword).any(|(before, after)| {
            !(opens_word && before.ends_with(is_word_part) || closes_word && after.starts_with(is_word_part))
        })
    }

    /// `mention` is in lower case and starts with its sign, as in `@sql`. `@sql.md` counts too.
    pub fn has_mention(&self, mention: &str) -> bool {
        self.around(mention).any(|(before, after)| {
            let endings = [".instructions.md", ".mdc", ".md", ".txt"];
            let after = endings.iter().find_map(|ending| after.strip_prefix(ending)).unwrap_or(after);
            let goes_on = after.strip_prefix(['.', '-', '/']).unwrap_or(after).starts_with(is_word_part);
            !before.ends_with(is_word_part) && !goes_on
        })
    }
}

/// Every part of a prompt that could be a path.
pub fn path_words(prompt: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`<>|,;=“”‘’，。、；：！？（）「」『』《》【】".contains(c);
    let plain = prompt.split(is_gap).flat_map(|word| word.split("](")).flat_map(|word| {
        // `请修改src/a.py的第三行` has no spaces, while `文档/说明.md` is one path.
        let pieces = word.contains(is_unspaced).then(|| word.split(is_unspaced).filter(|p| !p.starts_with(['/', '.'])));
        let to_ending = word.contains(is_unspaced).then(|| word.trim_end_matches(is_unspaced));
        [to_ending.unwrap_or(word)].into_iter().chain(pieces.into_iter().flatten())
    });
    let quoted = ['"', '`'].into_iter().flat_map(|quote| prompt.split(quote).skip(1).step_by(2));
    let spaced = quoted.filter(|text| text.contains(' ') && !text.contains('\n'));
    plain.chain(spaced).map(trim_path).filter(|word| !word.is_empty())
}

/// Drops the sentence's punctuation, an `@`, and a line number.
fn trim_path(word: &str) -> &str {
    let word = word.trim_start_matches(['(', '[', '@']).trim_end_matches(['.', ':', '!', '?', ')', ']']);
    let word = word.split_once("#L").map_or(word, |(path, _)| path);
    let position = word.match_indices(':').find(|(at, _)| word[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    position.map_or(word, |(at, _)| &word[..at])
}

/// Whether a word is a path by its spelling alone. `Makefile` is one only where it exists.
pub fn looks_like_path(word: &str) -> bool {
    let has_ending = word.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.len() <= 12 && ending.contains(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric)
    });
    !word.contains("://") && (has_ending || word.contains(['/', std::path::MAIN_SEPARATOR]))
}
