//! Telling a forward from a reply. The two have one shape, so here it takes words.
//!
//! These words can only let a mail be read. A forward in a language that they lack is taken for a reply, and passed over.

use daymarch_engine::model::plain;
use daymarch_text::is_blank;

/// Before a subject. `VS` is left out: in Finnish it marks a reply.
const PREFIXES: &str =
    "fw fwd wg tr rv enc i vb vl doorst pd fs ilt trs továbbítás πρθ пересл הועבר توجيه 转发 轉寄 転送 전달";
/// In the likes of `Begin forwarded message:`.
const ANNOUNCEMENTS: &str = "forwarded weitergeleitet transféré réexpédié reenviad inoltrat doorgestuurd encaminhad \
    reencaminhad vidarebefordr videresendt przekazan пересылаем переадресован перенаправлен 转发 轉寄 転送 전달";

/// The `Re` of `[club] Re: orders`.
pub(super) fn prefix(subject: &str) -> Option<String> {
    let (before, _) = subject.split_once(|c| plain(c) == ':')?;
    let mut words = before.split(is_blank).map(|word| word.split('[').next().unwrap_or_default());
    let word = words.rfind(|word| !word.is_empty())?;
    (!word.contains(char::is_numeric)).then(|| word.to_lowercase())
}

pub(super) fn is_subject(subject: &str) -> bool {
    prefix(subject).is_some_and(|prefix| PREFIXES.split(' ').any(|known| known == prefix))
}

pub(super) fn is_announcement(line: &str) -> bool {
    let line = line.to_lowercase();
    line.split_whitespace().count() <= 7 && ANNOUNCEMENTS.split_whitespace().any(|word| line.contains(word))
}
