//! The texts of a saved mail. `mail-parser` undoes its parts, codings and character sets.

use std::mem::take;

use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Encoding, HeaderName, MessageParser, MessagePart, MimeHeaders, PartType};

use super::text::{Flow, Kind, Span, Text};
use super::thread::Thread;
use super::{Message, Status, forwarding, html};
use crate::Source;
use crate::defect::excerpt;
use crate::limits::{MAIL_HEADERS, MAIL_MULTIPARTS};

type Mail<'r> = mail_parser::Message<'r>;

/// What stands above each mail of a mailbox.
const POSTMARK: &[u8] = b"From ";
const TOO_INTRICATE: &str = "This mail has too many headers or parts. Copy the text that matters.";
/// A mail has at least one of these. One that was copied from the screen has none.
const UNSEEN_HEADERS: [HeaderName<'static>; 7] = [
    HeaderName::MimeVersion,
    HeaderName::ContentType,
    HeaderName::ContentTransferEncoding,
    HeaderName::MessageId,
    HeaderName::InReplyTo,
    HeaderName::References,
    HeaderName::Received,
];

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

fn line_ends(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| **byte == b'\n').count() as u32
}

/// Whether it begins with a mail's own headers.
pub(super) fn is_saved(raw: &[u8]) -> bool {
    let raw = raw.trim_ascii_start();
    let block =
        lines(raw).skip(usize::from(raw.starts_with(POSTMARK))).take_while(|line| !line.trim_ascii().is_empty());
    let mut is_saved = false;
    for line in block.filter(|line| !matches!(line, [b' ' | b'\t', ..])) {
        let name = line.iter().position(|byte| *byte == b':').and_then(|colon| str::from_utf8(&line[..colon]).ok());
        let Some(name) = name.filter(|name| name.bytes().all(|byte| byte.is_ascii_graphic())) else { return false };
        is_saved |= HeaderName::parse(name).is_some_and(|name| UNSEEN_HEADERS.contains(&name));
    }
    is_saved
}

/// Every header and part costs the parser many times its size, and each boundary a search of the whole file.
fn is_too_intricate(raw: &[u8]) -> bool {
    let may_head =
        |line: &&[u8]| line.contains(&b':') || line.starts_with(POSTMARK) || line.windows(2).any(|pair| pair == b"--");
    let boundaries = raw.windows(8).filter(|word| word.eq_ignore_ascii_case(b"boundary"));
    lines(raw).filter(may_head).count() > MAIL_HEADERS || boundaries.count() > MAIL_MULTIPARTS
}

/// The mail, and then all that are attached to it. None is left inside another, so that dropping them does not recurse.
fn unpacked(mail: Option<Mail<'_>>) -> Vec<Mail<'_>> {
    let (mut mails, mut done) = (Vec::from_iter(mail), 0);
    while let Some(mail) = mails.get_mut(done) {
        let inner = mail.parts.iter_mut().filter_map(|part| match &mut part.body {
            PartType::Message(inner) => Some(take(inner)),
            _ => None,
        });
        let inner: Vec<_> = inner.collect();
        mails.extend(inner);
        done += 1;
    }
    mails
}

fn parse(raw: &[u8]) -> Result<Vec<Mail<'_>>, &'static str> {
    let parser = MessageParser::new().with_mime_headers().header_text(HeaderName::Subject);
    let parser = parser.header_address(HeaderName::From).header_address(HeaderName::To);
    // RFC 2046 forbids coding an attached mail, and the parser would unpack one with no regard for our limits.
    let outline = unpacked(parser.clone().ignore_header(HeaderName::ContentTransferEncoding).parse(raw));
    let is_coded = |part: &MessagePart<'_>| {
        let codings = part.headers.iter().filter(|header| header.name == HeaderName::ContentTransferEncoding);
        let mut codings =
            codings.filter_map(|header| raw.get(header.offset_start as usize..header.offset_end as usize));
        codings.any(|coding| !is_uncoded(&String::from_utf8_lossy(coding)))
    };
    let may_be_mail = |part: &&MessagePart<'_>| part.is_message() || part.is_encoding_problem && !is_type(part, "text");
    if outline.iter().flat_map(|mail| &mail.parts).filter(may_be_mail).any(is_coded) {
        return Err("This mail is cut short, or has another attached in a coding. Copy the text that matters.");
    }
    Ok(unpacked(parser.parse(raw)))
}

