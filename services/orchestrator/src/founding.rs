//! Creating a campaign: reserve the name, store the world with the map, then activate.

use std::collections::BTreeSet;

use daymarch_api::Failure;
use daymarch_api::internal::{CampaignRef, Charter, FoundRequest, Holder, Listing, Progress, Role, SeatRecord};
use daymarch_api::v1::{self, CreateCampaignRequest, CreateCampaignResponse, Mode, Seat};
use daymarch_chassis::grpc::Caller;
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Patience, Service, Target, blocking, checkpoints, intake, random_bytes, random_id};
use daymarch_engine::{Dice, Id, Lens, World};
use daymarch_formats::games::Game;
use daymarch_formats::{Defect, Scenario, Source};
use prost::bytes::Bytes;
use tonic::Status;

use crate::store::{self, CHARTERS, DIRECTORY, PROGRESS, STAND_INS, TOKENS};
use crate::{Orchestrator, access};

/// A campaign that is ready to be stored.
struct Founding {
    charter: Charter,
    snapshot: Bytes,
    warnings: Vec<Defect>,
}

fn shown(defects: Vec<Defect>) -> Vec<v1::Defect> {
    defects.into_iter().map(|Defect { file, line, message }| v1::Defect { file, line, message }).collect()
}

impl Orchestrator {
    /// The answer has either seats or defects.
    pub async fn create(
        self,
        caller: Caller,
        mut request: CreateCampaignRequest,
    ) -> Result<CreateCampaignResponse, Status> {
        let (name, request_id) = (request.name.clone(), request.request_id.clone());
        if !Id::new(&name).is_well_formed() {
            let most = Id::MAX_CHARS;
            return Err(Failure::BadRequest
                .because(format_args!("A campaign's name is letters, digits and hyphens, {most} at most.")));
        }
        let _reserved = self.desks.lock(&format!("name {}", Id::new(&name).folded())).await;
        let listed = store::listing(&name);
        if let Some(listing) = self.store.read(move |rows| rows.get(&DIRECTORY, &listed)).await? {
            return self.store.write(move |rows| repeat(rows, listing, &request_id)).await;
        }

        let scenario =
            request.scenario.take().ok_or_else(|| Failure::BadRequest.because("A campaign needs a scenario."))?;
        let scenario = intake::source(&self.courier, &caller, scenario).await?;
        let ruleset = match request.ruleset.take() {
            Some(file) => Some(intake::source(&self.courier, &caller, file).await?),
            None => None,
        };
        let Founding { charter, snapshot, warnings } =
            match blocking(move || found(&scenario, ruleset, request)).await? {
                Ok(founding) => founding,
                Err(defects) => return Ok(CreateCampaignResponse { defects: shown(defects), ..Default::default() }),
            };

        let (map, _) = self.peers.find(Target::Any(Service::Map)).await?;
        let campaign = CampaignRef { id: random_id(), epoch: 1, map };
        let request = FoundRequest { campaign: Some(campaign.clone()), snapshot };
        self.courier.call(Target::Instance(Service::Map, &campaign.map), request, Patience::Limited).await?;

        let listing = Listing { campaign: Some(campaign.clone()), name: name.clone() };
        let id = campaign.id.clone();
        let activate = move |rows: &mut Writer| {
            rows.put(&DIRECTORY, &store::listing(&listing.name), &listing)?;
            rows.put(&PROGRESS, &Key::of(&id), &Progress { turn: 1, ..Progress::default() })?;
            issue_tokens(rows, &id, charter)
        };
        let seats = self.store.write(activate).await?;
        tracing::info!(campaign = name, "created");
        self.resume(campaign);
        Ok(CreateCampaignResponse { name, seats, warnings: shown(warnings), defects: Vec::new() })
    }
}

