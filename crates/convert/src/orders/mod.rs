//! Orders and verdicts as messages.

mod kinds;

use std::sync::Arc;

use daymarch_api::v1::order::Kind;
use daymarch_api::{Failure, internal, v1};
use daymarch_engine::model::{Origin, Ref};
use daymarch_engine::{Command, Id, Order, Outcome, Refusal, Verdict};
use daymarch_formats::orders::PassedOver;
use daymarch_formats::wording::Worded;
use prost::Message;
use prost::bytes::Bytes;
use tonic::Status;

pub use self::kinds::reference;
use self::kinds::{optional, read_kind, unknown_kind, word, write_kind};

pub fn write(faction: Option<&Id>, order: &Order) -> v1::Order {
    let (faction, unit) = (faction.map(Id::to_string), order.unit.as_ref().map(Ref::to_string));
    v1::Order {
        faction: faction.unwrap_or_default(),
        unit: unit.unwrap_or_default(),
        kind: write_kind(order),
        anyway: order.anyway,
    }
}

/// Whose order it is, if it says, and the order.
pub fn read(message: v1::Order) -> (Option<Id>, Result<Order, Refusal>) {
    match optional(message.faction, word) {
        Ok(faction) => (faction.as_deref().map(Id::new), order(&message.unit, message.kind, message.anyway)),
        Err(refusal) => (None, Err(refusal)),
    }
}

fn order(unit: &str, kind: Option<Kind>, anyway: bool) -> Result<Order, Refusal> {
    let order = kind.map_or_else(unknown_kind, read_kind)?;
    let unit = order.verb.has_unit.then(|| reference(unit)).transpose()?;
    Ok(Order { unit, anyway: anyway && order.verb.may_be_reckless, ..order })
}

pub fn write_command(Command { faction, order, origin }: &Command) -> internal::Command {
    let order = Some(write(faction.as_ref(), order));
    internal::Command {
        order,
        file: origin.file.to_string(),
        line: origin.line,
        ordinal: origin.ordinal,
        by_faction: !origin.by_game_master,
    }
}

pub fn encode(command: Command) -> Bytes {
    write_command(&command).encode_to_vec().into()
}

pub fn passed_over(PassedOver { file, line, text, why }: PassedOver) -> v1::PassedOver {
    v1::PassedOver { file: file.to_string(), line, text, why }
}

/// Refuses an order that [`commands`] could not read back, since once recorded it would hold up its campaign for good.
pub fn storable(Command { faction, order, .. }: &Command) -> Result<(), Refusal> {
    read(write(faction.as_ref(), order)).1.map(drop)
}

/// Reads back commands that a service wrote.
pub fn commands(written: impl IntoIterator<Item = internal::Command>) -> Result<Vec<Command>, Status> {
    written.into_iter().map(reader()).collect()
}

/// The same for those that it has [encoded](encode).
pub fn decode(encoded: Vec<Bytes>) -> Result<Vec<Command>, Status> {
    // Collecting results would forget the length, and a turn may have a million.
    let (mut commands, mut read) = (Vec::with_capacity(encoded.len()), reader());
    for command in encoded {
        commands.push(read(daymarch_api::decode(command)?)?);
    }
    Ok(commands)
}

/// Reads them back one at a time. Those of one file share its name.
pub fn reader() -> impl FnMut(internal::Command) -> Result<Command, Status> {
    let mut file = Arc::<str>::from("");
    move |command| {
        if *file != *command.file {
            file = command.file.into();
        }
        let (faction, order) = read(command.order.unwrap_or_default());
        let origin = Origin {
            file: file.clone(),
            line: command.line,
            ordinal: command.ordinal,
            by_game_master: !command.by_faction,
        };
        Ok(Command { faction, order: order.map_err(|why| Failure::Damaged.because(why.words()))?, origin })
    }
}

pub fn verdict(Verdict { origin, faction, text, ruling }: Verdict) -> v1::Verdict {
    let (reason, rule) =
        ruling.reason.map(|(reason, rule)| (reason.code().to_owned(), rule.to_string())).unwrap_or_default();
    let outcome = match ruling.outcome {
        Outcome::Done => v1::Outcome::Done,
        Outcome::Partial => v1::Outcome::Partial,
        Outcome::Refused => v1::Outcome::Refused,
        Outcome::Accepted => v1::Outcome::Accepted,
    };
    v1::Verdict {
        file: origin.file.to_string(),
        line: origin.line,
        faction: faction.map(|id| id.to_string()).unwrap_or_default(),
        outcome: outcome.into(),
        reason,
        rule,
        message: ruling.cause.words(),
        text,
        warnings: ruling.warnings.iter().map(Worded::words).collect(),
        ends_at: ruling.ends_at.map(String::from).unwrap_or_default(),
        seat: String::new(),
    }
}

pub fn ruling(verdict: Verdict) -> internal::Ruling {
    internal::Ruling { ordinal: verdict.origin.ordinal, verdict: Some(self::verdict(verdict)) }
}

/// The verdicts in the sequence of their orders.
pub fn in_sequence(mut rulings: Vec<internal::Ruling>) -> Vec<v1::Verdict> {
    rulings.sort_by_key(|ruling| ruling.ordinal);
    rulings.into_iter().filter_map(|ruling| ruling.verdict).collect()
}
