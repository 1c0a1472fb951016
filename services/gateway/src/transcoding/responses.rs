//! From a response's encoded pieces straight to one JSON object, with no message in memory between them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Context;
use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use bytes::Bytes;
use daymarch_api::Failure;
use prost::Message;
use prost::encoding::WireType;
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor};
use serde_json::to_writer;
use tonic::Status;

use super::layouts::{Field, LayoutId, Layouts, Shape};
use super::wire::Raw;

/// Writes one type of message.
#[derive(Clone)]
pub struct JsonWriter {
    layouts: Arc<Layouts>,
    layout: LayoutId,
}

impl JsonWriter {
    pub fn new(layouts: &Arc<Layouts>, kind: &MessageDescriptor) -> anyhow::Result<Self> {
        let layout = layouts.find(kind).with_context(|| format!("{} is no object in JSON", kind.full_name()))?;
        Ok(Self { layouts: layouts.clone(), layout })
    }

    /// The pieces are merged as protobuf merges them, except that a file's parts are joined. They must not set different
    /// fields of one `oneof`, and no service's do.
    pub fn write(&self, pieces: &[Bytes]) -> Result<String, Status> {
        let (size, mut found) = (pieces.iter().map(Bytes::len).sum::<usize>(), Vec::with_capacity(128));
        found.extend(pieces.iter().map(|piece| (0, Raw::Bytes(piece))));
        let mut writing = Writing { layouts: &self.layouts, found, text: Vec::with_capacity(3 * size + 64) };
        let text = writing.message(self.layout, 0..pieces.len()).and_then(|()| utf8(String::from_utf8(writing.text)));
        text.map_err(|error| Failure::Internal.because(format_args!("The answer cannot be put into JSON: {error}")))
    }
}

struct Writing<'m> {
    layouts: &'m Layouts,
    /// A stack of the values of the messages that are being written, each with its field's position.
    found: Vec<(usize, Raw<'m>)>,
    text: Vec<u8>,
}

/// Some values of one field, in [`Writing::found`].
type Values = Range<usize>;

impl Writing<'_> {
    fn message(&mut self, layout: LayoutId, parts: Values) -> io::Result<()> {
        let (layouts, start) = (self.layouts, self.found.len());
        let layout = &layouts[layout];
        for part in parts {
            let mut rest = self.found[part].1.bytes();
            while !rest.is_empty() {
                let (number, raw) = Raw::take_field(&mut rest)?;
                self.found.extend(layout.positions.get(number as usize).copied().flatten().map(|at| (at, raw)));
            }
        }
        self.found[start..].sort_by_key(|(position, _)| *position);

        self.text.push(b'{');
        let mut next = start;
        while let Some(&(position, _)) = self.found.get(next) {
            let count = self.found[next..].iter().take_while(|(other, _)| *other == position).count();
            self.field(&layout.fields[position], next..next + count)?;
            next += count;
        }
        self.close(b'}');
        self.found.truncate(start);
        Ok(())
    }

    /// Each member and item is written with a comma after it.
    fn close(&mut self, bracket: u8) {
        self.text.pop_if(|last| *last == b',');
        self.text.push(bracket);
    }

    fn field(&mut self, field: &Field, values: Values) -> io::Result<()> {
        if field.shape == Shape::Plain && self.found[values.end - 1].1.is_default() && values.len() == 1 {
            return Ok(());
        }
        self.text.extend_from_slice(field.label.as_bytes());
        match (field.shape, field.layout) {
            (Shape::Map, Some(entry)) => self.map(entry, values)?,
            (Shape::List, _) => self.list(field, values)?,
            _ => self.value(field, values)?,
        }
        self.text.push(b',');
        Ok(())
    }

    fn list(&mut self, field: &Field, values: Values) -> io::Result<()> {
        self.text.push(b'[');
        let wire = field.kind.wire_type();
        for at in values {
            match self.found[at].1 {
                Raw::Bytes(mut packed) if wire != WireType::LengthDelimited => {
                    while !packed.is_empty() {
                        scalar(&mut self.text, &field.kind, Raw::take(wire, &mut packed)?)?;
                        self.text.push(b',');
                    }
                }
                _ => self.value(field, at..at + 1).map(|()| self.text.push(b','))?,
            }
        }
        self.close(b']');
        Ok(())
    }

    fn map(&mut self, entry: LayoutId, values: Values) -> io::Result<()> {
        let (layouts, mut entries) = (self.layouts, BTreeMap::new());
        for at in values {
            let (mut rest, mut key, mut value) = (self.found[at].1.bytes(), &[][..], Raw::Number(0));
            while !rest.is_empty() {
                match Raw::take_field(&mut rest)? {
                    (1, raw) => key = raw.bytes(),
                    (_, raw) => value = raw,
                }
            }
            entries.insert(key, value);
        }
        self.text.push(b'{');
        for (key, value) in entries {
            scalar(&mut self.text, &Kind::String, Raw::Bytes(key))?;
            self.text.push(b':');
            let at = self.found.len();
            self.found.push((0, value));
            self.value(&layouts[entry].fields[1], at..at + 1)?;
            self.found.truncate(at);
            self.text.push(b',');
        }
        self.close(b'}');
        Ok(())
    }

    /// The one value that these merge into.
    fn value(&mut self, field: &Field, values: Values) -> io::Result<()> {
        if let Some(layout) = field.layout {
            return self.message(layout, values);
        }
        let mut parts = self.found[values.clone()].iter().map(|(_, raw)| raw.bytes());
        match &field.kind {
            Kind::Message(well_known) => {
                let mut message = DynamicMessage::new(well_known.clone());
                parts.try_for_each(|part| message.merge(part))?;
                Ok(to_writer(&mut self.text, &message)?)
            }
            Kind::Bytes => {
                self.text.push(b'"');
                let mut encoder = EncoderWriter::new(&mut self.text, &BASE64_STANDARD);
                parts.try_for_each(|part| encoder.write_all(part))?;
                encoder.finish()?.write_all(b"\"")
            }
            kind => scalar(&mut self.text, kind, self.found[values.end - 1].1),
        }
    }
}

