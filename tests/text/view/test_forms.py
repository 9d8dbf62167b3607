import pytest

from enlaza.text.view import view_of


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, then x<y, and 3 <5.",
        "Choose a <b and c> d, or type <Enter> at <your name>.",
        "I <3 Oslo >_< and <!-- this never closes",
        "AT&T, R&D; Barnes & Noble &c. &nonsense; a&copy=1",
        "2*3*4 = 24, 5 * 6 * 7, f**k, a five* hotel, and *terms apply",
        "snake_case_name, __init__, @ana_ruiz_, file_1 and ____ (sign here)",
        "#1 in C# and F#, #Oslo #NuevaYork",
        "# of seats: 40",
        ">5 people came, and >=3 left.",
        "He said ``no'' and `maybe' to [sic](twice) them ~~ or ~5.",
        "It cost 1,200 euros.\nThe other cost 3,400 euros.",
        "Yes,she came.\nNo,he left.",
        "Booking.com met @Reuters at 5@10.",
        "Harris, Nadia\nOkafor, Chidi",
        "王*明和李*华、张**和刘**买了*ST长油和*ST中基。",
        "我到了南京.天气很好,人也多,明天走",
        "本报<人民文学>讯 记者报道：武汉-长沙的列车停运。",
        "One paragraph ends in Oslo.\nBergen starts the next.\n\nA third.",
    ],
)
def test_ordinary_text_is_left_as_it_is(text):
    view = view_of(text)
    assert (view.text, view.sources) == (text, None)


def pairs(*cases):
    return pytest.mark.parametrize(("text", "plain"), cases)


@pairs(
    ("C&oacute;rdoba, Le&#243;n y M&#xE1;laga", "Córdoba, León y Málaga"),
    ("Black &amp; Decker&nbsp;and Ja&amp;eacute;n", "Black & Decker and Jaén"),
    ("&lt;b&gt; is a tag", "<b> is a tag"),
    ("Ham\xadburg, Os\u200blo, \ufeffLi\u200ema, Ro\xad\nma", "Hamburg, Oslo, Lima, Roma"),
    ("Springﬁeld and ＯＰＥＣ and 𝐐𝐮𝐢𝐭𝐨", "Springfield and OPEC and Quito"),
    ("San\xa0Juan,\u2003El   Paso, Rolls\u2011Royce", "San Juan, El Paso, Rolls-Royce"),
)
def test_characters_are_plain(text, plain):
    assert view_of(text).text == plain


@pairs(
    ("<a href=\"/x?a>b\" title='Rome' hidden>Os</a><B>lo</B>", "Oslo"),
    ("<h1>Kenya</h1><p>Ghana<br>Togo</p>", "Kenya\n\nGhana\nTogo"),
    ("<tr><td nowrap>Kenya<td>Nairobi</td></tr>", "Kenya\nNairobi"),
    ("<style>p {font: Geneva}</style>Oslo<script>a<b; '</p>Rome'</SCRIPT >", "Oslo"),
    ("<!DOCTYPE html><!-- Rome <b> -->Oslo<img alt=Rome src=a.png />", "Oslo"),
    ("<item><city><![CDATA[Oslo]]></city><city>Rome</city></item>", "Oslo\nRome"),
    ('<a href="/k">Kenya</a><a href="/g">Ghana</a>', "Kenya\nGhana"),
    ("<li>Sierra\n  Leone</li>\n<li>Togo</li>", "Sierra Leone\nTogo"),
    ("Oslo<sup>2</sup>", "Oslo\n2"),
)
def test_tags_are_gone(text, plain):
    assert view_of(text).text == plain


@pairs(
    ("## Kenya ##\nGhana is near.", "Kenya\nGhana is near."),
    ("Kenya\n=====\nGhana", "Kenya\n\nGhana"),
    ("**Bank of _New_ York**, *Oslo*, ~~Rome~~, `Bern`", "Bank of New York, Oslo, Rome, Bern"),
    ("***Oslo*** and **a *Bern* b**", "Oslo and a Bern b"),
    ("由**网易**发布", "由网易发布"),
    ('[Oslo](https://a.example/Oslo_(city) "Rome") ![Bern](b.png)', "Oslo Bern"),
    (
        "- we flew to Kenya\n- Ghana is next.\n* [x] Togo",
        "we flew to Kenya\nGhana is next.\nTogo",
    ),
    ("> > We drove to San\n> > Diego that day.", "We drove to San Diego that day."),
    ("> We drove to Reno\nNadia, thank you.", "We drove to Reno\nNadia, thank you."),
)
def test_the_marks_of_markdown_and_mail_are_gone(text, plain):
    assert view_of(text).text == plain


