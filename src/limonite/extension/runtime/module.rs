//! Starting a module. Rust makes its functions and classes, and `prelude.py` gives them their places.
//!
//! Invariant: they are made once in a process, however often the module is imported.

use crate::call::Function;
use crate::classes::{make_class, Class};
use crate::collections::{try_tuple, List};
use crate::failures::{attempt, install_hooks};
use crate::ffi::*;
use crate::object::*;
use crate::output::flush;
use crate::scalars::from_u64;
use std::ffi::{c_int, c_void, CStr};
use std::ptr::{null, null_mut};

pub struct Module {
    /// `prelude.py`, followed by the plan of this module.
    pub prelude: &'static CStr,
    pub classes: &'static [&'static Class],
    pub functions: &'static [&'static Function],
}

static MODULE: Global<*mut Module> = Global::unset();
/// The prelude's globals.
static HELPERS: Global<Object> = Global::unset();
/// Null until the module has started.
static INTERPRETER: Global<*mut c_void> = Global::unset();

static mut SLOTS: [Slot; 2] = [Slot(Py_mod_exec, execute as _), Slot(0, null())];
static mut DEFINITION: ModuleDef = ModuleDef {
    header: Header { references: 1, class: null_mut() },
    interpreters_own: [0; 3],
    name: c"rust".as_ptr(),
    doc_size_and_methods: [0; 3],
    slots: (&raw const SLOTS).cast(),
    collectors_hooks: [0; 3],
};

/// What `PyInit_NAME` returns.
pub unsafe fn define(module: &'static Module) -> Object {
    MODULE.0.set((&raw const *module).cast_mut());
    PyModuleDef_Init(&raw mut DEFINITION)
}

unsafe extern "C" fn execute(module: Object) -> c_int {
    let succeeded = attempt(&mut || {
        if INTERPRETER.0.get().is_null() {
            start(&*MODULE.0.get());
            INTERPRETER.0.set(PyInterpreterState_Get());
        } else if INTERPRETER.0.get() != PyInterpreterState_Get() {
            raise!(PyExc_ImportError, c"a Rust module can be used by only one interpreter")
        }
        helper(c"install", &[module]);
    });
    if succeeded {
        0
    } else {
        -1
    }
}

unsafe fn start(module: &Module) {
    install_hooks();
    atexit(flush);
    run_prelude(module.prelude);
    let mut classes = List::new(module.classes.len());
    let mut number = 0;
    for class in module.classes {
        let adopted = helper(c"adopt", &[from_u64(number).0]);
        let object = if is_none(adopted.0) { make_class(class) } else { adopted };
        class.object.0.set(Owned::share(object.0).give_away());
        classes.push(object);
        number += 1;
    }
    let mut functions = List::new(module.functions.len());
    for function in module.functions {
        functions.push(make_function(function));
    }
    helper(c"assemble", &[classes.list().0, functions.list().0]);
}

unsafe fn run_prelude(source: &CStr) {
    let globals = Owned::new(PyDict_New()).give_away();
    HELPERS.0.set(globals);
    check(PyDict_SetItemString(globals, c"__builtins__".as_ptr(), PyEval_GetBuiltins()));
    let code = Owned::new(Py_CompileString(source.as_ptr(), c"<limonite>".as_ptr(), Py_file_input));
    Owned::new(PyEval_EvalCode(code.0, globals, globals));
}

unsafe fn make_function(function: &Function) -> Owned {
    let method = Box::into_raw(Box::new(MethodDef {
        name: function.name.as_ptr(),
        entry: function.entry,
        flags: METH_FASTCALL_WITH_KEYWORDS,
        doc: function.doc.as_ptr(),
    }));
    Owned::new(match function.class {
        Some(class) => PyDescr_NewMethod(class.object.0.get(), method),
        None => PyCFunction_NewEx(method, null_mut(), null_mut()),
    })
}

/// Calls a function of the prelude. Null if that raises.
#[inline(never)]
pub(crate) unsafe fn try_helper(name: &CStr, arguments: &[Object]) -> Owned {
    let arguments = try_tuple(arguments);
    if arguments.0.is_null() {
        return arguments;
    }
    let function = PyDict_GetItemString(HELPERS.0.get(), name.as_ptr());
    Owned(PyObject_Call(function, arguments.0, null_mut()))
}

#[inline(never)]
pub(crate) unsafe fn helper(name: &CStr, arguments: &[Object]) -> Owned {
    Owned::new(try_helper(name, arguments).give_away())
}
