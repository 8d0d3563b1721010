"""Print for a person, whatever the terminal's encoding."""

import sys


def say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def aligned(rows: list[list[str]], left: list[bool]) -> str:
    """A table in columns. `left` says which hold text; numbers go to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if is_text else cell.rjust(width)
            for cell, width, is_text in zip(row, widths, left, strict=True)
        ).rstrip()
        for row in rows
    )
