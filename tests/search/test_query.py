from wikiagent.text.tokens import tokens


def test_what_holds_leads_even_when_the_question_names_the_old_value(decided):
    answer = decided.json("query", "Do we use SQLite?")
    assert answer["lead"] == (
        "app/database is PostgreSQL, since 2021-05-06. [1]\n"
        "- It replaced SQLite on 2021-05-06. Reason: concurrent writers. [1] [2]"
    )
    states = [(claim["value"], claim["state"]) for claim in answer["claims"]]
    assert states == [("PostgreSQL", "current"), ("SQLite", "superseded")]
    cited = [(c["title"], c["line"], c["state"]) for c in answer["citations"]]
    assert cited[:2] == [("Review", 3, "current"), ("Kickoff", 3, "superseded")]
    assert decided("query", "Do we use SQLite?").out == answer["answer"] + "\n"

    results = decided.json("search", "we use SQLite")["results"]
    assert results[0]["title"] == "app/database is PostgreSQL"
    kickoff = next(hit for hit in results if hit["title"] == "Kickoff")
    assert (kickoff["state"], kickoff["superseded_by"]) == ("superseded", [results[0]["path"]])
    old = decided.json("search", "SQLite", "--state", "superseded")["results"]
    assert {hit["title"] for hit in old} == {"Kickoff", "app/database is SQLite"}


def test_a_neighbour_of_a_replaced_sentence_still_holds(decided):
    answer = decided.json("query", "When is lunch?")
    assert answer["claims"] == []
    assert [(c["text"], c["state"]) for c in answer["citations"]] == [
        ("Lunch is on Fridays.", "current")
    ]


def test_a_dispute_shows_both_sides_and_no_winner(decided):
    answer = decided.json("query", "What does the runbook say about the backup?")
    assert answer["lead"].split("\n") == [
        "backup/time is disputed. The sources disagree, and neither side has won:",
        "- 02:00, according to Runbook. [1]",
        "- 04:00, according to Incident. [2]",
    ]
    (conflict,) = answer["conflicts"]
    assert [claim["value"] for claim in conflict["claims"]] == ["02:00", "04:00"]
    assert {citation["state"] for citation in answer["citations"]} == {"conflict"}


def test_a_dispute_that_only_shares_a_word_follows_the_answer(decided):
    decided.write("wiki/Retention.md", "Nightly backups are kept for 35 days.")
    answer = decided.json("query", "Are nightly backups kept?")
    assert answer["answer"].startswith("[1] Retention, wiki/Retention.md:1\n> Nightly backups")
    assert answer["also"].startswith("Also:\nbackup/time is disputed")
    assert len(answer["conflicts"]) == 1


def test_a_successor_is_brought_in_though_it_has_none_of_the_words(folder):
    folder.write("Old.md", "Deploy by copying files over FTP.")
    folder.write("Middle.md", '---\nsupersedes: "[[Old]]"\n---\nUse rsync.')
    folder.write("New.md", '---\nsupersedes: "[[Middle]]"\n---\nPush a tag.')
    new, old = folder.json("search", "FTP")["results"]
    assert (new["path"], new["text"], new["state"]) == ("New.md", "Push a tag.", "current")
    assert (old["state"], old["superseded_by"]) == ("superseded", ["Middle.md", "New.md"])
    assert folder.json("query", "FTP")["lead"].split("\n") == [
        "In force: New. (New.md)",
        "- Middle was replaced by it. (Middle.md)",
        "- Old was replaced by Middle. (Old.md)",
    ]


def test_a_passage_far_weaker_than_the_best_is_found_but_not_cited(folder):
    folder.write("Retention.md", "Nightly database backups are kept for 35 days in cold storage.")
    folder.write("Kitchen.md", "The mugs are kept above the sink, next to the tea and the sugar.")
    question = "How many days are nightly database backups kept in cold storage?"
    found = folder.json("search", question)["results"]
    assert [hit["path"] for hit in found] == ["Retention.md", "Kitchen.md"]
    cited = folder.json("query", question)["citations"]
    assert [citation["path"] for citation in cited] == ["Retention.md"]


