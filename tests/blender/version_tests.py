"""Blender 4.4 and 5.x, as stand-in objects that behave as their API notes say. It needs no Blender."""

import os
import sys
import unittest
from pathlib import Path
from types import SimpleNamespace as Thing

sys.path.insert(0, str(Path(os.environ["RIGLINT_BUILD"]) / "riglint_blender.zip"))
from riglint_blender import versions  # noqa: E402
from riglint_blender.worker import gltf_clips  # noqa: E402

BONE, PROP = 'pose.bones["Hips"].scale', "location"
SCENE = Thing(frame_start=1, frame_end=250)
BY_ACTION = {"export_animation_mode": "ACTIONS", "export_merge_animation": "ACTION"}


class Slots(dict):
    """Indexed by identifier, and iterated by value."""

    def __iter__(self):
        return iter(self.values())


class Action:
    """As in 5.0. With `legacy`, as in 4.4, whose `fcurves` are the first slot's."""

    def __init__(self, name, paths_by_slot, legacy=False):
        self.name, self.frame_range = name, (1, 20)
        self.slots = Slots({key: Thing(identifier=key, name_display=key[2:]) for key in paths_by_slot})
        bags = [Thing(slot=self.slots[key], fcurves=[Thing(data_path=path)]) for key, path in paths_by_slot.items()]
        self.layers = [Thing(strips=[Thing(channelbags=bags)])]
        if legacy:
            self.fcurves = bags[0].fcurves


class AnimationData:
    """Setting the action picks only a slot that has the owner's name."""

    def __init__(self, owner):
        self._owner, self._action, self.action_slot, self.nla_tracks = owner, None, None, []

    @property
    def action(self):
        return self._action

    @action.setter
    def action(self, action):
        self._action, self.action_slot = action, action and action.slots.get(f"OB{self._owner}")


def animated(name, kind, action=None, slot=None, tracks=()):
    data = AnimationData(name)
    versions.assign(data, action, slot)
    data.nla_tracks = [Thing(name=track, mute=False, strips=[Thing(
        action=held, action_slot=held.slots[key], mute=False, frame_start=100, frame_end=119)])
        for track, held, key in tracks]
    return Thing(name=name, type=kind, data=None, animation_data=data)


def plays(objects, actions, options, *animations):
    return [[(play["object"], play["action"] or play["track"], play["slot"]) for play in clip["plays"]]
            for clip in gltf_clips.clips_of(SCENE, objects, actions, options, animations)]


class Actions(unittest.TestCase):
    def test_a_renamed_rig_gets_its_slot(self):
        action, data = Action("Land", {"OBOld": BONE, "OBOther": BONE}), AnimationData("Hero")
        versions.assign(data, action, "OBOld")
        self.assertEqual((data.action, versions.slot_of(data)), (action, "OBOld"))
        versions.assign(data, action, "OBOther")
        self.assertEqual(versions.slot_of(data), "OBOther")

    def test_curves_are_found_in_every_slot(self):
        for legacy in (True, False):
            action = Action("Throw", {"OBBall": PROP, "OBHero": BONE}, legacy)
            self.assertEqual(versions.bone_slots(action), ["OBHero"])
            self.assertEqual([curve.data_path for curve in versions.curves_of(action, "OBBall")], [PROP])
            self.assertEqual(versions.curves_of(action, None), [])


class Clips(unittest.TestCase):
    def test_a_lone_armature_never_gets_a_props_action(self):
        land, roll = Action("Land", {"OBHero": BONE}), Action("Roll", {"OBBall": PROP})
        objects = [animated("Hero", "ARMATURE"), animated("Ball", "MESH", roll, "OBBall")]
        self.assertEqual(plays(objects, [land, roll], BY_ACTION, ("Land", ["Hero"]), ("Roll", ["Ball"])),
                         [[("Hero", "Land", "OBHero")], [("Ball", "Roll", "OBBall")]])

    def test_clips_are_merged_and_named_by_action_unless_set_otherwise(self):
        throw = Action("Throw", {"OBBall": PROP, "OBHero": BONE})
        objects = [animated(name, kind, tracks=[("Take 1", throw, f"OB{name}")])
                   for name, kind in (("Hero", "ARMATURE"), ("Ball", "MESH"))]
        hero, ball = ("Hero", "Throw", "OBHero"), ("Ball", "Throw", "OBBall")
        self.assertEqual(plays(objects, [throw], BY_ACTION, ("Throw", ["Ball", "Hero"])), [[hero, ball]])
        self.assertEqual(plays(objects, [throw], {**BY_ACTION, "export_merge_animation": "NLA_TRACK"},
                               ("Take 1", ["Ball", "Hero"])), [[hero, ball]])
        self.assertEqual(plays(objects, [throw], {**BY_ACTION, "export_merge_animation": "NONE"},
                               ("Throw", ["Ball"]), ("Throw", ["Hero"])), [[ball], [hero]])

    def test_a_second_slot_on_one_object_is_a_clip_of_its_own(self):
        wave = Action("Wave", {"OBHero": BONE, "OBPal": BONE})
        self.assertEqual(plays([animated("Hero", "ARMATURE", wave, "OBHero")], [wave], BY_ACTION,
                               ("Wave", ["Hero"]), ("Wave-Pal", ["Hero"])),
                         [[("Hero", "Wave", "OBHero")], [("Hero", "Wave", "OBPal")]])

    def test_a_baked_track_is_on_the_timelines_frames_and_leaves_other_actions_out(self):
        land, idle = Action("Land", {"OBHero": BONE}), Action("Idle", {"OBHero": BONE})
        objects = [animated("Hero", "ARMATURE", tracks=[("Landing", land, "OBHero")])]
        (clip,) = gltf_clips.clips_of(SCENE, objects, [land, idle], {"export_animation_mode": "NLA_TRACKS"},
                                      [("Landing", ["Hero"])])
        self.assertEqual((clip["plays"][0]["track"], clip["first"], clip["last"]), ("Landing", 100, 119))
        self.assertEqual(gltf_clips.actions_left_out(objects, [land, idle], [clip]), ["Idle"])


class Bones(unittest.TestCase):
    def test_selection_and_hiding_are_on_the_pose_bone_from_5(self):
        bone = Thing(select=False, hide=True, bone=Thing(hide=True, collections=[]))
        versions.select_bone(bone, True)
        versions.reveal_bone(None, bone)
        self.assertEqual((bone.select, bone.hide, vars(bone.bone)), (True, False, {"hide": True, "collections": []}))

    def test_a_collection_is_shown_with_its_parents_and_joins_a_solo(self):
        arms = Thing(is_visible=False, parent=None)
        hand = Thing(is_visible=True, is_visible_effectively=False, is_solo=False, parent=arms)
        versions.reveal_bone(Thing(collections=Thing(is_solo_active=True)), Thing(bone=Thing(collections=[hand])))
        self.assertEqual((arms.is_visible, hand.is_solo), (True, True))


unittest.main()
