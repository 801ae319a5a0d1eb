"""Calls the C libraries by name, converting each argument by its declaration in the headers.

| Declared                | Given                                                        |
|-------------------------|--------------------------------------------------------------|
| a handle                | a Handle, or None                                            |
| an enum                 | the rest of a constant's name: "sampling" for an ab_engine   |
| `char *`                | str, bytes, a path, or NULL                                  |
| `void *`                | bytes                                                        |
| another pointer         | an array of that type, a list, or None                       |
| an array to fill        | Out(shape), and the array is returned                        |
| a last pointer to fill  | nothing, and the value is returned; a handle frees itself    |

cffi releases the GIL for each call.
"""

from __future__ import annotations

import enum
import functools
import importlib
import math
import operator
import os
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import errors, limits
from .progress import Monitor

Pointer = Any
Array = NDArray[Any]
FilePath = str | os.PathLike[str]


class _Null(enum.Enum):
    NULL = 0


# For a text that may be absent. None is refused there, so that a user's None never reaches C.
NULL = _Null.NULL


class Out:
    """An array for C to fill. Text comes back as str, from a last axis that has the terminator.

    With `raw` it stays as bytes, for `as_patterns` to convert if it is ever read.
    """

    def __init__(self, *shape: int, raw: bool = False) -> None:
        self.shape, self.raw = shape, raw


