//! Filling in a recipe's text, so that a name from the project stays a name.

/// The text of one rule file.
pub struct Draft {
    /// Ends the name of each file of a recipe but its first.
    pub topic: &'static str,
    pub text: String,
}

impl Draft {
    /// A line with `{{NAME}}` is written once for each value of NAME. A key whose list is left empty is dropped.
    pub fn new(topic: &'static str, template: &str, fills: &[(&str, Vec<String>)]) -> Self {
        let mut lines = Vec::new();
        for line in template.lines() {
            let mut marks = fills.iter().map(|(name, values)| (format!("{{{{{name}}}}}"), values));
            match marks.find(|(mark, _)| line.contains(mark)) {
                Some((mark, values)) => lines.extend(values.iter().map(|value| line.replace(&mark, value))),
                None => lines.push(line.to_owned()),
            }
        }
        let is_empty_key = |at: usize| {
            lines[at].ends_with(':') && lines.get(at + 1).is_some_and(|next: &String| !next.starts_with(' '))
        };
        let kept = (0..lines.len()).filter(|at| !is_empty_key(*at));
        Self { topic, text: kept.flat_map(|at| [&lines[at], "\n"]).collect() }
    }
}

/// A glob for this name or path, for the inside of single quotes. A header's lists cannot spell a quote, a backslash or
/// a line break, so any character matches in the place of one.
pub fn glob(name: &str) -> String {
    let mut glob = String::new();
    for character in name.chars() {
        match character {
            '[' | ']' | '(' | ')' | '{' | '}' => glob.extend(['\\', character]),
            '*' | '?' | ',' => glob.extend(['[', character, ']']),
            '\'' | '"' | '\\' => glob.push('?'),
            _ if character.is_control() => glob.push('?'),
            _ => glob.push(character),
        }
    }
    glob
}
