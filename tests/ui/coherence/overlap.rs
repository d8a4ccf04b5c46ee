// Impls overlap unless a bound can never hold, even through another crate's later impls.
trait Mine {}
trait Local {}
struct Pit;

impl<T: Local> Mine for T {}
impl Mine for Pit {}

trait Haul {}
impl<T: Iterator> Haul for T {}
impl Haul for Pit {}
impl Haul for u8 {} //~ ERROR E0119

struct Cart<T>(T);
impl Cart<u8> { fn load() {} }
impl Cart<u16> { fn load() {} }
impl Cart<u8> { fn tip() {} } //~ ERROR E0592
impl<T> Cart<T> { fn tip() {} }

fn main() {}
