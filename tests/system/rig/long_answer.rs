//! An answer that is larger than all the buffers on its way, and that its client has stopped reading.

use daymarch_api::pieces::join_into;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::{CheckOrdersRequest, CheckOrdersResponse};
use tonic::transport::Channel;
use tonic::{Request, Status, Streaming};

use super::api::text_file;

/// Each has a verdict of some 800 bytes, which repeats its steps and the file's name.
const ORDERS: usize = 9_000;

pub struct LongAnswer {
    first: CheckOrdersResponse,
    rest: Streaming<CheckOrdersResponse>,
}

impl LongAnswer {
    /// Has a seat of the campaign `c` check many orders, and reads the first piece.
    pub async fn begin(server: &str, token: &str) -> Self {
        Self::try_to_begin(server, token).await.unwrap()
    }

    pub async fn try_to_begin(server: &str, token: &str) -> Result<Self, Status> {
        let narrow = Channel::from_shared(server.to_owned()).unwrap().initial_stream_window_size(1 << 16);
        let orders: String = (0..ORDERS).map(|number| format!("nobody-{number} go{}\n", " n".repeat(220))).collect();
        let mut file = text_file(&orders).unwrap();
        file.name = "n".repeat(250);
        let mut request =
            Request::new(CheckOrdersRequest { campaign: "c".into(), file: Some(file), ..Default::default() });
        request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        let mut movement = MovementServiceClient::new(narrow.connect_lazy());
        let mut rest = movement.check_orders(request).await?.into_inner();
        let first = rest.message().await.unwrap().unwrap();
        assert!(first.orders.len() < ORDERS / 6, "the answer has too few pieces");
        Ok(Self { first, rest })
    }

    /// Asserts that the answer is whole, unless it ends in an error.
    pub async fn read_on(mut self) -> Result<(), Status> {
        join_into(&mut self.first, self.rest).await?;
        assert!(self.first.orders.iter().map(|verdict| verdict.line as usize).eq(1..=ORDERS));
        Ok(())
    }
}
