//! Tokens: making them, and finding whose one is. Only their hashes are stored.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use daymarch_api::Failure;
use daymarch_api::internal::access_service_server::AccessService;
use daymarch_api::internal::{AuthorizeRequest, AuthorizeResponse, Grant, Holder, Nothing, Scope, SeatRecord};
use daymarch_api::v1::Role;
use daymarch_chassis::store::{Key, Rows, private_file};
use daymarch_chassis::{Caller, random_bytes};
use daymarch_engine::{Id, did_you_mean};
use tonic::{Request, Response, Status};

use crate::roster::{self, Roster};
use crate::store::{self, DIRECTORY, LOOKS, TOKENS};
use crate::{Orchestrator, audit};

pub fn new_token() -> String {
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
        if std::fs::read_to_string(&path)?.trim().is_empty() {
            file.write_all(format!("{}\n", new_token()).as_bytes())?;
            file.sync_all()?;
        }
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        std::fs::read_to_string(&path)
    };
    Ok(hash(read().with_context(|| format!("cannot keep the host's token in {}", path.display()))?.trim()))
}

#[tonic::async_trait]
impl AccessService for Orchestrator {
    async fn authorize(&self, request: Request<AuthorizeRequest>) -> Result<Response<AuthorizeResponse>, Status> {
        let AuthorizeRequest { token, scope } = request.into_inner();
        let (token, host) = (hash(&token), self.host);
        let grant = self.store.read(move |rows| {
            let seat = (token != host).then(|| rows.get(&TOKENS, &store::token(token.as_bytes()))?.ok_or_else(unknown));
            grant(rows, seat.transpose()?, &scope.unwrap_or_default())
        });
        let caller = Caller(grant.await?);
        self.audit_look(&caller).await?;
        Ok(Response::new(AuthorizeResponse { grant: Some(caller.0) }))
    }
}

pub fn unknown() -> Status {
    Failure::BadToken.because("This server does not know that token. It may have been revoked or replaced.")
}

impl Orchestrator {
    /// Notes that a game master acts as a faction, once a turn.
    async fn audit_look(&self, caller: &Caller) -> Result<(), Status> {
        if caller.0.role() != Role::GameMaster || caller.faction().is_none() {
            return Ok(());
        }
        let (Grant { turn, faction, .. }, campaign) = (&caller.0, caller.campaign()?.id.clone());
        let look = store::of_faction(&campaign, *turn, faction).text(caller.actor());
        let known = look.clone();
        if self.store.read(move |rows| rows.get(&LOOKS, &known)).await?.is_some() {
            return Ok(());
        }
        let entry = audit::entry(self.clock.now(), *turn, caller.actor(), "act-as", faction.clone());
        let note = self.store.write(move |rows| match rows.get(&LOOKS, &look)? {
            Some(_) => Ok(()),
            None => rows.put(&LOOKS, &look, &Nothing {}).and_then(|()| audit::append(rows, &campaign, entry)),
        });
        note.await
    }
}

/// What the holder of a seat, or with none the host, is in a campaign. If the call names no
/// campaign, a seat's holder is in their own.
fn grant(
    rows: &impl Rows,
    holder: Option<Holder>,
    Scope { campaign: name, as_faction }: &Scope,
) -> Result<Grant, Status> {
    let host = Grant { holder: Caller::HOST.into(), role: Role::GameMaster.into(), ..Grant::default() };
    let name = match &holder {
        None if name.is_empty() => return Ok(host),
        Some(holder) if name.is_empty() => &store::load(rows, &holder.campaign_id)?.0.name,
        _ => name,
    };
    let campaign = rows.get(&DIRECTORY, &store::listing(name))?.and_then(|listing| listing.campaign);
    let campaign = match (&holder, campaign) {
        (None, Some(campaign)) => campaign,
        (Some(holder), Some(campaign)) if holder.campaign_id == campaign.id => campaign,
        // A player learns nothing of other campaigns, not even whether they exist.
        (Some(_), _) => {
            return Err(
                Failure::NotAllowed.because(format_args!("That token has no seat in a campaign named `{name}`."))
            );
        }
        (None, None) => {
            let names = rows.all(&DIRECTORY, &Key::default())?.into_iter().map(|listing| listing.name);
            let hint = did_you_mean(name, names);
            return Err(Failure::UnknownCampaign.because(format_args!("There is no campaign `{name}`.{hint}")));
        }
    };

    let (charter, progress) = store::load(rows, &campaign.id)?;
    let roster = Roster(&charter.seats);
    let mut grant = match holder {
        Some(holder) => seated(&campaign.id, roster, &charter.seats[roster.position(&holder.seat)?]),
        None => host,
    };
    match grant.role() {
        _ if as_faction.is_empty() => {}
        Role::GameMaster => grant.faction = roster.faction(as_faction)?.into(),
        _ if Id::new(as_faction) == Id::new(&grant.faction) => {}
        _ => return Err(Failure::NotAllowed.because("Only the game master can act as another faction.")),
    }
    Ok(Grant { campaign: Some(campaign), name: charter.name, head: progress.head, turn: progress.turn, ..grant })
}

fn seated(campaign: &str, roster: Roster<'_>, seat: &SeatRecord) -> Grant {
    let listed = roster.listed_units(&seat.faction).into_iter().filter(|_| seat.role() == Role::Player);
    Grant {
        holder: roster::holder(campaign, seat),
        seat: seat.id.clone(),
        role: seat.role,
        faction: seat.faction.clone(),
        listed_units: listed.map(|(unit, commander)| (unit, commander.id == seat.id)).collect(),
        only_listed: !seat.units.is_empty(),
        ..Grant::default()
    }
}
