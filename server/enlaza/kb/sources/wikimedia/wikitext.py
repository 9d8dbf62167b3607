"""The little of wikitext that a KB needs. A full parser is a hundred times too slow for a dump."""

import html
import re

_HIDDEN = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(nowiki|pre|math|source|syntaxhighlight|timeline|score)\b[^>/]*>.*?</\1\s*>)",
    re.DOTALL,
)
_CONVERSION = re.compile(r"-\{([^{}]*)\}-")
_VARIANT = re.compile(r"(?:^|;)\s*zh(?:-(\w+))?\s*:([^;]*)")
# Only an innermost link matches, so those in a picture's caption are found.
_LINK = re.compile(r"\[\[([^\[\]|{}<>\n]+)(?:\|([^\[\]]*))?\]\]")
_UNUSUAL = re.compile(r"[&#_\xa0\t]| (?: |$)")
_BRACES = re.compile(r"\{[{|]|[}|]\}(?!(?<=\|\})\})")
_REFERENCE = re.compile(r"<ref\b[^>]*?(?:/>|>.*?</ref\s*>)", re.DOTALL)
_PICTURE = re.compile(r"(?i)\[\[(?:file|image|archivo|imagen|文件|檔案|图像|圖像):.*")
_MARKUP = re.compile(r"'{2,}|<[^<>]*>|__\w+__|\{\{[^{}]*\}\}|\[https?://\S+")
_EMPTY_BRACKETS = re.compile(r" ?[(（][\s,;，；]*[)）]")
_LEAD_SOURCE, _LEAD = 1_500, 400


def visible(text: str) -> str:
    """Without comments and literal blocks, and with one script's side of Chinese alternatives."""
    text = _HIDDEN.sub("", text)
    return _CONVERSION.sub(_converted, text) if "-{" in text else text


def links(text: str) -> list[tuple[str, str]]:
    """Each link's target as written, and its anchor text if it has its own."""
    return _LINK.findall(text)


def title_of(target: str) -> str:
    """A link's target as the page's title has it."""
    if target[:1].isupper() and not _UNUSUAL.search(target):
        return target
    if "&" in target:
        target = html.unescape(target)
    title = " ".join(target.partition("#")[0].replace("_", " ").split()).removeprefix(":")
    return title[:1].upper() + title[1:]


def plain(markup: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", markup)).split())


def lead(text: str) -> str:
    """The start of an article's prose."""
    prose = _LINK.sub(lambda link: "" if ":" in link[1] else link[2] or link[1], opening(text))
    return _EMPTY_BRACKETS.sub("", plain(prose))[:_LEAD].partition("[[")[0]


def opening(text: str) -> str:
    """The markup before the first heading, without templates, tables, pictures and references."""
    kept, size, depth, at = [], 0, 0, 0
    end = text.find("\n==") % (len(text) + 1)
    for brace in _BRACES.finditer(text, 0, end):
        if brace[0][0] == "{":
            if not depth:
                kept.append(text[at : brace.start()])
                size += len(kept[-1])
                if size > _LEAD_SOURCE:
                    at = end
                    break
            depth += 1
        elif depth:
            depth, at = depth - 1, brace.end()
    kept.append("" if depth else text[at : min(end, at + _LEAD_SOURCE)])
    return _PICTURE.sub("", _REFERENCE.sub("", "".join(kept)))[:_LEAD_SOURCE]


def _converted(found: re.Match[str]) -> str:
    flags, bar, rules = found[1].partition("|")
    if bar and flags.strip() in ("H", "T", "-"):  # These only set a rule for the page.
        return ""
    rules = rules if bar and flags.strip().isupper() else found[1]
    variants = dict(_VARIANT.findall(rules))
    return str(
        variants.get("hans") or variants.get("cn") or next(iter(variants.values()), rules)
    ).strip()
