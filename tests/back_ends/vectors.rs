// Vector intrinsics, of usual and unusual shapes.
#![feature(core_intrinsics, repr_simd)]
use std::fmt::Debug;
use std::hint::black_box;
use std::intrinsics::simd::*;

#[repr(simd)]
#[derive(Clone, Copy)]
struct V<T, const N: usize>([T; N]);

fn show<T: Copy + Debug, const N: usize>(vector: V<T, N>) {
    println!("{:?}", unsafe { (&raw const vector).cast::<[T; N]>().read() });
}

fn main() {
    let a = black_box(V([1i32, -20, i32::MAX, 7]));
    let b = black_box(V([3i32, 6, 2, -7]));
    let x = black_box(V([1.5f32, -2.5, 3e10, f32::NAN]));
    let odd = black_box(V([200u8, 3, 77]));
    unsafe {
        for result in
            [simd_add(a, b), simd_div(a, b), simd_saturating_add(a, b), simd_neg(b), simd_ctlz(a)]
        {
            show(result);
        }
        show(simd_shr(a, V([1; 4])));
        show(simd_rem(simd_mul(odd, odd), V([7, 2, 10])));
        let less: V<i32, 4> = simd_lt(a, b);
        show(simd_select(less, a, b));
        show(simd_select_bitmask(0b0110u8, a, b));
        println!("{} {}", simd_bitmask::<_, u8>(less), simd_reduce_any(less));
        println!("{} {}", simd_reduce_max::<_, i32>(a), simd_reduce_add_ordered::<_, i32>(b, 1));
        show::<i32, 2>(simd_shuffle(a, b, const { V([7u32, 1]) }));
        show::<i8, 4>(simd_as(x));
        show::<i64, 4>(simd_cast(a));
        show::<i32, 4>(simd_ne(x, simd_neg(simd_floor(x))));
        show(simd_insert_dyn(a, black_box(2), simd_extract_dyn::<_, i32>(b, black_box(3))));

        let wide = black_box(V(std::array::from_fn::<i8, 32, _>(|at| (at * 37) as i8)));
        println!("{:x}", simd_bitmask::<V<i8, 32>, u32>(simd_gt(wide, V([0; 32]))));

        let mut memory = [9i32, 8, 7, 6];
        let start = memory.as_mut_ptr();
        let pointers = simd_arith_offset(V([start; 4]), V([3isize, 2, 1, 0]));
        simd_scatter(b, pointers, less);
        show(simd_gather(a, pointers, V([-1i32, 0, -1, 0])));
    }
}
