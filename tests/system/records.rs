//! A campaign's record: its seed, its export, its verification, and its end.

use std::io::{Read, Write};

use daymarch_api::internal::exported::Record;
use daymarch_api::internal::{CampaignConfig, Exported};
use prost::Message;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::offline::column;
use crate::rig::{BORDER, CROSSING, CROSSING_ORDERS, PLAINS, Shell};

pub fn export(shell: &Shell) -> Vec<u8> {
    shell.host("campaign export c -o c.export").expect(0);
    std::fs::read(shell.folder.path().join("c.export")).unwrap()
}

#[test]
fn a_campaign_that_is_exported_while_it_waits_goes_on_the_same_elsewhere() {
    let (here, there) = (Shell::with_server(), Shell::with_server());
    let old = here.create(&BORDER.replace("seed = 4", ""), "--schedule every~30~days --table-above 100");
    here.host("seat invite c gm --game-master").expect(0);
    here.host("campaign message c Welcome").expect(0);
    here.host("campaign resolve c").expect(0);
    here.submit(&old[0], "1 move poland").expect(0);
    here.host("campaign resolve c").expect(0);

    there.write("c.export", export(&here));
    let seats = there.host("campaign import c.export --json").json(0)["seats"].take();
    assert_eq!(column(&seats, "id"), json!(["france", "russia", "austria", "gm"]));
    there.run_as(&old[1], "questions c").fails_with("BAD_TOKEN");
    there.host("campaign import c.export").fails_with("NAME_TAKEN");
    there.run_as(seats[1]["token"].as_str().unwrap(), "answer c 2-retreat-2 stand").expect(0);
    here.run_as(&old[1], "answer c 2-retreat-2 stand").expect(0);

    let (first, second) = (here.status(), there.status());
    assert_eq!((&first["state"], &second["state"]), (&json!("CAMPAIGN_STATE_OPEN"), &json!("CAMPAIGN_STATE_PAUSED")));
    ["turn", "hash", "settings", "seed", "seats"]
        .iter()
        .for_each(|field| assert_eq!(first[field], second[field], "{field}"));
    let report = |shell: &Shell| shell.host("report c --as russia --turn 1 --json").json(0);
    assert_eq!(report(&here), report(&there));
    let audit =
        |shell: &Shell| shell.host("campaign audit c --json").json(0)["entries"].as_array().unwrap()[..6].to_vec();
    assert_eq!(audit(&here), audit(&there));
    assert_eq!(column(&there.host("campaign verify c --json").json(0)["turns"], "replayed"), json!([true, true]));

    // A copy on the same server takes none of the original's tokens.
    here.host("campaign import c.export --name copy").expect(0);
    assert_eq!(here.run_as(&old[0], "whoami --json").json(0)["campaign"], "c");
}

/// An export with its records changed, and its checksum made good.
pub fn forged(file: &[u8], mut change: impl FnMut(Record) -> Option<Record>) -> Vec<u8> {
    let (heading, rest) = file.split_at("daymarch export 1\n".len());
    let (mut records, mut out) = (Vec::new(), flate2::write::GzEncoder::new(heading.to_vec(), Default::default()));
    flate2::read::GzDecoder::new(&rest[..rest.len() - 32]).read_to_end(&mut records).unwrap();
    let mut records = records.as_slice();
    while let Some((length, rest)) = records.split_first_chunk() {
        let encoded;
        (encoded, records) = rest.split_at(u64::from_le_bytes(*length) as usize);
        if let Some(record) = change(Exported::decode(encoded).unwrap().record.unwrap()) {
            let encoded = Exported { record: Some(record) }.encode_to_vec();
            out.write_all(&[&(encoded.len() as u64).to_le_bytes()[..], &encoded].concat()).unwrap();
        }
    }
    let out = out.finish().unwrap();
    [&out[..], blake3::hash(&out).as_bytes()].concat()
}

