//! All that is taken from a call's headers, so that none of them can pose as a grant.

use daymarch_api::Failure;
use daymarch_chassis::ConnectionInfo;
use daymarch_text::bare_token;
use http::header::AUTHORIZATION;
use http::request::Parts;
use http::{HeaderMap, HeaderValue};
use tonic::Status;

use crate::rates::{Rates, Toll};

const SCHEME: &[u8] = b"bearer ";

pub struct Envelope {
    pub token: String,
    pub deadline: Option<HeaderValue>,
    pub connection: ConnectionInfo,
    pub toll: Toll,
}

fn token(headers: &HeaderMap) -> Option<String> {
    let credentials = headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(SCHEME.len()));
    credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(SCHEME)).map(|(_, token)| bare_token(token))
}

/// Whose memory a request counts as while it arrives. All whose tokens are not known to be good count as one.
pub fn sender(head: &Parts, rates: &Rates) -> String {
    token(&head.headers).and_then(|token| rates.known(&token)).map(|known| known.to_string()).unwrap_or_default()
}

impl Envelope {
    /// Refuses a call that has no token, or is beyond a limit on connections or rates.
    pub fn open(Parts { headers, extensions, .. }: &Parts, rates: &Rates) -> Result<Self, Status> {
        let connection: &ConnectionInfo =
            extensions.get().ok_or_else(|| Failure::Internal.because("The call has no connection."))?;
        connection.admit()?;
        let token = token(headers);
        let toll = rates.admit(token.as_deref().unwrap_or_default(), connection.address())?;
        let token = token.ok_or_else(|| {
            Failure::BadToken.because("A token is needed: set DAYMARCH_TOKEN, or send `authorization: Bearer TOKEN`.")
        })?;
        Ok(Self { token, deadline: headers.get("grpc-timeout").cloned(), connection: connection.clone(), toll })
    }
}
