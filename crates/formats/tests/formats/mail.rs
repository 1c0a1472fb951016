//! Replies, forwards and saved mails: the sender's own orders are read, and those of an earlier mail never are.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{ISO_2022_JP, KOI8_R, SHIFT_JIS, WINDOWS_1252};

use crate::pasted::{assert_read, intake};
use crate::saved::utf16;

/// What mail programs put above the mail that is answered.
const INTRODUCTIONS: &[&str] = &[
    "________________________________\nFrom: Ann <ann@example.org>\nSent: Monday, December 28, 2026 9:00 PM\nTo: GM\nSubject: orders",
    "-----Original Message-----\nFrom: Ann [mailto:ann@example.org]\nSent: 28 December 2026 21:00\nTo: GM\nSubject: orders",
    "From: Ann Smith\nSent: 28 December 2026 21:00\nTo: Game Master; Bo;\nCy\nCc:\nSubject: orders",
    "*From:* Ann\n*Sent:* Monday\n*To:* GM\n*Subject:* orders",
    "________\nFrom: Ann\n\nDate: Monday\n\nTo: GM\n\nSubject: orders",
    "From Ann <ann@example.org>\nDate Mon 12/28/2026 9:00 PM\nTo GM <gm@example.org>",
    "Von: Ann\nGesendet: Montag, 28. Dezember 2026 21:00\nAn: GM\nBetreff: Befehle",
    "Gesendet: Montag, 28. Dezember 2026 um 21:00 Uhr\nVon: \"Ann\" <ann@example.org>\nAn: gm@example.org\nBetreff: Befehle",
    "De\u{a0}: Ann\nEnvoyé\u{a0}: lundi 28 décembre 2026 21:00\nÀ\u{a0}: GM\nObjet\u{a0}: ordres",
    "От: Анна\nОтправлено: 28 декабря 2026 г. 21:00\nКому: GM\nТема: приказы",
    "Lähettäjä: Ann\nLähetetty: maanantai 28. joulukuuta 2026 21.00\nVastaanottaja: GM\nAihe: käskyt",
    "差出人: Ann\n送信日時: 2026年12月28日 21:00\n宛先: GM\n件名: 命令",
    "------------------ 原始邮件 ------------------\n发件人：Ann\n发送时间：2026年12月28日\n收件人：GM\n主题：命令",
    "보낸 사람: Ann\n보낸 날짜: 2026년 12월 28일 월요일 오후 9:00\n받는 사람: GM\n제목: 명령",
    "\u{200f}من: آن\n\u{200f}تم الإرسال: ٢٨ ديسمبر ٢٠٢٦ ٠٩:٠٠ م\n\u{200f}إلى: GM\n\u{200f}الموضوع: أوامر",
    "מאת: אן\nנשלח: יום שני\nאל: GM\nנושא: פקודות",
    "จาก: แอน\nส่ง: 28 ธันวาคม 2569 21:00\nถึง: GM\nชื่อเรื่อง: คำสั่ง",
    "प्रेषक: ऐन\nभेजा गया: सोमवार\nप्रति: GM\nविषय: आदेश",
    "-------- Original message --------From: Ann <ann@example.org> Date: 28/12/2026 21:00 (GMT+00:00) To: GM Subject: orders",
    "---- On Mon, 28 Dec 2026 21:00:00 +0100 Ann wrote ---",
    ">>> Ann <ann@example.org> 12/28/2026 9:00 PM >>>",
    "Ann Smith/Sales/Example <ann@example.org>\n28/12/2026 21:00\nTo\nGM\nSubject\norders",
    "On Mon, Dec 28, 2026 at 9:00\u{202f}PM Ann <ann@example.org> wrote:",
    "On Mon, Dec 28, 2026 at 9:00 PM Autumn Game Master <\ngame.master@example.org> wrote:",
    "On 28/12/2026 21:00, Ann wrote:",
    "Am 28.12.26 um 21:00 schrieb Ann:",
    "Le 28 déc. 2026 à 21:00, Ann <ann@example.org> a écrit\u{a0}:",
    "El lun, 28 dic 2026 a las 21:00, Ann (<ann@example.org>)\nescribió:",
    "пн, 28 дек. 2026 г. в 21:00, Анна <ann@example.org>:",
    "28.12.2026, 21:00, \"Анна\" <ann@example.org>:",
    "2026年12月28日(月) 21:00 Ann <ann@example.org>:",
    "2026/12/28 21:00、Ann <ann@example.org>のメール:",
    "Ann <ann@example.org> 于2026年12月28日周一 21:00写道：",
    "\u{202b}في الاثنين، ٢٨ ديسمبر ٢٠٢٦ في ٩:٠٠ م، تمت كتابة ما يلي بواسطة آن:\u{202c}",
    "28 Dec 2026, 21:00 by ann@example.org:",
    "Mnamo Jumatatu, 28 Des 2026 saa 21:00, Ann aliandika:",
    "Quoting Ann <ann@example.org>:",
    "Ann wrote:",
    "Анна пишет:",
];

