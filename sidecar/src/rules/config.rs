//! The row's settings, with their defaults and limits.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
    message::Message,
    pattern::glob::{BareGlob, Glob},
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::IgnoredAny};
use std::collections::BTreeMap;

pub const MAX_ENTRIES: usize = 1_000;
/// About a whole context window.
pub const MAX_CAP_BYTES: u64 = 4 << 20;
const DEFAULT_FILE_BYTES: u64 = 64 << 10;
const DEFAULT_TOTAL_BYTES: u64 = 1 << 20;
const DEFAULT_WARN_TOKENS: u64 = 20_000;
/// Blank, or absolute, or below the home folder; the same on every system, since settings travel.
const ROOTED: &str = r#"^\s*["'“‘]?\s*($|~|[/\\]|[A-Za-z]:)"#;

type UnknownKeys = BTreeMap<String, IgnoredAny>;

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct InjectConfig {
    #[serde(deserialize_with = "list")]
    #[schemars(length(max = MAX_ENTRIES), extend("default" = []))]
    pub entries: Vec<InjectEntry>,
    /// How often one line points the model to the system block.
    #[serde(deserialize_with = "or_default")]
    pub reminder: Reminder,
    /// Whether files are still appended when a persona owns the prompt.
    #[serde(deserialize_with = "or_default")]
    pub every_round_in_minimal: bool,
    #[serde(deserialize_with = "or::<_, DEFAULT_FILE_BYTES>")]
    #[schemars(range(min = 1, max = MAX_CAP_BYTES))]
    pub max_file_bytes: u64,
    /// For each mode's block; earlier entries win.
    #[serde(deserialize_with = "or::<_, DEFAULT_TOTAL_BYTES>")]
    #[schemars(range(min = 1, max = MAX_CAP_BYTES))]
    pub max_total_bytes: u64,
    /// Folders that a project's links and imports may also reach.
    #[serde(deserialize_with = "list")]
    #[schemars(inner(regex(pattern = ROOTED)))]
    pub allowed_roots: Vec<String>,
    /// Load every known rule folder of the project, with no entry.
    #[serde(deserialize_with = "or_default")]
    pub project_rules: bool,
    /// Hold a write until the model has the rules for that file.
    #[serde(deserialize_with = "or_true")]
    pub hold_writes: bool,
    /// Globs, from the project's root, of files that are never sent.
    #[serde(deserialize_with = "list")]
    pub exclude: Vec<String>,
    /// Tell the user, once a session, when the added text passes this many tokens. 0 is never.
    #[serde(deserialize_with = "or::<_, DEFAULT_WARN_TOKENS>")]
    pub warn_tokens: u64,
    #[serde(skip)]
    pub caller: Caller,
    /// The project counts as used. It is no setting: only a trial of the rules changes it.
    #[serde(skip)]
    pub assumes_use: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: UnknownKeys,
}

/// Whose calls are judged. It is no setting: only `dsh-sidecar hook` changes it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Caller {
    #[default]
    Dsh,
    /// Every project counts as used, no scan follows a call, and an edit need not match exactly.
    OtherAgent,
    /// As `OtherAgent`, but it applies its lists of permissions itself.
    ClaudeCode,
}

/// Without a path or a mode it is a draft, and is passed over.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct InjectEntry {
    /// A file, folder or glob. `file#Heading` is that section alone.
    pub path: Option<String>,
    pub mode: Option<InjectMode>,
    /// Only in this workspace.
    pub workspace_id: Option<String>,
    #[serde(deserialize_with = "or_true")]
    pub enabled: bool,
    #[serde(deserialize_with = "or_default")]
    pub audience: Audience,
    /// Follow `@path` imports.
    #[serde(deserialize_with = "or_default")]
    pub imports: bool,
    #[serde(deserialize_with = "or_default")]
    pub when: Conditions,
    /// Send a `whenNeeded` file again after this many turns.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub resend_after_turns: Option<u32>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: UnknownKeys,
}

