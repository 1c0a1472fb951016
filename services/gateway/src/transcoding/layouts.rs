//! What writing JSON needs of the descriptors, looked up once.

use std::collections::HashMap;
use std::ops::Index;

use anyhow::ensure;
use prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};

/// One for each type of message.
pub struct Layouts {
    all: Vec<Layout>,
    by_name: HashMap<String, LayoutId>,
}

#[derive(Clone, Copy)]
pub struct LayoutId(usize);

pub struct Layout {
    /// By JSON name, so that equal answers are equal bytes. In a map's entry the key is thus the first.
    pub fields: Vec<Field>,
    /// By a field's number, its position in `fields`.
    pub positions: Vec<Option<usize>>,
}

pub struct Field {
    /// As in `"name":`.
    pub label: String,
    pub shape: Shape,
    pub kind: Kind,
    /// Of a message, unless its type is one of those that have a JSON form of their own, such as `Timestamp`.
    pub layout: Option<LayoutId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One value, which is left out if it is the default.
    Plain,
    /// One value, which is written if it is there.
    Optional,
    List,
    Map,
}

impl Layouts {
    pub fn of(descriptors: &DescriptorPool) -> anyhow::Result<Self> {
        let kinds = || descriptors.all_messages().filter(|kind| kind.package_name() != "google.protobuf");
        let by_name = kinds().enumerate().map(|(at, kind)| (kind.full_name().into(), LayoutId(at))).collect();
        let all = kinds().map(|kind| Layout::of(&kind, &by_name)).collect::<Result<_, _>>()?;
        Ok(Self { all, by_name })
    }

    pub fn find(&self, kind: &MessageDescriptor) -> Option<LayoutId> {
        self.by_name.get(kind.full_name()).copied()
    }
}

impl Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, LayoutId(at): LayoutId) -> &Layout {
        &self.all[at]
    }
}

impl Layout {
    fn of(kind: &MessageDescriptor, by_name: &HashMap<String, LayoutId>) -> anyhow::Result<Self> {
        let has_other_keys = kind.is_map_entry() && kind.map_entry_key_field().kind() != Kind::String;
        ensure!(!has_other_keys, "the keys of {} must be strings", kind.full_name());
        let mut fields: Vec<_> = kind.fields().collect();
        fields.sort_by(|a, b| a.json_name().cmp(b.json_name()));
        let numbers = 0..=fields.iter().map(FieldDescriptor::number).max().unwrap_or(0);
        Ok(Self {
            positions: numbers.map(|number| fields.iter().position(|field| field.number() == number)).collect(),
            fields: fields.iter().map(|field| Field::of(field, by_name)).collect(),
        })
    }
}

impl Field {
    fn of(field: &FieldDescriptor, by_name: &HashMap<String, LayoutId>) -> Self {
        let shape = match field {
            _ if field.is_map() => Shape::Map,
            _ if field.is_list() => Shape::List,
            _ if field.supports_presence() => Shape::Optional,
            _ => Shape::Plain,
        };
        let kind = field.kind();
        let layout = kind.as_message().and_then(|inner| by_name.get(inner.full_name()).copied());
        Self { label: format!(r#""{}":"#, field.json_name()), shape, kind, layout }
    }
}