/// The first answer was lost, and its tokens with it, so the seats get new ones.
fn repeat(
    rows: &mut Writer,
    Listing { campaign, name }: Listing,
    request_id: &str,
) -> Result<CreateCampaignResponse, Status> {
    let id = campaign.unwrap_or_default().id;
    let charter = rows.need(&CHARTERS, &Key::of(&id))?;
    if request_id.is_empty() || charter.request_id != request_id {
        return Err(Failure::NameTaken.because(format_args!("There is already a campaign `{name}`.")));
    }
    charter.seats.iter().try_for_each(|seat| rows.remove(TOKENS.name, &store::token(&seat.token_hash)))?;
    Ok(CreateCampaignResponse { name, seats: issue_tokens(rows, &id, charter)?, ..Default::default() })
}

/// Stores the charter with a new token for each player's seat.
fn issue_tokens(rows: &mut Writer, campaign: &str, mut charter: Charter) -> Result<Vec<Seat>, Status> {
    let mut seats = Vec::new();
    for seat in &mut charter.seats {
        let holder = Holder { campaign_id: campaign.into(), seat: seat.id.clone(), faction: seat.faction.clone() };
        let (bot, mut token) = (seat.role() == Role::Bot, String::new());
        rows.put(&STAND_INS, &store::stand_in(campaign, &seat.faction), &holder)?;
        if !bot {
            token = access::new_token();
            seat.token_hash = Bytes::copy_from_slice(access::hash(&token).as_bytes());
            rows.put(&TOKENS, &store::token(&seat.token_hash), &holder)?;
        }
        seats.push(Seat { id: holder.seat, faction: holder.faction, token, bot, ready: false });
    }
    rows.put(&CHARTERS, &Key::of(campaign), &charter).map(|()| seats)
}

/// The inner error is the files' defects; the outer one is a bad request.
fn found(
    source: &Source,
    ruleset: Option<Source>,
    request: CreateCampaignRequest,
) -> Result<Result<Founding, Vec<Defect>>, Status> {
    let library =
        |name: &str| Game::find(name).map(Game::ruleset).or_else(|not_built_in| ruleset.clone().ok_or(not_built_in));
    let mut scenario = match Scenario::read(source, &library) {
        Ok(scenario) => scenario,
        Err(defects) => return Ok(Err(defects.0)),
    };
    let mut warnings = std::mem::take(&mut scenario.warnings);
    if scenario.seed.is_some() {
        let message = "The scenario fixes the seed, so whoever has read it can foresee the dice.".into();
        warnings.push(Defect { file: source.name.clone(), line: 0, message });
    }
    let dice = scenario.seed.map_or_else(|| Dice::from_key(random_bytes()), Dice::from_seed);
    let world = scenario.begin(dice);
    Ok(Ok(Founding { charter: charter(&world, dice, request)?, snapshot: checkpoints::snapshot(&world), warnings }))
}

fn charter(world: &World, dice: Dice, request: CreateCampaignRequest) -> Result<Charter, Status> {
    let rules = world.rules();
    let mode = match request.mode() {
        Mode::Unspecified => rules.turn.mode.into(),
        chosen if (chosen != Mode::Sealed) == rules.turn.mode.is_live() => chosen,
        _ => {
            let own = if rules.turn.mode.is_live() { "live" } else { "sealed" };
            return Err(Failure::BadRequest.because(format_args!("{} is played with {own} orders.", rules.name)));
        }
    };
    let bots = request.bots.iter().map(|id| Lens::truth(world).find_faction(&Id::new(id)));
    let bots: BTreeSet<_> = bots.collect::<Result<_, _>>().map_err(daymarch_api::refused)?;
    let seats = world.factions().map(|faction| {
        let (id, role) =
            (world.faction(faction).id.to_string(), if bots.contains(&faction) { Role::Bot } else { Role::Player });
        SeatRecord { faction: id.clone(), id, role: role.into(), token_hash: Bytes::new() }
    });
    Ok(Charter {
        name: request.name,
        ruleset: rules.id.clone(),
        seed: Bytes::copy_from_slice(dice.key()),
        mode: mode.into(),
        phases: rules.turn.phases.iter().map(|phase| phase.word().into()).collect(),
        resolve_when_ready: request.resolve_when_ready,
        seats: seats.collect(),
        request_id: request.request_id,
        table_above: request.table_above,
    })
}
