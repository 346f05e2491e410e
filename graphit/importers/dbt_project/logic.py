"""A digest of what a model computes, which its layout, its comments and its name leave alone.

It is taken from the template, not the rendered SQL, so that it covers every branch, and stays the
same when graphit learns to render more.
"""

import ast
import json
import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import takewhile

from jinja2 import Environment, TemplateSyntaxError
from sqlglot.errors import TokenError

from graphit.importers.dbt_project.dag import Dag
from graphit.importers.dbt_project.nodes import DbtNode
from graphit.importers.keys import as_list
from graphit.syntax.sql.parser import get_dialect

# The configs that decide which rows an incremental model or a snapshot keeps.
_ROW_CONFIGS = ("unique_key", "incremental_strategy", "strategy", "check_cols", "updated_at")
_TAG = "\ue000"
_NUMBERED_TAG = re.compile(rf"{_TAG}(\d+){_TAG}")
_QUOTE = re.compile("['\"`$]")
_JINJA = Environment()
_Tag = list[str]


class LogicDigests:
    """Reads each macro once for a whole project."""

    def __init__(self, dag: Dag, dialect: str | None) -> None:
        self._dag = dag
        self._dialect = get_dialect(dialect)
        self._macros: dict[str, tuple[list[str], list[_Tag]]] = {}
        self._variables = {name: each.variables() for name, each in dag.packages.items()}
        self._texts: dict[str, dict[str, list[str]]] = {}

    def of(self, node: DbtNode) -> str | None:
        if not node.is_query or not node.code.strip():
            return None
        words, tags = (_python(node.code), []) if node.is_python else self._read(node.code)
        macros = self._called(node, tags)
        every_tag = [*tags, *(tag for _, own in macros for tag in own)]
        known = self._variables.get(node.package, {})
        variables = {name: known.get(name) for name in _variables_read(every_tag)}
        configs = {key: as_list(node.config[key]) for key in _ROW_CONFIGS if node.config.get(key)}
        text = json.dumps([words, _numbered(tags), macros, variables, configs], default=str)
        return blake2b(text.encode(), digest_size=6).hexdigest()

    def _called(self, node: DbtNode, tags: list[_Tag]) -> list[tuple[list[str], list[_Tag]]]:
        """The project's own macros, however deep. A checkout may lack those of its packages."""
        texts = self._macro_texts(node.package)
        found = {}
        pending = list(tags)
        while pending:
            names = (word.strip("'") for word in pending.pop())
            for text in (text for name in names for text in texts.get(name, ())):
                if text not in found:
                    if text not in self._macros:
                        self._macros[text] = self._read(text)
                    found[text] = self._macros[text]
                    pending += found[text][1]
        return sorted(found.values())

    def _macro_texts(self, package: str) -> dict[str, list[str]]:
        """By name. `dispatch('cents')` reaches `default__cents` and its like."""
        if package not in self._texts:
            texts: dict[str, list[str]] = {}
            own = self._dag.packages.get(package)
            for each in filter(None, (own, own and own.root)):
                for name, text in each.macros.items():
                    for key in {name, name.partition("__")[2] or name}:
                        texts.setdefault(key, []).append(text)
            self._texts[package] = texts
        return self._texts[package]

    def _read(self, template: str) -> tuple[list[str], list[_Tag]]:
        """The words of its SQL, with a mark for each Jinja tag, and the words of those tags."""
        try:
            sql, tags = _split(template)
        except TemplateSyntaxError:
            return template.split(), []
        try:
            tokens = self._dialect.tokenize(sql)
        except TokenError:
            return sql.split(), tags
        written = (sql[token.start : token.end + 1] for token in tokens)
        words = [w if _QUOTE.search(w) else " ".join(w.lower().split()) for w in written]
        # A tag that yields a value in one of the SQL's comments is gone with it.
        present = set(_NUMBERED_TAG.findall(" ".join(words)))
        kept = [tag for i, tag in enumerate(tags) if str(i) in present or tag[0] == "{%"]
        return [_NUMBERED_TAG.sub(_TAG, word) for word in words], kept


def _split(template: str) -> tuple[str, list[_Tag]]:
    sql = []
    tags: list[_Tag] = []
    for _, kind, text in _JINJA.lex(template):
        if kind == "data":
            sql.append(text)
        elif kind in ("variable_begin", "block_begin"):
            tags.append([text.strip()[:2]])
        elif kind in ("variable_end", "block_end"):
            if tags[-1][1:3] == ["config", "("]:
                tags.pop()
            else:
                sql.append(f"{_TAG}{len(tags) - 1}{_TAG}")
        elif kind == "string":
            tags[-1].append(f"'{' '.join(text[1:-1].split())}'")
        elif kind in ("name", "operator", "integer", "float"):
            tags[-1].append(text)
    return "".join(sql), tags


def _numbered(tags: list[_Tag]) -> list[_Tag]:
    """With a number for each `ref` and `source`. The table's `upstream` says which they are."""
    numbers: dict[tuple[str, ...], int] = {}
    result = []
    for tag in tags:
        words: _Tag = []
        rest = iter(tag)
        for word in rest:
            words.append(word)
            if words[-2:] in (["ref", "("], ["source", "("]):
                names = tuple(takewhile(lambda each: each != ")", rest))
                words.append(str(numbers.setdefault(names, len(numbers))))
        result.append(words)
    return result


def _variables_read(tags: list[_Tag]) -> Iterator[str]:
    for tag in tags:
        for name, bracket, argument in zip(tag, tag[1:], tag[2:], strict=False):
            if name == "var" and bracket == "(":
                yield argument.strip("'")


def _python(code: str) -> list[str]:
    try:
        code = ast.unparse(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError):
        return code.split()
    # Python's versions write strings with different quotes.
    code = re.sub(r"\bdbt\.(ref|source)\([^()]*\)", r"\1", code.replace('"', "'"))
    return code.splitlines()
