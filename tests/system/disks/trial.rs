//! One turn, played again and again from the same stores, each time with a fault at another point.

use std::time::Duration;

use daymarch_api::v1::feed_item::News;
use daymarch_chassis::{Service, Timing};
use futures::{StreamExt, future, stream};
use tonic::{Code, Status};

use crate::rig::{Api, CROSSING, CROSSING_ORDERS, Embedded, FaultyDisk, Operation, PLAINS, Shell, eventually};

pub const RECORDS: [Service; 2] = [Service::Orchestrator, Service::Map];
pub const DERIVED: [Service; 4] = [Service::Movement, Service::Transport, Service::Combat, Service::Reporting];

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A seat's orders.
    Submit(usize, &'static str),
    Resolve,
}

/// A new campaign's stores, and what is to be done in its first turn.
pub struct Plan {
    steps: Vec<Step>,
    /// How many of the steps may meet the fault.
    exposed: usize,
    files: Vec<(String, Vec<u8>)>,
    seats: Vec<String>,
    hash: String,
}

impl Plan {
    /// Two factions' orders, and the end of the turn.
    pub async fn sealed() -> Self {
        let (red, blue) = ("faction red\n1 3 2 3 2\n2 3", "faction blue\n77 1");
        Self::new(PLAINS, vec![Step::Submit(0, red), Step::Submit(1, blue), Step::Resolve], 3).await
    }

    /// A march by directions, which would go further if it counted twice, and a landing.
    pub async fn live() -> Self {
        Self::new(CROSSING, vec![Step::Submit(0, CROSSING_ORDERS), Step::Resolve], 1).await
    }

    async fn new(scenario: &str, steps: Vec<Step>, exposed: usize) -> Self {
        let shell = Shell::new();
        shell.write("c.toml", scenario);
        for step in &steps {
            if let Step::Submit(seat, orders) = step {
                shell.write(&format!("turn/{seat}"), orders);
            }
        }
        let hash = shell.run("resolve c.toml --orders turn --json").json(0)["hash"].as_str().unwrap().into();

        let mut services = Embedded::start().await;
        let seats = services.host().create(scenario).await.unwrap().0;
        services.host().with(&seats[0]).feed(0).await.unwrap();
        for service in Service::ALL {
            services.stop(service).await;
        }
        let files = std::fs::read_dir(&services.settings.data).unwrap().map(Result::unwrap);
        let files = files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()));
        Self { steps, exposed, files: files.collect(), seats, hash }
    }

    pub async fn begin(&self) -> Trial<'_> {
        let (disk, millis) = (FaultyDisk::default(), Duration::from_millis);
        let services = Embedded::adjusted(|settings| {
            self.files.iter().for_each(|(name, content)| std::fs::write(settings.data.join(name), content).unwrap());
            settings.disk = disk.disk();
            settings.timing = Timing { heartbeat: millis(50), retry_after: millis(500), ..Timing::default() };
        });
        Trial { plan: self, services: services.await, disk, acknowledged: 0 }
    }
}

pub struct Trial<'p> {
    plan: &'p Plan,
    pub services: Embedded,
    pub disk: FaultyDisk,
    /// How many of the steps have been.
    pub acknowledged: usize,
}

impl Trial<'_> {
    pub fn seat(&self, seat: usize) -> Api {
        self.services.host().with(&self.plan.seats[seat])
    }

    pub async fn send(&self, step: Step) -> Result<(), Status> {
        match step {
            Step::Submit(seat, orders) => self.seat(seat).submit(orders).await.map(drop),
            Step::Resolve => self.services.host().resolve(1).await.map(drop),
        }
    }

    /// Goes on with the steps that may meet the fault, until one fails.
    pub async fn play(&mut self) -> Result<(), Status> {
        while self.acknowledged < self.plan.exposed {
            self.send(self.plan.steps[self.acknowledged]).await?;
            self.acknowledged += 1;
        }
        Ok(())
    }

    /// Sends each step that has not been acknowledged, and no other, until it is.
    pub async fn finish_turn(&mut self, label: &str) {
        for step in &self.plan.steps[self.acknowledged..] {
            insist(label, async || self.send(*step).await).await;
        }
        self.acknowledged = self.plan.steps.len();
    }

    pub async fn restart(&mut self, hit: &[Service]) {
        for service in hit {
            self.services.stop(*service).await;
        }
        self.disk.mend();
        for service in hit {
            self.services.resume(*service).await;
        }
    }

    /// Asserts that the turn has the offline hash by both records, and that each order has one verdict.
    pub async fn check(&self, label: &str) {
        let host = self.services.host();
        let status = insist(label, async || host.status().await).await;
        assert_eq!((status.turn, &status.hash), (2, &self.plan.hash), "{label}");
        assert!(insist(label, async || host.verify().await).await.verified, "{label}");
        for step in &self.plan.steps {
            let Step::Submit(seat, orders) = *step else { continue };
            let feed = insist(label, async || self.seat(seat).feed(0).await).await;
            let verdicts = feed.iter().filter(|item| matches!(item.news, Some(News::Order(_))));
            assert_eq!(verdicts.count(), orders.lines().count() - 1, "{label}");
        }
    }
}

/// Makes a call again, as a client would, for as long as the server says to.
pub async fn insist<T>(label: &str, call: impl AsyncFn() -> Result<T, Status>) -> T {
    let attempt = async || match call().await {
        Err(error) if error.code() == Code::Unavailable => None,
        outcome => Some(outcome.unwrap_or_else(|error| panic!("{label}: {error:?}"))),
    };
    eventually(label, attempt).await
}

/// Picks a store's operation of this number, counted from 0.
pub fn nth(store: Service, number: u64) -> impl FnMut(Service, Operation) -> bool {
    let mut numbers = 0..;
    move |service, _| service == store && numbers.next() == Some(number)
}

/// Tries each point, until one lies beyond the last operation. Gives the operations that were struck.
pub async fn at_every_point(trial: impl AsyncFn(u64) -> Option<Operation>) -> Vec<Operation> {
    let is_over = std::cell::Cell::new(false);
    let points = stream::iter(0..).take_while(|_| future::ready(!is_over.get()));
    let trials =
        points.map(|point| trial(point)).buffered(3).inspect(|struck| is_over.set(is_over.get() || struck.is_none()));
    trials.filter_map(future::ready).collect().await
}

/// Prints how many of each kind there were, and asserts that they came to some commits.
pub fn tally(what: &str, struck: &[Operation], commits: usize) {
    let count = |kind| struck.iter().filter(|operation| **operation == kind).count();
    let [writes, resizes, syncs] = [Operation::Write, Operation::Resize, Operation::Sync].map(count);
    println!("{what}: {writes} writes, {resizes} resizes, {syncs} syncs");
    assert!(syncs >= commits && writes > syncs, "{what}: too little was tried");
}
