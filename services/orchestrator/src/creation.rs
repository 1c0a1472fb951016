//! Creating a campaign: reserve the name, store the world with the map, then activate.
//!
//! The home orchestrator does all three, and then moves the campaign if its place is with an annex.

use std::collections::BTreeSet;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{
    CampaignConfig, CampaignRef, DirectoryEntry, FoundRequest, Listing, Progress, SeatRecord, WelcomeRequest,
    WelcomeResponse,
};
use daymarch_api::v1::{ActivityKind, CreateCampaignRequest, CreateCampaignResponse, Mode, Occupant, Role, Seat};
use daymarch_api::{Failure, time};
use daymarch_chassis::grpc::or_unreachable;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, Growth, Retry, Service, Target, blocking, random_bytes};
use daymarch_convert::{defect, refused, shown, victory};
use daymarch_engine::{Dice, Id, Lens, World};
use daymarch_formats::games::Game;
use daymarch_formats::scenario::Aim;
use daymarch_formats::{Defect, Scenario, Source, open_world};
use daymarch_worker::checkpoints;
use prost::bytes::Bytes;
use tonic::Status;

use crate::activities::Work;
use crate::campaign::{Campaign, Sender, seats, settings, timing, view};
use crate::commands::set_picture;
use crate::locks::Lock;
use crate::tables::{self, DIRECTORY, LISTINGS, UNLISTED};
use crate::transaction::Transaction;
use crate::{Orchestrator, deletion, duties, games, moving, placement};

/// A campaign that is ready to be stored.
struct Prepared {
    config: CampaignConfig,
    snapshot: Bytes,
    warnings: Vec<Defect>,
    /// Whether the players would get a picture.
    for_all: bool,
}

pub enum Reservation {
    /// Nobody else can take the name while this is held.
    Free(Lock),
    /// The same request has made this campaign before.
    Repeat(Box<WelcomeResponse>),
}

/// The answer has either seats or defects.
pub async fn create(
    cx: Orchestrator,
    caller: Caller,
    mut request: CreateCampaignRequest,
) -> Result<CreateCampaignResponse, Status> {
    let _permit = cx.creations.take("").await?;
    let _reserved = match reserve(&cx, &request.name, &request.request_id).await? {
        Reservation::Free(reserved) => reserved,
        Reservation::Repeat(welcome) => return Ok(welcome.created.unwrap_or_default()),
    };
    let work = cx.activities.begin(&request.request_id, ActivityKind::Create);
    settings::check(request.settings.get_or_insert_default())?;
    let mut charge = cx.memory.open(Caller::HOST, Growth::Unshared);
    let scenario = match (request.scenario.take(), request.demo.as_str(), request.recipe.take()) {
        (Some(file), "", None) => cx.requests().source(&caller, file).await?.0,
        (None, "", Some(recipe)) => {
            work.step("generating the world");
            blocking(|| games::generated(recipe)).await?
        }
        (None, game, None) if !game.is_empty() => games::demo(game)?,
        _ => return Err(Failure::BadRequest.because("A campaign needs just one of a scenario, a demo and a recipe.")),
    };
    let ruleset = match request.ruleset.take() {
        Some(file) => Some(cx.requests().source(&caller, file).await?.0),
        None => None,
    };
    let picture = set_picture::read(&cx, &caller, request.picture.take()).await?;
    let has_picture = picture.is_some();
    let shown = |defects: Vec<Defect>| defects.into_iter().map(defect).collect();
    let (scenario, _charge) =
        blocking(move || charge.add(Scenario::memory(&scenario)).map(|()| (scenario, charge))).await?;
    let steps = work.clone();
    let Prepared { config, snapshot, warnings, for_all } =
        match blocking(move || prepare(&scenario, ruleset, has_picture, request, &steps)).await? {
            Ok(prepared) => prepared,
            Err(defects) => return Ok(CreateCampaignResponse { defects: shown(defects), ..Default::default() }),
        };

    work.step("storing the world");
    let (campaign, place) = stage(&cx).await?;
    let request = FoundRequest { campaign: Some(campaign.clone()), snapshot };
    let stored = cx.bus.call(Target::map_of(&campaign), request, Retry::Limited).await;
    stored.inspect_err(|_| deletion::purge_later(&cx, campaign.clone()))?;
    let progress = Progress { turn: config.opening_turn + 1, ..Progress::default() };
    let lock = cx.campaign_locks.lock(&campaign.id).await;
    let mut tx = Transaction::create(&cx, &campaign, lock, config.into(), progress);
    set_picture::set(&mut tx, picture.as_ref(), for_all);
    timing::start_schedule(&mut tx);
    let created = activate(tx, caller, "create", place).await?;
    Ok(CreateCampaignResponse { warnings: shown(warnings), ..created })
}

