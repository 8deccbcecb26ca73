"""A kernel's expressions as C, typed as Numba types them."""

import ast
import builtins
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from feeler.base.routine import single, unsigned
from feeler.firmware.terms import (
    ATOM,
    DOUBLE,
    FLOAT,
    INT,
    LOOSE,
    PRODUCT,
    SUM,
    Term,
    UntranslatableError,
    constant,
)

_ARITHMETIC = {ast.Add: ("+", SUM), ast.Sub: ("-", SUM), ast.Mult: ("*", PRODUCT), ast.Div: ("/", PRODUCT)}
_BITWISE = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.RShift: ">>"}
_FLOORED = {ast.FloorDiv: "floor_quotient", ast.Mod: "floor_remainder"}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_MATH = [
    *("sqrt", "exp", "log", "log1p", "hypot", "copysign"),
    *("sin", "cos", "tan", "tanh", "asin", "acos", "atan", "atan2"),
]
_FUNCTIONS: dict[Any, tuple[str, str]] = {
    **{getattr(math, name): (f"{name}f({{}})", FLOAT) for name in _MATH},
    **{getattr(math, name): (f"({name}({{}}) != 0)", INT) for name in ("isnan", "isinf", "isfinite")},
    **{getattr(math, name): (f"(int32_t){name}f({{}})", INT) for name in ("floor", "ceil")},
}
_WIDENS = "this would be worked out in double precision. Make each number a float32 with single()"


