//! A copy-on-write array, so that a draft shares with the published world all that it leaves alone.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// How many chunks a branch has.
const BRANCH: usize = 64;

type Branch<T> = Arc<[Arc<[T]>]>;

/// Cloning takes constant time. A write copies at most one chunk, its branch and the list of branches,
/// which has 31 entries for a million of the smallest items.
#[derive(Clone, Debug)]
pub(crate) struct Chunked<T> {
    /// The last chunk may be padded, to have room to grow.
    branches: Arc<[Branch<T>]>,
    len: usize,
}

impl<T> Chunked<T> {
    /// How many items a chunk has.
    const CHUNK: usize = match size_of::<T>() {
        ..=8 => 512,
        9..=16 => 128,
        _ => 16,
    };

    pub fn len(&self) -> usize {
        self.len
    }

    fn chunk(&self, number: usize) -> &Arc<[T]> {
        &self.branches[number / BRANCH][number % BRANCH]
    }

    fn chunks(&self) -> usize {
        self.len.div_ceil(Self::CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.branches.iter().flat_map(|branch| branch.iter()).flat_map(|chunk| chunk.iter()).take(self.len)
    }

    /// The indexes of the items that `earlier` lacks, or has others for. Shared chunks are not read.
    pub fn changed_since(&self, earlier: &Self) -> impl Iterator<Item = usize>
    where
        T: PartialEq,
    {
        let branches = (0..self.branches.len()).filter(|number| {
            !earlier.branches.get(*number).is_some_and(|old| Arc::ptr_eq(old, &self.branches[*number]))
        });
        let chunks = branches.flat_map(|number| number * BRANCH..self.chunks().min((number + 1) * BRANCH));
        let written = chunks
            .filter(|number| *number >= earlier.chunks() || !Arc::ptr_eq(earlier.chunk(*number), self.chunk(*number)));
        let indexes = written.flat_map(|number| number * Self::CHUNK..self.len.min((number + 1) * Self::CHUNK));
        indexes.filter(|index| *index >= earlier.len || self[*index] != earlier[*index])
    }

    fn of_chunks(chunks: &[Arc<[T]>], len: usize) -> Self {
        Self { branches: chunks.chunks(BRANCH).map(Arc::from).collect(), len }
    }
}

impl<T: Clone> Chunked<T> {
    /// All chunks start as one shared allocation, so untouched parts of a large map cost nothing.
    pub fn filled(value: T, len: usize) -> Self {
        let shared = vec![value; len.min(Self::CHUNK)].into();
        Self::of_chunks(&vec![shared; len.div_ceil(Self::CHUNK)], len)
    }

    fn chunk_mut(&mut self, number: usize) -> &mut Arc<[T]> {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.branches)[number / BRANCH])[number % BRANCH]
    }

    pub fn push(&mut self, value: T) {
        let (index, number, offset) = (self.len, self.len / Self::CHUNK, self.len % Self::CHUNK);
        if offset == 0 {
            if number % BRANCH == 0 {
                self.branches = self.branches.iter().cloned().chain([Arc::default()]).collect();
            }
            let branch = &mut Arc::make_mut(&mut self.branches)[number / BRANCH];
            *branch = branch.iter().cloned().chain([Arc::default()]).collect();
        }
        let chunk = self.chunk_mut(number);
        if chunk.len() == offset {
            let room = (offset + 1).next_power_of_two() - offset;
            *chunk = chunk.iter().chain(std::iter::repeat_n(&value, room)).cloned().collect();
        }
        self.len += 1;
        self[index] = value;
    }

    /// Changes the items that need it, and copies no chunk that has none.
    pub fn change_where(&mut self, needs: impl Fn(&T) -> bool, change: impl Fn(&mut T)) {
        for number in 0..self.chunks() {
            if self.chunk(number).iter().any(&needs) {
                Arc::make_mut(self.chunk_mut(number)).iter_mut().filter(|item| needs(item)).for_each(&change);
            }
        }
    }
}

impl<T> FromIterator<T> for Chunked<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut values = values.into_iter().fuse();
        let next = || Some(values.by_ref().take(Self::CHUNK).collect::<Arc<[T]>>()).filter(|chunk| !chunk.is_empty());
        let chunks: Vec<_> = std::iter::from_fn(next).collect();
        Self::of_chunks(&chunks, chunks.iter().map(|chunk| chunk.len()).sum())
    }
}

impl<T> Index<usize> for Chunked<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        &self.chunk(index / Self::CHUNK)[index % Self::CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for Chunked<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        &mut Arc::make_mut(self.chunk_mut(index / Self::CHUNK))[index % Self::CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHUNK: usize = Chunked::<usize>::CHUNK;

    #[test]
    fn pushing_crosses_chunks_and_branches() {
        let (mut array, end) = (Chunked::filled(0, 1), BRANCH * CHUNK + 3);
        (1..end - 1).for_each(|index| array.push(index));
        let earlier = array.clone();
        array.push(end - 1);

        assert!(array.iter().copied().eq(0..end) && earlier.iter().copied().eq(0..end - 1));
        assert_eq!(array.changed_since(&earlier).collect::<Vec<_>>(), [end - 1]);
    }

    #[test]
    fn a_write_copies_one_chunk_and_leaves_the_original_alone() {
        let published: Chunked<usize> = (0..3 * CHUNK).collect();
        let mut draft = published.clone();
        draft[CHUNK] = 0;
        draft.push(7);

        assert_eq!((published[CHUNK], draft[CHUNK], draft[3 * CHUNK]), (CHUNK, 0, 7));
        let shared = |chunk: usize| Arc::ptr_eq(published.chunk(chunk), draft.chunk(chunk));
        assert_eq!([0, 1, 2].map(shared), [true, false, true]);
        assert_eq!(draft.changed_since(&published).collect::<Vec<_>>(), [CHUNK, 3 * CHUNK]);
    }
}
