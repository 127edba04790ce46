"""Laying SQL out on short, indented lines."""

from collections.abc import Iterable

# A name or a value may hold a line break of its own, which must not be indented. None can hold a zero byte, so that
# stands for a break until the statement is finished.
BREAK = "\0"
WIDTH = 92  # before it is indented

Arm = tuple[str, str]  # of a CASE: a test, and its result


def lines(*parts: str) -> str:
    return BREAK.join(parts)


def indented(text: str) -> str:
    return "  " + text.replace(BREAK, BREAK + "  ")


def hanging(first: str, *rest: str) -> str:
    """With the later lines indented."""
    return lines(first, *map(indented, rest))


def finished(text: str) -> str:
    return text.replace(BREAK, "\n") + "\n"


def one_to_a_line(items: Iterable[str]) -> str:
    return indented(f",{BREAK}".join(items))


def with_list(start: str, items: Iterable[str]) -> str:
    """`start`, and then a list in brackets on as many lines as it needs."""
    rows: list[list[str]] = [[]]
    width = 0
    for item in items:
        if width and width + len(item) > WIDTH:
            rows.append([])
            width = 0
        rows[-1].append(item)
        width += len(item) + 2
    listed = f",{BREAK}".join(map(", ".join, rows))
    return f"{start} ({listed})" if len(start) + len(listed) <= WIDTH else hanging(f"{start} (", f"{listed})")


def named(expression: str, name: str) -> str:
    last_line = expression.rpartition(BREAK)[2]
    return f"{expression} AS {name}" if len(last_line + name) <= WIDTH else hanging(expression, f"AS {name}")


def all_of(first: str, *others: str) -> str:
    return hanging(first, *(f"AND {test}" for test in others))


def any_of(first: str, *others: str) -> str:
    return hanging(first, *(f"OR {test}" for test in others))


def case(arms: Iterable[Arm], otherwise: str | None = None) -> str:
    """Without `otherwise`, the result is NULL where no test holds."""
    body = [_arm(test, result) for test, result in arms]
    if not body:
        return otherwise or "NULL"
    if otherwise is not None:
        body.append(f"ELSE {otherwise}")
    return lines(hanging("CASE", *body), "END")


def _arm(test: str, result: str) -> str:
    if BREAK in test or len(test) + len(result.partition(BREAK)[0]) > WIDTH:
        return lines(f"WHEN {test}", indented(f"THEN {result}"))
    return f"WHEN {test} THEN {result}"
