//! Python objects that hold a Rust value, or that stand for a field of another's.
//!
//! Invariant: a value is dropped once, and if it is not `Send`, on the thread that made it.

use crate::failures::{attempt, throw};
use crate::ffi::*;
use crate::module::helper;
use crate::object::*;
use crate::threads::Released;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

pub struct Class {
    pub name: &'static CStr,
    pub doc: &'static CStr,
    pub size: usize,
    pub align: usize,
    pub drop: Option<unsafe fn(*mut u8)>,
    pub drop_is_brief: bool,
    pub is_send: bool,
    pub is_sync: bool,
    /// Python's class; for an enum without fields, the tuple of its members.
    pub object: Global<Object>,
}

/// Python fills a new one with zeros. The value follows it.
#[repr(C)]
pub(crate) struct Instance {
    header: Header,
    weak_references: Object,
    pub class: *const Class,
    /// False for a view, and once the value is moved.
    pub has_value: bool,
    /// How many shared loans there are, or -1 for an exclusive one.
    pub loans: isize,
    /// The thread that has the shared loans, if the value is not `Sync`.
    pub borrower: u64,
    /// What `this_home` gave on the only thread that may use the value; null if any may.
    pub home: Object,
    /// A view stands for the field at `offset` in its parent's value, and keeps the parent alive.
    pub parent: *mut Instance,
    offset: usize,
    first_view: *mut Instance,
    /// Among its parent's views, or among its home's orphans.
    next: *mut Instance,
}

pub(crate) unsafe fn value_of(instance: *mut Instance) -> *mut u8 {
    if !(*instance).parent.is_null() {
        return value_of((*instance).parent).add((*instance).offset);
    }
    let end = instance.add(1).cast::<u8>();
    end.add((end as usize).wrapping_neg() & ((*(*instance).class).align - 1))
}

pub unsafe fn drop_value<T>(value: *mut u8) {
    value.cast::<T>().drop_in_place()
}

const HOME: &CStr = c"limonite home 1";

static CONSTRUCTOR: Global<Object> = Global::unset();

pub(crate) unsafe fn make_class(class: &Class) -> Owned {
    if CONSTRUCTOR.0.get().is_null() {
        let name = Owned::new(PyUnicode_InternFromString(c"__rust_new__".as_ptr()));
        CONSTRUCTOR.0.set(name.give_away());
    }
    let weak_references = MemberDef {
        name: c"__weaklistoffset__".as_ptr(),
        kind: Py_T_PYSSIZET,
        offset: std::mem::offset_of!(Instance, weak_references),
        flags: Py_READONLY,
        doc: null(),
    };
    let members = [weak_references, std::mem::zeroed()];
    let slots = [
        Slot(Py_tp_dealloc, deallocate as _),
        Slot(Py_tp_new, construct as _),
        Slot(Py_tp_doc, class.doc.as_ptr().cast()),
        Slot(Py_tp_members, members.as_ptr().cast()),
        Slot(0, null()),
    ];
    let size = (size_of::<Instance>() + class.align + class.size) as i32;
    let name = class.name.as_ptr();
    Owned::new(PyType_FromSpec(&TypeSpec {
        name,
        size,
        item_size: 0,
        flags: 0,
        slots: slots.as_ptr(),
    }))
}

unsafe extern "C" fn construct(class: Object, arguments: Object, keywords: Object) -> Object {
    let constructor = Owned(PyObject_GetAttr(class, CONSTRUCTOR.0.get()));
    if constructor.0.is_null() {
        null_mut()
    } else {
        PyObject_Call(constructor.0, arguments, keywords)
    }
}

/// One without a value yet.
pub(crate) unsafe fn allocate(class: &'static Class, is_send: bool) -> Owned {
    let object = Owned::new(PyType_GenericAlloc(class.object.0.get(), 0));
    let instance = object.0.cast::<Instance>();
    (*instance).class = class;
    if !is_send {
        (*instance).home = Owned::share(this_home()).give_away();
    }
    object
}

pub(crate) unsafe fn fill<T>(object: Object, value: T) {
    let instance = object.cast::<Instance>();
    value_of(instance).cast::<T>().write(value);
    (*instance).has_value = true;
}

pub unsafe fn wrap<T>(class: &'static Class, value: T) -> Owned {
    let object = allocate(class, class.is_send);
    fill(object.0, value);
    object
}

