//! How many calls may be in flight. One more is refused at once, and none waits here.

use daymarch_chassis::{Caller, Service, Share, Slot, Slots};
use tonic::Status;

use crate::policy::Method;

#[derive(Clone)]
pub struct Limits {
    tokens: Slots,
    calls: Slots,
    streams: Slots,
}

impl Limits {
    pub fn new() -> Self {
        let slots = |name, most| Slots::new(Service::Gateway, name, Share::at_once(most));
        Self { tokens: slots("tokens", 16_384), calls: slots("calls", 2048), streams: slots("streams", 8192) }
    }

    /// For a call whose token is being checked. Its campaign is not known yet.
    pub async fn unchecked(&self) -> Result<Slot, Status> {
        self.tokens.take("").await
    }

    /// Streams that stay open are counted apart, so that a large audience keeps nobody from playing.
    pub async fn checked(&self, method: &Method, caller: &Caller) -> Result<Slot, Status> {
        let slots = if method.stays_open() { &self.streams } else { &self.calls };
        slots.take(caller.0.campaign.as_ref().map_or("", |campaign| &campaign.id)).await
    }
}
