//! Parsing code takes most of a large check's time, so files are judged on all cores while the next ones are read.

use crate::failure::Result;
use std::{
    panic,
    sync::{Arc, Mutex, mpsc},
    thread,
};

const MAX_THREADS: usize = 8;

/// The results in the order of `items`, or the first error. Only a few items are in memory at a time.
pub fn map<Item: Send, Output: Send>(
    items: impl Iterator<Item = Result<Item>>,
    work: impl Fn(Item) -> Output + Sync,
) -> Result<Vec<Output>> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let (sender, receiver) = mpsc::sync_channel::<(usize, Item)>(2 * threads);
    // Only the workers hold the receiver, so that sending ends if they all panic.
    let receivers = Vec::from_iter(std::iter::repeat_n(Arc::new(Mutex::new(receiver)), threads));
    let work_off = &|receiver: Arc<Mutex<mpsc::Receiver<(usize, Item)>>>| {
        let received = std::iter::from_fn(|| receiver.lock().ok()?.recv().ok());
        received.map(|(number, item)| (number, work(item))).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let workers: Vec<_> = receivers.into_iter().map(|receiver| scope.spawn(move || work_off(receiver))).collect();
        for (number, item) in items.enumerate() {
            if sender.send((number, item?)).is_err() {
                break;
            }
        }
        drop(sender);
        let joined =
            workers.into_iter().map(|worker| worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        let mut outputs: Vec<_> = joined.flatten().collect();
        outputs.sort_unstable_by_key(|(number, _)| *number);
        Ok(outputs.into_iter().map(|(_, output)| output).collect())
    })
}
