//! Bytes to text.

use crate::{
    failure::{ErrorCode, Failure},
    library_errors, message,
    message::Message,
};
use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{
    borrow::Cow,
    fmt::Write,
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::LazyLock,
};

/// Why a path gave no text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[serde(tag = "fault", rename_all = "camelCase")]
#[error("{}", self.message())]
pub enum Fault {
    Missing,
    Unreadable { cause: Message },
    NotRegular,
    TooLarge { bytes: u64, cap: u64 },
    Undecodable,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::WouldBlock => {
                Self::Unreadable { cause: message!("another program has locked it", "文件被其他程序锁定") }
            }
            _ => Self::Unreadable { cause: library_errors::io(&error) },
        }
    }
}

impl Fault {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Missing => ErrorCode::Missing,
            Self::Unreadable { .. } => ErrorCode::Unreadable,
            Self::NotRegular => ErrorCode::NotRegular,
            Self::TooLarge { .. } => ErrorCode::TooLarge,
            Self::Undecodable => ErrorCode::Undecodable,
        }
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Missing => message!("not found", "未找到"),
            Self::Unreadable { cause } => message!("cannot be read: {cause}", "无法读取：{cause}"),
            Self::NotRegular => message!("not a regular file", "不是普通文件"),
            Self::TooLarge { bytes, cap } => {
                message!("too large: {bytes} bytes, over the cap of {cap}", "文件过大：{bytes} 字节，上限为 {cap}")
            }
            Self::Undecodable => message!("not UTF-8 text; save it as UTF-8", "不是 UTF-8 文本，请另存为 UTF-8"),
        }
    }

    pub fn at(&self, path: &Path) -> Failure {
        let path = path.display();
        Failure::new(self.code(), message!("{path}: {self}", "{path}：{self}"))
    }
}

/// A file's text with `\n` line ends. The cap counts that text, so the way a file was saved cannot change the verdict.
pub fn read(path: &Path, cap: u64) -> Result<String, Fault> {
    let text = normalise(decode(&read_bytes(path, cap)?)?);
    within(&text, cap)?;
    Ok(text)
}

pub fn within(text: &str, cap: u64) -> Result<(), Fault> {
    let bytes = text.len() as u64;
    if bytes > cap { Err(Fault::TooLarge { bytes, cap }) } else { Ok(()) }
}

pub fn read_bytes(path: &Path, cap: u64) -> Result<Vec<u8>, Fault> {
    // Asked before opening, because opening a device can have side effects.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Fault::NotRegular);
    }
    // One byte of text takes at most four in the file (CRLF in UTF-16), and a BOM may come before it.
    let widest = cap.saturating_mul(4).saturating_add(3);
    if metadata.len() > widest {
        return Err(Fault::TooLarge { bytes: metadata.len(), cap });
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    open_without_waiting(path)?.take(widest.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > widest {
        return Err(Fault::TooLarge { bytes: bytes.len() as u64, cap });
    }
    Ok(bytes)
}

/// The first `max_bytes` of a file, or all of a shorter one.
pub fn read_start(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Fault> {
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::NotRegular);
    }
    let mut bytes = Vec::new();
    open_without_waiting(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A plain open waits for as long as another program holds a lease on the file, as file servers and sync tools do.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    options.read(true).open(path)
}

/// UTF-8, with or without a BOM, or BOM-marked UTF-16. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Result<String, Fault> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') { Err(Fault::Undecodable) } else { Ok(text.into_owned()) }
}

/// `decode` and `normalise`, with U+FFFD for what is not text. For files of which only the ASCII parts matter.
pub fn decode_lossy(bytes: &[u8]) -> String {
    normalise(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// CRLF becomes `\n`, and so does CR in a text that has no other line end.
pub fn normalise(text: String) -> String {
    match text.contains('\r') {
        false => text,
        true => text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n"),
    }
}

/// SHA-256 in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The first 96 bits of the SHA-256: short enough to send with every request.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let mut hex = sha256(bytes);
    hex.truncate(24);
    hex
}

/// A program's output without its colour codes and other escape sequences.
pub fn without_terminal_codes(printed: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])").expect("a valid pattern")
    });
    ESCAPES.replace_all(printed, "")
}

/// The text's runs of ASCII letters, digits and `_`, with single hyphens between them.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
