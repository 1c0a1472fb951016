//! Creating a campaign: reserve the name, store the world with the map, then activate.
//!
//! The home orchestrator does all three, and then moves the campaign if its place is with an annex.

use std::collections::BTreeSet;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{
    CampaignRef, Charter, FoundRequest, Naming, Progress, SeatRecord, WelcomeRequest, WelcomeResponse,
};
use daymarch_api::v1::{ActivityKind, CreateCampaignRequest, CreateCampaignResponse, Mode, Occupant, Role};
use daymarch_api::{Failure, time};
use daymarch_chassis::grpc::unless_broken;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, Growth, Retry, Service, Target, blocking, random_bytes};
use daymarch_convert::orders::reference;
use daymarch_convert::refused;
use daymarch_engine::{Dice, Id, Lens, World};
use daymarch_formats::games::Game;
use daymarch_formats::{Defect, Scenario, Source};
use daymarch_worker::checkpoints;
use prost::bytes::Bytes;
use tokio::sync::OwnedMutexGuard;
use tonic::Status;

use crate::activities::Work;
use crate::store::{self, DIRECTORY, LISTINGS, UNLISTED};
use crate::{Orchestrator, games, terms};

/// A campaign that is ready to be stored.
struct Founding {
    charter: Charter,
    snapshot: Bytes,
    warnings: Vec<Defect>,
}

pub enum Reservation {
    /// Nobody else can take the name while this is held.
    Free(OwnedMutexGuard<()>),
    /// The same request has made this campaign before.
    Repeat(Box<WelcomeResponse>),
}

impl Orchestrator {
    /// The answer has either seats or defects.
    pub async fn create(
        self,
        caller: Caller,
        mut request: CreateCampaignRequest,
    ) -> Result<CreateCampaignResponse, Status> {
        let _permit = self.foundings.take("").await?;
        let _reserved = match self.reserve(&request.name, &request.request_id).await? {
            Reservation::Free(reserved) => reserved,
            Reservation::Repeat(welcome) => return Ok(welcome.created.unwrap_or_default()),
        };
        let work = self.activities.begin(&request.request_id, ActivityKind::Create);
        terms::check(request.settings.get_or_insert_default())?;
        let mut charge = self.requests.memory.open(Caller::HOST, Growth::Apart);
        let scenario = match (request.scenario.take(), request.demo.as_str(), request.recipe.take()) {
            (Some(file), "", None) => self.requests.source(&caller, file).await?.0,
            (None, "", Some(recipe)) => {
                work.step("generating the world");
                blocking(|| games::generated(recipe)).await?
            }
            (None, game, None) if !game.is_empty() => games::demo(game)?,
            _ => {
                return Err(
                    Failure::BadRequest.because("A campaign needs just one of a scenario, a demo and a recipe.")
                );
            }
        };
        let ruleset = match request.ruleset.take() {
            Some(file) => Some(self.requests.source(&caller, file).await?.0),
            None => None,
        };
        let shown = |defects: Vec<Defect>| defects.into_iter().map(daymarch_convert::defect).collect();
        let (scenario, _charge) =
            blocking(move || charge.add(Scenario::memory(&scenario)).map(|()| (scenario, charge))).await?;
        let founding = work.clone();
        let Founding { charter, snapshot, warnings } =
            match blocking(move || found(&scenario, ruleset, request, &founding)).await? {
                Ok(founding) => founding,
                Err(defects) => return Ok(CreateCampaignResponse { defects: shown(defects), ..Default::default() }),
            };

        work.step("storing the world");
        let (campaign, place) = self.stage().await?;
        let request = FoundRequest { campaign: Some(campaign.clone()), snapshot };
        let founded = self.bus.call(Target::map_of(&campaign), request, Retry::Limited).await;
        founded.inspect_err(|_| self.purge_later(campaign.clone()))?;
        let mut desk = self.new_desk(&campaign, charter, Progress { turn: 1, ..Progress::default() }).await;
        desk.start_schedule();
        let created = desk.activate(&caller, "create").await?;
        desk.take_to(place).await;
        Ok(CreateCampaignResponse { warnings: shown(warnings), ..created })
    }

