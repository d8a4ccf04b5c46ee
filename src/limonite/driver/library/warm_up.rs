//! Built once at set-up, and never run. It reaches the parts of std that most programs use, so
//! that their MIR and machine code are in the cache before a user's first program asks for them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::error::Error;
use std::fmt::Write as _;
use std::io::{BufRead, Read, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, RwLock, mpsc};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Record {
    name: String,
    sizes: Vec<usize>,
    rank: Option<i32>,
}

fn text(input: &str) -> Result<String, Box<dyn Error>> {
    let mut out = input.trim().to_lowercase().replace("a", "b") + &input.to_uppercase();
    let words: Vec<&str> = input.split_whitespace().chain(input.split(',')).collect();
    let mut lines: Vec<String> = input.lines().map(String::from).collect();
    lines.sort();
    lines.dedup();
    out.push_str(&(words.join(" ") + &lines.join("\n") + &"-".repeat(words.len())));
    out.extend(input.chars().rev().filter(|c| c.is_alphanumeric() || c.is_whitespace()));
    let (key, value) = input.split_once('=').ok_or("no key")?;
    let found = (input.find(key), input.contains('x'), input.strip_prefix(value));
    let mut letters = input.char_indices().peekable();
    write!(out, "{found:?} {:#?} {:>8}", letters.peek(), &input[1..2])?;
    write!(out, "{:.2} {:?} {:e}", value.parse::<f64>()?, 1.5f64, value.parse::<f32>()?)?;
    write!(out, "{} {}", value.parse::<i32>()?, value.parse::<usize>()?.to_string())?;
    write!(out, "{:?} {:x} {:b}", value.parse::<i64>(), value.parse::<u64>()?, 5u32)?;
    write!(out, "{} {:02x} {:?} {} {} {:?}", 1u8, 2u8, 'c', 3u128, true, (4u16, 5u32))?;
    Ok(String::from_utf8(out.into_bytes())? + &String::from_utf8_lossy(input.as_bytes()))
}

fn collections(count: usize) {
    let mut numbers: Vec<i32> = (0..count as i32).map(|n| n * 3).filter(|n| n % 2 == 0).collect();
    numbers.sort();
    numbers.sort_unstable_by_key(|n| Reverse(*n));
    numbers.retain(|n| *n > 0);
    numbers.insert(0, numbers.iter().sum());
    numbers.extend(numbers.clone().drain(1..));
    let pairs = numbers.iter().copied().zip(numbers.windows(2)).enumerate().skip(1).take(2);
    println!("{:?} {:?} {:?}", pairs.last(), numbers.iter().max(), numbers.binary_search(&1));

    let mut records = vec![Record::default(); count];
    records.sort_by(|a, b| a.cmp(b));
    assert_eq!(records.first(), records.last());
    let mut by_name: HashMap<String, usize> = HashMap::new();
    let mut ordered: BTreeMap<String, usize> = BTreeMap::new();
    for record in records {
        *by_name.entry(record.name.clone()).or_insert(0) += 1;
        *ordered.entry(record.name).or_default() += record.sizes.len();
    }
    println!("{:?} {:?} {by_name:?} {ordered:?}", by_name.get("a"), ordered.get("a"));
    by_name.remove("a");
    ordered.remove("a");
    let unique: HashSet<i32> = numbers.iter().cloned().collect();
    let sorted: BTreeSet<i32> = unique.into_iter().collect();
    let mut queue: VecDeque<usize> = (0..count).collect();
    let mut heap: BinaryHeap<i32> = sorted.into_iter().collect();
    queue.push_back(ordered.into_iter().chain(by_name).count());
    heap.push(1);
    println!("{:?} {:?} {:?}", queue.pop_front(), heap.pop(), vec![0u8; count].to_vec());
}

fn sharing() {
    thread_local!(static DEPTH: Cell<u32> = Cell::new(0));
    static ONCE: OnceLock<usize> = OnceLock::new();
    let cell = Rc::new(RefCell::new(vec![DEPTH.get()]));
    Rc::downgrade(&cell).upgrade().unwrap().borrow_mut().push(1);
    let shared = Arc::new((Mutex::new(0), Condvar::new(), RwLock::new(0), AtomicUsize::new(0)));
    let (sender, receiver) = mpsc::channel();
    let other = Arc::clone(&shared);
    let worker = std::thread::spawn(move || {
        *other.2.write().unwrap() += other.3.fetch_add(1, Ordering::SeqCst);
        other.1.notify_all();
        sender.send(*ONCE.get_or_init(|| 1)).unwrap();
    });
    drop(shared.1.wait(shared.0.lock().unwrap()).unwrap());
    std::thread::scope(|scope| drop(scope.spawn(|| std::thread::sleep(Duration::ZERO))));
    worker.join().unwrap();
    println!("{:?} {}", receiver.recv(), shared.2.read().unwrap());
    std::panic::set_hook(Box::new(|info| eprintln!("{info}")));
    let caught = std::panic::catch_unwind(|| panic!("{}", DEPTH.get())).unwrap_err();
    assert!(caught.downcast_ref::<String>().is_some());
}

fn main() -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let arguments: Vec<String> = std::env::args().collect();
    let mut input = std::env::var("INPUT").unwrap_or_default();
    std::io::stdin().read_line(&mut input)?;
    std::fs::File::open(&arguments[0])?.read_to_string(&mut input)?;
    for line in std::io::stdin().lock().lines() {
        writeln!(std::io::stdout().lock(), "{}", text(&line?)?)?;
    }
    collections(arguments.len());
    sharing();
    std::fs::write(std::path::Path::new(&input).join("out"), format!("{:?}", start.elapsed()))?;
    std::process::exit(0)
}
