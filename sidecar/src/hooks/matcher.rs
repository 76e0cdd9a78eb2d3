//! Which tools, or which kinds of session start, a hook is for.

use regex::{Regex, RegexBuilder};

/// Where Claude Code's name for a tool is more than dsh's in another letter case.
const OTHER_NAMES: [(&str, &str); 3] = [("subagent", "Task"), ("subagent", "Agent"), ("pwsh", "PowerShell")];

#[derive(Debug, Clone)]
pub enum Matcher {
    Everything,
    Names(Vec<String>),
    Pattern(Regex),
}

impl Matcher {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() || text == "*" {
            return Ok(Self::Everything);
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
            let names = text.split(['|', ',', ' ']).filter(|name| !name.is_empty());
            return Ok(Self::Names(names.map(str::to_owned).collect()));
        }
        RegexBuilder::new(text).size_limit(1 << 20).build().map(Self::Pattern).map_err(|error| {
            let explanation = error.to_string();
            let cause = explanation.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("the matcher is not a valid regular expression: {cause}")
        })
    }

    /// `subject` as this matcher spells it; `None` when it does not match.
    pub fn spelling_of(&self, subject: &str) -> Option<String> {
        match self {
            Self::Everything => Some(subject.to_owned()),
            Self::Names(names) => spellings(subject)
                .find_map(|spelling| names.iter().find(|name| name.eq_ignore_ascii_case(&spelling)))
                .cloned(),
            Self::Pattern(pattern) => spellings(subject).find(|spelling| pattern.is_match(spelling)),
        }
    }

    /// The first of `usual` that matches, else a name that does.
    pub fn example<'a>(&'a self, usual: &[&'a str]) -> &'a str {
        let named = if let Self::Names(names) = self { names.first().map(String::as_str) } else { None };
        usual.iter().copied().find(|subject| self.spelling_of(subject).is_some()).or(named).unwrap_or(usual[0])
    }
}

/// dsh's name, then Claude Code's: `web_fetch`, `WebFetch`. MCP tools have one name in both.
fn spellings(subject: &str) -> impl Iterator<Item = String> {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    let pascal_case = (!subject.starts_with("mcp__")).then(|| subject.split('_').map(capitalise).collect());
    let others = OTHER_NAMES.iter().filter(move |(ours, _)| *ours == subject).map(|(_, theirs)| theirs.to_string());
    std::iter::once(subject.to_owned()).chain(pascal_case).chain(others)
}
