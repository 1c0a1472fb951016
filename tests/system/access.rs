//! Tokens: who may call what, and how they are kept.

use std::os::unix::fs::PermissionsExt;

use daymarch_api::internal::Grant;
use daymarch_api::pieces::join;
use daymarch_api::v1::{GetCampaignRequest, UploadRequest, *};
use daymarch_chassis::{Caller, Service};
use serde_json::json;
use tonic::Request;

use crate::rig::{Curl, Embedded, Method, PLAINS, reason};

/// The least that a token must be for a call. Each may make the calls of those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Rank {
    /// With no token.
    Visitor,
    /// Of whatever campaign.
    Anyone,
    Watcher,
    Player,
    GameMaster,
    Host,
}

/// Written from the manual, and not from the gateway's table.
fn needed(method: &str) -> Rank {
    match method {
        "ListPublicCampaigns" | "GetPublicCampaign" | "ReadGazette" | "JoinCampaign" | "RenderPublicMap" => {
            Rank::Visitor
        }
        "ConfirmAddress" | "RequestLink" | "UseLink" => Rank::Visitor,
        "GetMail" | "UpdateMail" => Rank::Watcher,
        "SubmitArticle" | "ListArticles" | "RemoveArticle" => Rank::Player,
        "DecideApplicant" => Rank::GameMaster,
        "GetCaller" | "ListGames" => Rank::Anyone,
        "GetCampaign" | "ListOrders" | "ListQuestions" | "GetView" | "GetRules" => Rank::Watcher,
        "GetReach" | "GetRoute" | "GetSteps" | "CheckOrders" | "ListActions" | "Upload" => Rank::Watcher,
        "GetManifest" | "ListLifts" | "GetOdds" | "ListBattles" | "GetStandings" => Rank::Watcher,
        "GetReport" | "RenderReport" | "GetOrderTemplate" | "ReadFeed" | "GetSnapshot" | "Watch" => Rank::Watcher,
        "GetPicture" | "RenderMap" => Rank::Watcher,
        "CreateWebhook" | "ListWebhooks" | "DeleteWebhook" | "TestWebhook" => Rank::Watcher,
        "ListLetters" | "MarkLetters" | "ListPetitions" => Rank::Watcher,
        "SendLetter" | "SubmitPetition" | "WithdrawPetition" => Rank::Player,
        "RollForPetition" | "RuleOnPetition" => Rank::GameMaster,
        "SubmitOrders" | "WithdrawOrders" | "MarkReady" | "AnswerQuestion" => Rank::Player,
        "ProposeResult" => Rank::Player,
        "UpdateCampaign" | "PauseCampaign" | "ResumeCampaign" | "ExtendDeadline" | "ResolveTurn" => Rank::GameMaster,
        "EndCampaign" | "ArchiveCampaign" | "CreateSeat" | "UpdateSeat" | "DeleteSeat" => Rank::GameMaster,
        "ReviewTurn" | "PublishTurn" | "DiscardTurn" | "RerunTurn" => Rank::GameMaster,
        "EditWorld" | "ReviseRules" | "SendMessage" => Rank::GameMaster,
        "SetPicture" => Rank::GameMaster,
        // Until the campaign has ended.
        "VerifyCampaign" | "ListAudit" | "ListActivities" => Rank::GameMaster,
        "CreateCampaign" | "ListCampaigns" | "DeleteCampaign" | "ExportCampaign" | "ImportCampaign" => Rank::Host,
        "ListInstances" | "MoveCampaign" | "ConvertSheets" => Rank::Host,
        "GetPosition" => Rank::GameMaster,
        _ => panic!("say here who may call {method}"),
    }
}