/// Any trigger (`files`, `keywords`, `contains`, `commands`) fires; every filter must pass. An empty list is no condition.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Conditions {
    #[serde(deserialize_with = "list")]
    pub files: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub keywords: Vec<String>,
    /// Regular expressions on a file that the agent reads, or on text that it writes. With `files`, both must match.
    #[serde(deserialize_with = "text_or_list")]
    #[schemars(with = "TextOrList")]
    pub contains: Vec<String>,
    /// Regular expressions on each simple command of a shell call.
    #[serde(deserialize_with = "text_or_list")]
    #[schemars(with = "TextOrList")]
    pub commands: Vec<String>,
    /// Globs on the current git branch.
    #[serde(deserialize_with = "text_or_list")]
    #[schemars(with = "TextOrList")]
    pub branches: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub models: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub presets: Vec<String>,
    /// The session started under one of these folders.
    #[serde(deserialize_with = "list")]
    #[schemars(inner(regex(pattern = ROOTED)))]
    pub under: Vec<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: UnknownKeys,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InjectMode {
    System,
    EveryRound,
    Agents,
    WhenNeeded,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reminder {
    Off,
    #[default]
    Turn,
    Step,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    #[default]
    All,
    Main,
    Subagents,
}

impl Default for InjectConfig {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            reminder: Reminder::default(),
            every_round_in_minimal: false,
            max_file_bytes: DEFAULT_FILE_BYTES,
            max_total_bytes: DEFAULT_TOTAL_BYTES,
            allowed_roots: Vec::new(),
            project_rules: false,
            hold_writes: true,
            exclude: Vec::new(),
            warn_tokens: DEFAULT_WARN_TOKENS,
            caller: Caller::Dsh,
            assumes_use: false,
            unknown: UnknownKeys::new(),
        }
    }
}

impl Default for InjectEntry {
    fn default() -> Self {
        Self {
            path: None,
            mode: None,
            workspace_id: None,
            enabled: true,
            audience: Audience::All,
            imports: false,
            when: Conditions::default(),
            resend_after_turns: None,
            unknown: UnknownKeys::new(),
        }
    }
}

// YAML gives null for a key or a list row with nothing after it, and dsh takes that as "not set".

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

fn or_true<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(true))
}

fn or<'de, D: Deserializer<'de>, const DEFAULT: u64>(from: D) -> Result<u64, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(DEFAULT))
}

fn list<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<Vec<T>, D::Error> {
    let rows: Vec<Option<T>> = or_default(from)?;
    Ok(rows.into_iter().map(Option::unwrap_or_default).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a text or a list of texts")]
#[schemars(inline)]
enum TextOrList {
    List(#[serde(deserialize_with = "list")] Vec<String>),
    Text(String),
}

fn text_or_list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(match Option::deserialize(from)? {
        Some(TextOrList::List(list)) => list,
        Some(TextOrList::Text(text)) => vec![text],
        None => Vec::new(),
    })
}

/// The rows of a list as typed, without the blank ones.
pub fn items(list: &[String]) -> impl Iterator<Item = &str> + Clone {
    list.iter().map(|item| paths::unquote(item)).filter(|item| !item.is_empty())
}

impl InjectMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::EveryRound => "everyRound",
            Self::Agents => "agents",
            Self::WhenNeeded => "whenNeeded",
        }
    }
}

impl InjectEntry {
    /// `None` for a draft.
    pub fn target(&self) -> Option<(&str, InjectMode)> {
        Some((self.path.as_deref().map(paths::unquote).filter(|path| !path.is_empty())?, self.mode?))
    }

    pub fn workspace(&self) -> Option<&str> {
        self.workspace_id.as_deref().map(str::trim).filter(|id| !id.is_empty())
    }

    fn is_conditional(&self) -> bool {
        let Conditions { files, keywords, contains, commands, branches, models, presets, under, unknown: _ } =
            &self.when;
        let lists = [files, keywords, contains, commands, branches, models, presets, under];
        let has_conditions = lists.iter().any(|list| items(list).next().is_some());
        has_conditions || self.workspace().is_some() || self.audience != Audience::All
    }
}

impl InjectConfig {
    /// What the types alone cannot refuse.
    pub fn validate(&self) -> Result<()> {
        self.first_problem().map_or(Ok(()), |problem| Err(Failure::new(ErrorCode::Config, problem)))
    }

