//! Reliable calls over an unreliable bus: signed envelopes, heartbeats, retries and large payloads.

mod generations;
mod large_payloads;
mod messages;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::internal::Envelope;
use daymarch_api::internal::envelope::{self, Content};
use daymarch_api::{Failure, cannot_store, has_moved};
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt, future};
use parking_lot::Mutex;
use prost::Message;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Code, Status};

pub(crate) use self::generations::Generations;
pub(crate) use self::large_payloads::LargePayloads;
use self::large_payloads::Lease;
use self::messages::Announcement;
pub use self::messages::Call;
use super::Bus;
use crate::{ClusterSecret, Peers, Service, Target, Tasks, random_id, telemetry};

/// A larger body stays with its sender, and is fetched from there.
const LARGEST_BODY: usize = 256 << 10;
/// How long a large reply waits to be fetched.
const LARGE_REPLY_LIFE: Duration = Duration::from_secs(10);

/// How long a caller goes on asking while nobody answers. Work in progress is always waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// Gives up after a while, since a client is waiting.
    Limited,
    /// Never gives up, since what was recorded must be finished.
    Endless,
}

impl Retry {
    /// Whether to ask again after this error. A store that takes nothing ends the call, so that somebody hears of it.
    fn retries(self, error: &Status) -> bool {
        let is_unavailable = error.code() == Code::Unavailable && !has_moved(error) && !cannot_store(error);
        is_unavailable || self == Self::Endless && Failure::Overloaded.is(error)
    }
}

/// An encoded message, with its lease if it is large.
type Packed = (Content, Option<Lease>);
/// A handler without its types, so that what is common to all calls is compiled once.
type Handler = Arc<dyn Fn(Bytes) -> BoxFuture<'static, Result<Packed, Status>> + Send + Sync>;

#[derive(Clone)]
pub struct BusClient(Arc<Shared>);

struct Shared {
    service: Service,
    generations: Generations,
    peers: Peers,
    transport: Arc<dyn Bus>,
    secret: ClusterSecret,
    tasks: Tasks,
    large_payloads: LargePayloads,
    /// Where this node's large payloads are fetched.
    address: String,
    inbox: String,
    last_call: AtomicU64,
    waiting: Mutex<HashMap<u64, mpsc::UnboundedSender<Option<Content>>>>,
}

/// Forgets a call when its caller is done with it, or gives up.
struct Waiting<'c>(&'c Shared, u64);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

impl BusClient {
    pub(crate) async fn open(
        service: Service,
        generations: Generations,
        address: &str,
        transport: Arc<dyn Bus>,
        secret: &ClusterSecret,
        tasks: &Tasks,
        peers: &Peers,
    ) -> anyhow::Result<Self> {
        let bus = Self(Arc::new(Shared {
            service,
            generations,
            peers: peers.clone(),
            transport,
            secret: secret.clone(),
            tasks: tasks.clone(),
            large_payloads: LargePayloads::default(),
            address: address.to_owned(),
            inbox: secret.subject(format_args!("inbox.{}", random_id())),
            last_call: AtomicU64::new(0),
            waiting: Mutex::default(),
        }));
        let (answers, shared) = (bus.receive(bus.0.inbox.clone(), None).await?, bus.0.clone());
        tasks.spawn(answers.for_each(move |answer| {
            if let Some(caller) = shared.waiting.lock().get(&answer.call) {
                _ = caller.send(answer.content);
            }
            future::ready(())
        }));
        Ok(bus)
    }

    pub(crate) fn large_payloads(&self) -> LargePayloads {
        self.0.large_payloads.clone()
    }

    pub async fn announce<A: Announcement>(&self, announcement: &A) {
        let content = Some(Content::Body(announcement.encode_to_vec().into()));
        self.send(&self.0.secret.subject(A::SUBJECT), &Envelope { content, ..Envelope::default() }).await;
    }