class Handle:
    """Owns an object of a C library, and frees it once no call, view or other object uses it."""

    def __init__(self, make: Callable[..., Pointer], *arguments: object) -> None:
        self._recipe: Callable[[], Pointer] | None = functools.partial(make, *arguments)
        self._held = self._recipe()

    @property
    def _pointer(self) -> Pointer:
        held, recipe = self._held, self._recipe
        if recipe is None:
            raise errors.ArgumentError(f"this {type(self).__name__} is closed")
        if held is None:
            held = self._held = recipe()
        return held

    def close(self) -> None:
        """Give up the memory now. Arrays that were taken from the object stay valid."""
        self._recipe = self._held = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds how the object was made. It is made again when C next needs it."""
        if self._recipe is None:
            raise errors.ArgumentError(f"this {type(self).__name__} is closed")
        return self.__dict__ | {"_held": None}


@functools.cache
def library(prefix: str) -> tuple[Any, Any]:
    name = {"ab": "asyncbool", "ns": "noisystate"}[prefix.lower()]
    ffi = importlib.import_module(f"{__package__}.{name}_ffi").ffi
    path = os.path.join(os.path.dirname(__file__), f"lib{name}.so")
    # Handles may be freed while the interpreter shuts down, so the code must stay.
    return ffi, ffi.dlopen(path, os.RTLD_NOW | os.RTLD_NODELETE)


def symbol(name: str) -> Any:
    return getattr(library(name[:2])[1], name)


@functools.cache
def _function(name: str) -> tuple[Any, Any, Any]:
    ffi = library(name[:2])[0]
    return ffi, symbol(name), ffi.typeof(symbol(name))


@functools.cache
def _words(ctype: Any) -> dict[str, int]:
    common = os.path.commonprefix(list(ctype.relements))  # noqa: RUF071 (they are no paths)
    start = common.rfind("_") + 1
    numbers = sorted(ctype.elements)
    return {ctype.elements[number][start:].lower(): number for number in numbers}


def words(name: str) -> list[str]:
    """The constants of an enum, in order and without their common start."""
    return list(_words(library(name[:2])[0].typeof(name)))


def _constant(ctype: Any, word: object) -> int:
    known = _words(ctype)
    if not isinstance(word, str) or (number := known.get(word.lower().replace("-", "_"))) is None:
        what = ctype.cname.partition("_")[2].replace("_", " ")
        raise errors.ArgumentError(f"unknown {what} {word!r}; choose from {', '.join(known)}")
    return number


@functools.cache
def _dtype(ffi: Any, item: Any) -> np.dtype[Any]:
    kind = "f" if item.cname == "double" else "i" if item.cname.startswith("int") else "u"
    return np.dtype(f"{kind}{ffi.sizeof(item)}")


def encode(text: object) -> bytes:
    if isinstance(text, os.PathLike):
        text = os.fsencode(text)
    if isinstance(text, str):
        text = text.encode("utf-8", "surrogateescape")
    if not isinstance(text, bytes):
        raise TypeError(f"expected text, not {type(text).__name__}")
    if b"\0" in text:
        raise errors.ArgumentError(f"{text[:40]!r} holds a null character")
    return text


def _whole(ffi: Any, ctype: Any, value: Any) -> int:
    number = operator.index(value)
    if int(ffi.cast(ctype, number)) != number:
        raise errors.ArgumentError(f"{number} is out of range")
    return number


def _to_c(ffi: Any, ctype: Any, value: Any, alive: list[Pointer]) -> Any:
    if ctype.kind == "enum":
        return _constant(ctype, value)
    if ctype.kind == "primitive":
        return value if ctype.cname == "double" else _whole(ffi, ctype, value)
    if isinstance(value, Handle):
        value = value._pointer
    elif value is NULL:
        return ffi.NULL
    elif ctype.cname == "char *":
        value = ffi.new("char[]", encode(value))
    elif value is None:
        return ffi.NULL
    elif ctype.cname == "void *":
        value = ffi.from_buffer(value)
    elif isinstance(value, np.ndarray):
        value = np.ascontiguousarray(value, _dtype(ffi, ctype.item))
        value = ffi.from_buffer(ffi.getctype(ctype.item, "[]"), value)
    elif isinstance(value, list):
        items = [_to_c(ffi, ctype.item, item, alive) for item in value]
        value = ffi.new(ffi.getctype(ctype.item, "[]"), items)
    alive.append(value)
    return value


def _from_c(ffi: Any, ctype: Any, value: Any) -> Any:
    if ctype.kind == "enum":
        return next(word for word, number in _words(ctype).items() if number == value)
    if ctype.cname == "char *":
        return ffi.string(value).decode("utf-8", "surrogateescape") if value else None
    return value


def as_patterns(rows: Array) -> Any:
    width = rows.shape[-1] - 1
    texts = rows[..., :width].astype(np.uint32).view(f"U{width}")[..., 0]
    return texts if texts.ndim else str(texts)


class _Call:
    """One call's arguments, which it keeps alive, and its outputs."""

    def __init__(self, name: str, arguments: tuple[object, ...], room: float = math.inf) -> None:
        self.name = name
        self.ffi, self.function, self.signature = _function(name)
        self.alive: list[Pointer] = []
        self.arguments: list[object] = []
        self.outputs: list[tuple[Any, Any]] = []
        for ctype, value in zip(self.signature.args, arguments, strict=False):
            if isinstance(value, Out):
                value = self._make_array(ctype, value, room)
            else:
                value = _to_c(self.ffi, ctype, value, self.alive)
            self.arguments.append(value)
        for ctype in self.signature.args[len(arguments) :]:
            self.arguments.append(self.ffi.new(ctype))
            self.outputs.append((ctype, self.arguments[-1]))

    def _make_array(self, ctype: Any, out: Out, room: float) -> Pointer:
        dtype = _dtype(self.ffi, ctype.item)
        if (size := math.prod(out.shape) * dtype.itemsize) > room:
            raise errors.OutOfMemoryError(
                f"the result needs {size:,} bytes, but the memory limit is {room:,}"
            )
        self.outputs.append((None if out.raw else ctype, np.empty(out.shape, dtype)))
        return self.ffi.from_buffer(self.ffi.getctype(ctype.item, "[]"), self.outputs[-1][1])

    def _output(self, ctype: Any, place: Any) -> Any:
        if isinstance(place, np.ndarray):
            return as_patterns(place) if ctype is not None and ctype.cname == "char *" else place
        if ctype.item.kind != "pointer":
            return _from_c(self.ffi, ctype.item, place[0])
        if not place[0]:
            return None
        owned = ctype.item.item.cname.removeprefix("struct ")
        if owned == "char" and self.name.startswith("ab_"):  # only libnoisystate gives texts away
            return _from_c(self.ffi, ctype.item, place[0])
        free = "ns_text_free" if owned == "char" else f"{owned}_free"
        return _from_c(self.ffi, ctype.item, self.ffi.gc(place[0], symbol(free)))

    def run(self) -> Any:
        return _from_c(self.ffi, self.signature.result, self.function(*self.arguments))

    def results(self) -> Any:
        results = [self._output(*output) for output in self.outputs]
        return results[0] if len(results) == 1 else results or None


def get(name: str, *arguments: object) -> Any:
    """Calls a function that takes no context. Gives its outputs, or else what it returns."""
    if arguments and arguments[0] is None:  # only functions with a context check for NULL
        raise TypeError("expected an object of the library, not None")
    pending = _Call(name, arguments)
    returned = pending.run()
    return pending.results() if pending.outputs else returned


