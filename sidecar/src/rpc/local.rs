//! Calling a method from inside the process, by the same path as a request on stdin.

use super::Dispatcher;
use jsonrpsee::types::error::{INVALID_PARAMS_CODE, INVALID_REQUEST_CODE, METHOD_NOT_FOUND_CODE};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{message} ({code})")]
pub struct CallError {
    pub code: i32,
    pub message: String,
    /// `{"code": …}` when a feature refused.
    #[serde(default)]
    pub data: Value,
}

impl CallError {
    pub fn is_callers_fault(&self) -> bool {
        [INVALID_REQUEST_CODE, METHOD_NOT_FOUND_CODE, INVALID_PARAMS_CODE].contains(&self.code)
    }
}

#[derive(Deserialize)]
struct RpcAnswer {
    #[serde(default)]
    result: Value,
    error: Option<CallError>,
}

impl Dispatcher {
    pub fn call(&self, method: &str, params: &Value) -> Result<Value, CallError> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let answer = self.answer(request.to_string().as_bytes()).expect("a request with an id is answered");
        let answer: RpcAnswer = serde_json::from_str(&answer).expect("the dispatcher writes JSON-RPC");
        answer.error.map_or(Ok(answer.result), Err)
    }
}
