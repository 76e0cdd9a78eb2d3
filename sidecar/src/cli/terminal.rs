//! What the terminal can show: how wide it is, and whether it takes colour.

use crate::layout::{Layout, printable_lines};
use anstream::{AutoStream, ColorChoice};
use std::{
    fmt::Display,
    io::{self, Write},
};

/// No table fits a narrower terminal, which is left to wrap the lines itself.
const MIN_WIDTH: usize = 40;

/// The flag of each command that prints a report.
#[derive(clap::Args)]
pub struct Detail {
    /// Also print the details
    #[arg(short, long, global = true)]
    verbose: bool,
}

impl Detail {
    pub fn layout(&self) -> Layout {
        Layout { is_verbose: self.verbose, ..layout() }
    }
}

/// A pipe gets no colour, and its lines are not wrapped unless `COLUMNS` is set.
pub fn layout() -> Layout {
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    Layout {
        width: chosen.or_else(measured).map(|width| width.max(MIN_WIDTH)),
        is_coloured: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
        is_verbose: false,
    }
}

/// Prints a report, with its colours in the form that the console understands. A reader such as `head` may have left.
pub fn show(report: impl Display) {
    let _ = writeln!(anstream::stdout().lock(), "{report}");
}

/// Prints a failure or a warning on stderr.
pub fn complain(text: impl Display) {
    show_on_stderr(&printable_lines(&format!("dsh-sidecar: {text}")));
}

/// Only a terminal gets it wrapped.
pub fn show_on_stderr(text: &str) {
    let width = terminal_size::terminal_size_of(io::stderr()).map(|(width, _)| usize::from(width.0).max(MIN_WIDTH));
    let _ = writeln!(anstream::stderr().lock(), "{}", Layout { width, ..Layout::default() }.wrapped(0, text));
}
