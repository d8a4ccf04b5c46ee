//! Borrowing and moving the values that Python objects hold.
//!
//! Invariant: the borrow checker's rules hold at run time. A loan of a view is one of the whole
//! value. Nothing is moved until every argument has been read, so a refused call loses nothing.

use crate::classes::{this_home, value_of, Class, Instance};
use crate::collections::Items;
use crate::failures::throw;
use crate::ffi::*;
use crate::holds::Holds;
use crate::module::helper;
use crate::object::*;
use std::ptr::null_mut;

pub struct Loan {
    _object: Owned,
    root: *mut Instance,
    pub(crate) value: *mut u8,
}

impl Loan {
    pub(crate) unsafe fn new(class: &Class, object: Object, is_exclusive: bool) -> Loan {
        if (*object).class != class.object.0.get() {
            wrong_class(class, object)
        }
        let (mut root, mut home) = (root_of(object), null_mut());
        if !(*root).home.is_null() {
            home = this_home();
            root = root_of(object); // an orphan's `Drop` may have parted the view from its parent
        }
        if !(*root).home.is_null() && (*root).home != home {
            refuse(class, c"is not `Send`, and belongs to another thread")
        } else if !(*root).has_value {
            refuse(class, c"was moved")
        } else if (*root).loans < 0 {
            refuse(class, c"is already mutably borrowed")
        } else if (*root).loans > 0 && is_exclusive {
            refuse(class, c"is already borrowed")
        } else if !(*(*root).class).is_sync {
            let thread = PyThread_get_thread_ident();
            if (*root).loans > 0 && (*root).borrower != thread {
                refuse(class, c"is not `Sync`, and another thread has borrowed it")
            }
            (*root).borrower = thread;
        }
        (*root).loans += if is_exclusive { -1 } else { 1 };
        Loan { _object: Owned::share(object), root, value: value_of(object.cast()) }
    }
}

unsafe fn root_of(object: Object) -> *mut Instance {
    let mut root = object.cast::<Instance>();
    while !(*root).parent.is_null() {
        root = (*root).parent;
    }
    root
}

impl Drop for Loan {
    fn drop(&mut self) {
        unsafe { (*self.root).loans -= (*self.root).loans.signum() }
    }
}

#[cold]
unsafe fn refuse(class: &Class, why: &std::ffi::CStr) -> ! {
    raise!(PyExc_RuntimeError, c"this `%s` %s", class.name.as_ptr(), why.as_ptr())
}

#[cold]
unsafe fn wrong_class(class: &Class, object: Object) -> ! {
    throw(helper(c"wrong_class", &[class.object.0.get(), object]))
}

#[inline(never)]
pub unsafe fn borrow(holds: &Holds, class: &Class, object: Object, is_exclusive: bool) -> *mut u8 {
    let loan = Loan::new(class, object, is_exclusive);
    let value = loan.value;
    holds.keep_loan(loan);
    value
}

pub unsafe fn cloned<T: Clone>(class: &Class, object: Object) -> T {
    let loan = Loan::new(class, object, false);
    T::clone(&*loan.value.cast())
}

/// A value that is about to be moved out of its object.
pub enum Claim<T> {
    Whole(Loan),
    /// A field cannot be moved out of its struct.
    OfField(T),
}

impl<T> Claim<T> {
    pub unsafe fn new(class: &Class, object: Object, clone: Option<fn(&T) -> T>) -> Claim<T> {
        if (*object).class != class.object.0.get() || (*object.cast::<Instance>()).parent.is_null()
        {
            return Claim::Whole(Loan::new(class, object, true));
        }
        let Some(clone) = clone else {
            refuse(class, c"is a field of another value and is not `Clone`, so it cannot be moved")
        };
        let loan = Loan::new(class, object, false);
        Claim::OfField(clone(&*loan.value.cast()))
    }

    pub unsafe fn take(self) -> T {
        match self {
            Claim::OfField(value) => value,
            Claim::Whole(loan) => {
                (*loan.root).has_value = false;
                loan.value.cast::<T>().read()
            }
        }
    }
}

/// The values of several objects, side by side for as long as they are borrowed.
struct Gathered<T> {
    loans: Vec<Loan>,
    values: Vec<T>,
    is_exclusive: bool,
}

impl<T> Drop for Gathered<T> {
    fn drop(&mut self) {
        unsafe {
            let mut index = if self.is_exclusive { self.values.len() } else { 0 };
            while index > 0 {
                index -= 1;
                self.values.as_ptr().add(index).copy_to(self.loans[index].value.cast(), 1);
            }
            self.values.set_len(0);
        }
    }
}

/// `is_exclusive` unless the values cannot change, as through a `Cell`. The length must not change.
pub unsafe fn gather<'h, T>(
    holds: &'h Holds,
    class: &Class,
    object: Object,
    is_exclusive: bool,
) -> &'h mut Vec<T> {
    let gathered = holds.keep(Gathered { loans: Vec::new(), values: Vec::new(), is_exclusive });
    let items = Items::of(object);
    while let Some(item) = items.next() {
        let loan = Loan::new(class, item.0, is_exclusive);
        let value = loan.value.cast::<T>();
        gathered.loans.push(loan);
        gathered.values.reserve(1); // a failure must not drop the copy
        gathered.values.push(value.read());
    }
    &mut gathered.values
}

/// For a method that returns `&mut Self`.
pub unsafe fn receiver_again(receiver: Object, result: *const u8) -> Owned {
    if result != value_of(receiver.cast()) {
        raise!(PyExc_RuntimeError, c"a `&mut` result can cross only if it is `self`")
    }
    Owned::share(receiver)
}
