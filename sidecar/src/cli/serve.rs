use super::Verdict;
use crate::{
    failure::{Failure, Result},
    rpc::{self, Dispatcher},
};
use std::io;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<Verdict> {
    rpc::serve(Dispatcher::new(rpc::table()), io::stdin(), io::stdout())
        .map_err(|error| Failure::new("io", format!("cannot serve: {error}")))?;
    Ok(Verdict::Done)
}
