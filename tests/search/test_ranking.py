"""Ranking on pages of our own. In each case the wanted page wins by one idea, and by no other."""

FILLER = "The rest of this note is about the garden, the weather and what to cook on Sunday. "
PAGES = {
    "Kafka": "A log of events that many services read.",
    "Kafka tuning": "Kafka wants fast disks. Kafka likes memory. Kafka needs care.",
    "Minutes 1": f"The pool was cold. {FILLER} The connection came late.",
    "Minutes 2": f"The connection pool was cold. {FILLER} The bus came late.",
    "Trip 1": "The ferry was full. Nobody knew if the bus was cancelled or had gone to Oslo.",
    "Trip 2": "Nobody knew the ferry, which had gone full to Oslo, was cancelled. If the bus was.",
    "Tool 1": "We have tested the drill.",
    "Tool 2": "We are testing the drill.",
    "Certificates": f"They expire after ninety days. {FILLER}",
    "Aside": f"Certificates expire, someone said. {FILLER}",
    "Handbook": FILLER * 40
    + "\n\n## Leave\n\nParental leave lasts twenty weeks.\n\n## More\n\n"
    + FILLER * 40,
    "Chat": f"Parental controls are on. {FILLER * 3} Please leave the key. {FILLER * 3} Two weeks.",
    "Links": "- [[Sharding]]\n- [[Sharding keys]]\n- [[Sharding costs]]",
    "Scaling": "When one server is too small, sharding splits the rows between several.",
    "Alert 1": "The server is slow.",
    "Alert 2": "The printer is jammed again.",
    "Alert 3": "The server room is locked.",
    "Diary 1": "Ola looked at a bicycle.",
    "Diary 2": "Ola bought a bicycle from a neighbour last spring.",
    "Заметка 1": "Компания переехала в новый офис.",
    "Заметка 2": "Резервные копии хранятся в другом городе.",
    "Notatka 1": "Umowa wygasła w maju.",
    "Notatka 2": "Umowę z dostawcami podpisano w Poznaniu.",
    "笔记 1": "据说库房里数量不够。",
    "笔记 2": "我们把数据库迁移到了新的机房。",
}
CASES = {
    "kafka": "Kafka",
    "connection pool": "Minutes 2",
    "cancelled ferry": "Trip 2",
    "testing": "Tool 2",
    "When do certificates expire?": "Certificates",
    "How many weeks is parental leave?": "Handbook",
    "sharding": "Scaling",
    "server jammed": "Alert 2",
    "When did Ola buy a bicycle?": "Diary 2",
    "Где хранится резервная копия?": "Заметка 2",
    "Gdzie jest umowa z dostawcą?": "Notatka 2",
    "数据库在哪里": "笔记 2",
}


def test_the_wanted_page_comes_first(folder):
    for name, text in PAGES.items():
        folder.write(f"{name}.md", text)

    found = folder.api.search_batch(list(CASES))
    assert {each.query: each.results[0].title for each in found} == CASES
