//! Reading a numbered list a page at a time, from its end.

use std::ops::RangeInclusive;

use tonic::Status;

const USUAL_LIMIT: u32 = 50;
const LARGEST_LIMIT: u32 = 200;
/// A page ends after so many numbers, however few of them were picked.
const MOST_TRIED: usize = 10_000;

pub struct Page<T> {
    /// Oldest first.
    pub items: Vec<T>,
    /// What to ask for next; 0 if no number is left.
    pub next_before: u32,
}

/// The last items that `pick` gives for some numbers, which count from 1. With 0, `before` and `limit` are not set.
pub fn page<T>(
    numbers: RangeInclusive<u32>,
    before: u32,
    limit: u32,
    mut pick: impl FnMut(u32) -> Result<Option<T>, Status>,
) -> Result<Page<T>, Status> {
    let limit = if limit == 0 { USUAL_LIMIT } else { limit.min(LARGEST_LIMIT) };
    let (first, last) = numbers.into_inner();
    let last = before.checked_sub(1).map_or(last, |bound| bound.min(last));
    let mut page = Page { items: Vec::new(), next_before: 0 };
    for (tried, number) in (first..=last).rev().enumerate() {
        let item = pick(number)?;
        if tried == MOST_TRIED || item.is_some() && page.items.len() == limit as usize {
            page.next_before = number + 1;
            break;
        }
        page.items.extend(item);
    }
    page.items.reverse();
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn multiples(of: u32, last: u32, before: u32, limit: u32) -> (Vec<u32>, u32) {
        let page = page(1..=last, before, limit, |number| Ok((number % of == 0).then_some(number))).unwrap();
        (page.items, page.next_before)
    }

    #[test]
    fn pages_go_back_until_nothing_is_left() {
        assert_eq!(multiples(2, 9, 0, 2), (vec![6, 8], 5));
        assert_eq!(multiples(2, 9, 5, 2), (vec![2, 4], 0));
        assert_eq!(multiples(1, 0, 0, 0), (vec![], 0));
    }

    #[test]
    fn no_page_is_long_or_takes_long() {
        assert_eq!([0, 1000].map(|limit| multiples(1, 1000, 0, limit).0.len()), [50, 200]);
        assert_eq!(multiples(50_000, 30_000, 0, 0), (vec![], 20_001));
    }
}
