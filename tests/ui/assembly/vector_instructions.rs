// `core::arch` from SSE2 to AVX2, chosen at run time.
use std::arch::x86_64::*;
use std::mem::transmute;

#[target_feature(enable = "avx2")]
fn reversed_squares(values: [i32; 8]) -> [i32; 8] {
    let vector = unsafe { _mm256_loadu_si256(values.as_ptr().cast()) };
    let squares = _mm256_mullo_epi32(vector, vector);
    let order = _mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    unsafe { transmute(_mm256_permutevar8x32_epi32(squares, order)) }
}

#[target_feature(enable = "sse4.2")]
fn checksum(byte: u8) -> u32 {
    _mm_crc32_u8(0, byte)
}

fn main() {
    assert!(is_x86_feature_detected!("sse2"));
    let spaces = unsafe {
        let text = _mm_loadu_si128(b"a seam of ore, a".as_ptr().cast());
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_srli_si128(text, 1), _mm_set1_epi8(32)))
    };
    assert_eq!(spaces, 0b10_0001_0010_0001);
    if is_x86_feature_detected!("sse4.2") {
        assert_eq!(unsafe { checksum(1) }, 0xf26b_8303);
    }
    if is_x86_feature_detected!("avx2") {
        let squares = unsafe { reversed_squares([1, 2, 3, 4, 5, 6, 7, 8]) };
        assert_eq!(squares, [64, 49, 36, 25, 16, 9, 4, 1]);
    }
}