fn is_uncoded(coding: &str) -> bool {
    ["", "7bit", "8bit", "binary"].iter().any(|plain| plain.eq_ignore_ascii_case(coding.trim()))
}

fn is_type(part: &MessagePart<'_>, name: &str) -> bool {
    part.content_type().is_some_and(|media| media.ctype() == name)
}

fn kind(mail: &Mail<'_>) -> Kind {
    let subject = mail.subject().unwrap_or_default();
    let answers = [HeaderName::InReplyTo, HeaderName::References].into_iter().any(|name| mail.header(name).is_some());
    // A forward names the earlier mail in its headers too, so only its subject tells it from a reply.
    let is_reply = (answers || forwarding::prefix(subject).is_some()) && !forwarding::is_subject(subject);
    if is_reply { Kind::Reply } else { Kind::Original }
}

/// The words of the sender's and the recipients' names, or else of their addresses before the `@`.
fn names(mail: &Mail<'_>) -> Vec<String> {
    const MOST: usize = 32;
    let people = [mail.from(), mail.to()].into_iter().flatten().flat_map(|people| people.iter());
    let names = people.filter_map(|person| person.name().or_else(|| person.address()?.split('@').next()));
    let words = names.flat_map(|name| name.split(|c: char| !c.is_alphabetic())).filter(|word| word.len() > 1);
    words.take(MOST).map(str::to_lowercase).collect()
}

fn flow(part: &MessagePart<'_>) -> Flow {
    let attribute = |name| part.content_type().and_then(|media| media.attribute(name)).unwrap_or_default();
    match (attribute("format").eq_ignore_ascii_case("flowed"), attribute("delsp").eq_ignore_ascii_case("yes")) {
        (false, _) => Flow::Fixed,
        (true, false) => Flow::Flowed,
        (true, true) => Flow::Padded,
    }
}

/// A part's text, or why it is not read.
fn contents(raw: &[u8], part: &MessagePart<'_>) -> Result<String, Status> {
    let name = || excerpt(part.attachment_name().unwrap_or("with no name"));
    let subtype = part.content_type().and_then(|media| media.subtype()).unwrap_or_default();
    let is_trimming = ["vcard", "calendar", "signature"].iter().any(|end| subtype.ends_with(end));
    if is_trimming || is_type(part, "image") {
        return Err(Status::Skipped(format!("The attachment {} is not read.", name())));
    }
    if part.is_encoding_problem {
        return Err(Status::Doubted(
            "This part of the mail is cut short, or is not in the coding that it names.".into(),
        ));
    }
    // A mail that was pasted is in UTF-8, whatever character set it declares.
    let written = raw.get(part.offset_body as usize..part.offset_end as usize);
    let written = written.filter(|written| part.encoding == Encoding::None && !written.is_ascii());
    let pasted = written.and_then(|written| str::from_utf8(written).ok());
    Ok(match &part.body {
        PartType::Html(text) => Source::new("", &html::to_text(pasted.unwrap_or(text))).text,
        PartType::Text(text) => Source::new("", pasted.unwrap_or(text)).text,
        _ => match Source::decode("", part.contents()) {
            file if let Err(why) = file.check_text() => {
                return Err(Status::Doubted(format!("The attachment {} is not read. {}", name(), why.message)));
            }
            file => file.text,
        },
    })
}

/// A saved mail's body, with no attachment.
pub(super) fn body(raw: &[u8]) -> Result<String, String> {
    let mails = if is_too_intricate(raw) { Err(TOO_INTRICATE) } else { parse(raw) }?;
    let mut texts = Vec::new();
    for part in mails.first().into_iter().flat_map(Mail::text_bodies) {
        match contents(raw, part) {
            Ok(text) => texts.push(text),
            Err(Status::Doubted(why)) => return Err(why),
            Err(_) => {}
        }
    }
    Ok(texts.join("\n"))
}

