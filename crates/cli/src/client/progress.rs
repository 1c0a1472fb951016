//! Showing how far a long command has got: on standard error, and only if that is a terminal.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use daymarch_api::v1::{Activity, ActivityKind, ListActivitiesRequest};
use daymarch_pages::text::sanitize;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::server::Server;
use crate::output;

/// A command that is quicker than this shows nothing.
const QUIET: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(200);
const TICK: Duration = Duration::from_millis(100);

const WAITING: &str = "{spinner} {prefix}{msg} ({elapsed})";
const COUNTING: &str = "{spinner} {prefix}{msg} [{bar:20}] {pos}/{len} ({elapsed})";
const SENDING: &str = "{spinner} {prefix} [{bar:20}] {bytes}/{total_bytes}";
const RECEIVING: &str = "{spinner} {prefix}: {bytes} ({elapsed})";

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well formed").progress_chars("=> ")
}

/// It is wiped when it is dropped.
fn bar(title: &str, template: &str) -> ProgressBar {
    let bar = ProgressBar::no_length().with_style(style(template)).with_prefix(sanitize(title));
    bar.enable_steady_tick(TICK);
    bar.with_finish(ProgressFinish::AndClear)
}

pub fn sending(file: &str, size: usize) -> ProgressBar {
    let bar = bar(&format!("Sending {file}"), SENDING);
    bar.set_length(size as u64);
    bar
}

pub fn exporting(campaign: &str) -> ProgressBar {
    bar(&format!("Exporting {campaign}"), RECEIVING)
}

/// Waits for a call, and meanwhile shows what the server says that it is doing.
pub async fn with_progress<T>(server: &Server, kind: ActivityKind, campaign: &str, call: impl Future<Output = T>) -> T {
    if !std::io::stderr().is_terminal() {
        return call.await;
    }
    let (verb, exists) = match kind {
        ActivityKind::Create => ("Creating", false),
        ActivityKind::Import => ("Importing", false),
        ActivityKind::Verify => ("Verifying", true),
        ActivityKind::Move => ("Moving", true),
        ActivityKind::Play | ActivityKind::Unspecified => ("Resolving", true),
    };
    let asked = ListActivitiesRequest {
        campaign: if exists { campaign.into() } else { String::new() },
        as_faction: String::new(),
        of_request: server.request_id.clone(),
    };
    let show = async {
        let start = Instant::now();
        tokio::time::sleep(QUIET).await;
        let bar = bar(&format!("{verb} {campaign}"), WAITING).with_elapsed(start.elapsed());
        loop {
            // The call itself says what is wrong, and a player who verifies is told no more than the time.
            let answer = server.campaigns().list_activities(asked.clone()).await;
            let activities = answer.map(|answer| answer.into_inner().activities).unwrap_or_default();
            // A move may be waiting for a turn, which is then what there is to show.
            if let Some(activity) = activities.iter().find(|one| one.kind() == kind).or(activities.first()) {
                update(&bar, activity);
            }
            tokio::time::sleep(POLL).await;
        }
    };
    tokio::select! {
        answer = call => answer,
        never = show => never,
    }
}

fn update(bar: &ProgressBar, Activity { step, done, total, .. }: &Activity) {
    bar.set_length((*total).into());
    bar.set_position((*done).into());
    bar.set_message(format!(": {}", sanitize(step)));
    bar.set_style(style(if *total == 0 { WAITING } else { COUNTING }));
}

/// Waits for a call, and says once what is going on if it takes long.
pub async fn warn_if_slow<T>(call: impl Future<Output = T>, notice: &str) -> T {
    let mut call = std::pin::pin!(call);
    if let Ok(answer) = tokio::time::timeout(Duration::from_secs(10), &mut call).await {
        return answer;
    }
    output::warn(notice);
    call.await
}
