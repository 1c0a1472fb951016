//! The bus within one process.

use std::collections::HashMap;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::{Bus, LARGEST_MESSAGE, Subscription};

/// As on NATS, a subscriber that falls this far behind loses messages.
const BACKLOG: usize = 65_536;

#[derive(Default)]
pub struct LocalBus {
    subjects: Mutex<HashMap<String, Vec<Group>>>,
}

/// A plain subscriber is a group of one, with no name.
struct Group {
    name: Option<String>,
    members: Vec<mpsc::Sender<Bytes>>,
}

#[async_trait]
impl Bus for LocalBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        anyhow::ensure!(message.len() <= LARGEST_MESSAGE, "a message of {} bytes is too large", message.len());
        let mut subjects = self.subjects.lock();
        let Some(groups) = subjects.get_mut(subject) else { return Ok(()) };
        groups.retain_mut(|Group { members, .. }| {
            members.retain(|member| !member.is_closed());
            let Some(next) = members.first() else { return false };
            _ = next.try_send(message.clone());
            members.rotate_left(1);
            true
        });
        Ok(())
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        let (sender, mut receiver) = mpsc::channel(BACKLOG);
        let mut subjects = self.subjects.lock();
        let groups = subjects.entry(subject.to_owned()).or_default();
        match groups.iter_mut().find(|known| group.is_some() && known.name.as_deref() == group) {
            Some(known) => known.members.push(sender),
            None => groups.push(Group { name: group.map(Into::into), members: vec![sender] }),
        }
        Ok(futures::stream::poll_fn(move |context| receiver.poll_recv(context)).boxed())
    }

    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool> {
        let subjects = self.subjects.lock();
        Ok(subjects.get(subject).into_iter().flatten().flat_map(|group| &group.members).all(mpsc::Sender::is_closed))
    }
}
