// Sound programs that rustc rejects all the same, each beside its nearest accepted relatives.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- idle reborrow of a static argument
fn show(_: &'static str) {}
pub fn f(name: &'static str) -> impl Fn() { || show(name) } //~ ERROR E0373
//--- reborrow of an argument for any lifetime
fn show(_: &str) {}
pub fn f(name: &'static str) -> impl Fn() { || show(name) }
//--- reborrow of a variable whose lifetime is inferred
fn show(_: &'static str) {}
pub fn f(name: &'static str) -> impl Fn() { let copy = name; || show(copy) }
//--- reborrow where the pointee is inferred
fn show<T: ?Sized>(_: &'static T) {}
pub fn f(name: &'static str) -> impl Fn() { || show(name) }
//--- reborrow of a trait object
fn show(_: &'static dyn Send) {}
pub fn f(name: &'static dyn Send) -> impl Fn() { || show(name) }
//--- idle reborrow at a written type argument
pub fn f<'a>(depth: &'a u8) -> impl Fn() + 'a { || drop::<&'a u8>(depth) } //~ ERROR E0373
//--- reborrow at a type argument with an elided lifetime
pub fn f<'a>(depth: &'a u8) -> impl Fn() + 'a { || drop::<&u8>(depth) }
//--- reborrow for a shorter lifetime
pub fn f<'a>(depth: &'static u8) -> impl Fn() + 'a { || drop::<&'a u8>(depth) }
//--- idle reborrow in a let
pub fn f<'a>(depth: &'a u8) -> impl Fn() + 'a { || { let _seen: &'a u8 = depth; } } //~ ERROR E0373
//--- idle reborrow of a declared variable
fn show(_: &'static str) {}
pub fn f() -> impl Fn() { let name: &'static str = ""; || show({ name }) } //~ ERROR E0373
//--- idle reborrow of a field
pub struct Mine { name: &'static str }
pub struct Sign { text: &'static str }
pub fn f(mine: Mine) -> impl Fn() -> Sign { || Sign { text: mine.name } } //~ ERROR E0373
//--- idle reborrow of a field behind a reference
pub struct Mine { name: &'static str }
impl Mine { fn show(_: &'static str) {} }
pub fn f(mine: &Mine) -> impl Fn() + 'static { || Mine::show(mine.name) } //~ ERROR lifetime
//--- reborrow of a field behind a reference
pub struct Mine { name: &'static str }
impl Mine { fn show(_: &str) {} }
pub fn f(mine: &Mine) -> impl Fn() + 'static { || Mine::show(mine.name) }
//--- reborrow behind an explicit deref
fn show(_: &str) {}
pub fn f(name: &mut &'static str) -> impl Fn() + 'static { || show(*name) }
//--- idle reborrow in a method's argument
pub struct Log;
impl Log { fn add(&self, _: &'static str) {} }
pub fn f(name: &'static str) -> impl Fn() { || Log.add(name) } //~ ERROR E0373
//--- idle reborrow of a promised result
pub fn f<'a>(depth: &'a u8) -> impl Fn() -> &'a u8 { || depth } //~ ERROR E0373
//--- idle reborrow of a promised result, mended
pub fn f<'a>(depth: &'a u8) -> impl Fn() -> &'a u8 { move || depth }
//--- idle reborrow in an assignment
pub fn f<'a>(mut new: &'a u8, mut kept: &'a u8) {
    let mut keep = || kept = new;
    new = &0; //~ ERROR E0506
    keep();
}
//--- reborrow in an assignment
pub fn f<'a, 'b: 'a>(mut new: &'b u8, mut kept: &'a u8) {
    let mut keep = || kept = new;
    new = &0;
    keep();
}

//--- transmute of a hidden type's alias that a bound hides
pub trait Grade { type Is; }
impl<T> Grade for T { type Is = u8; }
pub trait Ore { type Metal; fn smelt(self) -> Self::Metal; }
impl<T: Grade<Is = u8>> Ore for Option<T> { type Metal = u32; fn smelt(self) -> u32 { 0 } }
fn dig<T>() -> impl Ore { None::<T> }
pub fn f<T: Grade>() -> f32 { unsafe { std::mem::transmute(dig::<T>().smelt()) } } //~ ERROR E0512
//--- transmute of a hidden type's alias
pub trait Grade { type Is; }
impl<T> Grade for T { type Is = u8; }
pub trait Ore { type Metal; fn smelt(self) -> Self::Metal; }
impl<T: Grade<Is = u8>> Ore for Option<T> { type Metal = u32; fn smelt(self) -> u32 { 0 } }
fn dig<T>() -> impl Ore { None::<T> }
pub fn f<T>() -> f32 { unsafe { std::mem::transmute(dig::<T>().smelt()) } }

//--- import that waits for the attribute that it may hide
mod tools {}
use self::tools as derive;
#[derive(Clone)] //~ ERROR cannot determine
pub struct Pick;
//--- import that waits for the call that it may hide
mod tools {}
use crate::tools as thread_local;
thread_local!(static DEPTH: u8 = 0); //~ ERROR cannot determine
//--- import from a module that no call can add to
mod shed { pub mod tools {} }
use shed::tools as derive;
#[derive(Clone)]
pub struct Pick;

//--- hidden types with binders of their own
pub fn f<A, B>(again: bool) -> impl Copy {
    if again {
        let _own: fn(&u8) = f::<A, B>(false);
        let _swapped: fn(&u8) = f::<B, A>(false); //~ ERROR another hidden type
    }
    (|_| ()) as fn(&u8)
}
//--- hidden types with one alias's binder
type Visit = fn(&u8);
pub fn f<A, B>(again: bool) -> impl Copy {
    if again {
        let _own: Visit = f::<A, B>(false);
        let _swapped: Visit = f::<B, A>(false);
    }
    (|_| ()) as Visit
}
//--- hidden types with binders, at the same arguments
pub fn f<A, B>(again: bool) -> impl Copy {
    if again {
        let _first: fn(&u8) = f::<A, B>(false);
        let _second: fn(&u8) = f::<A, B>(false);
    }
    (|_| ()) as fn(&u8)
}

//--- size of a struct that ends in an alias which needs that size
pub trait Parse { type Out; }
impl<T: ?Sized> Parse for *const T { type Out = u8; }
pub trait Wrap { type Out; }
impl<T: Parse> Wrap for Option<T> { type Out = u8; }
pub struct Node(<Option<*const Node> as Wrap>::Out); //~ ERROR E0275
//--- size of a struct that has such an alias before its end
pub trait Parse { type Out; }
impl<T: ?Sized> Parse for *const T { type Out = u8; }
pub trait Wrap { type Out; }
impl<T: Parse> Wrap for Option<T> { type Out = u8; }
pub struct Node(<Option<*const Node> as Wrap>::Out, u8);
//--- size of a struct that needs only itself
pub trait Parse { type Out; }
impl<T: ?Sized> Parse for *const T { type Out = u8; }
pub struct Node(<*const Node as Parse>::Out);
pub fn f(node: Node) -> u8 { node.0 }
//--- size of a struct that ends in a rigid alias
pub trait Parse { type Out: ?Sized; fn go() {} }
impl<T: ?Sized> Parse for *const T { type Out = str; }
pub struct Node<T: Parse>(T::Out);
pub fn f<T: Parse>() { <*const Node<T>>::go(); <*const Node<*const u8>>::go() }

//--- undecided alias inside another under a binder
pub trait Family { type Of<T>; }
pub struct Hook<F: Family>(for<'a> fn(F::Of<F::Of<[&'a u8]>>));
pub fn f<F: Family>(hook: Hook<F>) { Hook(hook.0); } //~ ERROR E0277
//--- decided alias inside another under a binder
pub trait Family { type Of<T>; }
pub struct Hook<F: Family>(for<'a> fn(F::Of<F::Of<[&'a u8]>>));
pub fn f<F: Family>(hook: Hook<F>) { Hook::<F>(hook.0); }
//--- undecided alias alone under a binder
pub trait Family { type Of<T>; }
pub struct Hook<F: Family>(for<'a> fn(F::Of<[&'a u8]>));
pub fn f<F: Family>(hook: Hook<F>) { Hook(hook.0); }
//--- undecided alias inside another, in a derive
pub trait Family { type Of<T>; }
#[derive(Clone)] pub struct Hook<F: Family>(for<'a> fn(F::Of<F::Of<[&'a u8]>>)); //~ ERROR E0277

//--- more general input of an async method
pub trait Dig<'a> { async fn dig(site: &'static str); }
impl<'a> Dig<'a> for u8 { async fn dig(_: &'a str) {} } //~ ERROR E0308
//--- more general input of a plain method
pub trait Dig<'a> { fn dig(site: &'static str); }
impl<'a> Dig<'a> for u8 { fn dig(_: &'a str) {} }
//--- input for any lifetime, beside an impl Trait
pub trait Dig { fn dig(site: &'static str) -> impl Sized; }
impl Dig for u8 { fn dig(_: &str) -> u8 { 0 } }
//--- longer result beside an impl Trait
pub trait Dig<'a> { fn dig() -> (&'a str, impl Sized); }
impl<'a> Dig<'a> for u8 { fn dig() -> (&'static str, u8) { ("", 0) } } //~ ERROR E0308
//--- refined result that borrows an input
pub trait Dig { fn dig(&self, site: &str) -> impl Sized; }
impl Dig for u8 { fn dig<'s, 't>(&'s self, site: &'t str) -> (&'t str, &'s u8) { (site, self) } }
