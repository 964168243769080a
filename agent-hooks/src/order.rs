//! Sorting short lists.

/// A stable sort, for lists of handlers, files and the like.
///
/// The standard one compiles to some 8 KB for each comparison that it is given, and every user
/// builds each copy. This one makes as few comparisons, but moves more.
pub(crate) fn sort_by<T>(items: &mut Vec<T>, is_less: impl Fn(&T, &T) -> bool) {
    for next in std::mem::replace(items, Vec::with_capacity(items.len())) {
        let place = items.partition_point(|item| !is_less(&next, item));
        items.insert(place, next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_keep_their_order() {
        let mut words = vec!["ccc", "b", "aa", "a", "", "bb", "c"];
        sort_by(&mut words, |a, b| a.len() < b.len());
        assert_eq!(words, ["", "b", "a", "c", "aa", "bb", "ccc"]);
    }
}
