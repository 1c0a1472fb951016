//! Spreading a campaign's queries over as many replicas as it keeps busy.
//!
//! Each replica that is asked about a campaign holds its world in memory. So its queries go to the first in its
//! [ranking](Target::Placed), and to the next ones too only while it has both several calls in flight and a large share
//! of all calls. Many busy campaigns already keep all replicas busy with one each.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use daymarch_chassis::grpc::Link;
use daymarch_chassis::{Peers, Target};
use parking_lot::Mutex;
use tonic::Status;

/// Loads are averaged once in each period, which counts as much as all before it.
const PERIOD: Duration = Duration::from_millis(500);
/// A campaign gets so many times its share of the replicas, so that chance leaves none of them idle.
const MARGIN: f64 = 8.0;
/// A campaign with fewer calls in flight, on average, is forgotten.
const NEGLIGIBLE: f64 = 0.01;

#[derive(Clone)]
pub struct Spread {
    peers: Peers,
    loads: Arc<Mutex<Loads>>,
}

struct Loads {
    period_start: Instant,
    by_campaign: HashMap<String, Load>,
    /// The sum of the averages.
    total: f64,
    /// The calls in flight, by replica.
    in_flight: HashMap<String, usize>,
}

#[derive(Default)]
struct Load {
    /// Of the calls in flight.
    average: f64,
    /// The time of the calls that have ended in this period.
    spent: Duration,
}

/// A call to a replica, until it is dropped.
pub struct InFlight<'s> {
    loads: &'s Mutex<Loads>,
    campaign: &'s str,
    replica: String,
    start: Instant,
}

impl Spread {
    pub fn new(peers: Peers) -> Self {
        Self { peers, loads: Arc::new(Loads::new(Instant::now()).into()) }
    }

    /// Like [`Peers::find`]. Of a campaign's replicas it takes the one with the fewest calls in flight.
    pub async fn find<'s>(&'s self, target: Target<'s>) -> Result<(String, Link, Option<InFlight<'s>>), Status> {
        let Target::Placed(_, campaign) = target else {
            return self.peers.find(target).await.map(|(instance, link)| (instance, link, None));
        };
        let least_busy = |ranked: &[&str]| self.loads.lock().choose(campaign, ranked, Instant::now());
        let (replica, link) = self.peers.find_among(target, least_busy).await?;
        *self.loads.lock().in_flight.entry(replica.clone()).or_default() += 1;
        Ok((replica.clone(), link, Some(InFlight { loads: &self.loads, campaign, replica, start: Instant::now() })))
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let mut loads = self.loads.lock();
        loads.in_flight.entry(std::mem::take(&mut self.replica)).and_modify(|calls| *calls -= 1);
        loads.book(self.campaign, self.start.elapsed());
    }
}

impl Loads {
    fn new(now: Instant) -> Self {
        Self { period_start: now, by_campaign: HashMap::new(), total: 0.0, in_flight: HashMap::new() }
    }

    /// One slow call must not count as several at once.
    fn book(&mut self, campaign: &str, took: Duration) {
        self.by_campaign.entry(campaign.into()).or_default().spent += took.min(PERIOD);
    }

    fn choose(&mut self, campaign: &str, ranked: &[&str], now: Instant) -> usize {
        self.average(now);
        let calls = |rank: &usize| self.in_flight.get(ranked[*rank]).copied().unwrap_or(0);
        (0..self.width(campaign, ranked.len())).min_by_key(calls).unwrap_or(0)
    }

    /// How many of the replicas a campaign may use.
    fn width(&self, campaign: &str, replicas: usize) -> usize {
        let Some(load) = self.by_campaign.get(campaign).filter(|load| load.average > 1.0) else { return 1 };
        let by_share = MARGIN * replicas as f64 * load.average / self.total;
        (load.average.min(by_share).round() as usize).clamp(1, replicas)
    }

    fn average(&mut self, now: Instant) {
        let passed = now.duration_since(self.period_start);
        if passed < PERIOD {
            return;
        }
        let kept = 0.5f64.powf(passed.div_duration_f64(PERIOD));
        self.by_campaign.retain(|_, Load { average, spent }| {
            *average = kept * *average + (1.0 - kept) * std::mem::take(spent).div_duration_f64(passed);
            *average >= NEGLIGIBLE
        });
        self.in_flight.retain(|_, calls| *calls > 0);
        (self.period_start, self.total) = (now, self.by_campaign.values().map(|load| load.average).sum());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The replicas, out of four, of the first of some campaigns that have each had so many calls in flight for a while.
    fn width(loads: &mut Loads, in_flight: &[usize]) -> usize {
        for _ in 0..10 {
            for (campaign, calls) in in_flight.iter().enumerate() {
                (0..*calls).for_each(|_| loads.book(&campaign.to_string(), PERIOD));
            }
            loads.average(loads.period_start + PERIOD);
        }
        loads.width("0", 4)
    }

    #[test]
    fn a_campaign_has_more_replicas_only_while_it_has_calls_for_them_and_much_of_the_load() {
        let loads = &mut Loads::new(Instant::now());
        assert_eq!([1, 2, 64, 0].map(|calls| width(loads, &[calls])), [1, 2, 4, 1]);
        assert_eq!(width(loads, &[64; 200]), 1);
        assert_eq!(width(loads, &[&[64][..], &[1; 199]].concat()), 4);
    }

    #[test]
    fn a_call_goes_to_the_least_busy_of_its_campaigns_replicas() {
        let loads = &mut Loads::new(Instant::now());
        width(loads, &[2]);
        loads.in_flight.extend([("a".into(), 2), ("b".into(), 1)]);
        assert_eq!(["0", "quiet"].map(|campaign| loads.choose(campaign, &["a", "b", "c"], loads.period_start)), [1, 0]);
    }
}
