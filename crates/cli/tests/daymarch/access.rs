//! Tokens: who may call what, and how they are kept.

use std::os::unix::fs::PermissionsExt;

use daymarch_api::internal::{Grant, Scope};
use daymarch_api::pieces::join;
use daymarch_api::v1::{GetCampaignRequest, UploadRequest, *};
use daymarch_chassis::Service;
use daymarch_chassis::grpc::Caller;
use prost::Message;
use prost_types::FileDescriptorSet;
use tonic::{Request, Status};

use crate::rig::{Api, Embedded, PLAINS, reason};

/// Calls any method with just a campaign and a faction, and ignores what it answers.
async fn call(api: &Api, path: &str, as_faction: &str) -> Result<(), Status> {
    let (mut client, scope) =
        (tonic::client::Grpc::new(api.link()), Scope { campaign: "c".into(), as_faction: as_faction.into() });
    client.ready().await.unwrap();
    let codec = tonic_prost::ProstCodec::<Scope, ()>::default();
    join(client.server_streaming(Request::new(scope), path.parse().unwrap(), codec).await?).await
}

#[tokio::test(flavor = "multi_thread")]
async fn no_method_is_open_to_a_stranger_another_campaign_or_another_faction() {
    let services = Embedded::start().await;
    let host = services.host();
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    let outsider = host.with(&host.create_named("other", PLAINS).await.unwrap().0[0]);

    let files = FileDescriptorSet::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap().file;
    let apis = files.iter().flat_map(|file| &file.service);
    let paths: Vec<_> = apis
        .flat_map(|api| api.method.iter().map(|rpc| format!("/daymarch.v1.{}/{}", api.name(), rpc.name())))
        .collect();
    assert!(paths.len() >= 19);
    for path in &paths {
        assert_eq!(reason(call(&host.with(""), path, "").await), "BAD_TOKEN", "{path}");
        assert_eq!(reason(call(&host.with("guess"), path, "").await), "BAD_TOKEN", "{path}");
        if path.ends_with("/GetCaller") {
            continue;
        }
        assert_eq!(reason(call(&outsider, path, "").await), "NOT_ALLOWED", "{path}");
        assert_eq!(reason(call(&red, path, "blue").await), "NOT_ALLOWED", "{path}");
    }
    for method in ["CreateCampaign", "ListCampaigns", "ExportCampaign"] {
        assert_eq!(reason(call(&red, &format!("/daymarch.v1.CampaignService/{method}"), "").await), "NOT_ALLOWED");
    }
    assert_eq!(reason(call(&host, "/daymarch.v1.TurnService/ResolveTurn", "red").await), "NOT_ALLOWED");
    assert_eq!(reason(call(&host, "/daymarch.internal.v1.LogService/ReadLog", "").await), "UNKNOWN_METHOD");
    assert_eq!(host.status().await.unwrap().turn, 1);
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
    assert!(store.contains("medokh") && tokens.iter().all(|token| token.len() == 48 && !store.contains(token)));
    for file in std::fs::read_dir(&services.settings.data).unwrap().map(Result::unwrap) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{file:?}");
    }
    services.finish().await;
}
