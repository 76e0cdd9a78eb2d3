use super::Exit;
use crate::{
    failure::{ErrorCode, Failure, Result},
    mcp::runner::{self, JOB_VARIABLE},
};

#[derive(clap::Args)]
pub struct Args {
    /// The server's name, which only serves to tell processes apart in a list
    name: String,
}

pub fn run(Args { name }: Args) -> Result<Exit> {
    // serde's own error could quote a secret.
    let job = std::env::var(JOB_VARIABLE).ok().and_then(|json| serde_json::from_str(&json).ok());
    let job =
        job.ok_or_else(|| Failure::new(ErrorCode::Usage, format!("{JOB_VARIABLE} does not describe a server")))?;
    match runner::run(job) {
        Ok(true) => Ok(Exit::Done),
        Ok(false) => Ok(Exit::Failed),
        Err(error) => Err(Failure::new(ErrorCode::Io, format!("cannot run the MCP server {name}: {error}"))),
    }
}
