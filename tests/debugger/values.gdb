39: info locals
    big = 18446744073709551615
    byte = 200
    double = -2.25
    half = 16
    int = -32
    letter = 233 '\xe9'
    long = -64
    short = -16
    single = 1.5
    size = 9
    tiny = -8
    unit = ()
    unsigned = 32
    word = -1
    yes = true
39: whatis letter
    type = char
39: whatis size
    type = usize
39: p DEPTH
    400
39: p SEAMS
    [-1, 0, 1]
54: info locals
    array = [[1, 2], [3, 4]]
    bits = values::Bits {whole: 131073, halves: [1, 2]}
    empty = []
    holder = values::Holder<values::Point, 2> {items: [values::Point {x: 1, y: -2}, values::Point {x: 1, y: -2}], unit: core::marker::PhantomData<values::Point>}
    marker = values::Marker
    metres = values::Metres (2.5, 3)
    nest = values::Nest<u8> (1, core::option::Option<*const values::Nest<(u8, u8)>>::None)
    packed = values::Packed {flag: 1, count: 70000}
    point = values::Point {x: 1, y: -2}
    tuple = (1, 2.5, (true, 120 'x'))
54: p (tuple.2).1
    120 'x'
54: p holder.items[1].y
    -2
54: whatis holder
    type = values::Holder<values::Point, 2>
54: ptype Metres
    type = struct values::Metres (
      f32,
      u8,
    )
66: info locals
    block = values::Shape::Block{wide: 3, high: 4}
    circle = values::Shape::Circle(0.5)
    counted = core::option::Option<core::num::nonzero::NonZero<u16>>::Some(core::num::nonzero::NonZero<u16> (core::num::niche_types::NonZeroU16Inner (9)))
    dot = values::Shape::Dot
    failed = core::result::Result<u8, values::Ore>::Err(values::Ore::Iron)
    first = values::Niched::First
    inner_none = core::option::Option<core::option::Option<bool>>::Some(core::option::Option<bool>::None)
    last = values::Niched::Last
    letter = values::Niched::Letter(113 'q', 5)
    lone = values::Lone::Only(6)
    nested = core::option::Option<core::option::Option<bool>>::Some(core::option::Option<bool>::Some(true))
    none = core::option::Option<u32>::None
    ore = values::Ore::Tin
    outer_none = core::option::Option<core::option::Option<bool>>::None
    slope = values::Slope::Down
    some = core::option::Option<u32>::Some(7)
    zero = core::option::Option<core::num::nonzero::NonZero<u16>>::None
66: p block.high
    4
66: p circle.0
    0.5
66: ptype Shape
    type = enum values::Shape {
      Dot,
      Circle(f64),
      Block{wide: u16, high: u16},
    }
66: ptype Ore
    type = enum values::Ore {
      Iron,
      Tin,
    }
83: p text
    "ore"
83: p slice[1]
    30
83: p slice.length
    2
83: p *shared
    10
83: p (*raw).y
    6
83: p *boxed
    values::Point {x: 7, y: 8}
83: p boxed.x
    7
84: p *chain.next.0
    values::Chain {link: 2, next: core::option::Option<alloc::boxed::Box<values::Chain, alloc::alloc::Global>>::None}
84: p *object
    values::Point {x: 5, y: 6}
84: p tail.length
    2
84: p boxed_slice.length
    2
84: p doubled(21)
    42
85: whatis slice
    type = &[i32]
85: whatis raw
    type = *mut values::Point
85: whatis boxed
    type = *mut values::Point
85: whatis object
    type = &dyn core::fmt::Debug
85: whatis sendable
    type = alloc::boxed::Box<(dyn core::ops::function::Fn<(u8), Output=u8> + core::marker::Send), alloc::alloc::Global>
85: whatis function
    type = *mut fn (i32) -> i32
90: p *self
    values::Point {x: 1, y: 2}
90: p by
    3
90: p far
    true
90: whatis by
    type = u8
104: info locals
    level = 1
107: p level
    "inner"
109: info locals
    level = 1
    level = 2
112: p found
    3
117: p depth
    2
117: p deeper
    12
120: p turn
    40
120: p iter
    core::ops::range::Range<i32> {start: 41, end: 41}
124: p kept
    3
124: p twice
    6
124: p turn
    No symbol 'turn' in current context
131: p total
    13
131: p step
    10
131: p point__x
    2
137: p moved
    values::closures::{closure_env#1} {owned: [4, 4, 4, 4]}
135: p owned
    [4, 4, 4, 4]
152: p waiting
    core::task::poll::Poll<u32>::Pending
152: p (*future.pointer).kept
    21
145: p start
    20
145: p kept
    21
145: p fresh
    42
145: p is_first
    false
153: p done
    core::task::poll::Poll<u32>::Ready(42)
