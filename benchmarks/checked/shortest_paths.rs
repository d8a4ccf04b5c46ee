// Graphs and tables: a heap, a queue, a set, and vectors of vectors.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

fn distances(edges: &[Vec<(usize, u64)>]) -> Vec<u64> {
    let mut best = vec![u64::MAX; edges.len()];
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((distance, node))) = heap.pop() {
        if distance < best[node] {
            best[node] = distance;
            heap.extend(edges[node].iter().map(|&(to, length)| Reverse((distance + length, to))));
        }
    }
    best
}

fn reachable(edges: &[Vec<(usize, u64)>]) -> usize {
    let (mut seen, mut queue) = (HashSet::from([0]), VecDeque::from([0]));
    while let Some(node) = queue.pop_front() {
        queue.extend(edges[node].iter().map(|edge| edge.0).filter(|&to| seen.insert(to)));
    }
    seen.len()
}

fn common_length(left: &[u64], right: &[u64]) -> u32 {
    let mut table = vec![vec![0; right.len() + 1]; left.len() + 1];
    for i in 0..left.len() {
        for j in 0..right.len() {
            let is_equal = left[i] % 7 == right[j] % 7;
            table[i + 1][j + 1] =
                if is_equal { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    table[left.len()][right.len()]
}

fn main() {
    let count = 8000;
    let edge = |node: usize, k: usize| ((node * (2 * k + 1) + k) % count, (node * k % 97) as u64);
    let edges: Vec<Vec<_>> = (0..count).map(|n| (1..5).map(|k| edge(n, k)).collect()).collect();
    let best = distances(&edges);
    println!("{} {}", reachable(&edges), common_length(&best[..500], &best[500..1000]));
}
