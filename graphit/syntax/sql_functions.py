"""Which functions aggregate, and which exist."""

from functools import cache

from sqlglot import exp

from graphit.syntax.sql_parser import get_dialect

COMMON_DIALECTS = ("snowflake", "bigquery", "postgres", "duckdb", "databricks")

# sqlglot files these as aggregates, though none of them combines rows.
_ROW_LEVEL = (exp.RegrValx, exp.RegrValy, exp.Grouping)
_SAME_FOR_REPEATED_ROWS = (exp.Min, exp.Max, exp.AnyValue, exp.ApproxDistinct, exp.LogicalAnd,
                           exp.LogicalOr, exp.ArgMax, exp.ArgMin, exp.Hll, exp.First, exp.Last,
                           exp.ArrayUniqueAgg, exp.BitwiseAndAgg, exp.BitwiseOrAgg)  # fmt: skip
# Real functions that sqlglot has no entry for, and that are one slip away from one that it has.
_UNLISTED = """
    AGE ARGMAX ARGMIN BTRIM CARDINALITY DATE_PART DATEADD DIV0 DIV0NULL ENTROPY EVERY FAVG FSUM GCD
    GEOMEAN IFF ISNULL LCM LIST MAD MEAN NOW NVL ORD PRODUCT STD SUMKAHAN TO_HEX TRY_AVG TRY_SUM
    TRY_ADD TRY_MOD WAVG SOME ANY SHA SIND COSD TAND COTD ASIND ACOSD ATAND ERF ERFC GAMMA LGAMMA
    EVEN BAR BIN HEX CONV RINT PMOD LOG1P EXPM1 SEC CSC MASK NANVL SEM FMOD FDIV ADD ERROR SCALE
    WEEKDAY ISODOW DECADE ERA EPOCH EPOCH_MS EPOCH_US EPOCH_NS TODAY MAKE_DATE MAKE_TIME TO_DAYS
    TO_YEARS TO_WEEKS TO_HOURS ISINF ISNAN ISFINITE STRLEN MINUS ROW HASH SEQ1 SEQ2 SEQ4 SEQ8 GET
    RANGE LAX_INT64 TIMEZONE UNIFORM NORMAL BASE64 ELT MAP STACK INLINE TRUNC SUMIF AVGIF MINIF
    MAXIF UNIQ TOTAL
"""


def is_aggregate(node: exp.Expr) -> bool:
    if isinstance(node, exp.Max | exp.Min) and node.expressions:
        # SQLite's MAX(a, b) compares within a row, and DuckDB's MAX(a, 3) lists the top three.
        return bool(node.expressions[0].is_int)
    return isinstance(node, exp.AggFunc) and not isinstance(node, _ROW_LEVEL)


def counts_repeats(node: exp.Expr) -> bool:
    distinct = isinstance(node.args.get("this"), exp.Distinct)
    return not distinct and not isinstance(node, _SAME_FOR_REPEATED_ROWS)


@cache
def known_functions(dialect: str | None) -> frozenset[str]:
    """Upper-case names that exist in this dialect or in a common one."""
    names = set(_UNLISTED.split())
    for name in (dialect, *COMMON_DIALECTS):
        parser = get_dialect(name).parser_class
        names.update(parser.FUNCTIONS, parser.FUNCTION_PARSERS)
    return frozenset(names)
