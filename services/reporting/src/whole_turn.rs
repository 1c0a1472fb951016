//! A turn's news as the game master is told it: all that any faction learned, once.
//!
//! No feed holds it, which would double what every turn writes. It is read from the log when it is asked for.

use daymarch_api::v1::FeedItem;
use daymarch_api::v1::feed_item::News;
use daymarch_convert::{orders, shown};
use daymarch_engine::{Lens, World};
use daymarch_worker::LogEntry;
use tonic::Status;

/// The news of some entries, which follow the world `before`.
pub fn news(before: &World, entries: &[LogEntry]) -> Result<Vec<FeedItem>, Status> {
    let (mut world, mut news) = (before.clone(), Vec::new());
    for entry in entries {
        news.extend(orders::in_sequence(entry.rulings()?).into_iter().map(News::Order));
        news.extend(entry.told_rolls(&world)?.into_iter().map(|(_, roll)| News::Event(roll)));
        entry
            .replay(&mut world, |world, event| news.extend(shown::event(Lens::truth(world), event).map(News::Event)))?;
    }
    news.extend(shown::falls(before, &world).into_iter().map(News::Event));
    Ok(news.into_iter().map(|news| FeedItem { number: 0, news: Some(news) }).collect())
}
