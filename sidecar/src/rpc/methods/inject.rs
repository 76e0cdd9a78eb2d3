use crate::{
    failure::Result,
    files::disk::{Disk, LiveDisk},
    inject::{Injector, Places, requests},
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
    let shared = Arc::new((Injector::new(Places::of_this_user()), LiveDisk::default(), recorder));
    requests::register(&mut Served { table, shared });
}