def test_a_rejected_page_is_said_to_be(folder):
    folder.write(
        "GraphQL.md",
        "---\nstatus: rejected\n---\nWe will expose invoices.\n\n## Status\n\nRejected",
    )
    answer = folder.json("query", "Do we have GraphQL?")
    assert answer["lead"] == "Not in force: GraphQL was withdrawn or rejected. (GraphQL.md)"
    assert [citation["text"] for citation in answer["citations"]] == ["We will expose invoices."]


def test_a_scope_gets_its_own_value(wiki):
    wiki.json("claim", "app/timeout", "30 s")
    wiki.json("claim", "app/timeout", "5 s", "--scope", "acme/prod")
    values = lambda *more: [c["value"] for c in wiki.json("query", "timeout", *more)["claims"]]  # noqa: E731
    assert [hit["path"][:12] for hit in wiki.json("search", "timeout")["results"]] == [
        "wiki/claims/"
    ] * 2
    assert values() == ["30 s", "5 s"]
    assert values("--scope", "acme/prod/eu") == ["5 s"]
    assert values("--scope", "acme/dev") == ["30 s"]
    assert "Did you mean acme/prod?" in wiki("query", "timeout", "--scope", "acme/prdo").err


def test_it_says_when_the_wiki_holds_nothing(wiki):
    wiki.json("save", "Our capital is spent.", "--to", "Money")
    answer = wiki.json("query", "Who painted Guernica?", "--save")
    assert (answer["answer"], answer["citations"]) == ("The wiki holds nothing on this.", [])
    assert answer["saved"] is None
    assert "never mentions: mongolia" in wiki.json("query", "The capital of Mongolia?")["lead"]


def test_a_budget_is_kept_and_spent_on_what_holds_first(decided):
    for n in range(12):
        decided.write(
            f"wiki/{n}.md", f"The backup time of host{n} is long. " + f"Filler{n} goes on. " * 30
        )
    sizes = []
    for budget in (110, 500, 2500):
        answer = decided.json("query", "backup time", "--budget", budget)
        assert tokens(answer["answer"]) <= budget
        assert "02:00" in answer["lead"] and "04:00" in answer["lead"]
        sizes.append(len(answer["citations"]))
    assert sizes[0] < sizes[1] < sizes[2]


def test_a_saved_answer_is_inert_lint_clean_and_no_evidence(decided):
    decided.write(
        "wiki/Odd.md",
        "The database `$= dv.x` is <script>big</script> %%now%% #tag [[Nowhere|here]]",
    )
    before = decided.json("query", "Which database?")
    path = decided.json("query", "Which database?", "--save")["saved"]
    text = decided.read(path)
    assert path.startswith("wiki/analyses/")
    assert "app/database is PostgreSQL" in text and "\\#tag here" in text
    assert " <script>" not in text and " `$=" not in text
    findings = decided("lint", "--json").json["findings"]
    assert {f["rule"] for f in findings if f["path"] == path} <= {"orphan"}

    decided.write(path, text + "\nMy own remark.\n")
    again = decided.json("query", "Which database?", "--save")
    assert (again["saved"], again["changed"]) == (path, [])
    assert [c["path"] for c in again["citations"]] == [c["path"] for c in before["citations"]]


def test_an_answer_from_a_private_page_is_private(wiki):
    wiki.json("save", "My salary is modest.", "--to", "Pay", "--private")
    path = wiki.json("query", "salary", "--save")["saved"]
    assert "private: true" in wiki.read(path)
    assert "salary" not in wiki.read("wiki/index.md") + wiki.read("wiki/log.md")


QUESTIONS = {
    "What must start_response return?": ("PEP 3333", "write(body_data)"),
    "May a WSGI application set hop-by-hop headers?": ("PEP 3333", "hop-by-hop"),
    "What does the compatible release operator mean?": ("PEP 440", "~="),
    "How do I write a version epoch?": ("PEP 440", "exclamation mark"),
    "Which Python value does the os_name marker stand for?": ("PEP 508", "os.name"),
    "How is package metadata converted to JSON?": ("PEP 566", "JSON"),
    "Who founded Microsoft, and when?": ("Microsoft", "Paul Allen"),
    "How much did Microsoft pay for LinkedIn?": ("Microsoft", "26.4"),
    "Is GPT-4 always better than a tuned GPT-3.5 at algebra?": ("Does Model", "gpt-3.5-turbo"),
    "How much does FEDformer reduce the prediction error?": ("FEDformer", "14.8"),
}


