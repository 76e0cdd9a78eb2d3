use super::{Exit, print, read_stdin, terminal};
use crate::{
    failure::{ErrorCode, Failure, Result},
    rpc::{self, Dispatcher},
};
use serde_json::Value;

#[derive(clap::Args)]
pub struct Args {
    /// A method's name; `rpc.discover` lists them
    method: String,
    /// A JSON object, or `-` to read one from stdin
    #[arg(default_value = "{}")]
    params: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let params = if args.params == "-" { read_stdin("PARAMS")? } else { args.params };
    let params: Value = serde_json::from_str(&params)
        .map_err(|error| Failure::new(ErrorCode::Params, format!("PARAMS is not JSON: {error}")))?;
    match Dispatcher::new(rpc::table()).call(&args.method, &params) {
        Ok(result) => {
            print(format_args!("{result:#}"));
            Ok(Exit::Done)
        }
        Err(error) if error.is_callers_fault() => Err(Failure::new(ErrorCode::Request, error.to_string())),
        Err(error) => {
            terminal::complain(error);
            Ok(Exit::Failed)
        }
    }
}
