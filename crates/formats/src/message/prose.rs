//! A mail that is prose, such as a letter. No line can be told by its form, so all is kept but what the mail quotes.

use super::{is_attribution, mime};

/// The text of a saved mail, or why it is not read. It ends at its signature, or at an earlier mail that
/// begins with `letterhead`.
pub fn own_text(raw: &[u8], letterhead: &str) -> Result<String, String> {
    let (body, mut own) = (mime::body(raw)?, Vec::new());
    for line in body.lines().map(str::trim_end) {
        match (line.trim_start().starts_with('>'), line.find(letterhead)) {
            (false, None) if line == "--" => break,
            (false, None) => own.push(line),
            (true, None) => {}
            (true, Some(_)) => drop_attribution(&mut own),
            (false, Some(at)) => {
                own.push(&line[..at]);
                drop_attribution(&mut own);
                break;
            }
        }
    }
    Ok(own.join("\n").trim().to_owned())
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

    const HEAD: &str = "# From the server";

    #[test]
    fn a_letter_has_nothing_of_the_form_that_it_was_written_on() {
        let own = |kind: &str, body: &str| own_text(format!("Content-Type: text/{kind}\n\n{body}").as_bytes(), HEAD);
        let wrote = "On Mon, 4 Jan 2027 at 09:00, Daymarch <game@example.org>\nwrote:";
        let headers = "________________\nFrom: Daymarch <game@example.org>\nSent: Monday\nSubject: orders";
        let texts = [
            format!("Peace?\n\nAt 4,5.\n\n{wrote}\n> {HEAD}\n> # 1 at 2,3"),
            format!("{wrote}\n> {HEAD}\n> # 1 at 2,3\n\nPeace?\n\nAt 4,5.\n-- \nMy real name"),
            format!("Peace?\n\nAt 4,5.\n{headers}\n\n{HEAD}\n# 1 at 2,3"),
        ];
        texts.iter().for_each(|text| assert_eq!(own("plain", text).unwrap(), "Peace?\n\nAt 4,5."));
        let html = format!("<div>Peace?</div><div>Now.</div><blockquote>{HEAD}<br># 1 at 2,3</blockquote>");
        assert_eq!(own("html", &html).unwrap(), "Peace?\nNow.");
    }

    #[test]
    fn mails_within_mails_are_refused_or_left_out_however_deep() {
        let nested = |depth| format!("{}\nPeace?", "Content-Type: message/rfc822\n\n".repeat(depth));
        assert_eq!(own_text(nested(100).as_bytes(), HEAD).unwrap(), "");
        assert!(own_text(nested(130_000).as_bytes(), HEAD).unwrap_or_default().is_empty());
    }
}
