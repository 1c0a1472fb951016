//! Exchanging a token for a grant.
//!
//! The orchestrator is asked about every call, after it has arrived. The first time, the [`authorizer`] shows it the
//! token, and the grant is [`remembered`]. From then on one of the shared [`checks`] is enough: it says that the grant
//! still holds, and what is published now.

mod authorizer;
mod checks;
mod remembered;

use std::sync::Arc;

use daymarch_api::internal::{Agreement, AuthorizeRequest, CheckedCampaign};
use daymarch_api::moved;
use daymarch_chassis::{Caller, Peers, Tasks};
use tonic::Status;

use self::authorizer::Authorizer;
use self::checks::Checks;
use self::remembered::{Key, Remembered};

pub struct Grants {
    authorizer: Authorizer,
    checks: Checks,
    remembered: Arc<Remembered>,
}

impl Grants {
    pub fn new(peers: &Peers, tasks: &Tasks) -> Self {
        let remembered = Arc::<Remembered>::default();
        tasks.spawn(remembered.clone().expire());
        Self { authorizer: Authorizer::new(peers.clone()), checks: Checks::new(peers, tasks), remembered }
    }

    pub async fn obtain(&self, claim: &AuthorizeRequest) -> Result<Caller, Status> {
        let key = Key::of(claim);
        if let Some(caller) = self.renew(&key).await {
            return Ok(caller);
        }
        self.remembered.forget(&key);
        // Boxed, so that the usual call has a small future.
        let answer = Box::pin(self.authorizer.authorize(claim)).await?;
        let grant = answer.grant.ok_or_else(moved)?;
        if !answer.version.is_empty() {
            self.remembered.insert(key, &grant, &answer.version);
        }
        Ok(Caller(grant))
    }

    /// The remembered grant with the present head, unless anything else about it may have changed.
    async fn renew(&self, key: &Key) -> Option<Caller> {
        let known = self.remembered.get(key)?;
        let CheckedCampaign { version, head } = self.checks.next(known.grant.campaign.as_ref()?).await?;
        let mut grant = (version == known.version).then(|| known.grant.clone())?;
        let agreement: &mut Agreement = grant.campaign.as_mut()?.agreement.as_mut()?;
        (grant.head, agreement.head) = (head.as_ref()?.sequence, head);
        Some(Caller(grant))
    }
}
