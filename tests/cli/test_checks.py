"""shear, area-drift and anchor-displacement, on rigs small enough to work out by hand."""
from harness import CliTest
from rigs import box, floating_ball, node, pulse, raised_arm, rig, skew_at_45, track


class CheckTest(CliTest):
    check = ""

    def found(self, document, notes=False):
        return self.findings(self.write("rig.json", document), "--select", self.check, notes=notes)

    def only(self, document, notes=False, **expected):
        found = self.found(document, notes)
        self.assertEqual(len(found), 1, [finding["message"] for finding in found])
        self.assertEqual({key: found[0][key] for key in expected}, expected)
        return found[0]

    def status(self, document):
        return self.report(self.write("rig.json", document))["files"][0]["clips"][0]["checks"][self.check]


class Shear(CheckTest):
    check = "shear"

    def test_peak_between_two_square_keys(self):
        document = rig([node("body", scale=[2, 1], shape=box()), node("arm", "body", shape=box())],
                       track("arm", "rotation", (0, 0), (10, 90)))
        finding = self.only(document, cause="body", node="arm", worst_frame=5, frames=[[1, 9]], severity="error")
        self.assertAlmostEqual(finding["value"], 36.8699, places=3)

    def test_limits(self):
        for ratio, severities in ((1.03, []), (1.05, ["warning"]), (1.3, ["error"])):  # 1.7, 2.8 and 14.9 degrees
            document = raised_arm()
            document["clips"][0]["tracks"] = [pulse("body", (ratio, 1))]
            self.assertEqual([finding["severity"] for finding in self.found(document)], severities)

    def test_keys_before_frame_zero_are_played(self):
        document = raised_arm()
        document["clips"][0]["tracks"] = [track("body", "scale", (-10, 1), (-5, [2, 1]), (0, 1))]
        self.only(document, worst_frame=-5, frames=[[-9, -1]])
        self.assertIn("frames -9 to -1", self.riglint("rig.json").stdout)

    def test_one_finding_names_the_topmost_of_all_it_skews(self):
        document = raised_arm()
        document["nodes"] += [node("hand", "arm", shape=box()), node("finger", "hand", shape=box())]
        self.only(document, node="arm", affected=["hand", "finger"], cause_path="/body")

    def test_second_culprit_lower_down(self):
        document = raised_arm()
        document["nodes"].append(node("hand", "arm", rotation=45, shape=box()))
        document["clips"][0]["tracks"].append(pulse("arm", (1.5, 1)))
        self.assertEqual({finding["cause"] for finding in self.found(document)}, {"body", "arm"})

    def test_a_very_deep_cause_has_a_short_path(self):
        nodes = [node(f"n{i}", f"n{i - 1}" if i else None) for i in range(300)]
        nodes += [node("body", "n299", scale=[2, 1]), node("arm", "body", rotation=45)]
        self.assertRegex(self.only(rig(nodes))["cause_path"], r"^/\(285 levels\)/n285/.*/n299/body$")

    def test_scale_that_a_child_cancels_is_no_fault(self):
        document = rig([node("body", scale=[2, 1], shape=box()), node("undo", "body", scale=[0.5, 1]),
                        node("arm", "undo", rotation=45, shape=box())])
        self.assertEqual(self.found(document, notes=True), [])

    def test_rest_pose_fault_stands_once_and_again_only_where_worse(self):
        document = rig([node("body", scale=[2, 1], shape=box()), node("arm", "body", rotation=45, shape=box())],
                       track("body", "position", (0, [0, 0]), (5, [1, 0])))
        self.only(document, clip=None)
        self.assertEqual(self.status(document), {"status": "failed"})
        document["clips"].append({"name": "worse", "tracks": [track("body", "scale", (0, [2, 1]), (5, [3, 1]))]})
        self.assertEqual([(finding["clip"], round(finding["value"], 2)) for finding in self.found(document)],
                         [("worse", round(skew_at_45(3), 2)), (None, round(skew_at_45(2), 2))])

    def test_mirror_and_hidden_parts(self):
        for scale in ([-1, 1], [0, 0], [0.001, 0.001], [1e-12, 1e-12]):
            document = raised_arm()
            if scale == [-1, 1]:
                document["clips"][0]["tracks"] = [track("body", "scale", (0, scale), (5, scale))]
            else:
                document["nodes"][1]["scale"] = scale
            self.assertEqual(self.found(document, notes=True), [], scale)

    def test_millimetres_are_not_hidden(self):
        document = raised_arm()
        document["nodes"][0]["parent"] = "units"
        document["nodes"].append(node("units", scale=0.001))
        self.only(document, cause="body")

    def test_what_is_meant_or_unseen_is_a_note(self):
        bare = raised_arm()
        del bare["nodes"][1]["shape"]
        self.only(bare, notes=True, severity="note", kind="inherited")
        self.only(rig([node("flag", skew=[0, 20], shape=box())]), notes=True, severity="note", kind="authored")
        diagonal = rig([node("aim", rotation=30), node("art", "aim", rotation=-30, shape=box())],
                       pulse("aim", (2, 0.5)))
        self.only(diagonal, notes=True, severity="note", kind="directional")

    def test_a_flat_foot_under_a_stretching_shin_is_not_directional(self):
        self.only(rig([node("shin", rotation=30, shape=box()), node("foot", "shin", rotation=-30, shape=box())],
                      pulse("shin", (2, 0.5))), kind="inherited", severity="error")

    def test_a_flat_foot_is_found_wherever_the_shins_mesh_is(self):
        bones = [node("shin", rotation=30), node("foot", "shin", rotation=-30)]
        self.only(rig(bones, pulse("shin", (2, 0.5))), kind="inherited", severity="warning")
        bones += [node("sock", "shin", shape=box()), node("shoe", "foot", shape=box())]
        self.only(rig(bones, pulse("shin", (2, 0.5))), severity="error")

    def test_a_card_with_no_thickness_is_not_hidden(self):
        for thickness in (0, 0.001):
            nodes = [node("card", scale=[1, 1, thickness]),
                     node("arm", "card", rotation=[0, 0, 45], shape={"box": [1, 1, 1]}),
                     node("pressed", "card", rotation=[30, 0, 0], shape={"box": [1, 1, 1]})]
            keys = track("card", "scale", (0, [1, 1, thickness]), (5, [2, 1, thickness]))
            self.assertEqual(self.found(rig(nodes, dimensions=3)), [])
            self.assertAlmostEqual(self.only(rig(nodes[:2], keys, dimensions=3))["value"], skew_at_45(2), places=3)

    def test_with_no_mesh_every_node_counts(self):
        document = raised_arm()
        for bone in document["nodes"]:
            del bone["shape"]
        self.only(document, cause="body", severity="warning")


