//! One seed's steps, taken on two sets of instances while things go wrong.

use std::cell::Cell;
use std::fmt::Debug;
use std::time::Duration;

use daymarch_api::{Failure, reason_of};
use daymarch_chassis::{Service, Timing};
use daymarch_formats::games::GAMES;
use fastrand::Rng;
use futures::future::{OptionFuture, join_all};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tonic::{Code, Status};

use super::restores::Backup;
use super::steps::{Act, Step, audited};
use super::{Counts, bucket, oracle};
use crate::rig::{Api, Embedded, FaultyBucket, FaultyBus};

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

const TIMING: Timing =
    Timing { heartbeat: millis(15), retry_after: millis(40), give_up_after: millis(300), beacon: millis(250) };
/// A lost goodbye, or a late announcement, leaves the ghost of an instance until it has missed five beacons and the
/// next has swept it up.
const BEACONS_TO_FORGET: u32 = 7;
/// How long a call may go without an answer, with all of its attempts.
const HANG: Duration = Duration::from_secs(60);

/// Those of which there are two. They are the ones that a campaign moves between.
const KEEPERS: [Service; 3] = [Service::Orchestrator, Service::Map, Service::Reporting];

fn bump(count: &Cell<usize>) {
    count.set(count.get() + 1);
}

/// The host and the players.
#[derive(Default)]
struct Clients {
    /// Nothing while it is restarting.
    gateway: watch::Sender<Option<Api>>,
    /// From then on no error is excused.
    healed: Cell<bool>,
    errors: Cell<usize>,
    repeats: Cell<usize>,
    hang_ups: Cell<usize>,
}

/// How a client sends a call.
#[derive(Clone, Copy)]
enum Manner {
    Once,
    /// A second time after this long, whether or not the first has been answered.
    Twice(Duration),
    /// It gives up after this long, and then starts again.
    HangingUp(Duration),
}

impl Manner {
    fn draw(chance: &mut Rng) -> Self {
        match chance.u8(..10) {
            0 => Self::Twice(millis(chance.u64(..100))),
            1 => Self::HangingUp(millis(chance.u64(..30))),
            _ => Self::Once,
        }
    }
}

impl Clients {
    /// Makes a call until it is answered.
    async fn insist<T>(&self, what: impl Debug, call: impl AsyncFn(Api) -> Result<T, Status>) -> T {
        let mut last = None;
        let attempts = async {
            loop {
                let host = self.gateway.subscribe().wait_for(Option::is_some).await.unwrap().clone().unwrap();
                let error = match call(host).await {
                    Ok(answer) => return answer,
                    Err(error) => last.insert(error),
                };
                assert!(!self.healed.get(), "{what:?}, after the healing: {error:?}");
                assert!(error.code() == Code::Unavailable || reason_of(error).is_none(), "{what:?}: {error:?}");
                bump(&self.errors);
                sleep(TIMING.retry_after).await;
            }
        };
        let answer = timeout(HANG, attempts).await;
        answer.unwrap_or_else(|_| panic!("{what:?} is never answered. Its last error: {last:?}"))
    }

    async fn take(&self, id: usize, step: &Step, tokens: &[String], manner: Manner) {
        let send = || self.insist(step, async |host| step.take(id, &host, tokens).await);
        match manner {
            Manner::Once => send().await,
            Manner::Twice(later) => {
                bump(&self.repeats);
                tokio::join!(send(), async {
                    sleep(later).await;
                    send().await;
                });
            }
            Manner::HangingUp(after) => {
                if timeout(after, send()).await.is_err() {
                    bump(&self.hang_ups);
                    send().await;
                }
            }
        }
    }

    /// Just the instances that run are listed as running.
    async fn assert_no_ghosts(&self) {
        let instances = self.insist("the instances", async |host| host.instances().await).await;
        for service in Service::ALL {
            let running = instances.iter().filter(|one| one.service == service.name() && !one.address.is_empty());
            assert_eq!(running.count(), if KEEPERS.contains(&service) { 2 } else { 1 }, "{service}: {instances:?}");
        }
    }

