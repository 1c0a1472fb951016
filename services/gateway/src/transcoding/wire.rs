//! Protobuf's encoding, read without knowing a message's type.

use std::io;

use prost::encoding::{WireType, decode_key, decode_varint};

/// What is encoded of one value.
#[derive(Clone, Copy)]
pub enum Raw<'m> {
    Number(u64),
    Bytes(&'m [u8]),
}

impl<'m> Raw<'m> {
    /// Takes a field's number and value from the front of a message.
    pub fn take_field(rest: &mut &'m [u8]) -> io::Result<(u32, Self)> {
        let (number, wire) = decode_key(rest)?;
        Ok((number, Self::take(wire, rest)?))
    }

    pub fn take(wire: WireType, rest: &mut &'m [u8]) -> io::Result<Self> {
        let raw = match wire {
            WireType::Varint => Some(Self::Number(decode_varint(rest)?)),
            WireType::ThirtyTwoBit => fixed(rest).map(|bytes| Self::Number(u32::from_le_bytes(bytes).into())),
            WireType::SixtyFourBit => fixed(rest).map(|bytes| Self::Number(u64::from_le_bytes(bytes))),
            WireType::LengthDelimited => {
                let length = decode_varint(rest)? as usize;
                rest.split_off(..length).map(Self::Bytes)
            }
            WireType::StartGroup | WireType::EndGroup => None,
        };
        raw.ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    /// This and [`bytes`](Self::bytes) give the default of a value that is of the other sort.
    pub fn number(self) -> u64 {
        if let Self::Number(number) = self { number } else { 0 }
    }

    pub fn bytes(self) -> &'m [u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &[] }
    }

    pub fn is_default(self) -> bool {
        self.number() == 0 && self.bytes().is_empty()
    }
}

fn fixed<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}
