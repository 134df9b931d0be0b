// SPDX-License-Identifier: GPL-2.0
// A pointer under a 16-bit count, and a number with the same mask.
#[inline(never)]
#[no_mangle]
pub unsafe fn tagged(word: u64, is_wanted: bool) -> u64 {
    let node = (word & 0xffff_ffff_ffff) as *const u64;
    if is_wanted { *node.add(1) } else { 0 }
}

fn main() {
    let node = Box::new([1u64, 2]);
    let count = std::env::args().count() as u64;
    let word = node.as_ptr() as u64 | count << 48;
    println!("{} {}", unsafe { tagged(word, count == 1) }, count.wrapping_mul(0x5deece66d) & 0xffff_ffff_ffff);
}
