//! What one decision reads: the request, and the disk.

use super::{
    Injector,
    instructions::{self, Instruction},
    situation::Situation,
};
use crate::{files::locate::Locator, rules::sources::DiskView};
use std::{cell::OnceCell, ops::Deref, path::Path};

pub struct Inputs<'a> {
    pub injector: &'a Injector,
    pub situation: &'a Situation,
    view: DiskView<'a>,
    loaded_by_dsh: OnceCell<Vec<Instruction>>,
}

impl<'a> Deref for Inputs<'a> {
    type Target = DiskView<'a>;

    fn deref(&self) -> &DiskView<'a> {
        &self.view
    }
}

impl<'a> Inputs<'a> {
    pub fn new(injector: &'a Injector, locator: &'a Locator<'a>, situation: &'a Situation) -> Self {
        let view = DiskView::new(locator, &injector.places, &situation.config, situation.session.cwd.as_deref());
        Self { injector, situation, view, loaded_by_dsh: OnceCell::new() }
    }

    /// A copy for making a second decision in the same request.
    pub fn renewed(&self) -> Self {
        Self::new(self.injector, self.locator, self.situation)
    }

    /// Read when first asked for, since most steps have no text to compare with them.
    pub fn loaded_by_dsh(&self) -> &[Instruction] {
        self.loaded_by_dsh.get_or_init(|| instructions::loaded_by_dsh(self, &self.situation.session))
    }

    pub fn current_folder(&self) -> Option<&Path> {
        self.situation.session.current_folder.as_deref().or(self.start.as_deref())
    }
}
