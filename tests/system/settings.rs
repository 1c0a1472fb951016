//! Changing a campaign's settings while it runs.

use serde_json::json;

use crate::deadlines::{DAILY, START, campaign, standing};
use crate::rig::{BORDER, PLAINS};

#[tokio::test(flavor = "multi_thread")]
async fn a_new_schedule_keeps_a_deadline_that_has_been_extended() {
    let (services, shell, seats) = campaign(START, PLAINS, DAILY).await;
    let set = |options: &str| shell.host(&format!("campaign set c {options} --json")).json(0);
    assert_eq!(standing(&set("--schedule daily~18:00~UTC")), (1, "OPEN", "2026-01-01T18:00"));
    shell.host("campaign extend c 3~days").expect(0);
    for options in ["--schedule every~2h", "--schedule none", "--schedule daily~9:00~UTC"] {
        assert_eq!(standing(&set(options)), (1, "OPEN", "2026-01-04T18:00"));
    }
    shell.submit(&seats[0], "1 hold").expect(0);
    services.set_clock("2026-01-04T18:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-05T09:00"));
    assert_eq!(standing(&set("--schedule daily~10:00~UTC")), (2, "OPEN", "2026-01-05T10:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_schedule_keeps_the_time_for_answers_that_has_been_extended() {
    let (services, shell, seats) = campaign(START, BORDER, DAILY).await;
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign extend c --until 2026-01-09T12:00Z").expect(0);
    let changed = shell.host("campaign set c --schedule every~2h --answer-within 1h --json").json(0);
    assert_eq!(standing(&changed), (1, "WAITING", "2026-01-09T12:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_setting_that_is_reset_has_its_default_again() {
    let options = format!("{DAILY} --grace 5h --hold-above 10 --table-above 3 --review --victory conquest");
    let (services, shell, _) = campaign(START, PLAINS, &options).await;
    let before = shell.status()["settings"].take();
    shell.host("campaign set c --reset grace --reset hold-abov").fails_with("Did you mean `hold_above`?");
    shell.host("campaign set c --reset grace --grace 2h").fails_with("both set and reset");
    assert_eq!(shell.status()["settings"], before);

    let reset = "--reset grace,hold-above,table_above --reset victory --reset reminder";
    let status = shell.host(&format!("campaign set c {reset} --fallback-after 3 --json")).json(0);
    assert_eq!(status["settings"], json!({"schedule": "daily 21:00 UTC", "review": true, "fallbackAfter": 3}));
    services.set_clock("2026-01-02T02:00:00Z");
    assert_eq!(standing(&shell.status()), (1, "OPEN", "2026-01-02T03:00"), "the grace is an hour");
    assert_eq!(standing(&shell.host("campaign set c --reset schedule --json").json(0)), (1, "OPEN", ""));
    services.finish().await;
}
