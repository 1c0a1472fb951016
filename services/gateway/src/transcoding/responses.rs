//! From a response's encoded pieces to one JSON object.

use std::collections::BTreeMap;
use std::fmt::Display;

use bytes::Bytes;
use daymarch_api::Failure;
use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor, ReflectMessage, Value};
use tonic::Status;

/// The pieces of a response so far, merged as protobuf merges them, except that a file's parts are joined.
///
/// Lists become text piece by piece, since a world of dynamic messages is many times that size.
pub struct Merged {
    /// By a field's JSON name: its items, with commas between.
    lists: BTreeMap<String, String>,
    /// By the number of a `bytes` field.
    files: BTreeMap<u32, Vec<u8>>,
    rest: DynamicMessage,
}

impl Merged {
    pub fn new(kind: MessageDescriptor) -> Self {
        Self { lists: BTreeMap::new(), files: BTreeMap::new(), rest: DynamicMessage::new(kind) }
    }

    pub fn with(mut self, piece: Bytes) -> Result<Self, Status> {
        self.rest.merge(piece).map_err(fault)?;
        for field in self.rest.descriptor().fields() {
            let is_list = field.is_list() && field.kind().as_message().is_some();
            let is_file = !field.is_list() && field.kind() == prost_reflect::Kind::Bytes;
            match (is_list || is_file).then(|| self.rest.take_field(&field)).flatten() {
                Some(Value::List(items)) => self.extend(field.json_name(), &items)?,
                Some(Value::Bytes(part)) => self.files.entry(field.number()).or_default().extend(part),
                _ => {}
            }
        }
        Ok(self)
    }

    fn extend(&mut self, name: &str, items: &[Value]) -> Result<(), Status> {
        let list = self.lists.entry(name.to_owned()).or_default();
        for item in items.iter().filter_map(Value::as_message) {
            if !list.is_empty() {
                list.push(',');
            }
            list.push_str(&sorted(item)?.to_string());
        }
        Ok(())
    }

    pub fn into_text(self) -> Result<String, Status> {
        let Self { lists, files, mut rest } = self;
        for (number, file) in files {
            rest.set_field_by_number(number, Value::Bytes(file.into()));
        }
        let mut fields: BTreeMap<_, _> = lists.into_iter().map(|(name, items)| (name, format!("[{items}]"))).collect();
        if let serde_json::Value::Object(rest) = sorted(&rest)? {
            fields.extend(rest.into_iter().map(|(name, value)| (name, value.to_string())));
        }
        let fields: Vec<_> = fields.into_iter().map(|(name, value)| format!(r#""{name}":{value}"#)).collect();
        Ok(format!("{{{}}}", fields.join(",")))
    }
}

/// A dynamic message's maps are unordered, and equal answers must be equal bytes.
fn sorted(message: &DynamicMessage) -> Result<serde_json::Value, Status> {
    let mut json = serde_json::to_value(message).map_err(fault)?;
    json.sort_all_objects();
    Ok(json)
}

fn fault(error: impl Display) -> Status {
    Failure::Internal.because(format_args!("The answer cannot be put into JSON: {error}"))
}

#[cfg(test)]
mod tests {
    use daymarch_api::pieces::split;
    use daymarch_api::v1::{GetViewResponse, Unit, UploadRequest};
    use prost_reflect::DescriptorPool;

    use super::*;

    fn joined<M: Message>(name: &str, pieces: &[M]) -> String {
        let kind = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap().get_message_by_name(name).unwrap();
        let whole = pieces.iter().try_fold(Merged::new(kind), |whole, piece| whole.with(piece.encode_to_vec().into()));
        whole.unwrap().into_text().unwrap()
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
