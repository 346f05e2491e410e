"""What a dbt model reads besides its plain SELECT, and what it only seems to read."""

import json

import pytest

from graphit.core import limits
from tests.support.dbt import DbtImport
from tests.support.dbt_corpus import Converted

KNOWN = "{{ ref('known') }}"
OPEN = "{{ source('raw', 'open') }}"
START = f"select id from {KNOWN} "
FILTER = "where y > 0 {% endif %}"
HOOK = '{{{{ config({}="{}") }}}}' + START.replace("{", "{{").replace("}", "}}")
MACROS = """
{% macro is_dev() %}{{ return(target.name == 'dev') }}{% endmacro %}
{% macro limited(on) %}{% if on %} where y > 0 {% endif %}{% endmacro %}
"""

NEEDING_Y = [
    START + "{% if is_incremental() %}" + FILTER,
    START + "{% if env_var('MASK', 'no') | lower == 'yes' %}" + FILTER,
    START + "{% if var('strict', false) %}" + FILTER,
    START + "{% if target.name == 'prod' %}{% elif target.name == 'ci' %}{% else %}" + FILTER,
    START + "{% set mode = var('mode', 'a') %}{% set on = mode == 'b' %}{% if on %}" + FILTER,
    START + "{% if is_dev() %}" + FILTER,
    START + "{% if flags.FULL_REFRESH %}" + FILTER,
    START + "{% if run_started_at.year < 2000 %}" + FILTER,
    START + "{% if not adapter.get_relation(this.database, this.schema, this.name) %}" + FILTER,
    START + "{% set built = load_relation(this) %}{% if built is none %}" + FILTER,
    START + "{{ limited(var('strict', false)) }}",
    START + "{% if var('a', false) %}{% if var('b', false) %}" + FILTER + "{% endif %}",
    f"select {{{{ 'id' if target.name == 'prod' else 'y' }}}} as id from {KNOWN}",
    f"{{% set q %}}select max(y) from {KNOWN}{{% endset %}}{START} where id > '{{{{ run_query(q)[0][0] }}}}'",
    f"{{% call statement('s') %}}select y from {KNOWN}{{% endcall %}}{START}",
    START + "where id > '{{ dbt_utils.get_column_values(ref('known'), 'y')[0] }}'",
    HOOK.format("post_hook", f"delete from {{{{ this }}}} where id in (select id from {KNOWN} where y)"),
    "select y from {{ ref('known').incorporate(type='view') }}",
    f"select {{{{ function('is_even') }}}}(y) as e from {KNOWN}",
    HOOK.format("pre_hook", f"update {{{{ this }}}} t set id = k.y from {KNOWN} k; analyze {{{{ this }}}}"),
]  # fmt: skip
NOT_NEEDING_Y = [
    START + "{% if target.type == 'oracle' %}" + FILTER,
    START + "{{ limited(false) }}",
    START + "{% if load_relation(ref('known')) is none %}" + FILTER,
    START + "{% if var('a', false) %}{{ exceptions.raise_compiler_error('No') }}" + FILTER,
    START + "{% if var('a', false) %} where gone > 0 {% endif %}",
    HOOK.format("post_hook", "grant select on {{ this }} to y"),
    "{{ dbt_utils.union_relations(dbt_utils.get_relations_by_pattern('raw', '%')) }}",
    f"select {{{{ corp.mask('known') }}}} as a from {OPEN}",
]
MAYBE_NEEDING_Y = [
    START + "{% if var('a', false) %} where {{ corp.recent() }} {% endif %}",
    START
    + "".join(f"{{% if var('v{n}', 0) %}}{{% endif %}}" for n in range(limits.TEMPLATE_BRANCHES + 1)),
    HOOK.format("post_hook", f"merge into {{{{ this }}}} using {KNOWN} k on k.y when matched then delete"),
    "select y from warehouse.analytics.known",
    "select y from known",
    'select y from analytics."kno*"',
    "{{ datavault4dbt.sat_v0(yaml_metadata='source_model: known') }}",
    "{{ dbt_utils.union_relations(dbt_utils.get_relations_by_pattern(target.schema, 'k%n')) }}",
    "{% for t in dbt_utils.get_relations_by_prefix(target.schema, 'kn') %}select y from {{ t }}{% endfor %}",
    f"{{% call set_sql_header(config) %}}declare d default (select max(y) from {KNOWN});{{% endcall %}}{START}",
]  # fmt: skip


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    every = [*NEEDING_Y, *NOT_NEEDING_Y, *MAYBE_NEEDING_Y]
    models = {f"m{number}": sql for number, sql in enumerate(every)}
    imported = DbtImport(tmp_path_factory.mktemp("reads"), {"macros/all.sql": MACROS}, **models)
    found = broken(imported, "known.y")
    return {sql: found.get(name) for name, sql in models.items()}


