//! What every call to a node's port passes through, on the way to its route.
//!
//! These steps are plain functions. As layers of the router, each would clone all those within it for every call.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use daymarch_api::Failure;
use futures::FutureExt;
use futures::future::BoxFuture;
use tower::ServiceExt;
use tower::util::BoxCloneService;

use crate::grpc::ADDRESSEE_HEADER;
use crate::{Service, Tasks, connections, metrics, telemetry};

/// A node's routes, behind the steps that count and trace a call.
#[derive(Clone)]
pub struct Port(Arc<Shared>);

/// What a service does to a call before it gives it to its [`Port`], and to the answer afterwards.
pub type Front = Box<dyn Fn(Port, Request) -> BoxFuture<'static, Response> + Send + Sync>;

pub(crate) type PortService = BoxCloneService<Request<tonic::body::Body>, Response, Infallible>;

struct Shared {
    service: Service,
    instance: String,
    tasks: Tasks,
    routes: Router,
    front: Option<Front>,
}

impl Port {
    pub(crate) fn new(service: Service, instance: String, tasks: Tasks, routes: Router, front: Option<Front>) -> Self {
        // Without a state, axum would make a handler into a route anew for each call.
        Self(Arc::new(Shared { service, instance, tasks, routes: routes.with_state(()), front }))
    }

    pub(crate) fn into_service(self) -> PortService {
        let receive = move |request: Request<_>| self.clone().receive(request.map(Body::new)).map(Ok);
        BoxCloneService::new(tower::service_fn(receive))
    }

    /// The call keeps its node from stopping, and its connection open, until the answer begins.
    async fn receive(self, mut request: Request) -> Response {
        let _held = (self.0.tasks.call(), connections::track_usage(&mut request));
        match &self.0.front {
            Some(front) => front(self.clone(), request).await,
            None => self.answer(request).await,
        }
    }

    pub async fn answer(&self, request: Request) -> Response {
        let is_counted = metrics::calls::count(self.0.service, &request);
        // The caller has not yet heard that the instance which had this address has gone.
        let is_for_another = request.headers().get(ADDRESSEE_HEADER).is_some_and(|to| *to != self.0.instance);
        let Ok(response) = match is_for_another {
            true => {
                Ok(Failure::Unavailable.because("An instance has left its address to another. Try again.").into_http())
            }
            false => self.0.routes.clone().oneshot(request).await,
        };
        let response =
            if is_counted { metrics::calls::with_refusal_counted(self.0.service, response) } else { response };
        telemetry::with_outcome(response)
    }
}
