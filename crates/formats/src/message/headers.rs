//! A mail's headers, whether the mail was saved whole or copied from the screen.

use encoding_rs::Encoding;

use super::{Judge, Sense};

/// Those that can begin a block of headers, as can any that begins with `X-` or `Content-`.
const KNOWN: &str = "from to cc bcc subject date sent reply-to return-path received delivered-to message-id \
    mime-version in-reply-to references dkim-signature von gesendet betreff envoyé objet enviado asunto";
/// Outlook's word for the date, above a mail that it replies to.
const SENT: [&str; 4] = ["sent", "gesendet", "envoyé", "enviado"];
const ORIGINAL: [&str; 5] =
    ["original message", "ursprüngliche nachricht", "message d'origine", "mensaje original", "messaggio originale"];

/// Whether it is the likes of `-----Original Message-----`.
pub(super) fn names_original(line: &str) -> bool {
    ORIGINAL.contains(&line.trim_matches(['-', '—', ' ']).to_lowercase().as_str())
}

/// The name of the header that the line has the form of, in lower case, and its value.
fn field(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once(':')?;
    let name = name.trim_end();
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '-');
    is_name.then(|| (name.to_lowercase(), value.trim()))
}

/// Whether a block of headers begins with this line.
pub(super) fn begin(line: &str, judge: Judge) -> bool {
    let is_known = |name: &str| {
        KNOWN.split(' ').any(|known| known == name) || name.starts_with("x-") || name.starts_with("content-")
    };
    field(line).is_some_and(|(name, _)| is_known(&name)) && go_on(line, judge)
}

/// Whether a block goes on with this line. `guard: hold` ends it, and `X-Priority: 3` is no turncard.
pub(super) fn go_on(line: &str, judge: Judge) -> bool {
    match field(line) {
        Some((name, value)) if name.contains('-') && value.parse::<f32>().is_ok() => true,
        Some(_) => judge(line) == Sense::Unreadable,
        None => line.starts_with([' ', '\t']) && judge(line) == Sense::Unreadable,
    }
}

/// One block of headers, unfolded.
#[derive(Default)]
pub(super) struct Headers(Vec<(String, String)>);

impl Headers {
    /// Takes a header, or the rest of the last one.
    pub fn push(&mut self, line: &str) {
        match (field(line), self.0.last_mut()) {
            (Some((name, value)), _) => self.0.push((name, value.to_owned())),
            (None, Some((_, value))) => value.push_str(line),
            (None, None) => {}
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether they begin a mail. One stray line, as in a signature, does not.
    pub fn are_of_a_mail(&self) -> bool {
        self.0.len() > 1 && self.get("from").is_some()
    }

    pub fn are_of_an_earlier_mail(&self) -> bool {
        SENT.iter().any(|name| self.get(name).is_some())
    }

    pub fn media_type(&self) -> Option<String> {
        Some(self.get("content-type")?.split(';').next()?.trim().to_lowercase())
    }

    pub fn transfer_encoding(&self) -> Option<String> {
        self.get("content-transfer-encoding").map(str::to_lowercase)
    }

    pub fn charset(&self) -> Option<&'static Encoding> {
        Encoding::for_label(self.parameter("charset")?.as_bytes())
    }

    /// A parameter of the content's type.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut parameters = self.get("content-type")?.split(';').filter_map(|parameter| parameter.split_once('='));
        parameters
            .find(|(own, _)| own.trim().eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim().trim_matches('"'))
    }
}
