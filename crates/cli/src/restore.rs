//! `daymarch restore`.

use daymarch_chassis::store::Restored;
use daymarch_chassis::{Backup, Service};
use serde_json::json;

use crate::args::Restore;
use crate::output::{self, Output};

pub async fn run(Restore { backup, data, as_of }: Restore, out: Output) -> anyhow::Result<()> {
    let restored = Backup::at(&backup)?.restore(&data, as_of).await?;
    for service in Service::ALL.into_iter().filter(|service| service.keeps_record()) {
        if restored.iter().all(|store| store.service != service) {
            output::warn(format_args!("the backup has no {service}. If that had another address, restore that too"));
        }
    }
    let stores = restored.iter().map(|Restored { service, name, folder, time }| {
        json!({"service": service.name(), "name": name, "folder": folder, "time": time.to_string()})
    });
    out.show(&json!({"stores": Vec::from_iter(stores)}), |_| {
        let takeover = match as_of {
            Some(_) => "the backup then goes on from this earlier time, and any server that still writes it stops",
            None => "it then takes over, and any server that still writes the backup stops",
        };
        let advice = format!("Start the server on it with the same --backup: {takeover}. To look, start it with none.");
        restored.iter().map(line).chain([advice]).collect()
    })
}

fn line(Restored { service, name, folder, time }: &Restored) -> String {
    let name = name.as_ref().map(|name| format!(" with --backup-name {name}")).unwrap_or_default();
    let time = time.strftime("%Y-%m-%d at %H:%M:%S UTC");
    format!("Restored the {service}{name} into {}; its last change was on {time}", folder.display())
}
