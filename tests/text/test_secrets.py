import random
import string

import pytest

from wikiagent.text.secrets import Secret, find_secrets, redact


def noise(length, letters=string.ascii_letters + string.digits):
    """Made here, so that this file holds nothing that a scanner would report."""
    return "".join(random.Random(length).choices(letters, k=length))


@pytest.mark.parametrize(
    ("kind", "before", "secret", "after"),
    [
        ("AWS access key", "id=", "AKIA" + noise(16, string.ascii_uppercase), ""),
        ("AWS secret key", "aws_secret_access_key = ", noise(40), ""),
        ("Anthropic key", "密钥", "sk-ant-api03-" + noise(90), "。"),
        ("OpenAI key", '"', "sk-proj-" + noise(100), '"'),
        ("GitHub token", "TOKEN_", "ghp_" + noise(36), "."),
        ("Slack token", "`", "xoxb-1892-" + noise(24), "`"),
        ("password in a URL", "postgres://app:", noise(12) + "7", "@db.acme.io/main"),
    ],
)
def test_a_credential_is_found_and_hidden(kind, before, secret, after):
    lead = f"🐝 Notes\r\n{before}"
    text = f"{lead}{secret}{after}\n"
    assert find_secrets(text) == [Secret(kind, 2, len(lead), len(lead + secret))]
    assert redact(text) == f"{lead}(redacted {kind}){after}\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
def test_a_private_key_is_hidden_whole(newline):
    lines = [
        "-----BEGIN RSA PRIVATE KEY-----",
        noise(64),
        noise(9),
        "-----END RSA PRIVATE KEY-----",
    ]
    assert redact(f"a {newline.join(lines)} b") == "a (redacted private key) b"


@pytest.mark.parametrize(
    "text",
    [
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-right-here-and-is-long",
        "risk-" + noise(48),
        "A key starts with -----BEGIN PRIVATE KEY----- and goes on.",
        "postgres://user:password1@db.acme.io and redis://app:${PASS_1234}@db.acme.io",
        "postgres://app:hunter2abc@localhost/db and https://acme.io:8080/@ann",
        "sha256: " + noise(64, "0123456789abcdef"),
        f"data:image/png;base64,{noise(50)}/AIza{noise(35)}+{noise(50)}",
    ],
)
def test_examples_and_look_alikes_are_not_reported(text):
    assert find_secrets(text) == []