def _new_context(prefix: str, monitor: Monitor) -> tuple[Pointer, Pointer]:
    """A context with the current settings, and the callback that it needs alive."""
    ffi, settings = library(prefix)[0], limits.current()
    if not (context := symbol(f"{prefix}_context_new")()):
        raise errors.OutOfMemoryError("no memory for a context")
    context = ffi.gc(context, symbol(f"{prefix}_context_free"))
    for name in ("threads", "memory_limit", "vector_bits", "time_limit"):
        if value := getattr(settings, name):
            get(f"{prefix}_context_set_{name}", context, value)

    # Python runs its signal handlers in here, so this is also where Ctrl-C is noticed.
    def report(_user: Pointer, stage: Pointer, fraction: float) -> int:
        monitor.report(ffi.string(stage).decode(), fraction if fraction >= 0 else None)
        return 0

    callback = ffi.callback(f"{prefix}_progress_fn", report, error=1, onerror=monitor.keep)
    symbol(f"{prefix}_context_set_progress")(context, callback, ffi.NULL)
    return context, callback


def attempt(name: str, *arguments: object) -> tuple[Any, BaseException | None]:
    """Calls a function in a context of its own. Gives its outputs, and what stopped it."""
    prefix, monitor = name[:2], Monitor()
    context, _callback = _new_context(prefix, monitor)
    pending = _Call(name, (context, *arguments), symbol(f"{prefix}_context_memory_limit")(context))
    try:
        status = pending.run()
    finally:
        results = pending.results()
        monitor.close()
    for index in range(symbol(f"{prefix}_context_warning_count")(context)):
        errors.warn(get(f"{prefix}_context_warning", context, index))
    if monitor.exception is not None or status == "ok":
        return results, monitor.exception
    kind = errors.FOR_STATUS.get(status, errors.Error)
    return results, kind(get(f"{prefix}_context_error", context))


def call(name: str, *arguments: object) -> Any:
    """Calls a function in a context of its own, and gives its outputs or raises."""
    results, exception = attempt(name, *arguments)
    if exception is None:
        return results
    try:
        raise exception
    finally:
        del exception  # a cycle through this frame would keep the arguments alive


def part(name: str, owner: Handle | Pointer, *arguments: object) -> Pointer:
    """A pointer into another object, which it keeps alive. None for NULL."""
    held = owner._pointer if isinstance(owner, Handle) else owner
    pointer = get(name, held, *arguments)
    return library(name[:2])[0].gc(pointer, lambda _, kept=held: None) if pointer else None


def view(
    name: str, owner: Handle | Pointer, *arguments: object, shape: Any, writable: bool = False
) -> Any:
    """An array over another object's memory, which it keeps alive. None for NULL."""
    ffi, _, signature = _function(name)
    if (pointer := part(name, owner, *arguments)) is None:
        return None
    dtype = _dtype(ffi, signature.result.item)
    memory = memoryview(ffi.buffer(pointer, int(np.prod(shape)) * dtype.itemsize))
    return np.frombuffer(memory if writable else memory.toreadonly(), dtype).reshape(shape)


def read_bytes(pointer: Pointer) -> bytes:
    """The content of an ab_bytes."""
    data = symbol("ab_bytes_data")(pointer)
    return bytes(library("ab")[0].buffer(data, get("ab_bytes_size", pointer)))


def integer(digits: str) -> int:
    """int() refuses text of over 4,300 digits."""
    return int(Decimal(digits))


def count(name: str, *arguments: object) -> Any:
    """The integer whose digits a function writes in the manner of snprintf(); None for none."""
    size = get(name, *arguments, NULL, 0) + 1
    return integer(get(name, *arguments, Out(size), size)) if size > 1 else None


def each(name: str, *arguments: object, count: int) -> list[Any]:
    """What a function returns for each last argument below `count`, converting the rest once."""
    pending = _Call(name, (*arguments, 0))
    ffi, ctype = pending.ffi, pending.signature.result
    found = map(functools.partial(pending.function, *pending.arguments[:-1]), range(count))
    if ctype.kind == "enum":
        names = {number: word for word, number in _words(ctype).items()}
        return [names[number] for number in found]
    if ctype.cname == "char *":
        return [ffi.string(t).decode("utf-8", "surrogateescape") if t else None for t in found]
    return list(found)
