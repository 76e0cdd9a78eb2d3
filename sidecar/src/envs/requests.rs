//! The methods behind the Env panel.

use super::{
    choose,
    discover::{self, EnvListing},
    scope::{EnvScope, EnvSession},
    selection::{self, EnvDefaultResult, EnvStatus},
};
use crate::{failure::Result, process::Cancel};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct EnvListParams {
    #[serde(flatten)]
    scope: EnvScope,
    /// Ask conda and WSL again.
    #[serde(default)]
    refresh: bool,
}

pub fn list(params: EnvListParams, cancel: &Cancel) -> Result<EnvListing> {
    Ok(discover::list(&params.scope, params.refresh, cancel))
}

pub fn get(scope: EnvScope) -> Result<EnvStatus> {
    Ok(selection::status(&scope.session))
}

#[derive(Deserialize, JsonSchema)]
pub struct EnvSetParams {
    #[serde(flatten)]
    scope: EnvScope,
    slot: String,
    /// An address, a name or a path. Empty text empties the slot.
    address: String,
}

pub fn set(params: EnvSetParams, cancel: &Cancel) -> Result<EnvStatus> {
    choose::set(&params.scope, &[(params.slot.parse()?, &params.address)], cancel)
}

pub fn clear(scope: EnvScope) -> Result<EnvStatus> {
    selection::clear(&scope.session)
}

#[derive(Deserialize, JsonSchema)]
pub struct EnvHandOnParams {
    #[serde(flatten)]
    scope: EnvScope,
    /// A session that is about to start.
    to: EnvSession,
}

pub fn hand_on(params: EnvHandOnParams) -> Result<EnvStatus> {
    selection::hand_on(&params.scope.session, &params.to)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvDefaultParams {
    #[serde(flatten)]
    scope: EnvScope,
    /// False removes the default.
    save: bool,
    /// The other chats that have begun, open or closed. They keep the environments that they have.
    #[serde(default)]
    started_sessions: Vec<EnvSession>,
}

pub fn set_default(params: EnvDefaultParams) -> Result<EnvDefaultResult> {
    selection::set_default(&params.scope.session, params.save, &params.started_sessions)
}

#[derive(Deserialize, JsonSchema)]
pub struct EnvPinParams {
    #[serde(flatten)]
    scope: EnvScope,
    path: String,
}

pub fn pin(params: EnvPinParams, cancel: &Cancel) -> Result<EnvListing> {
    choose::pin(&params.scope.session, &params.path)?;
    Ok(discover::list(&params.scope, false, cancel))
}

pub fn unpin(params: EnvPinParams, cancel: &Cancel) -> Result<EnvListing> {
    choose::unpin(&params.scope, &params.path, cancel)?;
    Ok(discover::list(&params.scope, false, cancel))
}
