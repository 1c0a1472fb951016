//! What `watch` prints.

use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{FeedItem, GetSnapshotResponse, Stale, WatchResponse};

use super::{forces, verdicts};

pub fn snapshot(snapshot: &GetSnapshotResponse) -> Vec<String> {
    [vec![format!("Watching turn {}.", snapshot.turn)], items(&snapshot.items)].concat()
}

pub fn update(update: &WatchResponse) -> Vec<String> {
    let mut lines = items(&update.items);
    // Where there is news, it says what became of the units.
    if update.items.is_empty() {
        lines.extend(forces::units(&update.units));
        lines.extend(update.vanished_units.iter().map(|unit| format!("  {unit} is no longer to be seen.")));
    }
    if update.rules_revised {
        lines.push("The rules have been revised.".into());
    }
    match update.stale() {
        Stale::Unspecified => {}
        Stale::Rerun => lines.push("A turn has been played again: read its report afresh.".into()),
        Stale::Expired | Stale::Unknown => lines.push("Some news has been missed: the reports have it.".into()),
    }
    lines
}

fn items(items: &[FeedItem]) -> Vec<String> {
    let lines = items.iter().flat_map(|item| &item.news).flat_map(|news| match news {
        News::Order(verdict) => verdicts(std::slice::from_ref(verdict)),
        News::Event(event) => match &event.battle {
            Some(battle) => forces::battle(battle),
            None => vec![format!("  {}", event.message)],
        },
    });
    lines.collect()
}
