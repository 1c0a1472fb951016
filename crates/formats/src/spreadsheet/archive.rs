//! What a zipped workbook would come to, measured before `calamine` makes room for it.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::ensure;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::limits::{SHEET_CELLS, WORKBOOK_BYTES};

pub(super) enum Format {
    Excel,
    OpenDocument,
}

pub(super) fn measure(data: &[u8]) -> anyhow::Result<Format> {
    let mut archive = ZipArchive::new(Cursor::new(data))?;
    // The sizes that an archive declares need not be true.
    let mut unpacked = 0;
    for index in 0..archive.len() {
        unpacked += io::copy(&mut archive.by_index(index)?.take(WORKBOOK_BYTES + 1 - unpacked), &mut io::sink())?;
        check(0, unpacked)?;
    }
    let Some(content) = archive.index_for_name("content.xml") else { return Ok(Format::Excel) };
    measure_repeats(BufReader::new(archive.by_index(content)?))?;
    Ok(Format::OpenDocument)
}

pub(super) fn check(cells: u64, bytes: u64) -> anyhow::Result<()> {
    ensure!(cells <= SHEET_CELLS as u64, "its sheets may span {SHEET_CELLS} cells at most");
    ensure!(bytes <= WORKBOOK_BYTES, "it may unpack to {} MiB at most", WORKBOOK_BYTES >> 20);
    Ok(())
}

/// OpenDocument says in a few bytes that a cell or a row comes a million times. Every sheet ends with empty ones of that
/// kind, so only what lies before a filled cell counts.
fn measure_repeats(content: impl BufRead) -> anyhow::Result<()> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut rows, mut row_repeats, mut columns, mut width) = (0_u64, 0, 0, 0);
    let (mut earlier_cells, mut cells, mut copies, mut bytes) = (0, 0_u64, 0_u64, 0_u64);
    loop {
        buffer.clear();
        let mut spaces = 0;
        match reader.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => (earlier_cells, rows, width) = (cells, 0, 0),
                "table:table-row" => {
                    (row_repeats, columns, copies) = (count(&tag, "table:number-rows-repeated")?, 0, 0);
                    rows += row_repeats;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&tag, "table:number-columns-repeated")?;
                    let mut keys = tag.attributes().flatten().map(|attribute| attribute.key.0);
                    (columns, copies) = (columns + repeats, 0);
                    if keys.any(|key| key.starts_with("office:") || key == "table:formula") {
                        (width, copies) = (columns.max(width), repeats * row_repeats);
                        cells = rows.saturating_mul(width).saturating_add(earlier_cells);
                    }
                }
                "text:s" => spaces = count(&tag, "text:c")?,
                _ => {}
            },
            _ => {}
        }
        bytes = bytes.saturating_add(copies.saturating_mul(buffer.len() as u64 + spaces));
        check(cells, bytes)?;
    }
}

fn count(tag: &BytesStart<'_>, key: &str) -> anyhow::Result<u64> {
    Ok(tag.try_get_attribute(key)?.map_or(Ok(1), |attribute| attribute.value.parse::<u32>())?.into())
}
