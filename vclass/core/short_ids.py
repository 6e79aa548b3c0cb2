"""Shortening an id where it agrees with others, so that what tells them apart stays."""

import re
from collections.abc import Callable, Sequence

_TOKEN = re.compile(r"[^\W_]+|[\W_]")
WHOLE_UP_TO = 6
"""A shared stretch of so many characters goes whole, since a part of it would only puzzle."""


def shortened(id: str, others: Sequence[str], fits: Callable[[str], bool]) -> str:
    """The longest shared stretches become … until it fits, or until nothing shared is left."""
    others = [other for other in others if other != id]
    if fits(id) or not others:
        return id
    tokens, theirs = _TOKEN.findall(id), [_TOKEN.findall(other) for other in others]
    shared = [
        all(n < len(own) and own[n] == token for own in theirs)
        or all(len(tokens) - n <= len(own) and own[n - len(tokens)] == token for own in theirs)
        for n, token in enumerate(tokens)
    ]
    cut = [is_shared for token, is_shared in zip(tokens, shared, strict=True) for _ in token]
    for n, letters in enumerate(zip(id, *others, strict=False)):
        if len(set(letters)) > 1:
            break
        cut[n] = True
    spans = [match.span() for match in re.finditer("1{3,}", "".join(str(int(flag)) for flag in cut))]
    dropped: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        for length in range(min(end - start, WHOLE_UP_TO), end - start + 1):
            span = (end - length, end) if start else (0, length)
            if fits(text := _without(id, [*dropped, span])):
                return text
        dropped.append((start, end))
    return _without(id, dropped)


def _without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = f"{text[:start]}…{text[end:]}"
    return text
