//! How much memory a request will take once it is decoded. Two bytes on the wire can be a whole order.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost_reflect::{Kind, MessageDescriptor};

/// How deep JSON may be nested. The limit is serde_json's.
pub const JSON_NESTING: usize = 127;
/// A message in a list, such as an `Order`, with the room that the list keeps for growing.
const LISTED_MESSAGE: usize = 384;
const FIELD: usize = 48;
/// An object of JSON is a tree of fields, whose smallest node is this large.
const OBJECT: usize = 1 << 10;
const VALUE: usize = 128;

/// What a service's decoding adds to a message's own bytes. Whatever is malformed is the service's to refuse.
pub fn of_message(kind: &MessageDescriptor, mut rest: &[u8]) -> usize {
    let mut next_field = || {
        let (number, wire) = decode_key(&mut rest).ok()?;
        let mut value = rest;
        skip_field(wire, number, &mut rest, DecodeContext::default()).ok()?;
        value = &value[..value.len() - rest.len()];
        let Some(field) = kind.get_field(number) else { return Some(0) };
        Some(match field.kind() {
            Kind::Message(inner) if wire == WireType::LengthDelimited => {
                decode_varint(&mut value).ok()?;
                usize::from(field.is_list()) * LISTED_MESSAGE + of_message(&inner, value)
            }
            Kind::String | Kind::Bytes => FIELD,
            _ => value.len() * size_of::<u64>(),
        })
    };
    std::iter::from_fn(&mut next_field).sum()
}

/// What the gateway's own reading of JSON adds to its bytes. That ends where the JSON is nested too deep.
pub fn of_json(body: &[u8]) -> usize {
    let (mut in_text, mut is_escaped, mut depth, mut cost) = (false, false, 0usize, 0);
    for byte in body {
        let was_escaped = std::mem::take(&mut is_escaped);
        match byte {
            _ if was_escaped => {}
            b'"' => in_text = !in_text,
            _ if in_text => is_escaped = *byte == b'\\',
            b'{' | b'[' if depth > JSON_NESTING => break,
            b'{' => (depth, cost) = (depth + 1, cost + OBJECT),
            b'[' => (depth, cost) = (depth + 1, cost + VALUE),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => cost += VALUE,
            _ => {}
        }
    }
    cost
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::{Order, SubmitOrdersRequest};
    use prost::Message;
    use prost_reflect::DescriptorPool;

    use super::*;

    #[test]
    fn a_list_of_empty_orders_is_charged_at_least_what_it_takes() {
        let pool = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap();
        let kind = pool.get_message_by_name("daymarch.v1.SubmitOrdersRequest").unwrap();
        let encoded =
            SubmitOrdersRequest { orders: vec![Order::default(); 1025], ..Default::default() }.encode_to_vec();
        let decoded = SubmitOrdersRequest::decode(encoded.as_slice()).unwrap();
        assert!(of_message(&kind, &encoded) >= decoded.orders.capacity() * size_of::<Order>());
    }

    #[test]
    fn what_is_within_a_text_of_json_costs_nothing_more() {
        assert_eq!(of_json(br#"{"a": "{,[\",\\", "b": [{}]}"#), 2 * OBJECT + 2 * VALUE);
    }
}
