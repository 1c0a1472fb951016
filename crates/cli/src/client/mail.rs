//! The `mail` commands.

use daymarch_api::v1::{ConfirmAddressRequest, RequestLinkRequest, UseLinkRequest};

use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use crate::args::Mail;
use crate::output::Output;
use crate::text::mail as text;

pub async fn run(command: Mail, server: &Server, out: Output) -> anyhow::Result<()> {
    let update = async |name: String, address, only_links, new_secret| {
        let request = change!(server, name, UpdateMailRequest { address, only_links, new_secret });
        out.show(&unary!(server.mail().update_mail(request)).await?, |updated| text::updated(updated, new_secret))
    };
    match command {
        Mail::Show { name } => {
            let request = about!(server, name, GetMailRequest {});
            out.show(&streamed!(server.mail().get_mail(request)).await?, text::shown)
        }
        Mail::Set { name, address, only_links } => update(name, address, only_links, false).await,
        Mail::Remove { name } => update(name, Some(String::new()), None, false).await,
        Mail::NewSecret { name } => update(name, None, None, true).await,
        Mail::Confirm { name: campaign, code } => {
            let request = ConfirmAddressRequest { campaign, code };
            let confirmed = unary!(server.mail().confirm_address(request)).await?;
            out.show(&confirmed, |done| vec![format!("The address is confirmed. {}", done.waits_for)])
        }
        Mail::Link { name: campaign, address } => {
            let request = RequestLinkRequest { campaign, address };
            let asked = unary!(server.mail().request_link(request)).await?;
            out.show(&asked, |_| {
                vec!["If a seat of that campaign has confirmed that address, a link is on its way.".into()]
            })
        }
        Mail::UseLink { name, code } => {
            let request = UseLinkRequest { campaign: name.clone(), code };
            out.show(&unary!(server.mail().use_link(request)).await?, |used| text::renewed(used, &server.url, &name))
        }
    }
}
