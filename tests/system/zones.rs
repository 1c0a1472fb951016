//! Time zones: which database counts, and zones that are fixed offsets.

use crate::deadlines::{START, campaign, standing};
use crate::rig::{PLAINS, Process, Shell, daymarch};

/// A zone file, as RFC 8536 has its first version, for a zone that is always three hours ahead.
fn three_hours_ahead() -> Vec<u8> {
    let counts = [0, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    [&b"TZif"[..], &[0; 16], &counts, &(3 * 3600_i32).to_be_bytes(), &[0, 0], b"+03\0"].concat()
}

#[test]
fn of_the_systems_zones_and_those_built_in_the_newer_count() {
    // Tokyo is nine hours ahead in truth.
    for (version, in_utc) in [(Some("2001a"), "T12:00"), (None, "T12:00"), (Some("2999a"), "T18:00")] {
        let mut shell = Shell::new();
        shell.write("zones/Asia/Tokyo", three_hours_ahead());
        shell.write("zones/Local/Only", three_hours_ahead());
        version.inspect(|version| shell.write("zones/tzdata.zi", format!("# version {version}\n")));
        let mut command = daymarch();
        command.current_dir(&shell.folder).env("TZDIR", shell.folder.path().join("zones"));
        command.args(["up", "--data", "data", "--listen", "127.0.0.1:0"]);
        shell.server = shell.up.insert(Process::spawn(command)).wait_for("listening on ");

        shell.create(PLAINS, "");
        for (zone, in_utc) in [("Asia/Tokyo", in_utc), ("Local/Only", "T18:00"), ("Africa/Lagos", "T20:00")] {
            let status = shell.host(&format!("campaign set c --schedule daily~21:00~{zone} --json")).json(0);
            assert!(standing(&status).2.ends_with(in_utc), "{zone} under {version:?}: {status}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fixed_offset_is_said_to_be_one_wherever_the_schedule_is_set_or_shown() {
    let (services, shell, seats) = campaign(START, PLAINS, "--schedule daily~21:00~est").await;
    let note = "EST, is a fixed offset of UTC-05:00";
    for command in ["campaign status c", "report c", "orders template c"] {
        assert!(shell.run_as(&seats[0], command).expect(0).out.contains(note), "{command}");
    }
    let created = shell.host("campaign create c.toml --name d --schedule daily~21:00~EST").expect(0).out;
    assert!(created.contains(note), "{created}");

    let set = |zone: &str| shell.host(&format!("campaign set c --schedule daily~21:00~{zone}")).expect(0).out;
    assert!(set("Etc/GMT+2").contains("fixed offset of UTC-02:00, with no daylight saving. The sign"));
    assert!(set("GMT").contains("fixed offset of UTC+00:00"));
    for zone in ["UTC", "Asia/Tokyo", "America/New_York", "CET"] {
        assert!(!set(zone).contains("fixed offset"), "{zone}");
    }
    services.finish().await;
}