    pub async fn reserve(&self, name: &str, request_id: &str) -> Result<Reservation, Status> {
        if !Id::new(name).is_well_formed() {
            let most = Id::MAX_CHARS;
            return Err(Failure::BadRequest
                .because(format_args!("A campaign's name is letters, digits and hyphens, {most} at most.")));
        }
        let (reserved, listed) =
            (self.desks.lock(&format!("name {}", Id::new(name).folded())).await, store::naming(name));
        let Some(naming) = self.store.read(move |rows| rows.get(&DIRECTORY, &listed)).await? else {
            return Ok(Reservation::Free(reserved));
        };
        if request_id.is_empty() || naming.request_id != request_id {
            return Err(name_taken(&naming));
        }
        let listing = self.store.read(move |rows| rows.need(&LISTINGS, &Key::of(&naming.campaign_id))).await?;
        let campaign = listing.campaign.unwrap_or_default();
        // Not over the bus, where a request that is doubled would replace the tokens of its own answer.
        let (_, link) = self.peers.find(Target::orchestrator_of(&campaign)).await?;
        let mut keeper = AccessServiceClient::new(link).max_decoding_message_size(usize::MAX);
        let welcome = keeper.welcome(WelcomeRequest { campaign: Some(campaign) }).await;
        Ok(Reservation::Repeat(Box::new(
            welcome.map_err(|error| unless_broken(Service::Orchestrator, error))?.into_inner(),
        )))
    }

    pub async fn welcome_again(self, campaign: CampaignRef) -> Result<WelcomeResponse, Status> {
        let mut desk = self.desk(&campaign).await?;
        Ok(WelcomeResponse { created: Some(desk.welcome().await?), turn: desk.agenda().progress.turn })
    }

    /// Room here for a new campaign, which is cleared again unless it is activated, and then its proper place.
    pub async fn stage(&self) -> Result<(CampaignRef, CampaignRef), Status> {
        let place = self.place().await?;
        let here = CampaignRef { orchestrator: self.store.instance().into(), ..place.clone() };
        self.store.write(move |rows| rows.put(&UNLISTED, &Key::of(&here.id), &here).map(|()| (here, place))).await
    }
}

/// Whoever repeats a command by hand may have made that campaign without ever hearing so.
fn name_taken(Naming { name, made, imported, .. }: &Naming) -> Status {
    let how = if *imported { "imported" } else { "created" };
    let origin = made.map(|made| format!(", {how} on {}", time::instant(made).strftime("%Y-%m-%d at %H:%M:%S UTC")));
    let origin = origin.unwrap_or_default();
    Failure::NameTaken.because(format_args!(
        "There is already a campaign `{name}`{origin}. If that was your request and its answer was lost, the campaign \
         is whole, and only its tokens are missing: `daymarch campaign status {name}` lists the seats, and `daymarch \
         seat replace {name} SEAT` gives each a new one. Otherwise choose another name."
    ))
}

/// The inner error is the files' defects; the outer one is a bad request.
fn found(
    source: &Source,
    ruleset: Option<Source>,
    request: CreateCampaignRequest,
    work: &Work,
) -> Result<Result<Founding, Vec<Defect>>, Status> {
    work.step("reading the scenario");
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
    work.step("setting up the world");
    let world = scenario.begin(dice);
    Ok(Ok(Founding { charter: charter(&world, dice, request)?, snapshot: checkpoints::snapshot(&world), warnings }))
}

fn charter(world: &World, dice: Dice, request: CreateCampaignRequest) -> Result<Charter, Status> {
    let (rules, lens) = (world.rules(), Lens::truth(world));
    let mode = match request.mode() {
        Mode::Unspecified => daymarch_convert::shown::mode(rules.turn.mode),
        chosen if (chosen != Mode::Sealed) == rules.turn.mode.is_live() => chosen,
        _ => {
            let own = if rules.turn.mode.is_live() { "live" } else { "sealed" };
            return Err(Failure::BadRequest.because(format_args!("{} is played with {own} orders.", rules.name)));
        }
    };
    for place in request.settings.iter().flat_map(|settings| &settings.victory).flat_map(|victory| &victory.own) {
        reference(place).and_then(|place| lens.find_place(&place)).map_err(refused)?;
    }
    let bots = request.bots.iter().map(|id| lens.find_faction(&Id::new(id)));
    let bots: BTreeSet<_> = bots.collect::<Result<_, _>>().map_err(refused)?;
    let seats = world.factions().map(|faction| {
        let id = world.faction(faction).id.to_string();
        let occupant = if bots.contains(&faction) { Occupant::Bot } else { Occupant::Person }.into();
        SeatRecord { faction: id.clone(), id, role: Role::Player.into(), occupant, ..SeatRecord::default() }
    });
    Ok(Charter {
        name: request.name,
        ruleset: rules.id.clone(),
        seed: Bytes::copy_from_slice(dice.key()),
        salt: Bytes::copy_from_slice(&random_bytes::<16>()),
        mode: mode.into(),
        phases: rules.turn.phases.iter().map(|phase| phase.word().into()).collect(),
        settings: request.settings,
        seats: seats.collect(),
        request_id: request.request_id,
        ..Charter::default()
    })
}
