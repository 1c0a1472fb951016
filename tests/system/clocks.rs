//! Clocks that are wrong for a while, or have been wrong until now.

use daymarch_chassis::Service;

use crate::deadlines::{DAILY, START, campaign, standing};
use crate::rig::{BORDER, Embedded, PLAINS, eventually};

const YEAR_AHEAD: &str = "2027-01-01T12:00:00Z";
const YEAR_BEHIND: &str = "2025-01-01T12:00:00Z";

#[derive(Clone, Copy, Debug)]
enum When {
    AtStart,
    WhileRunning,
}

/// Changes the clock, and waits for the deadline to follow with no change asked of the campaign.
async fn jump(services: &mut Embedded, when: When, time: &str, deadline: &str) {
    if let When::AtStart = when {
        services.stop(Service::Orchestrator).await;
    }
    services.settings.clock.jump(time.parse().unwrap());
    if let When::AtStart = when {
        services.resume(Service::Orchestrator).await;
    }
    let expected = daymarch_api::time::stamp(format!("{deadline}Z").parse().unwrap());
    let has_followed = async || (services.host().status().await.ok()?.deadline == Some(expected)).then_some(());
    eventually(&format!("the deadline {deadline}, {when:?}"), has_followed).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deadline_is_back_where_it_was_once_the_clock_is_right_again() {
    for when in [When::AtStart, When::WhileRunning] {
        let (mut services, shell, seats) = campaign(START, PLAINS, DAILY).await;
        shell.submit(&seats[0], "1 hold").expect(0);
        // Under either wrong clock the turn has at least half of its usual time.
        for (wrong, meanwhile) in [(YEAR_AHEAD, "2027-01-02T21:00"), (YEAR_BEHIND, "2025-01-02T21:00")] {
            jump(&mut services, when, wrong, meanwhile).await;
            jump(&mut services, when, START, "2026-01-01T21:00").await;
        }
        services.set_clock("2026-01-01T21:00:00Z");
        assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-02T21:00"));
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn turns_keep_their_schedule_after_the_clock_is_set_back_past_the_start() {
    for when in [When::AtStart, When::WhileRunning] {
        let (mut services, shell, seats) = campaign(YEAR_AHEAD, PLAINS, "--schedule every~1~day").await;
        jump(&mut services, when, START, "2026-01-02T12:00").await;
        for day in 2..=3 {
            shell.submit(&seats[0], "1 hold").expect(0);
            services.set_clock(&format!("2026-01-0{day}T12:00:00Z"));
            assert_eq!(standing(&shell.status()), (day, "OPEN", &*format!("2026-01-0{}T12:00", day + 1)));
        }
        let audit = shell.host("campaign audit c").expect(0).out;
        assert!(audit.contains("The clock has changed.") && !audit.contains("outage"), "{audit}");
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_extension_outlasts_a_wrong_clock() {
    let (mut services, shell, _) = campaign(START, PLAINS, DAILY).await;
    shell.host("campaign extend c --until 2026-07-20T12:00Z").expect(0);
    jump(&mut services, When::AtStart, YEAR_AHEAD, "2027-01-02T21:00").await;
    jump(&mut services, When::AtStart, START, "2026-07-20T12:00").await;
    jump(&mut services, When::WhileRunning, YEAR_BEHIND, "2025-07-20T12:00").await;
    jump(&mut services, When::WhileRunning, START, "2026-07-20T12:00").await;
    services.set_clock("2025-12-29T12:00:00Z");
    assert_eq!(standing(&shell.status()), (1, "OPEN", "2026-07-20T12:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clock_that_jumps_to_just_before_the_deadline_costs_nobody_their_turn() {
    let (services, shell, seats) = campaign(START, PLAINS, DAILY).await;
    shell.submit(&seats[0], "1 hold").expect(0);
    services.settings.clock.jump("2026-01-01T20:59:00Z".parse().unwrap());
    services.set_clock("2026-01-01T21:00:00Z");
    assert_eq!(standing(&shell.status()), (1, "OPEN", "2026-01-01T22:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_time_for_answers_recovers_too() {
    let (mut services, shell, seats) = campaign(START, BORDER, "--answer-within 6h").await;
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    for (wrong, meanwhile) in [(YEAR_AHEAD, "2027-01-01T18:00"), (YEAR_BEHIND, "2025-01-01T18:00")] {
        jump(&mut services, When::AtStart, wrong, meanwhile).await;
        jump(&mut services, When::WhileRunning, START, "2026-01-01T18:00").await;
    }
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campaign_that_is_resumed_under_a_wrong_clock_recovers() {
    let (mut services, shell, _) = campaign(START, PLAINS, DAILY).await;
    shell.host("campaign pause c").expect(0);
    services.set_clock(YEAR_AHEAD);
    shell.host("campaign resume c").expect(0);
    // The deadline that it had first has passed by now.
    jump(&mut services, When::WhileRunning, "2026-01-05T06:00:00Z", "2026-01-05T21:00").await;
    services.finish().await;
}
