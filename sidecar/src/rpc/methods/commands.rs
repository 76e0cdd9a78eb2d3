use crate::{
    commands::{
        catalog,
        edit::{self, CommandDraft, CommandOrigin},
        folders::{CommandPlace, CommandScope, Folders},
    },
    files::{disk::LiveDisk, locate::Locator},
    rpc::{Empty, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

static DISK: LazyLock<LiveDisk> = LazyLock::new(LiveDisk::default);

#[derive(Deserialize, JsonSchema)]
struct CommandListParams {
    #[serde(default)]
    place: CommandPlace,
}

#[derive(Serialize, JsonSchema)]
struct CommandReportResult {
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct CommandExpandParams {
    #[serde(default)]
    place: CommandPlace,
    /// Where the menu had the command.
    scope: CommandScope,
    name: String,
    /// All that was typed after the name.
    #[serde(default)]
    input: String,
}

#[derive(Deserialize, JsonSchema)]
struct CommandFileParams {
    #[serde(default)]
    place: CommandPlace,
    scope: CommandScope,
    file: String,
}

#[derive(Deserialize, JsonSchema)]
struct CommandSwitchParams {
    #[serde(flatten)]
    target: CommandFileParams,
    enabled: bool,
}

#[derive(Deserialize, JsonSchema)]
struct CommandSaveParams {
    #[serde(default)]
    place: CommandPlace,
    scope: CommandScope,
    /// Absent for a new command.
    origin: Option<CommandOrigin>,
    draft: CommandDraft,
}

fn at<T>(place: &CommandPlace, work: impl FnOnce(&Folders) -> T) -> T {
    work(&Folders::new(&Locator::new(&*DISK), place))
}

pub fn register(table: &mut Table) {
    table.add("commands/list", "Every command file with its status, and the menu.", |params: CommandListParams| {
        Ok(at(&params.place, catalog::list))
    });
    table.add("commands/report", "The text of /commands.", |params: CommandListParams| {
        Ok(CommandReportResult { text: at(&params.place, catalog::list).report() })
    });
    table.add("commands/expand", "The prompt that a command gives.", |params: CommandExpandParams| {
        at(&params.place, |folders| catalog::prompt(folders, &params.name, params.scope, &params.input))
    });
    table.add("commands/open", "A command's fields, for an editor.", |params: CommandFileParams| {
        at(&params.place, |folders| edit::open(folders, params.scope, &params.file))
    });
    table.add("commands/save", "Creates, changes or renames a command.", |params: CommandSaveParams| {
        at(&params.place, |folders| edit::save(folders, params.scope, params.origin.as_ref(), &params.draft))
            .map(|()| Empty {})
    });
    table.add("commands/delete", "Deletes a command's file, or only its link.", |params: CommandFileParams| {
        at(&params.place, |folders| edit::delete(folders, params.scope, &params.file)).map(|()| Empty {})
    });
    table.add("commands/switch", "Switches a command on or off.", |CommandSwitchParams { target, enabled }| {
        at(&target.place, |folders| edit::switch(folders, target.scope, &target.file, enabled)).map(|()| Empty {})
    });
}
