//! Letters, petitions and rulings.

use daymarch_api::v1::*;
use daymarch_formats::english::listed;
use daymarch_pages::correspondence;
use daymarch_pages::names::Names;
use daymarch_pages::text::quotation;

use super::campaign::when;
use super::corrections::edited;
use super::counted;

pub fn letter_sent(SendLetterResponse { letter, mailbox }: &SendLetterResponse) -> Vec<String> {
    let sent = letter.iter().map(|Letter { id, to, turn, in_transit, .. }| match in_transit {
        true => format!("Letter {id} goes by courier, and reaches {} with the report of turn {turn}.", listed(to)),
        false => format!("Letter {id} has reached {}.", listed(to)),
    });
    sent.chain(mailbox.iter().map(|mailbox| mailbox.readers.clone())).collect()
}

pub fn letters(ListLettersResponse { letters, next_before, mailbox }: &ListLettersResponse) -> Vec<String> {
    let Mailbox { unread, readers, .. } = mailbox.clone().unwrap_or_default();
    let heading = format!("{} here. Unread in all: {unread}.", counted(letters.len(), "letter"));
    let lines = letters.iter().flat_map(|letter| {
        let marks = [
            (letter.unread, " [unread]"),
            (letter.in_transit, " [with the courier]"),
            (letter.open_to_game_master, " [open to the game master]"),
        ];
        let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
        let (heading, time) = (correspondence::letter(letter, &Names::default()), letter.time.map(when));
        quotation(&format!("{heading}, {}{marks}", time.unwrap_or_default()), &letter.text)
    });
    [heading, readers].into_iter().chain(earlier(*next_before)).chain(lines).collect()
}

pub fn letters_marked(MarkLettersResponse { mailbox }: &MarkLettersResponse) -> Vec<String> {
    vec![format!("Marked. Unread in all: {}.", mailbox.as_ref().map_or(0, |mailbox| mailbox.unread))]
}

fn earlier(before: u32) -> Option<String> {
    (before != 0).then(|| format!("For earlier ones, add --before {before}."))
}

pub fn petitions(ListPetitionsResponse { petitions, next_before, open }: &ListPetitionsResponse) -> Vec<String> {
    let heading = format!("{} here. Open in all: {open}.", counted(petitions.len(), "petition"));
    let lines = petitions.iter().flat_map(|one| [String::new()].into_iter().chain(petition(one)));
    [heading].into_iter().chain(earlier(*next_before)).chain(lines).collect()
}

pub fn petition(petition: &Petition) -> Vec<String> {
    let Petition { id, faction, turn, text, ruling, ruled_in, rolls, edits, .. } = petition;
    let state = match petition.state() {
        PetitionState::Ruled => format!("ruled on in turn {ruled_in}"),
        PetitionState::Withdrawn => "withdrawn".into(),
        PetitionState::Open | PetitionState::Unspecified => "open".into(),
    };
    let quoted = |text: &str| text.lines().map(|line| format!("  > {line}")).collect();
    [
        vec![format!("{id}, from {faction} in turn {turn}: {state}")],
        quoted(text),
        rolls.iter().map(|roll| format!("  Rolled {}", correspondence::roll(roll))).collect(),
        Vec::from_iter((!ruling.is_empty()).then(|| "  The ruling:".to_owned())),
        quoted(ruling),
        edits.iter().map(|edit| format!("  Edit: {edit}")).collect(),
    ]
    .concat()
}

pub fn ruled(answer: &RuleOnPetitionResponse, is_trial: bool) -> Vec<String> {
    let RuleOnPetitionResponse { petition: ruled, edits, seats, dropped, .. } = answer.clone();
    let ruled = petition(&Petition { edits: Vec::new(), ..ruled.unwrap_or_default() });
    if edits.is_empty() && !is_trial {
        return ruled;
    }
    [ruled, edited(&EditWorldResponse { edits, seats, dropped, ..Default::default() }, is_trial)].concat()
}
