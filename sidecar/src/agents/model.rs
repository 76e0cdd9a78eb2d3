//! From an agent's `model` to one that the chat's provider has.

/// Claude's small and large family, each with the word that DeepSeek has for that size.
const SIZES: [(&str, &str); 2] = [("haiku", "flash"), ("opus", "pro")];
/// Claude's middle size, for which the chat's own model stands unless the provider has this very family.
const MIDDLE: &str = "sonnet";

/// `None` when nothing fits. Otherwise `written` itself, or the first model of its family or size.
pub fn choose<'a>(written: &str, models: &'a [String], own: &'a str) -> Option<&'a str> {
    let has =
        |id: &str, word: &str| id.split(|c: char| !c.is_alphanumeric()).any(|part| part.eq_ignore_ascii_case(word));
    let ids = || [own].into_iter().chain(models.iter().map(String::as_str));
    let with = |word: &str| ids().find(|id| has(id, word));
    ids().find(|id| id.eq_ignore_ascii_case(written)).or_else(|| match SIZES.iter().find(|size| has(written, size.0)) {
        Some((family, size)) => with(family).or_else(|| with(size)),
        None => has(written, MIDDLE).then(|| with(MIDDLE).unwrap_or(own)),
    })
}
