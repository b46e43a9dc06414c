"""Whether the words around a link claim it, and claim it exactly.

A counterexample refutes a formula. It refutes the author only if they meant it for those values.
"""

import re

from derivations.notation.trees import Tree, is_e
from fastrates.solutions.formulas.trees import parts_of
from fastrates.solutions.text.phrases import CONNECTING, KNOWN, words_in
from fastrates.solutions.text.sentences import Mood
from fastrates.solutions.text.steps import Step

RECENT = 12  # sentences for which a stated relation is taken to be in the author's mind
POSES_A_PROBLEM = re.compile(
    r"\b(solv\w+|roots?|equation|such that|so that|if|when|set\w*|choos\w+|find|want|need"
    r"|requir\w+)\b"
)
_DENIED = re.compile(
    r"contradict|absurd|impossible|\bfalse\b(?! (posi|nega|alarm|disc))|\b(is|be) wrong|incorrect\b"
    r"|(is a|common|usual|typical) (mistake|error)|\bnot (true|hold|possible)|counter-?example"
    r"|violat|\b(this|it|which) fails\b|might (write|hope|think)|tempting|矛盾"
)
_INEXACT = re.compile(r"roughly|approximately|\bmod(ulo)?\b")
_UP_TO_CONSTANTS = re.compile(
    rf"{_INEXACT.pattern}|approximating|asymptotic|up to (a )?(const|log)|absorb|lower.order|rescal"
    r"|(absolute|universal|some|suitable|large) constant"
    r"|(ignor|dropp?|omitt?)(e|ing)? (the )?(const|log)|replacing"
)
_HEDGED = re.compile(
    rf"{_UP_TO_CONSTANTS.pattern}|(large|small|big) enough|sufficiently|\bfor (large|small)"
    r"|stirling|taylor|w\.?l\.?o\.?g|loss of generality|(may|can) assume"
)
_SUPPOSED = re.compile(r"\b(?:if|when(?:ever)?|in the case|provided|as long as)\b([^,]*)")
_SETTING = re.compile(
    r"^(?:in|with|for|under|using)\b(?! (?:particular|total|example|this))([^,]*),"
)


def doubt_about(step: Step, link: Tree, is_exact: bool = False) -> str:
    """Why a link may not be claimed as it stands. No hedge touches one that `is_exact`."""
    words = f"{step.words} {step.nearby}"
    if step.mood is Mood.DENIED or _DENIED.search(words):
        return "the text may not be asserting it"
    if step.modular and not any(map(_shows_real_numbers, parts_of(link))):
        return "it may be arithmetic in a finite field, or modulo a number"
    if (_INEXACT if is_exact else _HEDGED).search(words):
        return "the text claims it only roughly, or for some values"
    return ""


def is_in_an_unread_case(step: Step, opening: re.Pattern[str] = _SUPPOSED) -> bool:
    return not {*words_in(" ".join(opening.findall(step.words)))} <= KNOWN | CONNECTING


def doubt_about_numbers(step: Step, link: Tree) -> str:
    """Why false arithmetic, with every letter's value known, may be no slip."""
    if step.has_prose and all(x.value is not None and x.value.denominator == 1 for x in link.parts):
        return "it may be the contradiction that is sought"
    said = (x for each in step.prose.described.values() for x in each)
    names_something = any(x.sentence == step.sentence for x in said)  # "With Φ the normal law"
    if (is_in_an_unread_case(step, _SETTING) and not names_something) or "whether" in step.words:
        return "its sentence may give it another setting"
    return ""


def may_be_loose(step: Step) -> bool:
    """Whether `=` may hide a constant here. "For large n" excuses no slip in an identity."""
    return bool(_UP_TO_CONSTANTS.search(f"{step.words} {step.nearby}"))


def _shows_real_numbers(part: Tree) -> bool:
    is_order = part.kind == "chain" and part.text[0] in "<>"
    return is_order or is_e(part) or part.kind in ("log", "exp", "sqrt", "E", "P")


def is_wanted(step: Step) -> bool:
    """Whether the words ask for it, other than as an exercise does."""
    return step.mood is Mood.GOAL and not re.search(r"\b(show|prove)", step.words)
