//! How often a token may call, and an address that has no good token.
//!
//! A token that has been found good is judged by its own rate alone, so a flood from behind the same
//! proxy does not keep its holder out.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use daymarch_api::Failure;
use daymarch_chassis::Quotas;
use parking_lot::Mutex;
use tonic::{Code, Status};

/// The calls of this long may come all at once.
const BURST: Duration = Duration::from_secs(1);
/// Beyond so many tokens, or addresses, all are forgotten.
const MOST_KNOWN: usize = 200_000;

#[derive(Clone)]
pub struct Rates {
    tokens: Arc<Mutex<Meter<blake3::Hash>>>,
    addresses: Arc<Mutex<Meter<IpAddr>>>,
}

/// A call that has been let in. It counts against its address, unless its token turns out to be good.
pub struct Toll {
    rates: Rates,
    token: blake3::Hash,
    address: IpAddr,
    is_trusted: bool,
}

impl Rates {
    pub fn new(quotas: Quotas) -> Self {
        Self {
            tokens: Arc::new(Meter::new(quotas.rate).into()),
            addresses: Arc::new(Meter::new(quotas.anonymous_rate).into()),
        }
    }

    /// The hash of a token that has been found good.
    pub fn known(&self, token: &str) -> Option<blake3::Hash> {
        Some(blake3::hash(token.as_bytes())).filter(|token| self.tokens.lock().paid_off.contains_key(token))
    }

    pub fn admit(&self, token: &str, address: IpAddr) -> Result<Toll, Status> {
        let (token, address, now) = (blake3::hash(token.as_bytes()), subscriber(address), Instant::now());
        let mut tokens = self.tokens.lock();
        let is_trusted = tokens.paid_off.contains_key(&token);
        if is_trusted {
            tokens.check(&token, now, "with one token")?;
            tokens.charge(token, now);
        } else {
            self.addresses.lock().check(&address, now, "from one address without a good token")?;
        }
        Ok(Toll { rates: self.clone(), token, address, is_trusted })
    }
}

impl Toll {
    /// Learns from the check of the call's token.
    pub fn note<T>(&mut self, checked: &Result<T, Status>) {
        match checked {
            Ok(_) if !self.is_trusted => {
                self.rates.tokens.lock().charge(self.token, Instant::now());
                self.is_trusted = true;
            }
            Err(error) if self.is_trusted && error.code() == Code::Unauthenticated => {
                self.rates.tokens.lock().paid_off.remove(&self.token);
                self.is_trusted = false;
            }
            _ => {}
        }
    }
}

impl Drop for Toll {
    fn drop(&mut self) {
        if !self.is_trusted {
            self.rates.addresses.lock().charge(self.address, Instant::now());
        }
    }
}

/// Whoever has one address of IPv6 has its whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}

/// Each call costs its share of a second, and a caller may be [`BURST`] in debt.
struct Meter<K> {
    rate: NonZero<u32>,
    paid_off: HashMap<K, Instant>,
}

impl<K: Hash + Eq> Meter<K> {
    fn new(rate: NonZero<u32>) -> Self {
        Self { rate, paid_off: HashMap::new() }
    }

    fn cost(&self) -> Duration {
        Duration::from_secs(1) / self.rate.get()
    }

    fn check(&self, caller: &K, now: Instant, whose: &str) -> Result<(), Status> {
        if self.paid_off.get(caller).is_none_or(|paid_off| *paid_off + self.cost() <= now + BURST) {
            return Ok(());
        }
        let rate = self.rate;
        Err(Failure::Overloaded
            .because(format_args!("The server takes {rate} calls a second at most {whose}. Try again shortly.")))
    }

    fn charge(&mut self, caller: K, now: Instant) {
        if self.paid_off.len() >= MOST_KNOWN {
            self.paid_off.clear();
        }
        let cost = self.cost();
        let paid_off = self.paid_off.entry(caller).or_insert(now);
        *paid_off = (now.max(*paid_off) + cost).min(now + BURST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calls_of_a_second_may_come_at_once_and_a_pause_saves_up_no_more() {
        let (mut meter, start) = (Meter::new(NonZero::new(10).unwrap()), Instant::now());
        let mut admitted = |caller, millis| {
            let now = start + Duration::from_millis(millis);
            (0..100).filter(|_| meter.check(&caller, now, "").map(|()| meter.charge(caller, now)).is_ok()).count()
        };
        let calls = [("a", 0), ("b", 0), ("a", 99), ("a", 300), ("a", 60_000)];
        assert_eq!(calls.map(|(caller, millis)| admitted(caller, millis)), [10, 10, 0, 3, 10]);
    }

    #[test]
    fn the_addresses_of_one_network_count_as_one() {
        let [one, neighbour, other] =
            ["2001:db8::1", "2001:db8::f:2", "2001:db8:0:1::1"].map(|address| subscriber(address.parse().unwrap()));
        assert!(one == neighbour && one != other);
    }
}
