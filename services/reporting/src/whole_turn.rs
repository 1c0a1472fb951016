//! A turn's news as the game master is told it: all that any faction learned, once.
//!
//! No feed holds it, which would double what every turn writes. It is read from the log when it is asked for.

use daymarch_api::v1::FeedItem;
use daymarch_api::v1::feed_item::News;
use daymarch_convert::{orders, shown};
use daymarch_engine::{Lens, World};
use daymarch_worker::LogEntry;
use tonic::Status;

/// Tells the news of some entries, which follow the world `before`.
pub fn news(before: &World, entries: &[LogEntry], mut take: impl FnMut(FeedItem)) -> Result<(), Status> {
    let (mut world, mut tell) = (before.clone(), |news| take(FeedItem { number: 0, news: Some(news) }));
    for entry in entries {
        orders::in_sequence(entry.rulings()?).into_iter().map(News::Order).for_each(&mut tell);
        entry.told_rolls(&world)?.into_iter().for_each(|(_, roll)| tell(News::Event(roll)));
        entry.replay(&mut world, |world, event| {
            shown::event(Lens::truth(world), event).into_iter().map(News::Event).for_each(&mut tell);
        })?;
    }
    shown::falls(before, &world).into_iter().map(News::Event).for_each(tell);
    Ok(())
}
