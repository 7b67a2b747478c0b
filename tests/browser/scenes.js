// A small Godot game, whose sprites are flat colours that a test can tell apart.

/** A TGA of 32 by 16: two cells, red and green, whose top left quarters are blue. Each has a clear margin of 4. */
export function sheet() {
  const header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 16, 0, 32, 40];
  const pixels = Array.from({ length: 32 * 16 }, (_, i) => {
    const [x, y, cell] = [i % 16, Math.floor(i / 32), Math.floor(i / 16) % 2];
    if (Math.min(x, y) < 4 || Math.max(x, y) >= 12) return [0, 0, 0, 0];
    return Math.max(x, y) < 8 ? [255, 0, 0, 255] : [0, 255 * cell, 255 * (1 - cell), 255];
  });
  return Buffer.from([...header, ...pixels.flat()]);
}

export const YELLOW_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><script>alert(1)</script><path d="M0 0h8v8H0z" fill="#ff0"/></svg>';

export const track = (index, path, values, update = 1) => `
tracks/${index}/type = "value"
tracks/${index}/path = NodePath("${path}")
tracks/${index}/keys = {"times": PackedFloat32Array(0, 0.1, 0.2), "transitions": PackedFloat32Array(1, 1, 1), "update": ${update}, "values": [${values}]}`;

export const SQUASH = track(0, "Art:scale", "Vector2(1, 1), Vector2(2, 0.5), Vector2(1, 1)", 0);

/** Its collider, like the sprite's pixels, is 8 by 8 about the origin. */
export const scene = ({ root = "CharacterBody2D", tracks = SQUASH, more = "" } = {}) => `[gd_scene format=3]
[ext_resource type="Texture2D" path="res://sheet.tga" id="sheet"]
[ext_resource type="Texture2D" path="res://yellow.svg" id="yellow"]
[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(8, 8)
[sub_resource type="Animation" id="land"]
length = 0.25
${tracks}
[sub_resource type="AnimationLibrary" id="clips"]
_data = {"land": SubResource("land")}
[node name="Hero" type="${root}"]
position = Vector2(300, 700)
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("box")
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {"": SubResource("clips")}
[node name="Art" type="Sprite2D" parent="."]
texture = ExtResource("sheet")
hframes = 2
${more}
`;
