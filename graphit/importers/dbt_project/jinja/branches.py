"""The conditions that another run of dbt may decide otherwise, and how to take their other way.

A setting is a var, an environment variable, the target, a flag or the time of the run, or whether
the model was built before.
"""

from collections.abc import Callable, Collection
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

# Stands for any parameter of a macro among the names that hold a setting.
_PARAMETER = "*"
RUN_SETTINGS = ("flags", "invocation_args_dict", "run_started_at")
_WITHOUT_BRANCHES = ("config", "var", "env_var", "ref", "source", "return", "log")


class Branches:
    """Those of one rendering. A condition in `turned` gets the opposite of its value."""

    def __init__(self, turned: Collection[str] = ()) -> None:
        self.conditions: list[str] = []
        """Those that read a setting."""
        self._turned = turned
        self._reads = 0
        self._holders = set(RUN_SETTINGS)

    def note_setting(self) -> None:
        self._reads += 1

    def before(self, names: Collection[str]) -> int:
        """Called before an expression that has these names. The others get its result."""
        reads = self._reads
        if not self._holders.isdisjoint(names):
            self.note_setting()
        return reads

    def assigned(self, reads: int, value: Any, names: Collection[str]) -> Any:
        if self._reads > reads:
            self._holders.update(names)
        return value

    def decided(self, reads: int, value: Any, condition: str) -> Any:
        if self._reads == reads:
            return value
        if condition not in self.conditions:
            self.conditions.append(condition)
        return not value if condition in self._turned else value


def branch_filters(current: Callable[[], Branches]) -> dict[str, Callable[..., Any]]:
    return {
        "graphit_before": lambda *given: current().before(*given),
        "graphit_assigned": lambda *given: current().assigned(*given),
        "graphit_decided": lambda *given: current().decided(*given),
    }


class WatchingBranches(NodeTransformer):
    """Lets `Branches` see a template's conditions, and the names that get a setting."""

    def __init__(self) -> None:
        self._parameters: set[str] = set()

    def visit_Macro(self, macro: nodes.Macro) -> nodes.Node:  # noqa: N802
        self._parameters.update(each.name for each in macro.args)
        return self.generic_visit(macro)

    def visit_If(self, branch: nodes.If | nodes.CondExpr) -> nodes.Node:  # noqa: N802
        condition = _condition(branch.test)
        self.generic_visit(branch)
        assert isinstance(branch.test, nodes.Expr)
        branch.test = self._watched(branch.test, "graphit_decided", condition)
        return branch

    visit_CondExpr = visit_If  # noqa: N815

    def visit_Assign(self, assign: nodes.Assign) -> nodes.Node:  # noqa: N802
        self.generic_visit(assign)
        assert isinstance(assign.node, nodes.Expr)
        assign.node = self._watched(assign.node, "graphit_assigned", _names(assign.target))
        return assign

    def visit_Call(self, call: nodes.Call) -> nodes.Node:  # noqa: N802
        if isinstance(call.node, nodes.Name) and call.node.name == "config":
            return call
        self.generic_visit(call)
        if not (isinstance(call.node, nodes.Name) and call.node.name in _WITHOUT_BRANCHES):
            call.args = [self._passed(each) for each in call.args]
            for keyword in call.kwargs:
                keyword.value = self._passed(keyword.value)
        return call

    def _passed(self, value: nodes.Expr) -> nodes.Expr:
        return self._watched(value, "graphit_assigned", (_PARAMETER,))

    def _watched(self, value: nodes.Expr, name: str, detail: Any) -> nodes.Expr:
        names = _names(value)
        if not names:
            return value
        if not self._parameters.isdisjoint(names):
            names += (_PARAMETER,)
        line = value.lineno
        before = nodes.Filter(nodes.Const(names), "graphit_before", [], [], None, None, lineno=line)
        return nodes.Filter(before, name, [value, nodes.Const(detail)], [], None, None, lineno=line)


def _names(node: nodes.Node) -> tuple[str, ...]:
    kinds = (nodes.Name, nodes.NSRef)
    return tuple(each.name for each in (node, *node.find_all(kinds)) if isinstance(each, kinds))


def _condition(test: nodes.Node) -> str:
    """A condition and its negation are one, so that all their branches turn together."""
    while isinstance(test, nodes.Not):
        test = test.node
    return repr(test).replace("op='ne'", "op='eq'")


IS_INCREMENTAL = _condition(nodes.Call(nodes.Name("is_incremental", "load"), [], [], None, None))
