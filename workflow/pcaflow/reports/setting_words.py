"""Settings as people read them."""

import json
from pathlib import Path
from typing import Any


def setting_text(key: str, value: Any) -> str:
    if value and key in ("input", "output", "sample_sheet", "new_rows"):
        value = [Path(one).name for one in value] if isinstance(value, list) else Path(value).name
    return json.dumps(value, ensure_ascii=False)[:300]
