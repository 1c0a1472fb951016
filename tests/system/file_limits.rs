//! Past a limit on files, the binary refuses by naming it, and does so with little memory and time.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Output};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::rig::{CROSSING, Shell};

/// Enough to refuse each of these inputs.
const MEBIBYTES: u32 = 256;
/// Of the processor, so that a busy machine makes no difference.
const SECONDS: u32 = 60;
const IMPORT: &str = "daymarch import map --ruleset peoples-tactics -o made.toml";

/// Runs a line of shell, in which `daymarch` is the binary under the caps.
fn capped(shell: &Shell, mebibytes: u32, line: &str) -> Output {
    let caps = format!("ulimit -c 0 && ulimit -d {} && ulimit -t {SECONDS}", mebibytes << 10);
    let script = format!("daymarch() ({caps} && exec \"$0\" \"$@\"); {line}");
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_daymarch")])
        .current_dir(&shell.folder)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_says(Output { status, stdout, stderr }: Output, code: i32, words: &str) {
    let said = String::from_utf8([stderr, stdout].concat()).unwrap();
    let start: String = said.chars().take(600).collect();
    assert!(status.code() == Some(code) && said.contains(words), "not `{words}`, but {status}: {start}");
}

#[track_caller]
fn assert_refused(file: &str, text: &str, line: &str, words: &str) {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING);
    shell.write(file, text);
    assert_says(capped(&shell, MEBIBYTES, line), 1, words);
}

/// A file of so many bytes that takes no room on the disk.
fn hollow(shell: &Shell, name: &str, bytes: u64) {
    File::create(shell.folder.path().join(name)).unwrap().set_len(bytes).unwrap();
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

#[test]
fn the_cap_on_memory_lets_a_turn_be_played_but_no_large_file_be_read() {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING);
    assert_says(capped(&shell, MEBIBYTES, "daymarch resolve s.toml --json"), 0, "hash");
    hollow(&shell, "large", 400 << 20);
    assert_says(capped(&shell, MEBIBYTES, "daymarch validate large"), 1, "out of memory");
}

#[test]
fn a_file_or_a_stream_is_too_large() {
    let shell = Shell::with_server();
    shell.write("s.toml", CROSSING);
    hollow(&shell, "map", (512 << 20) + 1);
    let create = |file| format!("daymarch campaign create {file} --name c --server {} --token none", shell.server);
    let offline = ["daymarch validate map", "daymarch test map", "daymarch resolve s.toml --orders map", IMPORT];
    for line in offline.into_iter().chain([create("map").as_str()]) {
        assert_says(capped(&shell, MEBIBYTES, line), 1, "512 MiB at most");
    }
    // Only reading a stream tells how long it is, and the cap counts room that is reserved but never used.
    for line in ["daymarch validate /dev/stdin", &create("-")] {
        assert_says(capped(&shell, 4096, &format!("yes | {line}")), 1, "512 MiB at most");
    }
}

