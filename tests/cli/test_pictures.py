"""Sprites: their sizes and outlines, what diff says of them, and how the HTML report holds them."""
import base64
import random
import struct
import zlib

from harness import LFS_POINTER, CliTest, page_data, unwrapped

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, height, pixel, claimed_size=None):
    rows = b"".join(b"\0" + bytes(channel for x in range(width) for channel in pixel(x, y)) for y in range(height))
    header = struct.pack(">IIBBBBB", *(claimed_size or (width, height)), 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def block(left, top, right, bottom, colour=RED):
    return lambda x, y: colour if left <= x < right and top <= y < bottom else CLEAR


def track(index, path, times, values, update=0):
    keys = (f'{{"times": PackedFloat32Array({times}), "update": {update}, "values": [{values}], '
            f'"transitions": PackedFloat32Array({", ".join("1" for _ in times.split(","))})}}')
    return f'tracks/{index}/type = "value"\ntracks/{index}/path = NodePath("{path}")\ntracks/{index}/keys = {keys}\n'


SQUASH = track(0, "Art:scale", "0, 0.1, 0.2", "Vector2(1, 1), Vector2(2, 0.5), Vector2(1, 1)")


def scene(image="art.png", sprite="", tracks=SQUASH, more=""):
    """A body whose collider ends 8 below its origin."""
    return f"""[gd_scene format=3]
[ext_resource type="Texture2D" path="res://{image}" id="art"]
[ext_resource type="Texture2D" path="res://wall.png" id="wall"]
[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(8, 16)
[sub_resource type="Animation" id="land"]
length = 0.2
{tracks}
[sub_resource type="AnimationLibrary" id="clips"]
_data = {{"land": SubResource("land")}}
[node name="Level" type="Node2D"]
[node name="Hero" type="CharacterBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Hero"]
shape = SubResource("box")
[node name="Art" type="Sprite2D" parent="Hero"]
texture = ExtResource("art")
{sprite}
[node name="Player" type="AnimationPlayer" parent="Hero"]
libraries = {{"": SubResource("clips")}}
{more}"""


WALL = '[node name="Wall" type="Sprite2D" parent="."]\nposition = Vector2(5000, 0)\ntexture = ExtResource("wall")\n'
FIGURE = png(32, 32, block(12, 8, 20, 24))  # as large as the collider


class PictureTest(CliTest):
    def project(self, image=FIGURE, name="art.png", folder=".", **options):
        self.write(f"{folder}/project.godot", "config_version=5\n")
        self.write(f"{folder}/wall.png", png(4, 4, block(0, 0, 4, 4))[:45])  # cut short after its header
        self.write(f"{folder}/{name}", image)
        return self.write(f"{folder}/hero.tscn", scene(name, **options))

    def area(self, *args, **options):
        return self.sample(self.project(*args, **options), "--clip", "land", "--frame", "0")["area"]["xy"]

    def notices(self, *args, **options):
        return self.report(self.project(*args, **options))["files"][0]["notices"]


class OutlineTest(PictureTest):
    def test_the_outline_is_the_hull_of_pixels_that_are_half_opaque(self):
        self.assertAlmostEqual(self.area(), 8 * 16, places=2)
        # An L of 8 by 8, one pixel thick, lacks a triangle of 7 by 7.
        ell = png(8, 8, lambda x, y: (0, 0, 0, 128 if x == 0 or y == 7 else 127))
        self.assertAlmostEqual(self.area(ell), 64 - 49 / 2, places=2)

    def test_each_cell_of_a_sheet_has_its_own_outline(self):
        sheet = png(24, 8, block(6, 0, 11, 4))
        for frame, area in enumerate([2 * 4, 3 * 4]):
            self.assertAlmostEqual(self.area(sheet, sprite=f"hframes = 3\nframe = {frame}"), area, places=2)
        empty = self.project(sheet, sprite="hframes = 3\nframe = 2")
        self.assertEqual(self.findings(empty), [])

    def test_clear_margins_do_not_hide_the_feet(self):
        # The feet are 8 below the pivot, so a squash to a half lifts them by 4.
        [finding] = self.findings(self.project())
        self.assertEqual(finding["check"], "anchor-displacement")
        self.assertAlmostEqual(abs(finding["value"]), 4, places=2)

    def test_every_format_gives_its_outline_or_its_size(self):
        pixels = [block(2, 1, 6, 4)(x, y) for y in range(6) for x in range(8)]
        planes = bytes(pixel[channel] for channel in range(4) for pixel in pixels)
        images = {
            "webp": (12, base64.b64decode("UklGRh4AAABXRUJQVlA4TBEAAAAvB0ABEA8Q8x/zH4zhieh/OAA=")),
            "gif": (12, base64.b64decode("R0lGODlhCAAGAIEAAAAAAP8AAAAAAAAAACH5BAEAAAAALAAAAAAIAAYAAAgUAAEIHEgwgMEABQ8m"
                                         "NEiwocOBAQEAOw==")),
            "tga": (12, struct.pack("<3B9xHHBB", 0, 0, 2, 8, 6, 32, 40) + b"".join(map(bytes, pixels))),
            "psd": (12, struct.pack(">4sH6xHIIHH14x", b"8BPS", 1, 4, 6, 8, 8, 3) + planes),
            "bmp": (48, struct.pack("<2sI4xIIiiHH24x", b"BM", 198, 54, 40, 8, -6, 1, 24) + bytes(144)),
        }
        for extension, (area, image) in images.items():
            with self.subTest(extension):
                self.assertAlmostEqual(self.area(image, f"art.{extension}"), area, places=2)

    def test_an_svg_has_the_size_that_it_states(self):
        for attributes, area in [('stroke-width="3" width="20px"\n height = \'12\'', 240), ('viewBox="0,0 10 6"', 60),
                                 ('width="1in" height="50%" viewBox="0 0 10 6"', 96 * 3)]:
            image = f'<?xml version="1.0"?><!-- <svg width="1"> {" " * 5000}--><svg {attributes}/>'
            self.assertAlmostEqual(self.area(image, "art.svg"), area, places=2)

    def test_an_image_that_cannot_be_decoded_is_named_and_counts_as_its_rectangle(self):
        self.assertAlmostEqual(self.area(FIGURE[:45]), 32 * 32, places=2)
        [notice] = self.notices(FIGURE[:45])
        self.assertRegex(notice, "art.png.*rectangles.*damaged")

    def test_scenery_is_not_decoded(self):
        self.assertEqual(self.notices(more=WALL), [])

    def test_bad_images_are_named_with_the_cause(self):
        huge = png(1, 1, block(0, 0, 1, 1), claimed_size=(100_000, 100_000))
        for image, cause in (huge, "100000 by 100000.*limit"), (LFS_POINTER, "Git LFS pointer"), ("text", "damaged"):
            done = self.riglint(self.project(image))
            self.assertRegex(unwrapped(done.stdout + done.stderr), f"art.png.*{cause}")


class SpriteDiffTest(PictureTest):
    def diff(self, old, new):
        paths = self.project(folder="old", **old), self.project(folder="new", **new)
        return self.json_of("diff", *paths, schema="diff")["files"][0]

    def test_a_repainted_sprite_is_named_and_does_not_move(self):
        for image in png(32, 32, block(12, 8, 20, 24, BLUE)), png(32, 32, block(12, 2, 20, 24)):
            file = self.diff({}, {"image": image})
            self.assertEqual(file["mesh"]["parts_with_another_image"], ["Art"])
            self.assertEqual(file["clips"][0]["status"], "same")

    def test_a_changed_clip_is_found_under_a_redrawn_sprite(self):
        file = self.diff({}, {"image": png(32, 32, block(11, 2, 21, 25)), "tracks": SQUASH.replace("0.5", "0.8")})
        self.assertEqual(file["clips"][0]["status"], "changed")

    def test_what_is_not_seen_of_an_image_may_change(self):
        cell = {"sprite": "hframes = 2", "image": png(32, 16, block(0, 0, 8, 8))}
        other = png(32, 16, lambda x, y: RED if max(x, y) < 8 else (9, 9, 9, 255 if x >= 16 else 0))
        self.assertEqual(self.diff(cell, cell | {"image": other})["status"], "same")

    def test_a_vertex_keeps_its_place_in_the_picture(self):
        # A flip takes each corner across the width of 8, and the squash doubles that. The height is 16.
        file = self.diff({}, {"sprite": "flip_h = true"})
        self.assertAlmostEqual(file["clips"][0]["displacement"], 1, places=3)
        self.assertEqual(file["mesh"]["parts_with_another_image"], [])

    def test_a_sprite_does_not_change_by_being_animated(self):
        still = {"tracks": track(0, "../Other:position", "0", "Vector2(0, 0)"),
                 "more": '[node name="Other" type="Node2D" parent="."]'}
        self.assertEqual(self.diff(still, still | {"tracks": SQUASH})["mesh"]["changed_parts"], [])

    def test_frames_in_another_order_are_the_same_drawings(self):
        def played(frames):
            return {"image": png(48, 16, lambda x, y: RED if y <= x // 4 else CLEAR), "sprite": "hframes = 3",
                    "tracks": track(0, "Art:frame", "0, 0.05, 0.1", frames, update=1)}
        file = self.diff(played("0, 1, 2"), played("0, 2, 1"))
        self.assertEqual((file["mesh"]["changed_parts"], file["clips"][0]["status"]), ([], "changed"))


class SpritePageTest(PictureTest):
    def page(self, *args):
        return page_data(self.riglint(*args, "--format", "html").stdout)

    def sizes(self, page):
        return [struct.unpack(">II", base64.b64decode(url.split(",")[1])[16:24]) for url in page["images"]]

    def test_a_page_holds_once_each_cell_that_is_shown(self):
        hero = self.project(png(96, 32, block(12, 8, 20, 24)), sprite="hframes = 3", more=WALL)
        copy = self.write("copy.tscn", hero.read_text())
        self.assertEqual(self.sizes(self.page("check", hero, copy)), [(32, 32)])

    def test_a_large_cell_is_scaled_down(self):
        hero = self.project(png(1500, 30, block(0, 0, 1500, 30)))
        self.assertEqual(self.sizes(self.page("check", hero)), [(500, 10)])

    def test_past_the_budget_outlines_stand_in_and_the_page_says_so(self):
        noise = random.Random(1)
        for index in range(6):  # each takes over 1 MB
            self.project(png(512, 512, lambda x, y: noise.randbytes(4)), folder=f"game{index}")
        page = self.page("check", ".")
        recordings = [file["recordings"][0] for file in page["files"]]
        self.assertEqual([bool(each["sprites"]) for each in recordings], [True] * 4 + [False] * 2)
        self.assertIn("no room", recordings[-1]["whyNoSprites"])
        self.assertTrue(recordings[-1]["pictures"][0]["played"][0])

    def test_a_repair_and_a_diff_show_their_sprites(self):
        hero = self.project()
        self.assertEqual(self.sizes(self.page("fix", hero, "--all", "--dry-run")), [(32, 32)])
        redrawn = self.project(png(32, 32, block(12, 2, 20, 24)), folder="new")
        self.assertEqual(self.sizes(self.page("diff", hero, redrawn)), [(32, 32)] * 2)
