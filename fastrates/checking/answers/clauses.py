"""The words round an answer: "with probability 1 - δ, ..., where C = 4B, for n ≥ 2".

No clause is dropped in silence. A reason or a gloss is set aside, and the feedback says so. Any
other clause may narrow the claim or widen it, so it is kept as a condition, read or not.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

from derivations.notation import NotationError, split_answer, symbol
from derivations.notation.answers import top_level

_PROSE = re.compile(r"\\(?:text[a-z]*|mbox|mathrm)\s*\{((?=[^{}]*[\s.])[^{}]*|where|with|for)\}")
_MARKUP = re.compile(r"\$|`|\\[()\[\]]|\\q?quad(?![A-Za-z])|\\(?:begin|end)\{[a-z*]+\}|&|\\\\")
_SUPPOSING = r"for|if|when(?:ever)?|provided|assuming|given|under|\\forall|∀"
_EXPLAINING = (
    r"where|as|since|because|using|by(?=\s+(?!log|sqrt|exp)[a-z]{3})"
    r"|instead of|rather than|which"
)
_CUT = re.compile(
    rf"(?<![\w\\])(?:(?P<opener>{_SUPPOSING}|{_EXPLAINING}|with|w\.?\s?(?:h\.?\s?)?p\.?|\\exists|∃)"
    r"|so|hence|thus|therefore|then|gives|yields|or|i\.e\.)(?!\w)"
    r"|[,;](?!\d)|(?<!\d),|:(?!=)|(?<!prob)\.(?=\s+(?-i:[A-Z]))",
    re.IGNORECASE,
)
_DENIAL = r"n['’]t\b|\b(?:not|never|cannot)\b"
_FILLER = re.compile(
    r"^(?:(?:and|it|that|we|one|you|(?-i:I(?= [a-z]{3}))|can|should|would|must|get|have|obtain|to"
    r"|needs?|requires?|suffices|let(?:['’]s)?|pick(?:ing)?|put(?:ting)?|select|use|tak(?:e|ing)"
    r"|choos(?:e|ing)|set(?:ting)?|(?:an?|the) (?:rate|bound) of)\b\s*)+"
    r"|\s+(?:suffices?|holds|works|will do|(?:is|=) (?:enough|sufficient|optimal))$",
    re.IGNORECASE,
)
_COUNTED = re.compile(
    r"(?:\s+(?:(?:training\s+)?(?:samples|examples|points)|such|possible|different|distinct|draws"
    r"|bins|steps|of them|classifiers|histograms|hypotheses|functions|mistakes|updates|rounds))+\b"
    r"(?:\s+(?:=\s*)?(?:needed|required|enough|sufficient|suffice))?",
    re.IGNORECASE,
)
_RELATION_WORDS = {
    r"(?:(?:is|are|must be)\s+)?(?:at most|bounded (?:above )?by)": "<=",
    r"(?:(?:is|are|must be)\s+)?(?:less|smaller) than": "<",
    r"(?:(?:is|are|must be)\s+)?at least": ">=",
    r"(?:(?:is|are|must be)\s+)?(?:greater|more|larger) than": ">",
    r"(?:(?:is|are)\s+)?(?:(?:of|on)\s+(?:the\s+)?)?order(?:\s+of)?|(?:is\s+)?proportional to": "≍",
    r"(?:(?:decay|scale|behave|grow|shrink|fall|decrease|converge|vanishe|goe)s)(?:\s+to\s+(?:zero|0))?"
    r"\s+(?:like|as|at\s+(?:the\s+|a\s+)?rate(?:\s+of)?)": "≍",
    r"(?:(?:is|are)\s+)?(?:about|approximately|roughly)": "≈",
    r"(?:is|are|equals)(?:\s+(?:exactly|equal to))?|exactly": "=",
}
_A_CONSTANT = re.compile(
    r"constants?\s+(\\?[A-Za-z]+)(?:_\w)?\s*(?:>\s*0)?\s*$|^(\\?[A-Za-z]+)\s*=.*constant"
)
_GLOSS = re.compile(r"\s*\\?([A-Za-z]+)\s*(?:=|denotes)\s*((?:an?|the|half|twice)\s.*)")
_PROBABILITY = re.compile(r"w\.?\s?(?:h\.?\s?)?p|with\s+(?:high\s+)?(?:prob|conf)", re.IGNORECASE)
_EXACTLY = re.compile(r"\bprobability (?:of )?exactly\b")
_LEVEL_THEN_CLAIM = re.compile(r"(1\s*[-−]\s*(?:\\?delta|δ))\s+(?=(?:the|we|it|that)\b)")
_EVERY_SAMPLE = re.compile(
    r"\b(?:all|every|each|any) (?:training )?(?:sample|data|draw)s?\b(?! size)"
)
_AT_MOST = re.compile(r"<|\\leq?\b|≤|no more than")
_FAILING = re.compile(r"\b(?:except|fails|failing)\s+(?=with\s+prob)")
_WORDS = re.compile(r"(?:[Aa] )?[A-Za-z][a-z'’-]+(?:\s+(?:a|[A-Za-z][a-z'’-]+))*")
_RESTRICTING = re.compile(r"\b(?:large|small|big|enough|base|sufficiently|in|real)\b|∈")
_WORD = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}(?!\w)|\\in\s*\\mathbb\s*\{?R|ℝ")
_HARMLESS = frozenset(
    "above absolute again all also an and answer appropriate assumption assumptions at before "
    "bernoulli between big bin binary bins both bound bounded case choice choices chosen "
    "claimed class combining condition consistent constant constants data delta density draws "
    "each empirical enough eps epsilon erm error every fast faster final finally finite fixed "
    "gets given grid has here hint hoeffding iid in indeed independent inequality infinity it "
    "label labels large loss losses margin much next no noise nonnegative now numerical of one "
    "optimal overall parametric plugging positive random rate required result risk same sample "
    "samples slow slower small some substituting such sufficiently suitable than that the this "
    "to total training union universal values variable variables we zero".split()
)
"""Words with which no clause carries a claim beyond its theorem's hypotheses."""
_NEUTRAL = frozenset(
    "algorithm an answer at bound by chance classifier confidence convergence decay deviation eps "
    "epsilon erm err error estimator excess expected failure final gap gen generalisation "
    "generalization here in inequality interval it its learner makes method my number of on order "
    "our overall prob probability radius rate regret remainder required result resulting rhs risk "
    "rule so tail term that the there this total upper value we which width".split()
)
"""Words that do not say which quantity is meant, as "approximation" and "two-sided" do."""


