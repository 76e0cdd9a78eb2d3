//! After the ruling: the two scans around a call that may change files, or the news that it did not run.

use super::{
    Opaque,
    account::Look,
    chat::{Chat, ChatUpdate, GuardContext},
    review::ChangeQuestion,
    ticket::{Phase, Reach, Ticket},
};
use crate::{
    dsh::results::{CallResult, Ending},
    failure::Result,
    files::{
        disk::{self, Disk, LiveDisk},
        locate::Locator,
        paths::UserFolders,
    },
    hooks::plan::{self, HookPlanResult, HookRunParams},
    inject::Injector,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The first scan of a large project is slow, and without it a guard would miss what the call does.
const WAIT_BEFORE_GUARDED_CALL: Duration = Duration::from_secs(15);
/// A slower scan's findings reach the model after a later call.
pub const USUAL_WAIT: Duration = Duration::from_secs(2);

#[derive(Deserialize, JsonSchema)]
pub struct GateStartParams {
    pub guards: GuardContext,
    pub ticket: Opaque<Ticket>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateReleaseParams {
    pub guards: GuardContext,
    pub call_id: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct GateAfterParams {
    pub guards: Option<GuardContext>,
    pub ticket: Option<Opaque<Ticket>>,
    #[serde(default)]
    pub result: CallResult,
    pub hooks: Option<HookRunParams>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct GateAfterResult {
    pub chat: Option<ChatUpdate>,
    /// Put it to the user, and send the answer to `gate/answer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<ChangeQuestion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<HookPlanResult>,
}

fn look_for(ticket: &Ticket) -> Look<'_> {
    if ticket.reach == Reach::Nothing { Look::At(&ticket.named) } else { Look::Everywhere }
}

/// For a call that the guards let pass, and that a hook, another plugin or the user then stopped.
pub fn release(params: GateReleaseParams) -> Result<GateAfterResult> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let mut chat = Chat::open(&locator, &user, &params.guards)?;
    chat.release_allowances(&params.call_id);
    Ok(GateAfterResult { chat: Some(chat.close()), ..GateAfterResult::default() })
}

pub fn start(injector: &Injector, disk: &dyn Disk, params: GateStartParams) -> Result<GateAfterResult> {
    let locator = Locator::new(disk);
    let (mut chat, mut ticket) = (Chat::open(&locator, injector.places(), &params.guards)?, params.ticket.0);
    if ticket.may_write() {
        let wait = if chat.known.in_force().is_empty() { USUAL_WAIT } else { WAIT_BEFORE_GUARDED_CALL };
        ticket.is_blurred = !chat.catch_up(look_for(&ticket), wait)?;
        chat.claim(&ticket.named);
        chat.state.has_worked = true;
        chat.state.calls.push(ticket);
    }
    Ok(GateAfterResult { chat: Some(chat.close()), ..GateAfterResult::default() })
}

pub fn after(injector: &Injector, disk: &dyn Disk, params: GateAfterParams) -> Result<GateAfterResult> {
    let (locator, mut answer) = (Locator::new(disk), GateAfterResult::default());
    if let Some((context, Opaque(ticket))) = params.guards.as_ref().zip(params.ticket) {
        let mut chat = Chat::open(&locator, injector.places(), context)?;
        chat.end(&ticket, &disk::consult(disk, "ending", || Ending::of(&params.result)));
        if ticket.may_write() {
            chat.claim(&ticket.named);
            chat.catch_up(look_for(&ticket), USUAL_WAIT)?;
            chat.waive_committed(&ticket.waived_rules);
            chat.state.lasting.needs.retain(|rule, _| !ticket.excused_rules.contains(rule));
            chat.review_needs(false);
            // What goes on past its answer may have ended at any time, so the files that it names are anyone's again.
            let going_on =
                chat.state.calls.iter_mut().filter(|call| matches!(call.phase, Phase::InTerminal | Phase::AsJob));
            going_on.for_each(|call| call.is_blurred = true);
            answer.question = chat.review(false);
        }
        answer.chat = Some(chat.close());
    }
    answer.hooks = params.hooks.map(plan::plan).transpose()?;
    Ok(answer)
}

impl Chat<'_> {
    fn end(&mut self, ticket: &Ticket, ending: &Ending) {
        self.state.has_background_work |= ticket.leaves_background_work || ending.is_in_background;
        let is_this = |call: &&mut Ticket| call.id == ticket.id && call.agent == ticket.agent;
        if let Some(call) = self.state.calls.iter_mut().rfind(is_this) {
            call.phase = match ending {
                Ending { has_become_job: true, .. } => Phase::AsJob,
                _ if ticket.is_typed_into_terminal => Phase::InTerminal,
                _ => Phase::Ended,
            };
        }
        let Some((key, folder)) = &ticket.shell else { return };
        let key = ending.opened_terminal.as_ref().map_or(key.clone(), |id| self.shell_key(id));
        let is_folder =
            |folder: &&std::path::PathBuf| self.view.locator.folder(folder).is_ok_and(|found| found.is_folder());
        match folder.as_ref().filter(|_| !ending.has_reset_shell) {
            // A `cd` to a folder that does not exist has failed.
            Some(folder) => {
                self.state.shell_folders.extend(Some(folder).filter(is_folder).map(|folder| (key, folder.clone())))
            }
            None => drop(self.state.shell_folders.remove(&key)),
        }
    }
}
