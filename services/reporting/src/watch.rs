//! Watching: a stream of what changes for the caller after a cursor.
//!
//! An update is worked out when the client is ready for it, so a slow one gets fewer and larger
//! updates, and nothing queues up for it.

use std::sync::Arc;

use daymarch_api::internal::{CampaignRef, ReportContextReply};
use daymarch_api::v1::{FeedItem, Stale, WatchResponse};
use daymarch_chassis::grpc::{Pieces, in_charged_pieces};
use daymarch_chassis::{Caller, Memory, Tasks, blocking};
use daymarch_convert::shown;
use daymarch_engine::World;
use daymarch_engine::state::Changes;
use daymarch_worker::{CallerExt, Replica};
use futures::{StreamExt, TryStreamExt, stream};
use tonic::Status;

use crate::audience::{Audiences, Member};
use crate::context::Contexts;
use crate::cursor::Cursors;
use crate::delta;

pub struct Watcher {
    replica: Replica,
    contexts: Contexts,
    caller: Caller,
    campaign: CampaignRef,
    member: Arc<Member>,
    /// The last that was sent.
    context: ReportContextReply,
    cursor: String,
    /// A world that looks to the caller as the one at the cursor does, and the log's run then.
    seen: Option<(World, u32)>,
}

/// What the read model holds beyond a cursor.
struct Ahead {
    /// The entry at the cursor's mark.
    from: u64,
    world: World,
    run: u32,
    items: Vec<FeedItem>,
    cursor: String,
}

impl Watcher {
    pub fn new(
        replica: Replica,
        contexts: Contexts,
        audiences: &Audiences,
        caller: Caller,
        cursor: String,
    ) -> Result<Self, Status> {
        let (campaign, member) = (caller.campaign()?.clone(), audiences.join(&caller)?);
        Ok(Self {
            replica,
            contexts,
            caller,
            campaign,
            member,
            context: ReportContextReply::default(),
            cursor,
            seen: None,
        })
    }

    /// The first update is made before the call is answered, so that its errors are the call's.
    pub async fn stream(mut self, tasks: Tasks, memory: Memory) -> Result<Pieces<WatchResponse>, Status> {
        let (first, caller) = (self.update_with_context().await?, self.caller.clone());
        let rest = stream::try_unfold((self, first.stale()), move |(mut watcher, stale)| {
            let tasks = tasks.clone();
            async move {
                if stale != Stale::Unspecified {
                    return Ok(None);
                }
                let update = tasks.unless_stopping(watcher.next()).await?;
                let stale = update.stale();
                Ok::<_, Status>(Some((update, (watcher, stale))))
            }
        });
        let updates = stream::iter([Ok(first)]).chain(rest);
        let pieces = updates.and_then(move |update| {
            let (memory, caller) = (memory.clone(), caller.clone());
            blocking(move || in_charged_pieces(update, &memory, &caller))
        });
        Ok(pieces.try_flatten().boxed())
    }

    /// Waits until there is something to tell. An empty update would betray a hidden move.
    async fn next(&mut self) -> Result<WatchResponse, Status> {
        let told = self.cursor.clone();
        loop {
            let update = tokio::select! {
                () = self.member.mark.outdated() => self.update().await?,
                () = self.member.context.outdated() => self.update_with_context().await?,
            };
            if update.cursor != told || update.status.is_some() {
                return Ok(update);
            }
        }
    }

    /// The orchestrator is asked first, so that the world is never behind the status.
    async fn update_with_context(&mut self) -> Result<WatchResponse, Status> {
        let ReportContextReply { status, questions, messages, head, agreement, version, .. } =
            self.contexts.ask_to_watch(&self.caller).await?;
        self.member.context.set(version);
        (self.caller.0.head, self.campaign.agreement) = (head, agreement);
        let (update, context) =
            (self.update().await?, ReportContextReply { status, questions, messages, ..Default::default() });
        if context == self.context || update.stale() != Stale::Unspecified {
            return Ok(update);
        }
        self.context = context.clone();
        Ok(WatchResponse { status: context.status, questions: context.questions, messages: context.messages, ..update })
    }

    async fn update(&mut self) -> Result<WatchResponse, Status> {
        let Ahead { from, world, run, items, cursor } = match self.look_ahead().await? {
            Ok(ahead) => ahead,
            Err(stale) => return Ok(WatchResponse { stale: stale.into(), ..WatchResponse::default() }),
        };
        // After a re-run the world that was seen may be on the other branch, even if the mark is not.
        let seen = self.seen.replace((world.clone(), run)).filter(|(_, seen_run)| *seen_run == run);
        let (turn, seasons) = (world.turn(), shown::tags(world.rules(), world.seasons()));
        let mut update = WatchResponse::default();
        if cursor != self.cursor {
            let before = match seen {
                Some((before, _)) => before,
                None => self.replica.resumed_at(&self.campaign, from).await?,
            };
            let caller = self.caller.clone();
            let compare = move || Ok(delta::of(&Changes::between(&before, &world), caller.lens(&before)?.faction()));
            update = self.replica.reads().run(&self.campaign.id, compare).await?;
        }
        self.cursor.clone_from(&cursor);
        Ok(WatchResponse { turn, seasons, items, cursor, ..update })
    }

    async fn look_ahead(&self) -> Result<Result<Ahead, Stale>, Status> {
        let (cursors, cursor) = (Cursors::new(&self.campaign.id, &self.caller.0.faction), self.cursor.clone());
        let (first_turn, member) = (self.caller.0.opening_turn + 1, self.member.clone());
        let read = self.replica.read_model(&self.campaign, self.caller.0.head, move |rows, world| {
            let from = match cursors.find(rows, &cursor, first_turn)? {
                Ok(mark) => mark,
                Err(stale) => return Ok(Err(stale)),
            };
            let (feed, run) = (cursors.feed(), cursors.run(rows)?);
            let latest = feed.latest(rows)?;
            member.mark.set(latest);
            let items = feed.between(rows, from.items, latest.items)?;
            Ok(Ok(Ahead { from: from.sequence, world, run, items, cursor: cursors.at(latest) }))
        });
        read.await
    }
}
