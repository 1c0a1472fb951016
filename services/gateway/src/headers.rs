//! All that is taken from a call's headers, so that none of them can pose as a grant.

use daymarch_api::Failure;
use daymarch_chassis::ConnectionInfo;
use daymarch_text::bare_token;
use http::header::AUTHORIZATION;
use http::request::Parts;
use tonic::Status;

use crate::rate_limits::{Admission, RateLimits};

const SCHEME: &[u8] = b"bearer ";

pub struct Headers {
    token: Option<String>,
    connection: Option<ConnectionInfo>,
}

/// A call that has a token if it needs one, and is within the limits on connections and rates.
pub struct Call {
    pub token: String,
    pub connection: ConnectionInfo,
    pub admission: Admission,
}

impl Headers {
    pub fn read(Parts { headers, extensions, .. }: &Parts) -> Self {
        let split = headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(SCHEME.len()));
        let token = split.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(SCHEME)).map(|(_, token)| bare_token(token));
        Self { token, connection: extensions.get().cloned() }
    }

    /// Whose memory the request counts as until a grant names its holder. All whose tokens are not known to be good
    /// count as one.
    pub fn client(&self, rates: &RateLimits) -> String {
        self.token.as_ref().and_then(|token| rates.known(token)).map(|known| known.to_string()).unwrap_or_default()
    }

    /// A call that needs no token counts against its address, whatever token it has.
    pub fn admit(self, rates: &RateLimits, needs_token: bool) -> Result<Call, Status> {
        let connection = self.connection.ok_or_else(|| Failure::Internal.because("The call has no connection."))?;
        connection.admit()?;
        let token = if needs_token { self.token } else { Some(String::new()) };
        let admission = rates.admit(token.as_deref().unwrap_or_default(), connection.address())?;
        let token = token.ok_or_else(|| {
            Failure::BadToken.because("A token is needed: set DAYMARCH_TOKEN, or send `authorization: Bearer TOKEN`.")
        })?;
        Ok(Call { token, connection, admission })
    }
}
