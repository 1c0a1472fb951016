//! What is wrong with the sheets, and what is passed over.

use std::cell::RefCell;

use crate::limits::DEFECTS;
use crate::position::Origin;
use crate::{Defect, Defects};

#[derive(Default)]
pub(super) struct Remarks {
    defects: RefCell<Vec<Defect>>,
    warnings: RefCell<Vec<Defect>>,
}

impl Remarks {
    pub fn defect(&self, origin: &Origin, message: impl Into<String>) {
        self.refuse([origin.remark(message)]);
    }

    /// Notes a defect, for a reader that then has nothing to give.
    pub fn fail<T>(&self, origin: &Origin, message: impl Into<String>) -> Option<T> {
        self.defect(origin, message);
        None
    }

    pub fn refuse(&self, defects: impl IntoIterator<Item = Defect>) {
        add(&self.defects, defects);
    }

    pub fn warn(&self, origin: &Origin, message: impl Into<String>) {
        self.warn_of([origin.remark(message)]);
    }

    pub fn warn_of(&self, warnings: impl IntoIterator<Item = Defect>) {
        add(&self.warnings, warnings);
    }

    pub fn has_defects(&self) -> bool {
        !self.defects.borrow().is_empty()
    }

    /// Whether no more defects will be listed, so that a costly one need not be worded.
    pub fn is_full(&self) -> bool {
        self.defects.borrow().len() > DEFECTS
    }

    /// The defects so far, with those that leave nothing to go on with.
    pub fn give_up(&self, fatal: Defects) -> Defects {
        self.refuse(fatal.0);
        sorted(&self.defects)
    }

    /// The warnings, unless there is a defect.
    pub fn finish(&self) -> Result<Vec<Defect>, Defects> {
        if self.has_defects() { Err(sorted(&self.defects)) } else { Ok(sorted(&self.warnings).0) }
    }
}

fn sorted(list: &RefCell<Vec<Defect>>) -> Defects {
    let mut list = list.take();
    list.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    let mut list = Defects::abridged(list);
    list.0.dedup();
    list
}

fn add(list: &RefCell<Vec<Defect>>, more: impl IntoIterator<Item = Defect>) {
    let mut list = list.borrow_mut();
    let room = (DEFECTS + 1).saturating_sub(list.len());
    list.extend(more.into_iter().take(room));
}
