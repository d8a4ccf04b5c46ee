//! Built when the library is prebuilt, and never run. It uses the generic parts of std with the
//! types that programs most often give them, since those instances are the same for everyone.
//! It is built once for each `part`.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::future::Future;
use std::hash::Hash;
use std::hint::black_box as keep;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::iter::{Product, Sum};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::{Arc, Condvar, Mutex, OnceLock, RwLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{env, fs, mem, process};

/// A value of any type. The compiler cannot tell that there is none.
fn any<T>() -> T {
    unreachable!()
}

fn iterator<I: Iterator>(make: fn() -> I) {
    make().for_each(drop);
    for item in make().enumerate() {
        keep(item);
    }
    let mut ahead = make().peekable();
    keep((ahead.peek().is_some(), ahead.next(), make().nth(1), make().size_hint()));
    keep((make().collect::<Vec<_>>(), make().count(), make().last()));
    keep((make().skip(1).next(), make().take(1).collect::<Vec<_>>()));
}

fn reversible<I: DoubleEndedIterator>(make: fn() -> I) {
    iterator(make);
    keep((make().rev().next(), make().rev().collect::<Vec<_>>()));
}

fn holders<T>() {
    let mut option: Option<T> = any();
    keep((option.is_some(), option.is_none(), option.as_ref().unwrap()));
    keep((option.as_mut().unwrap(), any::<Option<T>>().expect(""), any::<Option<T>>().unwrap()));
    keep((option.take().unwrap_or(any()), option.replace(any()), option.ok_or("")));
    keep((|| Some(keep((any::<Option<T>>()?, any::<Option<&T>>()?))))());
    keep((mem::replace::<T>(any(), any()), mem::swap::<T>(any(), any()), Box::<T>::new(any())));

    let mut list: Vec<T> = vec![any()];
    list.push(any());
    list.insert(0, any());
    list.swap(0, 1);
    list.reverse();
    list.truncate(1);
    list.append(&mut Vec::with_capacity(1));
    list.extend(any::<Vec<T>>());
    keep((list.pop(), list.remove(0), list.swap_remove(0), list.split_off(0), list.clear()));
    keep((list.len(), list.is_empty(), list.first(), list.last(), list.get(0), list.split_at(0)));
    keep((&list[0], &list[..], &list[1..], &list[..1], &list[0..1], &list[..=1]));
    keep(list.last_mut());
    keep(list.get_mut(0));
    keep(&mut list[0]);
    keep((list.drain(..).collect::<Vec<_>>(), mem::take(&mut list), Vec::<T>::new()));
    for item in &mut list {
        keep(item);
    }
    for item in &list {
        keep(item);
    }
    reversible(|| any::<&[T]>().iter());
    reversible(|| any::<Vec<T>>().into_iter());
    keep(list.iter_mut().enumerate().next());
    keep((list.windows(2).next(), list.chunks(2).next()));

    let mut queue: VecDeque<T> = VecDeque::new();
    queue.push_back(any());
    queue.push_front(any());
    keep((queue.pop_back(), queue.pop_front(), queue.len(), queue.is_empty()));
    keep((queue.front(), queue.back(), &queue[0], queue.iter().next()));
}

fn cells<T>() {
    let cell = Rc::new(RefCell::<T>::new(any()));
    keep((&*cell.borrow(), &mut *cell.borrow_mut(), Rc::strong_count(&cell)));
    keep((Rc::clone(&cell), Rc::downgrade(&cell).upgrade(), Rc::<T>::new(any()).clone()));
    keep((Cell::<T>::new(any()).set(any()), OnceCell::<T>::new().get()));
    let lock = Arc::new(Mutex::<T>::new(any()));
    keep((&*lock.lock().unwrap(), &mut *lock.clone().lock().unwrap()));
    keep((Arc::<T>::new(any()).clone(), OnceLock::<T>::new().get()));
    keep(Condvar::new().wait(lock.lock().unwrap()).unwrap());
    let lock = Arc::new(RwLock::<T>::new(any()));
    keep((&*lock.read().unwrap(), &mut *lock.clone().write().unwrap()));
}

fn channel<T>() {
    let (sender, receiver) = mpsc::channel::<T>();
    sender.clone().send(any()).unwrap();
    mpsc::sync_channel::<T>(1).0.clone().send(any()).unwrap();
    keep((receiver.recv().unwrap(), receiver.try_recv(), receiver.recv_timeout(Duration::ZERO)));
    keep(receiver.iter().collect::<Vec<_>>());
    keep(receiver.into_iter().next());
    keep(any::<JoinHandle<T>>().join().unwrap());
    cells::<mpsc::Receiver<T>>();
}

fn outcome<T, E: Debug>() {
    let result = || any::<Result<T, E>>();
    keep((result().is_ok(), result().is_err(), result().ok(), result().unwrap()));
    keep((result().expect(""), result().unwrap_or(any())));
    keep((|| Ok::<T, E>(keep(result()?)))());
}

fn value<T: Clone + Debug + PartialEq>() {
    holders::<T>();
    cells::<T>();
    outcome::<T, String>();
    outcome::<T, &str>();
    outcome::<T, io::Error>();
    outcome::<T, Box<dyn Error>>();
    let (item, mut list): (T, Vec<T>) = any();
    list.extend_from_slice(&vec![item.clone(); 1]);
    list.resize(1, item.clone());
    list.dedup();
    keep((list.contains(&item), list.to_vec(), list.iter().cloned().collect::<Vec<_>>()));
    keep((list.first().cloned(), any::<Option<T>>().clone(), vec![list.clone(); 1]));
    assert_eq!(item, any::<T>());
    assert_eq!(list, any::<Vec<T>>());
    assert_eq!(Some(&item), any());
    assert_eq!(Some(item), any());
    println!("{:?} {:?} {:?}", &list[..], any::<VecDeque<T>>(), any::<Result<T, String>>());
}

fn key<T: Clone + Debug + Ord + Hash>() {
    value::<T>();
    let (item, mut list): (T, Vec<T>) = any();
    list.sort();
    list.sort_unstable();
    keep((list.binary_search(&item), list.iter().max(), list.iter().min(), list.cmp(&list)));
    keep((item.clone().max(any()), item.clone().min(any()), list.clone().into_iter().max()));
    let mut heap = BinaryHeap::from(list.clone());
    keep((heap.push(any()), heap.pop(), heap.peek()));
    let mut heap = BinaryHeap::new();
    keep((heap.push(Reverse(item.clone())), heap.pop()));
    let mut hashed: HashSet<T> = list.iter().cloned().collect();
    keep((hashed.insert(any()), hashed.contains(&item), hashed.remove(&item), hashed.len()));
    let mut ordered: BTreeSet<T> = list.into_iter().collect();
    keep((ordered.insert(any()), ordered.contains(&item), ordered.remove(&item), ordered.len()));
    println!("{hashed:?} {ordered:?} {:?} {:?}", HashSet::<T>::new(), BTreeSet::<T>::new());
    keep((hashed.into_iter().collect::<Vec<_>>(), ordered.into_iter().collect::<Vec<_>>()));
}

fn number<T>()
where
    T: Copy + Debug + Display + PartialEq + FromStr + Sum + Product + for<'a> Sum<&'a T>,
    T::Err: Error + 'static,
{
    let list: &mut [T] = any();
    list.copy_from_slice(any());
    list.fill(any());
    keep((list.iter().sum::<T>(), list.iter().copied().product::<T>(), list.first().copied()));
    keep((list.iter().copied().collect::<Vec<_>>(), list.iter().zip(list.iter()).next()));
    keep((list[0].to_string(), format!("{}", &list[0]), Cell::new(list[0]).get()));
    outcome::<T, T::Err>();
    keep((|| Ok::<T, Box<dyn Error>>(keep("".parse()?)))());
    holders::<Vec<T>>();
}

fn range<T>()
where
    Range<T>: DoubleEndedIterator,
    RangeInclusive<T>: DoubleEndedIterator,
{
    reversible(any::<Range<T>>);
    reversible(any::<RangeInclusive<T>>);
    keep((any::<Range<T>>().step_by(2).next(), any::<RangeInclusive<T>>().step_by(2).next()));
}

macro_rules! use_map {
    ($map:ident) => {{
        let mut map = $map::<K, V>::new();
        keep((map.insert(any(), any()), map.remove::<K>(any()), map.contains_key::<K>(any())));
        keep((map.get::<K>(any()), &map[any::<&K>()], map.len(), map.is_empty()));
        keep(map.get_mut::<K>(any()));
        keep(map.entry(any()).or_insert(any()));
        keep(map.entry(any()).or_default());
        keep(map.values_mut().next());
        keep((map.keys().next(), map.values().next(), map.iter().collect::<Vec<_>>()));
        println!("{:?}", map.clone());
        map.into_iter().collect::<Vec<_>>()
    }};
}

fn maps<K: Clone + Debug + Ord + Hash, V: Clone + Debug + Default>() {
    keep((use_map!(HashMap), use_map!(BTreeMap)));
    let mut ordered: BTreeMap<K, V> = any::<Vec<(K, V)>>().into_iter().collect();
    keep((ordered.pop_first(), ordered.pop_last()));
    keep((ordered.first_key_value(), ordered.last_key_value(), ordered.iter().next_back()));
    keep(ordered.range(any::<Range<K>>()).next());
    keep(any::<Vec<(K, V)>>().into_iter().collect::<HashMap<K, V>>());
    holders::<(K, V)>();
}

fn maps_by_name<V: Clone + Debug + Default>() {
    maps::<String, V>();
    let (mut hashed, mut ordered): (HashMap<String, V>, BTreeMap<String, V>) = any();
    keep((hashed.get(""), hashed.contains_key(""), ordered.get(""), ordered.contains_key("")));
    keep((hashed.get_mut(""), ordered.get_mut("")));
    keep((hashed.remove(""), ordered.remove("")));
}

fn text() {
    let (text, mut owned): (&str, String) = any();
    reversible(|| "".chars());
    reversible(|| "".bytes());
    reversible(|| "".lines());
    reversible(|| "".char_indices());
    reversible(|| "".split(' '));
    reversible(|| "".split_whitespace());
    iterator(|| "".split(""));
    iterator(|| "".splitn(2, ' '));
    iterator(|| "".split_ascii_whitespace());
    keep((text.chars().collect::<String>(), text.chars().rev().collect::<String>()));
    keep((any::<&[char]>().iter().collect::<String>(), any::<Vec<String>>().concat()));
    keep((text.starts_with(""), text.starts_with(' '), text.ends_with(""), text.ends_with(' ')));
    keep((text.contains(""), text.rfind(' '), text.find(' '), text.replace(' ', "")));
    keep((text.split_once(""), text.rsplit_once(' ')));
    keep((text.strip_prefix(' '), text.strip_suffix("")));
    keep((text.trim_matches(' '), text.trim_start_matches(""), text.trim_end_matches(' ')));
    keep((&text[1..], &text[..1], text.get(0..1)));
    keep((&owned[..], &owned[1..], &owned[..1], &owned[0..1]));
    keep((owned == text, owned == *text, text.to_owned()));
    keep((Box::<str>::from(text), Rc::<str>::from(text)));
    keep((owned.pop(), owned.drain(..1).next(), any::<Option<String>>().as_deref()));
    keep((Box::<dyn Error>::from(text), Box::<dyn Error>::from(owned)));
    keep((any::<Box<dyn Error>>().to_string(), any::<io::Error>().to_string(), 'c'.to_string()));
}

fn reader<R: Read>() -> io::Result<()> {
    let mut reader = BufReader::<R>::new(any());
    keep((reader.read_line(any())?, reader.read_to_string(any())?, reader.read_exact(any())?));
    keep((any::<R>().read(any())?, any::<R>().read_to_end(any())?, any::<R>().read_exact(any())?));
    keep((any::<R>().read_to_string(any())?, reader.lines().next()));
    Ok(())
}

fn writer<W: Write>() -> io::Result<()> {
    let (mut plain, mut buffered) = (any::<W>(), BufWriter::<W>::new(any()));
    keep((plain.write_all(any())?, plain.flush()?, buffered.write_all(any())?, buffered.flush()?));
    writeln!(plain, "{}", 1).and(writeln!(buffered, "{}", 1))
}

fn files<P: AsRef<Path>>() -> io::Result<()> {
    let path = any::<P>;
    keep((fs::read(path())?, fs::read_to_string(path())?, fs::metadata(path())?));
    keep((fs::write(path(), "")?, fs::write(path(), String::new())?, fs::read_dir(path())?.next()));
    keep((fs::File::create(path())?, fs::File::open(path())?));
    keep(fs::OpenOptions::new().open(path())?);
    keep((fs::create_dir_all(path())?, fs::remove_file(path())?, fs::remove_dir_all(path())?));
    keep((fs::rename(path(), path())?, fs::copy(path(), path())?, Path::new("").join(path())));
    Ok(())
}

fn system() -> io::Result<()> {
    keep((reader::<fs::File>(), reader::<io::Stdin>(), reader::<io::StdinLock>()));
    keep((writer::<fs::File>(), writer::<io::Stdout>(), writer::<io::StdoutLock>()));
    keep((writer::<io::Stderr>(), writer::<Vec<u8>>(), reader::<Cursor<Vec<u8>>>(), reader::<&[u8]>()));
    keep((files::<&str>(), files::<&String>(), files::<&Path>()));
    keep((files::<&PathBuf>(), files::<PathBuf>(), PathBuf::from("")));
    keep((any::<fs::File>().seek(SeekFrom::Start(0))?, io::Error::new(any(), "")));
    keep((process::Command::new("").arg("").args([""]).output()?, env::var_os("")));
    keep(io::copy::<fs::File, fs::File>(any(), any())?);
    iterator(env::args);
    Ok(())
}

macro_rules! each {
    ($function:ident: $($ty:ty),*) => {{ $($function::<$ty>();)* }};
}

fn maps_by_key<K: Clone + Debug + Ord + Hash>() {
    keep((maps::<K, i32>(), maps::<K, u32>(), maps::<K, i64>(), maps::<K, u64>()));
    keep((maps::<K, usize>(), maps::<K, String>()));
}

/// What becomes of the result of `main`.
fn ending<T: process::Termination>() {
    keep(any::<T>().report());
}

fn main() {
    if cfg!(part = "integers") {
        each!(key: u8, i32, u32, i64, u64, usize);
        each!(number: u8, i32, u32, i64, u64, usize, f32, f64);
        each!(range: u8, i32, u32, i64, u64, usize, char);
    } else if cfg!(part = "values") {
        each!(key: String, &str, char, (usize, usize), (i32, i32));
        each!(value: (), bool, u16, f32, f64, Vec<u8>, Vec<String>, PathBuf);
        each!(holders: Box<dyn Fn()>, Box<dyn Any>, JoinHandle<()>, LinkedList<i32>);
    } else if cfg!(part = "maps") {
        each!(maps_by_name: i32, u32, i64, u64, usize, f64, String, Vec<String>, Vec<usize>);
        maps::<&str, &str>();
    } else if cfg!(part = "words") {
        each!(maps_by_key: &str, char, i32, i64);
    } else if cfg!(part = "counts") {
        each!(maps_by_key: u32, u64, usize);
    } else {
        each!(channel: (), bool, u8, i32, u32, i64, u64, usize, f64, &str, String, Vec<u8>);
        channel::<Box<dyn FnOnce() + Send>>();
        each!(ending: io::Result<()>, Result<(), String>, Result<(), Box<dyn Error>>);
        each!(cells: Vec<i32>, Vec<usize>, Option<std::task::Waker>);
        each!(holders: Pin<Box<dyn Future<Output = ()>>>);
        keep((text(), system()));
    }
}
