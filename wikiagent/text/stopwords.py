"""Words that say little about a subject, by language, in lower case."""

_LISTS = {
    "en": """a about after again all also am an and any anyone anything are as at be because
        been before being between both but by can could d did didn do does doesn doing don done
        during each
        for from had has have having he her here hers herself him himself his how i if in into is
        isn it its itself just ll m many me might more most much must my no nor not of on or
        other our ours own re s shall she should so some such t than that the their theirs them
        themselves then there these they this those through to too until us ve very was wasn we
        were what when where whether which while who whom whose why will with would you your
        yours""",
    "pl": """a aby albo ale ani być był była było były byli co czego czemu czy czym dla dlaczego do
        gdy gdzie go i ich ile ilu ja jak jaka jaką jaki jakich jakie jakiego jakiej jakim jakimi
        jako je jego jej jest już kiedy kim kogo komu kto która którą które którego której który
        których którym którzy lub ma mu na nad nie o od on ona one oni ono oraz po pod przez przy
        są się ta tak także te tego tej ten też to tym u w we z za ze że został została zostało
        zostały""",
    "ru": """а без бы был была были было быть в во вот все вы где да для до его ее её если есть же
        за зачем и из или им их к как какая какие каким какими каких каков какова каково каковы
        какого какое какой каком какому какую кем когда кого кому которая которые который
        которое кто ли мы на над не нет но о об он она они оно от по под почему при про с сколько
        со так также то у уже чего чем чём что чтобы эта эти это этот я""",
    "uk": """а або але був була були було в від де для до є з за і із й коли на не по про скільки
        та ти у хто це чи чому що як яка яке який які""",
    "de": """aber als am an auch auf aus bei das dass dem den der des die ein eine einem einen
        einer eines er es für hat haben ich im in ist mit nach nicht oder sich sie sind und vom
        von wann war waren warum was welche welchem welchen welcher welches wer werden wie wir
        wird wo wurde wurden zu zum zur""",
    "fr": """à a au aux avec ce ces cette combien comment d dans de des du elle en est et été était
        il ils l la le les leur n ne nous on ont ou où par pas pour pourquoi qu quand que quel
        quelle quelles quels qui quoi s sa se ses son sont sur un une""",
    "es": """a al como cómo con cual cuál cuáles cuando cuándo cuántas cuánto cuántos de del donde
        dónde el en era es esta está este fue fueron ha la las lo los no o para por que qué quien
        quién se son su sus un una y""",
    "it": """a al alla che chi come con cosa da dei del della di dove e è gli ha i il in l la le lo
        nel nella non per perché qual quale quali quando quanti si sono su un una""",
    "pt": """a ao as com como da das de do dos e é em foi na não no o onde os para por quais qual
        quando quantos que quem são se um uma""",
    "nl": """aan als bij dat de die een en er heeft het hoe hoeveel in is met niet of om op te van
        voor waar waarom wanneer was wat welke werd wie zijn""",
}

BY_LANGUAGE = {language: frozenset(words.split()) for language, words in _LISTS.items()}
STOP_WORDS = frozenset().union(*BY_LANGUAGE.values())
