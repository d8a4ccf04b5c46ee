// Threads that take jobs from a channel, share a table behind a lock, and count atomically.
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

fn main() {
    let (jobs, queue) = mpsc::channel::<Vec<u64>>();
    let shared = Arc::new((Mutex::new(queue), Mutex::new(HashMap::new()), AtomicU64::new(0)));
    let work = |_| {
        let shared = Arc::clone(&shared);
        thread::spawn(move || {
            let (queue, table, total) = &*shared;
            while let Ok(mut job) = { queue.lock().unwrap().recv() } {
                job.sort_unstable();
                total.fetch_add(job.iter().sum(), Ordering::AcqRel);
                *table.lock().unwrap().entry(job[job.len() / 2] % 64).or_insert(0) += 1;
            }
        })
    };
    let workers: Vec<_> = (0..4).map(work).collect();
    for job in 0..6000 {
        jobs.send((0..24).map(|at| (job * 31 + at * at * 17) % 1009).collect()).unwrap();
    }
    drop(jobs);
    workers.into_iter().for_each(|worker| worker.join().unwrap());
    println!("{} {}", shared.1.lock().unwrap().len(), shared.2.load(Ordering::Relaxed));
}
