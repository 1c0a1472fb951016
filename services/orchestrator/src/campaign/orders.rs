//! Reading stored orders, and the scripts that hold them.

use daymarch_api::internal::input::{Kind, TurnEnd};
use daymarch_api::internal::{Command, Input};
use daymarch_api::v1::{Order, order};
use daymarch_engine::Id;
use daymarch_engine::model::Slot;

use crate::error::Error;

pub fn faction(command: &Command) -> Id {
    Id::new(command.order.as_ref().map_or("", |order| &order.faction))
}

/// The order as a line of text.
pub fn text(command: &Command) -> String {
    let read = daymarch_convert::orders::commands([command.clone()]).unwrap_or_default();
    read.first().map(|command| command.order.to_string()).unwrap_or_default()
}

/// What an amendment replaces by: the unit, a gift's words but for its amount, or else the first two words.
pub fn subject(command: &Command) -> Id {
    match command.order.as_ref().map_or("", |order| &order.unit) {
        "" if is_gift(command) => Id::new(text(command).split('=').next().unwrap_or_default()),
        "" => {
            Id::new(&text(command).replacen("unshare ", "share ", 1).split(' ').take(2).collect::<Vec<_>>().join(" "))
        }
        unit => Id::new(unit),
    }
}

/// The other units that an order commands as much as its own: those that it merges away, or takes into battle.
pub fn partners(command: &Command) -> Vec<Id> {
    let (_, Ok(order)) = daymarch_convert::orders::read(command.order.clone().unwrap_or_default()) else {
        return Vec::new();
    };
    order.references(Slot::is_commanded).map(|unit| Id::new(&unit.to_string())).collect()
}

pub fn is_build(command: &Command) -> bool {
    matches!(command.order, Some(Order { kind: Some(order::Kind::Build(_)), .. }))
}

fn is_gift(command: &Command) -> bool {
    use order::Kind::{Give, GivePlace, GiveUnit};
    matches!(command.order, Some(Order { kind: Some(Give(_) | GiveUnit(_) | GivePlace(_)), .. }))
}

pub fn numbered(commands: impl IntoIterator<Item = Command>) -> Vec<Command> {
    let mut commands = Vec::from_iter(commands);
    (0..).zip(&mut commands).for_each(|(ordinal, command)| command.ordinal = ordinal);
    commands
}

/// Orders in lines, for the audit log.
pub fn transcript(commands: &[Command]) -> String {
    const MOST: usize = 1000;
    let lines = commands.iter().take(MOST).map(|command| format!("{}: {}", faction(command), text(command)));
    let more = commands.len().checked_sub(MOST).map(|more| format!("and {more} more"));
    lines.chain(more).collect::<Vec<_>>().join("\n")
}

pub fn turn_end(script: &mut [Input]) -> Result<&mut TurnEnd, Error> {
    match script.last_mut().and_then(|input| input.kind.as_mut()) {
        Some(Kind::Resolve(end)) => Ok(end),
        _ => Err(Error::ScriptHasNoEnd),
    }
}
