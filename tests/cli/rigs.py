"""Short ways to write native rigs in tests."""
import math


def node(name, parent=None, **fields):
    return {"name": name, **({"parent": parent} if parent else {}), **fields}


def box(width=1, height=1, offset=(0, 0)):
    return {"box": [width, height], "offset": list(offset)}


def track(target, keyed, *keys, **fields):
    return {"target": target, "property": keyed, "keys": [list(key) for key in keys], **fields}


def pulse(target, scale, peak=5, end=10):
    """Scale keys that leave 1 for `scale`, and come back."""
    one = [1] * len(scale)
    return track(target, "scale", (0, one), (peak, list(scale)), (end, one))


def rig(nodes, *tracks, clip="move", loop=None, **fields):
    clips = [{"name": clip, "tracks": list(tracks), **({} if loop is None else {"loop": loop})}] if tracks else []
    return {"riglint": 1, "nodes": nodes, "clips": clips, **fields}


def raised_arm(stretch=2, clip="move", body="body", **fields):
    """A body, high above the floor, that is stretched to (stretch, 1) over an arm at 45 degrees: see `skew_at_45`."""
    return rig([node(body, position=[0, 5], shape=box()), node("arm", body, rotation=45, shape=box())],
               pulse(body, (stretch, 1)), clip=clip, **fields)


def floating_ball(**fields):
    """A unit box on the floor, squashed to 0.6 about its middle, so that it floats by 0.2."""
    return rig([node("ball", position=[0, 0.5], shape=box())], pulse("ball", (1, 0.6)), **fields)


def skew_at_45(ratio):
    """Under (a, b), a child at 45 degrees has axes along (a, b) and (-a, b)."""
    return math.degrees(math.asin(abs(ratio ** 2 - 1) / (ratio ** 2 + 1)))
