"""The words that are understood beside a name."""

import re

from derivations.elaboration import Role

_ROLES = {
    Role.CONSTANT: "constant constants fixed deterministic",
    Role.INTEGER: "integer integers natural",
    Role.FUNCTION: "function functions",
    Role.VECTOR: "vector vectors",
    Role.EVENT: "event events",
    Role.RANDOM: "random integrable square-integrable bernoulli rademacher",
    Role.INDEPENDENT: "independent",
    Role.IID: "iid",
}
APART = frozenset([Role.IID, Role.INDEPENDENT])
ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_NEUTRAL = frozenset(
    """a an the any all every each two three arbitrary real real-valued number numbers scalar
    scalars variable variables examples draws bounded finite set class and mutually
    jointly again still also""".split()
)
NOUNS = frozenset(
    """integer integers number numbers real reals scalar scalars constant constants variable
    variables bernoulli rademacher""".split()
)
_CENTRED = r"\mathbb{E}[X] = 0"
# The facts that a word states, with X for the name.
STATES = {
    "positive": "X > 0",
    "negative": "X < 0",
    **dict.fromkeys(["nonnegative", "non-negative"], r"X \ge 0"),
    **dict.fromkeys(["nonpositive", "non-positive"], r"X \le 0"),
    **dict.fromkeys(["centred", "centered", "zero-mean", "mean-zero"], _CENTRED),
    **dict.fromkeys(["bernoulli", "indicator"], r"X \in \{0, 1\}"),
    "rademacher": rf"X \in \{{-1, 1\}} \land {_CENTRED}",
}
LAWS = ("bernoulli", "rademacher")
# What is made from such a variable, as a centred Bernoulli variable or a Rademacher sum is.
OF_A_LAW = re.compile(
    r"\bcent\w+ bernoulli|-(mean|zero) bernoulli"
    r"|\b(bernoulli|rademacher) (?!(random|variables?|signs?|with|and|where|each|trials?)\b)\w"
)
# Words that bring in the next formula, Y, as a property of the name, or as its set.
PROPERTIES = {
    r"(with |taking )?values in": "",
    r"(with |and )?(common )?(mean|expectation)": r"\mathbb{E}[X] = Y",
    r"(with |and )?(common )?variance": r"\mathrm{Var}(X) = Y",
}
KNOWN = _NEUTRAL | NOUNS | {*ROLE_OF, *STATES, "strictly", "signs", "sample"}
CONNECTING = frozenset(
    """let be is are for take fix consider suppose assume that given where with then so thus hence
    therefore we have get obtain it follows now gives since""".split()
)
# A general law that is cited adds nothing to what is assumed.
CITATION = re.compile(
    r"\b(by |using )?(the )?((jensen|markov|chebyshev|hoeffding|bernstein|minkowski|h.?older"
    r"|cauchy-+schwarz|triangle|(multiplicative )?chernoff)(.s)?( inequality| bound| lemma)?"
    r"|union bound|linearity( of expectation)?"
    r"|(the law of )?total (probability|variance|expectation))\b"
)
_IID = re.compile(r"\bi\.? ?i\.? ?d\b\.?|independent(ly)?,? (and )?identically distributed")
COPIES = re.compile(r"(be|are) (independent|i\.? ?i\.? ?d\.?) copies of")
QUALIFIED = re.compile(
    r"\bindependent of\b|\bgiven\b|condition|\bnot\b|\bor\b|pairwise|\b(depend|var[yi][^a])"
)
PRONOUN = re.compile(r"\b(them|they|(each|one|some|any|half|fraction) of (these|those|the))\b")
# These undo what was said of some names being independent.
TIED = re.compile(r"\b(dependent|correlated|not independent)\b")
MATRIX = re.compile(
    r"\b(matri(x|ces)|operators?|complex|\w*-?definite|psd|projections?|projectors?|invertible"
    r"|hermitian|unitary|hessians?)\b|\bsymmetric$"
)
VECTOR = re.compile(r"\bpoints?\b.*\b(sphere|ball)\b|gradients?( and)?$")
COLLECTION = re.compile(
    r"^((?! of ).)*\b((sub)?(sets?|groups?|spaces?)|class(es)?|famil(y|ies))( of\b|$)"
)
# What is made from the data.
LEARNT = re.compile(
    r"\b(learn(t|ed)|trained|fitted|(outputs?|returns?|returned|chosen|computed) (on|from|by|of)"
    r"|erm|empirical risk minimi[sz]er)\b"
)
# These say more of a number than can be used.
NARROWS = re.compile(
    r"\b(matri(x|ces)|small|large|tiny|close|even|odd|prime|power|multiple|divisible|less|greater"
    r"|(small|larg)er|at (most|least)|between|its|their|complement|root|solution|m[ia][nx]imi[sz]er"
    r"|universal|absolute|change)\b"
)
# These restrict a name's values or its law, so that a model which ignores them shows nothing.
RESTRICTS = re.compile(
    r"\b(probability|distribution|simplex|weights|summing|cop(y|ies)|independent of|stopping"
    r"|indicators?|valued|symmetric|mean|disjoint|exclusive|partition)\b"
)
# Before a name, these do not say what it is, as in "dividing by n".
INCIDENTAL = re.compile(
    r"\b(by|of|in|on|to|from|at|over|than|as|into|under|between|via|or|since|because|when|whenever"
    r"|where|but|has|contains?|implies|yields|gives|equals|every|note|recall|here|also|only|both|all|each|any|some"
    r"|\w+ing|choose|set|put|pick|define|denote|write|use|know|see|is|are|be|\w*[^\w ])$"
)
# What stays the same throughout an argument.
FIXED = re.compile(
    r"((the|an?|some|total|fixed) )*(sample size|size|dimension|horizon|confidence|accuracy|radius"
    r"|mean|variance|probability|parameter|number of (samples|examples|points|rounds|arms|experts))"
)


def words_in(phrase: str) -> list[str]:
    return re.findall(r"[\w'-]+", _IID.sub("iid", phrase).removeprefix("their average"))
