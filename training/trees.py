"""Boosted trees, as the package stores them."""

from collections.abc import Sequence
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier


def stored_trees(model: HistGradientBoostingClassifier, names: Sequence[str]) -> dict[str, Any]:
    def stored(nodes: Any, at: int = 0) -> Any:
        node = nodes[at]
        if node["is_leaf"]:
            return round(float(node["value"]), 3)
        split = [names[node["feature_idx"]], round(float(node["num_threshold"]), 3)]
        return [*split, stored(nodes, node["left"]), stored(nodes, node["right"])]

    # scikit-learn has no public way to read these trees. A test compares the stored ones with the labels.
    trees = [stored(tree.nodes) for (tree,) in model._predictors]
    return {"bias": round(model._baseline_prediction.item(), 3), "trees": trees}
