//! Text for people, worded once in each language that the pages speak.
//!
//! A [`Message`] holds both wordings, so it can be cached or passed between threads before anyone knows who will read
//! it. It prints as English, except while an answer is written for a request that asked for another language.
//!
//! A text that the model may read is a `String` in an answer, and so is always English. If the user reads it too, a
//! field `translation` stands beside it.
//!
//! dsh logs what it shows, and uploads the log, so every message is redacted as it is made. A value that must stay
//! whole, such as a field of an editor, is a `String`.

use crate::secrets;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{borrow::Cow, cell::Cell, fmt};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
}

impl Language {
    /// Messages that `write` prints or serializes come out in this language.
    pub fn apply<T>(self, write: impl FnOnce() -> T) -> T {
        struct Restore(Language);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        write()
    }
}

/// `message!("{path} is empty", "{path} 是空的")`. Each is a format string, and may hold other messages or failures.
#[macro_export]
macro_rules! message {
    ($english:literal, $chinese:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::message::Message::new(
            || format!($english $(, $name = $value)*),
            || format!($chinese $(, $name = $value)*),
        )
    };
}

/// Like [`message!`], but gives the `String` for the current language. It is for the parts of a long report, which is
/// put together once for each language by [`Message::compose`].
#[macro_export]
macro_rules! worded {
    ($($wordings:tt)*) => {
        $crate::message!($($wordings)*).to_string()
    };
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Message {
    english: String,
    /// `None` for a text that has no translation, such as another program's output.
    chinese: Option<String>,
}

impl Message {
    pub fn new(english: impl FnOnce() -> String, chinese: impl FnOnce() -> String) -> Self {
        Self::redacted(Language::English.apply(english), Some(Language::Chinese.apply(chinese)))
    }

    fn redacted(english: String, chinese: Option<String>) -> Self {
        let redact = |text: String| match secrets::redact(&text) {
            Cow::Borrowed(_) => text,
            Cow::Owned(redacted) => redacted,
        };
        Self { english: redact(english), chinese: chinese.map(redact) }
    }

    /// For a text that is only put together from other messages: `Message::compose(|| format!("{path}: {fault}"))`.
    pub fn compose(write: impl Fn() -> String) -> Self {
        Self::new(&write, &write)
    }

    /// With semicolons between them. `None` for none.
    pub fn join(messages: &[Self]) -> Option<Self> {
        let joined = |separator| messages.iter().map(Self::current).collect::<Vec<_>>().join(separator);
        if messages.is_empty() { None } else { Some(Self::new(|| joined("; "), || joined("；"))) }
    }

    /// Each on a line of its own.
    pub fn lines(messages: &[Self]) -> Self {
        Self::compose(|| messages.iter().map(Self::current).collect::<Vec<_>>().join("\n"))
    }

    pub fn warning(text: impl fmt::Display) -> Self {
        message!("Warning: {text}", "警告：{text}")
    }

    /// Puts a text and its `translation` together again, after the shim has handed both back.
    pub fn with_translation(english: &str, translation: &Self) -> Self {
        let chinese = Language::Chinese.apply(|| translation.to_string());
        Self::redacted(english.to_owned(), Some(chinese).filter(|chinese| !chinese.is_empty()))
    }

    /// For `skip_serializing_if`: an English answer has no `translation` field.
    pub fn is_needless_translation(&self) -> bool {
        CURRENT.get() == Language::English || self.current().is_empty()
    }

    pub fn english(&self) -> &str {
        &self.english
    }

    fn current(&self) -> &str {
        match (CURRENT.get(), &self.chinese) {
            (Language::Chinese, Some(chinese)) => chinese,
            _ => &self.english,
        }
    }
}

impl From<String> for Message {
    fn from(english: String) -> Self {
        Self::redacted(english, None)
    }
}

impl From<&str> for Message {
    fn from(english: &str) -> Self {
        english.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.current())
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.current())
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

/// The body of `impl JsonSchema` for a type that is a plain string on the wire.
macro_rules! schema_of_string {
    () => {
        fn inline_schema() -> bool {
            true
        }

        fn schema_name() -> std::borrow::Cow<'static, str> {
            String::schema_name()
        }

        fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
            String::json_schema(generator)
        }
    };
}
pub(crate) use schema_of_string;

impl JsonSchema for Message {
    schema_of_string!();
}
