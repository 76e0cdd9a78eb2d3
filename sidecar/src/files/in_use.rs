//! Windows refuses to replace, move or delete a file that another program has open, as a virus scanner does for a moment.

use std::{io, thread::sleep, time::Duration};

/// They add up to two seconds.
const PAUSES_MS: [u64; 10] = [1, 4, 15, 30, 50, 100, 200, 400, 600, 600];
/// Access denied, sharing violation and lock violation.
const IN_USE_CODES: [i32; 3] = [5, 32, 33];

/// Tries `change` again for as long as that may be the cause. Other systems get one try.
pub fn retry<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in PAUSES_MS {
        match change() {
            Err(error) if cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE_CODES.contains(&code)) => {
                sleep(Duration::from_millis(pause));
            }
            outcome => return outcome,
        }
    }
    change()
}
