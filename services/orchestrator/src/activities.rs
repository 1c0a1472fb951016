//! How far long work has got, for those who are waiting on it.

use std::sync::{Arc, Weak};

use daymarch_api::v1::{Activity, ActivityKind};
use parking_lot::Mutex;

#[derive(Default)]
pub struct Activities(Mutex<Vec<Weak<Work>>>);

/// It is listed for as long as anybody holds it.
pub struct Work {
    /// A campaign's id, or before there is one a request's.
    subject: String,
    activity: Mutex<Activity>,
}

impl Activities {
    pub fn begin(&self, subject: &str, kind: ActivityKind) -> Arc<Work> {
        let activity = Mutex::new(Activity { kind: kind.into(), ..Activity::default() });
        let (work, mut all) = (Arc::new(Work { subject: subject.into(), activity }), self.0.lock());
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&work));
        work
    }

    pub fn of(&self, subject: &str) -> Vec<Activity> {
        let all = self.0.lock();
        let own = all.iter().filter_map(Weak::upgrade).filter(|work| work.subject == subject);
        own.map(|work| work.activity.lock().clone()).filter(|activity| !activity.step.is_empty()).collect()
    }
}

impl Work {
    pub fn step(&self, step: impl Into<String>) {
        self.count(step, 0, 0);
    }

    pub fn count(&self, step: impl Into<String>, done: u32, total: u32) {
        let mut activity = self.activity.lock();
        *activity = Activity { kind: activity.kind, step: step.into(), done, total };
    }
}