/// Stands for this thread, and holds its orphans: objects that died elsewhere, and whose values only
/// it may drop. They are dropped now.
pub(crate) unsafe fn this_home() -> Object {
    let home = common_memory(PyThreadState_GetDict(), HOME);
    let orphans = PyByteArray_AsString(home).cast::<*mut Instance>();
    while !(*orphans).is_null() {
        let orphan = orphans.replace((**orphans).next);
        destroy(orphan);
    }
    home
}

unsafe extern "C" fn deallocate(object: Object) {
    let instance = object.cast::<Instance>();
    let (parent, home) = ((*instance).parent, (*instance).home);
    if !parent.is_null() {
        unlink(instance);
    }
    if !(*instance).weak_references.is_null() {
        PyObject_ClearWeakRefs(object);
    }
    if !home.is_null() && home != PyDict_GetItemString(PyThreadState_GetDict(), HOME.as_ptr()) {
        if (*instance).has_value && (*(*instance).class).drop.is_some() {
            let orphans = PyByteArray_AsString(home).cast::<*mut Instance>();
            (*instance).next = orphans.replace(instance);
            return;
        }
    }
    destroy(instance);
    Py_DecRef(parent.cast());
}

unsafe fn destroy(instance: *mut Instance) {
    let (class, home) = ((*instance).header.class, (*instance).home);
    if (*instance).has_value {
        if let Some(drop) = (*(*instance).class).drop {
            drop_apart(instance, drop);
        }
    }
    PyObject_Free(instance.cast());
    Py_DecRef(home);
    Py_DecRef(class);
}

/// As with `__del__`, a failure is printed, and an exception that is on its way is left as it is.
unsafe fn drop_apart(instance: *mut Instance, drop: unsafe fn(*mut u8)) {
    let (mut class, mut error, mut trace) = (null_mut(), null_mut(), null_mut());
    PyErr_Fetch(&mut class, &mut error, &mut trace);
    let succeeded = attempt(&mut || {
        let _released =
            if (*(*instance).class).drop_is_brief { None } else { Some(Released::new()) };
        drop(value_of(instance))
    });
    if !succeeded {
        PyErr_WriteUnraisable((*instance).header.class);
    }
    PyErr_Restore(class, error, trace);
}

unsafe fn unlink(view: *mut Instance) {
    let mut link = &raw mut (*(*view).parent).first_view;
    while *link != view {
        link = &raw mut (**link).next;
    }
    *link = (*view).next;
}

unsafe fn find_view(parent: *mut Instance, field: *const u8, class: &Class) -> *mut Instance {
    let mut view = (*parent).first_view;
    while !view.is_null() && (value_of(view).cast_const() != field || (*view).class != class) {
        view = (*view).next;
    }
    view
}

/// An object through which a field of `parent`, which is on loan, is used in place.
pub unsafe fn view(parent: Object, field: *const u8, class: &'static Class) -> Owned {
    let holder = parent.cast::<Instance>();
    let found = find_view(holder, field, class);
    if !found.is_null() {
        return Owned::share(found.cast());
    }
    let object = allocate(class, true);
    let view = object.0.cast::<Instance>();
    (*view).parent = Owned::share(parent).give_away().cast();
    (*view).offset = field as usize - value_of(holder) as usize;
    (*view).next = std::mem::replace(&mut (*holder).first_view, view);
    object
}

/// A view of the field takes over its old value, as a Python attribute's old object lives on.
/// Without a view, that value is the result.
pub unsafe fn replace_field<T>(parent: Object, field: &mut T, class: &Class, new: T) -> Option<T> {
    let home = if class.is_send { Owned::NOTHING } else { Owned::share(this_home()) };
    let view = find_view(parent.cast(), (&raw const *field).cast(), class);
    let old = std::mem::replace(field, new);
    if view.is_null() {
        return Some(old);
    }
    unlink(view);
    (*view).parent = null_mut();
    (*view).home = home.give_away();
    fill(view.cast(), old);
    Py_DecRef(parent);
    None
}

/// Of an enum without fields.
pub unsafe fn member(class: &Class, variant: usize) -> Owned {
    Owned::share(PyTuple_GetItem(class.object.0.get(), variant))
}

pub unsafe fn variant_of(class: &Class, object: Object) -> usize {
    let (members, mut variant) = (class.object.0.get(), 0);
    while variant < PyTuple_Size(members) {
        if PyTuple_GetItem(members, variant) == object {
            return variant;
        }
        variant += 1;
    }
    expected(class.name, object)
}

/// For a field of an enum that the value's variant lacks.
pub unsafe fn absent_field(object: Object, name: &CStr) -> ! {
    let name = Owned::new(PyUnicode_InternFromString(name.as_ptr()));
    throw(helper(c"absent_field", &[object, name.0]))
}