fn scalar(text: &mut Vec<u8>, kind: &Kind, raw: Raw<'_>) -> io::Result<()> {
    let number = raw.number();
    let zigzag = (number >> 1) as i64 ^ -((number & 1) as i64);
    match kind {
        Kind::Bool => to_writer(text, &(number != 0))?,
        Kind::Uint32 | Kind::Fixed32 => to_writer(text, &(number as u32))?,
        Kind::Int32 | Kind::Sfixed32 => to_writer(text, &(number as i32))?,
        Kind::Sint32 => to_writer(text, &zigzag)?,
        Kind::Uint64 | Kind::Fixed64 => write!(text, r#""{number}""#)?,
        Kind::Int64 | Kind::Sfixed64 => write!(text, r#""{}""#, number as i64)?,
        Kind::Sint64 => write!(text, r#""{zigzag}""#)?,
        Kind::Float => real(text, f32::from_bits(number as u32).into())?,
        Kind::Double => real(text, f64::from_bits(number))?,
        Kind::Enum(words) => match words.get_value(number as i32) {
            Some(word) => to_writer(text, word.name())?,
            None => to_writer(text, &(number as i32))?,
        },
        Kind::String => to_writer(text, utf8(str::from_utf8(raw.bytes()))?)?,
        Kind::Bytes | Kind::Message(_) => return Err(io::ErrorKind::InvalidInput.into()),
    }
    Ok(())
}

fn real(text: &mut Vec<u8>, number: f64) -> serde_json::Result<()> {
    match number {
        f64::INFINITY => to_writer(text, "Infinity"),
        f64::NEG_INFINITY => to_writer(text, "-Infinity"),
        _ if number.is_nan() => to_writer(text, "NaN"),
        _ => to_writer(text, &number),
    }
}

fn utf8<T>(checked: Result<T, impl std::error::Error + Send + Sync + 'static>) -> io::Result<T> {
    checked.map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use daymarch_api::pieces::split;
    use daymarch_api::v1::{GetViewResponse, Unit, UploadRequest};
    use prost_reflect::{DescriptorPool, MapKey, Value};

    use super::*;

    fn descriptors() -> (DescriptorPool, Arc<Layouts>) {
        let pool = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap();
        let layouts = Layouts::of(&pool).unwrap();
        (pool, layouts.into())
    }

    fn joined<M: Message>(name: &str, pieces: &[M]) -> String {
        let ((pool, layouts), pieces) = (descriptors(), pieces.iter().map(|piece| piece.encode_to_vec().into()));
        let writer = JsonWriter::new(&layouts, &pool.get_message_by_name(name).unwrap()).unwrap();
        writer.write(&Vec::from_iter(pieces)).unwrap()
    }

    /// A message with every field set, down to some depth. Each `round` has other values, and the first the defaults.
    fn filled(kind: &MessageDescriptor, round: usize, depth: usize) -> DynamicMessage {
        let mut message = DynamicMessage::new(kind.clone());
        for field in kind.fields().filter(|field| depth > 0 || field.kind().as_message().is_none()) {
            let value = match field.kind() {
                Kind::Message(entry) if field.is_map() => {
                    let value = |round| sample(&entry.map_entry_value_field().kind(), round, depth);
                    let keys = ["b", "", "\"a", "B"].map(|key| MapKey::String(key.into()));
                    Value::Map(keys.into_iter().zip((round..).map(value)).collect())
                }
                kind if field.is_list() => {
                    Value::List((0..round.min(2)).map(|at| sample(&kind, round * at, depth)).collect())
                }
                kind => sample(&kind, round, depth),
            };
            message.set_field(&field, value);
        }
        message
    }

    fn sample(kind: &Kind, round: usize, depth: usize) -> Value {
        let (round, whole) = (round % 5, [0, 1, -1, i64::MAX, i32::MIN.into()][round % 5]);
        match kind {
            Kind::Message(inner) if inner.package_name() == "google.protobuf" => {
                Value::Message(filled(inner, round.min(1), 0))
            }
            Kind::Message(inner) => Value::Message(filled(inner, round, depth - 1)),
            Kind::String => Value::String(["", "a,", "\"\\\n\u{1}", "Żółć ⚔", "}"][round].into()),
            Kind::Bytes => Value::Bytes(vec![0xFB; round].into()),
            Kind::Bool => Value::Bool(round > 0),
            Kind::Double => Value::F64([0.0, 1.0, -1e-7, f64::INFINITY, f64::NAN][round]),
            Kind::Float => Value::F32(round as f32 / 2.0),
            Kind::Enum(_) => Value::EnumNumber(whole as i32),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(whole as i32),
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(whole),
            Kind::Uint32 | Kind::Fixed32 => Value::U32(whole as u32),
            Kind::Uint64 | Kind::Fixed64 => Value::U64(whole as u64),
        }
    }

    #[test]
    fn every_public_message_is_written_as_prost_reflect_writes_it_but_sorted() {
        let (pool, layouts) = descriptors();
        for kind in pool.all_messages().filter(|kind| kind.package_name() == "daymarch.v1") {
            for message in (0..5).map(|round| filled(&kind, round, 2)) {
                let mut expected = serde_json::to_value(&message).unwrap();
                expected.sort_all_objects();
                let written = JsonWriter::new(&layouts, &kind).unwrap().write(&[message.encode_to_vec().into()]);
                assert_eq!(written.unwrap(), expected.to_string(), "{}", kind.name());
            }
        }
    }

    #[test]
    fn pieces_come_out_as_the_whole_would() {
        let troops = BTreeMap::from(["a", "b", "c", "d"].map(|kind| (kind.to_owned(), 1)));
        let unit =
            |id: u32| Unit { id: id.to_string(), name: "\"".repeat(999), troops: troops.clone(), ..Unit::default() };
        let whole = GetViewResponse { turn: 7, units: (0..2500).map(unit).collect(), ..Default::default() };
        let pieces = split(whole.clone());
        assert_eq!(pieces.len(), 3);

        let text = joined("daymarch.v1.GetViewResponse", &pieces);
        assert_eq!(serde_json::from_str::<GetViewResponse>(&text).unwrap(), whole);
        assert_eq!(text.matches(r#"{"a":1,"b":1,"c":1,"d":1}"#).count(), 2500);
    }

    #[test]
    fn the_parts_of_a_file_are_joined() {
        let parts = [b"Ma".as_slice(), b"n"].map(|data| UploadRequest { data: data.into(), ..Default::default() });
        assert_eq!(joined("daymarch.v1.UploadRequest", &parts), r#"{"data":"TWFu"}"#);
    }
}
