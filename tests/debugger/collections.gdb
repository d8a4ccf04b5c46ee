26: info locals
    cell = Cell = {value = 8}
    checked = RefCell(borrow=0) = {value = 9, borrow = 0}
    count = 10
    counted = Rc(strong=1, weak=0) = {value = 6, strong = 1, weak = 0}
    list = Vec(size=3) = {1, 2, 3}
    map = HashMap(size=1) = {["iron"] = 26}
    no_map = HashMap(size=0)
    os_text = "ochre"
    queue = VecDeque(size=2) = {4, 5}
    set = HashSet(size=1) = {50}
    shared = Arc(strong=1, weak=0) = {value = 7, strong = 1, weak = 0}
    slice = &[u16](size=2) = {2, 3}
    text = "limonite"
    tree = BTreeMap(size=14) = {[0] = 0, [1] = -1, [2] = -2, [3] = -3, [4] = -4, [5] = -5, [6] = -6, [7] = -7, [8] = -8, [9] = -9, [10] = -10, [11] = -11, [12] = -12, [13] = -13}
    tree_set = BTreeSet(size=2) = {97 'a', 98 'b'}
    words = Vec(size=2) = {core::option::Option<alloc::string::String>::Some("bog"), core::option::Option<alloc::string::String>::None}
26: whatis map
    type = std::collections::hash::map::HashMap<&str, u8, std::hash::random::RandomState, alloc::alloc::Global>
26: whatis words
    type = alloc::vec::Vec<core::option::Option<alloc::string::String>, alloc::alloc::Global>
