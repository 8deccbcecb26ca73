"""Kernels and their arrays, gathered into the definitions of one C file."""

import textwrap
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from feeler.base.arrays import Array
from feeler.firmware.functions import Function
from feeler.firmware.terms import (
    DOUBLE,
    FLOAT,
    INT,
    Term,
    UntranslatableError,
    constant,
    float_text,
    stored_form,
)

# What Python means by these, where C's own operators and functions mean something else.
_HELPERS = {
    "floor_quotient": "a / b - (a % b != 0 && (a < 0) != (b < 0))",
    "floor_remainder": "a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0)",
    "magnitude": "a < 0 ? -a : a",
    **dict.fromkeys(("min_int", "min_float"), "b < a ? b : a"),
    **dict.fromkeys(("max_int", "max_float"), "b > a ? b : a"),
}


class Printer:
    """`table_bytes` are those of all the constant arrays."""

    def __init__(self) -> None:
        self.table_bytes = 0
        self._functions: list[str] = []
        self._tables: list[str] = []
        self._known: dict[Any, Term] = {}
        self._names: set[str] = set()

    def __str__(self) -> str:
        return "\n\n".join([*self._tables, *self._functions])

    def call(self, kernel: Any, terms: Sequence[Term]) -> Term:
        """A kernel is printed once for each set of types that it is called with."""
        key = kernel, *(term.type for term in terms)
        if DOUBLE in key or len(terms) != kernel.py_func.__code__.co_argcount:
            raise UntranslatableError("every argument must be given, as an integer, a float32 or an array")
        if key not in self._known:
            name = self._new_name(f"k_{kernel.__name__.strip('_')}")
            function = Function(kernel, name, key[1:], self)
            self._functions.append(str(function))
            self._known[key] = Term(name, function.returns)
        return _applied(self._known[key], terms)

    def helper(self, name: str, *terms: Term) -> Term:
        if name not in self._known:
            kind = FLOAT if name.endswith("float") else INT
            parameters = ", ".join(f"{kind} {own}" for own in "ab"[: len(terms)])
            self._functions.append(f"static {kind} {name}({parameters}) {{ return {_HELPERS[name]}; }}")
            self._known[name] = Term(name, kind)
        return _applied(self._known[name], terms)

    def array(self, name: str, values: Array) -> Term:
        kind, stored = stored_form(values)
        if (key := (kind, stored.tobytes())) not in self._known:
            name = self._new_name(f"table_{name}")
            items = ", ".join(map(float_text, stored) if kind == FLOAT else map(str, stored.tolist()))
            rows = textwrap.fill(
                items, 110, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
            )
            self._tables.append(f"static const {kind} {name}[{len(stored)}] = {{\n{rows}\n}};")
            self._known[key], self.table_bytes = (
                Term(name, f"const {kind} *"),
                self.table_bytes + stored.nbytes,
            )
        return self._known[key]

    def given(self, name: str, value: Any) -> Term:
        """A term as it is; or one for a number or a constant array."""
        if isinstance(value, Term):
            return value
        return self.array(name, value) if isinstance(value, np.ndarray) else constant(value)

    def _new_name(self, name: str) -> str:
        name = next(
            own for own in (f"{name}_{n}" if n > 1 else name for n in count(1)) if own not in self._names
        )
        self._names.add(name)
        return name


def _applied(function: Term, terms: Sequence[Term]) -> Term:
    return Term(f"{function.text}({', '.join(term.text for term in terms)})", function.type)
