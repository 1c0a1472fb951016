//! Importing Tiled maps.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use daymarch_engine::model::BoardKind;
use daymarch_formats::Source;
use daymarch_formats::import::import;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::import::{begun, borders, games_on, imported, refusal, terrain};

const GAME: &str = "peoples-tactics";
const FLAT: &str = r#"orientation="hexagonal" staggeraxis="x" staggerindex="odd""#;
/// Tile 1 is sea, 2 forest and 3 mountain. Nothing is said of 4.
const TILESET: &str = r#"<tileset firstgid="1">
    <tile id="0" type="Ocean"/><tile id="1" class="PineTrees"/><tile id="2"><image source="sea/mountains_02.png"/></tile>
    </tileset>"#;

fn tmx(attributes: &str, [width, height]: [u32; 2], body: &str) -> String {
    let body = body.replace("<layer", &format!("<layer width=\"{width}\" height=\"{height}\""));
    format!(
        "<?xml version=\"1.0\"?>\n<map {attributes} width=\"{width}\" height=\"{height}\">\n{TILESET}\n{body}</map>"
    )
}

fn csv(tiles: &str) -> String {
    format!(r#"<layer name="Ground"><data encoding="csv">{tiles}</data></layer>"#)
}

fn packed(tiles: &[u32], compression: &str) -> String {
    let plain: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zstd" => bytes = compress_to_vec(&plain[..], CompressionLevel::Fastest),
        _ => bytes = plain,
    }
    BASE64_STANDARD.encode(bytes)
}

fn base64(text: &str, compression: &str) -> String {
    format!("<layer name=\"Ground\"><data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data></layer>")
}

/// The terrain of a row of tiles. The two capitals get open ground at the end, which is left out.
fn row(layers: &[&str], extra: &str, table: Option<&str>) -> (Vec<String>, Vec<String>) {
    let width = layers[0].split(',').count() as u32;
    let layers: String = layers.iter().map(|tiles| csv(&format!("{tiles},0{}", ",900".repeat(9)))).collect();
    let (world, warnings) = imported(&tmx(FLAT, [width + 10, 1], &format!("{extra}{layers}")), GAME, table).unwrap();
    let all = terrain(&world);
    (all[..all.len() - 9].to_vec(), warnings)
}

#[test]
fn every_way_of_storing_tiles_gives_the_same_scenario() {
    let tiles = [1, 2 | 0x8000_0000, 0, 3 | 0xf000_0000, 4, 4];
    let scenario = |map: &str| import(&Source::new("a", map), GAME, None).unwrap().scenario;
    let expected = scenario(&tmx(FLAT, [3, 2], &csv("1,2,0,\n3,4,4")));
    assert_eq!(begun(&expected).board().places().count(), 5);

    let json = |layer| {
        let tiles =
            json!([{"id": 0, "type": "Ocean"}, {"id": 1, "class": "PineTrees"}, {"id": 2, "image": "mountains.png"}]);
        let map = json!({"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd", "width": 3, "height": 2,
            "tilesets": [{"firstgid": 1, "tiles": tiles}], "layers": [{"type": "group", "layers": [layer]}]});
        map.to_string()
    };
    let elements = tiles.map(|tile| format!("<tile gid=\"{tile}\"/>")).concat().replace(" gid=\"0\"", "");
    let mut maps = vec![
        tmx(FLAT, [3, 2], &format!("<group><group><layer><data>{elements}</data></layer></group></group>")),
        tmx(FLAT, [3, 2], &csv(&tiles.map(|tile| tile.to_string()).join(", ")))
            .replace("?>", "?><!DOCTYPE map SYSTEM \"map.dtd\">"),
        json(json!({"type": "tilelayer", "width": 3, "height": 2, "data": tiles})),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(&tiles, compression);
        maps.push(tmx(FLAT, [3, 2], &base64(&data, compression)));
        maps.push(json(
            json!({"type": "tilelayer", "width": 3, "height": 2, "data": data, "compression": compression}),
        ));
    }
    maps.iter().for_each(|map| assert_eq!(scenario(map), expected, "{map}"));
}

