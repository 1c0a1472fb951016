//! `orders check`, `submit`, `withdraw` and `show`.

use daymarch_api::v1::{Outcome, PassedOver, Verdict};
use daymarch_engine::Reason;
use daymarch_formats::{Defect, Defects};

use super::progress::warn_if_slow;
use super::retry::streamed;
use super::server::{Server, about, change};
use super::upload::attach_path;
use crate::args::Orders;
use crate::output::{self, Output};
use crate::text;

const WAITING: &str = "the server is still at work, or a service is away. Orders that it has recorded are played even if \
    you stop now: look at `daymarch orders show` before you send them again.";

pub async fn run(command: Orders, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Orders::Template { name, output } => super::documents::template(name, output.as_deref(), server, out).await,
        Orders::Check { name, file, amend } => {
            let file = attach_path(server, &name, &file).await?;
            let request = about!(server, name, CheckOrdersRequest { file, orders: Vec::new(), amend, with_odds: true });
            let checked = streamed!(server.movement().check_orders(request)).await?;
            out.show(&checked, text::checked)?;
            warn_of_go(server, request.campaign).await?;
            all_taken(&checked.orders, &checked.passed_over)
        }
        Orders::Submit { name, file, amend } => {
            let server = &server.at_turn(&name, None).await?;
            let file = attach_path(server, &name, &file).await?;
            let request = change!(server, name, SubmitOrdersRequest { file, orders: Vec::new(), amend });
            let submitted = warn_if_slow(streamed!(server.turns().submit_orders(request)), WAITING).await?;
            out.show(&submitted, text::submitted)?;
            all_taken(&submitted.orders, &submitted.passed_over)
        }
        Orders::Withdraw { name, units } => {
            let server = &server.at_turn(&name, None).await?;
            let request = change!(server, name, WithdrawOrdersRequest { units });
            out.show(&streamed!(server.turns().withdraw_orders(request)).await?, text::withdrawn)
        }
        Orders::Show { name } => {
            let request = about!(server, name, ListOrdersRequest {});
            out.show(&streamed!(server.turns().list_orders(request)).await?, text::listed)
        }
    }
}

async fn warn_of_go(server: &Server, campaign: String) -> anyhow::Result<()> {
    let status = server.status(campaign).await?;
    if !status.go.is_empty() && !status.faction.is_empty() && status.go != status.faction {
        output::warn(format_args!("it is the go of {}, so these orders cannot be given now.", status.go));
    }
    Ok(())
}

/// Fails if no line was read, or one was refused. A line that a later one replaces is only a warning.
fn all_taken(verdicts: &[Verdict], passed_over: &[PassedOver]) -> anyhow::Result<()> {
    if verdicts.is_empty() && !passed_over.is_empty() {
        anyhow::bail!("no order was read: every line was passed over. Any orders on file stand.");
    }
    let refused = verdicts
        .iter()
        .filter(|verdict| verdict.outcome() == Outcome::Refused && verdict.reason != Reason::Superseded.code());
    let defects: Vec<_> = refused
        .map(|verdict| Defect { file: verdict.file.clone(), line: verdict.line, message: verdict.message.clone() })
        .collect();
    if defects.is_empty() { Ok(()) } else { Err(Defects(defects).into()) }
}
