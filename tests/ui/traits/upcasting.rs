// A diamond of supertraits: one upcast keeps the vtable, the other goes through its pointer.
trait Rock { fn mass(&self) -> u32; }
trait Hard: Rock { fn mohs(&self) -> u32; }
trait Shiny: Rock { fn lustre(&self) -> u32; }
trait Gem: Hard + Shiny {
    fn carats(&self) -> u32;
    fn cut<T>(&self, _: T) where Self: Sized {}
}

impl Rock for u32 { fn mass(&self) -> u32 { *self } }
impl Hard for u32 { fn mohs(&self) -> u32 { self + 1 } }
impl Shiny for u32 { fn lustre(&self) -> u32 { self + 2 } }
impl Gem for u32 { fn carats(&self) -> u32 { self + 3 } }

fn main() {
    let gem: Box<dyn Gem + Send> = Box::new(10u32);
    assert_eq!([gem.mass(), gem.mohs(), gem.lustre(), gem.carats()], [10, 11, 12, 13]);
    let hard: &dyn Hard = &*gem;
    let shiny: &dyn Shiny = &*gem;
    let rock: &dyn Rock = shiny;
    assert_eq!([hard.mohs(), shiny.lustre(), shiny.mass(), rock.mass()], [11, 12, 10, 10]);
}
