//! The commands for letters, petitions and rulings.

use std::io::IsTerminal;

use anyhow::ensure;
use daymarch_api::v1::ListLettersResponse;

use super::retry::{streamed, unary, unless_defective};
use super::server::{Server, about, change};
use super::upload::attach_path;
use crate::args::{Correspondence, Letter, Paging, Petition};
use crate::output::{self, Output};
use crate::{input, text};

pub async fn run(command: Correspondence, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Correspondence::Letter(command) => letter(command, server, out).await,
        Correspondence::Petition(command) => petition(command, server, out).await,
        Correspondence::Petitions { name, open, paging: Paging { before, limit } } => {
            let (before, limit) = (before.unwrap_or(0), limit.unwrap_or(0));
            let request = about!(server, name, ListPetitionsRequest { before, limit, only_open: open });
            out.show(&streamed!(server.petitions().list_petitions(request)).await?, text::petitions)
        }
        Correspondence::Ruling { name, petition, text, edits, roll, check } => {
            let (text, dice) = (input::text(text)?, roll.unwrap_or_default());
            let edits = match edits {
                Some(path) => attach_path(server, &name, &path).await?,
                None => None,
            };
            let request = change!(
                server,
                name.clone(),
                RuleOnPetitionRequest { petition, text, edits, dice, validate_only: check }
            );
            let ruled = unless_defective!(server.petitions().rule_on_petition(request)).await?;
            out.show(&ruled, |ruled| text::ruled(ruled, check))?;
            server.invite(out, &name, &ruled.seats).await
        }
    }
}

async fn letter(command: Letter, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Letter::Send { name, text, to, reply_to, private } => {
            let (text, reply_to) = (input::text(text)?, reply_to.unwrap_or(0));
            let request = change!(server, name, SendLetterRequest { to, text, reply_to, only_if_private: private });
            out.show(&unary!(server.letters().send_letter(request)).await?, text::letter_sent)
        }
        Letter::List { name, thread, unread, paging: Paging { before, limit } } => {
            let [before, limit, thread] = [before, limit, thread].map(Option::unwrap_or_default);
            let request = about!(server, name, ListLettersRequest { before, limit, thread, only_unread: unread });
            out.show(&streamed!(server.letters().list_letters(request)).await?, text::letters)
        }
        Letter::Read { name } => {
            let request = about!(server, name.clone(), ListLettersRequest { only_unread: true, ..Default::default() });
            let listed = streamed!(server.letters().list_letters(request)).await?;
            let letters = listed.letters.iter().map(|letter| letter.id).collect();
            let request = change!(server, name, MarkLettersRequest { letters, undo: false });
            let mailbox = unary!(server.letters().mark_letters(request)).await?.mailbox;
            out.show(&ListLettersResponse { mailbox, next_before: 0, ..listed }, text::letters)
        }
        Letter::Mark { name, letters, unread } => {
            let request = change!(server, name, MarkLettersRequest { letters, undo: unread });
            out.show(&unary!(server.letters().mark_letters(request)).await?, text::letters_marked)
        }
    }
}

async fn petition(command: Petition, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Petition::Send { name, text } => {
            let request = change!(server, name, SubmitPetitionRequest { text: input::text(text)? });
            let submitted = unary!(server.petitions().submit_petition(request)).await?;
            out.show(&submitted, |answer| answer.petition.iter().flat_map(text::petition).collect())
        }
        Petition::Withdraw { name, petition } => {
            let request = change!(server, name, WithdrawPetitionRequest { petition });
            let withdrawn = unary!(server.petitions().withdraw_petition(request)).await?;
            out.show(&withdrawn, |answer| answer.petition.iter().flat_map(text::petition).collect())
        }
        Petition::Roll { name, petition, dice } => {
            let request = change!(server, name, RollForPetitionRequest { petition, dice });
            let rolled = unary!(server.petitions().roll_for_petition(request)).await?;
            out.show(&rolled, |answer| answer.petition.iter().flat_map(text::petition).collect())
        }
    }
}

/// Warns a game master who is about to end a turn of the petitions that are open. At a terminal, asks whether to go on.
pub fn remind(open: u32) -> anyhow::Result<()> {
    let Some(reminder) = text::open_petitions(open) else { return Ok(()) };
    output::warn(reminder);
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        output::prompt(
            "They stay open, but a ruling's edits would come too late for this turn. Play it anyway? [y/N] ",
        );
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        ensure!(answer.trim_start().starts_with(['y', 'Y']), "the turn was not played");
    }
    Ok(())
}
