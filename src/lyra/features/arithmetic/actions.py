"""Exact sums, in fractions. An expression is parsed and walked, never run."""

import ast
import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from lyra.actions import Effect, Result, Run, action
from lyra.actions.arguments import Words
from lyra.errors import InvalidInput

MOST_BITS = 40_000  # of a fraction's parts; a 50-year loan by the month needs about 10,000
LARGEST = 10**100
_NEAR, _SHOWN = Context(prec=60), 20  # digits
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_USAGE = "Use numbers without commas or units, + - * / // % ^, brackets, sqrt, abs and round."
_TOO_BIG = "A number in that is too large or too long to work with."


@action(Effect.READ, tool=True, standalone=True)
def calculate(run: Run, expression: Words) -> Result[None]:
    """Exact arithmetic: + - * / ^ ( ) sqrt(x) round(x, places)."""
    return Result(None, data={"result": evaluate(expression)})


class _Sum:
    def __init__(self, text: str) -> None:
        self.text = text
        self.exact = True

    def value(self, node: ast.expr) -> Fraction:
        found = Fraction(self._value(node))
        if _bits(found) > MOST_BITS or abs(found) >= LARGEST:
            raise InvalidInput(_TOO_BIG)
        return found

    def _value(self, node: ast.expr) -> Fraction | int:
        match node:
            case ast.Constant(value) if type(value) in (int, float):
                written = Decimal(ast.get_source_segment(self.text, node) or "")
                if abs(written.adjusted()) > 100:
                    raise InvalidInput(_TOO_BIG)
                return Fraction(written)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return self.value(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(self.value(left), self.value(right))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.Call(ast.Name("sqrt"), [only], []):
                return self._power(self.value(only), Fraction(1, 2))
            case ast.Call(ast.Name("abs"), [only], []):
                return abs(self.value(only))
            case ast.Call(ast.Name("round"), [first, *rest], []) if len(rest) < 2:
                number = self.value(first)
                scale = self._power(Fraction(10), Fraction(int(self.value(*rest)) if rest else 0))
                half_up = math.floor(abs(number) * scale + Fraction(1, 2)) / scale
                return half_up if number >= 0 else -half_up
        raise InvalidInput(_USAGE)

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if _bits(base) * abs(exponent) > MOST_BITS:
            raise InvalidInput(_TOO_BIG)
        if exponent.denominator == 1:
            return base**exponent.numerator
        if base < 0:
            raise InvalidInput("A negative number has no such root.")
        near = Context(prec=40).plus(_NEAR.power(_decimal(base), _decimal(exponent)))
        root, (up, down) = Fraction(near), exponent.as_integer_ratio()
        self.exact &= max(abs(up), down) <= 12 and root**down == base**up
        return root


def evaluate(expression: str) -> str:
    work = _Sum(" ".join(expression.translate(_SIGNS).split()))
    try:
        found = work.value(ast.parse(work.text, mode="eval").body)
    except ZeroDivisionError:
        raise InvalidInput("That divides by zero.") from None
    except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
        raise InvalidInput(_USAGE) from None
    whole = Context(prec=120)
    number = whole.divide(found.numerator, found.denominator)
    if work.exact and not whole.flags[Inexact]:
        return f"{number:f}" if number.adjusted() > -100 else str(number)
    near = Context(prec=_SHOWN).normalize(number)
    return f"about {near:f}" if abs(near.adjusted()) < _SHOWN else f"about {near}"


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _decimal(number: Fraction) -> Decimal:
    return _NEAR.divide(number.numerator, number.denominator)