    pub async fn listen<A: Announcement>(&self) -> anyhow::Result<BoxStream<'static, A>> {
        let envelopes = self.receive(self.0.secret.subject(A::SUBJECT), None).await?;
        let read = |envelope: Envelope| match envelope.content {
            Some(Content::Body(body)) => A::decode(body).ok(),
            _ => None,
        };
        Ok(envelopes.filter_map(move |envelope| future::ready(read(envelope))).boxed())
    }

    /// Asks until there is an answer. A retry follows silence, not elapsed time.
    pub async fn call<C: Call>(&self, target: Target<'_>, request: C, retry: Retry) -> Result<C::Reply, Status> {
        let span = telemetry::client_span(self.0.service, target.service(), C::SUBJECT);
        let asking = async {
            let (content, _lease) = self.pack(request);
            daymarch_api::decode(self.ask(C::SUBJECT, target, content, retry).await?)
        };
        self.0.tasks.unless_stopping(telemetry::traced(span, asking)).await
    }

    fn ask<'a>(
        &'a self,
        kind: &'static str,
        mut target: Target<'a>,
        content: Content,
        retry: Retry,
    ) -> BoxFuture<'a, Result<Bytes, Status>> {
        Box::pin(async move {
            let (shared, service) = (&*self.0, target.service());
            let (call, (sender, mut answers)) =
                (shared.last_call.fetch_add(1, Ordering::Relaxed), mpsc::unbounded_channel());
            shared.waiting.lock().insert(call, sender);
            let _waiting = Waiting(shared, call);
            let envelope = Envelope {
                trace: telemetry::context(),
                inbox: shared.inbox.clone(),
                call,
                content: Some(content),
                ..Envelope::default()
            };

            let mut deadline = None;
            loop {
                let replica = if target.is_for_replicas() { shared.peers.choose(target) } else { None };
                let subject = replica
                    .as_ref()
                    .map_or_else(|| self.subject(kind, target), |id| self.replica_subject(kind, service, id));
                self.send(&subject, &envelope).await;
                match self.answer(&mut answers).await {
                    Some(Err(error)) if retry.retries(&error) => sleep(shared.peers.timing.heartbeat).await,
                    Some(answer) => return answer,
                    None => {}
                }
                replica.into_iter().for_each(|failed| shared.peers.suspect(service, failed));
                if let Target::Preferably(..) = target {
                    target = Target::Any(service);
                }
                let deadline = *deadline.get_or_insert_with(|| {
                    tracing::warn!(%service, call = kind, "no answer yet; asking again");
                    Instant::now() + shared.peers.timing.give_up_after
                });
                if retry == Retry::Limited && Instant::now() > deadline {
                    return Err(
                        Failure::Unavailable.because(format_args!("The {service} service does not answer. Try again."))
                    );
                }
            }
        })
    }

    /// The next answer, or nothing after a silence.
    async fn answer(&self, answers: &mut mpsc::UnboundedReceiver<Option<Content>>) -> Option<Result<Bytes, Status>> {
        loop {
            if let Some(content) = timeout(self.0.peers.timing.retry_after, answers.recv()).await.ok()?? {
                return Some(self.unpack(content).await);
            }
        }
    }

    /// Serves a kind of call from now on, each in a task of its own. A node that is leaving takes no
    /// more of those that any instance can serve, and finishes the ones that it has.
    pub async fn serve<C, F>(
        &self,
        target: Target<'_>,
        handler: impl Fn(C) -> F + Send + Sync + 'static,
    ) -> anyhow::Result<()>
    where
        C: Call,
        F: Future<Output = Result<C::Reply, Status>> + Send + 'static,
    {
        let bus = self.clone();
        let handler = move |body| {
            let (bus, reply) = (bus.clone(), daymarch_api::decode(body).map(&handler));
            async move { bus.pack_reply(reply?.await?).await }.boxed()
        };
        self.serve_encoded(C::SUBJECT, target, Arc::new(handler)).await
    }

    fn serve_encoded<'a>(
        &'a self,
        kind: &'static str,
        target: Target<'a>,
        handler: Handler,
    ) -> BoxFuture<'a, anyhow::Result<()>> {
        Box::pin(async move {
            let requests = match target {
                Target::Any(service) => {
                    let grouped = self.receive(self.subject(kind, target), Some(service.name())).await?;
                    let own =
                        self.receive(self.replica_subject(kind, service, &self.0.generations.instance), None).await?;
                    futures::stream::select(grouped, own).boxed()
                }
                _ => self.receive(self.subject(kind, target), None).await?,
            };
            let bus = self.clone();
            let is_shared = !matches!(target, Target::Instance(..));
            let requests = if is_shared { requests.take_until(self.0.tasks.leaving()).boxed() } else { requests };
            self.0.tasks.spawn(requests.for_each(move |request| {
                let (service, handler, client) = (bus.0.service, handler.clone(), bus.clone());
                let span = telemetry::server_span(service, kind, &request.trace);
                let in_flight = is_shared.then(|| bus.0.tasks.in_flight());
                bus.0.tasks.spawn(async move {
                    let Envelope { inbox, call, content: Some(content), .. } = request else { return };
                    let work = async { handler(client.unpack(content).await?).await };
                    let lease = client.reply_to(&inbox, call, telemetry::served(span, work)).await;
                    drop(in_flight);
                    if lease.is_some() {
                        sleep(LARGE_REPLY_LIFE).await;
                    }
                });
                future::ready(())
            }));
            Ok(())
        })
    }

    /// Like [`serve`](Self::serve), for a handler that takes its own copy of some state.
    pub async fn serve_with<S, C, F>(&self, target: Target<'_>, state: &S, handler: fn(S, C) -> F) -> anyhow::Result<()>
    where
        S: Clone + Send + Sync + 'static,
        C: Call,
        F: Future<Output = Result<C::Reply, Status>> + Send + 'static,
    {
        let state = state.clone();
        self.serve(target, move |request| handler(state.clone(), request)).await
    }

    /// Sends heartbeats and then the reply, and gives its lease if it is large.
    async fn reply_to(
        &self,
        inbox: &str,
        call: u64,
        work: impl Future<Output = Result<Packed, Status>>,
    ) -> Option<Lease> {
        let mut work = std::pin::pin!(work);
        let result = loop {
            match timeout(self.0.peers.timing.heartbeat, &mut work).await {
                Ok(result) => break result,
                Err(_) => self.send(inbox, &Envelope { call, ..Envelope::default() }).await,
            }
        };
        let (content, lease) = result.unwrap_or_else(|error: Status| {
            let (code, details) = (error.code().into(), Bytes::copy_from_slice(error.details()));
            (Content::Failure(envelope::Failure { code, message: error.message().into(), details }), None)
        });
        self.send(inbox, &Envelope { call, content: Some(content), ..Envelope::default() }).await;
        lease
    }

    fn subject(&self, kind: &str, target: Target<'_>) -> String {
        match target {
            Target::Any(service) | Target::Placed(service, _) => {
                self.0.secret.subject(format_args!("{service}.{kind}"))
            }
            Target::Instance(service, id) | Target::Preferably(service, id) => {
                self.0.secret.subject(format_args!("{service}.{id}.{kind}"))
            }
        }
    }

    /// The subject of a replica that the caller has picked, for a call that any could serve.
    ///
    /// The queue group is only for a caller that knows of none. A NATS cluster goes on giving a share of a group's
    /// messages to a server that has hung, for a minute or more after all of its clients have left it.
    fn replica_subject(&self, kind: &str, service: Service, instance: &str) -> String {
        self.0.secret.subject(format_args!("{service}.replica.{instance}.{kind}"))
    }

    async fn pack_reply(self, reply: impl Message + 'static) -> Result<Packed, Status> {
        if reply.encoded_len() <= LARGEST_BODY {
            return Ok(self.pack(reply));
        }
        // Encoding gigabytes takes longer than a caller waits for a heartbeat.
        crate::blocking(move || Ok(self.pack(reply))).await
    }

    fn pack(&self, message: impl Message) -> Packed {
        let body = Bytes::from(message.encode_to_vec());
        if body.len() <= LARGEST_BODY {
            return (Content::Body(body), None);
        }
        let lease = self.0.large_payloads.put(body);
        (Content::Parcel(envelope::Parcel { address: self.0.address.clone(), id: lease.id.clone() }), Some(lease))
    }

    async fn unpack(&self, content: Content) -> Result<Bytes, Status> {
        match content {
            Content::Body(body) => Ok(body),
            Content::Parcel(at) => large_payloads::fetch(self.0.peers.links.to(&at.address)?, at.id).await,
            Content::Failure(failure) => {
                Err(Status::with_details(failure.code.into(), failure.message, failure.details))
            }
        }
    }

    /// A message that cannot be sent is lost like any other.
    async fn send(&self, subject: &str, envelope: &Envelope) {
        // Messages that are joined are read as one.
        let encoded = [envelope.encode_to_vec(), self.0.generations.stamp().encode_to_vec()].concat();
        let signed = [self.0.secret.sign(subject, &encoded).as_bytes(), encoded.as_slice()].concat();
        if let Err(error) = self.0.transport.publish(subject, signed.into()).await {
            tracing::warn!(%error, "a message was not sent");
        }
    }

    async fn receive(&self, subject: String, group: Option<&str>) -> anyhow::Result<BoxStream<'static, Envelope>> {
        let (messages, shared) = (self.0.transport.subscribe(&subject, group).await?, self.0.clone());
        let open = move |message: Bytes| {
            let Shared { secret, generations, .. } = &*shared;
            let signed =
                message.split_first_chunk().is_some_and(|(signature, rest)| secret.sign(&subject, rest) == *signature);
            if !signed {
                tracing::warn!(subject, "a message without the cluster's signature was refused");
                return None;
            }
            Envelope::decode(message.slice(blake3::OUT_LEN..)).ok().filter(|envelope| generations.admit(envelope))
        };
        Ok(messages.filter_map(move |message| future::ready(open(message))).boxed())
    }
}
