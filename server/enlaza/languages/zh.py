"""Chinese, in either script."""

from enlaza.languages.rules import Codes, NameRules, Patterns, Rules, Script

RULES = Rules(
    name="Chinese",
    script=Script.HAN,
    body_words=(
        "政府 警方 警察 警察局 公安局 军方 军队 陆军 海军 空军 议会 国会 内阁 参议院 众议院 "
        "法院 检察院 委员会 理事会 协会 大使馆 总统府 银行 大学 医院 机场 部 国防 外交 内政 "
        "财政 卫生 教育 司法 国家 国民 联邦 中央 最高 宪法 选举 安全 武装 部队"
    ).split(),
    codes=Codes(
        stanza="zh-hans",
        wikidata=("zh", "zh-hans", "zh-cn", "zh-hant", "zh-tw", "zh-hk"),
        cldr=("zh_Hans", "zh_Hant"),
        gettext=("zh_CN", "zh_TW", "zh_HK"),
    ),
    sample="王伟住在北京。",
    names=NameRules(
        generic_suffixes=(
            "股份有限公司 有限责任公司 有限公司 集团公司 总公司 公司 集团 足球俱乐部 "
            "特别行政区 特区 自治区 自治州 共和国 地区 省 市 州 县 区 郡 镇 府 邦 队 村"
        ).split(),
        place_endings="国 市 省 州 县".split(),
    ),
    patterns=Patterns(joint="的", definite="[该該这這此本].?", indefinite="一.", copula="是"),
    pointer_nouns="公司 企业 集团 组织 银行 国 国家 市 城市".split(),
    sports={
        "足球": "football soccer",
        "篮球": "basketball",
        "排球": "volleyball",
        "手球": "handball",
        "棒球": "baseball",
        "板球": "cricket",
        "冰球": "ice hockey",
        "橄榄": "rugby",
        "女子": "women",
    },
    collective_nouns="观众 群众 人群 民众 家人 人员".split(),
    latin_is_english=True,
    # A character says about as much as three or four letters.
    window=800,
    longest_sentence=150,
    link_context=20,
    cluster_context=100,
)
