//! Shell commands that run at points of a session, in Claude Code's protocol. See docs/hooks.md.
//!
//! config (hooks.json) → matcher → shell → reply (what one hook said) → verdict (what dsh is to do).

pub mod config;
pub mod edit;
pub mod event;
mod matcher;
mod reply;
pub mod run;
mod shell;
pub mod verdict;

/// The start of `text`, with a mark when that is not all of it.
fn clip(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    let end = (0..=max_bytes).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    format!("{}\n[cut at {max_bytes} bytes]", &text[..end])
}
