//! What counts as a secret, and how it is hidden. dsh uploads its session log, so whatever is logged counts as sent.

mod keys;
mod known;
mod paths;
mod stored;
mod text;
mod tokens;
mod value;
mod words;

pub use keys::{holds_private_key, private_key_lines};
pub use known::{KnownSecrets, SecretText, fingerprint_literals, hide_known};
pub use paths::is_secret_file;
pub use stored::fingerprint_definition;
pub use text::{redact, redact_definition};
pub use tokens::TOKEN_PATTERNS;
pub use words::is_token;