@dataclass(frozen=True)
class Clauses:
    claim: str
    level: str | None
    """The probability with which the claim is said to hold."""
    is_at_most: bool
    """Whether the level is said to be the most, and not the least, that the probability is."""
    definitions: tuple[tuple[str, str], ...]
    conditions: tuple[str, ...]
    constants: tuple[str, ...]
    """The letters that it declares to be unspecified constants."""
    has_remarks: bool
    glosses: tuple[tuple[str, str], ...]
    """Each letter with the words that say what it is."""
    restated: tuple[str, ...]
    """Further values for the letter that is asked for, as in "n >= 737.8, so n = 738"."""


def clauses(text: str, about_a_letter: bool) -> Clauses:
    """Find the claim. It has a lone letter on its left only if the question asks for one."""
    pieces = _pieces(_in_symbols(_FAILING.sub("", text)))
    level = next((body for opener, body in pieces if _is_level(opener, body)), "")
    pieces = [piece for piece in pieces if not _is_level(*piece)]
    claim = _claim(pieces, about_a_letter)
    if re.search(_DENIAL, claim):
        raise NotationError("say what the answer is, as a formula")
    stated_claim, *rest = _without_its_noun(claim)
    definitions: list[tuple[str, str]] = []
    restated: list[str] = []
    conditions, constants, has_remarks = [*rest, *_EXACTLY.findall(text)], [], False
    for opener, body in pieces:
        is_a_result = about_a_letter and not (opener or _is_about_a_letter(body) or is_words(body))
        for part in map(str.strip, [] if body is claim else re.split(r"\band\b", body)):
            if about_a_letter and not opener and _restates(part, stated_claim):
                restated.append(split_answer(part).sides[-1])
            elif is_a_result:  # of the choice, such as the rate that it gives
                has_remarks = True
            elif named := _A_CONSTANT.search(part):
                constants.append(named[1] or named[2])
            elif _is_definition(part) and not _supposes_in_words(opener, part):
                sides = split_answer(part).sides
                definitions.append((sides[0], sides[-1]))
            elif part and _is_a_condition(opener, part):
                is_quantifier = opener in (r"\forall", "∀", r"\exists", "∃")
                conditions.append(f"{opener} {part}" if is_quantifier else part)
            else:
                has_remarks = True
    stated = re.search(r"1\s*[-−].*|\d.*|\\?delta.*|δ.*", level)
    parts = (part for _, body in pieces for part in re.split(r"\band\b", body))
    glosses = tuple((x[1], x[2]) for x in map(_GLOSS.match, parts) if x)
    lists = tuple(definitions), tuple(conditions), tuple(constants)
    words = *lists, has_remarks, glosses, tuple(restated)
    if stated is None:
        return Clauses(stated_claim, None, False, *words)
    if _FAILING.search(text):
        return Clauses(stated_claim, f"1 - ({stated[0]})", False, *words)
    is_at_most = bool(_AT_MOST.search(level, 0, stated.start()))
    return Clauses(stated_claim, stated[0], is_at_most, *words)


def is_words(text: str) -> bool:
    return _WORDS.fullmatch(text.strip("$ ")) is not None


def is_harmless(text: str) -> bool:
    """Whether a clause that was not read can only narrow a claim."""
    words = {word.lower() for word in _WORD.findall(re.sub(r"non[- ](?=neg)", "non", text))}
    return words <= _HARMLESS and not _EVERY_SAMPLE.search(text)


