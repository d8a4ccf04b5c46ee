23: info locals
    low = beyond_rustc::Signed::Low(1)
    sure = core::result::Result<u8, beyond_rustc::Never>::Ok(8)
    wide = core::option::Option<u128>::Some(9)
18: p large
    [5, 5, 5, 5, 5]
27: p found
    3
29: p found
    3
12: p hidden
    3
12: p late
    3
36: p depth
    No symbol 'depth' in current context
36: p hidden
    No symbol 'hidden' in current context
