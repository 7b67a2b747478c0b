// Each objection, raised by a result that is made by hand. No editor of ours makes most of these slips.
#include "repair/proof/proof.hpp"

#include <functional>

#include "repair/proposing.hpp"

namespace riglint::testing {
namespace {

std::unique_ptr<RepairedVersion> version_of(const Rig& rig) {
  ThreadPool pool(1);
  auto version = std::make_unique<RepairedVersion>(OverlayFiles(disk_files()), rig, Roles{});
  RigResult result = lint_rig(rig, {}, {pool});
  for (Finding& finding : result.findings) finding.fingerprint = finding.check + finding.cause + finding.clip;
  version->linted = {.clips = std::move(result.clips), .findings = std::move(result.findings)};
  return version;
}

/// A repair of the first clip, which claims to mend that clip's findings of one check.
struct Case {
  Rig before;
  Rig after;
  Allowance allowance{.clips = {0}};
  RepairStage stage = RepairStage::pivot;
  std::string mends;
  bool waives_the_rest = false;
  std::vector<NodeId> nodes{0};
};

std::string objection_to(const Case& tried) {
  ThreadPool pool(1);
  const auto before = version_of(tried.before);
  const auto after = version_of(tried.after);
  FindingGroup group;
  for (const Finding& finding : before->linted.findings) {
    if (finding.check == tried.mends) group.push_back(finding);
    if (finding.check != tried.mends && tried.waives_the_rest) before->linted.waived.push_back({finding});
  }
  const Proposal proposal{.allowance = tried.allowance};
  const Claim claim{tried.stage, group, proposal, {tried.nodes, {0}, tried.allowance.clips.empty()}};
  const Partition partition(before->facts);
  Proof proof(
      {&claim, 1}, [](auto&&...) { return false; }, std::nullopt, pool);
  proof.examine(*before, *after, RigChange(partition, after->facts), {});
  return proof.objection().value_or(proof.verdicts()[0].objection.value_or(""));
}

/// It is 2 high, and its pivot is 1 above a declared contact.
RigBuilder crate() {
  return RigBuilder()
      .bone("crate")
      .at(0, 1)
      .box(-1, -1, 1, 1)
      .contact(Contact::Kind::floor, 0, -1)
      .clip("land");
}

RigBuilder squashed_crate(double height = 0.5) {
  return crate().key_scale("crate", {{0, 1, 1}, {5, 1, height}, {10, 1, 1}});
}

RigBuilder still_crate() { return squashed_crate(1); }

Rig changed(const RigBuilder& builder, const std::function<void(Rig&)>& change) {
  Rig rig = builder.build();
  change(rig);
  return rig;
}

TEST_CASE("proof: a squash that is put on the floor passes, even in one frame") {
  RigBuilder sudden = crate().key_scale("crate", {{0, 1, 1}, {4, 1, 1}, {5, 1, 0.5}, {6, 1, 1}});
  const Rig before = sudden.build();
  const Rig after = sudden.key_position("crate", {{0, 0, 1}, {4, 0, 1}, {5, 0, 0.5}, {6, 0, 1}}).build();
  CHECK(objection_to({.before = before, .after = after, .mends = "anchor-displacement"}).empty());
}

TEST_CASE("proof: a jump that no scale calls for") {
  const Rig after = still_crate().key_position("crate", {{4, 0, 1}, {5, 0.2, 1}, {6, 0, 1}}).build();
  CHECK(objection_to({still_crate().build(), after}) ==
        "it would make crate jump by 10% of the height, on frame 5 of land");
}

TEST_CASE("proof: a position that ramps under a scale that steps") {
  const auto stepped = [](Rig& rig) { rig.clips[0].tracks[0].curve.interpolation = Interpolation::step; };
  const Rig after = changed(
      squashed_crate().key_position("crate", {{4, 0, 1}, {5, 0, 0.5}, {9, 0, 0.5}, {10, 0, 1}}), stepped);
  // Just before the step it has sunk by 0.5 of its height of 2.
  CHECK(objection_to({changed(squashed_crate(), stepped), after})
            .starts_with("it would move crate by 25% of the height, between"));
}

TEST_CASE("proof: a contact that strays between frames") {
  const Rig after = still_crate().key_position("crate", {{4, 0, 1}, {4.5, 0, 1.1}, {5, 0, 1}}).build();
  CHECK(objection_to({still_crate().build(), after})
            .starts_with("it would move crate by 5% of the height, between the frames"));
}

TEST_CASE("proof: each bound of an allowance") {
  const Rig before = still_crate().build();
  const Rig raised = still_crate().key_position("crate", {{0, 0, 1.1}}).build();
  const std::string by = " by 5% of the height, on frame 0 of land; the limit is 1%";
  CHECK(objection_to({before, raised, {.clips = {0}, .vertices = 0.01}}) == "it would move vertices" + by);
  CHECK(objection_to({before, raised, {.clips = {0}, .joints = 0.01}}) == "it would move crate" + by);
  CHECK(objection_to({before, raised, {.clips = {0}, .contacts = 0.01}}) == "it would move crate" + by);
  CHECK(objection_to({before, raised, {}}) ==
        "it would move land, which needs no repair, by 5% of the height");
}

TEST_CASE("proof: a result of another structure") {
  const auto with = [](const std::function<void(Rig&)>& change) {
    return objection_to({still_crate().build(), changed(still_crate(), change)});
  };
  CHECK(with([](Rig& rig) { rig.nodes[0].name = "box"; }) ==
        "the result could not be compared with the original");
  CHECK(with([](Rig& rig) { rig.clips[0].end_s = 1; }) == "it would change the length of land");
  CHECK(with([](Rig& rig) { rig.clips[0].fps = 60; }) == "it would renumber the frames of land");
  CHECK(with([](Rig& rig) { rig.parts[0].opacity = 0; }) == "it would change where crate is drawn in land");
  CHECK(with([](Rig& rig) {
          rig.clips[0].tracks[0].curve.values[2] = 1e300;
        }).starts_with("land could not be compared"));
}

TEST_CASE("proof: a change outside the repair's islands or clips") {
  RigBuilder two = still_crate()
                       .bone("door")
                       .at(9, 0)
                       .box(0, 0, 1, 2)
                       .clip("open")
                       .key_turn_deg("door", {{0, 0}, {5, 10}});
  const auto with = [&](const std::function<void(Rig&)>& change) {
    return objection_to({two.build(), changed(two, change)});
  };
  CHECK(with([](Rig& rig) { rig.nodes[1].rest.scale.x = 2; }) ==
        "it would change door, which needs no repair");
  CHECK(with([](Rig& rig) { rig.clips[1].tracks[0].curve.values[1] = 11; }) ==
        "it would change open, which needs no repair");
}

TEST_CASE("proof: what becomes of the findings") {
  const std::string fault = "anchor-displacement error on crate in land";
  const Rig faulty = squashed_crate(0.8).build();
  const Rig sound = squashed_crate(0.8).key_position("crate", {{0, 0, 1}, {5, 0, 0.8}, {10, 0, 1}}).build();
  CHECK(objection_to({sound, faulty}) == "it would bring a new " + fault);
  CHECK(objection_to({faulty, squashed_crate(0.75).build()}) == "it would worsen the " + fault);
  CHECK(objection_to({.before = faulty, .after = faulty, .mends = "anchor-displacement"})
            .starts_with("it would leave the " + fault + ", at "));
  CHECK(objection_to({.before = faulty, .after = sound, .stage = RepairStage::shear}) ==
        "it would hide the " + fault + " without mending it");
  CHECK(objection_to({.before = faulty, .after = sound, .waives_the_rest = true}) ==
        "it would also change the " + fault + ", which is waived");
}

}  // namespace
}  // namespace riglint::testing