def names_nothing_else(subject: str, asked: str) -> bool:
    """Whether some words could name any answer, but for those that the question uses too."""
    own = {word.lower() for word in _WORD.findall(re.sub(r"\w+['’]s", "", subject))}
    return own <= _NEUTRAL | {word.lower() for word in _WORD.findall(asked)}


def _without_its_noun(claim: str) -> list[str]:
    """A count, and whatever is said after the things that it counts."""
    nouns = (x for x in _COUNTED.finditer(claim) if not split_answer(claim[x.end() :]).relations)
    noun = next(nouns, None)
    parts = [claim[: noun.start()], claim[noun.end() :].strip()] if noun else [claim]
    return [*filter(None, parts)]


def _is_a_condition(opener: str, body: str) -> bool:
    if re.fullmatch(rf"(?i){_SUPPOSING}|\\exists|∃", opener) or _RESTRICTING.search(body):
        return True
    relations = {*split_answer(body).relations}
    if relations - {"="}:
        return opener.lower() != "which"
    if opener.lower() not in ("", "where", "with") or _is_about_a_letter(body):
        return False
    return bool(opener or relations) or not is_harmless(body)


def _supposes_in_words(opener: str, body: str) -> bool:
    return bool(re.fullmatch(_SUPPOSING, opener.lower())) and is_words(split_answer(body).sides[-1])


def _in_symbols(text: str) -> str:
    text = _MARKUP.sub(" ", _PROSE.sub(r" \1 ", text))
    text = re.sub(r"(?<=\s)~(?=\s)" if "\\" in text else "~(?!=)", "≍", text)
    text = text.replace("less than or equal to", "at most").replace("i.i.d.", "iid")
    text = text.replace("greater than or equal to", "at least")
    text = re.sub(r"^\s*[A-Za-z ]{3,}:(?!=)(?<! [fgh]:)|^\s*\(?[a-d]\)\s", "", text)
    text = _LEVEL_THEN_CLAIM.sub(r"\1, ", re.sub(r"\bbig[- ](?=O)|\(not\b.*", "", text))
    for words, sign in _RELATION_WORDS.items():
        text = re.sub(rf"(?i)(?<![\w\\{{])(?:{words})(?!\w)", sign, text)
    return text


def _pieces(text: str) -> list[tuple[str, str]]:
    """Each clause with the word that opens it, which is empty after a comma."""
    outside = {piece.start() for piece in top_level(text)}
    cuts = [match for match in _CUT.finditer(text) if match.start() in outside]
    openers = ["", *(cut["opener"] or "" for cut in cuts)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    bodies = (
        re.sub(r"(?:\\[ ,;]|[\s.~])+$|^(?:\\[ ,;]|\s)+", "", text[a:b])
        for a, b in zip(starts, ends, strict=True)
    )
    found = zip(openers, bodies, strict=True)
    trimmed = (
        (x, body if re.match(_SUPPOSING, x.lower()) else _FILLER.sub("", body)) for x, body in found
    )
    return [(opener, body) for opener, body in trimmed if body]


def _is_level(opener: str, body: str) -> bool:
    return _PROBABILITY.match(f"{opener} {body}") is not None


def _is_about_a_letter(body: str) -> bool:
    said = split_answer(body)
    with suppress(NotationError):
        return bool(said.relations and symbol(said.sides[0]))
    return False


def _restates(body: str, claim: str) -> bool:
    """Whether it gives the letter that is asked for a second value."""
    both = _is_about_a_letter(body) and _is_about_a_letter(claim)
    return both and split_answer(body).sides[0] == split_answer(claim).sides[0]


def _is_definition(body: str) -> bool:
    said = split_answer(body)
    in_words = re.match(r"(?:an?|the|some)\s+[a-z]{3}|const|abso|univ|posi|indep", said.sides[-1])
    is_equation = set(said.relations) == {"="} and not _RESTRICTING.search(body)
    return is_equation and _is_about_a_letter(body) and not in_words


def _is_prose(body: str) -> bool:
    """Words, with perhaps a letter among them: "each bin gets one of Y labels"."""
    rest = re.sub(r"(?<=[a-z]{2} )[A-Za-z](?: (?=[a-z]{3})|$)", "", body)
    return is_words(body) or (len(body.split()) > 2 and is_words(rest))


def _claim(pieces: list[tuple[str, str]], about_a_letter: bool) -> str:
    if about_a_letter:
        for _, body in pieces:
            if _is_about_a_letter(body) and body[0] in "nmNMT":
                return body
    # With no comma after "By Hoeffding's inequality", the claim is in that very clause.
    unopened = [body for opener, body in pieces if not opener] or [
        body for x, body in pieces[:1] if x.lower() in ("by", "using") and not is_words(body)
    ]
    claims = [body for body in unopened if not _is_about_a_letter(body)] or unopened[:1]
    claims = [body for body in claims if not _is_prose(body)] or (
        [body for body in unopened if not is_words(body)][:1] or claims
    )
    if not claims:
        raise NotationError("the answer holds no formula")
    if len(claims) > 1:
        raise NotationError(f"give one answer, not both {claims[0]} and {claims[1]}")
    return claims[0]
