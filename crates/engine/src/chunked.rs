//! A copy-on-write array, so that a draft shares with the published world all that it leaves alone.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const CHUNK: usize = 512;

/// Cloning takes constant time; a write copies at most one chunk and the list of chunks.
#[derive(Clone, Debug)]
pub(crate) struct Chunked<T> {
    chunks: Arc<Vec<Arc<Vec<T>>>>,
    len: usize,
}

impl<T: Clone> Chunked<T> {
    /// All chunks start as one shared allocation, so untouched parts of a large map cost nothing.
    pub fn filled(value: T, len: usize) -> Self {
        let shared = Arc::new(vec![value.clone(); CHUNK]);
        let mut chunks = vec![shared; len / CHUNK];
        chunks.push(Arc::new(vec![value; len % CHUNK]));
        Self { chunks: Arc::new(chunks), len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, value: T) {
        let chunks = Arc::make_mut(&mut self.chunks);
        if chunks.len() == self.len / CHUNK {
            chunks.push(Arc::default());
        }
        Arc::make_mut(&mut chunks[self.len / CHUNK]).push(value);
        self.len += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The indexes of the items that `earlier` lacks, or has others for. Shared chunks are not read.
    pub fn changed_since(&self, earlier: &Self) -> impl Iterator<Item = usize>
    where
        T: PartialEq,
    {
        let chunks = if Arc::ptr_eq(&self.chunks, &earlier.chunks) { &[][..] } else { &self.chunks[..] };
        let is_shared = |number: usize| earlier.chunks.get(number).is_some_and(|old| Arc::ptr_eq(old, &chunks[number]));
        let written = (0..chunks.len()).filter(move |number| !is_shared(*number));
        let indexes = written.flat_map(|number| number * CHUNK..number * CHUNK + chunks[number].len());
        indexes.filter(|index| *index >= earlier.len || self[*index] != earlier[*index])
    }
}

impl<T: Clone> FromIterator<T> for Chunked<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut array = Self { chunks: Arc::default(), len: 0 };
        values.into_iter().for_each(|value| array.push(value));
        array
    }
}

impl<T> Index<usize> for Chunked<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for Chunked<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index / CHUNK])[index % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_copies_one_chunk_and_leaves_the_original_alone() {
        let published: Chunked<usize> = (0..3 * CHUNK).collect();
        let mut draft = published.clone();
        draft[CHUNK] = 0;
        draft.push(7);

        assert_eq!((published[CHUNK], draft[CHUNK], draft[3 * CHUNK]), (CHUNK, 0, 7));
        let shared = |chunk: usize| Arc::ptr_eq(&published.chunks[chunk], &draft.chunks[chunk]);
        assert_eq!([0, 1, 2].map(shared), [true, false, true]);
        assert_eq!(draft.changed_since(&published).collect::<Vec<_>>(), [CHUNK, 3 * CHUNK]);
    }
}
