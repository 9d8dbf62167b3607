// One invented story in each language, for a first try.

export const EXAMPLES = [
  {
    name: "English",
    lang: "en",
    text: "Delegates from forty countries arrived in Beijing on Monday for a summit on water, organised by the United Nations. The hydrologist Marta Quiroga, who advises the government of Peru, opened the meeting.\n\nQuiroga warned that Lima could face rationing within a decade. Siemens will supply the pumps for a plant near Antofagasta, the company said.",
  },
  {
    name: "Español",
    lang: "es",
    text: "La cumbre del agua celebrada en Pekín terminó este jueves con un acuerdo entre China, Alemania y Perú. La hidróloga Marta Quiroga presentó el texto final, que cuenta con el apoyo de Naciones Unidas.\n\nEl Banco Mundial financiará las primeras obras en Córdoba y Mendoza, en Argentina. La próxima reunión será en Londres, anunció Quiroga.",
  },
  {
    name: "中文",
    lang: "zh",
    text: "为期四天的水资源峰会星期四在北京闭幕。来自秘鲁、德国和西班牙的代表签署了合作协议。\n\n联合国表示，世界银行将为首批项目提供贷款。下次会议将在伦敦举行。",
  },
];
