"""Random KBs, written as different people would write them."""

import json
import random

TOPICS, DOMAINS = ["Growth", "Cash flow", "Risk"], ["Sales", "Finance", "Ops"]
COLUMNS = ["id", "amount", "status", "other_id"]
AWKWARD = [
    "a: b # c", "null", "~", "*star", "&and", "it's", 'say "so"', "two\nlines", "ends in one\n",
    "🎉 done", "- dash", "[x], {y}", "010", "1e3", "no", "2024-01-01", " padded ", "back\\slash",
    "tab\there", "%percent", "@at", "`tick`", "? key", "|", ">", "--- three", "<<", "=", "a\n\n\nb\n\n",
    "\x1b[31m", "line\u2028separator", "\ufeffmark", "# hash", "trailing:", "  indented\nblock",
]  # fmt: skip


def entries(rng):
    tables = [f"table{n}" for n in range(3)]

    def some(names):
        return rng.sample(names, rng.randint(0, 2))

    found = [("domains", {"name": name}) for name in DOMAINS]
    found += [("topics", {"name": name, "description": "About it"}) for name in TOPICS]
    for n, table in enumerate(tables):
        other = tables[n - 1]
        columns = [{"name": name, "type": "bigint"} for name in COLUMNS]
        own = {"name": table, "source": f"db.src{n}", "domain_id": rng.choice(DOMAINS)}
        found += [
            ("tables", {**own, "primary_key": ["id"], "columns": columns}),
            ("relationships", {"name": f"join{n}", "from": f"{table}.other_id", "to": f"{other}.id"}),
            ("metrics", {"name": f"total{n}", "sql": f"SUM({table}.amount) WHERE {table}.status = 1", "topics": some(TOPICS)}),
            ("metrics", {"name": f"peak{n}", "table": table, "sql": f"MAX(amount) + MIN(band{n})", "secondary_tables": [other]}),
            ("metrics", {"name": f"share{n}", "sql": f"total{n} / peak{(n + 1) % 3}", "owner": "me"}),
            ("dimensions", {"name": f"band{n}", "table": table, "sql": "amount / 10", "topics": some(TOPICS)}),
            ("rules", {"name": f"rule{n}", "text": f"Mind {table}.status here", "tables": [table], "columns": [f"{table}.id"]}),
            ("synonyms", {"name": f"term{n}", "canonical": rng.choice([f"total{n}", table, f"{table}.amount"]), "extra_domain_ids": some(DOMAINS)}),
        ]  # fmt: skip
    return [(section, {k: v for k, v in entry.items() if v}) for section, entry in found]


def files(seed):
    rng = random.Random(seed)
    spread = {}
    for section, entry in entries(rng):
        spread.setdefault(f"f{rng.randrange(3)}.yaml", {}).setdefault(section, []).append(entry)
    return {path: _Writer(rng).file(sections).encode() for path, sections in spread.items()}


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.dash = rng.choice(["  - ", "- ", "    - ", "  -   "])
        self.gap = [""] * rng.randint(0, 1)

    def file(self, sections):
        rng, lines = self.rng, ["# A header", ""] * self.rng.randint(0, 1)
        for n, (section, found) in enumerate(sections.items()):
            lines += [rng.choice(["", "---"])] * (n > 0)
            lines += [f"{section}:{self.comment()}", *self.items(found, 0)]
        text = rng.choice(["\n", "\n", "\r\n"]).join([*lines, *[""] * (rng.random() < 0.8)])
        return "\ufeff" * (rng.random() < 0.2) + text

    def comment(self):
        return "  # note" * (self.rng.random() < 0.2)

    def items(self, values, column):
        prefix, lines = " " * column + self.dash, []
        for n, value in enumerate(values):
            lines += self.gap * (n > 0 and column == 0)
            lines += [prefix.replace("-", "#") + "above"] * (self.rng.random() < 0.2)
            if isinstance(value, dict) and self.rng.random() < 0.7:
                pairs = list(value.items())
                self.rng.shuffle(pairs)
                first, *rest = [n for k, v in pairs for n in self.pair(k, v, len(prefix))]
                lines += [prefix + first.lstrip(), *rest]
            else:
                lines.append(prefix + self.inline(value) + self.comment())
        return lines

    def pair(self, key, value, column):
        head, indent, chance = f"{' ' * column}{key}:", " " * (column + 2), self.rng.random()
        if isinstance(value, list) and chance < 0.4:
            return [head + self.comment(), *self.items(value, column)]
        if isinstance(value, list) and chance < 0.55:
            rows = [f"{indent}{self.inline(each)},{self.comment()}" for each in value]
            return [f"{head} [", *rows, f"{indent}]"]
        if key in ("sql", "text") and chance < 0.5:
            style = self.rng.choice(["|-", ">-", ""])
            parts = [indent + part for part in value.split(" ", 1)]
            return [f"{head} {style}{self.comment()}" if style else head, *parts]
        return [f"{head} {self.inline(value)}{self.comment()}"]

    def inline(self, value):
        if isinstance(value, dict):
            pad = self.rng.choice(["", " "])
            return (
                "{"
                + pad
                + ", ".join(f"{k}: {self.inline(v)}" for k, v in value.items())
                + pad
                + "}"
            )
        if isinstance(value, list):
            return f"[{', '.join(map(self.inline, value))}]"
        return self.rng.choice([value, value, value, f"'{value}'", json.dumps(value)])
