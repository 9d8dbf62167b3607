"""Dates as people and programs write them, in ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

from enlaza_client.formats.readers.reading import DateOrder

_LONGEST = 80
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)\s*日?\s*(.*)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)\b,?\s*(.*)", re.ASCII)
_EMAIL = re.compile(r"(?i)[a-z]{3}, \d\d? [a-z]{3} \d{4} [\d:]+ (?:[-+]\d{4}|[a-z]{3}|ut|z)")
_TWEET = re.compile(r"\w{3} \w{3} \d\d [\d:]+ [-+]\d{4} \d{4}")
# A spreadsheet's count of days, from 1982 to 2064.
_SERIAL = re.compile(r"[345]\d{4}(?:\.\d+)?", re.ASCII)
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?", re.ASCII)


class AmbiguousDateError(ValueError):
    pass


@lru_cache(maxsize=4096)
def iso_date(written: str, order: DateOrder | None = None) -> str | None:
    """None if it names no whole day. A time of midnight with no zone is left out."""
    written = written.strip()
    with suppress(OverflowError):
        if len(written) <= _LONGEST and (moment := _parsed(written, order)):
            is_day = moment.time() == time() and not moment.tzinfo
            return (moment.date() if is_day else moment.replace(microsecond=0)).isoformat()
    return None


def order_shown(written: str) -> DateOrder | None:
    """The order of a date such as 14/03/2026, which can be read in only one."""
    if not (found := _YEAR_LAST.fullmatch(written.strip())):
        return None
    return "dmy" if int(found[1]) > 12 else "mdy" if int(found[2]) > 12 else None


def _parsed(written: str, order: DateOrder | None) -> datetime | None:
    if _SERIAL.fullmatch(written):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(written) * 86_400))
    if found := _UNIX_TIME.fullmatch(written):
        return datetime.fromtimestamp(int(found[1]), UTC)
    with suppress(ValueError):
        if _TWEET.fullmatch(written):
            return datetime.strptime(written, "%a %b %d %H:%M:%S %z %Y")
        if _EMAIL.fullmatch(written):
            return parsedate_to_datetime(written)
        return datetime.fromisoformat(written)
    if found := _YEAR_FIRST.fullmatch(written):
        return _of_numbers(int(found[1]), int(found[2]), int(found[3]), found[4])
    if found := _YEAR_LAST.fullmatch(written):
        first, second, year = map(int, found.groups()[:3])
        year += 0 if year > 99 else 2000 if year < 69 else 1900  # As POSIX reads two digits.
        order = order_shown(written) or order
        if not order and first != second:
            raise AmbiguousDateError(
                f"the date {written!r} may start with its day or with its month; "
                "give --date-order dmy or --date-order mdy"
            )
        day, month = (first, second) if order == "dmy" else (second, first)
        return _of_numbers(year, month, day, found[4])
    has_words = any(map(str.isalpha, written)) and any(map(str.isdigit, written))
    return _in_words(written) if has_words else None


def _of_numbers(year: int, month: int, day: int, clock: str) -> datetime | None:
    try:
        midnight = datetime(year, month, day)
    except ValueError:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(f"{midnight.date()} {clock}".strip())
    moment = _in_words(f"{midnight.date()} {clock}")
    return moment if moment and moment.date() == midnight.date() else midnight


def _in_words(written: str) -> datetime | None:
    from dateparser import parse  # It is slow to import, and most files never need it.

    with suppress(ValueError):
        # Relative dates, such as "2 days ago", would depend on when the file is read.
        return parse(
            written,
            languages=["en", "es", "zh"],
            settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
        )
    return None
