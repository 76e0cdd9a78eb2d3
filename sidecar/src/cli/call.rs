use super::{Exit, print};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    rpc::{self, Dispatcher},
};
use serde_json::Value;
use std::io::Read;

#[derive(clap::Args)]
pub struct Args {
    /// A method's name; `rpc.discover` lists them
    method: String,
    /// A JSON object, or `-` to read one from stdin
    #[arg(default_value = "{}")]
    params: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let params = if args.params == "-" { read_stdin()? } else { args.params };
    let params: Value = serde_json::from_str(&params)
        .map_err(|error| Failure::new(ErrorCode::Params, format!("PARAMS is not JSON: {error}")))?;
    match Dispatcher::new(rpc::table()).call(&args.method, &params) {
        Ok(result) => {
            print(format_args!("{result:#}"));
            Ok(Exit::Done)
        }
        Err(error) if error.is_callers_fault() => Err(Failure::new(ErrorCode::Request, error.to_string())),
        Err(error) => {
            eprintln!("dsh-sidecar: {error}");
            Ok(Exit::Failed)
        }
    }
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    let limit = rpc::MAX_LINE_BYTES;
    std::io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Failure::io("read", "stdin".as_ref()))?;
    if bytes.len() > limit {
        return Err(Failure::new(ErrorCode::TooLarge, format!("PARAMS is over the limit of {} MiB", limit >> 20)));
    }
    text::decode(&bytes).map_err(|fault| fault.at("stdin".as_ref()))
}
