//! Refusals and defects, as a client gets them.

use daymarch_api::{status, v1};
use daymarch_engine::{Reason, Refusal};
use daymarch_formats::Defect;
use daymarch_formats::wording::Worded;
use tonic::{Code, Status};

/// The error for a question that the rules refuse, such as a route to nowhere.
pub fn refused(Refusal { reason, rule, cause }: Refusal) -> Status {
    let code = match reason {
        Reason::UnknownUnit | Reason::UnknownPlace | Reason::UnknownFaction => Code::NotFound,
        Reason::Unreadable | Reason::UnknownWord | Reason::AmbiguousName => Code::InvalidArgument,
        _ => Code::FailedPrecondition,
    };
    status(code, reason.code(), [("rule".to_owned(), rule.to_string())].into(), &cause.words())
}

pub fn defect(Defect { file, line, message }: Defect) -> v1::Defect {
    v1::Defect { file, line, message }
}

pub fn read_defect(v1::Defect { file, line, message }: v1::Defect) -> Defect {
    Defect { file, line, message }
}
