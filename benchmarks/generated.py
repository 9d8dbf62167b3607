"""Made-up dumps, KBs and linked documents of any size, the same every time."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from pathlib import Path

from enlaza.kb.entity import Entity
from enlaza_client import Document, Mention, Result

_SYLLABLES = [c + v for c, v in product("bdfgklmnprstvz", "aeiou")]
_HAN = "阿巴达尔夫格哈基卡拉马纳帕奇萨塔瓦西亚泽利莫诺普罗斯特维克林"
_BYTES_AN_ARTICLE = 7_000
_PARAGRAPHS = 500


def word(number: int, syllables: int = 3) -> str:
    digits = (number // len(_SYLLABLES) ** at % len(_SYLLABLES) for at in range(syllables))
    return "".join(_SYLLABLES[digit] for digit in digits)


def name(number: int) -> str:
    """No two are equal, though many share a given name or a surname."""
    return f"{word(number % 4_001, 2).title()} {word(number * 7 % 342_997).title()}"


def _skewed(rng: random.Random, size: int) -> int:
    """A few entities get most of the links, as in Wikipedia."""
    return int(size ** rng.random()) - 1


@cache
def _prose(number: int) -> str:
    rng = random.Random(number)
    return " ".join(word(_skewed(rng, 50_000), rng.randint(1, 3)) for _ in range(14))


def write_dump(path: Path, size: float) -> int:
    """About `size` bytes of pages, with a link in 200 bytes. Return the number of articles."""
    rng, articles = random.Random(1), int(size / _BYTES_AN_ARTICLE)

    def page(number: int, title: str, text: str, redirect: str = "") -> str:
        head = f"<title>{title}</title>\n<ns>0</ns>\n<id>{number}</id>\n{redirect}"
        return f"<page>\n{head}<revision>\n<id>1</id>\n<text>{text}</text>\n</revision>\n</page>\n"

    def sentence() -> str:
        prose, target = _prose(rng.randrange(_PARAGRAPHS)), name(_skewed(rng, articles))
        link = f"{target}|{target.split()[1]}" if rng.random() < 0.3 else target
        return f"{prose} [[{link}]].&lt;ref&gt;{{{{cite web|title={prose}}}}}&lt;/ref&gt;\n"

    with path.open("w", encoding="utf-8") as file:
        file.write("<mediawiki><siteinfo><dbname>enwiki</dbname></siteinfo>\n")
        for number in range(articles):
            lead, body = ("".join(sentence() for _ in range(n)) for n in (4, 28))
            title = name(number)
            file.write(
                page(2 * number + 1, title, f"{{{{Infobox person}}}}\n{lead}\n== Life ==\n{body}")
            )
            redirect = f'<redirect title="{title}"/>\n'
            file.write(page(2 * number + 2, f"{title} Jr", f"#REDIRECT [[{title}]]", redirect))
        file.write("</mediawiki>\n")
    return articles


def entities(size: int) -> Iterator[Entity]:
    """With as many names and links each as the development KB has, and less known than most."""
    rng = random.Random(1)
    for number in range(size):
        labels = {"en": name(number)}
        labels |= {"es": name(number)} if number % 2 else {}
        labels |= {"zh": "".join(rng.choices(_HAN, k=5))} if number % 3 == 0 else {}
        yield Entity(
            f"made:{number}",
            ("PER", "PER", "ORG", "GPE", None)[number % 5],
            labels,
            redirects={"en": [f"{labels['en']} {word(number, 2)}"]} if number % 2 else {},
            popularity=rng.randint(1, 40),
            links=[f"made:{_skewed(rng, size)}" for _ in range(number % 4)],
        )


def unique_names() -> Iterator[Document]:
    """One-sentence documents, in the three languages by turns. No name comes twice."""
    for number in count():
        person, firm = name(2 * number), name(2 * number + 1)
        han = "".join(_HAN[number // len(_HAN) ** at % len(_HAN)] for at in range(5))
        lang, text = (
            ("en", f"{person} has joined {firm} Holdings."),
            ("es", f"{person} se incorporó al Grupo {firm}."),
            ("zh", f"{han[:2]}·{han[2:]}加入了{han[::-1]}公司。"),
        )[number % 3]
        yield Document("", text, lang)


def linked_documents(
    version: str, vocabulary: int, names: int = 10
) -> Iterator[tuple[Document, Result]]:
    """One name is always John Smith, of 50 such people, and half of the rest are NIL."""
    for number in count():
        rng, text, mentions = random.Random(number), "", []
        topic = rng.randrange(50)
        for place in range(names):
            entity = rng.randrange(vocabulary) if place % 2 else _skewed(rng, vocabulary)
            written = name(entity) if place else "John Smith"
            text += f"{_prose(10 * topic + rng.randrange(10))[:60]} "
            span = len(text), len(text + written)
            link = (
                {"kb_id": f"made:{entity}", "label": written, "confidence": 0.9}
                if place and entity % 2
                else {}
            )
            mentions.append(Mention(*span, written, "PER", "NAM", **link))  # type: ignore[arg-type]
            text += f"{written}. "
        yield (
            Document(str(number), text, "en"),
            Result(str(number), "en", tuple(mentions), None, version),
        )
