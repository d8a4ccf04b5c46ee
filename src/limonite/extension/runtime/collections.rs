//! Tuples, lists, sets and dictionaries, both ways.
//!
//! Invariant: an item is owned while it is read, since reading may run code that changes its holder.

use crate::failures::propagate;
use crate::ffi::*;
use crate::holds::Holds;
use crate::module::helper;
use crate::object::*;

/// Turns an object into a `T`, which may borrow from the holds.
pub type Reader<'h, T> = unsafe fn(&'h Holds, Object) -> T;

pub(crate) struct Items(Owned);

impl Items {
    /// A string's characters and a dictionary's keys are seldom what was meant.
    pub(crate) unsafe fn of(object: Object) -> Items {
        if is_kind_of(object, Py_TPFLAGS_UNICODE_SUBCLASS | Py_TPFLAGS_DICT_SUBCLASS) {
            expected(c"a list or another iterable of items", object)
        }
        Items(Owned::new(PyObject_GetIter(object)))
    }

    pub(crate) unsafe fn next(&self) -> Option<Owned> {
        let item = PyIter_Next(self.0 .0);
        if item.is_null() && PyErr_Occurred().is_null() {
            return None;
        }
        Some(Owned::new(item))
    }
}

pub unsafe fn to_vec<'h, T>(holds: &'h Holds, object: Object, read: Reader<'h, T>) -> Vec<T> {
    let (items, mut values) = (Items::of(object), Vec::new());
    while let Some(item) = items.next() {
        values.push(read(holds, item.0));
    }
    values
}

pub unsafe fn to_array<T, const LENGTH: usize>(mut values: Vec<T>) -> [T; LENGTH] {
    require_length(LENGTH, values.len());
    values.set_len(0);
    values.as_ptr().cast::<[T; LENGTH]>().read()
}

unsafe fn require_length(wanted: usize, found: usize) {
    if wanted != found {
        raise!(PyExc_ValueError, c"expected %zu items, not %zu", wanted, found)
    }
}

/// The items of a tuple, or of a list.
pub struct Parts(Owned);

impl Parts {
    pub unsafe fn of(object: Object, length: usize) -> Parts {
        if !is_kind_of(object, Py_TPFLAGS_TUPLE_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS) {
            expected(c"a tuple", object)
        }
        let tuple = Owned::new(PySequence_Tuple(object));
        require_length(length, PyTuple_Size(tuple.0));
        Parts(tuple)
    }

    pub unsafe fn get(&self, index: usize) -> Object {
        PyTuple_GetItem(self.0 .0, index)
    }
}

pub unsafe fn to_unit(_: &Holds, object: Object) {
    if !is_none(object) {
        expected(c"None", object)
    }
}

/// A mapping's pairs of key and value.
pub unsafe fn entries(object: Object) -> Owned {
    helper(c"entries", &[object])
}

/// Null, with an exception set, if it or any of the items could not be made.
pub(crate) unsafe fn try_tuple(items: &[Object]) -> Owned {
    let tuple = Owned(PyTuple_New(items.len()));
    let mut index = 0;
    while index < items.len() {
        if tuple.0.is_null() || items[index].is_null() {
            return Owned::NOTHING;
        }
        Py_IncRef(items[index]);
        PyTuple_SetItem(tuple.0, index, items[index]);
        index += 1;
    }
    tuple
}

pub unsafe fn tuple(items: &[Object]) -> Owned {
    Owned::new(try_tuple(items).give_away())
}

/// One that is being filled. It is to get exactly `length` items.
pub struct List {
    list: Owned,
    filled: usize,
}

impl List {
    pub unsafe fn new(length: usize) -> List {
        List { list: Owned::new(PyList_New(length)), filled: 0 }
    }

    pub unsafe fn push(&mut self, item: Owned) {
        check(PyList_SetItem(self.list.0, self.filled, item.give_away()));
        self.filled += 1;
    }

    pub unsafe fn list(self) -> Owned {
        self.list
    }

    pub unsafe fn tuple(self) -> Owned {
        Owned::new(PyList_AsTuple(self.list.0))
    }

    pub unsafe fn set(self) -> Owned {
        Owned::new(PySet_New(self.list.0))
    }

    pub unsafe fn frozenset(self) -> Owned {
        Owned::new(PyFrozenSet_New(self.list.0))
    }
}

pub unsafe fn dict() -> Owned {
    Owned::new(PyDict_New())
}

pub unsafe fn insert(dict: &Owned, key: Owned, value: Owned) {
    check(PyDict_SetItem(dict.0, key.0, value.0));
}

/// Gives a list that `borrow_list` took what Rust made of its items.
pub unsafe fn write_back(list: Object, items: Owned) {
    if PyList_SetSlice(list, 0, isize::MAX, items.0) < 0 {
        propagate()
    }
}
