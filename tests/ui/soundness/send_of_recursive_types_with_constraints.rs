//@ check-pass
// An auto trait of many types that hold one another is proved quickly, also when it needs something of regions.
struct Leaf<'a>(*const &'a u8);
unsafe impl Send for Leaf<'static> {}
struct S0<'a>(Leaf<'a>, Vec<S1<'a>>, Vec<S8<'a>>, Vec<S15<'a>>, Vec<S2<'a>>);
struct S1<'a>(Leaf<'a>, Vec<S4<'a>>, Vec<S11<'a>>, Vec<S18<'a>>, Vec<S5<'a>>);
struct S2<'a>(Leaf<'a>, Vec<S7<'a>>, Vec<S14<'a>>, Vec<S1<'a>>, Vec<S8<'a>>);
struct S3<'a>(Leaf<'a>, Vec<S10<'a>>, Vec<S17<'a>>, Vec<S4<'a>>, Vec<S11<'a>>);
struct S4<'a>(Leaf<'a>, Vec<S13<'a>>, Vec<S0<'a>>, Vec<S7<'a>>, Vec<S14<'a>>);
struct S5<'a>(Leaf<'a>, Vec<S16<'a>>, Vec<S3<'a>>, Vec<S10<'a>>, Vec<S17<'a>>);
struct S6<'a>(Leaf<'a>, Vec<S19<'a>>, Vec<S6<'a>>, Vec<S13<'a>>, Vec<S0<'a>>);
struct S7<'a>(Leaf<'a>, Vec<S2<'a>>, Vec<S9<'a>>, Vec<S16<'a>>, Vec<S3<'a>>);
struct S8<'a>(Leaf<'a>, Vec<S5<'a>>, Vec<S12<'a>>, Vec<S19<'a>>, Vec<S6<'a>>);
struct S9<'a>(Leaf<'a>, Vec<S8<'a>>, Vec<S15<'a>>, Vec<S2<'a>>, Vec<S9<'a>>);
struct S10<'a>(Leaf<'a>, Vec<S11<'a>>, Vec<S18<'a>>, Vec<S5<'a>>, Vec<S12<'a>>);
struct S11<'a>(Leaf<'a>, Vec<S14<'a>>, Vec<S1<'a>>, Vec<S8<'a>>, Vec<S15<'a>>);
struct S12<'a>(Leaf<'a>, Vec<S17<'a>>, Vec<S4<'a>>, Vec<S11<'a>>, Vec<S18<'a>>);
struct S13<'a>(Leaf<'a>, Vec<S0<'a>>, Vec<S7<'a>>, Vec<S14<'a>>, Vec<S1<'a>>);
struct S14<'a>(Leaf<'a>, Vec<S3<'a>>, Vec<S10<'a>>, Vec<S17<'a>>, Vec<S4<'a>>);
struct S15<'a>(Leaf<'a>, Vec<S6<'a>>, Vec<S13<'a>>, Vec<S0<'a>>, Vec<S7<'a>>);
struct S16<'a>(Leaf<'a>, Vec<S9<'a>>, Vec<S16<'a>>, Vec<S3<'a>>, Vec<S10<'a>>);
struct S17<'a>(Leaf<'a>, Vec<S12<'a>>, Vec<S19<'a>>, Vec<S6<'a>>, Vec<S13<'a>>);
struct S18<'a>(Leaf<'a>, Vec<S15<'a>>, Vec<S2<'a>>, Vec<S9<'a>>, Vec<S16<'a>>);
struct S19<'a>(Leaf<'a>, Vec<S18<'a>>, Vec<S5<'a>>, Vec<S12<'a>>, Vec<S19<'a>>);
fn send<T: Send>(_: T) {}
fn check(x: S0<'static>) { send(x) }
fn main() {}
