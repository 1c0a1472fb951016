//! All that a mechanic is written with: the layers below it.

pub(super) use std::sync::Arc;

pub(super) use crate::model::*;
pub(super) use crate::play::*;
pub(super) use crate::state::*;
