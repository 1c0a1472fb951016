//! Tokens: making them, and finding whose one is. Only their hashes are stored.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use daymarch_api::Failure;
use daymarch_api::internal::access_service_server::AccessService;
use daymarch_api::internal::{AuthorizeRequest, AuthorizeResponse, Grant, Holder, Scope};
use daymarch_chassis::grpc::Caller;
use daymarch_chassis::random_bytes;
use daymarch_chassis::store::{Key, Rows, private_file};
use daymarch_engine::{Id, did_you_mean};
use tonic::{Request, Response, Status};

use crate::Orchestrator;
use crate::store::{self, CHARTERS, DIRECTORY, PROGRESS, STAND_INS, TOKENS};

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
            let unknown = || Failure::BadToken.because("This server does not know that token.");
            let seat = (token != host).then(|| rows.get(&TOKENS, &store::token(token.as_bytes()))?.ok_or_else(unknown));
            grant(rows, seat.transpose()?, &scope.unwrap_or_default())
        });
        Ok(Response::new(AuthorizeResponse { grant: Some(grant.await?) }))
    }
}

/// What the holder of a seat, or with none the host, is in a campaign.
fn grant(
    rows: &impl Rows,
    seat: Option<Holder>,
    Scope { campaign: name, as_faction }: &Scope,
) -> Result<Grant, Status> {
    let holder = seat.as_ref().map_or(Caller::HOST.into(), |seat| format!("{}/{}", seat.campaign_id, seat.seat));
    if name.is_empty() {
        return Ok(Grant { holder, ..Grant::default() });
    }
    let listing = rows.get(&DIRECTORY, &store::listing(name))?.unwrap_or_default();
    let campaign = listing.campaign.unwrap_or_default();
    let acting = match seat {
        // A player learns nothing of other campaigns, not even whether they exist.
        Some(seat) if seat.campaign_id != campaign.id => {
            return Err(
                Failure::NotAllowed.because(format_args!("That token has no seat in a campaign named `{name}`."))
            );
        }
        Some(seat) if !as_faction.is_empty() && Id::new(as_faction) != Id::new(&seat.faction) => {
            return Err(Failure::NotAllowed.because("Only the game master can act as another faction."));
        }
        Some(seat) => seat,
        None if campaign.id.is_empty() => {
            let names = rows.all(&DIRECTORY, &Key::default())?.into_iter().map(|listing| listing.name);
            return Err(Failure::UnknownCampaign
                .because(format_args!("There is no campaign `{name}`.{}", did_you_mean(name, names))));
        }
        None if as_faction.is_empty() => Holder::default(),
        None => match rows.get(&STAND_INS, &store::stand_in(&campaign.id, as_faction))? {
            Some(seat) => seat,
            None => {
                let factions = rows.need(&CHARTERS, &Key::of(&campaign.id))?.seats.into_iter().map(|seat| seat.faction);
                let hint = did_you_mean(as_faction, factions);
                return Err(Failure::UnknownFaction.because(format_args!("There is no faction `{as_faction}`.{hint}")));
            }
        },
    };
    let progress = rows.need(&PROGRESS, &Key::of(&campaign.id))?;
    let (Holder { seat, faction, .. }, name) = (acting, listing.name);
    Ok(Grant { holder, campaign: Some(campaign), name, seat, faction, head: progress.head, turn: progress.turn })
}
