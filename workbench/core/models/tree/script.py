"""The part of a script that grows the tree a node at a time, and prints its rules."""

from collections.abc import Mapping

from workbench.core.models.tree.search import TIE, GrowthLimits
from workbench.core.models.tree.tree import Tree
from workbench.core.models.weighting import add_class_shares
from workbench.core.script import Script, packed

_BEST_SPLIT = f'''\
def best_split(node):
    """The (−gain, feature, threshold) that lowers the impurity most, or None if there is no split."""
    rows, best = node["rows"], None
    if len(set(y[rows])) == 1 or len(node["path"]) == depth:
        return None
    for feature, values in enumerate(X[rows].T):
        order = values.argsort()
        values, left = values[order], members[rows[order]].cumsum(axis=0)
        sizes = np.arange(1, len(rows))
        at = np.flatnonzero((values[1:] > values[:-1]) & (np.minimum(sizes, sizes[::-1]) >= min_leaf))
        if len(at):
            gains = cost(left[-1]) - cost(left[at]) - cost(left[-1] - left[at])
            tie = {TIE!r} * {{size}}  # It goes to the earlier feature, then the lower threshold.
            if best is None or gains.max() > tie - best[0]:
                place = at[np.argmax(gains >= gains.max() - tie)]
                middle = (values[place] + values[place + 1]) / 2
                best = -gains.max(), feature, middle if middle < values[place + 1] else values[place]
    return best and (round(best[0], 9), *best[1:])'''

_GROWING = """\
# Each step splits the leaf that gains most. A path has L for yes and R for no.
nodes, waiting, new = [], [], [("", np.flatnonzero(train))]
while True:
    for path, rows in new:
        node = {{"path": path, "rows": rows, "counts": members[rows].sum(axis=0), "rule": None}}
        nodes.append(node)
        if split := best_split(node):
            waiting.append((split, node))
    if not waiting or len(nodes) // 2 + 1 == leaves:
        break
    (_, feature, threshold), node = waiting.pop(min(range(len(waiting)), key={key}))
{override}    node["rule"], node["children"] = (feature, threshold), (len(nodes), len(nodes) + 1)
    yes = X[node["rows"], feature] <= threshold
    new = [(node["path"] + "L", node["rows"][yes]), (node["path"] + "R", node["rows"][~yes])]"""

_TURN = '''\
def turn(place):
    """A split by hand comes first from its step on, and last until then."""
    split, node = waiting[place]
    if node["path"] not in by_hand:
        return 1, split
    step = by_hand[node["path"]][0]
    return (0 if step <= len(nodes) // 2 + 1 else 2), step'''

_PRUNING = f"""\
for node in reversed(nodes):  # Children come before their parents.
    node["least"] = cost(node["counts"]) / N + alpha
    below = sum(nodes[child]["least"] for child in node["children"]) if node["rule"] else np.inf
    if below < node["least"] - {TIE!r}:
        node["least"] = below
    else:
        node["rule"] = None"""

_PRINTING = """\
probabilities, visits = np.empty((len(X), K)), [(nodes[0], np.arange(len(X)), "all")]
while visits:
    node, rows, rule = visits.pop()
    shares = {shares}
    parts = [f"{{name}}: {{share:.0%}}" for share, name in zip(shares, CLASSES) if share]
    print("  " * len(node["path"]) + f"{{rule}} (n = {{len(node['rows'])}})", ", ".join(parts), sep="   ")
    if node["rule"] is None:
        probabilities[rows] = shares
        continue
    (feature, threshold), (if_yes, if_no) = node["rule"], node["children"]
    name, yes = {names}[feature], X[rows, feature] <= threshold
    rules = f"{{name}} <= {{threshold:.15g}}", f"{{name}} > {{threshold:.15g}}"
    if feature in levels:
        rules = name, f"not {{name}}"
    visits += [(nodes[if_no], rows[~yes], rules[1]), (nodes[if_yes], rows[yes], rules[0])]"""


def add_tree(
    script: Script,
    tree: Tree,
    limits: GrowthLimits,
    alpha: float,
    by_hand: Mapping[str, tuple[int, int, float]],
    names: str,
) -> None:
    """`by_hand` gives a step, a feature and a threshold for each path. `names` is the features' variable."""
    levels = tree.is_level.nonzero()[0].tolist()
    script.add(
        packed("levels = [", map(str, levels), "]  # The features that stand for a category's level."),
        bool(levels) and "X[:, levels] = 1 - X[:, levels]  # So that yes is always the low side.",
        f"depth, leaves, min_leaf = {limits.depth}, {limits.leaves}, {limits.min_leaf}",
        "members = y[:, None] == np.arange(K)",
        bool(by_hand) and f"by_hand = {dict(by_hand)!r}  # For a path: its step, feature and threshold.",
    )
    size, shares = "len(rows)", 'node["counts"] / len(node["rows"])'
    if is_weighted := tree.criterion.class_weights is not None:
        size, shares = "left[-1] @ class_weights", 'weighted_shares(node["counts"])'
        add_class_shares(script)
    script.add(
        "def cost(counts):",
        f'    """The number of rows times their impurity ({tree.criterion.title.lower()})."""',
        is_weighted and "    counts = counts * class_weights",
        "    p = counts / counts.sum(axis=-1, keepdims=True)",
        f"    return counts.sum(axis=-1) * ({tree.criterion.script})",
    )
    script.add(_BEST_SPLIT.format(size=size))
    script.add(bool(by_hand) and _TURN)
    override = '    _, feature, threshold = by_hand.get(node["path"], (0, feature, threshold))\n'
    key = "turn" if by_hand else "lambda place: waiting[place][0]"
    script.add(_GROWING.format(key=key, override=override if by_hand else ""))
    if alpha:
        script.add(
            f"alpha = {alpha!r}  # Pruning keeps a split only if it saves more than α for each leaf.",
            _PRUNING,
        )
    script.add(_PRINTING.format(names=names, shares=shares))