@pairs(
    ("Oslo https://a.example/wiki/Perú_(país) Bern", "Oslo\nBern"),
    ("(see WWW.Oslo.example/Rome).", "(see\n)."),
    ("Nadia Harris <nadia.harris@oslo.example> wrote", "Nadia Harris <\n> wrote"),
    ("见https://a.example/wiki/南京，和http://a.example/x1武汉", "见\n，和\n武汉"),
)
def test_addresses_are_gone_and_keep_their_neighbours_apart(text, plain):
    assert view_of(text).text == plain


@pairs(
    ("in Massa-\r\n  chusetts", "in Massachusetts"),
    ("Mr Okon-\nedo", "Mr Okonedo"),
    ("EN GUATE-\nMALA", "EN GUATEMALA"),
    ("Hewlett-\nPackard", "Hewlett-Packard"),
    ("a Dublin-\nbased firm", "a Dublin-based firm"),
    ("the U.N.-\nbacked plan", "the U.N.-backed plan"),
    ("Newcastle-\nunder-Lyme", "Newcastle-under-Lyme"),
    ("the CDU-\nSPD pact", "the CDU-SPD pact"),
    ("Kenya -\nGhana", "Kenya -\nGhana"),
)
def test_a_broken_word_is_whole_and_a_real_hyphen_stays(text, plain):
    assert view_of(text).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "Last spring they sailed to Sri\nLanka and stayed a month.",
        "She works for the Bank of\nIreland",
        "It was signed by Franklin D.\nRoosevelt in the spring.",
        "The guests that day were Ana\nRuiz, Nadia Harris, Chidi Okafor, Li\nWei and their hosts.",
        "Según el informe, la reunión se celebrará a finales de año en Santo\n"
        "Domingo, y asistirán a ella los ministros de Hacienda de Costa\nRica y Panamá.",
    ],
)
def test_a_wrapped_line_is_joined_by_a_space(text):
    assert view_of(text).text == text.replace("\n", " ")


def test_wrapped_chinese_is_joined_by_nothing():
    text = "代表团昨天下午抵达哈尔\n滨，随后将前往乌鲁木\n齐访问。"
    assert view_of(text).text == text.replace("\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "Nadia Harris\nChidi Okafor\nThey both signed.",
        "University of the Andes\nBank of the West\nBoth signed it.",
        "oslo\nbergen\ntromsø",
        "Storm closes ports in Norway\nKenya signs a deal with Ghana\nTogo votes",
        "Rains flood Kenya\nNairobi was under water on Monday after a week of storms.",
        "To: the office in Oslo\nSubject: Bergen is closed.",
        "1. We flew to Kenya\n2. Ghana came next.",
        "哈尔滨\n乌鲁木齐\n都下雪了。",
    ],
)
def test_a_line_that_is_not_wrapped_keeps_its_end(text):
    assert view_of(text).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Kenya\tNairobi\r\nGhana\tAccra\r\n",
        "Kenya,Nairobi\nGhana,Accra",
        "Kenya;Nairobi\nGhana;Accra",
        "Kenya,Nairobi,Ghana,Accra",
        "| Kenya | Nairobi |\n| Ghana | Accra |",
        "Kenya    Nairobi\nGhana    Accra",
    ],
)
def test_each_cell_is_a_line(text):
    assert view_of(text).text == "Kenya\nNairobi\nGhana\nAccra"


def test_a_quoted_cell_keeps_its_comma():
    assert view_of('"Ruiz, Ana",Quito\nLi Wei,Oslo').text == '"Ruiz, Ana"\nQuito\nLi Wei\nOslo'


@pairs(
    ("复旦 大学 的 教授 去 了 日本 。", "复旦大学的教授去了日本。"),
    ("世 界 银 行", "世界银行"),
    ("嘉宾：刘洋 欧阳菲\u3000陈志强", "嘉宾：刘洋\n欧阳菲\n陈志强"),
    ("复旦 大学", "复旦 大学"),
    ("卡尔•马克思、約翰‧藍儂、乔治・W・布什", "卡尔·马克思、約翰·藍儂、乔治·W·布什"),
    ("托尼.布莱尔和瑪麗．居里", "托尼·布莱尔和瑪麗·居里"),
)
def test_spaces_and_dots_in_chinese(text, plain):
    assert view_of(text).text == plain