    /// Of each kind of keeper, to the first or the second of those that run.
    async fn move_campaign(&self, after: Duration, picks: [usize; 3]) {
        let attempt = async |host: Api| {
            let instances = host.instances().await?;
            let ids = std::array::from_fn(|kind| {
                let running =
                    instances.iter().filter(|one| one.service == KEEPERS[kind].name() && !one.address.is_empty());
                running.cycle().nth(picks[kind]).map(|instance| instance.id.clone()).unwrap_or_default()
            });
            // The campaign's orchestrator may not have heard of an instance that the home one has.
            let unheard_of = |error: Status| match error.message().starts_with("No running") {
                true => Failure::Unavailable.because(error.message()),
                false => error,
            };
            match ids.iter().any(String::is_empty) {
                true => Err(Failure::Unavailable.because("Some kind of instance is not running.")),
                false => host.move_to(&ids).await.map_err(unheard_of).map(|moved| (moved, ids)),
            }
        };
        sleep(after).await;
        let (moved, ids) = self.insist("a move", attempt).await;
        assert_eq!([moved.orchestrator, moved.map, moved.reporting], ids);
    }
}

#[derive(Clone, Copy)]
struct Restart {
    after: Duration,
    set: usize,
    service: Service,
    away_for: Duration,
    loses_store: bool,
    /// For a store of record that is lost: whether the old instance runs on beside its successor.
    lingers: bool,
}

impl Restart {
    fn draw(chance: &mut Rng, has_backup: bool) -> Self {
        let instances = Service::ALL.map(|service| (0, service)).into_iter().chain(KEEPERS.map(|service| (1, service)));
        let (set, service) = chance.choice(Vec::from_iter(instances)).unwrap();
        let loses_store = service != Service::Gateway && (has_backup || !service.keeps_record()) && chance.bool();
        let lingers = loses_store && service.keeps_record() && chance.bool();
        // Some are away for longer than anybody waits.
        let away_for = if chance.u8(..4) == 0 { TIMING.give_up_after * 2 } else { Duration::ZERO };
        Self { after: millis(chance.u64(..40)), set, service, away_for, loses_store, lingers }
    }

    async fn befall(self, sets: &mut [Embedded; 2], clients: &Clients) {
        let (set, is_gateway) = (&mut sets[self.set], self.service == Service::Gateway);
        sleep(self.after).await;
        if self.lingers {
            let old = set.replace(self.service).await;
            old.displaced().await;
            return old.stop().await;
        }
        if is_gateway {
            clients.gateway.send_replace(None);
        }
        set.stop(self.service).await;
        if self.loses_store {
            if self.service.keeps_record() { set.lose_volume(self.service) } else { set.delete_store(self.service) }
        }
        sleep(self.away_for).await;
        set.insist_on(self.service).await;
        if is_gateway {
            clients.gateway.send_replace(Some(set.host()));
        }
    }
}

