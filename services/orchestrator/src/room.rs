//! Background work that waits out a full disk.

use std::time::Duration;

use daymarch_api::Failure;
use tonic::Status;

const RETRY: Duration = Duration::from_secs(5);

pub async fn when_there_is_room<F: Future<Output = Result<(), Status>>>(work: impl Fn() -> F) -> Result<(), Status> {
    loop {
        match work().await {
            Err(error) if Failure::DiskFull.is(&error) => tokio::time::sleep(RETRY).await,
            outcome => return outcome,
        }
    }
}
