/* SPDX-License-Identifier: MIT */
/*
 * ptrtag for C++11 and later: all of <ptrtag.h>, and a typed tagged pointer.
 *
 *	enum class colour { red, black };
 *	ptrtag::tagged_ptr<node, 1, colour> parent(&root, colour::black);
 *
 * The tag takes the bits that the type's alignment leaves clear. That is
 * low-bits, which is safe on every host, so there is nothing to verify.
 */
#ifndef PTRTAG_HPP
#define PTRTAG_HPP

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "ptrtag.h"

namespace ptrtag
{

/* Specialise this for a type that is opaque, or is always allocated more aligned. */
template <class T>
struct alignment : std::integral_constant<std::size_t, alignof(T)> {
};

template <> struct alignment<void> : std::integral_constant<std::size_t, 1> {
};

/* @Tag is bool, an unsigned integer or an enum. @T may still be incomplete. */
template <class T, unsigned int Bits, class Tag = unsigned int> class tagged_ptr
{
	static_assert(std::is_integral<Tag>::value || std::is_enum<Tag>::value,
		      "ptrtag: a tag is bool, an integer or an enum");
	static_assert(Bits <= 30 && Bits <= (std::is_same<Tag, bool>::value ?
						     1 :
						     8 * sizeof(Tag)),
		      "ptrtag: the tag's type does not have that many bits");

	/* Every member that makes a word comes here, by when the type is complete. */
	static constexpr std::uintptr_t tag_mask() noexcept
	{
		static_assert(
			alignment<typename std::remove_cv<T>::type>::value >>
					Bits !=
				0,
			"ptrtag: the type's alignment leaves too few bits for this tag; "
			"2^Bits must not exceed it: use alignas, or specialise ptrtag::alignment");
		return (std::uintptr_t(1) << Bits) - 1;
	}

	/* Not constexpr, so a constant that does not fit stops the build. */
	static std::uintptr_t does_not_fit() noexcept
	{
		assert(false &&
		       "ptrtag: the tag is too large, or the pointer is misaligned");
		__builtin_trap();
	}

	static constexpr std::uintptr_t checked(std::uintptr_t bits,
						std::uintptr_t allowed) noexcept
	{
		return bits & ~allowed ? does_not_fit() : bits;
	}

	static constexpr std::uintptr_t bits_of(Tag tag) noexcept
	{
		return checked(static_cast<std::uintptr_t>(tag), tag_mask());
	}

	static std::uintptr_t address_of(T *p) noexcept
	{
		return checked(reinterpret_cast<std::uintptr_t>(p),
			       ~tag_mask());
	}

	std::uintptr_t word;

      public:
	typedef T element_type;
	typedef Tag tag_type;

	/* C++ has no constant for an address as a number, so only null is constexpr. */
	constexpr tagged_ptr() noexcept : word(0)
	{
	}

	constexpr tagged_ptr(std::nullptr_t, Tag tag = Tag()) noexcept
	    : word(bits_of(tag))
	{
	}

	explicit tagged_ptr(T *p) noexcept : word(address_of(p))
	{
	}

	tagged_ptr(T *p, Tag tag) noexcept : word(address_of(p) | bits_of(tag))
	{
	}

	/* Making one of a pair that does not fit ends the program; this asks first. */
	static bool fits(T *p, Tag tag) noexcept
	{
		return !(reinterpret_cast<std::uintptr_t>(p) & tag_mask()) &&
		       !(static_cast<std::uintptr_t>(tag) & ~tag_mask());
	}

	T *get() const noexcept
	{
		return reinterpret_cast<T *>(word & ~tag_mask());
	}

	constexpr Tag tag() const noexcept
	{
		return static_cast<Tag>(word & tag_mask());
	}

	void set_ptr(T *p) noexcept
	{
		word = address_of(p) | (word & tag_mask());
	}

	void set_tag(Tag tag) noexcept
	{
		word = (word & ~tag_mask()) | bits_of(tag);
	}

	T *operator->() const noexcept
	{
		return get();
	}

	typename std::add_lvalue_reference<T>::type operator*() const noexcept
	{
		return *get();
	}

	/* Whether the pointer is not null, whatever the tag. */
	constexpr explicit operator bool() const noexcept
	{
		return (word & ~tag_mask()) != 0;
	}

	/* The word, as the C functions take it with the layout of low-bits. */
	constexpr ptrtag_word bits() const noexcept
	{
		return ptrtag_word{ word };
	}

	/* These compare the pointer first, and then the tag. */
	/* clang-format off */
	friend constexpr bool operator==(tagged_ptr a, tagged_ptr b) noexcept { return a.word == b.word; }
	friend constexpr bool operator!=(tagged_ptr a, tagged_ptr b) noexcept { return a.word != b.word; }
	friend constexpr bool operator<(tagged_ptr a, tagged_ptr b) noexcept { return a.word < b.word; }
	friend constexpr bool operator>(tagged_ptr a, tagged_ptr b) noexcept { return a.word > b.word; }
	friend constexpr bool operator<=(tagged_ptr a, tagged_ptr b) noexcept { return a.word <= b.word; }
	friend constexpr bool operator>=(tagged_ptr a, tagged_ptr b) noexcept { return a.word >= b.word; }
	/* clang-format on */

	/* p == nullptr would otherwise depend on the tag. */
	/* clang-format off */
	friend constexpr bool operator==(tagged_ptr a, std::nullptr_t) noexcept { return !a; }
	friend constexpr bool operator==(std::nullptr_t, tagged_ptr a) noexcept { return !a; }
	friend constexpr bool operator!=(tagged_ptr a, std::nullptr_t) noexcept { return !!a; }
	friend constexpr bool operator!=(std::nullptr_t, tagged_ptr a) noexcept { return !!a; }
	/* clang-format on */
};

} // namespace ptrtag

namespace std
{

template <class T, unsigned int Bits, class Tag>
struct hash<ptrtag::tagged_ptr<T, Bits, Tag>> {
	size_t operator()(ptrtag::tagged_ptr<T, Bits, Tag> p) const noexcept
	{
		return static_cast<size_t>(ptrtag_mix_(p.bits().bits));
	}
};

} // namespace std

#endif
