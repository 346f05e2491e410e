"""dbt_project.yml: where a package keeps its files, its vars, and what it sets for its folders."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphit.core.errors import UsageError
from graphit.importers.keys import as_list
from graphit.importers.sources import keep_last_of_repeated, read_source_text
from graphit.syntax.yaml.nodes import Mapping, Scalar, YamlNode
from graphit.syntax.yaml.reader import read_yaml

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PROJECT_FILE = "dbt_project.yml"
# Each kind of file's keys, the older one last, and its folder when neither is set.
_PATHS = {
    "model": ("model-paths", "source-paths", "models"),
    "seed": ("seed-paths", "data-paths", "seeds"),
    "snapshot": ("snapshot-paths", "snapshots"),
    "macro": ("macro-paths", "macros"),
    "analysis": ("analysis-paths", "analyses"),
    "docs": ("docs-paths", "docs"),
}
# Without a `+`, any other key that holds a mapping is a folder.
_MAPPING_CONFIGS = ("meta", "docs", "contract", "column_types", "persist_docs", "quoting", "vars",
                    "grants", "labels", "partition_by", "snapshot_meta_column_names")  # fmt: skip
_PACKAGE_LISTS = ("packages.yml", "dependencies.yml")
_PACKAGE = re.compile(
    r"""(?m)^[ \t-]*(?:package|git|local|private):[^#\n]*?([\w-]+)(?:\.git)?/?["']?\s*(?:#|$)"""
)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(eq=False)
class Package:
    """A project, or a package that is installed in one."""

    name: str
    folder: Path | None = None
    """None for one that is only known from a manifest."""
    settings: dict[str, Any] = field(default_factory=dict)
    root: "Package | None" = None
    """The project that it is installed in."""
    macros: dict[str, str] = field(default_factory=dict)
    """The text of each."""

    @property
    def title(self) -> str:
        """Its own name for itself. `name` differs where two projects have the same."""
        return str(self.settings.get("name") or self.name)

    def folders_of(self, file: Path) -> tuple[str, ...]:
        """Those by which dbt_project.yml configures what the file holds."""
        tops = [*self._paths("model"), self.folder] if self.folder else []
        top = next((each for each in tops if each and file.is_relative_to(each)), file.parent)
        return file.parent.relative_to(top).parts

    def files(self, kinds: Sequence[str], *endings: str) -> Iterator[tuple[Path, tuple[str, ...]]]:
        """Each file, with the folders between it and the path that the project names."""
        seen = set()
        for top in (each for kind in kinds for each in self._paths(kind)):
            for folder, below, names in os.walk(top):
                below[:] = sorted(name for name in below if self._is_own(Path(folder, name)))
                for name in sorted(names):
                    path = Path(folder, name)
                    if not name.lower().endswith(endings) or name[0] in ".#~" or path in seen:
                        continue
                    seen.add(path)
                    if path.is_file() and not self._ignored.match_file(self.relative(path)):
                        yield path, Path(folder).relative_to(top).parts

    def relative(self, path: Path) -> str:
        name = os.path.relpath(path, self.folder or path.parent).replace(os.sep, "/")
        return os.fsencode(name).decode(errors="replace")

    def installed_folders(self) -> list[Path]:
        if self.folder is None:
            return []
        names = (self.settings.get("packages-install-path"), "dbt_packages", "dbt_modules")
        tops = dict.fromkeys(self.folder / name for name in names if isinstance(name, str))
        return [file.parent for top in tops for file in sorted(top.glob(f"*/{PROJECT_FILE}"))]

    def wanted_packages(self) -> list[str]:
        """Those that `dbt deps` would install, by the last word of each one's address."""
        if self.folder is None:
            return []
        texts = (read_source_text(self.folder / name, name).text for name in _PACKAGE_LISTS)
        return _PACKAGE.findall("\n".join(texts))

    def variables(self) -> dict[str, Any]:
        """The root project's win over a package's own, and scoped ones over general ones."""
        found: dict[str, Any] = {}
        for package in filter(None, (self, self.root)):
            declared = _mapping(package.settings.get("vars"))
            found |= {name: value for name, value in declared.items() if name != self.title}
            found |= _mapping(declared.get(self.title))
        return found

    def folder_configs(self, section: str, fqn: Sequence[str]) -> Iterator[dict[str, Any]]:
        """What it sets for a node, from the whole project down to the node itself."""
        level = _mapping(self.settings.get(section))
        for name in (*fqn, None):
            yield {
                key.removeprefix("+").strip(): value
                for key, value in level.items()
                if key[:1] == "+" or not isinstance(value, dict) or key in _MAPPING_CONFIGS
                if key != name
            }
            level = _mapping(level.get(name or ""))

    def _paths(self, kind: str) -> list[Path]:
        if self.folder is None:
            return []
        *keys, default = _PATHS[kind]
        named = next((self.settings[key] for key in keys if key in self.settings), default)
        return [self.folder / each for each in as_list(named) if isinstance(each, str)]

    def _is_own(self, folder: Path) -> bool:
        others = (PROJECT_FILE, "graphit.yaml")
        is_output = folder.parent == self.folder and folder.name == "target"
        if folder.name[0] == "." or is_output:
            return False
        return not any((folder / name).exists() for name in others)

    @cached_property
    def _ignored(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        assert self.folder
        text = read_source_text(self.folder / ".dbtignore", ".dbtignore").text
        try:
            return GitIgnoreSpec.from_lines(text.splitlines())
        except ValueError as error:
            raise UsageError(f"{self.folder / '.dbtignore'}: {error}") from None


def typed_value(text: str) -> Any:
    """With numbers and flags, which Jinja computes with. Raises `YamlError`.

    >>> typed_value("vars: {a: true, b: 12, c: '12', d: 2024-01-01}")
    {'vars': {'a': True, 'b': 12, 'c': '12', 'd': '2024-01-01'}}
    """
    roots = read_yaml(text)
    keep_last_of_repeated(text, roots)
    return next(map(_typed, roots), None)


def _typed(node: YamlNode) -> Any:
    if isinstance(node, Mapping):
        return {key: _typed(value) for key, value in node.values.items()}
    if not isinstance(node, Scalar):
        return [_typed(item) for item in node.items]
    if node.style or node.is_null:
        return node.plain()
    if re.fullmatch(r"-?(0|[1-9]\d{0,30})", node.value):
        return int(node.value)
    if re.fullmatch(r"-?\d+\.\d+", node.value):
        return float(node.value)
    return _BOOLEANS.get(node.value.lower(), node.value)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
