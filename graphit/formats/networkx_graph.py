"""The KB as a networkx graph."""

import networkx as nx

from graphit.formats.json_records import edge_record, node_record
from graphit.store.protocol import Store


def to_networkx(store: Store) -> "nx.MultiDiGraph[str]":
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(name=store.title() or "")
    graph.add_nodes_from((node.id, node_record(node)) for node in store.nodes())
    for edge in store.edges():
        attributes = edge_record(edge)
        del attributes["source"], attributes["target"]
        graph.add_edge(edge.source, edge.target, key=edge.kind, **attributes)
    return graph
