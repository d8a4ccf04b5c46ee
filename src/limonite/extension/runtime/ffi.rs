//! The part of CPython's stable ABI that is used, as of Python 3.11.
//!
//! Invariant: a function that can run Python code is declared in `may_run_python!`.

#![allow(non_snake_case, non_upper_case_globals)]

use crate::object::{Header, Object};
use std::ffi::{c_char, c_int, c_uint, c_void};

pub type Text = *const c_char;
pub type Entry = unsafe extern "C" fn(Object, *const Object, usize, Object) -> Object;

#[repr(C)]
pub struct MethodDef {
    pub name: Text,
    pub entry: Entry,
    pub flags: c_int,
    pub doc: Text,
}

#[repr(C)]
pub struct MemberDef {
    pub name: Text,
    pub kind: c_int,
    pub offset: usize,
    pub flags: c_int,
    pub doc: Text,
}

/// Of a type or of a module.
#[repr(C)]
pub struct Slot(pub c_int, pub *const c_void);

#[repr(C)]
pub struct TypeSpec {
    pub name: Text,
    pub size: c_int,
    pub item_size: c_int,
    pub flags: c_uint,
    pub slots: *const Slot,
}

#[repr(C)]
pub struct ModuleDef {
    pub header: Header,
    pub interpreters_own: [usize; 3],
    pub name: Text,
    pub doc_size_and_methods: [usize; 3],
    pub slots: *const Slot,
    pub collectors_hooks: [usize; 3],
}

#[repr(C)]
pub struct Buffer {
    pub start: *mut u8,
    pub owner: Object,
    pub length: usize,
    pub item_size: usize,
    pub is_read_only: c_int,
    pub dimensions: c_int,
    pub format: Text,
    pub shape: *const usize,
    pub strides_and_more: [usize; 3],
}

pub const METH_FASTCALL_WITH_KEYWORDS: c_int = 0x82;
pub const PyBUF_RECORDS_RO: c_int = 0x1c;
pub const Py_file_input: c_int = 257;
pub const Py_mod_exec: c_int = 2;
pub const Py_tp_dealloc: c_int = 52;
pub const Py_tp_doc: c_int = 56;
pub const Py_tp_new: c_int = 65;
pub const Py_tp_members: c_int = 72;
pub const Py_T_PYSSIZET: c_int = 19;
pub const Py_READONLY: c_int = 1;
pub const Py_TPFLAGS_LIST_SUBCLASS: u64 = 1 << 25;
pub const Py_TPFLAGS_TUPLE_SUBCLASS: u64 = 1 << 26;
pub const Py_TPFLAGS_UNICODE_SUBCLASS: u64 = 1 << 28;
pub const Py_TPFLAGS_DICT_SUBCLASS: u64 = 1 << 29;