class Expressions:
    """`variables` are the function's own. `outside` gives the term for a global array, or a helper's call."""

    def __init__(self, variables: Mapping[str, Term], scope: Mapping[str, Any], outside: Any) -> None:
        self._variables, self._scope, self._outside = variables, scope, outside
        self.used: set[str] = set()

    def __call__(self, node: ast.expr) -> Term:
        method: Callable[[ast.expr], Term] | None = getattr(self, f"_{type(node).__name__.lower()}", None)
        if method is None:
            raise UntranslatableError(f"C has nothing like {ast.unparse(node)}")
        return method(node)

    def integer(self, node: ast.expr) -> Term:
        if (term := self(node)).type != INT:
            raise UntranslatableError(f"{ast.unparse(node)} is not an integer")
        return term

    def truth(self, node: ast.expr) -> Term:
        term = self(node)
        is_plain = term.type == INT and not isinstance(node, ast.BinOp | ast.IfExp)
        return term if is_plain else self._compare(ast.Compare(node, [ast.NotEq()], [ast.Constant(0)]))

    def binary(self, left: Term, operator: ast.operator, right: Term) -> Term:
        kind, own = _common(left, right), type(operator)
        if own in _ARITHMETIC and (kind == FLOAT or own is not ast.Div):
            sign, binding = _ARITHMETIC[own]
            return Term(f"{left.within(binding)} {sign} {right.within(binding + 1)}", kind, binding)
        if kind == INT and own in _BITWISE:
            return Term(f"{left.within(ATOM)} {_BITWISE[own]} {right.within(ATOM)}", INT, LOOSE)
        if kind == INT and own in _FLOORED:
            return self._outside.helper(_FLOORED[own], left, right)
        raise UntranslatableError(_WIDENS if own is ast.Div else "C has no operator that does exactly this")

    def _constant(self, node: ast.Constant) -> Term:
        return constant(node.value)

    def _name(self, node: ast.Name | ast.Attribute) -> Term:
        if isinstance(node, ast.Name) and node.id in self._variables:
            self.used.add(node.id)
            return self._variables[node.id]
        if isinstance(value := self._global(node), np.ndarray):
            return self._outside.array(ast.unparse(node).strip("_").lower(), value)
        return constant(value)

    _attribute = _name

    def _global(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr)
        if isinstance(node, ast.Name) and node.id not in self._variables:
            if node.id in self._scope or hasattr(builtins, node.id):
                return self._scope.get(node.id, getattr(builtins, node.id, None))
            raise UntranslatableError(f"{node.id} has no value here that C would agree on")
        raise UntranslatableError(f"C has nothing like an attribute or a call of {ast.unparse(node)}")

    def _binop(self, node: ast.BinOp) -> Term:
        return self.binary(self(node.left), node.op, self(node.right))

    def _unaryop(self, node: ast.UnaryOp) -> Term:
        if isinstance(node.op, ast.Not):
            return Term(f"!{self.truth(node.operand).within(ATOM)}", INT, LOOSE)
        term = self(node.operand)
        if not isinstance(node.op, ast.USub) or term.is_array:
            raise UntranslatableError("C has no operator that does exactly this")
        return Term(f"-{term.within(ATOM)}", term.type, LOOSE, None if term.value is None else -term.value)

    def _boolop(self, node: ast.BoolOp) -> Term:
        sign = " && " if isinstance(node.op, ast.And) else " || "
        terms = [(self.truth(value), isinstance(value, ast.Compare)) for value in node.values]
        return Term(sign.join(term.text if bare else term.within(SUM) for term, bare in terms), INT, LOOSE)

    def _compare(self, node: ast.Compare) -> Term:
        terms, parts = [self(own) for own in (node.left, *node.comparators)], []
        for left, operator, right in zip(terms, node.ops, terms[1:], strict=False):
            if type(operator) not in _COMPARISONS:
                raise UntranslatableError("C has no operator that does exactly this")
            left, right = _exactly_as(left, right.type), _exactly_as(right, left.type)
            _common(left, right)
            parts.append(f"{left.within(SUM)} {_COMPARISONS[type(operator)]} {right.within(SUM)}")
        return Term(" && ".join(parts), INT, LOOSE)

    def _ifexp(self, node: ast.IfExp) -> Term:
        test, body, other = self.truth(node.test), self(node.body), self(node.orelse)
        kind = body.type if body.is_array and body.type == other.type else _common(body, other)
        return Term(f"{test.text} ? {body.within(SUM)} : {other.within(SUM)}", kind, LOOSE)

    def _subscript(self, node: ast.Subscript) -> Term:
        array, part = self(node.value), node.slice
        if not array.is_array or (isinstance(part, ast.Slice) and part.step):
            raise UntranslatableError("only arrays have items, and slices can't have steps")
        index = (part.lower or ast.Constant(0)) if isinstance(part, ast.Slice) else part
        if ((position := self.integer(index)).value or 0) < 0:
            raise UntranslatableError("C doesn't count from an array's end")
        if isinstance(part, ast.Slice):
            return Term(f"{array.text} + {position.within(PRODUCT)}", array.type, SUM)
        return Term(f"{array.within(ATOM)}[{position.text}]", FLOAT if FLOAT in array.type else INT)

    def _call(self, node: ast.Call) -> Term:
        function, terms = self._global(node.func), [self(argument) for argument in node.args]
        kinds = {term.type for term in terms}
        if node.keywords:
            raise UntranslatableError("C has no arguments by name")
        if hasattr(function, "py_func"):
            return self._outside.call(function, terms)
        if function in (single, int, unsigned) and len(terms) == 1 and not terms[0].is_array:
            return _cast(terms[0], FLOAT if function is single else INT)
        if function in _FUNCTIONS:
            if kinds != {FLOAT}:
                raise UntranslatableError(_WIDENS)
            return Term(
                _FUNCTIONS[function][0].format(", ".join(t.text for t in terms)), _FUNCTIONS[function][1]
            )
        if function is abs and kinds == {FLOAT}:
            return Term(f"fabsf({terms[0].text})", FLOAT)
        if function is abs and kinds == {INT}:
            return self._outside.helper("magnitude", *terms)
        if function in (min, max) and len(terms) > 1:
            result = terms[0]
            for term in terms[1:]:
                name = f"{function.__name__}_{'float' if _common(result, term) == FLOAT else 'int'}"
                result = self._outside.helper(name, result, term)
            return result
        raise UntranslatableError(f"C has nothing like {ast.unparse(node.func)}()")


def _cast(term: Term, kind: str) -> Term:
    if term.value is not None:
        return constant(single(term.value) if kind == FLOAT else int(term.value))
    return term if term.type == kind else Term(f"({kind}){term.within(ATOM)}", kind, PRODUCT)


def stored_as(term: Term, kind: str) -> Term:
    """A number as it is put into an array."""
    if term.is_array or term.type == "void":
        raise UntranslatableError("only a number can be put into an array")
    return _cast(term, kind)


def _exactly_as(term: Term, kind: str) -> Term:
    """A literal that float32 holds exactly compares alike in either precision."""
    is_exact = kind == FLOAT and term.value is not None and float(single(term.value)) == term.value
    return _cast(term, FLOAT) if is_exact else term


def _common(left: Term, right: Term) -> str:
    if left.is_array or right.is_array:
        raise UntranslatableError("C has no arithmetic on whole arrays")
    if left.type != right.type or left.type == DOUBLE:
        raise UntranslatableError(_WIDENS)
    return left.type