def test_real_documents(wiki, shared):
    documents = shared / "documents"
    files = [documents / "peps", *documents.glob("*.html"), documents / "two-column-paper.pdf"]
    wiki.json("ingest", *files, "--trust-status")
    missed = []
    for question, (title, words) in QUESTIONS.items():
        cited = wiki.api.query(question).citations[:3]
        if not any(c.title.startswith(title) and words in c.text for c in cited):
            missed.append(question)
    assert missed == []
    assert cited[0].pdf_page

    for question, pep in {"WSGI": "PEP 3333", "package metadata": "PEP 566"}.items():
        answer = wiki.api.query(question)
        assert answer.answer.startswith(f"In force: {pep}")
        assert answer.citations[0].title.startswith(pep)
    states = {hit.title[:7]: hit.state for hit in wiki.api.search("metadata 2.0").results}
    assert states["PEP 426"] == "rejected"


def ingest(wiki, title, date, text):
    wiki.json("ingest", "-", "--date", date, stdin=f"# {title}\n\n{text}\n".encode())


def test_a_claim_on_a_row_is_read_with_the_header_of_its_table(wiki):
    for title, date, value in (("Old", "2020-01-01", "10.2/16"), ("New", "2021-01-01", "10.9/16")):
        ingest(wiki, title, date, f"| Site | IP range |\n|-|-|\n| Staging | {value} |")
        wiki.json("claim", "net/staging-range", value, "--source", title, "--quote", value)
    lead = wiki.json("query", "What is the IP range for staging?")["lead"]
    assert lead.startswith("net/staging-range is disputed.")


def test_a_rejected_proposal_is_told_only_to_one_who_asks_about_it(wiki):
    ingest(wiki, "Notes", "2020-01-01", "The team lead is Ana.")
    wiki.json("reject", wiki.json("claim", "team/lead", "Bert", "--proposed")["id"])
    assert wiki.json("query", "Who is the team lead?")["basis"] == "statement"
    assert "Bert was rejected" in wiki.json("query", "Is Bert the team lead?")["lead"]


def test_the_day_on_which_an_old_text_is_quoted_is_not_given_as_its_start(wiki):
    ingest(wiki, "Notes", "2020-01-01", "The board cadence is weekly.")
    for day in ("2021-01-01", "2021-02-01"):
        ingest(wiki, f"Notes {day}", day, f"Minutes of {day}.\n\nThe board cadence is monthly.")
    wiki.json("claim", "board/cadence", "weekly", "--source", "Notes", "--quote", "is weekly")
    first, *later = wiki.json("query", "What is the board cadence?")["lead"].split("\n")
    assert first.startswith("board/cadence is weekly, written 2020-01-01 and recorded 2")
    assert len(later) == 1


def test_an_answer_that_lists_records_does_not_deny_that_there_are_any(wiki):
    ingest(wiki, "Notes", "2020-01-01", "The phone of Ana is 111.\n\nThe phone of Bert is 222.")
    wiki.json("claim", "bert/phone", "222")
    answer = wiki.json("query", "What is the phone of Ana?")
    assert "bert/phone is 222" in answer["also"]
    assert answer["lead"].endswith("Records that may bear on it are under “Also”.")


def test_a_chain_of_pages_does_not_lead_a_question_about_what_is_never_named(folder):
    folder.write("Old.md", "We run the first version of the resolver.")
    folder.write("New.md", '---\nsupersedes: "[[Old]]"\n---\nWe run its second version.')
    assert "In force" not in folder.json("query", "Which Kubernetes version do we run?")["lead"]
    assert "In force" in folder.json("query", "Which version do we run?")["lead"]


def test_a_claim_whose_value_is_a_title_cites_that_title(wiki):
    ingest(wiki, "15. Zones for each stack", "2020-01-01", "See the picture.")
    wiki.json("claim", "dns/layout", "Zones for each stack", "--source", "15. Zones for each stack")
    first = wiki.json("query", "What is the DNS layout?")["citations"][0]
    assert (first["path"][:4], first["text"]) == ("raw/", "# 15. Zones for each stack")
