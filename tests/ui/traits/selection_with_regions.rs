// Which candidate proves a goal, where lifetimes or binders are all that tell candidates apart.
trait At<'a> {}
fn two_clauses<'a, 'b, T: At<'a> + At<'b>>() {} //~ ERROR E0283

impl At<'_> for Box<u32> {}
impl At<'static> for Box<u16> {}
fn everywhere<T: for<'a> At<'a>>() {}
fn own_binder_rules_out_an_impl() { everywhere::<Box<_>>() }

trait Indirect<'a> {}
impl<'a, T: At<'a>> Indirect<'a> for T {}
fn indirectly<T: for<'a> Indirect<'a>>() {}
fn outer_binder_does_not() { indirectly::<Box<_>>() } //~ ERROR E0283

trait Same { type This: ?Sized; }
trait Holds { type Held: Same<This: Copy>; }
fn bound_of_another_alias<T: Holds>(x: T::Held) -> (T::Held, T::Held)
where T::Held: Same<This = T::Held> {
    (x, x) //~ ERROR E0382
}

trait Family { type Of<U>; }
fn of<T: Family, U>(_: U) -> T::Of<U> { loop {} }
fn stated_value_guesses_no_argument<T: Family<Of<u32> = u32>>() {
    let unknown = Default::default();
    let _ = of::<T, _>(unknown);
    let _: i32 = unknown;
}

fn method_on_own_opaque_type(again: bool) -> impl Iterator<Item = ()> {
    if again { method_on_own_opaque_type(false).next(); }
    std::iter::empty()
}

#[derive(Clone)]
struct Pass<'a>(&'a u8);
impl Copy for Pass<'static> {}
#[derive(Clone)]
struct Holder<'a>(Pass<'a>);
impl<'a> Copy for Holder<'a> {} //~ ERROR E0204

fn relaxed_twice<T: ?Sized>() where T: ?Sized {} //~ ERROR E0203

fn main() {}