def broken(imported, name):
    affected = imported.kb.impact(name)
    return {each.name: each.confidence for each in affected if each.kind == "table"}


@pytest.mark.parametrize("sql", NEEDING_Y)
def test_a_read_in_another_run_a_query_or_a_hook_breaks_the_model(shop, sql):
    assert shop[sql] == 1


@pytest.mark.parametrize("sql", NOT_NEEDING_Y)
def test_what_never_runs_breaks_nothing(shop, sql):
    assert shop[sql] is None


@pytest.mark.parametrize("sql", MAYBE_NEEDING_Y)
def test_what_cannot_be_traced_may_break(shop, sql):
    assert shop[sql] == 0.6


def test_a_column_that_another_model_shows_to_exist_is_read_wherever_its_name_reaches_it(tmp_path):
    imported = DbtImport(
        tmp_path,
        dialect="snowflake",
        shows=f"select y from {OPEN}",
        filtered=f"select 1 as y from {OPEN} where y > 0",
        later=f"select nvl(x, 0) as y, y + 1 as z from {OPEN}",
        grouped=f"select upper(x) as y from {OPEN} group by x, y",
        once=f"select x from (select distinct * from {OPEN})",
        pivoted=f"select x from {OPEN} pivot(sum(v) for k in ('a'))",
        ordered=f"select x as y from {OPEN} order by y",
    )
    expected = ("shows", "filtered", "later", "grouped", "once", "pivoted")
    assert broken(imported, "open.y") == dict.fromkeys(expected, 1)
    assert imported.edges("later") == {"y": "open.x", "z": "open.y"}


def test_an_incremental_filter_shows_its_column_to_exist_and_a_variable_does_not(tmp_path):
    imported = DbtImport(
        tmp_path,
        dialect="bigquery",
        staged=f"select * from {OPEN}",
        m="""{{ config(materialized='incremental') }}
        {% call set_sql_header(config) %}declare since date;{% endcall %}
        select id from {{ ref('staged') }} where day > since
        {% if is_incremental() %}and synced > (select max(built) from {{ this }}){% endif %}
        {% if var('strict', false) %}and is_checked{% endif %}""",
    )
    assert imported.columns("open") == {"id", "day", "synced"}
    assert broken(imported, "open.synced") == {"staged": 1, "m": 1}


def test_a_guess_at_what_a_macro_reads_makes_no_ring(tmp_path):
    imported = DbtImport(
        tmp_path, m="{{ corp.build('late') }}", late="select a from {{ ref('m') }}"
    )
    assert [each for each in imported.kb.validate() if each.severity == "error"] == []


def test_a_table_that_is_named_without_ref_is_no_sure_parent(tmp_path):
    imported = DbtImport(tmp_path, m="select y from analytics.known")
    assert broken(imported, "known") == {"m": 0.6}
    assert [each.may_break for each in imported.kb.impact("known") if each.name == "m"] == [True]
    assert imported.table("m")["may_read"] == ["known"]
    assert "upstream" not in imported.table("m")


def test_a_folders_hook_may_read_what_is_built_later(tmp_path):
    settings = "models: {shop: {m: {+post-hook: [{sql: \"select id from {{ ref('late') }}\"}]}}}"
    imported = DbtImport(tmp_path, settings=settings, m=START, late="select id from {{ ref('m') }}")
    assert "m" in broken(imported, "late.id")
    assert [each for each in imported.kb.validate() if each.severity == "error"] == []


def test_a_model_breaks_wholly_without_a_column_that_its_config_names(tmp_path):
    files = {
        "snapshots/a.yml": "snapshots: [{name: past, relation: \"source('raw', 'open')\", config: {unique_key: k, strategy: timestamp, updated_at: at}}]",
        "snapshots/b.sql": f"{{% snapshot checked %}}{{{{ config(unique_key=\"id || 'y'\", strategy='check', check_cols=['x']) }}}} select * from {KNOWN}{{% endsnapshot %}}",
    }  # fmt: skip
    config = (
        "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'x'}) }}"
    )
    imported = DbtImport(
        tmp_path, files, m=f"{config} select * from {KNOWN}", child="select y from {{ ref('m') }}"
    )
    assert imported.table("m")["uses"] == ["m.id", "m.x", "known.id", "known.x"]
    assert imported.table("checked")["uses"] == ["checked.id", "checked.x", "known.id", "known.x"]
    assert broken(imported, "m.id") == {"m": 1, "child": 1}
    assert broken(imported, "open.at") == {"past": 1}


