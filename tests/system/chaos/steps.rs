//! The calls of a campaign, each with the answer that it must get, however often it is sent.

use daymarch_api::pieces::join;
use daymarch_api::v1::correction_service_client::CorrectionServiceClient;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::*;
use tonic::Status;

use crate::rig::{Api, text_file};

const CAMPAIGN: &str = "c";

#[derive(Debug)]
pub struct Step {
    /// The turn that is open.
    pub turn: u32,
    pub act: Act,
}

#[derive(Debug)]
pub enum Act {
    Submit {
        seat: usize,
        lines: Vec<String>,
        revision: u64,
    },
    Ready {
        seat: usize,
    },
    Resolve,
    /// With no seat, it is the game master's.
    Answer {
        seat: Option<usize>,
        question: String,
        answer: String,
    },
    Edit {
        text: String,
    },
    Rerun {
        text: String,
    },
    ReadStatus {
        hash: String,
    },
    ReadRevision {
        seat: usize,
        revision: u64,
    },
    /// Sorted.
    ReadFeed {
        seat: usize,
        told: Vec<Told>,
    },
    CountBattles {
        battles: usize,
    },
    ReadAudit {
        edits: usize,
        reruns: usize,
    },
    Verify {
        hashes: Vec<String>,
    },
}

/// What a faction is told of an order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Told {
    order: String,
    outcome: Outcome,
    ends_at: String,
}

impl Told {
    pub fn of(verdict: Verdict) -> Self {
        Self { outcome: verdict.outcome(), order: verdict.text, ends_at: verdict.ends_at }
    }
}

/// How many entries of the audit log have each of these actions.
pub async fn audited<const N: usize>(host: &Api, actions: [&str; N]) -> Result<[usize; N], Status> {
    let request = ListAuditRequest { campaign: CAMPAIGN.into(), ..Default::default() };
    let entries = join(host.campaigns().list_audit(request).await?).await?.entries;
    Ok(actions.map(|action| entries.iter().filter(|entry| entry.action == action).count()))
}

impl Step {
    /// Makes the call once. A wrong answer is a panic, and no answer an error.
    pub async fn take(&self, id: usize, host: &Api, tokens: &[String]) -> Result<(), Status> {
        let (campaign, request_id, turn) = (CAMPAIGN.to_owned(), id.to_string(), self.turn);
        let (player, mut corrections) =
            (|seat: &usize| host.with(&tokens[*seat]), CorrectionServiceClient::new(host.link()));
        match &self.act {
            Act::Submit { seat, lines, revision } => {
                let file = text_file(&lines.join("\n"));
                let request = SubmitOrdersRequest { campaign, request_id, turn, file, ..Default::default() };
                let receipt = join(player(seat).turns().submit_orders(request).await?).await?;
                assert!(receipt.orders.iter().map(|verdict| &verdict.text).eq(lines), "{self:?}: {receipt:?}");
                assert_eq!((receipt.turn, receipt.revision), (turn, *revision), "{self:?}");
            }
            Act::Ready { seat } => assert_eq!(player(seat).ready(turn).await?.turn, turn, "{self:?}"),
            Act::Resolve => {
                let request = ResolveTurnRequest { campaign, request_id, turn, ..Default::default() };
                assert_eq!(host.turns().resolve_turn(request).await?.into_inner().turn, turn, "{self:?}");
            }
            Act::Answer { seat, question, answer } => {
                let (question, answer) = (question.clone(), answer.clone());
                let request = AnswerQuestionRequest { campaign, request_id, question, answer, ..Default::default() };
                seat.as_ref().map_or_else(|| host.clone(), player).turns().answer_question(request).await?;
            }
            Act::Edit { text } => {
                let request =
                    EditWorldRequest { campaign, request_id, turn, file: text_file(text), ..Default::default() };
                assert!(!join(corrections.edit_world(request).await?).await?.edits.is_empty(), "{self:?}");
            }
            Act::Rerun { text } => {
                let (file, ask_again) = (text_file(text), true);
                let request = RerunTurnRequest { campaign, request_id, turn, file, ask_again, ..Default::default() };
                assert_eq!(join(corrections.rerun_turn(request).await?).await?.turn, turn - 1, "{self:?}");
            }
            Act::ReadStatus { hash } => {
                let status = host.status().await?;
                assert_eq!((status.turn, status.state(), &status.hash), (turn, CampaignState::Open, hash));
            }
            Act::ReadRevision { seat, revision } => {
                assert_eq!(player(seat).status().await?.revision, *revision, "{self:?}");
            }
            Act::ReadFeed { seat, told } => {
                let feed = player(seat).feed(0).await?;
                assert!(feed.iter().map(|item| item.number).eq(1..=feed.len() as u64), "the feed has a gap");
                let verdict = |item: FeedItem| match item.news? {
                    News::Order(verdict) => Some(Told::of(verdict)),
                    News::Event(_) => None,
                };
                let mut verdicts: Vec<_> = feed.into_iter().filter_map(verdict).collect();
                verdicts.sort();
                assert_eq!(&verdicts, told, "the feed of seat {seat}, in turn {turn}");
            }
            Act::CountBattles { battles } => assert_eq!(host.battles().await?.len(), *battles, "{self:?}"),
            Act::ReadAudit { edits, reruns } => {
                assert_eq!(audited(host, ["edit", "rerun"]).await?, [*edits, *reruns], "{self:?}");
            }
            Act::Verify { hashes } => {
                let request = VerifyCampaignRequest { campaign, ..Default::default() };
                let VerifyCampaignResponse { verified, turns } =
                    join(host.campaigns().verify_campaign(request).await?).await?;
                assert!(verified && turns.iter().all(|turn| turn.replayed), "{turns:?}");
                assert!(turns.iter().map(|turn| &turn.hash).eq(hashes), "{self:?}: {turns:?}");
            }
        }
        Ok(())
    }
}
