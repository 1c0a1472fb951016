//! An uploaded file that names another file, or an address: the server touches neither.

use std::io::ErrorKind;
use std::net::TcpListener;

use daymarch_api::internal::Snapshot;
use daymarch_api::internal::exported::Record;
use daymarch_api::internal::log_item::Item;
use daymarch_api::pieces::join;
use daymarch_api::v1::correction_service_client::CorrectionServiceClient;
use daymarch_api::v1::{CreateCampaignRequest, File, ImportCampaignRequest, ReviseRulesRequest, file};
use prost::Message;
use tonic::Code;

use super::{Capped, assert_refused, in_time};
use crate::records::{export, forged};
use crate::rig::PLAINS;

/// Maps that keep their tiles or an entity elsewhere. Only the command line converts maps.
fn maps(target: &str) -> [String; 3] {
    [
        format!(
            r#"<map orientation="orthogonal" width="1" height="1"><tileset firstgid="1" source="{target}"/></map>"#
        ),
        format!(r#"{{"type": "map", "width": 1, "height": 1, "tilesets": [{{"firstgid": 1, "source": "{target}"}}]}}"#),
        format!(r#"<!DOCTYPE game [<!ENTITY more SYSTEM "{target}">]><game>&more;</game>"#),
    ]
}

fn with_ruleset(export: &[u8], ruleset: &str) -> Vec<u8> {
    forged(export, |mut record| {
        if let Record::Item(logged) = &mut record
            && let Some(Item::Checkpoint(start)) = &mut logged.item
        {
            let snapshot = Snapshot::decode(start.snapshot.clone()).unwrap();
            start.snapshot = Snapshot { ruleset: ruleset.into(), ..snapshot }.encode_to_vec().into();
        }
        Some(record)
    })
}

async fn assert_not_followed(server: &Capped, export: &[u8], target: &str) {
    let named = |data: &[u8]| Some(File { name: target.into(), content: Some(file::Content::Data(data.into())) });
    let create = async |scenario: &str, ruleset| {
        let scenario = named(scenario.as_bytes());
        let request = CreateCampaignRequest { name: "d".into(), scenario, ruleset, ..Default::default() };
        join(server.host.campaigns().create_campaign(request).await?).await
    };
    let (scenario, heir) = (PLAINS.replace("medokh", target), format!("extends = '{target}'\nid = 'heir'\n"));
    let not_built_in = "There is no built-in ruleset";

    assert_refused(create(&scenario, None).await, Code::InvalidArgument, not_built_in);
    assert_refused(create(&scenario, named(heir.as_bytes())).await, Code::InvalidArgument, not_built_in);
    for map in maps(target) {
        assert_refused(create(&map, None).await, Code::InvalidArgument, "defect");
    }

    let request = ReviseRulesRequest { campaign: "c".into(), ruleset: named(heir.as_bytes()), ..Default::default() };
    let revised = async { join(CorrectionServiceClient::new(server.host.link()).revise_rules(request).await?).await };
    assert_refused(revised.await, Code::InvalidArgument, not_built_in);

    let export = named(&with_ruleset(export, &heir));
    let request = ImportCampaignRequest { name: "d".into(), export, ..Default::default() };
    assert_refused(server.host.campaigns().import_campaign(request).await, Code::InvalidArgument, not_built_in);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_upload_makes_the_server_read_a_file_or_call_an_address() {
    let server = Capped::start("").await;
    let (path, listener) = (server.shell.folder.path().join("bait.toml"), TcpListener::bind("127.0.0.1:0").unwrap());
    // A server that read it would find a sound ruleset, and refuse nothing.
    server.shell.write("bait.toml", "extends = 'medokh'\nid = 'bait'\n");
    let export = export(&server.shell);
    let (path, address) = (path.display(), listener.local_addr().unwrap());
    // The server runs in that folder.
    for target in
        ["bait.toml".into(), path.to_string(), format!("file://{path}"), format!("http://{address}/bait.toml")]
    {
        in_time(assert_not_followed(&server, &export, &target)).await;
    }
    server.assert_plays_on().await;

    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    // Offline the same scenario does lead to the file.
    server.shell.write("local.toml", PLAINS.replace("medokh", "bait.toml"));
    server.shell.run("validate local.toml").expect(0);
}
