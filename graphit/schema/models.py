"""The pydantic models, made from the table of fields."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, NotRequired

import pydantic
from typing_extensions import TypedDict

from graphit.core.diagnostics import DEFAULT_LEVELS
from graphit.core.kinds import SECTIONS, Kind
from graphit.core.wording import quoted
from graphit.schema.fields import FIELDS, SETTINGS, Field

_LEVELS = ("error", "warning", "off")
# Editors read `010` and `no` as a number and a boolean. graphit reads them as text.
_ANY_SCALAR = {"type": ["string", "number", "boolean", "null"]}
_Text = Annotated[str, pydantic.WithJsonSchema(_ANY_SCALAR)]


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_choice(value: object) -> object:
    """Accept `Many-to-one` and `LEFT OUTER`, as people type them."""
    if not isinstance(value, str):
        return value
    return re.sub(r"[ -]", "_", value.strip().lower()).removesuffix("_join").removesuffix("_outer")


def _annotation(field: Field, *, nested: bool) -> Any:
    literal: Any = Literal
    if field.shape == "choice":
        return Annotated[literal[field.choices], pydantic.BeforeValidator(_as_choice)]
    if field.shape == "columns":
        # Loading checks each column by itself, so that a bad one costs that column alone.
        return list.__class_getitem__(_model("column", nested=True) if nested else Any)
    if field.shape == "levels":
        if not nested:
            return dict[str, Any]
        return dict.__class_getitem__((literal[tuple(DEFAULT_LEVELS)], literal[(*_LEVELS, False)]))
    one_or_many = pydantic.BeforeValidator(_as_list, json_schema_input_type=_Text | list[_Text])
    return {
        "text": _Text,
        "list": Annotated[list[_Text], one_or_many],
        "flag": bool,
        "flag_or_text": Annotated[bool | str, pydantic.Field(union_mode="left_to_right")],
        "mapping": dict[str, Any],
    }[field.shape]


def _typed_dict(title: str, keys: Mapping[str, Any]) -> Any:
    make: Any = TypedDict
    return pydantic.with_config(extra="forbid")(make(title, dict(keys)))


def _model(kind: Kind | Literal["settings"], *, nested: bool = False) -> Any:
    keys = {}
    for key, field in (SETTINGS if kind == "settings" else FIELDS[kind]).items():
        annotation = _annotation(field, nested=nested)
        if nested:
            annotation = annotation if field.required else annotation | None
            annotation = Annotated[annotation, pydantic.Field(description=field.help)]
        keys[key] = annotation if nested and field.required else NotRequired[annotation]
    return _typed_dict(kind.title(), keys)


@cache
def _adapter(kind: Kind | Literal["settings"]) -> pydantic.TypeAdapter[dict[str, Any]]:
    return pydantic.TypeAdapter(_model(kind))


def validate(
    kind: Kind | Literal["settings"], values: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The typed values, and the keys that had to be left out as unknown or of the wrong type.

    >>> validate("metric", {"topics": "Revenue", "verified": "maybe"})
    ({'topics': ['Revenue']}, ['verified'])
    """
    validator = _adapter(kind).validator
    try:
        return validator.validate_python(values), []
    except pydantic.ValidationError as error:
        bad = {problem["loc"][0] for problem in error.errors()}
        good = {key: value for key, value in values.items() if key not in bad}
        return validator.validate_python(good), [key for key in values if key in bad]


def expectation(field: Field) -> str:
    """What a key takes, in words that complete "`key` takes …"."""
    return {
        "text": "text",
        "list": "a name or a list of names",
        "flag": "true or false",
        "flag_or_text": "true, false or a reason",
        "choice": quoted(field.choices, "or"),
        "mapping": "a mapping of keys to values",
        "columns": "a list of columns, each starting with `- name:`",
        "levels": "a mapping of codes to error, warning or off",
    }[field.shape]


def json_schema(*, settings: bool = False) -> dict[str, Any]:
    """The JSON Schema of a KB file, or of `graphit.yaml`."""
    if settings:
        model = _model("settings", nested=True)
    else:
        optional: Any = NotRequired
        sections = {
            plural: optional[list.__class_getitem__(_model(kind, nested=True)) | None]
            for plural, kind in SECTIONS.items()
        }
        model = _typed_dict("graphit knowledge base file", sections)
    schema = pydantic.TypeAdapter(model).json_schema()
    # An empty file is fine.
    schema["type"] = ["object", "null"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
