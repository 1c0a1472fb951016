//! Seats' mail addresses.

use daymarch_api::v1::{GetMailResponse, MailContact, Seat, UpdateMailResponse, UseLinkResponse};
use daymarch_pages::text::table;

use super::invitation;

fn row(
    MailContact { seat, address, unconfirmed_address, only_links, waiting, last_error }: &MailContact,
) -> [String; 6] {
    let when = |is_so: bool, text: String| if is_so { text } else { String::new() };
    [
        seat.clone(),
        address.clone(),
        when(!unconfirmed_address.is_empty(), format!("{unconfirmed_address} has yet to confirm")),
        when(*only_links, "only links".into()),
        when(*waiting > 0, format!("{waiting} to be sent")),
        when(!last_error.is_empty(), format!("the last was refused: {last_error}")),
    ]
}

pub fn shown(GetMailResponse { server_address, takes_orders, contacts, troubles }: &GetMailResponse) -> Vec<String> {
    let account = match (server_address.is_empty(), takes_orders) {
        (true, _) => "This server sends no mail.".into(),
        (_, true) => format!("Mail comes from {server_address}, and orders can be sent there."),
        (_, false) => format!("Mail comes from {server_address}. Replies are not read."),
    };
    let none = contacts.is_empty().then(|| "No address has been given.".into());
    [account].into_iter().chain(troubles.clone()).chain(none).chain(table(contacts.iter().map(row))).collect()
}

pub fn updated(UpdateMailResponse { contact }: &UpdateMailResponse, has_new_secret: bool) -> Vec<String> {
    let Some(contact) = contact else { return vec!["The seat has no address now.".into()] };
    let secret = has_new_secret.then(|| "The old secret has stopped, and the new one is being mailed.".into());
    secret.into_iter().chain(table([row(contact)])).collect()
}

pub fn renewed(UseLinkResponse { seat }: &UseLinkResponse, page: &str, campaign: &str) -> Vec<String> {
    let Seat { id, token, .. } = seat.clone().unwrap_or_default();
    vec![
        format!("The old token of {id} has stopped. Keep this one, since the server has no copy: {token}"),
        format!("To play in a browser: {}", invitation(page, campaign, &token)),
    ]
}
