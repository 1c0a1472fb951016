//! The cluster's shared secret, what will not do as a secret, and randomness for ids, tokens and seeds.

use std::collections::HashSet;

use blake3::Hash;

/// The least length of a secret that somebody has chosen, and how many of its characters must be hard to predict.
pub const SHORTEST_SECRET: usize = 16;
const LEAST_UNPREDICTABLE: usize = 12;
/// What people type when they make a secret up.
const COMMON: &str = "abcdefghijklmnopqrstuvwxyz 01234567890 9876543210 qwertyuiopasdfghjklzxcvbnm \
                        password changeme letmein daymarch admin token secret cluster";

/// Keys derived from the secret, one for each use, so that what travels gives away no other.
#[derive(Clone)]
pub struct ClusterSecret {
    signing: [u8; 32],
    credential: Hash,
    namespace: String,
}

impl ClusterSecret {
    pub fn new(secret: &str) -> Self {
        let derive = |purpose| blake3::derive_key(purpose, secret.as_bytes());
        Self {
            signing: derive("daymarch bus signing v1"),
            credential: derive("daymarch service pass v1").into(),
            namespace: format!("daymarch.{}", hex::encode(&derive("daymarch bus namespace v1")[..4])),
        }
    }

    pub fn random() -> Self {
        Self::new(&hex::encode(random_bytes::<32>()))
    }

    /// A subject of this cluster's own, so that clusters on one NATS take none of each other's work.
    pub(crate) fn subject(&self, name: impl std::fmt::Display) -> String {
        format!("{}.{name}", self.namespace)
    }

    /// Comparing two of these takes constant time.
    pub(crate) fn sign(&self, subject: &str, message: &[u8]) -> Hash {
        blake3::Hasher::new_keyed(&self.signing).update(subject.as_bytes()).update(&[0]).update(message).finalize()
    }

    /// What a call to a service's port must show.
    pub(crate) fn credential(&self) -> Hash {
        self.credential
    }
}

/// Whether a secret is short, or is mostly repeats, runs and common words.
///
/// A character counts as predictable if it ends three that have stood together before.
pub fn is_guessable(secret: &str) -> bool {
    let letters = |text: &str| Vec::from_iter(text.to_lowercase().chars());
    let (common, secret) = (letters(COMMON), letters(secret));
    let mut seen: HashSet<_> = common.windows(3).collect();
    let predictable = secret.windows(3).filter(|three| !seen.insert(*three)).count();
    secret.len() < SHORTEST_SECRET || secret.len() - predictable < LEAST_UNPREDICTABLE
}

/// Bytes from the operating system's generator.
///
/// # Panics
/// If there is none, since nothing could then be kept secret.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies random bytes");
    bytes
}

pub fn random_id() -> String {
    hex::encode(random_bytes::<12>())
}
