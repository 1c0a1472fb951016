//! `daymarch restore`.

use anyhow::ensure;
use daymarch_chassis::store::{Restored, Restoring};
use daymarch_chassis::{Backup, Clock, Service};
use jiff::Timestamp;
use serde_json::json;

use crate::args::Restore;
use crate::output::{self, Output};

pub async fn run(Restore { backup, data, as_of, rehearsal }: Restore, out: Output) -> anyhow::Result<()> {
    if let Some(time) = as_of {
        ensure!(time <= Timestamp::now() + Clock::TOLERANCE, "--as-of is {time}, which is still to come");
    }
    let restored = Backup::at(&backup)?.restore(&data, Restoring { as_of, is_rehearsal: rehearsal }).await?;
    for service in Service::ALL.into_iter().filter(|service| service.keeps_record()) {
        if restored.iter().all(|store| store.service != service) {
            output::warn(format_args!("the backup has no {service}. If that had another address, restore that too"));
        }
    }
    let stores = restored.iter().map(|Restored { service, name, folder, time }| {
        json!({"service": service.name(), "name": name, "folder": folder, "time": time.to_string()})
    });
    out.show(&json!({"stores": Vec::from_iter(stores)}), |_| {
        let advice = match as_of {
            _ if rehearsal => "Start the server on it with no --backup.",
            Some(_) => "Start the server on it with the same --backup, which then goes on from this earlier time.",
            None => "Start the server on it with the same --backup. It then takes over from any that still runs.",
        };
        restored.iter().map(line).chain([advice.into()]).collect()
    })
}

fn line(Restored { service, name, folder, time }: &Restored) -> String {
    let name = name.as_ref().map(|name| format!(" with --backup-name {name}")).unwrap_or_default();
    let time = time.strftime("%Y-%m-%d %H:%M:%S UTC");
    format!("Restored the {service}{name} into {}; its last change was at {time}", folder.display())
}
