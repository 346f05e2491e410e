"""Valid input with slips in it. Each gets a result or a diagnostic, and never a traceback."""

import os
import re
import shutil
from contextlib import suppress
from itertools import product

import pytest
import sqlglot
import yaml
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sqlglot import exp

import graphit
from graphit.api.imports import import_model
from graphit.core.change import apply_replacements
from graphit.syntax.yaml.faults import YamlError
from graphit.syntax.yaml.layout import new_file
from graphit.syntax.yaml.nodes import Scalar, children
from graphit.syntax.yaml.patch import Patch, comparable, smallest_patch
from graphit.syntax.yaml.positions import Lines
from graphit.syntax.yaml.reader import read_yaml
from graphit.syntax.yaml.splice import SpliceError, splice, splice_generated
from tests.support import mixed_styles
from tests.support.files import PROJECT, cases, snapshot, write_files

YAML_PIECES = [
    *"\n\t\r:-[]{},#'\"|>?&*!%@`\\ \xa0\x85\ufeffé𝄞", "\n  ", ": ", "- ", "\n---\n", "[]", "{}", "~",
    "&a ", "*a", "<<: *a", "!!set ", "[[a]]", "{a: {b: c}}", "[{}]", "true", "1e3",
]  # fmt: skip
SQL_PIECES = [
    *"()[],.;*'\"`/:@$?{}é ", "--", "/*", "::", "t.", "u.id", "one", "SUM(", "COUNT(*)", "NULL",
    " OVER ()", " AS ", " WHERE ", "SELECT ", " FROM ", " JOIN u ", " UNION ", "WITH a AS ",
    "CASE ", "DISTINCT ", " -> ", "UNNEST(", "(VALUES (1))", "INTERVAL ", " GROUP BY ", "LATERAL ",
]  # fmt: skip
TEMPLATE_PIECES = ["{{", "}}", "${", "{%", ";;", "@{", "{CUBE}", "ref('", "__"]
KB_FILES = [
    (PROJECT / "tests/fixtures/every_fault.yaml").read_text(encoding="utf-8"),
    *(text.decode() for seed in range(3) for text in mixed_styles.files(seed).values()),
]
SQL = [
    (case.id, line) for case in cases("valid_sql.txt") for line in case.values[0][""].splitlines()
]
DIMENSION = "CASE WHEN t.n > 1 AND flag THEN UPPER(label) END"
# A whole SELECT has no rows to group, and some nonsense is found only when it is written out.
FAIR_REFUSALS = "cannot be (grouped|translated|written in)"


def tries(count):
    # A smaller seed is no simpler case, so shrinking would only take time.
    return settings(
        max_examples=count * int(os.environ.get("GRAPHIT_FUZZ", 1)), phases=[Phase.generate]
    )


@st.composite
def with_slips(draw, text, pieces):
    """Words, values and lines are put in, left out, or taken for each other."""
    # Hypothesis's own integers crowd at the ends of their range, and so at the ends of the text.
    rng = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        unit = rng.choice([r"\w+|\s+|.", r"(?<=: ).+", r".*\n"])
        found = list(re.finditer(unit, text)) or list(re.finditer(r"\w+|.|$", text))
        old, piece = rng.choice(found), rng.choice([rng.choice(pieces), rng.choice(found)[0]])
        new = rng.choice(["", piece, piece, piece + old[0]])
        text = text[: old.start()] + new + text[old.end() :]
    return text


@pytest.fixture
def folder(tmp_path):
    def emptied():
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        return tmp_path / "work"

    return emptied


def load_and_ask(root, files):
    write_files(root, {name: text.encode() for name, text in files.items()})
    kb = graphit.open(root)
    for each in kb.validate():
        assert 1 <= each.line <= len(re.split(r"\r\n|\r|\n", files.get(each.file, "")))
    ids = {node.id for node in kb.nodes()}
    assert {edge.source for edge in kb.edges()} <= ids
    return kb


@tries(300)
@given(st.lists(st.sampled_from([*YAML_PIECES, "a", "b"])).map("".join) | st.text())
def test_the_yaml_reader_points_into_its_text(text):
    try:
        pending = read_yaml(text)
    except YamlError as error:
        offsets = [error.offset]
    else:
        offsets = []
        while pending:
            node = pending.pop()
            pending += children(node)
            offsets += [node.start, node.end]
            if isinstance(node, Scalar) and not node.style and node.value.isalnum():
                assert text[node.start : node.end] == node.value
    assert all(0 <= offset <= len(text) for offset in offsets)


@tries(60)
@given(st.sampled_from(KB_FILES).flatmap(lambda text: with_slips(text, YAML_PIECES)))
def test_a_kb_with_slips_loads_and_its_fixes_can_be_undone(folder, text):
    kb = load_and_ask(folder(), {"kb.yaml": text})
    before = snapshot(kb.root)
    with suppress(graphit.GraphitError):
        if kb.fix().written:
            kb.undo()
    assert snapshot(kb.root) == before


