"""The headings, labels and statuses of decision records, in the languages that teams write them in.

Each is a pattern for a whole word or phrase, in lower case.
"""

import re

from wikiagent.formats.document import Standing


def _any(alternatives: str) -> str:
    """Join patterns that are listed between white space. In a pattern, `_` stands for a space."""
    return "(?:" + "|".join(alternatives.split()).replace("_", " ") + ")"


LABELS = {
    "status": _any(
        """(?:(?:decision|adr|current)_)?status state statut état estado situação estatus stato
        статус состояние stan stav durum tila 状态 狀態 状態 ステータス 상태"""
    ),
    "date": _any(
        """date decision_date date_decided datum fecha data дата tarih dato 日期 日付 決定日 날짜"""
    ),
    "decision": _any(
        """(?:(?:the|our|final|architectur(?:e|al))_)?decision(?:[_-]1|_outcome|_made|_taken)?
        chosen_(?:option|solution) (?:résultat_de_la_)?décision(?:_prise|_retenue)?
        (?:option|solution)_retenue (?:ergebnis_der_|getroffene_)?entscheidung beschluss
        entscheidungsergebnis (?:resultado_de_la_)?decisión(?:_tomada)?
        (?:resultado_da_)?decis[ãa]o(?:_tomada)? (?:esito_della_)?decisione besluit beslissing
        (?:podjęta_)?decyzja (?:принятое_)?решение рішення rozhodnutí beslut(?:ning)? karar päätös
        决策(?:结果|内容)? 决定 決策 決定(?:事項|内容)? 意思決定 判断 결정(?:_?사항)?"""
    ),
    # These hold the decision only in a file that is named as an ADR.
    "proposal": _any(
        """proposal proposed_(?:solution|decision|design|change|approach) decisions
        solution(?:_description)? resolution outcome recommendation what proposition
        vorschlag lösung propuesta solución proposta solução soluzione voorstel
        propozycja предложение 提案 方案 제안"""
    ),
    "context": _any(
        """context(?:_and_problem(?:_statement)?)? background
        problem(?:_statement|_to_be_solved)? why motivation contexte(?:_et_.*)?
        kontext(?:_und_.*)? contexto(?:_[ye]_.*)? contesto kontekst контекст bağlam
        背景 上下文 コンテキスト 文脈 배경 맥락 컨텍스트"""
    ),
    "consequences": _any(
        """(?:(?:positive|negative)_)?consequences conséquences.* konsequenzen folgen consecuencias
        consequências conseguenze gevolgen konsekwencje последствия 后果 影响 影響 結果 결과"""
    ),
    "metadata": _any("""meta(?:data|daten|dados|datos)? métadonnées header"""),
    "links": _any(
        """links more_information related(?:_adrs|_decisions)? liens verweise verwandte_adrs
        enlaces"""
    ),
}

STANDINGS: dict[Standing, str] = {
    "accepted": _any(
        """accepted final active approved adopted decided implemented provisional amended agreed
        ratified (?:accept|approuv|adopt|valid|décid)ée? akzeptiert angenommen beschlossen
        entschieden genehmigt umgesetzt (?:acepta|aproba|adopta|aprova|adota|implementa)d[oa]
        aceit[oae] (?:accett|approv)at[oa] geaccepteerd aanvaard goedgekeurd
        (?:zaakceptowan|przyjęt|zatwierdzon)[aeoy] (?:принят|утвержд[её]н|одобрен)[ао]? прийнято
        přijato accepterad godkänd kabul_edildi 已?(?:接受|采纳|採納|批准|通过)
        (?:承認|採用|採択)(?:済み?)?
        (?:승인|채택|수락)됨?"""
    ),
    "proposed": _any(
        """proposed proposal draft deferred pending review discussion open on_hold postponed wip rfc
        consideration proposée? brouillon cours attente vorgeschlagen vorschlag
        entwurf offen propuest[oa] borrador pendiente propost[oa] rascunho pendente bozza
        voorgesteld (?:za)?proponowan[aeoy] предложен[ао]? черновик запропоновано navrženo
        föreslagen önerildi 已?(?:提议|提議) 草[稿案] 提案(?:中|済み?)? 検討中 제안됨? 초안"""
    ),
    "rejected": _any(
        """rejected withdrawn declined abandoned cancell?ed reverted reversed revoked rescinded
        refused denied dropped discarded rolled_back (?:rejet|refus|abandonn|annul)ée? abgelehnt
        verworfen zurückgezogen (?:rechaza|rejeita|descarta|cancela|reverti)d[oa]
        (?:rifiutat|respint)[oa] afgewezen verworpen (?:odrzucon|wycofan)[aeoy]
        (?:отклон|отмен)[её]н[ао]? відхилено zamítnuto avvisad reddedildi 已?(?:拒绝|拒絕|否决)
        却下(?:済み?)? 不採用 (?:거부|거절|기각)됨?"""
    ),
    "superseded": _any(
        """super[sc]eded replaced obsoleted remplacée? ersetzt abgelöst
        (?:reemplaza|sustitui|substitu[ií]|supera)d[oa] (?:sostituit|superat)[oa] vervangen
        zastąpion[aeoy] замен[её]н[ао]? замінено nahrazeno ersatt 已?被?(?:取代|替代)
        (?:置き?換え?)(?:済み?)? 대체됨?"""
    ),
    "deprecated": _any(
        """deprecated obsolete retired historic stagnant outdated archived obsolète dépréciée?
        veraltet überholt obsolet[oa]? (?:depreca|deprecia|descontinua)d[oa] deprecat[oa] verouderd
        przestarzał[aey] устарел[ао]? застаріло 已?(?:弃用|废弃|棄用|廢棄)
        非推奨 廃止(?:済み?)? 폐기됨?"""
    ),
}