class AreaDrift(CheckTest):
    check = "area-drift"

    @staticmethod
    def grows(first, last, *tracks, **fields):
        return rig([node("ball", shape=box())], track("ball", "scale", (0, first), (10, last)), *tracks, **fields)

    def test_growth_is_a_warning_and_in_a_loop_an_error(self):
        finding = self.only(self.grows(1, 1.1), kind="drift", severity="warning", cause="ball")
        self.assertAlmostEqual(finding["value"], 1.21, delta=0.003)
        self.only(self.grows(1, 1.1, loop=True), severity="error")
        self.only(self.grows(1, 1.1, clip="WalkCycle"), severity="error")
        self.only(self.grows(1, 1.1, track("ball", "rotation", (0, 0), (5, 20), (10, 0))), severity="error")
        self.only(self.grows(1, 1.1, track("ball", "rotation", (0, 0), (10, 20))), severity="warning")

    def test_recovery_spawn_and_vanish_are_no_drift(self):
        for first, last in ((1, 1.02), (0.7, 1), (0, 1.2), (1, 0)):
            self.assertEqual(self.found(self.grows(first, last)), [], (first, last))

    def test_growth_through_rest_size_is_drift_either_way(self):
        for first, last in ((0.8, 1.2), (1.2, 0.8)):
            finding = self.only(self.grows(first, last, loop=True), severity="error")
            self.assertAlmostEqual(finding["value"], (last / first) ** 2, delta=0.01)

    def test_a_declared_loop_pops_even_if_it_ends_at_rest(self):
        finding = self.only(self.grows(0.8, 1, loop=True), severity="warning", cause="ball")
        self.assertAlmostEqual(finding["value"], 1 / 0.64, delta=0.01)
        self.assertEqual(self.found(self.grows(0, 1, loop=True)), [])

    def test_scenery_does_not_water_drift_down(self):
        document = self.grows(1, 1.1, loop=True)
        document["nodes"].append(node("wall", shape=box(20, 20)))
        self.assertAlmostEqual(self.only(document, severity="error")["value"], 1.21, delta=0.003)

    def test_a_crouch_is_no_drift(self):
        document = rig([node("legs", shape=box()), node("body", "legs", position=[0, 1], shape=box())],
                       track("body", "position", (0, [0, 1]), (10, [0, 0.2])), pulse("legs", (1.1, 1.1)))
        self.assertEqual(self.found(document), [])

    def test_a_prop_put_away_or_brought_out_is_no_drift(self):
        for rest, last in ((1, 0), (0, 1)):
            document = rig([node("body", shape=box()), node("sword", position=[2, 0], scale=rest, shape=box())],
                           track("sword", "scale", (0, rest), (10, last)))
            self.assertEqual(self.found(document), [], rest)

    def test_the_cause_among_many_scaled_nodes(self):
        names = [f"part{i}" for i in range(20)]
        document = rig([node(name, position=[5 * i, 0], shape=box()) for i, name in enumerate(names)],
                       *(track(name, "scale", (0, 1), (10, 2 if name == "part13" else 1.01)) for name in names))
        self.only(document, cause="part13")

    @staticmethod
    def chain(*scales, **child):
        nodes = [node(f"n{i}", f"n{i - 1}" if i else None, shape=box(), **(child if i else {}))
                 for i in range(len(scales))]
        return rig(nodes, *(pulse(f"n{i}", scale) for i, scale in enumerate(scales)))

    def test_a_squash_applied_twice_keeps_its_area_and_is_found(self):
        finding = self.only(self.chain((1.25, 0.8), (1.25, 0.8)), kind="double-scale", severity="error", cause="n1")
        self.assertAlmostEqual(finding["value"], 0.8, places=4)
        self.assertIn("0.64", finding["message"])

    def test_one_chain_is_one_finding(self):
        self.assertAlmostEqual(self.only(self.chain(*[(1.2, 1.2)] * 7), node="n6")["value"], 1.2 ** 6, places=4)

    def test_different_amounts_are_a_warning(self):
        self.only(self.chain((1.5, 1.5), (1.2, 1.2)), severity="warning")

    def test_other_scale_is_not_doubled(self):
        for document in (self.chain((1.25, 0.8), (0.8, 1.25)), self.chain((1.25, 0.8), (1.25, 0.8), rotation=90),
                         self.chain((1.02, 1.02), (1.02, 1.02)),
                         self.chain((1.25, 0.8), (1.25, 0.8), inherit_scale="none")):
            self.assertEqual(self.found(document), [])

    def test_a_node_between_may_undo_or_hide_the_scale(self):
        self.assertEqual(self.found(self.chain((1.25, 1.25), (0.8, 0.8), (1.25, 1.25))), [])
        hidden = self.chain((1.25, 0.8), (1, 1), (1.25, 0.8))
        hidden["nodes"][1]["scale"] = 0
        del hidden["clips"][0]["tracks"][1]
        self.assertEqual(self.found(hidden), [])

    def test_a_deformer_doubles_only_keys_that_reach_its_part(self):
        for stage, target, inherit, count in (("node", "body", "full", 1), ("world", "head", "full", 1),
                                              ("world", "head", "none", 0), ("node", "head", "none", 0)):
            document = rig([node("body", shape=box()), node("head", "body", inherit_scale=inherit, shape=box())],
                           pulse("body", (1.25, 0.8)), track("squash", "amount", (0, 1), (5, 0.8), (10, 1)),
                           deformers=[{"name": "squash", "type": "squash", "apply": stage, "node": target}])
            self.assertEqual([finding["value"] for finding in self.found(document)], [0.8] * count, (stage, inherit))

    def test_a_rig_exported_at_the_start_of_a_spawn(self):
        document = self.grows(1, 1.2, loop=True)
        document["nodes"][0]["scale"] = 0
        self.assertAlmostEqual(self.only(document, severity="error")["value"], 1.44, delta=0.003)
        document = self.grows(0.05, 1)
        document["nodes"][0]["scale"] = 0.05
        self.assertEqual(self.found(document), [])

    def test_with_no_mesh_drift_is_skipped(self):
        status = self.status(rig([node("bone")], pulse("bone", (2, 2))))
        self.assertEqual(status["status"], "skipped")
        self.assertIn("--clips-from", status["reason"])


