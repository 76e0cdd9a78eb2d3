//! The programs that change no file but those that the parser sees.

use super::Command;

const PLAIN_PROGRAMS: [&str; 23] = [
    "sleep", "wait", "true", "false", ":", "test", "[", "[[", "cd", "pwd", "date", "echo", "printf", "cat", "ls",
    "head", "tail", "wc", "grep", "touch", "mkdir", "break", "exit",
];

pub fn writes_only_what_it_names(command: &Command) -> bool {
    let hides_target = command.has_unknown_write
        || command.writes.iter().any(|write| write.path.to_string_lossy().contains(['$', '`', '{']));
    !hides_target && command.program().is_none_or(|program| PLAIN_PROGRAMS.contains(&program))
}

/// Its input is data to it, and no order.
pub fn only_passes_text(command: &Command) -> bool {
    command.program().is_none_or(|program| program == "tee" || PLAIN_PROGRAMS.contains(&program))
}