const EARLIER: &str = "Hello,\n\nturn 6\nfaction blue\n4 move 6,3\n1 move 2,2\n-- \nAnn\nfaction red\n5 hold";

fn saved(subject: &str, headers: &str, body: &str) -> String {
    format!(
        "From: Ann <ann@example.org>\nSubject: {subject}\nIn-Reply-To: <1@example.org>\nMIME-Version: 1.0\n{headers}\n\n{body}\n"
    )
}

/// The body as it is pasted, and in a saved mail in each coding.
fn codings(subject: &str, body: &str) -> Vec<String> {
    let quoted =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("={byte:02X}=\n") };
    let escaped = body.replace('&', "&amp;").replace('<', "&lt;");
    let html: String =
        escaped.lines().map(|line| format!("<div>{}<br></div>\n", line.replace("-- ", "--&nbsp;"))).collect();
    let plain = "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding";
    vec![
        body.to_owned(),
        format!("Von: Ann <ann@example.org>\nBetreff: {subject}\n\n{body}"),
        saved(subject, &format!("{plain}: 8bit"), body).replace('\n', "\r\n"),
        saved(subject, &format!("{plain}: base64"), &BASE64_STANDARD.encode(body)),
        saved(subject, &format!("{plain}: quoted-printable"), &body.bytes().map(quoted).collect::<String>()),
        saved(subject, "Content-Type: text/html; charset=utf-8", &html),
        html,
    ]
}

fn orders(mail: impl AsRef<[u8]>) -> Vec<String> {
    intake(mail).commands.iter().map(|command| command.order.to_string()).collect()
}

/// Asserts that just these orders are read, that none is refused, and that `listed` is passed over.
#[track_caller]
fn assert_only(mail: &str, expected: &[&str], listed: &str) {
    let intake = intake(mail);
    assert_eq!(orders(mail), expected, "{mail}");
    assert!(intake.refused.is_empty(), "{mail}\n{:#?}", intake.refused);
    assert!(
        listed.is_empty() || intake.passed_over.iter().any(|line| line.text == listed),
        "{mail}\n{:#?}",
        intake.passed_over
    );
}

#[test]
fn saved_replies_give_the_senders_order_alone() {
    let mails = [
        ("reply-base64", "1 hold", "4 move 6,3"),
        ("reply-dutch", "1 hold", "4 move 6,3"),
        ("reply-quoted-printable", "1 hold", "4 move 6,3"),
        ("reply-to-template", "1 hold", "4 move 6,3"),
        ("wrapped-attribution", "1 hold", "4 move 6,3"),
        ("underscore-header", "1 hold", ""),
        ("inline-image", "1 hold", ""),
        ("flowed-base64", "3 move 14,10", ""),
    ];
    for (name, order, listed) in mails {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/mail/{name}.eml"));
        assert_only(&std::fs::read_to_string(path).unwrap(), &[order], listed);
    }
}

#[test]
fn an_earlier_mail_is_never_read_in_any_language_or_coding() {
    let owns: [(_, &[&str]); 6] = [
        ("Hi Sam,\n\n1 hold\n\nAnn\n\n", &["1 hold"]),
        ("1 hold\n", &["1 hold"]),
        ("1 hold\n-- \nAnn\n555 0100\n\n", &["1 hold"]),
        ("Thanks!\n\n", &[]),
        ("Sam: no changes\n\n", &[]),
        ("Until 21:00\n\n", &[]),
    ];
    for (introduction, (own, expected)) in INTRODUCTIONS.iter().flat_map(|text| owns.map(|own| (text, own))) {
        for mail in codings("AW: orders", &format!("{own}{introduction}\n\n{EARLIER}")) {
            assert_only(&mail, expected, "4 move 6,3");
        }
    }
}

