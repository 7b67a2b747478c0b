"""Traces a finding's names back to the scene's objects, bones and actions."""

from typing import Optional

from .records import Clip, Export, Json, Node


def node_named(export: Export, name: str, near_path: str) -> Optional[Node]:
    """Bones of two armatures, or a bone and an object, can share a name; the likest path decides."""
    near = near_path.split("/")

    def likeness(node: Node) -> tuple[bool, bool, int]:
        return (node["path"] == near_path, node["object"] in near,
                len(set(node["path"].split("/")) & set(near)))

    # The FBX exporter adds a leaf bone, Name_end, to each last bone.
    for wanted in (name, name.removesuffix("_end")):
        namesakes = [node for node in export["nodes"] if (node["bone"] or node["object"]) == wanted]
        if namesakes:
            return max(namesakes, key=likeness)
    return None


def clip_of(export: Export, file: Json, finding: Json) -> Optional[Clip]:
    """None for the rest pose, and for a clip that the configuration took from another file."""
    namesakes = [clip for clip in export["clips"] if clip["name"] == finding["clip"]]
    before = sum(clip["name"] == finding["clip"] and clip["index"] < finding["clip_index"]
                 for clip in file["clips"])
    return namesakes[min(before, len(namesakes) - 1)] if namesakes else None
