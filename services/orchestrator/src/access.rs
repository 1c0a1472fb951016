//! Tokens: making them, and finding whose one is. Only their hashes are stored.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use daymarch_api::internal::access_service_server::AccessService;
use daymarch_api::internal::{
    Agreement, AuthorizeHostRequest, AuthorizeHostResponse, AuthorizeRequest, AuthorizeResponse, CampaignRef, Grant,
    Nothing, Scope, SeatRecord, WelcomeRequest, WelcomeResponse,
};
use daymarch_api::v1::Role;
use daymarch_api::{Failure, moved};
use daymarch_chassis::store::{Key, Rows, private_file};
use daymarch_chassis::{Caller, SHORTEST_SECRET, is_guessable, random_bytes};
use daymarch_engine::Id;
use daymarch_text::bare_token;
use daymarch_worker::CallerExt;
use tonic::{Request, Response, Status};

use crate::gates::{Found, Gate};
use crate::roster::{self, Roster};
use crate::store::{self, CHARTERS, LOOKS};
use crate::{Orchestrator, audit, directory};

pub fn new_secret() -> String {
    hex::encode(random_bytes::<24>())
}

/// A plain hash is enough: a token is too random to be guessed from it.
pub fn hash(token: &str) -> blake3::Hash {
    blake3::hash(token.as_bytes())
}

pub fn host_token_path(data: &Path) -> PathBuf {
    data.join("admin.token")
}

/// The file is the host's token: a new one is drawn whenever it is missing or empty.
pub fn host_token_hash(data: &Path) -> anyhow::Result<blake3::Hash> {
    let path = host_token_path(data);
    let read = || {
        let mut file = private_file(&path)?;
        if bare_token(&std::fs::read(&path)?).is_empty() {
            file.write_all(format!("{}\n", new_secret()).as_bytes())?;
            file.sync_all()?;
        }
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        std::fs::read(&path).map(|saved| bare_token(&saved))
    };
    let token = read().with_context(|| format!("cannot keep the host's token in {}", path.display()))?;
    ensure!(
        !is_guessable(&token),
        "the host's token in {} is too easy to guess: delete that file to have a new one drawn, or put {SHORTEST_SECRET} \
         or more random characters in it",
        path.display()
    );
    Ok(hash(&token))
}

#[tonic::async_trait]
impl AccessService for Orchestrator {
    async fn authorize(&self, request: Request<AuthorizeRequest>) -> Result<Response<AuthorizeResponse>, Status> {
        self.survey.expect_own_folder()?;
        let AuthorizeRequest { token, scope, deletes } = request.into_inner();
        let (hash, scope) = (hash(&token), scope.unwrap_or_default());
        let is_host = self.host == Some(hash);
        let found = match Caller::claimed_campaign(&token) {
            _ if is_host && scope.campaign.is_empty() => {
                return Ok(Response::new(AuthorizeResponse { grant: Some(host()), ..AuthorizeResponse::default() }));
            }
            _ if is_host => {
                let name = scope.campaign.clone();
                self.gates.find(&self.store, &self.store.read(move |rows| directory::find(rows, &name)).await?).await?
            }
            Some(campaign_id) => self.gates.find(&self.store, campaign_id).await?,
            None => return Err(self.unheard_of(None).await),
        };
        let (grant, referral) = match found {
            _ if is_host
                && deletes
                && let Some(grant) = self.grant_to_delete(&found).await =>
            {
                (Some(grant), None)
            }
            Found::Here(gate) => {
                // First, since a record that has been put back lacks the newer tokens.
                let agreement = self.agreed(&gate.campaign).await?;
                let holder = if is_host { host() } else { seated(&gate, hash, &scope.campaign)? };
                self.note_use(&gate, hash).await;
                (Some(self.grant(&gate, agreement, holder, &scope).await?), None)
            }
            Found::Elsewhere(_) | Found::Unheard if self.is_annex() => return Err(moved()),
            Found::Elsewhere(campaign) => (None, Some(campaign)),
            Found::Unheard if !is_host => return Err(self.unheard_of(Caller::claimed_campaign(&token)).await),
            Found::Deleted | Found::Unheard => return Err(if is_host { store::deleted() } else { unknown() }),
        };
        Ok(Response::new(AuthorizeResponse { grant, referral, is_host }))
    }

    async fn authorize_host(
        &self,
        request: Request<AuthorizeHostRequest>,
    ) -> Result<Response<AuthorizeHostResponse>, Status> {
        let AuthorizeHostRequest { campaign_id, scope, deletes } = request.into_inner();
        let found = self.gates.find(&self.store, &campaign_id).await?;
        let grant = match found {
            _ if deletes && let Some(grant) = self.grant_to_delete(&found).await => grant,
            Found::Here(gate) => {
                self.grant(&gate, self.agreed(&gate.campaign).await?, host(), &scope.unwrap_or_default()).await?
            }
            Found::Elsewhere(_) | Found::Unheard => return Err(moved()),
            Found::Deleted => return Err(store::deleted()),
        };
        Ok(Response::new(AuthorizeHostResponse { grant: Some(grant) }))
    }

    async fn welcome(&self, request: Request<WelcomeRequest>) -> Result<Response<WelcomeResponse>, Status> {
        let welcome = self.clone().welcome_again(request.into_inner().campaign.unwrap_or_default());
        self.tasks.see_through(welcome).await.map(Response::new)
    }
}

