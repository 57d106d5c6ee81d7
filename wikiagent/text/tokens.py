"""How much of a model's context a text takes."""

import math


def tokens(text: str) -> int:
    """Estimates the tokens of a text, on the high side, without any model's tokenizer."""
    letters = sum(map(str.isalpha, text))
    ascii_letters = sum(map(str.isalpha, text.encode("ascii", "ignore").decode()))
    wide = sum(char >= "\u0900" for char in text)
    marks = len(text) - letters - text.count(" ")
    other_letters = max(0, letters - ascii_letters - wide)
    return math.ceil(ascii_letters / 4 + other_letters / 2 + wide + marks * 0.7)
