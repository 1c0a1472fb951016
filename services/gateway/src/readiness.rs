//! Whether every service is there, and with its own store, for `/readyz` and for gRPC's health check.

use daymarch_chassis::{Node, Peers, Service, Target};
use futures::StreamExt;
use http::StatusCode;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

#[derive(Clone)]
pub struct Readiness(pub Peers);

impl Readiness {
    /// Asks each service itself, since one that has just died is still remembered for a while.
    pub async fn probe(self) -> (StatusCode, String) {
        let mut missing = self.0.missing();
        if missing.is_empty() {
            for service in Service::ALL.into_iter().filter(|service| *service != Service::Gateway) {
                missing.extend((!self.answers(service).await).then_some(service));
            }
        }
        if missing.is_empty() {
            return match self.0.trouble() {
                Some(trouble) => (StatusCode::SERVICE_UNAVAILABLE, format!("{trouble}\n")),
                None => (StatusCode::OK, "ready\n".into()),
            };
        }
        let names: Vec<_> = missing.into_iter().map(Service::name).collect();
        (StatusCode::SERVICE_UNAVAILABLE, format!("waiting for: {}\n", names.join(", ")))
    }

    async fn answers(&self, service: Service) -> bool {
        for _ in 0..self.0.count(service) {
            if self.0.answers(Target::Any(service)).await {
                return true;
            }
        }
        false
    }

    /// Keeps the health of the whole, and of each public service, up to date.
    pub async fn report_to(&self, health: HealthReporter, node: &Node) {
        let (peers, mut changes) = (self.0.clone(), self.0.changes());
        let report = async move || {
            let missing = peers.missing();
            let status = |up| if up { ServingStatus::Serving } else { ServingStatus::NotServing };
            health.set_service_status("", status(missing.is_empty() && peers.trouble().is_none())).await;
            for service in Service::ALL {
                for api in service.apis() {
                    health.set_service_status(api, status(!missing.contains(&service))).await;
                }
            }
        };
        report().await;
        node.tasks.spawn(async move {
            while changes.next().await.is_some() {
                report().await;
            }
        });
    }
}
