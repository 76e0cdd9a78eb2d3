use crate::{
    failure::Result,
    files::{
        disk::{Disk, LiveDisk},
        paths::UserFolders,
    },
    gate,
    inject::{Injector, requests},
    replay::Recorder,
    rpc::Table,
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;

struct Served<'a> {
    table: &'a mut Table,
    shared: Arc<(Injector, LiveDisk, Option<Arc<Recorder>>)>,
}

impl requests::Registry for Served<'_> {
    fn add<P: DeserializeOwned + JsonSchema + 'static, R: Serialize + JsonSchema + 'static>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        answer: fn(&Injector, &dyn Disk, P) -> Result<R>,
    ) {
        let shared = self.shared.clone();
        self.table.add_with_request(name, summary, move |params, request| match &*shared {
            (injector, disk, None) => answer(injector, disk, params),
            (injector, disk, Some(recorder)) => {
                recorder.call(name, request.params, injector.places(), disk, |disk| answer(injector, disk, params))
            }
        });
    }
}

pub fn register(table: &mut Table, recorder: Option<Arc<Recorder>>) {
    let injector = Injector::new(UserFolders::of_this_user());
    let injector = if recorder.is_some() { injector } else { injector.with_tickets() };
    let shared = Arc::new((injector, LiveDisk::default(), recorder));
    let mut served = Served { table, shared };
    requests::register(&mut served);
    gate::register(&mut served);
}
