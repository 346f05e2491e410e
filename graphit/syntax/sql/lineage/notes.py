"""What tracing gathers on its way through a query."""

from dataclasses import dataclass, field

from graphit.core.ids import fold
from graphit.syntax.sql.lineage.outputs import Flow, Outputs, SourceColumn, TableName

ANY_COLUMN = "*"


@dataclass
class TraceNotes:
    """What is gathered from all parts of a query."""

    dialect: str | None
    tables: set[TableName]
    """The tables that were given, and the CTEs so far."""
    struct_fields: set[SourceColumn] = field(default_factory=set)
    """Those that are documented, by names such as `items.price`."""
    variables: set[str] = field(default_factory=set)
    paired: set[SourceColumn] = field(default_factory=set)
    """The columns that a UNION pairs by position."""
    uneven_union: tuple[int, int] | None = None
    row_inputs: set[SourceColumn] = field(default_factory=set)
    named: set[SourceColumn] = field(default_factory=set)
    unplaced: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    unsure_names: set[str] = field(default_factory=set)
    assumed_absent: set[str] = field(default_factory=set)
    other_tables: set[TableName] = field(default_factory=set)
    spellings: dict[str, str] = field(default_factory=dict)
    rows: dict[tuple[str, Flow], Outputs] = field(default_factory=dict)
    """The fields of each column that holds a row or a struct, by its name and its flow."""

    def key(self, name: str) -> str:
        folded = fold(name)
        self.spellings.setdefault(folded, name)
        return folded

    def has_field(self, struct: SourceColumn, name: str) -> bool:
        return (struct.table, f"{struct.name}.{name}") in self.struct_fields

    def decides_rows(self, outputs: Outputs) -> None:
        """All its columns do, as in SELECT DISTINCT."""
        self.row_inputs |= outputs.whole().sources
        if any(rest.tables for rest in outputs.rests):
            self.assumed_absent.add(ANY_COLUMN)