pub async fn reserve(cx: &Orchestrator, name: &str, request_id: &str) -> Result<Reservation, Status> {
    if !Id::new(name).is_well_formed() {
        let most = Id::MAX_CHARS;
        return Err(Failure::BadRequest
            .because(format_args!("A campaign's name is letters, digits and hyphens, {most} at most.")));
    }
    let (reserved, listed) = (cx.name_locks.lock(&Id::new(name).folded()).await, tables::of_name(name));
    let Some(entry) = cx.store.read(move |rows| rows.get(&DIRECTORY, &listed)).await? else {
        return Ok(Reservation::Free(reserved));
    };
    if request_id.is_empty() || entry.request_id != request_id {
        return Err(name_taken(&entry));
    }
    let listing = cx.store.read(move |rows| rows.need(&LISTINGS, &Key::of(&entry.campaign_id))).await?;
    let campaign = listing.campaign.unwrap_or_default();
    // Not over the bus, where a request that is doubled would replace the tokens of its own answer.
    let (_, link) = cx.peers.find(Target::orchestrator_of(&campaign)).await?;
    let mut keeper = AccessServiceClient::new(link).max_decoding_message_size(usize::MAX);
    let welcome = keeper.welcome(WelcomeRequest { campaign: Some(campaign) }).await;
    let welcome = welcome.map_err(|error| or_unreachable(Service::Orchestrator, error))?;
    Ok(Reservation::Repeat(Box::new(welcome.into_inner())))
}

/// Lists a staged campaign, gives its people their tokens, and moves it to its `place`.
pub async fn activate(
    mut tx: Transaction,
    host: Caller,
    action: &str,
    place: CampaignRef,
) -> Result<CreateCampaignResponse, Status> {
    let settings = settings::describe(&tx.config.settings.clone().unwrap_or_default(), &[]);
    let input = tx.record_audited(&Sender::of(host), action, settings);
    tx.config.creation_input = input;
    // An export's hashes are of another campaign's tokens, which may be on this very server.
    tx.config.seats.iter_mut().for_each(|seat| (seat.since, seat.token_hash) = (input, Bytes::new()));
    tx.config.seats.iter_mut().for_each(|seat| seat.contact.clear());
    tx.config.applicants.clear();
    let seats = seats::issue_tokens(&mut tx, input);

    let (name, request_id, made) = (tx.config.name.clone(), tx.config.request_id.clone(), Some(time::stamp(tx.now())));
    let listing = Listing { campaign: Some(tx.place.clone()), name: name.clone() };
    let entry = DirectoryEntry { name, campaign_id: tx.id.clone(), request_id, made, imported: action == "import" };
    let listed = tx.commit_with(move |rows| {
        rows.put(&LISTINGS, &Key::of(&entry.campaign_id), &listing)?;
        rows.put(&DIRECTORY, &tables::of_name(&entry.name), &entry)?;
        rows.remove(UNLISTED.name, &Key::of(&entry.campaign_id))
    });
    listed.await?;
    duties::run_later(&tx.cx, tx.place.clone());
    let created = response(&tx, seats);
    // If the move fails, the campaign is served from here.
    if place != tx.place
        && let Err(error) = moving::send(tx, &Sender::server(), place).await
    {
        tracing::warn!(campaign = created.name, error = error.message(), "a new campaign has not reached its annex");
    }
    Ok(created)
}

/// Answers a repeat of the request that made a campaign.
pub async fn respond_again(cx: Orchestrator, campaign: CampaignRef) -> Result<WelcomeResponse, Status> {
    let mut tx = duties::begin(&cx, &campaign).await?;
    let input = tx.config.creation_input;
    let seats = seats::issue_tokens(&mut tx, input);
    tx.commit().await.map(|()| WelcomeResponse { created: Some(response(&tx, seats)), turn: tx.progress.turn })
}

fn response(campaign: &Campaign, seats: Vec<Seat>) -> CreateCampaignResponse {
    let (name, seed) = (campaign.config.name.clone(), Some(view::seed_proof(&campaign.config, false)));
    let (deadline, notes) = (campaign.agenda().deadline().map(time::stamp), Vec::from_iter(campaign.settings().note()));
    CreateCampaignResponse { name, seats, seed, deadline, notes, ..CreateCampaignResponse::default() }
}

/// Returns a place here for a new campaign, which is purged unless it is activated, and its final place.
pub async fn stage(cx: &Orchestrator) -> Result<(CampaignRef, CampaignRef), Status> {
    let place = placement::place(cx).await?;
    let here = CampaignRef { orchestrator: cx.store.instance().into(), ..place.clone() };
    cx.store.write(move |rows| rows.put(&UNLISTED, &Key::of(&here.id), &here).map(|()| (here, place))).await
}