#[test]
fn a_file_that_another_names_is_too_large_or_no_file() {
    let shell = Shell::new();
    hollow(&shell, "large.toml", (64 << 20) + 1);
    shell.write("long.toml", "# A remark.\n".repeat(90_000));
    assert!(capped(&shell, MEBIBYTES, "mkfifo pipe.toml").status.success());
    for (name, words) in [("large", "64 MiB at most"), ("long", "1 MiB at most"), ("pipe", "not a plain file")] {
        for text in [format!("ruleset = '{name}.toml'"), format!("id = 'heir'\nextends = '{name}.toml'")] {
            shell.write("file", text);
            assert_says(capped(&shell, MEBIBYTES, "daymarch validate file"), 1, words);
        }
    }
    shell.write("map", tmx("", r#"<tileset firstgid="1" source="large.toml"/>"#, &csv([2, 2], "1,1,1,1")));
    assert_says(capped(&shell, MEBIBYTES, IMPORT), 0, "64 MiB at most");
}

#[test]
fn toml_nests_too_deep() {
    let dotted = format!("{{ {} = ", ["not"; 70].join("."));
    let texts = [
        format!("a = {}", "[".repeat(100_000)),
        format!("a = {}1{}", "{ a = ".repeat(65), "}".repeat(65)),
        format!("[{}]", ["a"; 100_000].join(".")),
        format!("id = 'deep'\nrule = [{{ when = {}1{} }}]", dotted.repeat(70), "}".repeat(70)),
    ];
    texts.iter().for_each(|text| assert_refused("file", text, "daymarch validate file", "more than 64 deep"));
}

#[test]
fn a_chain_of_rulesets_is_too_long() {
    let shell = Shell::new();
    (0..16).for_each(|nth| shell.write(&format!("{nth}.toml"), format!("id = 'r'\nextends = '{}.toml'", nth + 1)));
    shell.write("16.toml", "id = 'r'\nextends = 'medokh'");
    assert_says(capped(&shell, MEBIBYTES, "daymarch validate 2.toml"), 0, "the ruleset r");
    assert_says(capped(&shell, MEBIBYTES, "daymarch validate 1.toml"), 1, "more than 16 rulesets");
}

#[test]
fn a_scenario_has_too_much() {
    let scenario = |rows: &str, rest: &str| {
        format!("ruleset = 'medokh'\nmap = {{ grid = 'hex', legend.p = 'plains', rows = [{rows}] }}\n{rest}")
    };
    let row = |width| format!("'{}',", "p ".repeat(width));
    let unit = "{ id = 1, faction = 'red', at = '0,0', troops.regiment = 1000000001 }";
    let refused = [
        // Short rows are filled up.
        (scenario(&(row(1 << 13).repeat(3) + &numbered(2046, |width| row(width / 2 + 1))), ""), "to 16777216 places"),
        (scenario("'p'", &format!("faction = [{}]", numbered(65_536, |id| format!("{{id={id}}},")))), "65535 factions"),
        (scenario("'p'", &format!("faction = [{{ id = 'red' }}]\nunit = [{unit}]")), "from 0 to 1000000000"),
        (scenario("'p'", &format!("unit = [{}]", numbered(20_000, |id| format!("{{id={id}}},\n")))), "1000 are listed"),
        (
            scenario(
                &row(300).repeat(300),
                &format!("[[faction]]\nid = 'red'\nowns = [{}]", "'0,0..299,299',".repeat(99_999)),
            ),
            "33554432 places in all",
        ),
    ];
    refused.iter().for_each(|(text, words)| assert_refused("file", text, "daymarch resolve file", words));
}

#[test]
fn a_scenario_lists_too_many_units_or_territories() {
    let too_many = |item: &str| item.repeat((1 << 22) + 1);
    let refused = [
        (format!("unit = [{}]", too_many("0,")), "4194304 units at most"),
        (format!("map = {{ grid = 'territories', territory = [{}] }}", too_many("0,")), "4194304 territories at most"),
        (too_many("[[unit]]\n"), "file:4194305: A scenario may have 4194304 units at most"),
    ];
    refused.iter().for_each(|(text, words)| assert_refused("file", text, "daymarch resolve file", words));
}

#[test]
fn a_recipe_asks_for_too_much() {
    let refused = [
        ("medokh --size 4097x4096 --factions 2 --units 2", "the most is 16777216"),
        ("napoleonic --size 2049x2048 --factions 2 --units 2", "the most is 4194304"),
        ("medokh --size 4096x4096 --factions 65536 --units 65536", "65535 factions"),
        ("medokh --size 4096x4096 --factions 2 --units 4194305", "4194304 units"),
    ];
    for (recipe, words) in refused {
        let line = format!("daymarch generate --seed 1 -o made.toml --ruleset {recipe}");
        assert_says(capped(&Shell::new(), MEBIBYTES, &line), 1, words);
    }
}

#[test]
fn orders_and_answers_are_too_long() {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING);
    let refused = [
        (format!("1 go {}", "n ".repeat(4095)), "4096 words at most"),
        (format!("1 go {}", "n ".repeat(5_000_000)), "64 KiB at most"),
        ("x\n".repeat((1 << 21) + 1), "2097152 lines at most"),
    ];
    for (text, words) in refused {
        shell.write("file", text);
        assert_says(capped(&shell, MEBIBYTES, "daymarch resolve s.toml --orders file"), 0, words);
    }
    assert_says(capped(&shell, MEBIBYTES, "daymarch resolve s.toml --answers file"), 1, "2097152 lines at most");
}

#[test]
fn a_mail_unpacks_to_too_many_lines() {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING);
    let lines = (1 << 21) + 1;
    let bodies = [("base64", BASE64_STANDARD.encode("x\n".repeat(lines))), ("quoted-printable", "x=0A".repeat(lines))];
    for (coding, body) in bodies {
        shell.write("file", format!("Content-Type: text/plain\nContent-Transfer-Encoding: {coding}\n\n{body}\n"));
        let resolved = capped(&shell, 512, "daymarch resolve s.toml --orders file");
        assert_says(resolved, 0, "may have 2097152 lines at most");
    }
}

