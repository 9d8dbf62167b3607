"""Spaces between Han characters, and the dots in a foreign name."""

from collections.abc import Iterator

import regex

from enlaza.names.keys import simplified
from enlaza.names.script import has_han
from enlaza.text.view.edits import Edit

_SIGN = r"[\p{Han}，。、；：！？（）《》“”·]"
_SPACED_RUN = regex.compile(rf"(?<!{_SIGN}){_SIGN}++(?: {_SIGN}++){{2,}}+")
_SPACE = regex.compile(" ")
_SPACE_IN_ROSTER = regex.compile(r"(?<=\p{Han}{2}) (?=\p{Han}{2})")
# These stand alone only where a program has put a space after every word.
_NEVER_ALONE = frozenset("的 了 在 是 和 与 與 于 於 对 對 ， 。 、".split())
_LONGEST_MEAN_WORD = 2.5

_DOT = regex.compile(
    r"[•‧・･∙⋅](?:(?<=\p{Han}.)(?=[\p{Han}A-Z])|(?<=[A-Z].)(?=\p{Han}))"
    r"|[.．](?<=(?P<before>\p{Han}{2}).)(?=(?P<after>\p{Han}{2}))"
)
# The 200 commonest characters in the foreign names of `models/well-known/`.
_TRANSLITERATING = frozenset(
    "尔斯德克拉里特阿马罗尼卡利亚奥纳格夫安哈布米姆萨维巴伊西蒂科雷埃迪洛塔托瓦莱曼多"
    "勒恩塞弗诺约达穆杰希加普吉兰贝鲁比基赫伯森伦梅帕莫艾凯娜乔奇翰内林戈玛默佩兹迈杜"
    "丽韦本费索法扎贾霍威菲麦耶苏朗沃什史库莉皮博波丹罕桑蒙福古文查妮南顿金劳保大戴茨"
    "沙胡卢卜历列琳图易谢丁华努莎东詹逊鲍瑟齐路坦肯泽乌赛瑞山泰登娅辛切盖海因彼根柯雅"
    "欧治汉班得丝隆温尤佐爱提万朱卫汤摩昂明勃何廉烈娃道夏赖理奈密若亨扬可芬门高佛康施"
)


def spaces(text: str) -> Iterator[Edit]:
    """Text that was cut into words loses its spaces. In a row of names, each ends at its space.

    A single space is left for the tagger to judge.
    """
    if " " not in text or not has_han(text):
        return
    for run in _SPACED_RUN.finditer(text):
        words = run[0].split()
        is_segmented = sum(map(len, words)) <= _LONGEST_MEAN_WORD * len(words) and (
            not _NEVER_ALONE.isdisjoint(words) or all(len(word) == 1 for word in words)
        )
        pattern, new = (_SPACE, "") if is_segmented else (_SPACE_IN_ROSTER, "\n")
        yield from ((s.start(), s.end(), new) for s in pattern.finditer(text, *run.span()))


def dots(text: str) -> Iterator[Edit]:
    """A full stop may also end a sentence, so it counts only between parts of a foreign name."""
    if has_han(text):
        for dot in _DOT.finditer(text):
            around = simplified(dot["before"] + dot["after"]) if dot["before"] else ""
            if sum(character not in _TRANSLITERATING for character in around) <= 1:
                yield dot.start(), dot.end(), "·"
