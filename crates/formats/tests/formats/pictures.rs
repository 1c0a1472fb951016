//! A map's own picture, and its territories' outlines.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use daymarch_engine::{FactionId, Lens};
use daymarch_formats::picture::Picture;
use daymarch_formats::{Scenario, render};
use daymarch_test_support::playing::{scenario, world};

use crate::under_way::UNDER_WAY;

const PNG: &[u8] = include_bytes!("../../../../tests/system/scenarios/under-way/map.png");

/// The picture, with a header that claims another size.
fn claiming(width: u32, height: u32) -> Vec<u8> {
    [&PNG[..16], &width.to_be_bytes(), &height.to_be_bytes(), &PNG[24..]].concat()
}

#[test]
fn three_formats_are_known_by_their_content_and_a_photograph_is_turned_upright() {
    let files: [(&[u8], _, _); 4] = [
        (PNG, "image/png", [880, 550]),
        (include_bytes!("../pictures/wide.webp"), "image/webp", [30, 20]),
        (include_bytes!("../pictures/wide.jpg"), "image/jpeg", [30, 20]),
        (include_bytes!("../pictures/turned.jpg"), "image/jpeg", [20, 30]),
    ];
    for (file, media_type, size) in files {
        let picture = Picture::read(file).unwrap();
        assert_eq!((picture.media_type(), picture.size()), (media_type, size));
        assert!((0..12).all(|length| Picture::read(&file[..length]).is_err()));
    }
}

#[test]
fn another_format_and_a_picture_past_a_limit_are_refused() {
    let refusal = |file: &[u8]| Picture::read(file).unwrap_err();
    assert!(refusal(b"<svg xmlns='http://www.w3.org/2000/svg'/>").contains("PNG, JPEG or WebP"));
    assert!(refusal(&claiming(0, 5)).contains("damaged"));
    assert!(Picture::read(&claiming(16_000, 2500)).is_ok());
    for (width, height) in [(16_000, 2501), (16_001, 1), (u32::MAX, u32::MAX)] {
        assert!(refusal(&claiming(width, height)).contains("40 million at most, and 16000 along a side"));
    }
    let mut padded = PNG.to_vec();
    padded.resize(8 << 20, 0);
    assert!(Picture::read(&padded).is_ok());
    padded.push(0);
    assert!(refusal(&padded).contains("8 MiB at most"));
}

#[test]
fn a_file_finds_its_picture_beside_it_and_other_text_reads_none() {
    let folder = tempfile::tempdir().unwrap();
    let open = |text: &str| {
        std::fs::write(folder.path().join("club.toml"), text).unwrap();
        Scenario::open(&folder.path().join("club.toml"))
    };
    assert!(open(UNDER_WAY).err().unwrap().to_string().contains("map.png cannot be read"));
    std::fs::write(folder.path().join("map.png"), PNG).unwrap();
    let Scenario { backdrop, warnings, .. } = open(UNDER_WAY).unwrap();
    assert!(warnings.is_empty() && backdrop.is_some_and(|own| own.for_all && own.picture.unwrap().data() == PNG));

    let Scenario { backdrop, warnings, .. } =
        open(&UNDER_WAY.replace("known = true", "").replace("820", "881")).unwrap();
    assert!(!backdrop.unwrap().for_all && warnings[0].message.contains("only the game master gets it"));
    assert!(warnings[1].message.contains("no `position` on it for 1 place, such as `kent`"));
    assert!(open(&UNDER_WAY.replace("known = true", "picture_for_all = true")).unwrap().backdrop.unwrap().for_all);

    let sent = UNDER_WAY.replace("map.png", folder.path().join("map.png").to_str().unwrap());
    assert!(scenario(&sent).unwrap().backdrop.unwrap().picture.is_none());
}

#[test]
fn a_territory_is_drawn_at_its_pixel_of_the_picture() {
    let svg = render::svg(Lens::truth(&world(UNDER_WAY)), Some(&Picture::read(PNG).unwrap()));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let image = document.descendants().find(|node| node.has_tag_name("image")).unwrap();
    let data = image.attribute("href").unwrap().strip_prefix("data:image/png;base64,").unwrap();
    assert_eq!(STANDARD.decode(data.replace(' ', "")).unwrap(), PNG);

    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| image.attribute(key).unwrap().parse::<f64>().unwrap());
    let label = document.descendants().find(|node| node.is_element() && node.text() == Some("Ghent")).unwrap();
    let at = label.parent().unwrap().attribute("transform").unwrap().trim_matches(|c: char| !c.is_ascii_digit());
    let at: Vec<f64> = at.split(' ').map(|figure| figure.parse().unwrap()).collect();
    let pixel = [(at[0] - x) / width * 880.0, (at[1] - y) / height * 550.0];
    assert!((pixel[0] - 600.0).abs() < 2.0 && (pixel[1] - 380.0).abs() < 2.0, "{pixel:?}");
    assert!(svg.find(r##"href="#picture""##) < svg.find(r##"href="#land""##));
}

#[test]
fn only_the_outlines_of_known_places_are_drawn() {
    let outlined = |text: &str, kent: &str| {
        let text = text.replace("position = [60, 160]", "position = [60, 160], outline = '0,0 120,0 120,200'");
        text.replace("position = [820, 160]", &format!("position = [820, 160], outline = [{kent}]"))
    };
    let dark =
        world(&outlined(&UNDER_WAY.replace("known = true", ""), "'800,100 880,100 880,200', '700,0 720,0 720,9'"));
    let count = |lens| render::svg(lens, None).matches(r#"class="outline""#).count();
    assert_eq!([Lens::truth(&dark), Lens::of(&dark, FactionId(0))].map(count), [2, 1]);

    let defects = |kent: &str| scenario(&outlined(UNDER_WAY, kent)).err().unwrap().to_string();
    assert!(defects("'1,1 2,2'").contains("three or more corners") && defects("'1,1 2,2 x'").contains("corners"));
    assert!(defects(&format!("'{}'", "1,1 ".repeat(249_998))).contains("250000 corners in all"));
}
