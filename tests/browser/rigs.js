// Small rigs for the tests, and for the kinds of finding that sample_rigs lacks.

export const box = (name, more = {}) => ({ name, shape: { box: [1, 1], offset: [0, 0.5] }, ...more });
export const pulse = (target, peak) => ({ target, property: "scale", keys: [[0, [1, 1]], [6, peak], [12, [1, 1]]] });
export const rig = (nodes, tracks, more = {}) => ({ riglint: 1, fps: 24, nodes, clips: [{ name: "move", tracks }], ...more });

const ball = (heights, scales) =>
  rig([box("ball")], [
    { target: "ball", property: "position.y", keys: heights },
    { target: "ball", property: "scale", keys: scales.map(([frame, y, easing = "linear"]) => [frame, [1 / y, y], easing]) },
  ]);

const arm = () => [box("body"), box("arm", { parent: "body", position: [0.5, 0.8], rotation: 45 })];

/** Each of three boxes is turned under the last, and each but the last is squashed in its own way. */
export const chain = rig(
  [...arm(), box("hand", { parent: "arm", position: [0, 1], rotation: 45 })],
  [pulse("body", [1.25, 0.8]), { target: "arm", property: "scale", keys: [[12, [1, 1]], [18, [0.8, 1.25]], [24, [1, 1]]] }],
);

export const FURTHER_KINDS = {
  "chain.json": chain,
  "authored.json": rig([box("body", { skew: [20, 0] })], []),
  "directional.json": rig(
    [{ name: "turn", rotation: 30 }, box("body", { parent: "turn", rotation: -30 })],
    [pulse("turn", [1.25, 0.8])],
  ),
  "pinned.json": rig([box("body")], [pulse("body", [1.25, 0.8])], { contacts: [{ name: "hook", kind: "pinned", node: "body", offset: [0, 1] }] }),
  // Two figures in one clip, each with a number of its own.
  "pair.json": rig(
    [{ name: "left", position: [0, 0.5], shape: { box: [1, 1] } }, { name: "right", position: [4, 0.5], shape: { box: [1, 1] } }],
    [pulse("left", [1.25, 0.8]), pulse("right", [2, 0.5])],
  ),
  "overcompensated.json": rig([{ name: "body", shape: { box: [1, 1, 1] } }], [
    { target: "body", property: "scale", keys: [[0, [1, 1, 1]], [6, [1.43, 0.7, 1.43]], [12, [1, 1, 1]]] },
  ], { dimensions: 3 }),
  "inverted.json": ball(
    [[0, 4, "ease_in"], [10, 0], [13, 0, "ease_out"], [19, 0.7, "ease_in"], [25, 0], [36, 0]],
    [[10, 1], [11, 0.85], [13, 1], [25, 1], [26, 0.6], [29, 1]],
  ),
  "settle.json": ball([[0, 3, "ease_in"], [10, 0], [30, 0]], [[10, 1], [11, 0.7, "ease_in"], [21, 1]]),
  "long_smear.json": rig([box("ball")], [
    { target: "ball", property: "position.x", keys: [[0, 0], [8, 6]] },
    { target: "ball", property: "scale", keys: [[3, [1, 1]], [4, [5, 0.2]], [5, [1, 1]]] },
  ]),
  "baked.gltf": {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "crate", matrix: [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], children: [1] }, { name: "SOCKET_lid" }],
    skins: [{ joints: [0, 1] }],
  },
};

/** A walker 2 high. Its feet stand still for 12 frames each if `travel` is 1.2, and its head ends turned by `nod`. */
export const walk = ({ travel = 1.2, nod = 0 }) => ({
  riglint: 1,
  fps: 24,
  nodes: [
    { name: "root" },
    { name: "body", parent: "root", position: [0, 0.3], shape: { box: [0.6, 1.2], offset: [0, 0.6] } },
    { name: "head", parent: "body", position: [0, 1.2], shape: { box: 0.5, offset: [0, 0.25] } },
    ...[["left", 0.3], ["right", -0.3]].map(([name, x]) => ({ name, parent: "root", position: [x, 0], shape: { box: [0.35, 0.2], offset: [0, 0.1] } })),
  ],
  clips: [{
    name: "walk_loop",
    tracks: [
      { target: "root", property: "position.x", keys: [[0, 0], [24, travel]] },
      { target: "head", property: "rotation", keys: [[0, 0], [24, nod]] },
      { target: "left", property: "position", keys: [[0, [0.3, 0]], [12, [-0.3, 0]], [18, [0, 0.2]], [24, [0.3, 0]]] },
      { target: "right", property: "position", keys: [[0, [-0.3, 0]], [6, [0, 0.2]], [12, [0.3, 0]], [24, [-0.3, 0]]] },
    ],
  }],
});

/** A head of 4 by 4, with a bar inside it that is turned upright under a node whose height is halved. */
export const face = (length) =>
  rig([
    { name: "head", shape: { box: [4, 4], offset: [0, 2] } },
    { name: "lid", parent: "head", position: [0, 2] },
    { name: "eye", parent: "lid", rotation: 90, shape: { box: [length, 0.2] } },
  ], [pulse("lid", [1, 0.5])]);

/** A unit box that is squashed about its middle, and so leaves the floor by (1 - squash) / 2. */
export const floater = (squash) =>
  rig([{ name: "box", position: [0, 0.5], shape: { box: [1, 1] } }], [pulse("box", [1 / squash, squash])],
    { contacts: [{ name: "underside", kind: "floor", node: "box", offset: [0, -0.5] }] });
