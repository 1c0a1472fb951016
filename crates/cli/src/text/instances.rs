//! The instances of the services, and the campaigns that they keep.

use daymarch_api::v1::list_instances_response::Instance;
use daymarch_api::v1::{ListInstancesResponse, MoveCampaignResponse};

use super::{counted, table};

/// More campaigns than this are only counted.
const MOST_NAMED: usize = 6;

pub fn instances(list: &ListInstancesResponse) -> Vec<String> {
    table(list.instances.iter().map(|Instance { service, id, address, home, campaigns }| {
        let service = if *home { format!("{service} (home)") } else { service.clone() };
        let address = if address.is_empty() { "not running".into() } else { address.clone() };
        let kept =
            if campaigns.len() > MOST_NAMED { counted(campaigns.len(), "campaign") } else { campaigns.join(" ") };
        [service, id.clone(), address, kept]
    }))
}

pub fn moved(
    name: &str,
    MoveCampaignResponse { orchestrator, map, reporting, moved }: &MoveCampaignResponse,
) -> Vec<String> {
    let heading = if *moved { format!("Moved {name} to:") } else { format!("{name} is there already:") };
    let instances = [("orchestrator", orchestrator), ("map", map), ("reporting", reporting)];
    [vec![heading], table(instances.map(|(service, id)| [service.into(), id.clone()]))].concat()
}