class AnchorDisplacement(CheckTest):
    check = "anchor-displacement"
    underside = {"node": "ball", "offset": [0, -0.5]}

    def test_inferred(self):
        finding = self.only(floating_ball(), kind="inferred", severity="warning", cause="ball", worst_frame=5)
        self.assertAlmostEqual(finding["value"], 0.2, places=5)
        self.assertRegex(finding["message"], "float.*pivot 0.5 above.*20% of")

    def test_a_stretch_sinks(self):
        document = floating_ball()
        document["clips"][0]["tracks"] = [pulse("ball", (1, 1.4))]
        self.assertIn("sink", self.only(document)["message"])

    def test_a_prop_a_shadow_or_a_floor_hides_no_float(self):
        for still in (node("crate", position=[3, 0.5], shape=box()), node("slab", position=[0, -0.5], shape=box(9))):
            document = floating_ball()
            document["nodes"].append(still)
            self.assertAlmostEqual(self.only(document, cause="ball")["value"], 0.2, places=5)
            document["nodes"][0] = node("ball", shape=box(offset=(0, 0.5)))
            self.assertEqual(self.status(document), {"status": "passed"})

    def test_a_shadow_in_the_same_object_hides_no_float(self):
        document = rig([node("root"), node("shadow", "root", position=[0, 0.02], shape=box(1, 0.04)),
                        node("ball", "root", position=[0, 0.5], shape=box())], pulse("ball", (1, 0.6)))
        self.assertAlmostEqual(self.only(document, cause="ball")["value"], 0.2, places=5)

    def test_another_object_on_the_floor_is_no_contact(self):
        document = raised_arm()
        document["nodes"].append(node("crate", position=[3, 0.5], shape=box()))
        self.assertEqual(self.status(document), {"status": "skipped", "reason": "no contact"})

    def test_a_body_may_squash_above_still_legs(self):
        document = rig([node("legs", position=[0, 0.5], shape=box()),
                        node("ball", "legs", position=[0, 1], shape=box())], pulse("ball", (1, 0.6)))
        self.assertEqual(self.status(document), {"status": "passed"})

    def test_the_lowest_vertex_stands_in_while_no_floor_contact_touches(self):
        rolling = floating_ball(contacts=[self.underside])
        rolling["nodes"][0]["shape"] = {"ellipse": 0.5}
        rolling["clips"][0]["tracks"].append(track("ball", "rotation", (0, 0), (4, 180), (6, 180), (10, 360)))
        self.assertAlmostEqual(self.only(rolling, kind="inferred", worst_frame=5)["value"], 0.2, places=3)
        self.only(floating_ball(contacts=[{"node": "ball"}]), kind="inferred")
        rolling["contacts"] = [{**self.underside, "frames": [[0, 0]]}]
        self.assertEqual(self.found(rolling), [])

    def test_a_cause_is_reported_once_where_its_contact_touches_part_of_the_time(self):
        document = floating_ball(contacts=[self.underside])
        document["clips"][0]["tracks"].append(track("ball", "rotation", (0, 0), (5, 180), interpolation="step"))
        self.only(document, kind="floor", frames=[[1, 4]])

    def test_markers(self):
        for name, kind in (("CONTACT_base", "floor"), ("PIN_base", "pinned")):
            document = floating_ball()
            document["nodes"].append(node(name, "ball", position=[0, -0.5]))
            self.assertAlmostEqual(self.only(document, kind=kind, severity="error", node=name)["value"], 0.2)

    def test_position_keys_may_keep_it_planted(self):
        for kind in ("floor", "pinned"):
            document = floating_ball(contacts=[{**self.underside, "kind": kind, "frames": [[0, 10]]}])
            document["clips"][0]["tracks"].append(track("ball", "position.y", (0, 0.5), (5, 0.3), (10, 0.5)))
            self.assertEqual(self.found(document), [], kind)

    def test_a_floor_contact_may_slide_but_a_pin_may_not(self):
        for kind, count in (("floor", 0), ("pinned", 1)):
            document = floating_ball(contacts=[{"node": "ball", "offset": [0.5, -0.5], "kind": kind}])
            document["clips"][0]["tracks"] = [pulse("ball", (1.5, 1))]
            self.assertEqual(len(self.found(document)), count, kind)

    def test_contact_frames_are_at_the_authored_rate(self):
        path = self.write("rig.json", floating_ball(contacts=[{**self.underside, "frames": [[0, 2]]}]))
        (finding,) = self.findings(path, "--fps", 48)
        self.assertEqual((finding["worst_frame"], finding["value"]), (4, 0.08))

    def test_scale_elsewhere_is_not_blamed(self):
        document = rig([node("ball", position=[0, 0.508], shape=box()), node("eye", "ball", shape=box(0.1, 0.1))],
                       pulse("eye", (1, 0.2)), contacts=[self.underside])
        self.assertEqual(self.found(document), [])

    def test_a_vanishing_rig_is_exempt(self):
        document = floating_ball()
        document["clips"][0]["tracks"] = [track("ball", "scale", (0, 1), (10, 0))]
        self.assertEqual(self.found(document), [])

    def test_a_vanish_excuses_no_earlier_landing(self):
        document = floating_ball()
        document["clips"][0]["tracks"][0]["keys"] += [[30, 1], [40, 0]]
        self.only(document, frames=[[1, 9]])

    def test_hidden_parts_are_neither_feet_nor_height(self):
        for height, scale in ((0, 0), (-3, 0.001), (30, 0)):
            document = floating_ball()
            document["nodes"].append(node("dust", position=[0, height], scale=scale, shape=box()))
            self.assertIn("20% of", self.only(document, cause="ball")["message"])

    def test_a_pin_may_start_stretched(self):
        document = rig([node("rope", position=[0, 2], shape=box(0.1, 2)), node("PIN_top", "rope", position=[0, 1])],
                       track("rope", "scale.y", (0, 1.5), (10, 1)), track("rope", "position.y", (0, 1.5), (10, 2)))
        self.assertEqual(self.found(document), [])

    def test_a_contact_past_the_clips_end_leaves_the_inferred_one(self):
        self.only(floating_ball(contacts=[{**self.underside, "frames": [[80, 90]]}]), kind="inferred")

    def test_with_no_contact_it_is_skipped(self):
        self.assertEqual(self.status(raised_arm()), {"status": "skipped", "reason": "no contact"})
