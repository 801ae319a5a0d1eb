"""Reads the command's text as a person would, to compare it with what programs get."""

import re

DIGITS = {"on": "1", "off": "0", "oscillating": "*", "free": "*", "changing": "*"}


def _rows(lines):
    """Each row's names and values. A line without values goes on with the names above it."""
    rows = []
    for line in lines:
        names, *values = re.split(r" {2,}", line.strip())
        if values:
            rows.append((names.split(), values))
        elif not names.endswith(":"):
            rows[-1][0].extend(names.split())
    return rows


def patterns_in_text(text, result):
    """For each numbered table's title, its patterns, rebuilt from the names that follow it."""
    tables, states = {}, []
    for title, *lines in (block.split("\n") for block in text.rstrip().split("\n\n")):
        if title.startswith("What tells them apart"):
            (_, numbers), *rows = _rows(lines)
            for names, values in rows:
                for number, value in zip(numbers, values, strict=True):
                    states[int(number) - 1] |= dict.fromkeys(names, value.replace(".", "0"))
        elif lines and lines[0].startswith("  No."):
            states = tables.setdefault(title, [{} for _ in lines[1:]])
        elif re.match(f"  (Inputs )?({'|'.join(DIGITS)})( in all)?  ", title, re.IGNORECASE):
            shared = re.sub(r"\n {4,}", " ", "\n".join([title, *lines]))
            for label, names in _rows(shared.split("\n")):
                digit = next(DIGITS[word.lower()] for word in label if word.lower() in DIGITS)
                for state in states:
                    state |= dict.fromkeys(names[0].split(), digit)
    return {
        title: ["".join(state[name] for name in result["variables"]) for state in states]
        for title, states in tables.items()
    }