#[test]
fn the_stagger_follows_tileds_own_columns_and_rows_wherever_the_origin_lies() {
    for (axis, index, corner) in ["x", "y"]
        .into_iter()
        .flat_map(|a| [(a, "odd"), (a, "even")])
        .flat_map(|(a, i)| (-3..3).map(move |c| (a, i, c)))
    {
        // The other coordinate is of the other parity, and must make no difference.
        let (x, y) = if axis == "x" { (corner, corner + 1) } else { (corner + 1, corner) };
        let chunk = format!(r#"<chunk x="{}" y="{}" width="3" height="3">0,0,0, 0,4,4, 0,4,4</chunk>"#, x - 1, y - 1);
        let attributes = format!(r#"orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}" infinite="1""#);
        let json = json!({"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index, "infinite": true, "layers":
            [{"type": "tilelayer", "chunks": [{"x": x, "y": y, "width": 2, "height": 2, "data": [4, 4, 4, 4]}]}]});
        // If the first line is the shifted one, its first hex touches all three others.
        let is_shifted = (corner % 2 != 0) == (index == "odd");
        let mut expected =
            vec!["0,0-0,1", "0,0-1,0", "0,1-1,1", "1,0-1,1", if is_shifted { "0,0-1,1" } else { "1,0-0,1" }];
        expected.sort_unstable();
        for map in [tmx(&attributes, [30, 30], &csv(&chunk)), json.to_string()] {
            assert_eq!(borders(&imported(&map, GAME, None).unwrap().0), expected, "{map}");
        }
    }
}

#[test]
fn an_orthogonal_map_has_eight_neighbours_and_needs_a_game_that_has_too() {
    let map = tmx(r#"orientation="orthogonal""#, [2, 2], &csv("4,4,4,4"));
    let why = refusal(&map);
    assert!(why.contains("board is square, and that of The Keys of Medokh is flat-hex"), "{why}");
    for game in games_on(BoardKind::Square) {
        assert!(why.contains(game.id));
        assert_eq!(borders(&imported(&map, game.id, None).unwrap().0).len(), 6);
    }
    assert!(refusal(&tmx(r#"orientation="hexagonal""#, [1, 1], &csv("4"))).contains("that have it: peoples-tactics"));
}

#[test]
fn terrain_is_guessed_from_names_and_the_guesses_are_told() {
    let more = r#"<tileset firstgid="10">
        <tile id="0" type="forest"><properties><property name="Terrain" value="marsh"/></properties></tile>
        <tile id="1"><properties><property name="water" type="bool" value="true"/></properties></tile>
        <tile id="2"><properties><property name="water" type="bool" value="false"/></properties></tile>
        <tile id="3" type="moutain"/><tile id="4" type="fountain"/>
        <wangsets><wangset><wangcolor name="Grass"/><wangcolor name="Lake"/>
        <wangtile tileid="5" wangid="0,2,0,2,0,2,0,1"/></wangset></wangsets></tileset>"#;
    let (terrain, warnings) = row(&["1,2,3,4,10,11,12,13,14,15"], more, None);
    assert_eq!(terrain, ["sea", "forest", "mountain", "grass", "swamp", "sea", "grass", "mountain", "grass", "sea"]);
    assert!(warnings.contains(&"a.map: Guessed `sea` for tiles 1 (Ocean), 11 (water), 15 (Lake).".to_owned()));
    assert!(warnings.last().unwrap().contains("for tiles 4, 12, 14 (fountain), 900: taken as `grass`"));
}

#[test]
fn an_upper_layer_covers_a_lower_unless_it_is_unknown_or_hidden() {
    let hidden = format!("<group visible=\"0\">{}</group>", csv("damaged, but not read"));
    let (terrain, warnings) = row(&["1,1,1,0,0", "2,4,0,3,0"], &hidden, None);
    assert_eq!(terrain, ["forest", "sea", "sea", "mountain"]);
    assert_eq!(warnings[0], "a.map: Hidden layers are left out: `Ground`.");
}

#[test]
fn the_closest_entry_of_a_table_wins_and_other_tiles_are_still_guessed() {
    let table = "2-900 = \"swamp\"\n900 = \"\"\npinetrees = \"mountain\"\n4 = \"void\"\ntundra = \"grass\"";
    let (terrain, warnings) = row(&["1,2,3,4"], "", Some(table));
    assert_eq!(terrain, ["sea", "mountain", "swamp"]);
    assert_eq!(
        warnings,
        ["a.map: Guessed `sea` for tile 1 (Ocean).", "table.toml:5: No tile on the map is called `tundra`."]
    );
    let why = imported(&tmx(FLAT, [1, 1], &csv("1")), GAME, Some("\n1 = \"forrest\"")).err().unwrap();
    assert!(why.starts_with("table.toml:2: ") && why.contains("`forest`"), "{why}");
}

#[test]
fn road_tiles_that_touch_are_linked() {
    let (world, _) = imported(&tmx(FLAT, [4, 1], &csv("4,4,2,4")), GAME, Some("4 = \"road\"")).unwrap();
    let board = world.board();
    assert_eq!(board.edges().map(|(a, b, _)| [board.name(a), board.name(b)]).collect::<Vec<_>>(), [["0,0", "1,0"]]);
}

#[test]
fn the_guessed_table_gives_the_same_scenario_and_replaces_no_file() {
    let names = ["road", "bridge", "water", "forest hills", "castle", "desert", "hill", "lava", "thing"];
    let tiles: String = (0..).zip(names).map(|(id, name)| format!("<tile id=\"{id}\" type=\"{name}\"/>")).collect();
    let layers = csv("10,11,12,13,14,15,16,17,18,12") + &csv("0,0,11,10,0,0,13,0,0,14");
    let map = Source::new("a.tmx", &tmx(FLAT, [5, 2], &format!("<tileset firstgid=\"10\">{tiles}</tileset>{layers}")));
    for game in games_on(BoardKind::FlatHex) {
        let folder = tempfile::tempdir().unwrap();
        let (scenario, table) = (folder.path().join("a.toml"), folder.path().join("a.terrain.toml"));
        let guessed = import(&map, game.id, None).unwrap();
        begun(&guessed.scenario);
        assert!(guessed.leave_table(&scenario).unwrap().message.contains("Edit this table"));
        let again = import(&map, game.id, Some(&Source::read(&table).unwrap())).unwrap();
        assert_eq!((again.scenario, again.table, again.warnings), (guessed.scenario.clone(), None, Vec::new()));

        std::fs::write(&table, "# edited").unwrap();
        assert!(guessed.leave_table(&scenario).unwrap().message.contains("neither used nor replaced"));
        assert_eq!(std::fs::read_to_string(&table).unwrap(), "# edited");
    }
}

#[test]
fn tilesets_are_read_from_near_the_map_and_one_that_fails_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    write("a b.tsx", r#"<tileset><tile id="1" type="swamp"/></tileset>"#);
    write("maps/c.tsj", r#"{"tiles": [{"id": 0, "properties": [{"name": "biome", "value": {"kind": "Sea"}}]}]}"#);
    write("maps/cut.tsx", "<tileset>");
    let files = ["../a b.tsx", "c.tsj", "lost.tsx", "cut.tsx", "."];
    let sets: String =
        (1..).zip(files).map(|(n, file)| format!("<tileset firstgid=\"{n}0\" source=\"{file}\"/>")).collect();
    write("maps/a.tmx", &tmx(FLAT, [2, 1], &(sets + &csv("11,20"))));
    let made = import(&Source::read(&folder.path().join("maps/a.tmx")).unwrap(), GAME, None).unwrap();
    let causes = ["cannot be read", "cut short", "not a plain file", "`sea` for tile 20", "`swamp` for tile 11"];
    assert_eq!(made.warnings.len(), causes.len());
    made.warnings.iter().zip(causes).for_each(|(warning, cause)| assert!(warning.message.contains(cause), "{warning}"));
}

#[test]
fn a_map_that_cannot_be_used_is_told_why() {
    let small = |body: &str| tmx(FLAT, [2, 1], body);
    let infinite = |chunks: &str| tmx(&format!("{FLAT} infinite=\"1\""), [1, 1], &csv(chunks));
    let chunk = |at: i32| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let mut refused = vec![
        (tmx(r#"orientation="isometric""#, [1, 1], &csv("1")), "a.map:2: This map is isometric"),
        (tmx(r#"orientation="staggered" staggeraxis="y""#, [1, 1], &csv("1")), "is isometric"),
        (tmx(r#"orientation="hexagonal" staggeraxis="z""#, [1, 1], &csv("1")), "`staggeraxis` must be"),
        (small(&csv("1,2,3")), "a.map:6: Layer `Ground`: The data has 3 tiles, where 2x1 needs 2."),
        (small(&csv("1,-2")), "`-2` is no tile id"),
        (small(&csv("0,0")), "has no places"),
        (small(""), "has no places"),
        (small("<layer/>"), "has no data"),
        (small(&base64("!!!", "")), "not valid base64"),
        (small(&base64("AAAA", "lzma")), "must be gzip, zlib or zstd"),
        (small("</layer>"), "a.map:6: This is not valid XML"),
        (small(&"<group>".repeat(100_000)), "more than 64 deep"),
        (tmx(FLAT, [u32::MAX; 2], &csv("1")), "too large"),
        (infinite(&(chunk(i32::MIN) + &chunk(i32::MAX))), "too large"),
        ("{\n\"width\": 3,".to_owned(), "a.map:2: This is not valid JSON: the file is cut short."),
        (r#"{"orientation": "orthogonal", "width": -1}"#.to_owned(), "`width` must be a whole number"),
    ];
    for compression in ["gzip", "zlib", "zstd"] {
        refused.push((
            small(&base64(&packed(&[1; 100_000], compression), compression)),
            "unpacks to more than the 2 tiles",
        ));
        refused.push((small(&base64(&packed(&[1, 2], ""), compression)), "data is damaged"));
    }
    for (map, cause) in refused {
        assert!(refusal(&map).contains(cause), "{cause}: {}", refusal(&map));
    }
}

#[test]
fn no_cut_or_changed_byte_makes_a_panic() {
    let layers = ["zlib", "zstd"].map(|compression| base64(&packed(&[1, 2, 3, 4], compression), compression));
    let map = tmx(FLAT, [2, 2], &layers.concat());
    for at in (0..map.len()).step_by(2) {
        for damaged in [map[..at].to_owned(), format!("{}9{}", &map[..at], &map[at + 1..])] {
            drop(imported(&damaged, "medokh", None));
        }
    }
}