extern "C" {
    pub static mut _Py_NoneStruct: Header;
    pub static mut _Py_NotImplementedStruct: Header;
    pub static mut _Py_TrueStruct: Header;
    pub static mut _Py_FalseStruct: Header;
    pub static PyExc_ImportError: Object;
    pub static PyExc_OverflowError: Object;
    pub static PyExc_RuntimeError: Object;
    pub static PyExc_StopIteration: Object;
    pub static PyExc_TypeError: Object;
    pub static PyExc_ValueError: Object;

    pub fn Py_IncRef(object: Object);
    pub fn Py_IsInitialized() -> c_int;
    pub fn Py_CompileString(source: Text, file: Text, start: c_int) -> Object;
    pub fn PyBuffer_IsContiguous(buffer: *const Buffer, order: c_char) -> c_int;
    pub fn PyByteArray_AsString(array: Object) -> *mut u8;
    pub fn PyByteArray_FromStringAndSize(start: *const u8, length: usize) -> Object;
    pub fn PyBytes_AsStringAndSize(bytes: Object, start: *mut *const u8, size: *mut usize)
        -> c_int;
    pub fn PyBytes_FromStringAndSize(start: *const u8, length: usize) -> Object;
    pub fn PyCallable_Check(object: Object) -> c_int;
    pub fn PyCFunction_NewEx(method: *const MethodDef, this: Object, module: Object) -> Object;
    pub fn PyDescr_NewMethod(class: Object, method: *const MethodDef) -> Object;
    pub fn PyDict_GetItemString(dict: Object, key: Text) -> Object;
    pub fn PyDict_New() -> Object;
    pub fn PyDict_SetItemString(dict: Object, key: Text, value: Object) -> c_int;
    pub fn PyErr_Clear();
    pub fn PyErr_Fetch(class: *mut Object, error: *mut Object, trace: *mut Object);
    pub fn PyErr_Format(class: Object, format: Text, ...) -> Object;
    pub fn PyErr_NoMemory() -> Object;
    pub fn PyErr_NormalizeException(class: *mut Object, error: *mut Object, trace: *mut Object);
    pub fn PyErr_Occurred() -> Object;
    pub fn PyErr_Restore(class: Object, error: Object, trace: Object);
    pub fn PyErr_SetNone(class: Object);
    pub fn PyErr_SetObject(class: Object, error: Object);
    pub fn PyEval_GetBuiltins() -> Object;
    pub fn PyEval_SaveThread() -> *mut c_void;
    pub fn PyException_GetTraceback(error: Object) -> Object;
    pub fn PyException_SetTraceback(error: Object, trace: Object) -> c_int;
    pub fn PyFloat_FromDouble(value: f64) -> Object;
    pub fn PyGILState_GetThisThreadState() -> *mut c_void;
    pub fn PyGILState_Release(state: c_int);
    pub fn PyInterpreterState_Get() -> *mut c_void;
    pub fn PyInterpreterState_GetDict(interpreter: *mut c_void) -> Object;
    pub fn PyList_AsTuple(list: Object) -> Object;
    pub fn PyList_New(length: usize) -> Object;
    pub fn PyList_SetItem(list: Object, index: usize, item: Object) -> c_int;
    pub fn PyLong_AsUnsignedLongLongMask(number: Object) -> u64;
    pub fn PyLong_FromLongLong(value: i64) -> Object;
    pub fn PyLong_FromUnsignedLongLong(value: u64) -> Object;
    pub fn PyModuleDef_Init(definition: *mut ModuleDef) -> Object;
    pub fn PyNumber_Lshift(number: Object, bits: Object) -> Object;
    pub fn PyNumber_Or(left: Object, right: Object) -> Object;
    pub fn PyNumber_Rshift(number: Object, bits: Object) -> Object;
    pub fn PyObject_CheckBuffer(object: Object) -> c_int;
    pub fn PyObject_Free(memory: *mut c_void);
    pub fn PyThread_get_thread_ident() -> u64;
    pub fn PyThreadState_GetDict() -> Object;
    pub fn PyTuple_GetItem(tuple: Object, index: usize) -> Object;
    pub fn PyTuple_New(length: usize) -> Object;
    pub fn PyTuple_SetItem(tuple: Object, index: usize, item: Object) -> c_int;
    pub fn PyTuple_Size(tuple: Object) -> usize;
    pub fn PyType_FromSpec(spec: *const TypeSpec) -> Object;
    pub fn PyType_GenericAlloc(class: Object, items: usize) -> Object;
    pub fn PyType_GetFlags(class: Object) -> u64;
    pub fn PyType_GetName(class: Object) -> Object;
    pub fn PyUnicode_AsUTF8AndSize(text: Object, length: *mut usize) -> *const u8;
    pub fn PyUnicode_DecodeFSDefaultAndSize(start: *const u8, length: usize) -> Object;
    pub fn PyUnicode_FromOrdinal(code: u32) -> Object;
    pub fn PyUnicode_FromStringAndSize(start: *const u8, length: usize) -> Object;
    pub fn PyUnicode_GetLength(text: Object) -> usize;
    pub fn PyUnicode_ReadChar(text: Object, index: usize) -> u32;

    pub fn atexit(hook: extern "C" fn()) -> c_int;
    fn pause() -> c_int;
}

/// Needs no GIL.
pub fn wait_for_the_end() -> ! {
    loop {
        unsafe { pause() };
    }
}

/// When Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack. Rust
/// would abort the process at that, so the thread stops here instead, as it does in Python 3.14.
struct StopsUnwinding;

impl Drop for StopsUnwinding {
    fn drop(&mut self) {
        wait_for_the_end()
    }
}

macro_rules! may_run_python {
    ($(fn $name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        pub unsafe fn $name($($parameter: $kind),*) $(-> $result)? {
            extern "C-unwind" {
                fn $name($($parameter: $kind),*) $(-> $result)?;
            }
            let guard = StopsUnwinding;
            let result = $name($($parameter),*);
            std::mem::forget(guard);
            result
        }
    )*};
}

may_run_python! {
    fn Py_DecRef(object: Object);
    fn PyBuffer_Release(buffer: *mut Buffer);
    fn PyDict_SetItem(dict: Object, key: Object, value: Object) -> c_int;
    fn PyErr_WriteUnraisable(context: Object);
    fn PyEval_EvalCode(code: Object, globals: Object, locals: Object) -> Object;
    fn PyEval_RestoreThread(state: *mut c_void);
    fn PyFloat_AsDouble(number: Object) -> f64;
    fn PyFrozenSet_New(items: Object) -> Object;
    fn PyGILState_Ensure() -> c_int;
    fn PyIter_Next(iterator: Object) -> Object;
    fn PyList_SetSlice(list: Object, start: isize, end: isize, items: Object) -> c_int;
    fn PyLong_AsLongLongAndOverflow(number: Object, overflow: *mut c_int) -> i64;
    fn PyNumber_Index(number: Object) -> Object;
    fn PyObject_Call(callable: Object, arguments: Object, keywords: Object) -> Object;
    fn PyObject_ClearWeakRefs(object: Object);
    fn PyObject_GetAttr(object: Object, name: Object) -> Object;
    fn PyObject_GetBuffer(object: Object, buffer: *mut Buffer, flags: c_int) -> c_int;
    fn PyObject_GetIter(object: Object) -> Object;
    fn PySequence_Tuple(items: Object) -> Object;
    fn PySet_New(items: Object) -> Object;
    fn PyUnicode_FSConverter(path: Object, bytes: *mut Object) -> c_int;
    fn PyUnicode_InternFromString(text: Text) -> Object;
}