    fn first_problem(&self) -> Option<Message> {
        let count = self.entries.len();
        if count > MAX_ENTRIES {
            return Some(message!(
                "entries: {count} are over the limit of {MAX_ENTRIES}",
                "entries：共 {count} 项，超过 {MAX_ENTRIES} 项的上限"
            ));
        }
        for (key, cap) in [("maxFileBytes", self.max_file_bytes), ("maxTotalBytes", self.max_total_bytes)] {
            if !(1..=MAX_CAP_BYTES).contains(&cap) {
                return Some(message!(
                    "{key}: {cap} is not from 1 to the limit of {MAX_CAP_BYTES} (4 MiB)",
                    "{key}：{cap} 不在 1 到上限 {MAX_CAP_BYTES}（4 MiB）之间"
                ));
            }
        }
        if let Some(problem) = relative_folder(&self.allowed_roots) {
            return Some(message!("allowedRoots: {problem}", "allowedRoots：{problem}"));
        }
        for (index, entry) in self.entries.iter().enumerate() {
            if entry.resend_after_turns == Some(0) {
                return Some(message!(
                    "entries[{index}].resendAfterTurns: must be at least 1; leave it out for never",
                    "entries[{index}].resendAfterTurns：至少为 1；不填表示从不重发"
                ));
            }
            if let Some(problem) = relative_folder(&entry.when.under) {
                return Some(message!(
                    "entries[{index}].when.under: {problem}",
                    "entries[{index}].when.under：{problem}"
                ));
            }
        }
        None
    }

    /// Keys and entries that have no effect.
    pub fn warnings(&self) -> Vec<Message> {
        let mut warnings = unknown_keys::<Self>("", &self.unknown);
        for bad in items(&self.exclude).filter_map(|glob| Glob::trigger(glob, BareGlob::AnyDepth).err()) {
            warnings.push(message!("exclude: {bad}, so it excludes nothing", "exclude：{bad}，因此不会排除任何文件"));
        }
        for (index, entry) in self.entries.iter().enumerate() {
            let at = format!("entries[{index}]");
            warnings.extend(unknown_keys::<InjectEntry>(&format!("{at}."), &entry.unknown));
            warnings.extend(unknown_keys::<Conditions>(&format!("{at}.when."), &entry.when.unknown));
            let Some(path) = items(entry.path.as_slice()).next() else { continue };
            let is_for_dsh = entry.mode == Some(InjectMode::Agents);
            if entry.mode.is_none() {
                warnings.push(message!(
                    "{at} ({path}) has no mode, so it is passed over",
                    "{at}（{path}）没有模式，已跳过"
                ));
            }
            if is_for_dsh && entry.is_conditional() {
                warnings.push(message!(
                    "{at}: workspaceId, audience and when do not apply in agents mode; the name holds everywhere",
                    "{at}：agents 模式下 workspaceId、audience 和 when 不起作用；该文件名在所有会话中生效"
                ));
            }
            if is_for_dsh && path.contains(".md#") {
                warnings.push(message!(
                    "{at}: dsh loads whole files in agents mode; for a section, choose another mode",
                    "{at}：agents 模式下 dsh 会加载整个文件；如只要一节，请改用其他模式"
                ));
            }
        }
        warnings
    }
}

fn relative_folder(folders: &[String]) -> Option<Message> {
    let folder =
        items(folders).find(|folder| !folder.starts_with(['~', '/', '\\']) && folder.get(1..2) != Some(":"))?;
    Some(message!("`{folder}` must be absolute or start with ~", "`{folder}` 必须是绝对路径或以 ~ 开头"))
}

fn unknown_keys<T: JsonSchema>(at: &str, keys: &UnknownKeys) -> Vec<Message> {
    if keys.is_empty() {
        return Vec::new();
    }
    let schema = schemars::schema_for!(T);
    let properties = schema.get("properties").and_then(|properties| properties.as_object());
    let known: Vec<&str> = properties.into_iter().flat_map(|map| map.keys().map(String::as_str)).collect();
    let warning = |key: &String| match resembling(key, &known) {
        Some(meant) => {
            message!("unknown key {at}{key}; did you mean {meant}?", "未知的键 {at}{key}；是否想写 {meant}？")
        }
        None => message!("unknown key {at}{key}", "未知的键 {at}{key}"),
    };
    keys.keys().map(warning).collect()
}

/// The known key that `key` is probably a misspelling of.
pub fn resembling<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    const MIN_LIKENESS: f64 = 0.7;
    let key = key.to_lowercase();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&key, &other.to_lowercase());
    // Each letter that the other key lacks costs an edit, and counting those is far cheaper than the distance.
    let may_be_like = |other: &str| {
        let foreign = key.chars().filter(|letter| !other.chars().any(|own| own.eq_ignore_ascii_case(letter))).count();
        1.0 - foreign as f64 / key.len().max(other.len()) as f64 >= MIN_LIKENESS
    };
    let close = known.iter().copied().filter(|other| other.len().abs_diff(key.len()) <= 4 && may_be_like(other));
    close.filter(|other| likeness(other) >= MIN_LIKENESS).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
