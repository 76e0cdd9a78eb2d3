//! Each agent's tools, as the calls of dsh that do the same.

use crate::{
    call::tools,
    files::{patch, paths, text},
    guard::MAX_FILE_BYTES,
    message,
    message::Message,
    shell,
};
use serde_json::{Value, json};
use std::path::Path;

/// All but Claude Code use PowerShell on Windows, whatever they call the tool.
const SYSTEM_SHELL: &str = if cfg!(windows) { tools::PWSH } else { tools::BASH };

pub struct ToolUse<'a> {
    pub name: &'a str,
    pub input: &'a Value,
    /// Where its relative paths start.
    pub folder: &'a Path,
}

/// dsh's tool and its arguments, or `None` for a tool that no guard is about. An error says why it cannot be read.
pub type Decoded = Result<Option<(&'static str, Value)>, Message>;

/// Its tools that only read are left out, since only its own permissions restrict those.
pub fn claude(call: &ToolUse) -> Decoded {
    match call.name {
        "Bash" => call.shell(tools::BASH),
        "Monitor" if !call.input["command"].is_null() => call.shell(tools::BASH),
        "PowerShell" => call.shell(tools::PWSH),
        "Write" => call.write("file_path", "content"),
        "Edit" => call.edit("file_path", "old_string", "new_string", "replace_all"),
        "NotebookEdit" => call.notebook_edit(),
        _ => Ok(None),
    }
}

pub fn codex(call: &ToolUse) -> Decoded {
    match call.name {
        "Bash" => call.shell(SYSTEM_SHELL),
        "apply_patch" => call.patch(call.text("command")?),
        "view_image" => call.look(tools::READ, "path"),
        _ => Ok(None),
    }
}

pub fn gemini(call: &ToolUse) -> Decoded {
    match call.name {
        "run_shell_command" => call.shell(SYSTEM_SHELL),
        "write_file" => call.write("file_path", "content"),
        "replace" => {
            // For a relative path that leads nowhere, Gemini searches the project for a file that ends in it.
            let path = call.path("file_path")?;
            if Path::new(&path).is_relative() && call.input["old_string"] != "" && !call.folder.join(&path).exists() {
                return Err(message!(
                    "there is no file {path}; give its whole path",
                    "没有文件 {path}；请给出它的完整路径"
                ));
            }
            call.edit("file_path", "old_string", "new_string", "allow_multiple")
        }
        "read_file" => call.look(tools::READ, "file_path"),
        "grep_search" | "glob" => call.look(tools::GREP, "dir_path"),
        _ => Ok(None),
    }
}

/// Under `PreToolUse` its tools have Claude Code's names, and under `preToolUse` their own.
pub fn copilot(call: &ToolUse) -> Decoded {
    match call.name.to_ascii_lowercase().as_str() {
        "bash" | "powershell" => call.shell(SYSTEM_SHELL),
        "write" | "create" => call.write("path", "file_text"),
        "edit" | "apply_patch" | "str_replace_editor" => match (call.input.as_str(), call.input["command"].as_str()) {
            (Some(patch), _) => call.patch(patch),
            (_, Some("view" | "create" | "insert" | "str_replace")) => {
                call.text("path").map(|_| Some((tools::EDITOR, call.input.clone())))
            }
            _ => match call.input["input"].as_str().or(call.input["patch"].as_str()) {
                Some(patch) => call.patch(patch),
                None => call.edit("path", "old_str", "new_str", "replace_all"),
            },
        },
        "read" | "view" => call.look(tools::READ, "path"),
        "grep" | "glob" => call.look(tools::GREP, "path"),
        _ => Ok(None),
    }
}

impl ToolUse<'_> {
    fn text(&self, key: &str) -> Result<&str, Message> {
        let name = self.name;
        self.input[key].as_str().ok_or_else(|| message!("{name} has no text `{key}`", "{name} 缺少文本 `{key}`"))
    }

    /// Claude Code expands `~`, and Gemini drops the `@` of a mention unless a file or folder has that name.
    fn path(&self, key: &str) -> Result<String, Message> {
        let typed = self.text(key)?;
        let is_mention = |_: &&str| !self.folder.join(typed.split(['/', '\\']).next().unwrap_or(typed)).exists();
        let mentioned = typed.strip_prefix('@').filter(is_mention).map(|path| path.trim_start_matches(['/', '\\']));
        Ok(paths::expand_home(mentioned.unwrap_or(typed), paths::home().as_deref()).to_string_lossy().into_owned())
    }

    fn shell(&self, tool: &'static str) -> Decoded {
        Ok(Some((tool, json!({ "command": self.text("command")?, "workdir": self.input["dir_path"] }))))
    }

    fn write(&self, path: &str, content: &str) -> Decoded {
        Ok(Some((tools::WRITE, json!({ "file_path": self.path(path)?, "content": self.text(content)? }))))
    }

    fn edit(&self, path: &str, old: &str, new: &str, all: &str) -> Decoded {
        // With nothing to replace, an edit makes the file.
        if self.text(old)?.is_empty() {
            return self.write(path, new);
        }
        // Copilot leaves the new text out to delete the old.
        let new = if self.input[new].is_null() { "" } else { self.text(new)? };
        let (path, old, all) = (self.path(path)?, self.text(old)?, &self.input[all]);
        Ok(Some((tools::EDIT, json!({ "file_path": path, "old_string": old, "new_string": new, "replace_all": all }))))
    }

    /// Adds the cell's lines that the notebook does not have yet.
    fn notebook_edit(&self) -> Decoded {
        let path = self.path("notebook_path")?;
        let notebook = text::read(&self.folder.join(&path), MAX_FILE_BYTES).unwrap_or_default();
        let notebook: Value = serde_json::from_str(&notebook).unwrap_or_default();
        let sources = notebook["cells"].as_array().into_iter().flatten().map(|cell| &cell["source"]);
        let parts = sources.flat_map(|source| source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice));
        let old: std::collections::HashSet<&str> = parts.filter_map(Value::as_str).flat_map(str::lines).collect();
        let source = if self.input["edit_mode"] == "delete" { "" } else { self.text("new_source")? };
        let added = Vec::from_iter(source.lines().filter(|line| !old.contains(line))).join("\n");
        Ok(Some((tools::EDITOR, json!({ "command": "insert", "path": path, "insert_line": 0, "new_str": added }))))
    }

    fn patch(&self, text: &str) -> Decoded {
        patch::parse(text, |path| shell::absolute(Some(self.folder), path))?;
        Ok(Some((tools::APPLY_PATCH, json!({ "patch": text }))))
    }

    /// A tool that cannot write passes when its input cannot be read.
    fn look(&self, tool: &'static str, path: &str) -> Decoded {
        Ok(self.path(path).ok().map(|path| (tool, json!({ "file_path": path, "path": path }))))
    }
}
