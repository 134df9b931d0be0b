// SPDX-License-Identifier: GPL-2.0
/* Highway's loops, each for one layout and one set that the compiler knows. */
#include <hwy/highway.h>

#include "../highway.h"

namespace hn = hwy::HWY_NAMESPACE;

namespace
{

const hn::ScalableTag<uint64_t> d;
typedef hn::Vec<decltype(d)> Words;
typedef hn::Mask<decltype(d)> Matches;
const size_t lanes = HWY_LANES(uint64_t);

enum test {
	ONE,
	FEW_COMPARED,
	FEW_AS_BITS
};

template <ptrtag_kind kind, test how> HWY_INLINE Matches matches(Words w)
{
	const ptrtag_scheme s = scanned_scheme(kind);
	const Words field =
		hn::And(w, hn::Set(d, s.tag_mask << s.tag_shift | s.ptr_test));
	Matches found = hn::Eq(field, hn::Set(d, ptrtag_marks_(s, 1)));
	uint64_t bits = 0;

#define ADD_TAG(tag)                                                        \
	if ((tag) <= ptrtag_tag_max(s)) {                                   \
		bits |= 1U << (tag);                                        \
		if (how == FEW_COMPARED)                                    \
			found = hn::Or(                                     \
				found,                                      \
				hn::Eq(field,                               \
				       hn::Set(d, ptrtag_marks_(s, tag)))); \
	}
	FEW_TAGS(ADD_TAG)
	if (how != FEW_AS_BITS)
		return found;
	found = hn::TestBit(hn::Set(d, bits) >>
				    hn::And(hn::ShiftRightSame(w, s.tag_shift),
					    hn::Set(d, s.tag_mask & 63)),
			    hn::Set(d, 1));
	const uint64_t rest = s.ptr_test | (s.tag_mask & ~UINT64_C(63))
						   << s.tag_shift;
	return rest ? hn::And(found, hn::Eq(hn::And(w, hn::Set(d, rest)),
					    hn::Set(d, s.ptr_mark))) :
		      found;
}

template <ptrtag_kind kind, test how, bool in_lanes>
size_t count(const ptrtag_word *array, size_t n, void **)
{
	const uint64_t *words = &array->bits;
	size_t i = 0, found = 0;

	if (in_lanes) {
		Words counts[4] = { hn::Zero(d), hn::Zero(d), hn::Zero(d),
				    hn::Zero(d) };

		for (; i + 4 * lanes <= n; i += 4 * lanes)
			for (size_t j = 0; j < 4; j++) {
				const Matches found_here = matches<kind, how>(
					hn::LoadU(d, words + i + j * lanes));

				counts[j] =
					lanes == 8 ?
						hn::IfThenElse(
							found_here,
							hn::Add(counts[j],
								hn::Set(d, 1)),
							counts[j]) :
						hn::Sub(counts[j],
							hn::VecFromMask(
								d, found_here));
			}
		found = hn::GetLane(hn::SumOfLanes(
			d, hn::Add(hn::Add(counts[0], counts[1]),
				   hn::Add(counts[2], counts[3]))));
	}
	for (; i + lanes <= n; i += lanes)
		found += hn::CountTrue(
			d, matches<kind, how>(hn::LoadU(d, words + i)));
	if (i < n) {
		const Matches left = hn::FirstN(d, n - i);

		found += hn::CountTrue(
			d, hn::And(left, matches<kind, how>(hn::MaskedLoad(
						 left, d, words + i))));
	}
	return found;
}

template <ptrtag_kind kind> HWY_INLINE Words untagged(Words w)
{
	const ptrtag_scheme s = scanned_scheme(kind);

	if (kind == PTRTAG_LOW_BOX)
		w = hn::RotateRight<8>(w);
	else if (s.ptr_shift)
		w = s.ptr_shift > 0 ? hn::ShiftRightSame(w, s.ptr_shift) :
				      hn::ShiftLeftSame(w, -s.ptr_shift);
	return kind == PTRTAG_LOW_BYTE ? w : hn::And(w, hn::Set(d, s.kept));
}

/* With @whole_first, whole vectors are stored while a vector's worth of matches is known to follow. */
template <ptrtag_kind kind, bool whole_first>
size_t filter(const ptrtag_word *array, size_t n, void **pointers)
{
	const uint64_t *words = &array->bits;
	uint64_t *out = reinterpret_cast<uint64_t *>(pointers);
	size_t i = 0, found = 0, safe = n - n % lanes;

	if (whole_first) {
		for (size_t following = 0; safe && following < lanes;)
			following += hn::CountTrue(
				d, matches<kind, ONE>(hn::LoadU(
					   d, words + (safe -= lanes))));
		for (; i < safe; i += lanes) {
			const Words w = hn::LoadU(d, words + i);
			const Matches here = matches<kind, ONE>(w);

			hn::StoreU(hn::Compress(untagged<kind>(w), here), d,
				   out + found);
			found += hn::CountTrue(d, here);
		}
	}
	for (; i + lanes <= n; i += lanes) {
		const Words w = hn::LoadU(d, words + i);

		found += hn::CompressBlendedStore(untagged<kind>(w),
						  matches<kind, ONE>(w), d,
						  out + found);
	}
	if (i < n) {
		const Matches left = hn::FirstN(d, n - i);
		const Words w = hn::MaskedLoad(left, d, words + i);

		found += hn::CompressBlendedStore(
			untagged<kind>(w), hn::And(left, matches<kind, ONE>(w)),
			d, out + found);
	}
	return found;
}

} // namespace

/* clang-format off */
#define LOOPS(kind)                                                            \
	{ { count<kind, ONE, false>, count<kind, ONE, true> },                 \
	  { count<kind, FEW_COMPARED, false>, count<kind, FEW_COMPARED, true>, \
	    count<kind, FEW_AS_BITS, false>, count<kind, FEW_AS_BITS, true> }, \
	  { filter<kind, false>, filter<kind, true> } }

extern "C" const highway_loops LOOPS_NAME = { {
	{}, LOOPS(PTRTAG_LOW_BITS), LOOPS(PTRTAG_LOW_BYTE), LOOPS(PTRTAG_HIGH_BYTE),
	LOOPS(PTRTAG_HIGH_BITS), LOOPS(PTRTAG_MID_BITS), {}, LOOPS(PTRTAG_NAN_BOX),
	LOOPS(PTRTAG_SELF_TAG), LOOPS(PTRTAG_HIGH_BOX), LOOPS(PTRTAG_MID_BOX), LOOPS(PTRTAG_LOW_BOX),
} };
/* clang-format on */
