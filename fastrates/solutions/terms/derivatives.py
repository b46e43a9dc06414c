r"""How a derivative is written: `\frac{d}{dx} f`, `\frac{\partial f}{\partial x}`, `\nabla_x f`."""

from sympy import Symbol

from fastrates.solutions.reading.brackets import Group, Nodes, Words, inside
from fastrates.solutions.terms.names import lone_name, name_at, scripts

_D = ("d", Words("d"), r"\partial")


def derivative_at(nodes: Nodes, at: int) -> tuple[Symbol, Nodes, int] | None:
    """The variable and the function of a first derivative, and where it ends."""
    if nodes[at] == r"\nabla":
        below, above, start = scripts(nodes, at + 1)
        return _of(below, nodes[start:], len(nodes)) if not above else None
    if nodes[at] == r"\frac":
        top, bottom, end = inside(nodes[at + 1]), inside(nodes[at + 2]), at + 3
    elif nodes[at] in _D and "/" in nodes[at:]:
        slash = nodes.index("/", at)
        end = (name_at(nodes, slash + 2) or (None, slash))[1]
        top, bottom = nodes[at:slash], nodes[slash + 1 : end]
    else:
        return None
    if not top or top[0] not in _D or top[:1] != bottom[:1] or top[1:2] == ("^",):
        return None
    if len(top) > 1:
        return _of(bottom[1:], top[1:], end)
    return _of(bottom[1:], nodes[end:], len(nodes))


def _of(variable: Nodes, function: Nodes, end: int) -> tuple[Symbol, Nodes, int] | None:
    if len(variable) == 1 and isinstance(variable[0], Group):
        variable = variable[0].items
    name = lone_name(variable)
    return (name.symbol, function, end) if name and name.symbol is not None and function else None
