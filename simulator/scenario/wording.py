"""pydantic's errors, in words for someone who typed a scenario."""

from pydantic_core import ErrorDetails


def worded(error: ErrorDetails) -> str:
    kind, given = error["type"], error["input"]
    message = error["msg"].removeprefix("Value error, ")
    if kind in ("mistake", "value_error"):
        return message
    if kind == "missing":
        return "this key is required"
    if hasattr(given, "to_csv"):
        return "a DataFrame belongs under data.files, or in the argument `data`"
    if kind in ("model_type", "dict_type"):
        return f"keys and values are needed here, such as {{key: value}}, not {given!r:.60}"
    if kind == "float_parsing":
        return f"write a plain number, not {given!r:.60}: 0.05 for 5%, 0.25 for a quarter, 1000 for a thousand"
    share = ". It is a share: write 0.05 for 5%" if 1 in map(error.get("ctx", {}).get, ("lt", "le")) else ""
    return f"{message.replace('Input should', 'this should')}, not {given!r:.60}{share}"
