"""Processor instructions that numba has no name for. LLVM supplies them on any processor."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic

VECTOR_BYTES = 32
LANES = 16  # of 32 bits
_WORD = ir.IntType(64)
_FLAG = ir.IntType(1)
_NUMBERS = ir.VectorType(ir.IntType(32), LANES)
_GOLDEN_RATIO = _WORD(0x9E3779B97F4A7C15)  # as a fraction of 2**64


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _vector_address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """That of the LANES elements from `index` on."""
    if context.enable_boundscheck:
        length = context.make_array(array_type)(context, builder, array).nitems
        for end in (index, builder.add(index, _WORD(LANES - 1))):
            cgutils.do_boundscheck(context, builder, end, length)
    address = _address(context, builder, array_type, array, index)
    return builder.bitcast(
        address, ir.VectorType(ir.IntType(array_type.dtype.bitwidth), LANES).as_pointer()
    )


def _load_numbers(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """The LANES elements from `index` on, which may have 16 bits or 32."""
    numbers = builder.load(_vector_address(context, builder, array_type, array, index), align=2)
    return numbers if numbers.type == _NUMBERS else builder.zext(numbers, _NUMBERS)


def _repeated(builder: Any, vector: Any, word: Any) -> Any:
    one = builder.insert_element(vector(None), builder.trunc(word, vector.element), _WORD(0))
    return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), vector.count)(None))


@intrinsic
def window(typing: Any, array: Any, start: Any, length: Any) -> Any:
    """array[start:start + length] without Python's clipping, which outweighs a short loop."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = context.make_array(array)(context, builder, args[0])
        if context.enable_boundscheck:
            for index in (args[1], builder.add(args[1], args[2])):
                cgutils.do_boundscheck(context, builder, index, builder.add(view.nitems, _WORD(1)))
        view.data = builder.gep(view.data, [args[1]])
        view.nitems, view.shape = args[2], cgutils.pack_array(builder, [args[2]])
        return view._getvalue()

    return array(array, types.int64, types.int64), generate


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    """The number of set bits. In a plain loop it becomes the widest vector code available."""
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not zero."""
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(
        args[0], _FLAG(1)
    )


@intrinsic
def bit_length(typing: Any, word: Any) -> Any:
    """The position after the highest set bit."""
    return types.int64(types.int64), lambda context, builder, _, args: builder.sub(
        _WORD(64), builder.ctlz(args[0], _FLAG(0))
    )


@intrinsic
def shift_right(typing: Any, word: Any, places: Any) -> Any:
    """Shift in zeros. Words are int64, because numba turns uint64 mixed with int64 into floats."""
    signature = types.int64(types.int64, types.int64)
    return signature, lambda context, builder, _, args: builder.lshr(*args)


@intrinsic
def hash_slot(typing: Any, key: Any, slots: Any) -> Any:
    """A number below `slots` that depends on all bits of `key`: Fibonacci hashing, scaled."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        mixed = builder.mul(builder.xor(args[0], builder.lshr(args[0], _WORD(29))), _GOLDEN_RATIO)
        scaled = builder.mul(builder.zext(mixed, wide), builder.zext(args[1], wide))
        return builder.trunc(builder.lshr(scaled, wide(64)), _WORD)

    return types.int64(types.int64, types.int64), generate


@intrinsic
def claim(typing: Any, counters: Any, index: Any) -> Any:
    """Add one to a counter that threads share, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], *args)
        return builder.atomic_rmw("add", address, _WORD(1), "monotonic")

    return types.int64(counters, types.int64), generate


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for an element ahead of its use. The index may lie outside the array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, integer = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(_address(context, builder, signature.args[0], *args), pointer)
        shape = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(function, [address, integer(0), integer(3), integer(1)])

    return types.void(array, types.int64), generate


@intrinsic
def equal_bytes(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """One bit for each of the VECTOR_BYTES bytes from `index` on, set where it equals `value`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), VECTOR_BYTES)
        address = _address(context, builder, signature.args[0], args[0], args[1])
        found = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        equal = builder.icmp_unsigned("==", found, _repeated(builder, vector, args[2]))
        return builder.zext(builder.bitcast(equal, ir.IntType(VECTOR_BYTES)), _WORD)

    return types.int64(array, types.int64, types.int64), generate


@intrinsic
def copy_backwards(typing: Any, source: Any, end: Any, lowest: Any, target: Any, at: Any) -> Any:
    """Copy the LANES numbers before `end`, last first. Count those before one below `lowest`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.sub(args[1], _WORD(LANES))
        numbers = _load_numbers(context, builder, source, args[0], start)
        numbers = builder.shuffle_vector(numbers, numbers, _NUMBERS(list(range(LANES))[::-1]))
        builder.store(numbers, _vector_address(context, builder, target, *args[3:]), align=4)
        is_low = builder.icmp_signed("<", numbers, _repeated(builder, _NUMBERS, args[2]))
        first_low = builder.cttz(builder.bitcast(is_low, ir.IntType(LANES)), _FLAG(0))
        return builder.zext(first_low, _WORD)

    return types.int64(source, types.int64, types.int64, target, types.int64), generate


@intrinsic
def lanes_at_least(typing: Any, source: Any, at: Any, least: Any) -> Any:
    """One bit for each of the LANES numbers from `at` on, set where it is `least` or more."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        numbers = _load_numbers(context, builder, source, *args[:2])
        is_high = builder.icmp_unsigned(">=", numbers, _repeated(builder, _NUMBERS, args[2]))
        return builder.zext(builder.bitcast(is_high, ir.IntType(LANES)), _WORD)

    return types.int64(source, types.int64, types.int64), generate


@intrinsic
def fill_lanes(typing: Any, target: Any, at: Any, value: Any) -> Any:
    """Set the LANES numbers from `at` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _vector_address(context, builder, target, *args[:2])
        builder.store(_repeated(builder, _NUMBERS, args[2]), address, align=4)

    return types.void(target, types.int64, types.int64), generate
