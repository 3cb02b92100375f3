"""Cell text as people type it."""

import re
import unicodedata

from riskboard.errors import InputError

_UNKNOWN = re.compile(
    r"|-+|\?+|n[akdr]|nan|nat|<na>|null|unk|unknown|missing|pending|awaited|discrepancy|indeterminate|equivocal"
    r"|not(available|applicable|evaluated|done|tested|known|assessed|reported|recorded|stated)|[cp]?[gtm]x"
)
_SYMBOLS = str.maketrans({"≥": ">=", "≤": "<=", "−": "-", "–": "-", "—": "-", "β": "beta", "μ": "u"})
_WORD = re.compile(r"^-+|\d+[.,]\d+|[^\W_]+|[<>=+%?]")
_NUMBER = re.compile(r"([+-]?[\d.,]*\d(?:e[+-]?\d+)?)\.?(.*)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_SYMBOLS).strip()


def words(text: str) -> list[str]:
    """The words of a cell or a header, without case or punctuation. A whole number loses its ".0"."""
    return [re.sub(r"(?<=\d)[.,]0+$", "", word) for word in _WORD.findall(_fold(text))]


def squeeze(text: str) -> str:
    return "".join(words(text))


def is_unknown(text: str) -> bool:
    """Whether a cell says that the finding is not known. A dash does: it is never read as "no"."""
    return _UNKNOWN.fullmatch(squeeze(text)) is not None


def quote(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def number_readings(text: str, *, decimal_comma: bool = False) -> tuple[list[float], str]:
    """Every number that a cell could mean, and the unit typed after it.

    "3,5" is 3.5, but "1,234" is 1.234 or 1234. So is "1.234", in a file that uses decimal commas elsewhere.
    """
    if match := _NUMBER.fullmatch(re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", _fold(text).lstrip("'"))):
        digits, unit = match.groups()
        readings = []
        if digits.count(",") + digits.count(".") <= 1:
            readings.append(float(digits.replace(",", ".")))
        if (grouped := _GROUPED.fullmatch(digits)) and (not readings or (grouped[1] == ".") == decimal_comma):
            readings.append(float(digits.replace(grouped[1], "").replace(",", ".")))
        if readings and (not unit.strip() or squeeze(unit)):
            return readings, squeeze(unit)
    raise InputError(f"{quote(text)} is not a number")
