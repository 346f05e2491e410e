"""The start of a value's hour, day, week, month, quarter or year. Weeks start on Monday."""

from sqlglot import exp, parse_one

GRAINS = ("hour", "day", "week", "month", "quarter", "year")
_IN_SQLITE = {
    "hour": "STRFTIME('%Y-%m-%d %H:00:00', x)",
    "day": "DATE(x)",
    "week": "DATE(x, '-6 days', 'weekday 1')",
    "month": "DATE(x, 'start of month')",
    "quarter": "DATE(x, 'start of month', '-' || ((STRFTIME('%m', x) - 1) % 3) || ' months')",
    "year": "DATE(x, 'start of year')",
}
_MONDAYS = {
    "bigquery": "DATE_TRUNC(CAST(x AS DATE), ISOWEEK)",
    "mysql": "DATE_SUB(CAST(x AS DATE), INTERVAL WEEKDAY(x) DAY)",
}


def truncated(value: exp.Expr, grain: str, dialect: str | None) -> exp.Expr:
    if dialect == "sqlite":
        template = parse_one(_IN_SQLITE[grain], dialect="sqlite")
    elif grain == "week" and dialect in _MONDAYS:
        template = parse_one(_MONDAYS[dialect], dialect=dialect)
    elif dialect is None:
        template = exp.Anonymous(
            this="DATE_TRUNC", expressions=[exp.Literal.string(grain), exp.column("x")]
        )
    elif grain == "hour":
        template = exp.TimestampTrunc(this=exp.column("x"), unit=exp.var("HOUR"))
    else:
        template = exp.DateTrunc(this=exp.column("x"), unit=exp.Literal.string(grain))  # type: ignore[no-untyped-call]
    for column in list(template.find_all(exp.Column)):
        column.replace(value.copy())
    is_date = grain == "hour" or dialect == "sqlite"
    return template if is_date else exp.Cast(this=template, to=exp.DataType.build("DATE"))
