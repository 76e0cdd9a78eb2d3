//! What `doctor` says about the project.

use super::ProjectListResult;
use crate::{
    inject::doctor::Diagnosis,
    project::{Scope, Status},
    rules::GuardHeader,
};

impl ProjectListResult {
    pub fn diagnose(&self, diagnosis: &mut Diagnosis) {
        diagnosis.start_project(self.root.as_deref());
        if let Some(problem) = &self.problem {
            diagnosis.fault(problem.to_string(), "then choose again with `dsh-sidecar project use`");
        }
        let own: Vec<_> = self.items.iter().filter(|item| item.origin.scope == Scope::Project).collect();
        for item in &own {
            let broken = (item.status == Status::Broken).then(|| item.reason.to_string());
            for fault in broken.into_iter().chain(item.guard.iter().flat_map(GuardHeader::faults)) {
                let finding = format!("{}: {fault}", item.title());
                // Setup that the user has not taken up may be meant for another tool alone.
                if self.used || item.status == Status::Active {
                    diagnosis.fault(finding, "mend that file; `dsh-sidecar check` says how");
                } else {
                    diagnosis.note(finding);
                }
            }
        }
        if let Some(offer) = &self.offer {
            diagnosis.note(format!("its setup is not in use ({offer}); `dsh-sidecar project use` loads it"));
        }
        for item in own.iter().filter(|item| self.used && item.waits_for_trust()) {
            diagnosis.note(format!("{} waits for your trust; `dsh-sidecar project` shows what it runs", item.title()));
        }
        if self.root.is_some() {
            let active = own.iter().filter(|item| item.status == Status::Active).count();
            diagnosis.ok(format!("items of its setup that are active: {active} of {}", own.len()));
        }
    }
}
