"""An answer in a project, and one that rests on someone's word."""

import re
import subprocess


def test_the_pages_of_the_project_in_which_it_is_asked_come_first(wiki):
    text = "The importer reads invoices at night."
    wiki.api.save(f"{text} The importer is slow.", to="Importer", scope="acme/other")
    wiki.api.save(f"{text} It is old.", to="Importer notes")
    wiki.api.save(f"{text} It needs a token, too.", to="Our importer", scope="acme/app")

    def titles(*options):
        found = wiki.json("query", "When does the importer read invoices?", *options)
        return [citation["title"] for citation in found["citations"]]

    assert titles()[0] != "Our importer"
    assert titles("--scope", "acme/app")[0] == "Our importer"
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "git@example.com:acme/app.git"], check=True)
    assert titles()[0] == "Our importer" and "Importer" in titles()


def test_a_statement_is_told_once_and_without_the_checksum(wiki):
    wiki.api.claim("costs/rent", "900", reason="It is indexed", scope="flat-7849")
    wiki.api.claim("costs/rent", "400", scope="shed")
    answered = wiki.api.query("What is the rent?", project="flat-7849")
    assert answered.lead.startswith("costs/rent in flat is 900") and "400" in answered.also
    assert (
        len(re.findall(r"\b900\b", answered.answer)) == answered.answer.count("It is indexed") == 1
    )
    assert "7849 is" not in answered.answer and "900" in answered.citations[0].text