pub fn unknown() -> Status {
    Failure::BadToken.because("This server does not know that token. It may have been revoked or replaced.")
}

impl Orchestrator {
    /// What a token's holder is in a campaign, as the faction that they ask to act as.
    async fn grant(
        &self,
        gate: &Gate,
        id: String,
        mut holder: Grant,
        Scope { as_faction, .. }: &Scope,
    ) -> Result<Grant, Status> {
        match holder.role() {
            _ if as_faction.is_empty() => {}
            Role::GameMaster => holder.faction = Roster(&gate.charter.seats).faction(as_faction)?.into(),
            _ if Id::new(as_faction) == Id::new(&holder.faction) => {}
            _ => return Err(Failure::NotAllowed.because("Only the game master can act as another faction.")),
        }
        let agreement = Some(Agreement { id, ..gate.agreement.clone() });
        let (campaign, name) = (Some(CampaignRef { agreement, ..gate.campaign.clone() }), gate.charter.name.clone());
        let caller = Caller(Grant { campaign, name, head: gate.head, turn: gate.turn, ..holder });
        self.audit_look(&caller).await.map(|()| caller.0)
    }

    /// Notes that a token has reached somebody, so that no repeat of the request that made it will replace it.
    ///
    /// A note that fails, or that a desk's commit overwrites, is made again at a later call.
    async fn note_use(&self, gate: &Gate, token: blake3::Hash) {
        let is_its = move |seat: &SeatRecord| seat.token_unused && seat.token_hash == token.as_bytes()[..];
        if !gate.charter.seats.iter().any(is_its) || !gate.used.lock().insert(token) {
            return;
        }
        let campaign = gate.campaign.clone();
        let note = self.store.write(move |rows| {
            store::fence(rows, &campaign)?;
            let key = Key::of(&campaign.id);
            let Some(mut charter) = rows.get(&CHARTERS, &key)? else { return Ok(()) };
            charter.seats.iter_mut().filter(|seat| is_its(seat)).for_each(|seat| seat.token_unused = false);
            rows.put(&CHARTERS, &key, &charter)
        });
        _ = note.await;
    }

    /// The host's grant for a campaign that can never be served as it is. It has no agreement.
    async fn grant_to_delete(&self, found: &Found) -> Option<Grant> {
        let (campaign, disagrees) = match found {
            Found::Here(gate) => {
                (&gate.campaign, self.agreed(&gate.campaign).await.is_err_and(|why| Failure::StoresDisagree.is(&why)))
            }
            Found::Elsewhere(campaign) => (campaign, false),
            Found::Deleted | Found::Unheard => return None,
        };
        let is_lost = [&campaign.map, &campaign.orchestrator].iter().any(|id| self.survey.loss_of(id).is_some());
        let campaign = Some(CampaignRef { orchestrator: self.store.instance().into(), ..campaign.clone() });
        (disagrees || is_lost).then(|| Grant { campaign, ..host() })
    }

    /// Notes that a game master acts as a faction, once a turn.
    async fn audit_look(&self, caller: &Caller) -> Result<(), Status> {
        if caller.0.role() != Role::GameMaster || caller.faction().is_none() {
            return Ok(());
        }
        let (Grant { turn, faction, .. }, campaign) = (&caller.0, caller.campaign()?.clone());
        let look = store::of_faction(&campaign.id, *turn, faction).text(caller.actor());
        let known = look.clone();
        if self.store.read(move |rows| rows.get(&LOOKS, &known)).await?.is_some() {
            return Ok(());
        }
        let entry = audit::entry(self.clock.now(), *turn, caller.actor(), "act-as", faction.clone());
        let note = self.store.write(move |rows| match rows.get(&LOOKS, &look)? {
            Some(_) => Ok(()),
            None => {
                store::fence(rows, &campaign)?;
                rows.put(&LOOKS, &look, &Nothing {})?;
                audit::append(rows, &campaign.id, entry)
            }
        });
        note.await
    }
}

fn host() -> Grant {
    Grant { holder: Caller::HOST.into(), role: Role::GameMaster.into(), ..Grant::default() }
}

/// The holder of a seat's token. If the call names no campaign, it is about their own.
fn seated(Gate { campaign, charter, .. }: &Gate, token: blake3::Hash, name: &str) -> Result<Grant, Status> {
    // How long it takes to compare hashes says nothing about a token.
    let seat = charter.seats.iter().find(|seat| seat.token_hash == token.as_bytes()[..]).ok_or_else(unknown)?;
    // A player learns nothing of other campaigns, not even whether they exist.
    if !name.is_empty() && Id::new(name) != Id::new(&charter.name) {
        return Err(Failure::NotAllowed.because(format_args!("That token has no seat in a campaign named `{name}`.")));
    }
    let listed = Roster(&charter.seats).listed_units(&seat.faction).into_iter().filter(|_| seat.role() == Role::Player);
    Ok(Grant {
        holder: roster::holder(&campaign.id, seat),
        seat: seat.id.clone(),
        role: seat.role,
        faction: seat.faction.clone(),
        listed_units: listed.map(|(unit, commander)| (unit, commander.id == seat.id)).collect(),
        only_listed: !seat.units.is_empty(),
        ..Grant::default()
    })
}
