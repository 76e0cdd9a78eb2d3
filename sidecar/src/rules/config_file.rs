//! Finding the injector's settings without dsh: in a file, or in a profile's layers.

use super::config::InjectConfig;
use crate::{
    dsh::profiles::{self, PATCH_NAME},
    failure::{ErrorCode, Failure, Result},
    files::text::{self, Fault},
    library_errors, message,
    message::Message,
};
use regex::Regex;
use serde_json::Value;
use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

pub const ROW_ID: &str = "prompt-file-injector";
const MAX_FILE_BYTES: u64 = 8 << 20;
/// Put in the place of a `!!js` tag, so that the value can be found after parsing.
const SCRIPT_MARK: &str = "\u{f8ff}js";

#[derive(Debug, Default)]
pub struct Settings {
    pub config: InjectConfig,
    pub is_disabled: bool,
    /// The file whose `config` counts; `None` when none has our row.
    pub file: Option<PathBuf>,
    pub warnings: Vec<String>,
}

/// Our row's keys as the layers so far leave them. A later layer replaces a key whole.
#[derive(Default)]
struct Row {
    config: Option<(Value, PathBuf)>,
    disabled: Value,
}

impl Settings {
    /// A `cordis.patch.yml` or the bare config, as YAML or JSON.
    pub fn from_file(path: &Path) -> Result<Self> {
        let mut row = Row::default();
        match parse(path, &text::read(path, MAX_FILE_BYTES).map_err(|fault| fault.at(path))?)? {
            Value::Array(rows) => row.patch(&rows, path),
            one_row if one_row["id"] == ROW_ID => row.patch(&[one_row], path),
            bare => row.config = Some((bare, path.to_owned())),
        }
        row.into_settings(path)
    }

    pub fn from_profile(dsh_home: &Path, name: &str) -> Result<Self> {
        let profile = profiles::folder(dsh_home, name);
        if !profile.is_dir() {
            return Err(Failure::new(
                ErrorCode::Profile,
                message!(
                    "there is no profile {name}: {folder} is not a folder",
                    "没有 profile {name}：{folder} 不是文件夹",
                    folder = profile.display()
                ),
            ));
        }
        let mut row = Row::default();
        for path in profiles::patch_files(dsh_home, name) {
            row.patch(&read_patch(&path)?, &path);
        }
        row.into_settings(&profile.join(PATCH_NAME))
    }
}

/// The rows of a patch file; none when it is missing or empty.
pub fn read_patch(path: &Path) -> Result<Vec<Value>> {
    match text::read(path, MAX_FILE_BYTES) {
        Err(Fault::Missing) => Ok(Vec::new()),
        text => match parse(path, &text.map_err(|fault| fault.at(path))?)? {
            Value::Array(rows) => Ok(rows),
            Value::Null => Ok(Vec::new()),
            _ => Err(unusable(path, message!("a patch file is a list of rows", "补丁文件应当是由各行配置组成的列表"))),
        },
    }
}

/// Every row of a patch, those that it inserts included.
pub fn rows_of(patch: &[Value]) -> impl Iterator<Item = &Value> + Clone {
    patch.iter().flat_map(|row| row["insert"].as_array().map_or(std::slice::from_ref(row), Vec::as_slice))
}

impl Row {
    fn patch(&mut self, patch: &[Value], path: &Path) {
        for row in rows_of(patch).filter(|row| row["id"] == ROW_ID) {
            self.config = row.get("config").map(|config| (config.clone(), path.to_owned())).or(self.config.take());
            self.disabled = row.get("disabled").cloned().unwrap_or(self.disabled.take());
        }
    }

    fn into_settings(self, sought_in: &Path) -> Result<Settings> {
        let is_disabled = self.disabled == true;
        let mut warnings =
            Vec::from_iter(is_disabled.then(|| format!("the row {ROW_ID} is disabled, so dsh injects nothing")));
        let Some((value, file)) = self.config else {
            warnings.push(format!("{} has no config for the row {ROW_ID}", sought_in.display()));
            return Ok(Settings { is_disabled, warnings, ..Settings::default() });
        };
        if let Some(key) = scripted_key(&value) {
            let problem = message!(
                "{key} is a !!js expression, which only dsh can evaluate",
                "{key} 是 !!js 表达式，只有 dsh 能求值",
                key = key.trim_start_matches('.')
            );
            return Err(Failure { code: ErrorCode::Scripted, ..unusable(&file, problem) });
        }
        let config: Option<InjectConfig> = serde_path_to_error::deserialize(value)
            .map_err(|error| unusable(&file, library_errors::wrong_value(&error)))?;
        let config = config.unwrap_or_default();
        config.validate().map_err(|failure| unusable(&file, failure.message))?;
        Ok(Settings { config, is_disabled, file: Some(file), warnings })
    }
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Value> {
    static SCRIPT_TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([:\-,\[]\s+)!!js\s+(["']|[|>][-+]?\n\s*)?"#).expect("a valid pattern"));
    let marked = SCRIPT_TAG.replace_all(text, format!("${{1}}${{2}}{SCRIPT_MARK} "));
    let mut options = serde_saphyr::Options::default();
    // As in dsh, `off` and `no` are words.
    options.strict_booleans = true;
    serde_saphyr::from_str_with_options(&marked, options).map_err(|error| {
        let cause = library_errors::yaml(&error);
        unusable(path, message!("not YAML or JSON: {cause}", "不是有效的 YAML 或 JSON：{cause}"))
    })
}

fn unusable(path: &Path, problem: Message) -> Failure {
    Failure::new(ErrorCode::Config, message!("{path}: {problem}", "{path}：{problem}", path = path.display()))
}

fn scripted_key(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.starts_with(SCRIPT_MARK).then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", scripted_key(item)?)))
        }
        Value::Object(fields) => fields.iter().find_map(|(key, field)| Some(format!(".{key}{}", scripted_key(field)?))),
        _ => None,
    }
}
