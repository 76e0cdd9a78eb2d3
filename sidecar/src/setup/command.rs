//! The chat command `/project`.

use super::{Choice, ProjectChooseParams, ProjectListParams, ReportChannel, choose};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    layout::Layout,
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const ARGUMENTS: &str = "[--verbose | use | trust | trust --only ITEM | forget | use --personal | forget --personal | add-plugin DIR | remove-plugin DIR]";

#[derive(Deserialize, JsonSchema)]
pub struct ProjectCommandParams {
    #[serde(flatten)]
    place: ProjectListParams,
    /// All that was typed after the command's name.
    #[serde(default)]
    input: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ProjectCommandResult {
    text: Message,
    /// A choice was made, so the features must look at their files again.
    chose: bool,
}

pub fn command(ProjectCommandParams { place, input }: ProjectCommandParams) -> Result<ProjectCommandResult> {
    let without_flag = input.trim_end().strip_suffix("--verbose");
    let layout = Layout { is_verbose: without_flag.is_some(), ..Layout::default() };
    let choice = parse(without_flag.unwrap_or(&input))?;
    let list = match choice.clone() {
        Some(choice) => choose(ProjectChooseParams { place, choice })?,
        None => place.list(),
    };
    let text = Message::compose(|| list.report(layout, ReportChannel::Chat, choice.as_ref()));
    Ok(ProjectCommandResult { text, chose: choice.is_some() })
}

fn parse(input: &str) -> Result<Option<Choice>> {
    let (word, rest) = input.trim().split_once(char::is_whitespace).unwrap_or((input.trim(), ""));
    Ok(Some(match (word.to_lowercase().as_str(), rest.trim()) {
        ("" | "list", "") => return Ok(None),
        ("use", "") => Choice::Use,
        ("use", "--personal") => Choice::UsePersonal,
        ("trust", "") => Choice::Trust { seen: None, only: Vec::new() },
        ("trust", flags) if flags.starts_with("--only ") => {
            let only = flags.split("--only ").skip(1).map(|item| paths::unquote(item.trim()).to_owned());
            Choice::Trust { seen: None, only: only.collect() }
        }
        ("forget", "") => Choice::Forget,
        ("forget", "--personal") => Choice::ForgetPersonal,
        ("add-plugin", folder) if !folder.is_empty() => Choice::AddPlugin { folder: folder.into(), seen: None },
        ("remove-plugin", folder) if !folder.is_empty() => Choice::RemovePlugin { folder: folder.into() },
        _ => {
            return Err(Failure::new(
                ErrorCode::Usage,
                message!("Usage: /project {ARGUMENTS}", "用法：/project {ARGUMENTS}"),
            ));
        }
    }))
}
