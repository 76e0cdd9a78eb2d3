//! `/rule draft`: a model turns prose into guards, each is proved, and the user approves. See docs/draft.md.
//!
//! ```text
//! session     what the drafting session is told, from `chat` and `prose`
//! tool        one call of the model's; `proposal` makes the text of a rule file from its arguments
//! placement   the header or the new file that the guard would go into
//! proof       its examples, the mistake in the chat, and the backtest
//! cards       what the user sees and decides; `store` keeps it
//! ```

pub mod cards;
mod chat;
mod placement;
mod proof;
mod proposal;
mod prose;
pub mod session;
mod store;
pub mod tool;

use crate::rules::escape;

/// A text from the project or the chat, as the model gets it. Neither it nor an attribute can end the frame.
fn framed(tag: &str, attributes: &[(&str, String)], text: &str) -> String {
    let attribute = |(name, value): &(&str, String)| format!(" {name}={}", serde_json::json!(value));
    let attributes: String = attributes.iter().map(attribute).collect();
    format!("<pfi-{tag}{}>\n{}</pfi-{tag}>\n", escape(&attributes).trim_end(), escape(text))
}
