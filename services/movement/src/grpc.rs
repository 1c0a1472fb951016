//! Movement's public API.

use daymarch_api::internal::KeptRequest;
use daymarch_api::v1::movement_service_server::MovementService;
use daymarch_api::v1::{
    CheckOrdersRequest, CheckOrdersResponse, GetReachRequest, GetReachResponse, GetRouteRequest, GetRouteResponse,
    GetStepsRequest, GetStepsResponse, ListActionsRequest, ListActionsResponse,
};
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use daymarch_chassis::{Caller, Retry, Target};
use daymarch_convert::{orders, refused, shown};
use daymarch_engine::turn;
use daymarch_engine::{Command, Order, Outcome, World};
use daymarch_formats::orders::Intake;
use daymarch_worker::requests::RequestReader;
use daymarch_worker::{CallerExt, Replica};
use tonic::{Request, Response, Status};

/// Finding so many places takes about as long as a few calls do.
const SHORT_REACH: usize = 1000;

pub struct Previews {
    pub replica: Replica,
    pub requests: RequestReader,
}

impl Previews {
    /// A short reach is found on the spot, since handing it to another thread would cost more.
    async fn reach(&self, caller: Caller, asked: GetReachRequest) -> Result<GetReachResponse, Status> {
        let (GetReachRequest { unit, pace, .. }, world) = (asked, self.replica.world_of(&caller).await?);
        match shown::reach_within(caller.lens(&world)?, &unit, &pace, SHORT_REACH).map_err(refused)? {
            Some(short) => Ok(short),
            None => {
                let find = move |caller: Caller| shown::reach(caller.lens(&world)?, &unit, &pace).map_err(refused);
                self.replica.query(caller, find).await
            }
        }
    }

    /// The sealed orders on file that submitting these would keep.
    async fn kept(&self, caller: &Caller, world: &World, intake: &Intake, amend: bool) -> Result<Vec<Command>, Status> {
        if world.rules().turn.mode.is_live() || !(amend || caller.shares_faction()) {
            return Ok(Vec::new());
        }
        let commands = intake.commands.iter().map(orders::write_command).collect();
        let request = KeptRequest { grant: Some(caller.0.clone()), commands, amend };
        let reply = self.requests.bus.call(Target::orchestrator_of(caller.campaign()?), request, Retry::Limited);
        orders::commands(reply.await?.commands)
    }
}

/// What new orders would do, after those on file that are kept.
fn check(
    world: &World,
    caller: &Caller,
    mut commands: Vec<Command>,
    mut intake: Intake,
    with_odds: bool,
) -> CheckOrdersResponse {
    intake.accept_petitions("Submitting this puts it to the game master, once. It replaces no orders.");
    let kept = commands.len();
    (0..).zip(&mut commands).for_each(|(ordinal, command)| command.origin.ordinal = ordinal);
    let new = intake.commands.iter_mut().map(|command| &mut command.origin);
    new.chain(intake.refused.iter_mut().map(|line| &mut line.origin)).for_each(|origin| origin.ordinal += kept as u32);
    commands.append(&mut intake.commands);

    let battles = if with_odds { shown::prospects(world, &commands) } else { Vec::new() };
    let faction = caller.faction().and_then(|faction| world.find_faction(&faction));
    let mut forecast = turn::forecast(world, faction, commands, |unit| caller.commands(unit));
    let invalid = forecast.verdicts.drain(..kept).filter(|verdict| verdict.ruling.outcome == Outcome::Refused);
    let dropped = invalid.map(orders::verdict).collect();
    forecast.verdicts = Intake::merge(intake.refused, forecast.verdicts);
    let passed_over = intake.passed_over.into_iter().map(orders::passed_over).collect();
    CheckOrdersResponse { dropped, passed_over, battles, ..shown::forecast(world, forecast) }
}

#[tonic::async_trait]
impl MovementService for Previews {
    type GetReachStream = Pieces<GetReachResponse>;
    type GetRouteStream = Pieces<GetRouteResponse>;
    type CheckOrdersStream = Pieces<CheckOrdersResponse>;
    type ListActionsStream = Pieces<ListActionsResponse>;

    async fn get_reach(&self, request: Request<GetReachRequest>) -> Streamed<GetReachResponse> {
        in_pieces(self.reach(Caller::of(&request)?, request.into_inner()).await?)
    }

    async fn get_route(&self, request: Request<GetRouteRequest>) -> Streamed<GetRouteResponse> {
        let route = self.replica.answer(request, |lens, GetRouteRequest { unit, to, pace, with_odds, .. }| {
            let mut route = shown::route(lens, &unit, &to, &pace).map_err(refused)?;
            if with_odds {
                route.battles = shown::route_odds(lens, &unit, &to).map_err(refused)?;
            }
            in_pieces(route)
        });
        route.await
    }

    async fn get_steps(&self, request: Request<GetStepsRequest>) -> Result<Response<GetStepsResponse>, Status> {
        self.replica
            .answer(request, |lens, asked| shown::steps(lens, &asked.unit).map(Response::new).map_err(refused))
            .await
    }

    async fn check_orders(&self, request: Request<CheckOrdersRequest>) -> Streamed<CheckOrdersResponse> {
        let caller = Caller::of(&request)?;
        let CheckOrdersRequest { file, orders, amend, with_odds, .. } = request.into_inner();
        let (intake, charge) = self.requests.orders(self.replica.reads(), &caller, file, orders).await?;
        let world = self.replica.world_of(&caller).await?;
        let kept = self.kept(&caller, &world, &intake, amend).await?;
        self.replica
            .query(caller, move |caller| {
                let _charge = charge;
                in_pieces(check(&world, &caller, kept, intake, with_odds))
            })
            .await
    }

    async fn list_actions(&self, request: Request<ListActionsRequest>) -> Streamed<ListActionsResponse> {
        let caller = Caller::of(&request)?;
        let ListActionsRequest { unit, file, orders, amend, .. } = request.into_inner();
        let (mut draft, mut charge) = (Vec::new(), None);
        let world = self.replica.world_of(&caller).await?;
        if file.is_some() || !orders.is_empty() || amend {
            let (intake, read) = self.requests.orders(self.replica.reads(), &caller, file, orders).await?;
            draft = [self.kept(&caller, &world, &intake, amend).await?, intake.commands].concat();
            charge = Some(read);
        }
        let listed = self.replica.query(caller, move |caller| {
            let (_charge, may_give) = (charge, |order: &Order| caller.may_give(order).is_ok());
            in_pieces(shown::actions(caller.lens(&world)?, &unit, draft, may_give).map_err(refused)?)
        });
        listed.await
    }
}
