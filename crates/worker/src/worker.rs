//! A service that holds replicas of the worlds, and plays its own phases when it is asked to.

use std::sync::Arc;

use daymarch_api::Failure;
use daymarch_api::internal::{CampaignRef, CommitReply, CommitRequest, Entry, EntryHeader, PhaseReply, PhaseRequest};
use daymarch_chassis::log::{Log, RemoteLog};
use daymarch_chassis::{Node, Service, Settings, Store, Target, blocking, metrics, telemetry};
use daymarch_convert::{orders, shown};
use daymarch_engine::mechanics::defeat::may_have_fallen;
use daymarch_engine::model::Answers;
use daymarch_engine::turn::Played;
use daymarch_engine::{Dice, Lens, Phase, World};
use daymarch_formats::wording::Worded;
use futures::future::BoxFuture;
use tokio::time::Instant;
use tonic::Status;

use crate::replica::Version;
use crate::{LogEntry, Replica, Retention};

pub struct Worker {
    pub node: Node,
    pub replica: Replica,
}

impl Worker {
    /// A worker that plays these phases, and reads the log from the map service.
    pub async fn start(
        service: Service,
        phases: &'static [Phase],
        retention: Retention,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let store = settings.open_store(service).await?;
        let node = Node::new(service, settings, Some(store.clone())).await?;
        let log = Arc::new(RemoteLog { bus: node.bus.clone(), peers: node.peers.clone() });
        Self::on(node, store, log, phases, retention).await
    }

    /// Likewise, on a node that is there already, and with any log.
    pub fn on(
        node: Node,
        store: Store,
        log: Arc<dyn Log>,
        phases: &'static [Phase],
        retention: Retention,
    ) -> BoxFuture<'static, anyhow::Result<Self>> {
        Box::pin(async move {
            let (service, replica) = (node.service, Replica::new(log.clone(), store, node.tasks.clone(), retention));
            let (peers, own) = (node.peers.clone(), node.instance.clone());
            let is_own = move |campaign: &CampaignRef| match Target::of(service, campaign) {
                Target::Any(_) => true,
                Target::Instance(_, instance) => instance == own,
                Target::Preferably(_, instance) if instance == own => true,
                target @ (Target::Preferably(..) | Target::Placed(..)) => peers.choose(target).as_ref() == Some(&own),
            };
            replica.follow(&node.bus, is_own).await?;
            // A campaign's log is with one map, but any replica of another service can play its phases.
            let targets = match service {
                Service::Map => vec![Target::Instance(service, &node.instance)],
                Service::Reporting => vec![Target::Preferably(service, &node.instance), Target::Any(service)],
                _ => vec![Target::Any(service)],
            };
            for target in targets {
                let (worlds, log) = (replica.clone(), log.clone());
                let played = move |request: PhaseRequest| {
                    let (worlds, log) = (worlds.clone(), log.clone());
                    async move {
                        let span =
                            tracing::info_span!("play", otel.name = format!("phase {}", request.phase), %service);
                        telemetry::traced(span, play(service, phases, worlds, log, request)).await
                    }
                };
                node.bus.serve(target, played).await?;
            }
            Ok(Self { node, replica })
        })
    }
}

async fn play(
    service: Service,
    phases: &[Phase],
    replica: Replica,
    log: Arc<dyn Log>,
    request: PhaseRequest,
) -> Result<PhaseReply, Status> {
    let phase = Phase::from_word(&request.phase).filter(|phase| phases.contains(phase));
    let phase = phase
        .ok_or_else(|| Failure::BadRequest.because(format_args!("{service} has no phase `{}`.", request.phase)))?;
    let (campaign, wants_rulings) = (request.campaign.clone().unwrap_or_default(), request.wants_rulings);
    let (start, before) = (Instant::now(), replica.take_draft(&campaign, request.parent).await?);
    let (world, entry, has_fallen) =
        match replica.phases().run(&campaign.id, move || outcome(phase, before, request)).await? {
            Outcome::Entry { world, entry, has_fallen } => (*world, entry, has_fallen),
            Outcome::Asked(questions) => return Ok(questions),
        };

    let body = entry.body.clone();
    let CommitReply { header, earlier_body } =
        log.commit(CommitRequest { campaign: Some(campaign.clone()), entry: Some(entry) }).await?;
    if let (Some(header), None) = (&header, &earlier_body) {
        replica.keep_draft(&campaign, header, world);
    }
    metrics::phase_played(service, phase.word(), start.elapsed());
    let mut reply = PhaseReply { entry: header, has_fallen, ..PhaseReply::default() };
    if wants_rulings {
        let committed = Entry { header: reply.entry.clone(), body: earlier_body.unwrap_or(body) };
        reply.rulings = blocking(|| LogEntry::try_from(committed)?.rulings()).await?;
    }
    Ok(reply)
}

enum Outcome {
    Entry { world: Box<World>, entry: Entry, has_fallen: bool },
    Asked(PhaseReply),
}

fn outcome(phase: Phase, before: Version, request: PhaseRequest) -> Result<Outcome, Status> {
    let seed = request.seed.as_ref().try_into().map_err(|_| Failure::BadRequest.because("A seed has 32 bytes."))?;
    let (table_above, put_off) = (request.table_above.map(Into::into), request.put_off_battles);
    let answers = Answers { given: request.answers, defaults: false, table_above, put_off };
    let (parent_digest, before) = (before.digest.clone(), before.into_world());
    let earlier = request.wants_rulings.then(|| before.clone());
    let Played { world, events, verdicts, rolls, then, questions } =
        phase.play(before, &orders::decode(request.commands)?, Dice::from_key(seed), &answers);
    if !questions.is_empty() {
        let objections =
            questions.iter().filter_map(|asked| Some((asked.id.clone(), asked.objection.as_ref()?.words()))).collect();
        let copies = questions.iter().flat_map(|asked| shown::copies(&world, asked)).collect();
        let questions = questions.iter().map(|asked| shown::question(Lens::truth(&world), asked)).collect();
        return Ok(Outcome::Asked(PhaseReply { questions, objections, copies, ..PhaseReply::default() }));
    }
    let header = EntryHeader {
        parent: request.parent,
        parent_digest,
        basis: request.basis,
        key: request.key,
        phase: request.phase,
        publishes: request.ends_job && then.is_none(),
        then: then.map(|phase| phase.word().into()).unwrap_or_default(),
        hash: if phase == Phase::Close { world.hash() } else { String::new() },
        ..EntryHeader::default()
    };
    let has_fallen = earlier.is_some_and(|earlier| may_have_fallen(&earlier, &events, &world));
    let entry = Entry { header: Some(header), body: LogEntry::body(events, verdicts, rolls) };
    Ok(Outcome::Entry { world: Box::new(world), entry, has_fallen })
}
