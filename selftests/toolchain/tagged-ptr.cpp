// SPDX-License-Identifier: GPL-2.0
/* <ptrtag.hpp>, and a value type in a namespace. -DMISUSE=n must not compile. */
#include <atomic>
#include <ptrtag.hpp>
#include <set>
#include <unordered_set>

enum class colour : unsigned char {
	red,
	black
};

struct node {
	ptrtag::tagged_ptr<node, 1, colour> parent;
	int key;
};

struct opaque;
namespace ptrtag
{
template <> struct alignment<opaque> : std::integral_constant<std::size_t, 16> {
};
} // namespace ptrtag

namespace runtime
{
PTRTAG_VALUE(Value,
	     PTRTAG_ALIGNED(8) | PTRTAG_DEFAULT_WINDOW | PTRTAG_UNTAGGED_HEAP,
	     PTRTAG_CONSTANT(nullptr), PTRTAG_IMMEDIATE(colour, colour),
	     PTRTAG_POINTER(node, node), PTRTAG_EVERY_DOUBLE(double));
constexpr Value black = PTRTAG_INIT(Value, colour, colour::black);
} // namespace runtime

typedef ptrtag::tagged_ptr<node, 1, colour> node_link;

constexpr node_link none, black(nullptr, colour::black);
static_assert(none != black && none < black && !black && black == nullptr, "");
static_assert(black.tag() == colour::black &&
		      sizeof(node_link) == sizeof(void *),
	      "");
static_assert(std::is_trivially_copyable<node_link>::value, "");
static_assert(ptrtag::tagged_ptr<opaque, 4>(nullptr, 15).tag() == 15, "");

#if MISUSE + 0 == 1
ptrtag::tagged_ptr<short, 2> too_many_bits(nullptr, 1);
#elif MISUSE + 0 == 2
constexpr ptrtag::tagged_ptr<int, 2> too_large(nullptr, 4);
#endif

int main()
{
	node root = { none, 7 }, leaf = { node_link(&root, colour::black), 8 };
	node_link link = leaf.parent;
	std::atomic<node_link> shared(link);
	ptrtag::tagged_ptr<const node, 1, bool> marked(&leaf, true);

	link.set_tag(colour::red);
	bool ok = link->key == 7 && (*link).key == 7 && link != leaf.parent &&
		  shared.load() == leaf.parent;
	link.set_ptr(&leaf);
	ok = ok && link.get() == &leaf && link.tag() == colour::red &&
	     marked.tag() && marked->key == 8;
	ok = ok &&
	     std::unordered_set<node_link>{ link, link, none, black }.size() ==
		     3 &&
	     std::set<node_link>{ link, link, none }.size() == 2;
	ok = ok && node_link::fits(&root, colour::black) &&
	     !node_link::fits(&root, static_cast<colour>(2));
	return !(ok &&
		 runtime::Value_as_colour(runtime::black) == colour::black &&
		 runtime::Value_as_node(runtime::Value_from_node(&root)) ==
			 &root);
}
