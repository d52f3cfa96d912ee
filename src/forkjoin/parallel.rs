//! Map, filter and reduce over slices, built on [`join`](crate::join()) as Java's parallel streams
//! are built on fork/join.
//!
//! Each keeps the slice's order, and resumes a panic as `join` does. They run on the current
//! [`ForkJoinPool`](crate::ForkJoinPool), or outside one on the common pool.
//!
//! ```
//! use poolproof::parallel;
//!
//! let numbers = Vec::from_iter(1..=10);
//! let even = parallel::filter(&numbers, |n| n % 2 == 0);
//! let squares = parallel::map(&even, |&n| n * n);
//! assert_eq!(squares, [4, 16, 36, 64, 100]);
//! assert_eq!(parallel::reduce(&squares, |a, b| a + b), Some(220));
//! ```

use super::join::{join, on_a_worker};

/// More pieces than workers, so that one who finishes early finds something to steal.
const PIECES_PER_WORKER: usize = 8;

/// Applies `change` to each item.
// ANCHOR: map
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], change: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    in_pieces(items, |piece| piece.iter().map(&change).collect(), concat)
}
// ANCHOR_END: map

/// The items that `keep` accepts.
pub fn filter<T: Sync>(items: &[T], keep: impl Fn(&T) -> bool + Sync) -> Vec<&T> {
    in_pieces(
        items,
        |piece| piece.iter().filter(|item| keep(item)).collect(),
        concat,
    )
}

/// Combines all the items into one, or gives `None` if there are none. `combine` must be
/// associative, since the grouping depends on the pool's size. It need not be commutative.
pub fn reduce<T: Clone + Send + Sync>(
    items: &[T],
    combine: impl Fn(T, T) -> T + Sync,
) -> Option<T> {
    in_pieces(
        items,
        |piece| piece.iter().cloned().reduce(&combine),
        |left, right| left.into_iter().chain(right).reduce(&combine),
    )
}

fn in_pieces<'a, T: Sync, R: Send>(
    items: &'a [T],
    solve: impl Fn(&'a [T]) -> R + Sync,
    merge: impl Fn(R, R) -> R + Sync,
) -> R {
    on_a_worker(|worker| {
        let pieces = PIECES_PER_WORKER * worker.pool.lanes.len();
        halve(items, items.len().div_ceil(pieces), &solve, &merge)
    })
}

// ANCHOR: halve
fn halve<'a, T: Sync, R: Send>(
    items: &'a [T],
    piece_length: usize,
    solve: &(impl Fn(&'a [T]) -> R + Sync),
    merge: &(impl Fn(R, R) -> R + Sync),
) -> R {
    if items.len() <= piece_length {
        return solve(items);
    }
    let (left, right) = items.split_at(items.len() / 2);
    let (left, right) = join(
        || halve(left, piece_length, solve, merge),
        || halve(right, piece_length, solve, merge),
    );
    merge(left, right)
}
// ANCHOR_END: halve

fn concat<T>(mut left: Vec<T>, right: Vec<T>) -> Vec<T> {
    left.extend(right);
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ForkJoinPool;

    #[test]
    fn each_worker_has_its_share_of_pieces() {
        let pool = ForkJoinPool::new(4).unwrap();
        let pieces = pool.invoke(|| in_pieces(&[(); 1024], |_| 1, |left, right| left + right));
        assert_eq!(pieces, 4 * PIECES_PER_WORKER);
    }
}
