"""Files by their names. A page is mailed, so it shows a folder only to tell two files apart."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import PurePath

_Parts = tuple[str, ...]


def _telling(paths: Sequence[_Parts]) -> dict[_Parts, _Parts]:
    """For different paths, the last parts that tell each from the rest, with … for shared ones."""
    if len(paths) == 1:
        return {paths[0]: ()}
    by_last: dict[_Parts, list[_Parts]] = defaultdict(list)
    for path in paths:
        by_last[path[-1:]].append(path[:-1])
    told = {}
    for last, folders in by_last.items():
        for folder, before in _telling(folders).items():
            is_shared = len(by_last) == 1
            shown = last if not is_shared else () if before[-1:] in ((), ("…",)) else ("…",)
            told[folder + last] = before + shown
    return told


def told_apart(files: Iterable[str]) -> dict[str, str]:
    """`2023/data.csv` beside `2024/data.csv`, and `data.csv` alone."""
    whole = {file: PurePath(os.path.abspath(file)).parts for file in files}
    by_name: dict[str, set[_Parts]] = defaultdict(set)
    for parts in whole.values():
        by_name[parts[-1]].add(parts[:-1])
    names = {}
    for name, folders in by_name.items():
        shared = len([*takewhile(lambda same: len(set(same)) == 1, zip(*folders, strict=False))])
        for folder, shown in _telling([one[shared:] for one in folders]).items():
            names[(*next(iter(folders))[:shared], *folder, name)] = "/".join((*shown, name))
    return {file: names[parts] for file, parts in whole.items()}
