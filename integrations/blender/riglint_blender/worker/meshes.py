"""A mesh in the viewport beside the same mesh in the export."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from mathutils.kdtree import KDTree

from .. import versions
from ..records import Json
from .exporter import Array, Written
from .gltf_clips import held_actions
from .graph import drivers_of, playing_curves, reads_time, varies
from .hierarchy import Joint, skin_of
from .poses import Pose, Poses
from .stage import Change, changed

# These refine or thin a surface, and leave its motion alone. A game mesh is not expected to have them.
DETAIL_MODIFIERS = {"SUBSURF", "MULTIRES", "BEVEL", "TRIANGULATE", "EDGE_SPLIT", "DECIMATE", "WELD"}
RENDER_SETTINGS = (".render_levels", ".show_render")
# These are bound to the vertices that reach them, so detail above one must stay for it to work.
BOUND_MODIFIERS = {"SURFACE_DEFORM", "MESH_DEFORM", "LAPLACIANDEFORM", "MESH_CACHE"}
SAME_PLACE_SHARE = 2e-4  # of a mesh's size; above the step of Draco's default grid
LEAST_MATCHED_SHARE = 0.9  # of the vertices; riglint drops those of triangles with no area
SURFACE_SAMPLES = 400  # vertices of each mesh that are tried, where two have none in common


class Shape(NamedTuple):
    points: Array
    triangles: Array


def transformed(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def read(collection: Any, attribute: str, kind: Any = np.float32) -> Array:
    flat = np.empty(3 * len(collection), kind)
    collection.foreach_get(attribute, flat)
    return flat.reshape(-1, 3)


def _triangles(mesh: Any) -> Array:
    mesh.calc_loop_triangles()
    return read(mesh.loop_triangles, "vertices", np.int32)


@contextmanager
def _evaluated(thing: Any) -> Iterator[Any]:
    shown = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    try:
        yield shown.data if thing.type == "MESH" else shown.to_mesh()
    finally:
        shown.to_mesh_clear()


def _held_curves(block: Any) -> list[Any]:
    """Those that play now, and those of the actions that wait on muted tracks."""
    data = getattr(block, "animation_data", None)
    return [*playing_curves(data), *(curve for action, slot in held_actions(data)
                                     for curve in versions.curves_of(action, slot))] if data else []


def _is_switch(driver: Any) -> bool:
    """Whether it reads only custom properties that never change, as a rig's switch for its level of detail does."""
    def is_still(block: Any, path: str) -> bool:
        changing = [*filter(varies, _held_curves(block)), *drivers_of(block)]
        return path.endswith('"]') and all(curve.data_path != path for curve in changing)

    return not reads_time(driver) and all(
        each.type == "SINGLE_PROP" and is_still(each.targets[0].id, each.targets[0].data_path)
        for each in driver.variables)


def is_detail(modifier: Any) -> bool:
    """One that is keyed or driven is animation, unless only a render would show that."""
    if modifier.type not in DETAIL_MODIFIERS:
        return False
    thing, path = modifier.id_data, modifier.path_from_id()
    curves = [*_held_curves(thing), *(curve for curve in drivers_of(thing) if not _is_switch(curve.driver))]
    return not any(curve.data_path.startswith(path) and not curve.data_path.endswith(RENDER_SETTINGS)
                   for curve in curves)


def drop_detail(scene: Any, are_applied: bool) -> bool:
    """Turns off the modifiers that only add detail. Returns whether there were any."""
    # What another mesh is bound to must keep its vertices too.
    targets = {getattr(each, "target", None) or getattr(each, "object", None) for thing in scene.objects
               for each in thing.modifiers if each.type in BOUND_MODIFIERS}
    dropped = set()
    for thing in (thing for thing in scene.objects if thing not in targets):
        for modifier in reversed(list(thing.modifiers)):
            if modifier.type in BOUND_MODIFIERS or getattr(modifier, "rest_source", "") == "BIND":
                break
            if is_detail(modifier) and (modifier.show_viewport or modifier.show_render):
                modifier.show_viewport = modifier.show_render = False
                dropped.add(thing)
    # Applying any modifier costs a mesh its shape keys, so one that moves nothing takes their place.
    for thing in dropped:
        if are_applied and thing.type == "MESH" and thing.data.shape_keys and not thing.library:
            thing.modifiers.new("Triangulate", "TRIANGULATE")
    return bool(dropped)