impl Message<'_> {
    /// Takes in one saved mail, or a mailbox of them.
    pub(super) fn add_mails(&mut self, raw: &[u8]) {
        let (blank, raw) = raw.split_at(raw.len() - raw.trim_ascii_start().len());
        let mut line = 1 + line_ends(blank);
        if is_too_intricate(raw) {
            return self.unread.push((line, Status::Doubted(TOO_INTRICATE.into())));
        }
        if !raw.starts_with(POSTMARK) {
            return self.add_mail(raw, line);
        }
        for mail in MessageIterator::new(raw).map_while(Result::ok) {
            match mail.contents() {
                mail if is_saved(mail) => self.add_mail(mail, line + 1),
                rest => self.add_leftover(rest, line + 1),
            }
            line += 1 + line_ends(mail.contents());
        }
    }

    fn add_mail(&mut self, raw: &[u8], first_line: u32) {
        let mails = match parse(raw) {
            Ok(mails) => mails,
            Err(why) => return self.unread.push((first_line, Status::Doubted(why.into()))),
        };
        let mut offsets: Vec<_> = mails.iter().flat_map(|mail| &mail.parts).map(|part| part.offset_body).collect();
        offsets.sort_unstable();
        let (mut line, mut counted) = (first_line, 0);
        let numbers = Vec::from_iter(offsets.iter().map(|offset| {
            line += line_ends(raw.get(counted..*offset as usize).unwrap_or_default());
            counted = *offset as usize;
            line
        }));
        let line_of = |part: &MessagePart<'_>| numbers[offsets.partition_point(|offset| *offset < part.offset_body)];

        // An attached mail is forwarded, unless it comes with a reply or with the sender's own statements.
        let mut is_forwarded = true;
        for (depth, mail) in mails.iter().enumerate() {
            let Some(top) = mail.parts.first() else { continue };
            let (first, kind) = (self.texts.len(), if is_forwarded { kind(mail) } else { Kind::Earlier(line_of(top)) });
            self.add_parts(raw, mail, kind, line_of);
            let speaks =
                |text: &Text<'_>| Thread::new(text.lines(self.classify), text, self.classify, self.is_attempt).speaks();
            let has_spoken = || depth == 0 && self.texts[first..].iter().any(speaks);
            is_forwarded &= mails.len() > 1 && kind != Kind::Reply && !has_spoken();
        }

        let inner = mails.first().into_iter().flat_map(|mail| mail.parts.iter().skip(1));
        if let Some(end) = inner.map(|part| part.offset_end as usize).max().filter(|end| *end < raw.len()) {
            let is_closing = |line: &&[u8]| line.trim_ascii().is_empty() || line.starts_with(b"--");
            let (read, rest) =
                raw.split_at(end + lines(&raw[end..]).take_while(is_closing).map(<[u8]>::len).sum::<usize>());
            self.add_leftover(rest, first_line + line_ends(read));
        }
    }

    /// The body is one text, and each attached file another.
    fn add_parts(&mut self, raw: &[u8], mail: &Mail<'_>, kind: Kind, line_of: impl Fn(&MessagePart<'_>) -> u32) {
        let body = self.texts.len();
        let names = if kind == Kind::Reply { names(mail) } else { Vec::new() };
        self.texts.push(Text { kind, names, spans: Vec::new() });
        for (id, part) in (0..).zip(&mail.parts) {
            let is_body = mail.text_body.binary_search(&id).is_ok();
            let repeats_body = !is_body && part.is_text_html() && mail.html_body.binary_search(&id).is_ok();
            if repeats_body || part.is_multipart() || part.is_message() || part.is_empty() {
                continue;
            }
            let span = |text: String| Span { first_line: line_of(part), text: text.into(), flow: flow(part) };
            match contents(raw, part).map(span) {
                Ok(span) if is_body => self.texts[body].spans.push(span),
                Ok(span) => {
                    let kind = if matches!(kind, Kind::Earlier(_)) { kind } else { Kind::Unknown };
                    self.texts.push(Text { kind, names: Vec::new(), spans: vec![span] });
                }
                Err(status) => self.unread.push((line_of(part), status)),
            }
        }
    }

    /// What stands after a mail's end.
    fn add_leftover(&mut self, rest: &[u8], line: u32) {
        if !rest.trim_ascii().is_empty() {
            let why = "The mail has ended, and what follows it is not read. Give each mail a file of its own.";
            self.unread.push((line, Status::Skipped(why.into())));
        }
    }
}