LEADING = _any(
    """this the adr decision record status it is was has been now currently later then since fully
    under in for request en em"""
)
"""What may stand before a status without changing it."""

_REFERENCE = r"(?:\[[^\[\]\n]*\]\([^()\n]*\)|ADR[ _#-]*\d+)"
_BY = _any("par durch von por pel[oa] dall?a? door przez av на")
_THE = r"(?:l['’]|(?:el|la|o|a|den|die|das) )"
_REPLACED = r"(?:置き?換|대체)\w*"
_SUPERSEDES = _any(
    """remplace ersetzt reemplaza(?:_al?)? sustituye(?:_al?)? substitui(?:_[oa])? sostituisce
    vervangt zastępuje заменяет замінює nahrazuje ersätter 取代 替代"""
)
_TRANSLATIONS = (
    (rf"(?i)\b{STANDINGS['superseded']} {_BY}\b(?: {_THE})?", "superseded by "),
    (rf"(?i)\b(?:замен[её]н[ао]?|замінено|nahrazeno)(?=\W*{_REFERENCE})", "superseded by"),
    (rf"(?i)已?被 ?({_REFERENCE}) ?所?(?:取代|替代)", r" superseded by \1"),
    (rf"(?i)({_REFERENCE}) ?(?:に(?:より|よって)?|で|[으에]?로?)(?: 의해)? ?{_REPLACED}",
     r"superseded by \1"),
    (rf"(?i)({_REFERENCE}) ?[を을를] ?{_REPLACED}", r"supersedes \1"),
    (rf"(?i)(?<!\w){_SUPERSEDES}(?=\W*(?:l['’])?{_REFERENCE})(?: l['’])?", "supersedes "),
)  # fmt: skip

CHOSEN = _any(
    """(?:chosen|selected)_(?:option|solution|alternative) (?:option|solution)_(?:retenue|choisie)
    gewählte_(?:option|alternative|lösung) opción_(?:elegida|escogida|seleccionada)
    opção_escolhida opzione_scelta gekozen_optie wybrana_opcja выбран(?:ный)?_вариант"""
)
BECAUSE = _any("because car parce_que weil denn porque perché omdat ponieważ потому_что так_как")


def in_english(status: str) -> str:
    """Put "superseded by" and "supersedes" in place of other languages' words for them."""
    for pattern, english in _TRANSLATIONS:
        status = re.sub(pattern, english, status)
    return status


def label_of(heading: str) -> str:
    """Return which part of an ADR a heading or a field's name stands for, or else its own words."""
    heading = re.sub(r"<!--.*?-->|:\w+:", "", heading[:200]).lower()
    words = re.sub(r"^[\W\d_]+|[\W_]+$", "", heading)
    # "決定 / Decision" and "Decision and rationale" each name it among other words.
    names = (words, *re.split(r" ?[/(（] ?| [-–] | (?:and|&) (?=rationale|justif|reason)", words))
    fits = (k for k, pattern in LABELS.items() if any(re.fullmatch(pattern, n) for n in names))
    return next(fits, words)