#[test]
fn a_damaged_or_doctored_export_is_refused_whole() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    shell.submit(&red, "1 3 2 3 2").expect(0);
    shell.host("campaign resolve c").expect(0);
    let file = export(&shell);
    let refused = |file: &[u8], words: &str| {
        shell.write("bad", file);
        shell.host("campaign import bad --name d").fails_with(words);
    };

    for at in (0..file.len()).step_by(file.len() / 9).chain([file.len() - 1]) {
        let mut flipped = file.clone();
        flipped[at] ^= 1;
        [&flipped[..], &file[..at]].into_iter().for_each(|file| refused(file, "BAD_EXPORT"));
    }
    refused(&[&file[..], b"\n"].concat(), "cut short or changed");
    refused(PLAINS.as_bytes(), "not an export");
    refused(&[b"daymarch export 9", &file[17..]].concat(), "has format 9");

    // Other dice or other orders do not give the hash that was published, and a log cannot be left out.
    let reseeded = forged(&file, |record| match record {
        Record::Row(mut row) if row.table == "charters" => {
            row.value = CampaignConfig { seed: vec![7; 32].into(), ..CampaignConfig::decode(row.value).unwrap() }
                .encode_to_vec()
                .into();
            Some(Record::Row(row))
        }
        other => Some(other),
    });
    refused(&reseeded, "turn 1 does not verify. Its orders give the hash");
    let without = |table: &str| {
        forged(&file, |record| Some(record).filter(|one| !matches!(one, Record::Row(row) if row.table == table)))
    };
    refused(&without("submissions"), "turn 1 does not verify");
    refused(&without("turns"), "The record of a turn is missing");
    refused(&forged(&file, |record| Some(record).filter(|one| matches!(one, Record::Row(_)))), "BAD_EXPORT");

    assert_eq!(column(&shell.host("campaign list --archived --json").json(0)["campaigns"], "name"), json!(["c"]));
    shell.write("good", forged(&file, Some));
    shell.host("campaign import good --name d").expect(0);
}

#[test]
fn a_victory_ends_the_campaign_and_publishes_the_seed_that_was_promised() {
    let shell = Shell::with_server();
    shell.write("c.toml", CROSSING);
    shell.host("campaign create c.toml --name c --victory own=9,9").fails_with("UNKNOWN_PLACE");
    let seats = shell.create(&CROSSING.replace("seed = 7", ""), "--victory own=3,0+0,0 --victory last-turn=9");
    let status = || shell.run_as(&seats[1], "campaign status c --json").json(0);
    let promise = status()["seed"].take();
    assert_eq!(promise.as_object().unwrap().keys().collect::<Vec<_>>(), ["commitment"]);
    shell.host("campaign resolve c").expect(0);
    ["verify", "audit"]
        .iter()
        .for_each(|verb| shell.run_as(&seats[1], &format!("campaign {verb} c")).fails_with("NOT_ALLOWED"));
    shell.host("campaign delete c").fails_with("end it or archive it first");

    shell.submit(&seats[0], CROSSING_ORDERS).expect(0);
    assert_eq!(shell.host("campaign resolve c --json").json(0)["state"], "CAMPAIGN_STATE_ENDED");
    let ended = status();
    assert_eq!((&ended["ending"]["turn"], &ended["ending"]["winners"]), (&json!(2), &json!(["red"])));
    let revealed = ["salt", "seed"].map(|part| ended["seed"][part].as_str().unwrap()).concat();
    let digest: String = Sha256::digest(revealed).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(promise["commitment"], digest);
    ["verify", "audit"].iter().for_each(|verb| _ = shell.run_as(&seats[1], &format!("campaign {verb} c")).expect(0));
    for command in ["resolve", "rerun", "resume", "end"] {
        shell.host(&format!("campaign {command} c")).fails_with("has ended");
    }
    shell.submit(&seats[0], "1 hold").fails_with("has ended");
}

#[test]
fn an_archived_campaign_is_frozen_until_it_is_resumed_and_a_deleted_one_frees_its_name() {
    let mut shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign archive c").expect(0);
    assert_eq!(shell.host("campaign list --json").json(0), json!({}));
    shell.submit(&red, "1 hold").fails_with("archived");
    shell.run_as(&red, "report c").expect(0);
    shell.host("campaign resume c").expect(0);
    shell.submit(&red, "1 hold").expect(0);

    shell.host("campaign end c --winner gren").fails_with("UNKNOWN_FACTION");
    assert_eq!(shell.host("campaign end c --winner RED --json").json(0)["ending"]["winners"], json!(["red"]));
    shell.host("campaign delete c --if-turn 9").fails_with("WRONG_TURN");
    shell.host("campaign delete c").expect(0);
    shell.up = None;
    shell.start("");
    shell.run_as(&red, "report c").fails_with("BAD_TOKEN");
    shell.host("campaign status c").fails_with("UNKNOWN_CAMPAIGN");
    shell.create(CROSSING, "");
    assert_eq!(shell.host("report c --as red --json").json(0)["turn"], json!(null));
}
