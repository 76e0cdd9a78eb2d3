//! Tells a program's options from its operands. `valued` lists the options that take the next word.

pub fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// The words from the first operand on, for a program that stops reading options there.
pub fn after_options<'w>(mut words: &'w [String], valued: &[&str]) -> &'w [String] {
    while let Some((first, rest)) = words.split_first().filter(|(first, _)| is_option(first)) {
        if first == "--" {
            return rest;
        }
        words = if takes_value(valued, first) { rest.get(1..).unwrap_or_default() } else { rest };
    }
    words
}

/// Also at the end of a group, as `-o` in `-euxo pipefail`. Earlier in a group, the rest of the group is the value.
fn takes_value(valued: &[&str], option: &str) -> bool {
    let is_valued = |letter: char| valued.iter().any(|known| known.len() == 2 && known.ends_with(letter));
    is_among(valued, option) || (!option.starts_with("--") && option.find(is_valued) == Some(option.len() - 1))
}

pub fn is_among(options: &[&str], word: &str) -> bool {
    options.iter().any(|option| is_same_option(option, word))
}

/// The words before `--`, after which there are no options.
pub fn before_dashes(words: &[String]) -> &[String] {
    words.split(|word| word == "--").next().unwrap_or_default()
}

/// The operands of a program that takes options anywhere.
pub fn operands<'w>(words: &'w [String], valued: &[&str]) -> Vec<&'w str> {
    let mut operands = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if word == "--" {
            operands.extend(words.by_ref());
        } else if is_among(valued, word) {
            words.next();
        } else if !is_option(word) {
            operands.push(word);
        }
    }
    operands
}

/// The value of `-t DIR` or `--target-directory=DIR`.
pub fn value<'w>(words: &'w [String], names: &[&str]) -> Option<&'w str> {
    values(words, names).next()
}

pub fn values<'w>(words: &'w [String], names: &[&str]) -> impl Iterator<Item = &'w str> {
    words.iter().enumerate().filter_map(move |(index, word)| {
        let (name, attached) = word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
        names.iter().find(|option| is_same_option(option, name))?;
        attached.or(words.get(index + 1).map(String::as_str))
    })
}

/// Whether `letter` is given, alone or in a group such as `-ni`.
pub fn has_letter(words: &[String], letter: char) -> bool {
    words
        .iter()
        .any(|word| is_option(word) && word[1..].chars().take_while(char::is_ascii_alphanumeric).any(|c| c == letter))
}

/// PowerShell's parameters are whole words, in any letter case.
fn is_same_option(option: &str, word: &str) -> bool {
    if option.len() > 2 { option.eq_ignore_ascii_case(word) } else { option == word }
}

/// git's arguments from its subcommand on.
pub fn git_subcommand(arguments: &[String]) -> &[String] {
    after_options(arguments, &["-C", "-c", "--git-dir", "--work-tree", "--namespace"])
}
