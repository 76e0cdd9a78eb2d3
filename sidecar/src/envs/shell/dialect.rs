//! The same few statements in bash and in PowerShell.

use super::{PATH_SEPARATOR, Variables};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShellDialect {
    Bash,
    Pwsh,
}

impl ShellDialect {
    /// The shell that dsh offers on this platform.
    pub const NATIVE: Self = if cfg!(windows) { Self::Pwsh } else { Self::Bash };

    /// One word that stands for exactly `text`.
    pub fn quote(self, text: &str) -> String {
        match self {
            Self::Bash => shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into_owned(),
            // PowerShell also ends a string at a typographic quote.
            Self::Pwsh => {
                let doubled = |c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
                format!("'{}'", text.chars().flat_map(doubled).collect::<String>())
            }
        }
    }

    /// How to start the program at `path`.
    pub fn program(self, path: &str) -> String {
        format!("{}{}", if self == Self::Pwsh { "& " } else { "" }, self.quote(path))
    }

    /// Has no line break of its own, so the line numbers in the command's errors stay right.
    pub(super) fn prelude(self, path: &str, variables: &Variables) -> String {
        let start = self.quote(&format!("{path}{PATH_SEPARATOR}"));
        let mut text = match self {
            _ if path.is_empty() => String::new(),
            Self::Bash => format!("export PATH={start}\"$PATH\"; "),
            Self::Pwsh => format!("$env:PATH = {start} + $env:PATH; "),
        };
        for (name, value) in variables {
            text += &match (self, value) {
                (Self::Bash, Some(value)) => format!("export {name}={}; ", self.quote(value)),
                (Self::Bash, None) => format!("unset {name}; "),
                (Self::Pwsh, Some(value)) => format!("$env:{name} = {}; ", self.quote(value)),
                (Self::Pwsh, None) => format!("$env:{name} = $null; "),
            };
        }
        text
    }

    /// Runs `command` after the prelude and then undoes the prelude, keeping the exit status and its own changes to PATH.
    pub(super) fn around(self, command: &str, path: &str, variables: &Variables) -> String {
        let (prelude, command) = (self.prelude(path, variables), self.quote(command));
        let names: Vec<_> = variables.iter().map(|(name, _)| *name).collect();
        let added = self.quote(&if path.is_empty() { String::new() } else { format!("{path}{PATH_SEPARATOR}") });
        match self {
            Self::Bash => {
                let names = names.join(" ");
                format!(
                    "__dsh_env_saved=$(declare -p {names} 2>/dev/null || :); __dsh_env_added={added}; {prelude}\
                     eval -- {command}; __dsh_env_status=$?; PATH=${{PATH/\"$__dsh_env_added\"/}}; unset {names}; \
                     eval \"$__dsh_env_saved\"; unset __dsh_env_saved __dsh_env_added; \
                     eval \"unset __dsh_env_status; (exit $__dsh_env_status)\""
                )
            }
            Self::Pwsh => {
                let save: String = names.iter().map(|name| format!("{name} = $env:{name}; ")).collect();
                let restore: String = names.iter().map(|name| format!("$env:{name} = $__dshEnv.{name}; ")).collect();
                format!(
                    "$__dshEnv = @{{ {save}}}; {prelude}try {{ Invoke-Expression {command} }} finally {{ \
                     $env:PATH = [regex]::new([regex]::Escape({added})).Replace($env:PATH, '', 1); \
                     {restore}Remove-Variable __dshEnv }}"
                )
            }
        }
    }
}
