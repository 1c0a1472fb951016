//! Every message on the bus, with its subject, and for a request the type of its reply.

use daymarch_api::internal::*;
use daymarch_api::v1::{ListCampaignsResponse, ListPublicCampaignsResponse, ReviewTurnResponse};
use prost::Message;

/// A message that is announced to all.
pub trait Announcement: Message + Default + 'static {
    const SUBJECT: &str;
}

/// A request to one instance of a service. Serving it twice must do no harm.
pub trait Call: Message + Default + 'static {
    const SUBJECT: &str;
    type Reply: Message + Default + 'static;
}

impl Announcement for Presence {
    const SUBJECT: &str = "presence";
}

impl Announcement for Head {
    const SUBJECT: &str = "head";
}

impl Announcement for CampaignChanged {
    const SUBJECT: &str = "stirred";
}

impl Announcement for Deleted {
    const SUBJECT: &str = "deleted";
}

macro_rules! calls {
    ($($subject:literal: $request:ty => $reply:ty,)*) => {
        $(impl Call for $request {
            const SUBJECT: &str = $subject;
            type Reply = $reply;
        })*
    };
}

calls! {
    "found": FoundRequest => Nothing,
    "commit": CommitRequest => CommitReply,
    "phase": PhaseRequest => PhaseReply,
    "check": CheckRequest => CheckReply,
    "plan": PlanRequest => PlanReply,
    "uploaded": UploadedRequest => UploadedReply,
    "brief": ReportContextRequest => ReportContextReply,
    "context-versions": ContextVersionsRequest => ContextVersionsReply,
    "kept": KeptRequest => KeptReply,
    "identify": IdentifyRequest => IdentifyReply,
    "commanded": CommandedRequest => Count,
    "correct": CorrectRequest => CorrectReply,
    "compare": CompareRequest => ReviewTurnResponse,
    "judge": JudgeRequest => JudgeReply,
    "delete": DeleteRequest => Nothing,
    "fetch-log": FetchLogRequest => Nothing,
    "open-log": OpenLogRequest => Nothing,
    "release-log": ReleaseLogRequest => Nothing,
    "lodge": StageRowsRequest => Nothing,
    "adopt": AdoptRequest => Nothing,
    "evict": UnstageRowsRequest => Nothing,
    "relist": RelistRequest => Nothing,
    "make-room": MakeRoomRequest => Correction,
    "inbox-state": InboxStateRequest => InboxStateReply,
    "errand": ErrandRequest => ErrandReply,
    "public-summaries": PublicSummariesRequest => ListPublicCampaignsResponse,
    "summaries": SummariesRequest => ListCampaignsResponse,
}
