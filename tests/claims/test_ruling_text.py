"""What `resolve` and `accept` tell a person."""


def test_keeping_a_value_in_place_of_an_id_lists_the_sides(wiki):
    ids = [wiki.json("claim", "backup/time", value)["id"] for value in ("02:00", "04:00")]
    refused = wiki("resolve", "backup/time", "--keep", "04:00", "--reason", "Checked.")
    assert refused.code == 2
    assert f'{ids[1]} ("04:00")' in " ".join(refused.err.split())
    assert ids[0] in refused.err


def test_a_long_list_of_acceptances_is_not_told_twice(wiki):
    for number in range(12):
        wiki.api.claim(f"host{number}/owner", "Ana", proposed=True)
    said = wiki("accept", "--all").out
    assert (said.count("Accepted: "), said.count("Now ")) == (12, 0)
