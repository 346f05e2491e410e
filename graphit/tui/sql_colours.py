"""Highlighted SQL. A lexer needs no whole statement, so half-typed expressions work too."""

from rich.text import Text

from graphit.core.wording import printable

_STYLES = {
    "Comment": "dim italic",
    "Number": "magenta",
    "String.Single": "green",
    "Keyword": "bold blue",
}


def highlighted(sql: str) -> Text:
    from pygments.lexers.sql import SqlLexer

    text = Text(sql)
    for start, token, value in SqlLexer().get_tokens_unprocessed(sql):
        end, kind = start + len(value), str(token).removeprefix("Token.")
        kind = "Keyword" if kind.startswith("Name") and sql[end : end + 1] == "(" else kind
        # The lexer takes many everyday column names for keywords.
        if "." not in (sql[start - 1 : start], sql[end : end + 1]) or "Number" in kind:
            style = next((style for family, style in _STYLES.items() if family in kind), "")
            text.stylize(style, start, end)
    return text


def shown_sql(sql: str) -> Text:
    return highlighted(printable(sql).rstrip().expandtabs(2))