def test_a_union_that_fills_in_nulls_shows_no_column_to_exist(tmp_path):
    relations = "[ref('known'), source('raw', 'open')]"
    imported = DbtImport(
        tmp_path,
        whole=f"{{{{ dbt_utils.union_relations({relations}) }}}}",
        some=f"{{{{ dbt_utils.union_relations({relations}, include=['x']) }}}}",
        filtered=f"select 1 as n from ({{{{ dbt_utils.union_relations({relations}) }}}}) u where z",
        by_name=f"select * from {KNOWN} union all by name select * from {OPEN}",
        reader="select z from {{ ref('whole') }}",
    )
    assert imported.columns("open") == set()
    for name in ("whole", "some", "by_name"):
        assert imported.edges(name)["x"] == "known.x"
    assert all(imported.untraced(name) for name in ("whole", "some", "filtered", "by_name"))


def test_star_does_not_need_what_it_leaves_out(tmp_path):
    star = "{{ dbt_utils.star(source('raw', 'open'), except=['card']) }}"
    imported = DbtImport(tmp_path, m=f"select {star} from {OPEN}", n=f"select card, a from {OPEN}")
    assert broken(imported, "open.card") == {"n": 1}
    assert imported.edges("m") == {"a": "open.a"}


def test_a_manifest_tells_of_branches_and_hooks_that_its_sql_does_not_show(tmp_path):
    def node(kind, name, **keys):
        return {"resource_type": kind, "package_name": "p", "name": name, "schema": "s", **keys}

    def model(name, code, **config):
        parents = {"nodes": ["seed.p.known"]}
        sql = "select id from s.known"
        return node(
            "model", name, raw_code=code, compiled_code=sql, depends_on=parents, config=config
        )

    nodes = {
        "seed.p.known": node("seed", "known"),
        "model.p.branch": model("branch", START + "{% if var('a', false) %}" + FILTER),
        "model.p.hook": model("hook", START, **{"post-hook": [{"sql": f"select y from {KNOWN}"}]}),
        "model.p.plain": model("plain", START),
    }
    catalog = {"seed.p.known": {"columns": {name: {"name": name} for name in ("id", "y")}}}
    (tmp_path / "manifest.json").write_text(json.dumps({"nodes": nodes}))
    (tmp_path / "catalog.json").write_text(json.dumps({"nodes": catalog}))
    models = Converted(tmp_path / "manifest.json").models
    uses = {name: table.get("uses") or [] for name, table in models.items()}
    assert uses == {"branch": ["known.y"], "hook": ["known.y"], "plain": []}


def test_a_clickhouse_table_needs_the_columns_of_its_engine_and_keeps_their_case(tmp_path):
    config = "{{ config(materialized='table', engine='ReplacingMergeTree(x)', ttl='y + 1') }}"
    imported = DbtImport(
        tmp_path,
        dialect="clickhouse",
        m=f"{config} select id as UserID, x, y from {KNOWN}",
        child="select * from {{ ref('m') }} final",
        looking=f"select dictGet('{KNOWN}', 'y', k) as found from {OPEN}",
    )
    assert imported.table("m")["uses"] == ["m.x", "m.y", "known.x", "known.y"]
    assert imported.kb.get("column:child.userid").name == "UserID"
    assert imported.edges("looking") == {"found": "known.y open.k"}


def test_what_reads_a_struct_may_break_without_its_field(tmp_path):
    columns = "[{name: address}, {name: address.city}, {name: items}, {name: items.price}]"
    imported = DbtImport(
        tmp_path,
        {"models/raw.yml": f"sources: [{{name: raw, tables: [{{name: open, columns: {columns}}}]}}]"},
        dialect="bigquery",
        staged=f"select * from {OPEN}",
        cities="select address.city from {{ ref('staged') }}",
        prices=f"select i.sku, price from {OPEN}, unnest(items) i",
    )  # fmt: skip
    assert broken(imported, "open.address.city") == {"staged": 0.6, "cities": 0.6}
    assert imported.edges("prices") == {"sku": "open.items", "price": "open.items"}


def test_one_shard_may_be_a_source_that_is_a_wildcard(tmp_path):
    source = "sources: [{name: ga, tables: [{name: events, identifier: 'events_*'}]}]"
    imported = DbtImport(
        tmp_path,
        {"models/ga.yml": source},
        dialect="bigquery",
        day="select name from `p.ga.events_20240101`",
    )
    assert broken(imported, "table:events") == {"day": 0.6}


def test_a_value_that_only_real_runs_ask_the_warehouse_for_is_traced(tmp_path):
    installed = "{% macro get_single_value(q) %}{% if run_query(q) %}1{% endif %}{% endmacro %}"
    files = {
        "dbt_packages/dbt_utils/dbt_project.yml": "name: dbt_utils",
        "dbt_packages/dbt_utils/macros/all.sql": installed,
    }
    value = "dbt_utils.get_single_value('select min(y) from ' ~ ref('known'))"
    sql = START + f"{{% if flags.WHICH == 'run' %}} where id > '{{{{ {value} }}}}' {{% endif %}}"
    imported = DbtImport(tmp_path, files, m=sql)
    assert (imported.untraced("m"), imported.table("m")["uses"]) == (None, ["known.y"])
