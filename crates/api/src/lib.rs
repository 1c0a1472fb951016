//! Protobuf messages, and conversions to and from the engine's types.
