//! Reading a mail that has come: whether a person wrote it, and what they wrote.

use daymarch_api::Failure;
use daymarch_api::internal::ReceivedMail;
use daymarch_chassis::blocking;
use mail_parser::{Message, MimeHeaders};
use tonic::Status;

/// What the text of every mail from the server begins with. It is a comment among orders.
pub const LETTERHEAD: &str = "# From Daymarch";

/// Whether it is a bounce, an automatic reply or a list's mail, as RFC 3834 and the common mail programs mark them.
pub fn is_automatic(mail: &Message<'_>) -> bool {
    const MARKS: [&str; 5] = ["X-Autoreply", "X-Autorespond", "X-Failed-Recipients", "List-Id", "X-Loop"];
    // For those that have no such header.
    const PREFIXES: [&str; 7] =
        ["auto", "out of office", "out of the office", "abwesen", "réponse auto", "respuesta auto", "undeliver"];
    let subject = mail.subject().unwrap_or_default().trim_start().to_lowercase();
    let prefix = subject.split_once(':').map_or("", |(prefix, _)| prefix);
    let header = |name| mail.header_raw(name).map(|value| value.trim().to_ascii_lowercase());
    let user = sender(mail).and_then(|address| address.split('@').next()).unwrap_or_default();
    header("Auto-Submitted").is_some_and(|value| value.split([' ', ';', '(']).next() != Some("no"))
        || header("Precedence").is_some_and(|value| ["bulk", "junk", "list", "auto_reply"].contains(&value.as_str()))
        || header("Return-Path").is_some_and(|path| path == "<>")
        || MARKS.into_iter().any(|name| header(name).is_some())
        || !prefix.contains('[') && PREFIXES.iter().any(|known| prefix.starts_with(known))
        || mail.is_content_type("multipart", "report")
        || user.eq_ignore_ascii_case("mailer-daemon")
}

pub fn sender<'m>(mail: &'m Message<'_>) -> Option<&'m str> {
    mail.from()?.first()?.address()
}

/// Servers add headers on the way, so it leaves out all but the writer's own.
pub fn digest(head: &Message<'_>, body: &[u8]) -> String {
    let mut digest = blake3::Hasher::new();
    for part in [head.message_id(), head.header_raw("Date"), head.subject()] {
        digest.update(part.unwrap_or_default().trim().as_bytes()).update(&[0]);
    }
    digest.update(body).finalize().to_hex().to_string()
}

/// What its sender wrote, without the server's mail that it answers. That may be an order form, which no rival must get.
pub async fn own_text(mail: &ReceivedMail) -> Result<String, Status> {
    let ReceivedMail { data, secret, .. } = mail.clone();
    blocking(move || {
        let text = daymarch_formats::own_text(&data, LETTERHEAD).map_err(|why| Failure::BadRequest.because(why))?;
        let lines = text.lines().filter(|line| !line.to_ascii_lowercase().contains(&secret));
        Ok(Vec::from_iter(lines).join("\n"))
    })
    .await
}

#[cfg(test)]
mod tests {
    use mail_parser::MessageParser;

    use super::*;

    #[test]
    fn bounces_and_automatic_replies_are_known_by_their_headers() {
        let is = |header: &str| is_automatic(&MessageParser::new().parse(&format!("{header}\r\n\r\nx")).unwrap());
        let report = "Content-Type: multipart/report; boundary=b";
        let daemon = "From: MAILER-DAEMON@example.org";
        for header in [
            "auto-submitted: Auto-Replied",
            "Precedence: bulk",
            "Return-Path: <>",
            report,
            daemon,
            "Subject: Out of Office: [c] x",
        ] {
            assert!(is(header), "{header}");
        }
        assert!(!is("Subject: Re: autumn: the report") && !is("Subject: autumn: orders"));
        assert!(!is("Auto-Submitted: no") && !is("From: red@example.org") && !is("X-Auto-Response-Suppress: All"));
    }
}