/// Whether a game master is refused it for all their rank, since only a faction's own people may do it in its name.
fn is_impersonation(method: &str, who: &str, as_faction: &str) -> bool {
    let runs_campaign = who.starts_with("the game master") || who.starts_with("the host");
    let is_personal = ["MarkLetters", "UpdateMail"].contains(&method) || method.contains("Article");
    let has_no_seat = who == "the host" && method == "UpdateMail";
    has_no_seat || runs_campaign && (method == "SendLetter" || is_personal && !as_faction.is_empty())
}

/// Makes a call about `c`, and gives the reason if the token was refused. A change names a turn
/// that is not open, so that it changes nothing even if it is let through.
async fn refusal(caller: &Curl, method: &Method, as_faction: &str) -> Option<String> {
    let mut request = json!({});
    for (field, value) in [("as_faction", json!(as_faction)), ("turn", json!(99))] {
        if method.takes(field) {
            request[field] = value;
        }
    }
    let answer = caller.call(method, request).await;
    matches!(answer.status, 401 | 403).then(|| answer.reason())
}

/// Adds a seat to a campaign, and gives a client with its token.
async fn seat(host: &Curl, campaign: &str, seat: &str, role: &str, faction: &str) -> Curl {
    let request = json!({"campaign": campaign, "seat": seat, "role": role, "faction": faction});
    host.with(host.must("CreateSeat", request).await["seat"]["token"].as_str().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn no_method_takes_a_token_that_is_missing_guessed_revoked_or_replaced() {
    let services = Embedded::start().await;
    let (host, tokens) = (Curl::host(&services), services.host().create(PLAINS).await.unwrap().0);
    let (revoked, replaced) = (host.with(&tokens[0]), host.with(&tokens[1]));
    let dismissed = seat(&host, "c", "umpire", "ROLE_GAME_MASTER", "").await;
    for caller in [&revoked, &replaced, &dismissed] {
        caller.must("GetCampaign", json!({})).await;
    }
    host.must("UpdateSeat", json!({"seat": "red", "occupant": "OCCUPANT_NOBODY"})).await;
    host.must("UpdateSeat", json!({"seat": "blue", "occupant": "OCCUPANT_PERSON"})).await;
    host.must("DeleteSeat", json!({"seat": "umpire"})).await;

    let callers = [host.with(""), host.with("guess"), revoked, replaced, dismissed];
    // Being open and public lets a visitor into no other method.
    host.must("UpdateCampaign", json!({"settings": {"open": true, "public": true}})).await;
    for method in Method::all().iter().filter(|method| needed(&method.name) > Rank::Visitor) {
        for (number, caller) in callers.iter().enumerate() {
            assert_eq!(
                refusal(caller, method, "").await.as_deref(),
                Some("BAD_TOKEN"),
                "{}, caller {number}",
                method.name
            );
        }
    }
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_method_is_open_to_those_it_is_for_and_to_no_other_seat_or_campaign() {
    let services = Embedded::start().await;
    let host = Curl::host(&services);
    let red = host.with(&services.host().create(PLAINS).await.unwrap().0[0]);
    let outsider = host.with(&services.host().create_named("other", PLAINS).await.unwrap().0[0]);
    let watcher = seat(&host, "c", "eyes", "ROLE_WATCHER", "red").await;
    let umpire = seat(&host, "c", "umpire", "ROLE_GAME_MASTER", "").await;
    let other_umpire = seat(&host, "other", "umpire", "ROLE_GAME_MASTER", "").await;
    let callers = [
        ("another campaign's player", &outsider, "", Rank::Anyone),
        ("another campaign's player, as red", &outsider, "red", Rank::Anyone),
        ("another campaign's game master", &other_umpire, "", Rank::Anyone),
        ("another campaign's game master, as red", &other_umpire, "red", Rank::Anyone),
        ("red, as blue", &red, "blue", Rank::Anyone),
        ("red's watcher, as blue", &watcher, "blue", Rank::Anyone),
        ("red's watcher", &watcher, "", Rank::Watcher),
        ("red's watcher, as red", &watcher, "red", Rank::Watcher),
        ("red", &red, "", Rank::Player),
        ("the game master, as red", &umpire, "red", Rank::Player),
        ("the host, as red", &host, "red", Rank::Player),
        ("the game master", &umpire, "", Rank::GameMaster),
        ("the host", &host, "", Rank::Host),
    ];
    let before = host.must("GetCampaign", json!({})).await;
    let mut wrong = Vec::new();
    for method in Method::all() {
        for (who, caller, as_faction, rank) in callers {
            let is_refused = rank < needed(&method.name) || is_impersonation(&method.name, who, as_faction);
            let expected = is_refused.then_some("NOT_ALLOWED");
            let can_be_said = as_faction.is_empty() || method.takes("as_faction");
            if can_be_said && refusal(caller, method, as_faction).await.as_deref() != expected {
                wrong.push(format!("{} by {who}: expected {expected:?}", method.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(host.must("GetCampaign", json!({})).await, before);

    // Nor does an outsider learn which names are taken.
    let about = async |campaign| outsider.call(Method::named("GetCampaign"), json!({"campaign": campaign})).await;
    assert_eq!(about("c").await.text, about("none").await.text.replace("none", "c"));
    let mut inner = daymarch_api::internal::log_service_client::LogServiceClient::new(services.host().link());
    assert_eq!(reason(inner.read_log(daymarch_api::internal::ReadLogRequest::default()).await), "UNKNOWN_METHOD");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_player_gets_no_hash_no_grant_of_their_own_and_nobody_elses_upload() {
    let services = Embedded::start().await;
    let host = services.host();
    let seats = host.create(PLAINS).await.unwrap().0;
    let (red, blue) = (host.with(&seats[0]), host.with(&seats[1]));
    host.resolve(1).await.unwrap();
    assert_eq!((host.status().await.unwrap().hash.len(), red.status().await.unwrap().hash.len()), (64, 0));

    let mut posing = Request::new(GetCampaignRequest { campaign: "c".into(), ..Default::default() });
    *posing.metadata_mut() = Caller(Grant { holder: Caller::HOST.into(), ..Default::default() }).metadata();
    assert_eq!(red.campaigns().get_campaign(posing).await.unwrap().into_inner().status.unwrap().faction, "red");

    let part = UploadRequest { campaign: "c".into(), data: b"1 hold".into(), ..Default::default() };
    let upload = file::Content::UploadId(red.campaigns().upload(part).await.unwrap().into_inner().upload_id);
    let request = SubmitOrdersRequest {
        campaign: "c".into(),
        file: Some(File { name: "f".into(), content: Some(upload) }),
        ..Default::default()
    };
    assert_eq!(reason(blue.turns().submit_orders(request.clone()).await), "UNKNOWN_UPLOAD");
    assert_eq!(join(red.turns().submit_orders(request).await.unwrap()).await.unwrap().orders[0].text, "1 hold");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn tokens_are_stored_only_as_hashes_in_files_that_only_their_owner_reads() {
    let mut services = Embedded::start().await;
    let host = services.host();
    let lost = host.create(PLAINS).await.unwrap().0;
    let mut tokens = host.create(PLAINS).await.unwrap().0;
    assert_eq!(reason(host.with(&lost[0]).status().await), "BAD_TOKEN", "a repeated creation replaces the tokens");
    assert_eq!(host.with(&tokens[0]).status().await.unwrap().faction, "red");

    services.stop(Service::Orchestrator).await;
    tokens.push(std::fs::read_to_string(services.settings.data.join("admin.token")).unwrap().trim().into());
    let store =
        String::from_utf8_lossy(&std::fs::read(services.settings.data.join("orchestrator.redb")).unwrap()).into_owned();
    assert!(store.contains("medokh") && tokens.iter().all(|token| token.len() >= 48 && !store.contains(token)));
    for file in std::fs::read_dir(&services.settings.data).unwrap().map(Result::unwrap) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{file:?}");
    }
    services.finish().await;
}
