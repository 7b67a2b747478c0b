"""Writes the Unity project in this folder: make_unity.py. Each fault has a folder, and its repair another."""
from pathlib import Path
from typing import Any

from unity_writer import SETTINGS, Asset, Fields, Files, clip, controller, key, ref, texture

BLOCK = "Assets/Sprites/block.png"  # one unit square, about its centre
ONE = (1, 1, 1)
SQUASH = [key(0, ONE), key(4, (1.3, 0.7, 1)), key(16, ONE)]
# The feet are 0.5 below the pivot, and would rise by 0.5 * (1 - 0.7).
DIP = [key(0, (0, 0, 0)), key(4, (0, -0.15, 0)), key(16, (0, 0, 0))]

Curves = dict[tuple[str, str], list[Fields]]


def add_sprite(prefab: Asset, name: str, parent: int, **transform: Any) -> int:
    node = prefab.node(name, parent, **transform)
    prefab.attach(node, "SpriteRenderer", m_Enabled=1, m_Sprite=ref(21300000, BLOCK))
    return node


def hero(folder: str, gravity: float = 1) -> tuple[Asset, int]:
    """A root that stands on a box of one unit, and that plays the folder's controller."""
    prefab = Asset()
    root = prefab.node("Hero")
    prefab.attach(root, "Rigidbody2D", m_BodyType=0, m_GravityScale=gravity)
    prefab.attach(root, "BoxCollider2D", m_Enabled=1, m_IsTrigger=0, m_Offset=(0, 0), m_Size=(1, 1))
    prefab.attach(root, "Animator", m_Controller=ref(9100000, f"{folder}/Hero.controller"))
    return prefab, root


def sample(name: str, shape: str, clips: dict[str, Curves], loops: int = 0, writes_defaults: int = 1) -> Files:
    folder = f"Assets/{name}"
    prefab, root = hero(folder)
    if shape == "on_root":
        prefab.attach(root, "SpriteRenderer", m_Enabled=1, m_Sprite=ref(21300000, BLOCK))
    elif shape == "centred":
        add_sprite(prefab, "Body", root)
    else:
        size = 0.5 if shape == "halved" else 1
        feet = prefab.node("Feet", root, position=(0, -0.5, 0), scale=(size, size, 1))
        add_sprite(prefab, "Body", feet, position=(0, 0.5, 0))
        if shape == "head":
            add_sprite(prefab, "Head", feet, position=(0, 1.5, 0))
        if shape.startswith("arm"):
            parent, height = (feet, 0.7) if shape == "arm_below" else (root, 0.2)
            add_sprite(prefab, "Arm", parent, position=(0.6, height, 0), scale=(0.5, 0.5, 1), turn_deg=45)
    files = prefab.files(f"{folder}/Hero.prefab")
    for title, curves in clips.items():
        files |= clip(f"{folder}/{title}.anim", curves, loops=loops)
    return files | controller(f"{folder}/Hero.controller", [f"{folder}/{title}.anim" for title in clips],
                              writes_defaults)


def project() -> Files:
    def on_feet(*keys: Fields) -> Curves:
        return {("Scale", "Feet"): list(keys)}

    squash = on_feet(*SQUASH)
    duck = on_feet(key(0, ONE), key(16, (1.25, 0.8, 1)))
    breath = [key(0, ONE), key(8, (0.95, 1.1, 1))]
    halved = on_feet(*(key(frame, (x / 2, y / 2, 1)) for frame, x, y in ((0, 1, 1), (4, 1.3, 0.7), (16, 1, 1))))
    samples = [
        sample("floats", "centred", {"Land": {("Scale", "Body"): SQUASH}}),
        sample("floats_fixed", "centred", {"Land": {("Scale", "Body"): SQUASH, ("Position", "Body"): DIP}}),
        sample("on_collider", "on_root", {"Land": {("Scale", ""): SQUASH}}),
        sample("on_collider_fixed", "feet", {"Land": squash}),
        sample("skewed_arm", "arm_below", {"Land": squash}),
        sample("skewed_arm_fixed", "arm_beside", {"Land": squash}),
        sample("scaled_twice", "head", {"Land": {**squash, ("Scale", "Feet/Head"): SQUASH}}),
        sample("scaled_twice_fixed", "head", {"Land": squash}),
        sample("creeps", "feet", {"Breathe": on_feet(*breath, key(16, (1.06, 1.06, 1)))}, loops=1),
        sample("creeps_fixed", "feet", {"Breathe": on_feet(*breath, key(16, ONE))}, loops=1),
        sample("overshoots", "feet", {"Idle": on_feet(key(0, ONE, (1.5, 1.5, 0)), key(16, ONE, (-1.5, -1.5, 0)))}),
        sample("overshoots_fixed", "feet", {"Idle": on_feet(key(0, ONE), key(16, ONE))}),
        sample("wrong_size", "halved", {"Idle": {}, "Land": squash}),
        sample("wrong_size_fixed", "halved", {"Idle": {}, "Land": halved}),
        sample("left_over", "feet", {"Idle": {}, "Duck": duck}, writes_defaults=0),
        sample("left_over_fixed", "feet", {"Idle": on_feet(key(0, ONE)), "Duck": duck}, writes_defaults=0)]
    return {**SETTINGS, **texture(BLOCK, 16, 16), **{path: data for files in samples for path, data in files.items()}}


if __name__ == "__main__":
    for path, content in project().items():
        file = Path(__file__).parent / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