fn tmx(attributes: &str, tilesets: &str, layers: &str) -> String {
    format!(r#"<map orientation="hexagonal" width="2" height="2" {attributes}>{tilesets}{layers}</map>"#)
}

fn csv([width, height]: [usize; 2], data: &str) -> String {
    format!(r#"<layer width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#)
}

#[test]
fn a_tiled_map_has_too_much() {
    let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let refused = [
        (tmx("", "", &csv([100_000, 100_000], "1")), "16777216 places at most"),
        (tmx(r#"infinite="1""#, "", &csv([1, 1], &(chunk(-50_000) + &chunk(50_000)))), "16777216 places at most"),
        (tmx("", &r#"<tileset firstgid="1"/>"#.repeat(1001), &csv([1, 1], "1")), "1000 tilesets"),
        (tmx("", "", &csv([16_385, 1], &numbered(16_385, |tile| format!("{tile},")))), "16384 different tiles"),
        (tmx("", "", &"<group>".repeat(100_000)), "more than 64 deep"),
        (r#"{"type": "group", "layers": ["#.repeat(100_000), "more than 127 deep"),
    ];
    refused.iter().for_each(|(map, words)| assert_refused("map", map, IMPORT, words));
}

/// A zstd frame with a window of 2 to this power, and so many blocks of 128 KiB of zeros.
fn zstd(window: u8, blocks: usize) -> Vec<u8> {
    [&[0x28, 0xb5, 0x2f, 0xfd, 0, (window - 10) << 3], &[2, 0, 0x10, 0].repeat(blocks - 1)[..], &[3, 0, 0x10, 0]]
        .concat()
}

fn packed(size: [usize; 2], compression: &str, bytes: &[u8]) -> String {
    csv(size, &BASE64_STANDARD.encode(bytes)).replacen("csv", &format!(r#"base64" compression="{compression}"#), 1)
}

#[test]
fn the_layers_together_are_too_large() {
    let shell = Shell::new();
    shell.write("map", tmx("", "", &packed([4096, 4096], "zstd", &zstd(20, 512)).repeat(5)));
    assert_says(capped(&shell, 1024, IMPORT), 1, "67108864 cells in all");
}

#[test]
fn a_layer_unpacks_to_too_much() {
    // Each stream goes on for a gibibyte. A flushed stretch of deflate can be repeated, as can a block of zstd.
    let zeros = vec![0; 1 << 20];
    let (mut gzip, mut zlib) =
        (GzEncoder::new(vec![], Compression::best()), ZlibEncoder::new(vec![], Compression::best()));
    let feed = |encoder: &mut dyn Write| encoder.write_all(&zeros).and_then(|()| encoder.flush()).unwrap();
    feed(&mut gzip);
    feed(&mut zlib);
    let stretch = zlib.get_ref()[2..].repeat(1024);
    let refused = [
        ("gzip", [&gzip.get_ref()[..], &stretch].concat(), "more than the 4 tiles"),
        ("zlib", [&zlib.get_ref()[..], &stretch].concat(), "more than the 4 tiles"),
        ("zstd", zstd(20, 8192), "more than the 4 tiles"),
        ("zstd", zstd(30, 8192), "Max: 134217728"),
    ];
    for (compression, bytes, words) in refused {
        assert_refused("map", &tmx("", "", &packed([2, 2], compression, &bytes)), IMPORT, words);
    }
}

#[test]
fn xml_grows_or_nests_too_much() {
    let game = |declarations: &str, body: &str| format!("<!DOCTYPE game [{declarations}]><game>{body}</game>");
    let laughs = numbered(30, |nth| format!(r#"<!ENTITY e{nth} "&e{0};&e{0};">"#, nth - 1));
    let deep = "<a>".repeat(100_000) + "<!-- -->";
    let refused = [
        (game(&format!(r#"<!ENTITY e "{}">"#, "x".repeat(100_000)), &"&e;".repeat(100_000)), "more than 64 MiB"),
        (game(&format!(r#"<!ENTITY e0 "{}">{laughs}"#, "x".repeat(10_000)), "&e30;"), "more than 64 MiB"),
        (game(&format!(r#"<!ENTITY e0 "x">{laughs}"#), "&e30;"), "entity reference loop"),
        (game(&numbered(1001, |nth| format!(r#"<!ENTITY e{nth} "">"#)), ""), "1000 entities"),
        (game(r#"<!ENTITY e "<!--">"#, &deep), "no elements"),
        (format!(r#"<!DOCTYPE game SYSTEM "<!--"><game>{deep}"#), "more than 64 deep"),
    ];
    refused.iter().for_each(|(map, words)| assert_refused("map", map, IMPORT, words));
}

#[test]
fn a_triplea_game_has_too_much() {
    let game = |rest: &str| format!(r#"<game><map><territory name="A"/></map>{rest}</game>"#);
    let doubling = |times| {
        let lists = numbered(times, |nth| {
            format!(r#"<variable name="{nth}"><element name="${0}$"/><element name="${0}$"/></variable>"#, nth - 1)
        });
        format!("<variableList>{lists}</variableList>")
    };
    let looped = |foreach: &str, options: usize| {
        let options = r#"<option name="production" value="1"/>"#.repeat(options);
        doubling(16)
            + &format!(
                r#"<attachment name="territoryAttachment" attachTo="A" foreach="{foreach}">{options}</attachment>"#
            )
    };
    let players = numbered(257, |nth| format!(r#"<player name="{nth}"/>"#));
    let refused = [
        (doubling(60), "more than 1000000 items"),
        (looped("$16$^$16$", 1), "more than 1000000 items"),
        (looped("$16$", 10_000), "more than 1000000 items"),
        (format!("<playerList>{players}</playerList>"), "256 players"),
    ];
    for (rest, words) in refused {
        assert_refused("map", &game(&rest), "daymarch import map --ruleset napoleonic -o made.toml", words);
    }
}
