"""The columns that `*` stands for."""

import re

from sqlglot import exp

from graphit.core.ids import fold
from graphit.syntax.sql.lineage.names import SelectNames
from graphit.syntax.sql.lineage.outputs import (
    IF_THERE,
    OutputColumn,
    Outputs,
    Rest,
    computed,
    unknown_outputs,
)


def expanded(item: exp.Expr, names: SelectNames, joined: Outputs) -> Outputs:
    """Of `*`, `t.*` or `struct.*`. `joined` has the columns of the whole FROM clause."""
    if isinstance(item, exp.Star):
        return _modified(joined, item, names)
    if not isinstance(item, exp.Column):
        if row := names.kept_row(item.this):
            return _modified(row, item.expression, names)
        return Outputs([Rest(flow=computed([names.flow(item.this)]))])
    words = [fold(part.name) for part in item.parts[:-1]]
    outputs = names.relation(words[-1])
    if outputs is None:
        holder = names.relation(words[0])
        struct = names.in_relation(holder, words[1]) if holder else names.bare(words[0])
        outputs = Outputs([Rest(flow=computed([struct]))])
    return _modified(outputs, item.this, names)


def _modified(outputs: Outputs, star: exp.Star, names: SelectNames) -> Outputs:
    """After EXCEPT, REPLACE, RENAME and ILIKE."""
    key = names.notes.key
    if pattern := star.args.get("ilike"):
        like = re.escape(fold(pattern.name)).replace("%", ".*").replace("_", ".")
        if outputs.rests or like.count(".*") > 4:
            return unknown_outputs()
        outputs = Outputs([each for each in outputs.columns if re.fullmatch(like, each.name)])
    left_out = set()
    for each in star.args.get("except_") or ():
        if each.find(exp.Literal):
            # ClickHouse takes it as a regular expression.
            return unknown_outputs()
        words = [key(part.name) for part in each.parts] if isinstance(each, exp.Column) else []
        if len(words) > 1 and names.relation(words[0]) is None:
            # It drops a field, and the struct stays.
            struct = computed([names.in_relation(outputs, words[0])])
            outputs = _swapped(outputs, OutputColumn(words[0], struct))
        else:
            left_out.add(key(each.name))
    if left_out:
        for name in left_out:
            if not name.startswith(IF_THERE):
                names.in_relation(outputs, name)
        outputs = outputs.without({name.removeprefix(IF_THERE) for name in left_out})
    for each in star.args.get("replace") or ():
        name = key(each.alias)
        outputs = _swapped(outputs, OutputColumn(name, names.alias_flow(name, each.this)))
    renames = {key(each.this.name): key(each.alias) for each in star.args.get("rename") or ()}
    return _renamed(outputs, renames, names) if renames else outputs


def _renamed(outputs: Outputs, renames: dict[str, str], names: SelectNames) -> Outputs:
    """All at once, since `RENAME (a AS b, b AS a)` swaps two columns."""
    flows = {old: names.in_relation(outputs, old) for old in renames}
    unlisted = (old for old in renames if old not in outputs.by_name())
    items: list[OutputColumn | Rest] = []
    items += [OutputColumn(renames[old], flows[old], is_placed=False) for old in unlisted]
    for item in outputs.items:
        if isinstance(item, Rest):
            items.append(item._replace(left_out=item.left_out.union(renames)))
        else:
            items.append(item._replace(name=renames.get(item.name, item.name)))
    return Outputs(items)


def _swapped(outputs: Outputs, new: OutputColumn) -> Outputs:
    items = list(outputs.items)
    for position, item in enumerate(items):
        if isinstance(item, OutputColumn) and item.name == new.name:
            items[position] = new._replace(is_placed=item.is_placed)
            return Outputs(items)
    return Outputs([new._replace(is_placed=False), *outputs.without({new.name}).items])
