//! `SendLetter` and `MarkLetters`.

use daymarch_api::internal::{Halt, WrittenLetter};
use daymarch_api::time;
use daymarch_api::v1::{Letter, MarkLettersRequest, MarkLettersResponse, SendLetterRequest, SendLetterResponse};

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, quota};
use crate::campaign::{Change, letters};
use crate::mailboxes::Inbox;

const LONGEST: usize = 16 << 10;
const MOST_RECIPIENTS: usize = 100;

pub async fn send(mut tx: Transaction, sender: Sender, req: SendLetterRequest) -> Reply<SendLetterResponse> {
    let serial = match tx.repeat(&sender).await? {
        Some(serial) => serial,
        None => {
            let answered = match req.reply_to {
                0 => WrittenLetter::default(),
                id => read(&tx, &sender, move |inbox| inbox.written(id)).await?,
            };
            let letter = addressed(&tx, &sender.caller.0.faction, req, answered.letter.unwrap_or_default())?;
            let serial = letters::send(&mut tx, &sender, letter, answered.serial)?;
            tx.commit().await.map(|()| serial)?
        }
    };
    let config = tx.config.clone();
    let response = read(&tx, &sender, move |inbox| {
        Ok(SendLetterResponse { letter: Some(inbox.by_serial(serial)?), mailbox: Some(inbox.summary(&config)) })
    });
    response.await
}

/// The letter that a request makes. With no recipients named, it goes to the others of the one that is `answered`.
fn addressed(campaign: &Campaign, from: &str, req: SendLetterRequest, answered: Letter) -> Result<Letter, Error> {
    if campaign.progress.halt() == Halt::Archived {
        return Err(Error::Archived);
    }
    if req.only_if_private && letters::are_open(&campaign.config) {
        return Err(Error::LettersAreOpen);
    }
    if req.text.trim().is_empty() {
        return Err(Error::NoText { what: "A letter" });
    }
    at_most(LONGEST, "A letter", req.text.len())?;
    if req.to.len() > MOST_RECIPIENTS {
        return Err(Error::TooManyRecipients { most: MOST_RECIPIENTS });
    }
    let mut to = campaign.roster().factions(&req.to)?;
    if to.is_empty() {
        let others = answered.to.into_iter().chain([answered.from]);
        to.extend(others.filter(|other| other != from && campaign.roster().faction(other).is_ok()));
    }
    to.sort();
    to.dedup();
    if to.is_empty() || to.iter().any(|faction| faction == from) {
        return Err(Error::BadRecipients);
    }
    let (turn, time) = (campaign.progress.turn, Some(time::stamp(campaign.now())));
    Ok(Letter { from: from.into(), to, text: req.text, turn, time, ..Letter::default() })
}

pub async fn mark(mut tx: Transaction, sender: Sender, req: MarkLettersRequest) -> Reply<MarkLettersResponse> {
    if tx.repeat(&sender).await?.is_none() {
        let (mut ids, is_read) = (req.letters, !req.undo);
        let changed = read(&tx, &sender, move |inbox| {
            ids.iter().try_for_each(|id| inbox.expect(*id))?;
            ids.retain(|id| inbox.is_unread(*id) == is_read);
            Ok(ids)
        });
        let ids = changed.await?;
        if !ids.is_empty() {
            quota::spend(&mut tx, &sender.caller, 1, 0).await?;
            let (faction, seat) = (sender.caller.0.faction.clone(), sender.actor().into());
            tx.changes.push(Change::MarkLetters { faction, seat, ids, is_read });
            tx.changes.extend(sender.request_key().map(|key| Change::Request(key, 0)));
            tx.commit().await?;
        }
    }
    let config = tx.config.clone();
    read(&tx, &sender, move |inbox| Ok(MarkLettersResponse { mailbox: Some(inbox.summary(&config)) })).await
}

async fn read<T: Send + 'static>(
    tx: &Transaction,
    sender: &Sender,
    read: impl FnOnce(Inbox<'_>) -> Reply<T> + Send + 'static,
) -> Reply<T> {
    let caller = sender.caller.clone();
    tx.read(move |rows, _| read(Inbox::open(rows, &caller)?)).await
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::campaign;

    fn reds(to: &[&str], text: &str, answered: Letter) -> Result<Vec<String>, Error> {
        let to = to.iter().map(|id| id.to_string()).collect();
        let request = SendLetterRequest { to, text: text.into(), ..Default::default() };
        addressed(&campaign(Mode::Sealed), "red", request, answered).map(|letter| letter.to)
    }

    #[test]
    fn a_letter_goes_once_to_each_other_faction_and_a_reply_to_those_that_remain() {
        assert_eq!(reds(&["BLUE", "blue"], "Peace?", Letter::default()).unwrap(), ["blue"]);
        assert_eq!(reds(&[], "Peace?", Letter::default()), Err(Error::BadRecipients));
        assert_eq!(reds(&["blue", "Red"], "Peace?", Letter::default()), Err(Error::BadRecipients));
        let answered = Letter { from: "blue".into(), to: vec!["gone".into(), "red".into()], ..Letter::default() };
        assert_eq!(reds(&[], "No.", answered).unwrap(), ["blue"]);
    }

    #[test]
    fn a_letter_has_some_text_and_16_kib_at_most() {
        let of = |text: &str| reds(&["blue"], text, Letter::default()).err();
        assert_eq!((of(" "), of(&"a".repeat(16_384))), (Some(Error::NoText { what: "A letter" }), None));
        assert_eq!(of(&"a".repeat(16_385)), Some(Error::TooLong { what: "A letter", most: 16_384 }));
    }
}
