//! Token estimates.

/// DeepSeek documents 0.3 tokens a Latin character and 0.6 a Chinese one.
pub fn estimate(text: &str) -> u64 {
    const FIRST_CJK: char = '\u{2e80}';
    let tenths = if text.is_ascii() {
        text.len() as u64 * 3
    } else {
        text.chars().map(|c| if c < FIRST_CJK { 3 } else { 6 }).sum()
    };
    tenths.div_ceil(10)
}