pub async fn play(seed: u64) -> Counts {
    let (game, mut chance) = (&GAMES[seed as usize % GAMES.len()], Rng::with_seed(seed));
    let plan = oracle::plan(game, seed, &mut chance);
    let bus = FaultyBus::new(chance.u64(..), chance.u8(3..=15));
    let (objects, has_backup) = (FaultyBucket::default(), seed % 2 == 1);
    // One seed in four goes back to a backup, and takes the steps since then again.
    let goes_back = chance.u8(..4) == 0;
    let mut backup = objects.backup();
    if !goes_back {
        // In real time, so that snapshots are taken and objects pruned within the seed.
        backup.keep = millis(300);
    }
    let home = Embedded::adjusted(|settings| {
        (settings.bus, settings.timing, settings.backup) = (bus.clone(), TIMING, has_backup.then_some(backup));
    });
    let home = home.await;
    let clients = Clients { gateway: watch::Sender::new(Some(home.host())), ..Clients::default() };
    let annex = home.annex().await;
    let (mut sets, mut restarts) = ([home, annex], Vec::new());
    objects.faults().chance = chance.fork();
    objects.faults().percent = chance.u8(1..=3);

    let create = clients.insist("the creation", async |host| host.create(&plan.scenario).await);
    restarts.extend((chance.u8(..4) == 0).then(|| Restart::draw(&mut chance, has_backup)));
    let restart = OptionFuture::from(restarts.first().map(|restart| restart.befall(&mut sets, &clients)));
    let tokens = tokio::join!(create, restart).0.0;

    // The bus heals somewhere in the last turn.
    let steps: Vec<_> = plan.turns.iter().flatten().collect();
    let healing = steps.len() - chance.usize(1..=plan.turns.last().unwrap().len());
    let backed_up = chance.usize(..healing.max(1));
    let mut restored = (healing > 0 && goes_back).then(|| chance.usize(backed_up + 1..=healing));
    let (mut copies, mut moment, mut refusals) = (None, None, 0);
    let mut ids = 0..steps.len() + plan.reckoning.len();
    while let Some(id) = ids.next() {
        if restored.is_some() && id == backed_up {
            match has_backup {
                true => moment = Some(bucket::quiet_moment().await),
                false => copies = Some(Backup::take(&mut sets).await),
            }
        }
        if restored.take_if(|at| *at == id).is_some() {
            if let Some(copies) = &copies {
                refusals += usize::from(copies.mix(&mut sets, &mut chance).await);
                copies.restore(&mut sets, &mut chance).await;
            }
            if let Some(moment) = moment {
                bucket::go_back_anywhere(&mut sets, moment, &mut chance).await;
                bucket::go_back(&mut sets, moment).await;
            }
            ids.start = backed_up;
            continue;
        }
        let step = steps.get(id).copied().unwrap_or_else(|| &plan.reckoning[id - steps.len()]);
        if id == healing {
            bus.heal().await;
            objects.faults().percent = 0;
            sleep(TIMING.beacon * BEACONS_TO_FORGET).await;
            clients.healed.set(true);
            clients.assert_no_ghosts().await;
        }
        let restart = (id < healing && chance.u8(..4) == 0).then(|| Restart::draw(&mut chance, has_backup));
        let moving = (id < steps.len() && chance.u8(..8) == 0)
            .then(|| clients.move_campaign(millis(chance.u64(..30)), KEEPERS.map(|_| chance.usize(..2))));
        restarts.extend(restart);
        tokio::join!(
            clients.take(id, step, &tokens, Manner::draw(&mut chance)),
            OptionFuture::from(moving),
            OptionFuture::from(restart.map(|restart| restart.befall(&mut sets, &clients))),
        );
    }
    let [moves] = clients.insist("the audit", async |host| audited(&host, ["move"]).await).await;
    let Clients { errors, repeats, hang_ups, gateway, .. } = clients;
    drop(gateway);
    join_all(sets.map(Embedded::finish)).await;

    let (faults, total) = (bus.faults(), |count: fn(&Act) -> usize| steps.iter().map(|step| count(&step.act)).sum());
    let is_takeover = |restart: &&Restart| restart.loses_store && restart.service.keeps_record();
    let bucket_faults = objects.faults();
    vec![
        (game.id, 1),
        ("turns", plan.turns.len()),
        ("orders", total(|act| if let Act::Submit { lines, .. } = act { lines.len() } else { 0 })),
        ("battles", plan.battles),
        ("answers of players", total(|act| matches!(act, Act::Answer { seat: Some(_), .. }).into())),
        ("answers of the game master", total(|act| matches!(act, Act::Answer { seat: None, .. }).into())),
        ("edits", total(|act| matches!(act, Act::Edit { .. }).into())),
        ("re-runs", total(|act| matches!(act, Act::Rerun { .. }).into())),
        ("moves between instances", moves),
        ("messages lost", faults.lost),
        ("messages doubled", faults.doubled),
        ("messages delayed", faults.delayed),
        ("messages reordered", faults.reordered),
        ("restarts", restarts.len()),
        ("restarts without the store", restarts.iter().filter(|restart| restart.loses_store).count()),
        ("of those, takeovers from the bucket", restarts.iter().filter(is_takeover).count()),
        ("of those, beside the old instance", restarts.iter().filter(|restart| restart.lingers).count()),
        ("writes that the bucket refused", bucket_faults.refused),
        ("writes that it stored, and did not answer", bucket_faults.unanswered),
        ("restores from the bucket, each after one to any moment", moment.iter().count()),
        ("restores of copies, each after one from mixed moments", copies.iter().count()),
        ("mixed records that were refused", refusals),
        ("calls that failed, and were sent again", errors.get()),
        ("calls sent twice", repeats.get()),
        ("calls given up, and sent again", hang_ups.get()),
    ]
}