#[test]
fn a_reply_with_nothing_of_its_own_gives_no_orders() {
    for introduction in INTRODUCTIONS {
        // Without headers above it, a block of them is the mail's own.
        for mail in &codings("Re: orders", &format!("\n{introduction}\n\n{EARLIER}"))[1..6] {
            assert_only(mail, &[], "4 move 6,3");
        }
    }
}

#[test]
fn orders_below_and_between_quotations_are_read() {
    for introduction in &INTRODUCTIONS[22..] {
        let body = format!("{introduction}\n> turn 6\n> 4 move 6,3\n\n1 hold\n\n>> 2 move 1,1\n2 hold\n>\n\n3 hold");
        codings("Re: orders", &body)
            .iter()
            .for_each(|mail| assert_only(mail, &["1 hold", "2 hold", "3 hold"], "4 move 6,3"));
    }
    let card = format!("> 3{}", " 1".repeat(35));
    assert_read(format!("{card}\n2 2\n\n4 1"), &["4: 4 1", "2! rest of the quoted line"]);
}

#[test]
fn what_may_introduce_an_earlier_mail_has_the_orders_below_it_refused() {
    for introduction in ["Ann aliandika:", "-----Ujumbe Asili-----", "Kutoka: Ann\nMada: amri", "Ann <ann@example.org>"]
    {
        let mail = format!("1 hold\n{introduction}\n4 move 6,3");
        let last = mail.lines().count();
        assert_read(&mail, &["1: 1 hold", &format!("{last}! Line 2 may begin an earlier mail")]);
    }
}

#[test]
fn a_players_own_remarks_hide_no_orders() {
    let remarks = [
        "And for the second army:",
        "Fleet:",
        "=== Northern front ===",
        "-----",
        "Note: they are tired",
        "I am away from 28/12/2026 at 18:00, so write to ann@example.org.",
        "My orders for 28 December 2026:",
        "# From: Ann <ann@example.org>, 28/12/2026 21:00",
    ];
    for remark in remarks {
        for mail in codings("Re: turn 7", &format!("Hallo Sam,\n\nhier meine Befehle:\n1 hold\n\n{remark}\n2 hold")) {
            assert_only(&mail, &["1 hold", "2 hold"], "Hallo Sam,");
        }
    }
}

#[test]
fn a_forwarded_mail_is_read_as_far_as_its_own_earlier_mail() {
    let header = "From: Bo <bo@example.org>\nDate: Mon, 28 Dec 2026 at 21:00\nSubject: Re: turn 7\nTo: Ann";
    let mail = format!("{header}\n\nHi,\n1 hold\n\n{}\n\n4 move 6,3", INTRODUCTIONS[0]);
    let quoted: String = mail.lines().map(|line| format!("> {line}\n")).collect();
    let announced = [
        format!("---------- Forwarded message ---------\n{mail}"),
        format!("From Bo.\n-- \nAnn\n\n-------- Weitergeleitete Nachricht --------\n{mail}"),
        format!("Begin forwarded message:\n\n{mail}"),
        format!("Sent from my iPhone\n\nBegin forwarded message:\n\n{quoted}"),
        mail.clone(),
    ];
    for body in announced {
        codings("Fwd: turn 7", &body).iter().for_each(|mail| assert_only(mail, &["1 hold"], "4 move 6,3"));
    }
    for (subject, body) in
        [("FW: turn 7", format!("From Bo.\n\n________________\n{mail}")), ("[club] WG: Zug 7", quoted)]
    {
        codings(subject, &body)[2..6].iter().for_each(|mail| assert_only(mail, &["1 hold"], "4 move 6,3"));
    }
    for mail in codings("Fwd: turn 7", &format!("2 hold\n\n---------- Forwarded message ---------\n{mail}")) {
        assert_only(&mail, &["2 hold"], "1 hold");
    }
}

#[test]
fn an_attached_mail_is_read_only_if_it_is_forwarded() {
    let attaching = |subject, own| {
        let inner = saved("Re: turn 7", "Content-Type: text/plain", "4 move 6,3");
        let body = format!("--b\n\n{own}\n--b\nContent-Type: message/rfc822\n\n{inner}\n--b--");
        saved(subject, "Content-Type: multipart/mixed; boundary=b", &body)
    };
    assert_only(&attaching("Fwd: turn 7", "From Bo."), &["4 move 6,3"], "From Bo.");
    assert_only(&attaching("Fwd: turn 7", "1 hold"), &["1 hold"], "4 move 6,3");
    assert_only(&attaching("Re: turn 7", "Thanks"), &[], "4 move 6,3");
}

