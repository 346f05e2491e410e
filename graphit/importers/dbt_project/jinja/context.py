"""The names that dbt gives to every template, besides macros."""

import datetime
import itertools
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import md5
from types import SimpleNamespace
from typing import Any, NoReturn

from graphit.importers.dbt_project.jinja.branches import Branches
from graphit.importers.dbt_project.jinja.relations import WarehouseColumn
from graphit.importers.dbt_project.jinja.rendering import Rendering
from graphit.importers.dbt_project.jinja.sandbox import MacroReturn, TemplateFailure, brief
from graphit.importers.dbt_project.nodes import TARGET_DATABASE, TARGET_SCHEMA, DbtNode
from graphit.importers.dbt_project.packages import typed_value

REFUSAL = "Its Jinja raises an error"
_MOST_ITEMS = 100_000


def _nothing(*_: Any, **__: Any) -> str:
    return ""


def _return(value: Any) -> NoReturn:
    raise MacroReturn(value)


def _refuse(message: Any = "", *_: Any) -> NoReturn:
    raise TemplateFailure(f"{REFUSAL}: {brief(Exception(message))}.")


def _finite(function: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    return lambda *given: list(itertools.islice(function(*given), _MOST_ITEMS))


def _some_of(module: Any, names: str) -> dict[str, Any]:
    """A whole module would lead to others, such as `sys`."""
    return {name: getattr(module, name) for name in names.split()}


_ITERATORS = "chain product islice combinations permutations zip_longest accumulate repeat"
CONSTANTS: dict[str, Any] = {
    "return": _return,
    "log": _nothing,
    "print": _nothing,
    "tojson": lambda value, default=None, **options: json.dumps(value, default=str),
    "toyaml": lambda value, default=None, **options: json.dumps(value, default=str),
    "fromjson": lambda text, default=None: json.loads(text),
    "fromyaml": lambda text, default=None: typed_value(text),
    "set": lambda items, default=None: list(dict.fromkeys(items)),
    "set_strict": lambda items: list(dict.fromkeys(items)),
    "zip": _finite(zip),
    "zip_strict": _finite(zip),
    "local_md5": lambda text: md5(text.encode(), usedforsecurity=False).hexdigest(),
    "dbt_version": "1.10.0",
    "invocation_id": "00000000-0000-0000-0000-000000000000",
    "thread_id": "main",
    "selected_resources": (),
    "flags": SimpleNamespace(FULL_REFRESH=False, STORE_FAILURES=False, WHICH="compile"),
    "invocation_args_dict": {"which": "compile"},
    "exceptions": SimpleNamespace(
        warn=_nothing,
        raise_compiler_error=_refuse,
        raise_not_implemented=_refuse,
        raise_database_error=_refuse,
        raise_fail_fast_error=_refuse,
    ),
    "modules": SimpleNamespace(
        datetime=_some_of(datetime, "date datetime time timedelta timezone"),
        re=_some_of(re, "compile escape findall fullmatch match search split sub I IGNORECASE "
                        "M MULTILINE S DOTALL"),
        itertools={name: _finite(each) for name, each in _some_of(itertools, _ITERATORS).items()},
        pytz={"timezone": lambda name: datetime.UTC, "utc": datetime.UTC, "UTC": datetime.UTC},
    ),
}  # fmt: skip


class _Config:
    def __init__(self, rendering: Rendering) -> None:
        self._rendering = rendering

    def __call__(self, settings: Any = None, **named: Any) -> str:
        self._rendering.configs.append({**(settings or {}), **named})
        return ""

    def get(self, name: str, default: Any = None, **_: Any) -> Any:
        layers = (*self._rendering.configs[::-1], self._rendering.node.config)
        return next((layer[name] for layer in layers if name in layer), default)

    def meta_get(self, name: str, default: Any = None) -> Any:
        return self.get("meta", {}).get(name, default)

    def set(self, name: str, value: Any) -> str:
        return self({name: value})

    require = get
    meta_require = meta_get


class _Var:
    def __init__(self, rendering: Rendering) -> None:
        self._variable = rendering.variable
        self.has_var = rendering.has_variable

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._variable(*given, **named)


class _Adapter:
    """Whatever else is asked of it needs the warehouse."""

    def __init__(self, rendering: Rendering, dispatch: Callable[..., Any]) -> None:
        self._rendering = rendering
        self.dispatch = dispatch
        self.quote = rendering.quote
        self.get_columns_in_relation = rendering.columns_in

    def get_relation(self, *given: Any, **named: Any) -> Any:
        return self._rendering.existing(self._rendering.named_relation(*given, **named))

    def type(self) -> str:
        return self._rendering.adapter

    def quote_as_configured(self, name: str, kind: str) -> str:
        return name

    def __getitem__(self, name: str) -> Any:
        return self._rendering.needs_warehouse(f"adapter.{name}")


class _Target(dict[str, Any]):
    def __init__(self, values: dict[str, Any], branches: Branches) -> None:
        super().__init__(values)
        self._branches = branches

    def __getitem__(self, name: str) -> Any:
        # All targets of a project are taken to be in one kind of warehouse.
        if name != "type":
            self._branches.note_setting()
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        with suppress(KeyError):
            return self[name]
        return default


class _ColumnClass:
    def __call__(self, name: str, dtype: str | None = None, *_: Any) -> WarehouseColumn:
        return WarehouseColumn(name, dtype)

    create = from_description = __call__

    def translate_type(self, name: str) -> str:
        return name

    def string_type(self, size: int) -> str:
        return "text"

    def numeric_type(self, name: str, precision: int, scale: int) -> str:
        return name


def node_names(rendering: Rendering, dispatch: Callable[..., Any]) -> dict[str, Callable[[], Any]]:
    """The names that depend on the node, each made when a template asks for it."""
    sandbox = rendering.sandbox

    def env_var(name: str, default: Any = None) -> Any:
        sandbox.branches.note_setting()
        if default is None:
            return sandbox.unknown(f"It needs the environment variable `{name}`.")
        return default

    def execute() -> bool:
        rendering.depends_on_executing = True
        return rendering.is_executing

    today = datetime.datetime.combine(datetime.date.today(), datetime.time(), datetime.UTC)
    return {
        "ref": lambda: rendering.ref,
        "source": lambda: rendering.source,
        "config": lambda: _Config(rendering),
        "var": lambda: _Var(rendering),
        "env_var": lambda: env_var,
        "execute": execute,
        "this": rendering.this,
        "model": lambda: graph_node(rendering.node),
        "schema": lambda: TARGET_SCHEMA,
        "database": lambda: TARGET_DATABASE,
        "project_name": lambda: rendering.dag.title,
        "run_started_at": lambda: today,
        "render": lambda: lambda text: sandbox.rendered(text),
        "target": lambda: _Target(_target(rendering.adapter), sandbox.branches),
        "adapter": lambda: _Adapter(rendering, dispatch),
        "api": lambda: {"Relation": {"create": rendering.named_relation}, "Column": _ColumnClass()},
    }


def _target(adapter: str) -> dict[str, Any]:
    """A KB describes production."""
    names = dict.fromkeys(("database", "dbname", "project", "catalog"), TARGET_DATABASE)
    names |= dict.fromkeys(("schema", "dataset"), TARGET_SCHEMA)
    names |= dict.fromkeys(("name", "target_name"), "prod")
    names |= dict.fromkeys(("user", "role", "warehouse", "profile_name"), "default")
    return {**names, "type": adapter, "threads": 1}


def graph_node(node: DbtNode) -> dict[str, Any]:
    """A node as `model` and `graph` show it."""
    database, schema = node.place
    columns = {each["name"]: {"meta": {}, "config": {}, **each} for each in node.columns.values()}
    return {
        "unique_id": node.unique_id,
        "resource_type": node.kind,
        "package_name": node.package,
        "name": node.name,
        "source_name": node.source_name,
        "version": node.version,
        "alias": node.identifier,
        "identifier": node.identifier,
        "database": database,
        "schema": schema,
        "path": node.file.partition("/")[2],
        "original_file_path": node.file,
        "fqn": [node.package, *node.file.split("/")[1:-1], node.name],
        "description": node.description or "",
        "tags": list(node.config.get("tags", ())),
        "meta": node.config.get("meta", {}),
        "config": {"materialized": "view", "meta": {}, "tags": [], **node.config},
        "columns": columns,
        "depends_on": {"nodes": [parent.unique_id for parent in node.parents]},
    }
