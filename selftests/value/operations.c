// SPDX-License-Identifier: GPL-2.0
/*
 * PTRTAG_VALUE, for each way of declaring one. two-words.c and fast-math.c run
 * this again.
 */
#include <kselftest_harness.h>
#include <sys/mman.h>

#include "common/random.h"
#include "lib/util.h"

#define SIGN BIT(63)
#define INFINITE UINT64_C(0x7ff0000000000000)
#define IS_NAN(bits) (((bits) & ~SIGN) > INFINITE)

struct object {
	_Alignas(16) double number;
};

enum colour {
	RED,
	GREEN = -3
};

static unsigned int boxes_made;
/* Not a constant, whose sign -ffast-math may drop. */
static volatile uint64_t negative_zero = SIGN;

static const double *box(double d)
{
	static struct object boxes[8];
	struct object *next = &boxes[boxes_made++ % ARRAY_SIZE(boxes)];

	next->number = d;
	return &next->number;
}

/* clang-format off */
#define IMMEDIATES                                                             \
	PTRTAG_CONSTANT(nil), PTRTAG_CONSTANT(true), PTRTAG_IMMEDIATE(bool, bool), \
	PTRTAG_IMMEDIATE(colour, enum colour), PTRTAG_INTEGER(int, 46)
#define FOUR_POINTERS(name)                                                    \
	PTRTAG_POINTER(name##1, char), PTRTAG_POINTER(name##2, const void),    \
	PTRTAG_POINTER(name##3, int(void)), PTRTAG_POINTER(name##4, struct opaque)
#define OBJECT PTRTAG_POINTER(object, struct object)
struct opaque;

PTRTAG_VALUE(sixteen, 0, IMMEDIATES, FOUR_POINTERS(a), PTRTAG_DOUBLE(double, box),
	     FOUR_POINTERS(b), PTRTAG_CONSTANT(NULL), OBJECT);
PTRTAG_VALUE(eight, PTRTAG_ALIGNED(8), PTRTAG_DOUBLE(double, box), IMMEDIATES,
	     PTRTAG_POINTER(text, char), OBJECT);
PTRTAG_VALUE(every, PTRTAG_ALIGNED(4) | PTRTAG_DEFAULT_WINDOW | PTRTAG_UNTAGGED_HEAP,
	     IMMEDIATES, FOUR_POINTERS(a), OBJECT, PTRTAG_EVERY_DOUBLE(double));
PTRTAG_VALUE(no_double, 0, IMMEDIATES, OBJECT);
PTRTAG_VALUE(pooled, 0, IMMEDIATES, PTRTAG_IMMEDIATE(ref, uint32_t), PTRTAG_EVERY_DOUBLE(double));

_Static_assert(PTRTAG_KEY(eight, bool, true) != PTRTAG_KEY(eight, bool, false) &&
	       PTRTAG_KEY(eight, bool) != PTRTAG_KEY(eight, nil), "");
_Static_assert(sizeof(sixteen) == (PTRTAG_IN_TWO_WORDS_ ? 16 : 8), "");

static double double_of(uint64_t bits)
{
	double d;

	memcpy(&d, &bits, sizeof(d));
	return d;
}

static uint64_t bits_of(double d)
{
	uint64_t bits;

	memcpy(&bits, &d, sizeof(d));
	return bits;
}

/* Each sign and exponent with three fractions, which cover every mark; then random bits. */
#define NR_DOUBLES (3 * 4096 + 20000)
static uint64_t some_double(uint64_t i, uint64_t *seed)
{
	const uint64_t fractions[] = { 0, BITS(51, 0), next_random(seed) >> 12 };

	return i < 3 * 4096 ? i / 3 << 52 | fractions[i % 3] : next_random(seed);
}

#define TYPES_OF(v, x)                                                         \
	(v##_is_nil(x) + v##_is_true(x) + v##_is_bool(x) + v##_is_colour(x) + v##_is_int(x))

#define TEST_IMMEDIATES(v)                                                     \
TEST(v##_immediates_come_back)                                                 \
{                                                                              \
	static const v constants[] = { PTRTAG_INIT(v, nil), PTRTAG_INIT(v, true), \
		PTRTAG_INIT(v, bool), PTRTAG_INIT(v, bool, true),              \
		PTRTAG_INIT(v, colour, GREEN), PTRTAG_INIT(v, int, -5) };      \
	const v made[] = { v##_nil(), v##_true(), v##_from_bool(false),        \
		v##_from_bool(true), v##_from_colour(GREEN), v##_from_int(-5) }; \
	const enum v##_type types[] = { v##_type_nil, v##_type_true, v##_type_bool, \
		v##_type_bool, v##_type_colour, v##_type_int };                \
	const int64_t most = (int64_t)BIT(45) - 1;                             \
	v x = v##_nil();                                                       \
									       \
	for (size_t i = 0; i < ARRAY_SIZE(made); i++) {                        \
		EXPECT_EQ(types[i], v##_type_of(made[i]));                     \
		EXPECT_EQ(1, TYPES_OF(v, made[i]));                            \
		for (unsigned int type = 0; type < v##_types_; type++)         \
			EXPECT_EQ(type == types[i], v##_has_type(made[i], type)); \
		EXPECT_FALSE(v##_has_reference(made[i]) || v##_reference(made[i])); \
		for (size_t j = 0; j < ARRAY_SIZE(made); j++) {                \
			EXPECT_EQ(i == j, v##_same(made[i], constants[j]));    \
			EXPECT_EQ(i == j, v##_equal(made[i], constants[j]));   \
			EXPECT_EQ(i == j, v##_key(made[i]) == v##_key(constants[j])); \
			EXPECT_EQ(i == j, v##_hash(made[i]) == v##_hash(constants[j])); \
		}                                                              \
	}                                                                      \
	EXPECT_EQ(PTRTAG_KEY(v, int, -5), v##_key(made[5]));                   \
	EXPECT_TRUE(!v##_as_bool(made[2]) && v##_as_bool(made[3]));            \
	EXPECT_EQ(GREEN, v##_as_colour(made[4]));                              \
	EXPECT_FALSE(v##_try_from_int(most + 1, &x) || v##_try_from_int(-most - 2, &x) || \
		     v##_try_from_int(INT64_MIN, &x) || !v##_is_nil(x));       \
	EXPECT_TRUE(v##_try_from_int(most, &x) && v##_as_int(x) == most);      \
	EXPECT_TRUE(v##_try_from_int(-most - 1, &x) && v##_as_int(x) == -most - 1); \
}

/* What is recorded and verified is what is used: the same bits, in the same places. */
#define TEST_POINTERS(v)                                                       \
TEST(v##_holds_the_pointers_of_its_recorded_scheme)                            \
{                                                                              \
	const struct ptrtag_scheme s = ptrtag_layout((int)v##_kind, &v##_needs); \
									       \
	ASSERT_NE(PTRTAG_NO_SCHEME, s.kind);                                   \
	for (unsigned int bit = 0; bit <= PTRTAG_WORD_BITS; bit++) {           \
		struct object *p = (void *)(bit ? (uintptr_t)1 << (bit - 1) : 0); \
		bool fits = ptrtag_fits(s, p, 0) && !((uintptr_t)p % v##_needs.align); \
		v x = v##_nil();                                               \
									       \
		ASSERT_EQ(fits, v##_try_from_object(p, &x));                   \
		ASSERT_EQ(fits ? v##_type_object : v##_type_nil, v##_type_of(x)); \
		if (!fits)                                                     \
			continue;                                              \
		EXPECT_TRUE(v##_is_object(x) && !TYPES_OF(v, x) && v##_has_reference(x)); \
		EXPECT_TRUE(v##_as_object(x) == p && v##_reference(x) == p);   \
		EXPECT_TRUE(v##_same(x, v##_from_object(p)));                  \
		EXPECT_TRUE(v##_same(x, v##_from_reference(v##_type_object, v##_as_reference(x)))); \
		if (s.tag_bits)                                                \
			EXPECT_EQ(ptrtag_pack_unchecked(s, p, v##_type_object).bits, x.bits); \
	}                                                                      \
}

#define TEST_DOUBLES(v)                                                        \
TEST(v##_keeps_any_64_bits_a_double)                                           \
{                                                                              \
	static const v constants[] = { PTRTAG_INIT_DOUBLE(0), PTRTAG_INIT_DOUBLE(-6.022e23) }; \
	uint64_t seed = 16;                                                    \
	v zeroed;                                                              \
									       \
	for (uint64_t i = 0; i < NR_DOUBLES; i++) {                            \
		uint64_t bits = some_double(i, &seed), back;                   \
		bool is_rare = v##_boxes_ != 0 && bits >> 60 == 9;             \
		unsigned int before = boxes_made;                              \
		v x = v##_from_double(double_of(bits)), y;                     \
									       \
		ASSERT_EQ(is_rare, boxes_made - before);                       \
		ASSERT_EQ(is_rare, v##_has_reference(x));                      \
		ASSERT_EQ(!is_rare, v##_try_from_double(double_of(bits), &y)); \
		ASSERT_TRUE(v##_is_double(x) && !TYPES_OF(v, x));              \
		ASSERT_EQ(v##_type_double, v##_type_of(x));                    \
		ASSERT_TRUE(v##_has_type(x, v##_type_double) && !v##_has_type(x, v##_type_int)); \
		back = bits_of(v##_as_double(x));                              \
		ASSERT_TRUE(IS_NAN(bits) ? IS_NAN(back) : back == bits);       \
		y = v##_from_double(double_of(bits));                          \
		ASSERT_TRUE(v##_same(x, y) && v##_hash(x) == v##_hash(y));     \
		ASSERT_EQ(!IS_NAN(bits), v##_equal(x, y));                     \
		y = v##_from_double(double_of(bits ^ 1));                      \
		ASSERT_FALSE(v##_equal(x, y));                                 \
		y = v##_from_double_result(-(v##_as_double(x) + v##_as_double(y))); \
		ASSERT_EQ(v##_type_double, v##_type_of(y));                    \
	}                                                                      \
	memset(&zeroed, 0, sizeof(zeroed));                                    \
	EXPECT_TRUE(v##_same(zeroed, constants[0]));                           \
	EXPECT_TRUE(v##_same(v##_from_double(-6.022e23), constants[1]));       \
	zeroed = v##_from_double(double_of(negative_zero));                    \
	EXPECT_TRUE(v##_equal(zeroed, constants[0]) && !v##_same(zeroed, constants[0])); \
	EXPECT_EQ(v##_hash(zeroed), v##_hash(constants[0]));                   \
}

TEST_IMMEDIATES(sixteen) TEST_POINTERS(sixteen) TEST_DOUBLES(sixteen)
TEST_IMMEDIATES(eight) TEST_POINTERS(eight) TEST_DOUBLES(eight)
TEST_IMMEDIATES(every) TEST_POINTERS(every) TEST_DOUBLES(every)
TEST_IMMEDIATES(no_double) TEST_POINTERS(no_double)
TEST_IMMEDIATES(pooled) TEST_DOUBLES(pooled)

static const double *box_in(struct object *place, double d)
{
	place->number = d;
	return &place->number;
}

PTRTAG_VALUE(placed, 0, PTRTAG_DOUBLE_WITH(double, box_in, struct object *));

TEST(a_box_can_take_a_context)
{
	struct object place = { 0 };
	placed x = placed_from_double_result(&place, -1e-200);

	EXPECT_EQ(bits_of(-1e-200), bits_of(placed_as_double(x)));
	EXPECT_EQ(PTRTAG_KEEPS_ALL_ ? NULL : &place, placed_reference(x));
	EXPECT_FALSE(placed_has_reference(placed_from_double(&place, 1e-200)));
}

TEST(what_promises_no_more_than_alignment_runs_here_with_the_highest_address)
{
	struct object *on_heap = malloc(sizeof(*on_heap)), on_stack;
	void *high = mmap((void *)(UINTPTR_MAX >> 9 & ~(uintptr_t)0xffff), 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct object *const pointers[] = { on_heap, &on_stack, high };

	ASSERT_NE(MAP_FAILED, high);
	EXPECT_EQ(0, sixteen_verify() | eight_verify() | no_double_verify() | pooled_verify());
	for_each(p, pointers) {
		EXPECT_EQ(*p, sixteen_as_object(sixteen_from_object(*p)));
		EXPECT_EQ(*p, eight_as_object(eight_from_object(*p)));
		EXPECT_EQ(*p, no_double_as_object(no_double_from_object(*p)));
	}
	free(on_heap);
}
/* clang-format on */

TEST_HARNESS_MAIN