def surface_gap(a: Shape, b: Shape) -> float:
    """How far either surface strays from the other."""
    if not (len(a.triangles) and len(b.triangles)):
        points = (a if len(a.triangles) else b).points
        return float(np.ptp(points, axis=0).max()) if len(points) else 0
    farthest = 0.0
    for one, other in ((a, b), (b, a)):
        tree = BVHTree.FromPolygons(other.points.tolist(), other.triangles.tolist(), all_triangles=True)
        used = one.points[np.unique(one.triangles)]
        tried = [*used[::len(used) // SURFACE_SAMPLES + 1], *used[used.argmin(0)], *used[used.argmax(0)]]
        farthest = max(farthest, *(tree.find_nearest(point)[3] or 0 for point in tried))
    return farthest


def apart(a: Shape, b: Shape) -> Array:
    """By vertex; or one number for them all, where the two have other vertices."""
    if len(a.points) == len(b.points) > 0:
        return np.linalg.norm(a.points - b.points, axis=1)
    return np.array([surface_gap(a, b)])


class Mesh:
    """Lengths are in Blender's world. Make it in the static pose."""

    def __init__(self, thing: Any, parts: list[int], poses: Poses, written: Written) -> None:
        self.thing, self.joint, self.skin = thing, Joint(thing.name), skin_of(thing)
        layouts: list[Json] = [poses.layout["parts"][part] for part in parts]
        self.height = max(part["height"] for part in layouts) / np.linalg.norm(written.from_world[:3, 0])
        self.morphs: dict[str, int] = layouts[0]["morphs"]
        self.in_armature = self.place_in_armature()
        # Known from the start, as the search for a fault straightens them for a while.
        self.bendy_bones = [bone for bone in (self.skin.object.data.bones if self.skin else ())
                            if bone.bbone_segments > 1 and bone.name in thing.vertex_groups]
        self._to_world = np.linalg.inv(written.from_world)
        self._rows = np.concatenate([np.arange(poses.starts[part], poses.starts[part + 1]) for part in parts])
        self._triangles = np.empty((0, 3), np.int32)
        self._count = -1
        self._shown_triangles: dict[tuple[int, int], Array] = {}
        axes = [written.mesh_axes]
        if self.skin and written.skins_in_world:
            axes.insert(0, written.mesh_axes @ np.array(thing.matrix_world))
        self.is_matched = any(self._match(source, transformed(each, source.points), poses.unposed[self._rows])
                              for source in self._sources(written) for each in axes)

    def place_in_armature(self) -> Array:
        return np.array(self.skin.object.matrix_world.inverted_safe() @ self.thing.matrix_world) if self.skin else None

    def _sources(self, written: Written) -> Iterator[Shape]:
        """What the exporter may have taken the vertices from."""
        thing = self.thing
        if thing.type != "MESH" or (written.applies_modifiers and any(
                each.type != "ARMATURE" and each.show_viewport for each in thing.modifiers)):
            with changed(Change(each, "show_viewport", False) for each in thing.modifiers if each.type == "ARMATURE"):
                with _evaluated(thing) as mesh:
                    shape = Shape(read(mesh.vertices, "co"), _triangles(mesh))
            yield shape
        if thing.type == "MESH":
            keys = thing.data.shape_keys
            for points in ([keys.reference_key.data] if keys else []) + [thing.data.vertices]:
                yield Shape(read(points, "co"), _triangles(thing.data))

    def _match(self, source: Shape, points: Array, exported: Array) -> bool:
        """Pairs vertices by where they lie unposed, since an export splits and reorders them."""
        used = np.unique(source.triangles)
        if not len(used) or not len(exported):
            return False
        points = points[used]
        points += (exported.min(0) + exported.max(0) - points.min(0) - points.max(0)) / 2
        tree = KDTree(len(exported))
        for index, point in enumerate(exported.tolist()):
            tree.insert(point, index)
        tree.balance()
        reach = SAME_PLACE_SHARE * float(np.ptp(exported, axis=0).max())
        pairs = np.array([(vertex, index) for vertex, point in zip(used.tolist(), points.tolist())
                          for _, index, _ in tree.find_range(point, reach)]).reshape(-1, 2)
        self._vertices, self._first_pairs = np.unique(pairs[:, 0], return_index=True)
        if len(self._vertices) < LEAST_MATCHED_SHARE * len(used):
            return False
        self._pairs, self._count = pairs, len(source.points)
        partner = np.full(self._count, -1)
        partner[self._vertices] = pairs[self._first_pairs, 1]
        corners = partner[source.triangles]
        self._triangles = corners[(corners >= 0).all(axis=1)]
        return True

    def shown(self) -> Shape:
        """As the viewport has it now."""
        with _evaluated(self.thing) as mesh:
            if mesh is None:
                return Shape(np.empty((0, 3), np.float32), np.empty((0, 3), np.int32))
            size = (len(mesh.vertices), len(mesh.polygons))
            if size not in self._shown_triangles or size[0] != self._count:
                self._shown_triangles[size] = _triangles(mesh)
            points = transformed(np.array(self.thing.matrix_world, np.float32), read(mesh.vertices, "co"))
            return Shape(np.nan_to_num(points), self._shown_triangles[size])

    def gap(self, shown: Shape, pose: Pose) -> Array:
        """From the export, as `apart` gives it. Of several partners in one place, the nearest counts."""
        exported = np.nan_to_num(transformed(self._to_world, pose.points[self._rows]))
        if len(shown.points) != self._count:
            return np.array([surface_gap(shown, Shape(exported, self._triangles))])
        gaps = np.zeros(self._count)
        distances = np.linalg.norm(shown.points[self._pairs[:, 0]] - exported[self._pairs[:, 1]], axis=1)
        gaps[self._vertices] = np.minimum.reduceat(distances, self._first_pairs)
        return gaps

    @cached_property
    def weights(self) -> tuple[list[Joint], Array]:
        """The bones that have weights, and a table of those by vertex. First ask where the mesh is as exported."""
        bones = self.skin.object.pose.bones if self.skin else {}
        groups = [group for group in self.thing.vertex_groups if group.name in bones]
        columns = {group.index: column for column, group in enumerate(groups)}
        table = np.zeros((self._count, len(groups)), np.float32)
        with _evaluated(self.thing) as mesh:
            source = self.thing.data if len(getattr(self.thing.data, "vertices", ())) == self._count else mesh
            for vertex in source.vertices if groups and len(source.vertices) == self._count else ():
                for each in vertex.groups:
                    if each.group in columns:
                        table[vertex.index, columns[each.group]] = each.weight
        table /= np.maximum(table.sum(axis=1, keepdims=True), 1e-12)
        return [Joint(self.skin.object.name, group.name) for group in groups], table
