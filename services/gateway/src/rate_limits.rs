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
pub struct RateLimits {
    tokens: Arc<Mutex<Limiter<blake3::Hash>>>,
    addresses: Arc<Mutex<Limiter<IpAddr>>>,
}

/// A call that has been let in. It counts against its address, unless its token turns out to be good.
pub struct Admission {
    rates: RateLimits,
    token: blake3::Hash,
    address: IpAddr,
    is_trusted: bool,
}

impl RateLimits {
    pub fn new(quotas: Quotas) -> Self {
        Self {
            tokens: Arc::new(Limiter::new(quotas.rate).into()),
            addresses: Arc::new(Limiter::new(quotas.anonymous_rate).into()),
        }
    }

    /// The hash of a token that has been found good.
    pub fn known(&self, token: &str) -> Option<blake3::Hash> {
        Some(blake3::hash(token.as_bytes())).filter(|token| self.tokens.lock().debt_ends.contains_key(token))
    }

    pub fn admit(&self, token: &str, address: IpAddr) -> Result<Admission, Status> {
        let (token, address, now) = (blake3::hash(token.as_bytes()), network(address), Instant::now());
        let mut tokens = self.tokens.lock();
        let is_trusted = tokens.debt_ends.contains_key(&token);
        if is_trusted {
            tokens.check(&token, now, "with one token")?;
            tokens.charge(token, now);
        } else {
            self.addresses.lock().check(&address, now, "from one address without a good token")?;
        }
        Ok(Admission { rates: self.clone(), token, address, is_trusted })
    }
}

impl Admission {
    /// What tells one visitor from another.
    pub fn visitor(&self) -> String {
        format!("visitor at {}", self.address)
    }

    /// Learns from the check of the call's token.
    pub fn note<T>(&mut self, checked: &Result<T, Status>) {
        match checked {
            Ok(_) if !self.is_trusted => {
                self.rates.tokens.lock().charge(self.token, Instant::now());
                self.is_trusted = true;
            }
            Err(error) if self.is_trusted && error.code() == Code::Unauthenticated => {
                self.rates.tokens.lock().debt_ends.remove(&self.token);
                self.is_trusted = false;
            }
            _ => {}
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        if !self.is_trusted {
            self.rates.addresses.lock().charge(self.address, Instant::now());
        }
    }
}

/// Whoever has one address of IPv6 has its whole /64.
fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}

/// The generic cell rate algorithm: each call costs its share of a second, and a caller may be [`BURST`] in debt.
struct Limiter<K> {
    rate: NonZero<u32>,
    debt_ends: HashMap<K, Instant>,
}

impl<K: Hash + Eq> Limiter<K> {
    fn new(rate: NonZero<u32>) -> Self {
        Self { rate, debt_ends: HashMap::new() }
    }

    fn cost(&self) -> Duration {
        Duration::from_secs(1) / self.rate.get()
    }

    fn check(&self, caller: &K, now: Instant, whose: &str) -> Result<(), Status> {
        if self.debt_ends.get(caller).is_none_or(|debt_ends| *debt_ends + self.cost() <= now + BURST) {
            return Ok(());
        }
        let rate = self.rate;
        Err(Failure::Overloaded
            .because(format_args!("The server takes {rate} calls a second at most {whose}. Try again shortly.")))
    }

    fn charge(&mut self, caller: K, now: Instant) {
        if self.debt_ends.len() >= MOST_KNOWN {
            self.debt_ends.clear();
        }
        let cost = self.cost();
        let debt_ends = self.debt_ends.entry(caller).or_insert(now);
        *debt_ends = (now.max(*debt_ends) + cost).min(now + BURST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calls_of_a_second_may_come_at_once_and_a_pause_saves_up_no_more() {
        let (mut limiter, start) = (Limiter::new(NonZero::new(10).unwrap()), Instant::now());
        let mut admitted = |caller, millis| {
            let now = start + Duration::from_millis(millis);
            (0..100).filter(|_| limiter.check(&caller, now, "").map(|()| limiter.charge(caller, now)).is_ok()).count()
        };
        let calls = [("a", 0), ("b", 0), ("a", 99), ("a", 300), ("a", 60_000)];
        assert_eq!(calls.map(|(caller, millis)| admitted(caller, millis)), [10, 10, 0, 3, 10]);
    }

    #[test]
    fn the_addresses_of_one_network_count_as_one() {
        let [one, neighbour, other] =
            ["2001:db8::1", "2001:db8::f:2", "2001:db8:0:1::1"].map(|address| network(address.parse().unwrap()));
        assert!(one == neighbour && one != other);
    }
}
