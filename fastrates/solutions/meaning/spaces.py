"""Which names are vectors or matrices, as the text says or as their places show."""

from derivations.elaboration.guesses import Role, Usual
from derivations.notation.trees import Tree, is_e
from fastrates.solutions.formulas.trees import Key, head_of, is_named, key_of
from fastrates.solutions.meaning.uses import Uses
from fastrates.solutions.text.facts import Shape

_LINEAR = {"+": slice(None), "negative": slice(None), "/": slice(1), "sum": slice(3, 4)}
_LINEAR |= {"E": slice(3, 4), "integral": slice(3, 4)}


def is_transposed(tree: Tree) -> bool:
    return tree.kind == "^" and tree.parts[1].is_name("top")


def is_row(tree: Tree) -> bool:
    """Whether a vector is written transposed, in each of its terms."""
    parts = tree.parts if tree.kind == "*" else tree.parts[_LINEAR.get(tree.kind, slice(0))]
    return is_transposed(tree) or any(map(is_row, parts))


def _is_a_gram_matrix(value: Tree) -> bool:
    """uvᵀ is one, and XᵀX may be."""
    if value.kind != "*":
        return False
    first, *_, last = value.parts
    is_of_capitals = is_transposed(first) and last.kind == "name" and last.text[0].isupper()
    return is_transposed(last) or is_of_capitals


class Spaces:
    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        self.vectors, self.matrices = set[Key](), set[Key]()
        self.dimension: Tree | None = None
        for name in uses.free:
            self._hear(name)
        parts = [x for x, *_ in uses.parts]
        for _ in range(2):
            for part in parts:
                self._learn(part)
        norms = (x for x in parts if x.kind == "index" and x.parts[0].kind == "norm")
        self.has_other_norms = any(x.parts[1].value == 1 or x.parts[1].is_name("oo") for x in norms)

    def _hear(self, name: Tree) -> None:
        said = [x.tree for x in self._uses.facts(name) if x.tree.kind in ("vector", "matrix")]
        kinds, is_bold = {x.kind for x in said}, name.font.startswith("bf")
        is_matrix = "matrix" in kinds or any(x.is_matrix for x in self._uses.descriptions(name))
        values = (x.tree.parts[1] for x in self._uses.facts(name) if x.shape is Shape.VALUE)
        is_matrix |= any(map(_is_a_gram_matrix, values))
        is_declared = self._uses.is_described(name) and not self._uses.is_open(name)
        is_matrix |= name.text.startswith("Sigma") and not (
            is_declared or self._uses.has_range(name)
        )
        is_vector = "vector" in kinds or Role.VECTOR in self._uses.roles(name)
        if is_matrix or (is_bold and not is_vector and name.text[0].isupper()):
            self.matrices.add(key_of(name))
        elif is_vector or is_bold or name.text.startswith("nabla"):
            self.vectors.add(key_of(name))
            self.dimension = self.dimension or next((x.parts[1] for x in said), None)

    def is_array(self, tree: Tree) -> bool:
        """Whether it is a vector or a matrix."""
        if is_named(tree):
            return key_of(head_of(tree)) in self.vectors | self.matrices
        if tree.kind == "*":
            arrays = [x for x in tree.parts if self.is_array(x)]
            return bool(arrays) and (
                len(arrays) == 1 or (not is_row(arrays[0]) and self._has_matrix(tree))
            )
        inner = tree.parts[:1] if tree.kind == "^" and tree.parts[1].value is None else ()
        return any(map(self.is_array, inner or tree.parts[_LINEAR.get(tree.kind, slice(0))]))

    def _has_matrix(self, product: Tree) -> bool:
        bases = (x.parts[0] if x.kind == "^" else x for x in product.parts)
        return any(key_of(head_of(x)) in self.matrices for x in bases)

    def _learn(self, tree: Tree) -> None:
        if tree.kind in ("norm", "inner") or is_transposed(tree):
            self._mark_all(tree.parts[:1] if tree.kind == "^" else tree.parts)
        elif tree.kind == "*":
            if any(map(is_transposed, tree.parts[:-1])):
                self._mark(tree.parts[-1])
            arrays = [x for x in tree.parts if self.is_array(x)]
            for factor in tree.parts if arrays and len(tree.parts) > 1 else ():
                base = factor.parts[0] if factor.kind == "^" else factor
                is_between = is_row(tree.parts[0]) and factor in tree.parts[1:-1]
                may_be = self._may_be_a_matrix(base, is_between)
                if may_be and (factor is not tree.parts[-1] or arrays[1:]):
                    self.vectors.discard(key_of(base))
                    self.matrices.add(key_of(base))
        elif (tree.kind == "+" or tree.text == "=") and any(map(self.is_array, tree.parts)):
            self._mark_all(tree.parts)

    def _may_be_a_matrix(self, name: Tree, is_between_vectors: bool) -> bool:
        is_capital = name.kind == "name" and name.text[0].isupper() and name.font != "word"
        is_a_count = Usual.COUNT.names(name) and not is_between_vectors
        is_number = self._uses.has_range(name) or is_a_count
        return is_capital and not is_number and Role.VECTOR not in self._uses.roles(name)

    def _mark_all(self, trees: tuple[Tree, ...]) -> None:
        for tree in trees:
            self._mark(tree)

    def _mark(self, tree: Tree) -> None:
        if is_named(tree):
            name = head_of(tree)
            if key_of(name) not in self.matrices and not is_e(name):
                self.vectors.add(key_of(name))
        elif tree.kind == "*" and not any(map(self.is_array, tree.parts)):
            free = [x for x in tree.parts if x.value is None and not self._uses.has_range(x)]
            self._mark_all(tuple(free[-1:]))  # Scalars come first.
        elif tree.kind == "^" and tree.parts[1].value is None:
            self._mark(tree.parts[0])
        elif tree.kind != "*":
            self._mark_all(tree.parts[_LINEAR.get(tree.kind, slice(0))])
