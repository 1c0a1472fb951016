//! gRPC reflection. It is set up at its first call, since that is most of the work of starting a node.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use daymarch_api::Failure;
use tonic::service::Routes;
use tonic_reflection::server::{Builder, Error};
use tower::ServiceExt;

struct Reflection {
    descriptors: &'static [u8],
    names: Vec<&'static str>,
    routes: OnceLock<Result<Router, Error>>,
}

/// Both versions of the protocol, listing these services of the descriptors'.
pub(crate) fn routes(descriptors: &'static [u8], names: &[&'static str]) -> Router {
    Router::new()
        .route("/grpc.reflection.v1.ServerReflection/{*method}", any(answer))
        .route("/grpc.reflection.v1alpha.ServerReflection/{*method}", any(answer))
        .with_state(Arc::new(Reflection { descriptors, names: names.to_vec(), routes: OnceLock::new() }))
}

async fn answer(State(reflection): State<Arc<Reflection>>, request: Request) -> Response {
    match reflection.routes.get_or_init(|| reflection.set_up()) {
        Ok(routes) => routes.clone().oneshot(request).await.into_response(),
        Err(error) => Failure::Internal.because(error).into_http(),
    }
}

impl Reflection {
    fn set_up(&self) -> Result<Router, Error> {
        let builder = || {
            let builder = Builder::configure()
                .register_encoded_file_descriptor_set(self.descriptors)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET);
            let names = self.names.iter().chain(&["grpc.health.v1.Health"]);
            names.fold(builder, |builder, name| builder.with_service_name(*name))
        };
        Ok(Routes::new(builder().build_v1()?).add_service(builder().build_v1alpha()?).into_axum_router())
    }
}
