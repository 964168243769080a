//! Ordering short lists without the standard sort.
//!
//! That compiles to some 8 KB for each comparison that it is given, and every user builds each copy.

/// A stable sort, for lists of handlers, files and the like.
///
/// It makes as few comparisons as the standard one, but moves more.
pub(crate) fn sort_by<T>(items: &mut Vec<T>, is_less: impl Fn(&T, &T) -> bool) {
    for next in std::mem::replace(items, Vec::with_capacity(items.len())) {
        let place = items.partition_point(|item| !is_less(&next, item));
        items.insert(place, next);
    }
}

/// Like `collect`, which for an ordered map or set sorts first.
pub(crate) fn gather<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut all = C::default();
    all.extend(items);
    all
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
