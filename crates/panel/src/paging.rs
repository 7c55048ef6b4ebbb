//! The arithmetic of showing a long list one page at a time.

use std::ops::Range;

/// One page of a list. A page is known by the position of its first row, from 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Paging {
    first: usize,
    total: usize,
    page_size: usize,
}

impl Paging {
    /// The page that holds the row `wanted`, or the last page if the list has become shorter than that.
    pub(crate) fn new(total: usize, page_size: usize, wanted: usize) -> Self {
        let page_size = page_size.max(1);
        let row = wanted.min(total.saturating_sub(1));
        Self { first: row - row % page_size, total, page_size }
    }

    pub(crate) fn first(self) -> usize {
        self.first
    }

    pub(crate) fn total(self) -> usize {
        self.total
    }

    /// The positions of this page's rows.
    pub(crate) fn rows(self) -> Range<usize> {
        self.first..self.total.min(self.first + self.page_size)
    }

    pub(crate) fn has_several_pages(self) -> bool {
        self.total > self.page_size
    }

    pub(crate) fn previous(self) -> Option<usize> {
        self.first.checked_sub(self.page_size)
    }

    pub(crate) fn next(self) -> Option<usize> {
        Some(self.first + self.page_size).filter(|next| *next < self.total)
    }

    /// The rows of every page.
    pub(crate) fn pages(self) -> Vec<Range<usize>> {
        (0..self.total).step_by(self.page_size).map(|first| Self { first, ..self }.rows()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_page_holds_the_remainder() {
        assert_eq!(Paging::new(45, 20, 0).pages(), [0..20, 20..40, 40..45]);
    }

    #[test]
    fn there_is_no_page_beyond_either_end() {
        let neighbours = |wanted| (Paging::new(60, 20, wanted).previous(), Paging::new(60, 20, wanted).next());
        assert_eq!(neighbours(0), (None, Some(20)));
        assert_eq!(neighbours(20), (Some(0), Some(40)));
        assert_eq!(neighbours(40), (Some(20), None));
    }

    #[test]
    fn a_list_that_shrinks_shows_its_last_page() {
        assert_eq!(Paging::new(21, 20, 80).rows(), 20..21);
        assert_eq!(Paging::new(20, 20, 80).rows(), 0..20);
        assert_eq!(Paging::new(0, 20, 80).rows(), 0..0);
    }

    #[test]
    fn one_full_page_needs_no_pager() {
        assert!(!Paging::new(20, 20, 0).has_several_pages());
        assert!(Paging::new(21, 20, 0).has_several_pages());
    }
}
