"""The words with which a text turns away from what it has assumed."""

import re
from enum import Enum

ADDS = re.compile(r"\b(also|further(more)?|moreover|in addition|additionally)\b")


class Turn(Enum):
    """The value is a pattern for its words."""

    OTHERWISE = (
        r"(?<!unless )(?<!stated )(?<!noted )(?<!specified )otherwise|else|if not(?! \w)"
        r"|(other|opposite|contrary) case|is reversed"
        r"|other way a?round|(is|are) (impossible|absurd)"
        r"|(?<!for )(?<!by )(?<!for a )(?<!sake of )(?<!towards a )contradict\w+"
    )
    NEW_SETTING = (
        r"(now|next),? (we )?(suppose|assume|allow|sample|treat)|no longer"
        r"|(without|drop\w*|remov\w+|relax\w*) (\w+ ){0,2}(assumption|condition\w*|hypothesis)"
        r"|without (independence|replacement)|independence is not"
    )
    REARRANGED = (  # The draws are put in order, or something about them is given.
        r"sort(ed|ing)?|re-?order\w*|re-?label\w*|w\.?l\.?o\.?g|loss of generality"
        r"|^condition(ally|ed) on"
    )
    MORE_GENERAL = (
        r"in general|(general|remaining|second|next|last) case|conversely"
        r"|this (holds|happens) with (high )?prob\w*"
    )


_PATTERNS = {turn: re.compile(rf"\b(?:{turn.value})\b") for turn in Turn}


def turn_in(words: str) -> Turn | None:
    found = next((turn for turn, pattern in _PATTERNS.items() if pattern.search(words)), None)
    return None if found is Turn.NEW_SETTING and ADDS.search(words) else found


# To want, to recall or to describe something leaves it as it was.
_ONLY_SPEAKS = re.compile(
    r"\b(want|need|show|prove|goal|aim|bound|compute|find|apply\w*|note|recall|observe|since"
    r"|because|let|define|denote|write|be|is|are|has|have|takes?|lies?|satisf\w+)\b"
)
_AS_TIME_PASSES = re.compile(
    r"\b(after\w*|later|subsequently|(?<=[a-z] )(then|now) \w+(s|ed|en))\b"
)


def may_tell_of_a_change(words: str) -> bool:
    """No list could hold all the ways to change a setting, so this knows only the harmless ones."""
    return bool(_AS_TIME_PASSES.search(words)) or not _ONLY_SPEAKS.search(words)
