//! Errors on the wire: a gRPC code, a stable reason, and a message that says what to do.

use std::collections::HashMap;

use prost::Message;
use prost::bytes::Buf;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

const DOMAIN: &str = "daymarch";
const MOVED: &str = "moved";
/// A message travels in a header, and a long one breaks the connection.
const LONGEST_MESSAGE: usize = 600;

macro_rules! failures {
    ($($name:ident = $reason:literal: $code:ident,)*) => {
        /// Why a call failed. `docs/api.md` has a line on each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Failure {
            $($name,)*
        }

        impl Failure {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub const fn reason(self) -> &'static str {
                match self { $(Self::$name => $reason,)* }
            }

            const fn code(self) -> Code {
                match self { $(Self::$name => Code::$code,)* }
            }
        }
    };
}

failures! {
    BadToken = "BAD_TOKEN": Unauthenticated,
    NotAllowed = "NOT_ALLOWED": PermissionDenied,
    BadCode = "BAD_CODE": PermissionDenied,
    FactionNeeded = "FACTION_NEEDED": InvalidArgument,
    BadRequest = "BAD_REQUEST": InvalidArgument,
    BadScenario = "BAD_SCENARIO": InvalidArgument,
    BadCorrection = "BAD_CORRECTION": InvalidArgument,
    BadExport = "BAD_EXPORT": InvalidArgument,
    AddressNotAllowed = "ADDRESS_NOT_ALLOWED": InvalidArgument,
    TooLarge = "TOO_LARGE": ResourceExhausted,
    Overloaded = "OVERLOADED": ResourceExhausted,
    TooManyJoins = "TOO_MANY_JOINS": ResourceExhausted,
    NameTaken = "NAME_TAKEN": AlreadyExists,
    UnknownCampaign = "UNKNOWN_CAMPAIGN": NotFound,
    UnknownFaction = "UNKNOWN_FACTION": NotFound,
    UnknownSeat = "UNKNOWN_SEAT": NotFound,
    UnknownUpload = "UNKNOWN_UPLOAD": NotFound,
    UnknownWebhook = "UNKNOWN_WEBHOOK": NotFound,
    UnknownLetter = "UNKNOWN_LETTER": NotFound,
    UnknownPetition = "UNKNOWN_PETITION": NotFound,
    UnknownArticle = "UNKNOWN_ARTICLE": NotFound,
    UnknownTurn = "UNKNOWN_TURN": NotFound,
    WrongTurn = "WRONG_TURN": FailedPrecondition,
    WrongRevision = "WRONG_REVISION": Aborted,
    WrongState = "WRONG_STATE": FailedPrecondition,
    NoRoom = "CAMPAIGN_FULL": FailedPrecondition,
    NotYourGo = "NOT_YOUR_GO": FailedPrecondition,
    TurnWaiting = "TURN_WAITING": FailedPrecondition,
    UnknownQuestion = "UNKNOWN_QUESTION": NotFound,
    BadAnswer = "BAD_ANSWER": InvalidArgument,
    UnknownMethod = "UNKNOWN_METHOD": Unimplemented,
    UnknownEncoding = "UNKNOWN_ENCODING": Unimplemented,
    BadCompression = "BAD_COMPRESSION": Internal,
    DeadlineExceeded = "DEADLINE_EXCEEDED": DeadlineExceeded,
    Unavailable = "UNAVAILABLE": Unavailable,
    DiskFull = "DISK_FULL": Unavailable,
    BackupUnavailable = "BACKUP_UNAVAILABLE": Unavailable,
    Damaged = "DAMAGED": DataLoss,
    StoresDisagree = "STORES_DISAGREE": DataLoss,
    Internal = "INTERNAL": Internal,
}

impl Failure {
    pub fn because(self, message: impl std::fmt::Display) -> Status {
        status(self.code(), self.reason(), HashMap::new(), &message.to_string())
    }

    /// Whether an error has this reason.
    pub fn is(self, error: &Status) -> bool {
        reason_of(error).is_some_and(|reason| reason == self.reason())
    }
}

/// The error of an instance that no longer has a campaign. Nothing was done, so even a change may be sent again.
pub fn moved() -> Status {
    let (failure, metadata) = (Failure::Unavailable, [(MOVED.to_owned(), true.to_string())]);
    status(failure.code(), failure.reason(), metadata.into(), "The campaign is moving to other instances. Try again.")
}

/// The error for a campaign whose two records are not of one history. `how` says what shows it.
pub fn disagreement(how: impl std::fmt::Display) -> Status {
    Failure::StoresDisagree.because(format_args!(
        "This campaign is not served, since orchestrator.redb and map.redb are from different moments: {how}. The \
         host must stop the server and restore both files from one backup, or else delete the campaign and import \
         an export of it."
    ))
}

/// Whether a change failed because a disk or a backup takes nothing for now.
pub fn cannot_store(error: &Status) -> bool {
    Failure::DiskFull.is(error) || Failure::BackupUnavailable.is(error)
}

pub fn has_moved(error: &Status) -> bool {
    error.code() == Code::Unavailable
        && error.get_details_error_info().is_some_and(|info| info.metadata.contains_key(MOVED))
}

/// An error with any reason. One that is not the rules' own comes from a [`Failure`].
pub fn status(code: Code, reason: &str, metadata: HashMap<String, String>, message: &str) -> Status {
    let message = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
    Status::with_error_details(code, message, ErrorDetails::with_error_info(reason, DOMAIN, metadata))
}

/// Decodes what a service stored or sent.
pub fn decode<M: Message + Default>(bytes: impl Buf) -> Result<M, Status> {
    M::decode(bytes).map_err(|error| Failure::Damaged.because(format_args!("A record cannot be read: {error}")))
}

/// The stable reason of an error, if it came from Daymarch and not from the connection.
pub fn reason_of(status: &Status) -> Option<String> {
    status.get_details_error_info().map(|info| info.reason)
}

/// As `google.rpc.Code` spells it.
pub const fn code_name(code: Code) -> &'static str {
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::Unknown => "UNKNOWN",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::NotFound => "NOT_FOUND",
        Code::AlreadyExists => "ALREADY_EXISTS",
        Code::PermissionDenied => "PERMISSION_DENIED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::FailedPrecondition => "FAILED_PRECONDITION",
        Code::Aborted => "ABORTED",
        Code::OutOfRange => "OUT_OF_RANGE",
        Code::Unimplemented => "UNIMPLEMENTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::DataLoss => "DATA_LOSS",
        Code::Unauthenticated => "UNAUTHENTICATED",
    }
}