/// Whoever repeats a command by hand may have made that campaign without ever hearing so.
fn name_taken(DirectoryEntry { name, made, imported, .. }: &DirectoryEntry) -> Status {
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
fn prepare(
    source: &Source,
    ruleset: Option<Source>,
    has_picture: bool,
    request: CreateCampaignRequest,
    work: &Work,
) -> Result<Result<Prepared, Vec<Defect>>, Status> {
    work.step("reading the scenario");
    let library = |name: &str| match (Game::find(name), &ruleset) {
        (Ok(game), _) => Ok(game.ruleset()),
        (Err(_), Some(sent)) => Ok(sent.clone()),
        (Err(why), None) => {
            Err(format!("{why} The server reads no paths: send any other as the `ruleset` of the request."))
        }
    };
    let mut scenario = match Scenario::read(source, &library) {
        Ok(scenario) => scenario,
        Err(defects) => return Ok(Err(defects.0)),
    };
    let mut warnings = std::mem::take(&mut scenario.warnings);
    if scenario.seed.is_some() {
        let message = "The scenario fixes the seed, so whoever has read it can foresee the dice.".into();
        warnings.push(Defect { file: source.name.clone(), line: 0, message });
    }
    let backdrop = scenario.backdrop.take();
    if backdrop.is_some() && !has_picture {
        let message = "The scenario names a picture, but none was sent, and the server reads no paths. Add it in the \
            game master's page, or with `daymarch campaign picture`.";
        warnings.push(Defect { file: source.name.clone(), line: 0, message: message.into() });
    }
    let dice = scenario.seed.map_or_else(|| Dice::from_key(random_bytes()), Dice::from_seed);
    work.step("setting up the world");
    let aim = std::mem::take(&mut scenario.aim);
    let world = scenario.begin(dice);
    let for_all = backdrop.map_or(world.is_map_known(), |backdrop| backdrop.for_all);
    Ok(Ok(Prepared {
        config: config(&world, dice, aim, request)?,
        snapshot: checkpoints::snapshot(&world),
        warnings,
        for_all,
    }))
}

fn config(world: &World, dice: Dice, aim: Aim, request: CreateCampaignRequest) -> Result<CampaignConfig, Status> {
    let (rules, lens) = (world.rules(), Lens::truth(world));
    let mode = match request.mode() {
        Mode::Unspecified => shown::mode(rules.turn.mode),
        chosen if (chosen != Mode::Sealed) == rules.turn.mode.is_live() => chosen,
        _ => {
            let own = if rules.turn.mode.is_live() { "live" } else { "sealed" };
            return Err(Failure::BadRequest.because(format_args!("{} is played with {own} orders.", rules.name)));
        }
    };
    let mut settings = request.settings.unwrap_or_default();
    // An open world goes on, unless its host says what ends it.
    let usual = aim.victory.map(victory::write).filter(|_| !settings.open());
    settings.victory = settings.victory.or(usual);
    if let Some(conditions) = &settings.victory {
        victory::key_places(world, &conditions.own).map_err(refused)?;
        let begins = victory::read(conditions.clone()).check_begins_in_time(world.turn());
        begins.map_err(|why| Failure::BadRequest.because(why))?;
    }
    let bots = request.bots.iter().map(|id| lens.find_faction(&Id::new(id)));
    let bots: BTreeSet<_> = bots.collect::<Result<_, _>>().map_err(refused)?;
    let seats = world.factions().map(|faction| {
        let id = world.faction(faction).id.to_string();
        let occupant = if bots.contains(&faction) { Occupant::Bot } else { Occupant::Person }.into();
        SeatRecord { faction: id.clone(), id, role: Role::Player.into(), occupant, ..SeatRecord::default() }
    });
    Ok(CampaignConfig {
        name: request.name,
        ruleset: rules.id.clone(),
        opening_turn: world.turn() - 1,
        seed: Bytes::copy_from_slice(dice.key()),
        salt: Bytes::copy_from_slice(&random_bytes::<16>()),
        mode: mode.into(),
        phases: rules.turn.phases.iter().map(|phase| phase.word().into()).collect(),
        briefing: if settings.open() { open_world::briefing(aim.briefing) } else { aim.briefing },
        settings: Some(settings),
        faction_briefings: aim.faction_briefings.into_iter().map(|(id, text)| (id.to_string(), text)).collect(),
        seats: seats.collect(),
        request_id: request.request_id,
        ..CampaignConfig::default()
    })
}
