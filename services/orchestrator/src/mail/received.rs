//! Reading a mail that has come: whether a person wrote it, and what they wrote.

use daymarch_formats::is_attribution;
use mail_parser::{Message, MessageParser, MimeHeaders};

/// What the text of every mail from the server begins with. It is a comment among orders.
pub const LETTERHEAD: &str = "# From Daymarch";

/// Whether it is a bounce, an automatic reply or a list's mail, as RFC 3834 and the common mail programs mark them.
pub fn is_automatic(mail: &Message<'_>) -> bool {
    const MARKS: [&str; 5] = ["X-Autoreply", "X-Autorespond", "X-Failed-Recipients", "List-Id", "X-Loop"];
    let header = |name| mail.header_raw(name).map(|value| value.trim().to_ascii_lowercase());
    let user = sender(mail).and_then(|address| address.split('@').next()).unwrap_or_default();
    header("Auto-Submitted").is_some_and(|value| value.split([' ', ';', '(']).next() != Some("no"))
        || header("Precedence").is_some_and(|value| ["bulk", "junk", "list", "auto_reply"].contains(&value.as_str()))
        || header("Return-Path").is_some_and(|path| path == "<>")
        || MARKS.into_iter().any(|name| header(name).is_some())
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

/// A mail's text, without the server's mail that it answers. That may be an order form, which no rival must be sent.
pub fn own_text(data: &[u8], secret: &str) -> String {
    let mail = MessageParser::new().with_mime_headers().parse(data);
    let text = mail.as_ref().and_then(|mail| mail.body_text(0)).unwrap_or_default();
    let is_quoted = |line: &str| line.trim_start().starts_with('>');
    let mut own = Vec::new();
    for line in text.lines().map(str::trim_end) {
        if let Some(at) = line.find(LETTERHEAD).filter(|_| !is_quoted(line)) {
            own.push(&line[..at]);
            drop_attribution(&mut own);
            break;
        }
        if is_quoted(line) {
            if line.contains(LETTERHEAD) {
                drop_attribution(&mut own);
            }
        } else {
            own.push(line);
        }
    }
    own.retain(|line| !line.to_ascii_lowercase().contains(secret));
    own.join("\n").trim().to_owned()
}

/// Drops the last paragraph from where it starts to be a mail program's: `On Monday … wrote:`, or a block of headers.
fn drop_attribution(lines: &mut Vec<&str>) {
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    let paragraph = lines.iter().rposition(|line| line.is_empty()).map_or(0, |gap| gap + 1);
    let is_header = |line: &str| line.split_once(':').is_some_and(|(label, _)| label.split(' ').count() <= 2);
    let begins = |at: &usize| {
        let are_headers = lines[*at..].iter().take(3).filter(|line| is_header(line)).count() == 3;
        are_headers || is_attribution(lines[*at]) || lines[*at].starts_with("____")
    };
    lines.truncate((paragraph..lines.len()).find(begins).unwrap_or(lines.len()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounces_and_automatic_replies_are_known_by_their_headers() {
        let is = |header: &str| is_automatic(&MessageParser::new().parse(&format!("{header}\r\n\r\nx")).unwrap());
        let report = "Content-Type: multipart/report; boundary=b";
        let daemon = "From: MAILER-DAEMON@example.org";
        for header in ["auto-submitted: Auto-Replied", "Precedence: bulk", "Return-Path: <>", report, daemon] {
            assert!(is(header), "{header}");
        }
        assert!(!is("Auto-Submitted: no") && !is("From: red@example.org") && !is("X-Auto-Response-Suppress: All"));
    }

    #[test]
    fn a_letter_has_nothing_of_the_form_that_it_was_written_on() {
        let own =
            |kind: &str, body: &str| own_text(format!("Content-Type: text/{kind}\n\n{body}").as_bytes(), "5ec4e7");
        let wrote = "On Mon, 4 Jan 2027 at 09:00, Daymarch <game@example.org>\nwrote:";
        let headers = "________________\nFrom: Daymarch <game@example.org>\nSent: Monday\nSubject: [c 5EC4E7] orders";
        let texts = [
            format!("Peace?\n\nAt 4,5.\n\n{wrote}\n> {LETTERHEAD}\n> # 1 at 2,3"),
            format!("{wrote}\n> {LETTERHEAD}\n> # 1 at 2,3\n\nPeace?\n\nAt 4,5."),
            format!("Peace?\n\nAt 4,5.\n{headers}\n\n{LETTERHEAD}\n# 1 at 2,3"),
        ];
        texts.iter().for_each(|text| assert_eq!(own("plain", text), "Peace?\n\nAt 4,5."));
        let html = format!("<p>Peace?</p><blockquote>{LETTERHEAD}<br># 1 at 2,3</blockquote>");
        assert_eq!(own("html", &html), "Peace?");
    }
}
