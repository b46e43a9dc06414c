"""LaTeX, Markdown and notebooks, each turned into the same passages."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from derivations.errors import InputError
from fastrates.files import decode
from fastrates.solutions.reading.includes import Request
from fastrates.solutions.reading.macros import Expander
from fastrates.solutions.reading.markdown import markdown_tokens
from fastrates.solutions.reading.passages import Formula, Passage, passages
from fastrates.solutions.reading.tokens import Place, Token, tokenize
from fastrates.solutions.reading.vocabulary import is_relation

MAX_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 50_000_000  # a notebook is mostly pictures, which are not read
MAX_INPUTS = 200
MAX_RELATIONS = 20_000

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".rmd", ".qmd"}
_LATEX_SUFFIXES = {".tex", ".sty", ".cls"}
_MARKDOWN_SIGNS = re.compile(r"^(```|~~~|:::|#{1,6} |<!--)", re.MULTILINE)
_LATEX_SIGNS = re.compile(r"\\(documentclass|begin\{document\}|(sub)*section)")
_END_OF_DOCUMENT = re.compile(r"^[ \t]*\\end\s*\{document\}.*|\\end *\{document\}", re.M | re.S)
_PROSE_MAGIC = re.compile(r"\s*%%(latex|markdown)\b")


class Document:
    """A solution and the files that it includes. `notices` say what was left unread."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self.name = name
        self.folder = folder and folder.resolve()
        self.files: list[Path] = []
        self.digest = sha256()  # of those files, as they were read
        self.notices: list[str] = []
        self._characters = 0
        self._homes: dict[str, Path] = {}  # where each included file looks first for its own

    def read(self, text: str) -> list[Passage]:
        found = list(passages(self.expanded(text), self._notice))
        signs = sum(is_relation(t) for p in found if isinstance(p, Formula) for t in p.tokens)
        if signs > MAX_RELATIONS:
            raise InputError(f"{self.name} has more than {MAX_RELATIONS:,} relation signs")
        return found

    def expanded(self, text: str) -> Iterable[Token]:
        """The tokens, with macros and included files put in."""
        tokens = self._tokens(text.removeprefix("\ufeff"), self.name)
        return Expander(self._load, self._notice).expand(tokens)

    def text_of(self, path: Path) -> str:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
        self.files.append(path.resolve())
        self.digest.update(contents := path.read_bytes())
        return decode(contents, path)

    def _notice(self, place: Place, message: str) -> None:
        self.notices.append(f"{place}: {message}")

    def _tokens(self, text: str, name: str) -> Iterator[Token]:
        """The format follows the file's suffix or, for bare text, its look."""
        suffix = Path(name).suffix.lower()
        if suffix == ".ipynb" or re.match(r'\s*\{\s*"(cells|metadata)"', text):
            for place, cell in _prose_cells(text, name):
                yield from markdown_tokens(self._admitted(cell), place, self._notice)
            return
        text, start = self._admitted(text), Place(name, 1)
        looks_like_markdown = _MARKDOWN_SIGNS.search(text) and not _LATEX_SIGNS.search(text)
        if suffix in _MARKDOWN_SUFFIXES or (suffix not in _LATEX_SUFFIXES and looks_like_markdown):
            yield from markdown_tokens(text, start, self._notice)
            return
        if name != self.name:  # A `\subfile` is a whole document, whose end is not ours.
            text = _END_OF_DOCUMENT.sub("", text)
        yield from tokenize(text, start, notice=self._notice)

    def _admitted(self, text: str) -> str:
        """Text with one kind of line end, counted against the limit."""
        text = re.sub(r"\r\n?", "\n", text)
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            raise InputError(f"{self.name} is longer than {MAX_CHARACTERS:,} characters")
        return text

    def _load(self, request: Request) -> list[Token] | None:
        """The tokens of an included file, or None if it is optional and absent."""
        try:
            found = self._find(request)
            if found is None and request.is_optional:
                return None
            if found is None:
                raise InputError("there is no such file")
            path, relative, home = found
            if request.only_if_present or (request.is_package and path in self.files):
                return []
            if path in self.files:
                raise InputError("it has been read already")
            if len(self.files) > MAX_INPUTS:
                raise InputError(f"a document may include {MAX_INPUTS} files")
            text = self.text_of(path)
        except (InputError, OSError, ValueError, RuntimeError) as error:
            why = error if isinstance(error, InputError) else "it cannot be opened"
            self._notice(request.place, f"{request.shown} was not read: {why}")
            return []
        name = str(Path(self.name).parent / relative)
        self._homes[name] = home
        return list(self._tokens(text, name))

    def _find(self, request: Request) -> tuple[Path, Path, Path] | None:
        """The file, its place in the document's folder, and the home of its own includes."""
        if self.folder is None:
            if request.is_package:
                return None
            raise InputError("the solution was given as text, without a folder")
        for relative, home in request.candidates(self._homes.get(request.place.file, Path())):
            path = (self.folder / relative).resolve()
            if not path.is_relative_to(self.folder):
                raise InputError("it is outside the document's folder")
            if path.is_file():
                return path, Path(os.path.normpath(relative)), home
        return None


def _prose_cells(text: str, name: str) -> list[tuple[Place, str]]:
    """All but the code. A raw cell is usually LaTeX, and so is code under `%%latex`."""
    cells = []
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            source = "".join(cell["source"])
            if cell["cell_type"] != "code" or _PROSE_MAGIC.match(source):
                cells.append((Place(name, 1, number), source))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{name} is not a Jupyter notebook: {error}") from None
    return cells
