"""Small models, each of which Godot's importer changes in one way. Every body is a box 1 high, on the floor."""
import json

from gltf_scenes import FPS, ONE, Scene, about_z

from fbx_writer import TICKS, Fbx, Record

BOX = [(-0.2, 0, -0.2), (0.2, 1, 0.2)]
FLAT = (1, 0.5, 1)  # which lowers the top by half the height
OFF = {"optimizer/enabled": False}


def import_file(player=None, **params):
    """With `animation__fps` for "animation/fps". Godot would write many more, all at their defaults."""
    nested = {"nodes": {"PATH:AnimationPlayer": player}} if player else {}
    lines = [f"{key.replace('__', '/')}={json.dumps(value)}" for key, value in {"animation__fps": 30, **params}.items()]
    return "\n".join(['[remap]\n\nimporter="scene"\nimporter_version=1\n\n[params]\n', *lines,
                      f"_subresources={json.dumps(nested)}", "gltf/naming_version=2\n"])


def body(**rest):
    return Scene().node("body", box=BOX, **rest)


def baked(fps, values):
    return {frame * FPS / fps: value for frame, value in enumerate(values)}


def one_frame_squash(fps=30, frame=4, scene=None, clip="land"):
    values = [FLAT if each == frame else ONE for each in range(13)]
    return (scene or body()).clip(clip).keys("body", "scale", baked(fps, values))


def with_arm():
    """The arm is a second such box, which turns about the foot of the first."""
    return body().node("arm", "body", box=BOX)


def short_track(clip):
    """The arm, keyed first, stops halfway."""
    scene = with_arm().clip(clip).keys("arm", "translation", {0: (0, 0, 0), 6: (0.3, 0, 0)})
    return scene.keys("body", "translation", {0: (0, 0, 0), 12: (0, 0, 0)})


def late_track():
    """The arm, keyed first, starts 6 frames after the body."""
    scene = with_arm().clip("reach").keys("arm", "translation", {6: (0, 0, 0), 12: (0.3, 0, 0)})
    return scene.keys("body", "translation", {0: (0, 0, 0), 12: (0, 0, 0)})


def turning(interpolation="LINEAR", degrees=40, **rest):
    return body(**rest).clip("turn").keys("body", "rotation", {0: about_z(0), 12: about_z(degrees)}, interpolation)


def popping_in():
    """It lies on its side, at no size until its keys give it one."""
    scene = Scene().node("root", box=BOX).node("body", "root", turn=90, scale=(0, 0, 0), box=BOX)
    return scene.clip("spawn").keys("body", "scale", {0: (0, 0, 0), 12: ONE})


def duck_and_idle():
    scene = Scene().node("root").node("body", "root", box=BOX).clip("duck").keys("body", "scale", {0: ONE, 6: FLAT})
    return scene.clip("idle").keys("root", "translation", {0: (0, 0, 0), 6: (0.1, 0, 0)})


def one_second_take(scene, name):
    """Godot gives a take no length unless it states its start."""
    return scene.add("AnimationLayer", "Base", "", scene.add("AnimationStack", name, "", LocalStart=0, LocalStop=TICKS))


def flexing_arm():
    """FBX: the hand compensates for the scale of the arm, which is keyed away from its static 1.5."""
    scene = Fbx(7400, "Maya")
    arm = scene.node("arm", Lcl_Scaling=(1.5, 1.5, 1.5))
    hand = scene.node("hand", arm, Lcl_Translation=(100, 0, 0), InheritType=2)
    finger = scene.node("finger", hand, Lcl_Translation=(0, 50, 0))
    scene.polygon("nail", [(0, 0, 0), (100, 0, 0), (100, 100, 0)], finger)
    flex, still = [(0, 1.5), (0.4, 3), (1, 1.5)], [(0, 1.5), (1, 1.5)]
    scene.key(one_second_take(scene, "flex"), arm, "Lcl Scaling", X=flex, Y=still, Z=still)
    return scene


def swinging_door():
    """FBX: it turns at one speed about a hinge far from its origin, which so goes round at one speed too."""
    scene = Fbx(7400, "Maya")
    frame = scene.node("frame")
    door = scene.node("door", frame, RotationPivot=(100, 0, 0), ScalingPivot=(100, 0, 0))
    scene.polygon("panel", [(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)], door)
    scene.key(one_second_take(scene, "swing"), door, "Lcl Rotation", Z=[(0, 0), (1, 80)])
    return scene


def endless_slide():
    """FBX: it is keyed to slide 30 in the first half of its take, and its curve runs on at that speed."""
    scene = Fbx(7400, "Maya")
    crate = scene.node("crate", scene.node("floor"))
    scene.polygon("side", [(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)], crate)
    scene.key(one_second_take(scene, "slide"), crate, "Lcl Translation", X=[(0, 0), (0.5, 30)])
    scene.objects[-1].children.append(Record("Post-Extrapolation", [], [Record("Type", [ord("K")])]))
    return scene