#[test]
fn a_mail_in_html_is_read_as_it_looks() {
    let html = "<html><head><title>9 hold</title><style>p { margin: 0 }</style></head><body>\n\
        <div dir=ltr>1 <b>hold</b><div>2&nbsp;move\n 4,7</div><p><s>8 hold</s></p><!-- 9 hold -->\
        <table><tr><th>No</th><th>Army</th><th>Step 1</th></tr>\n<tr><td><p>1</p></td> <td><p>3</p></td><td>2</td></tr></table></div>\
        <blockquote type=cite><div>4 move 6,3</div><blockquote>5 hold</blockquote>6 hold</blockquote><pre>7 hold\n10 hold</pre>";
    let mail = saved("Re: turn 7", "Content-Type: text/html", html);
    assert_eq!(orders(mail), ["1 hold", "2 move 4,7", "3 2", "7 hold", "10 hold"]);
}

#[test]
fn what_is_struck_out_or_hidden_is_refused() {
    let cancelled = [
        "<span style='text-decoration: line-through;'>4 move 6,3</span>",
        "<span STYLE='color:red; Text-Decoration-Line: underline line-through'><span>4</span> move 6,3</span>",
        "<style>p {margin:0} span.s1, .s2 {text-decoration: line-through}</style><span class='a s1'>4 move 6,3</span>",
        "4 1 <s>2</s> 3",
        "<span style='display: none !important'>4 move 6,3</span>",
        "<span style='font-size:0px'>4 move 6,3</span>",
        "<span hidden>4 move 6,3</span>",
    ];
    for html in cancelled {
        assert_read(format!("<p>1 hold</p><p>{html}</p><p>2 hold</p>"), &["1: 1 hold", "3: 2 hold", "2! struck out"]);
    }
    assert_read(
        "<p><s>1 hold<br>2 hold<br>3 hold</s><br>4 hold",
        &["4: 4 hold", "1! struck", "2! struck", "3! struck"],
    );
    assert_read("<div style='font-size:0'><img hidden><p style='font-size:9pt'>1 hold</p></div>", &["1: 1 hold"]);
}

#[test]
fn an_indent_is_no_quotation() {
    let mail = |attributes| format!("<div>1 hold</div><blockquote {attributes}><div>4 move 6,3</div></blockquote>");
    assert_only(&mail("style='margin:0 0 0 40px;border:none;padding:0px'"), &["1 hold", "4 move 6,3"], "");
    for quoting in ["style='border:none;border-left:solid #ccc 1pt'", "type=cite style='border:none'", ""] {
        assert_only(&mail(quoting), &["1 hold"], "4 move 6,3");
    }
}

#[test]
fn a_mistyped_order_keeps_a_forwarded_mail_from_being_read() {
    let forwarded = "From: Ann <ann@example.org>\nDate: Mon, Dec 28, 2026 at 9:14 PM\nSubject: orders\n\n4 move 6,3";
    let quoted: String = forwarded.lines().map(|line| format!("> {line}\n")).collect();
    for own in ["4 mvoe 3,3", "Rangers: north north"] {
        let parts = format!("--b\n\n{own}\n--b\nContent-Type: message/rfc822\n\n{forwarded}\n--b--");
        let mut mails = vec![saved("Fwd: orders", "Content-Type: multipart/mixed; boundary=b", &parts)];
        mails.extend(codings("Fwd: orders", &format!("{own}\n\n------ Forwarded message ------\n{forwarded}")));
        mails.extend(codings("Fwd: orders", &format!("{own}\n\nBegin forwarded message:\n\n{quoted}")));
        for mail in mails {
            let intake = intake(&mail);
            let refused: Vec<_> = intake.refused.iter().map(|line| line.text.as_str()).collect();
            assert_eq!((intake.commands.len(), refused), (0, vec![own]), "{mail}");
        }
    }
}

#[test]
fn a_stray_space_in_flowed_text_makes_no_order_and_hides_none() {
    let flowed = |body: &str| format!("Content-Type: text/plain; format=flowed\n\n{body}");
    for first in ["1 1 1", "1 hold # for now", "# the levy", "Here they are"] {
        assert_read(flowed(&format!("{first} \n4 3 3\n2 hold")), &["5: 2 hold", "3! Line 3 ends in a space"]);
    }
    let card = format!("3{}", " 1".repeat(35));
    assert_read(flowed(&format!("{card} \n2 2")), &[&format!("3: {card} 2 2")]);
}