@tries(300)
@given(*[st.lists(st.sampled_from([*YAML_PIECES, *"a1./"]), min_size=1).map("".join)] * 2)
def test_a_generated_file_takes_new_keys_and_entries_whatever_its_texts(old, new):
    table = {"name": "t", "description": old, "columns": [{"name": old}]}
    lines = Lines(new_file({"tables": [table], "metrics": [{"name": "m", "sql": old}]}))
    patch = Patch()
    patch.at((0, "tables", 0)).order = ("name", "description", "domain_id", "columns")
    patch.at((0, "tables", 0, "domain_id")).value = new
    patch.at((0, "metrics", 0, "topics")).value = [new]
    patch.at((0, "domains")).appended.append({"name": new})
    replacements = splice_generated(lines, read_yaml(lines.text), patch)
    assert yaml.safe_load(apply_replacements(lines.text, replacements)) == {
        "tables": [{**table, "domain_id": new}],
        "metrics": [{"name": "m", "sql": old, "topics": [new]}],
        "domains": [{"name": new}],
    }


@tries(150)
@given(st.data())
def test_the_splicer_writes_what_was_asked_or_refuses(data):
    text = data.draw(st.sampled_from(KB_FILES[1:]))
    with suppress(YamlError):
        read_yaml(slipped := data.draw(with_slips(text, YAML_PIECES)))
        text = slipped
    documents = read_yaml(text)
    if not documents:
        return
    wanted = [each.plain() for each in documents]
    place, key = wanted, 0
    while isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 5)):
        place = place[key]
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
    if place is wanted:
        return
    words = st.text(min_size=1).map(lambda each: f"x{each}x") | st.sampled_from(
        mixed_styles.AWKWARD
    )
    place[key] = data.draw(
        words | st.lists(words, min_size=2) | st.fixed_dictionaries({"k": words})
    )
    patch = Patch(children={0: smallest_patch(documents[0], wanted[0])})
    with suppress(SpliceError):
        written = apply_replacements(text, splice(Lines(text), documents, patch))
        found = [each.plain() for each in read_yaml(written)]
        assert unlisted(comparable(found, loose_ends=True)) == unlisted(
            comparable(wanted, loose_ends=True)
        )


def unlisted(value):
    """The format takes one value for a list of one."""
    if isinstance(value, list):
        return unlisted(value[0]) if len(value) == 1 else list(map(unlisted, value))
    return {k: unlisted(v) for k, v in value.items()} if isinstance(value, dict) else value


def tables_read(sql, dialect):
    """Fails unless the text is one SELECT."""
    (select,) = sqlglot.parse(sql, read=None if dialect == "generic" else dialect)
    assert isinstance(select, exp.Select)
    return {table.name for table in select.find_all(exp.Table)}


@tries(20)
@given(st.data())
def test_sql_with_slips_is_resolved_or_reported(cli, folder, data):
    dialect = data.draw(st.sampled_from(sorted({dialect for dialect, _ in SQL})))
    valid = st.sampled_from([sql for each, sql in SQL if each in (dialect, "generic")])
    slipped = [data.draw(with_slips(data.draw(valid), SQL_PIECES)) for _ in range(10)]
    quoted = [sql.replace("'", "''") for sql in slipped]
    dimension = data.draw(st.just(DIMENSION) | with_slips(DIMENSION, SQL_PIECES)).replace("'", "''")
    columns = ", ".join(f"{{name: {n}}}" for n in "n m label at flag payload tags".split())
    text = f"""
tables:
  - {{name: t, columns: [{columns}]}}
  - {{name: u, primary_key: id, columns: [{{name: id}}, {{name: name}}]}}
  - {{name: derived, sql: '{quoted[0]}'}}
relationships: [{{name: t_u, from: t.m, to: u.id}}]
dimensions: [{{name: d, table: t, sql: '{dimension}'}}]
metrics:
  - {{name: one, sql: SUM(t.n)}}
""" + "".join(f"  - {{name: m{n}, table: t, sql: '{sql}'}}\n" for n, sql in enumerate(quoted))
    files = {"kb.yaml": text, "graphit.yaml": f"dialect: {dialect}" * (dialect != "generic")}
    kb = load_and_ask(folder(), files)
    faulty = {each.id for each in kb.validate() if each.severity == "error"}
    assert not faulty & {"metric:one", "relationship:t_u"}
    assert tables_read(kb.sql("one", by=["u.name"]), dialect) == {"t", "u"}
    for metric, by in product(kb.nodes("metric"), ([], ["dimension:t.d"], ["u.name"])):
        if faulty & {metric.id, *by}:
            with pytest.raises(graphit.RefusedError):
                kb.sql(metric.id, by=by)
            continue
        try:
            sql = kb.sql(metric.id, by=by)
        except graphit.RefusedError as refusal:
            assert re.search(FAIR_REFUSALS, str(refusal))
        else:
            read = tables_read(sql, dialect)
            assert "u" in read or by != ["u.name"]
    assert cli("export", "osi", kb=kb).status in (0, 1)
    assert cli("suggest", kb=kb).status == 0


@pytest.mark.parametrize("case", cases("imports.txt"))
@tries(15)
@given(st.data())
def test_a_source_with_slips_gives_a_valid_kb_or_nothing(folder, case, data):
    files = {name: text for name, text in case.items() if "." in name}
    name = data.draw(st.sampled_from(sorted(files, key=lambda each: -len(files[each]))))
    files[name] = data.draw(with_slips(files[name], YAML_PIECES + SQL_PIECES + TEMPLATE_PIECES))
    work = folder()
    write_files(work / "source", {name: text.encode() for name, text in files.items()})
    try:
        import_model(work / "source", work / "kb", None, None, update=False, dry_run=False)
    except graphit.GraphitError:
        assert not (work / "kb").exists()
    else:
        problems = graphit.open(work / "kb").validate()
        assert [str(each) for each in problems if each.severity == "error"] == []
