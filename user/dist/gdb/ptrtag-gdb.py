# SPDX-License-Identifier: MIT
"""Shows what a PTRTAG_VALUE, a ptrtag_word or a ptrtag::tagged_ptr holds.

In gdb: source ptrtag-gdb.py. `print/r` shows the bits.
"""

import struct
from typing import Iterable, Iterator, Optional, cast

import gdb

ALL_BITS = (1 << 64) - 1
# From scheme.h and box.h.
NAN_BOX, SELF_TAG = 7, 8
NAN_LAST_DOUBLE = 0xFFF8 << 48
HOLE = 9


def rotate_right(bits: int, by: int, width: int = 64) -> int:
    by %= width
    return (bits >> by | bits << (width - by)) & ((1 << width) - 1)


def signed(bits: int, width: int) -> int:
    bits &= (1 << width) - 1
    return bits - (bits >> (width - 1) << width)


def double_text(bits: int) -> str:
    return repr(struct.unpack("<d", struct.pack("<Q", bits))[0])


def enumerators(enum: gdb.Type) -> dict[str, int]:
    return {(f.name or "").split("::")[-1]: f.enumval & ALL_BITS for f in enum.fields()}


def describe_value(value: gdb.Value) -> str:
    """A PTRTAG_VALUE. Its member ptrtag_debug_ has a type that describes it."""
    layout, masks, *types = value["ptrtag_debug_"].type.target().fields()
    assert layout.type is not None and masks.type is not None
    known = enumerators(layout.type) | enumerators(masks.type)
    prefix = next(iter(enumerators(masks.type))).removesuffix("mark_")

    def term(name: str) -> int:
        return known[prefix + name]

    bits = int(value["bits"])
    if any(f.name == "type_" for f in value.type.strip_typedefs().fields()):
        tag = int(value["type_"]) ^ term("double_")
        is_bare = bool(term("doubles_")) and tag == term("double_")
    else:
        tag = bits >> term("tag_shift_") & (1 << term("n_")) - 1
        is_bare = bits >> 60 != HOLE if term("boxes_") else bits < term("mark_")
    if is_bare:
        tag = term("double_")
    if tag >= len(types):
        return f"no valid value: {bits:#x}"

    name, c_type = (types[tag].name or "").removeprefix("is_"), types[tag].type
    assert c_type is not None
    address = gdb.Value(rotate_right(bits, signed(term("ptr_shift_"), 8)) & term("kept_"))
    width = term("bits_" + name)
    if is_bare:
        return f"{name} {double_text(bits)}"
    if term("boxes_") >> tag & 1:
        box = address.cast(c_type.pointer())
        return f"{name} {float(box.dereference())!r}, boxed at {int(address):#x}"
    if term("pointers_") >> tag & 1:
        return f"{name} ({c_type}) {address.cast(c_type)}"
    if not width:
        return name
    return f"{name} {gdb.Value(signed(bits >> term('shift_'), width)).cast(c_type)}"


def schemes_in_scope() -> Iterator[tuple[str, gdb.Value]]:
    """Innermost first: locals, arguments, then the file's own variables."""
    try:
        frame = gdb.selected_frame()
        block: Optional[gdb.Block] = frame.block()
    except (gdb.error, RuntimeError):
        return
    while block:
        for symbol in cast(Iterable[gdb.Symbol], block):
            is_data = symbol.is_variable or symbol.is_argument
            if is_data and symbol.type and symbol.type.strip_typedefs().tag == "ptrtag_scheme":
                yield symbol.name, symbol.value(frame)
        block = block.superblock


def describe_word(s: gdb.Value, bits: int) -> str:
    """A ptrtag_word, as word.h, int.h and double.h read it."""
    kind, width = int(s["kind"]), int(s["word_bits"])
    if not kind:
        return f"{bits:#x}, with no scheme"
    if bits & int(s["ptr_test"]) == int(s["ptr_mark"]):
        address = rotate_right(bits, int(s["ptr_shift"]), width) & int(s["kept"])
        tag = bits >> int(s["tag_shift"]) & int(s["tag_mask"])
        return f"{'offset' if s['offsets'] else 'pointer'} {address:#x}, tag {tag}"
    if bits & int(s["int_test"]) == int(s["int_mark"]):
        return f"integer {signed(bits - int(s['int_zero']), width) >> int(s['int_shift'])}"
    if kind == SELF_TAG and bits & 7 == int(s["double_mark"]):
        bias = (2 * int(s["double_mark"]) + 1) << 58
        return f"double {double_text((rotate_right(bits, 5) - bias) & ALL_BITS)}"
    if int(s["ptr_mark"]) >> 60 == HOLE or (kind == NAN_BOX and bits <= NAN_LAST_DOUBLE):
        return f"double {double_text(bits)}"
    return f"no valid word: {bits:#x}"


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


class WordFunction(gdb.Function):
    """$ptrtag(SCHEME, WORD): what a ptrtag_word holds in that scheme."""

    def __init__(self) -> None:
        super().__init__("ptrtag")

    def invoke(self, *arguments: gdb.Value) -> str:
        scheme, word = arguments
        is_struct = word.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT
        return describe_word(scheme, int(word["bits"] if is_struct else word) & ALL_BITS)


def describe(value: gdb.Value) -> Optional[str]:
    c_type = value.type.strip_typedefs()
    tag = c_type.tag or ""
    if c_type.code != gdb.TYPE_CODE_STRUCT or value.is_optimized_out:
        return None
    if tag == "ptrtag_word":
        # A word does not know its scheme, so this names the one that it took.
        for name, scheme in schemes_in_scope():
            return f"{describe_word(scheme, int(value['bits']))} (by {name})"
    elif tag.startswith("ptrtag::tagged_ptr<"):
        word, mask = int(value["word"]), (1 << int(cast(gdb.Value, c_type.template_argument(1)))) - 1
        pointer = gdb.Value(word & ~mask).cast(c_type.template_argument(0).pointer())
        return f"({pointer.type}) {pointer}, tag {gdb.Value(word & mask).cast(c_type.template_argument(2))}"
    elif c_type.fields() and not c_type.fields()[0].name:
        value["ptrtag_debug_"]  # raises gdb.error if it is not a PTRTAG_VALUE
        return describe_value(value)
    return None


def find_printer(value: gdb.Value) -> Optional[Text]:
    try:
        text = describe(value)
    except gdb.error:
        return None
    return Text(text) if text else None


gdb.pretty_printers.append(find_printer)
WordFunction()