#[test]
fn the_wrapped_end_of_a_quoted_line_is_refused() {
    let start = "I suggest that you leave the host alone and that you could, with the levy, try";
    for quotation in [format!("> {start}:\n4 move 6,3\n> if you like"), format!("> {start}\n4 move 6,3\n")] {
        assert_read(format!("{quotation}\n\n1 hold"), &["5: 1 hold", "2! rest of the quoted line"]);
    }
    assert_only(&format!("> {start} it.\n1 hold"), &["1 hold"], "");
    assert_only(&format!("<blockquote>{start}</blockquote>1 hold<blockquote>or not</blockquote>"), &["1 hold"], "");
}

#[test]
fn a_line_that_tells_of_a_correspondent_may_begin_an_earlier_mail() {
    let reply = |line| saved("Re: turn 7", "To: sam@example.org", &format!("{line}\n4 move 6,3"));
    for line in ["Ann aliandika:", "Jana Sam aliandika:"] {
        assert_read(reply(line), &["8! Line 7 may begin an earlier mail"]);
    }
    for line in ["Here are my orders:", "Hola Sam:", "Hallo Sam, hier meine Befehle:"] {
        assert_read(reply(line), &["8: 4 move 6,3"]);
    }
}

#[test]
fn a_mail_is_read_in_the_character_set_that_it_declares() {
    for (encoding, name) in [(KOI8_R, "Полк"), (WINDOWS_1252, "Köln"), (SHIFT_JIS, "東京表"), (ISO_2022_JP, "東京")]
    {
        let order = format!("\"{name}\" hold");
        let mail = saved("orders", &format!("Content-Type: text/plain; charset={}", encoding.name()), &order);
        assert_eq!([orders(encoding.encode(&mail).0), orders(&mail)], [[order.clone()], [order]]);
    }
}

#[test]
fn parts_are_read_once_and_keep_their_lines() {
    let alternative = "From: Ann\nMIME-Version: 1.0\nContent-Type: multipart/alternative;\n boundary=\"b=1\"\n\n\
        This is a message in several parts.\n--b=1\nContent-Type: text/plain; charset=koi8-r\n\
        Content-Transfer-Encoding: quoted-printable\n\n\"=F0=CF=CC=CB\" hold\n--b=1\nContent-Type: text/html\n\n\
        <p>\n2 hold\n</p>\n--b=1--\n";
    assert_read(alternative, &["11: \"Полк\" hold"]);
    assert_eq!(intake(alternative).passed_over, []);
    assert_eq!(intake(format!("{alternative}\n3 hold")).passed_over[0].line, 20);

    let attached = BASE64_STANDARD.encode(utf16("\u{feff}1 hold\r\n2 hold\r\n", u16::to_le_bytes));
    let mixed = format!(
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\n-- \nAnn\n--b\n\
        Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n{attached}\n--b\n\
        Content-Type: application/pdf; name=orders.pdf\n\n%PDF-1.7\n--b--"
    );
    assert_read(mixed, &["12: 1 hold", "13: 2 hold", "16! orders.pdf is not read"]);
    assert_read("Content-Type: text/plain; format=flowed\n\n3 move \n2,2\n4 1\n-- \n5 1", &["3: 3 move 2,2", "5: 4 1"]);
    assert_read("Content-Type: text/plain; format=flowed; delsp=yes\n\n3 mo \nve 4,7", &["3: 3 move 4,7"]);
    assert_read("Content-Type: multipart/mixed; boundary=b\n\n--b\n\n3 1 1", &["5! cut short"]);

    let letter =
        |order| format!("From ann@example.org Mon Dec 28 21:00:00 2026\n{}\n", saved("Re: x", "X-Priority: 3", order));
    assert_read(letter("1 hold") + &letter("2 hold"), &["8: 1 hold", "17: 2 hold"]);
}

#[test]
fn a_mail_that_is_nested_without_end_is_refused_or_read() {
    let nested = |depth| format!("{}MIME-Version: 1.0\n\n1 hold", "Content-Type: message/rfc822\n\n".repeat(depth));
    assert_eq!(orders(nested(40_000)), ["1 hold"]);
    assert_read(nested(60_000), &["1! too many headers or parts"]);
    let coded = BASE64_STANDARD.encode(nested(60_000));
    assert_read(
        format!("Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{coded}"),
        &["1! in a coding"],
    );
}
