#include "formats/spine/constraints.hpp"

#include <algorithm>
#include <set>

#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::spine {
namespace {

using Kind = Constraints::Kind;
using Link = TransformConstraint::Link;
using Value = TransformConstraint::Value;

constexpr std::array<std::string_view, 5> kind_names{"ik", "transform", "path", "physics", "slider"};

/// After each constraint any bone may have to be placed again, and a path measured.
constexpr capacity::Limit updates{20'000'000, "constraints times bones"};

struct Listed {
  Kind kind;
  JsonValue json;
};

std::vector<Listed> in_running_order(JsonValue root, Version version) {
  std::vector<Listed> all;
  if (version >= Version::v4_3) {
    for (const JsonValue json : root.array_or_empty("constraints")) {
      const std::size_t kind = choice(json, "type", {"ik", "transform", "path", "physics", "slider"}, no_id);
      if (kind == no_id) json.fail("\"type\" is missing");
      all.push_back({static_cast<Kind>(kind), json});
    }
    return all;
  }
  for (const Kind kind : {Kind::ik, Kind::transform, Kind::path, Kind::physics}) {
    for (const JsonValue json : root.array_or_empty(kind_names[static_cast<std::size_t>(kind)])) {
      all.push_back({kind, json});
    }
  }
  std::ranges::stable_sort(all, {}, [](const Listed& listed) { return listed.json.number_or("order", 0); });
  return all;
}

WriteBackRules write_back_rules_of(Version version) {
  WriteBackRules rules{.assumes_full_inherit = version < Version::v4_2,
                       .undoes_earlier = version == Version::v3_8};
  if (version < Version::v4_2) rules.skew = WriteBackRules::Skew::rough;
  if (version == Version::v4_2) rules.skew = WriteBackRules::Skew::rough_negated;
  return rules;
}

void read_bones(const Skeleton& skeleton, JsonValue json, Constraint& constraint) {
  std::set<NodeId> seen;
  for (const JsonValue name : json.array_or_empty("bones")) {
    const NodeId bone = skeleton.bone_names.named_by(name);
    if (!seen.insert(bone).second) name.fail(fmt::format("the bone \"{}\" is listed twice", name.string()));
    constraint.nodes.push_back(bone);
    constraint.lengths.push_back(skeleton.bones[bone].length);
  }
}

IkConstraint read_ik(const Skeleton& skeleton, JsonValue json, std::size_t bone_count) {
  if (bone_count > 2) json.at("bones").fail(fmt::format("IK moves one bone or two, not {}", bone_count));
  const Version version = skeleton.version;
  IkConstraint ik{.target = skeleton.bone_names.named_by(json.at("target")),
                  .needs_full_inherit = version >= Version::v4_2,
                  .clears_upper_skew = version <= Version::v4_2,
                  .stretch_straightens = version >= Version::v4_0};
  if (json.boolean_or("uniform", false) && (version > Version::v3_8 || bone_count == 1)) {
    ik.width = IkConstraint::Width::uniform;
  }
  if (version >= Version::v4_3) {
    ik.width = static_cast<IkConstraint::Width>(choice(json, "scaleY", {"none", "uniform", "volume"}));
  }
  return ik;
}

Value value_keyed_by(JsonValue member) {
  constexpr std::array<std::string_view, 6> names{"rotate", "x", "y", "scalex", "scaley", "sheary"};
  const auto* found = std::ranges::find(names, ascii_lower(member.key()));
  if (found == names.end()) member.fail("expected rotate, x, y, scaleX, scaleY or shearY");
  return static_cast<Value>(found - names.begin());
}

std::vector<Link> read_links(JsonValue properties) {
  constexpr std::size_t most = std::size_t{Value::value_count} * Value::value_count;
  std::vector<Link> links;
  for (const JsonValue from : properties) {
    for (const JsonValue to : from.object_or_empty("to")) {
      if (links.size() == most) properties.fail("a property is given twice");
      links.push_back({value_keyed_by(from), value_keyed_by(to), from.number_or("offset", 0),
                       to.number_or("offset", 0), to.number_or("scale", 1), to.number_or("max", 1)});
    }
  }
  return links;
}

TransformConstraint read_transform(const Skeleton& skeleton, JsonValue json) {
  const Version version = skeleton.version;
  TransformConstraint rule{
      .source = skeleton.bone_names.named_by(json.at(version >= Version::v4_3 ? "source" : "target")),
      .offsets = {json.number_or("rotation", 0), json.number_or("x", 0), json.number_or("y", 0),
                  json.number_or("scaleX", 0), json.number_or("scaleY", 0), json.number_or("shearY", 0)}};
  if (version >= Version::v4_3) {
    rule.links = read_links(json.object_or_empty("properties"));
    rule.reads_local = json.boolean_or("localSource", false);
    rule.writes_local = json.boolean_or("localTarget", false);
    rule.adds = json.boolean_or("additive", false);
    rule.clamps = json.boolean_or("clamp", false);
    rule.reads_positive_angle = true;
    return rule;
  }
  rule.reads_local = rule.writes_local = json.boolean_or("local", false);
  rule.adds = json.boolean_or("relative", false);
  rule.offsets_skew_on_write = rule.divides_local_scale = true;
  rule.turns_short_way = version < Version::v4_2;
  rule.needs_positive_scaling = version == Version::v3_8;
  for (const Value value :
       {Value::rotation, Value::x, Value::y, Value::scale_x, Value::scale_y, Value::skew_y}) {
    rule.links.push_back({value, value});
  }
  if (version == Version::v3_8 && rule.writes_local && !rule.adds) {
    rule.links.pop_back();  // its shear has no effect
  }
  return rule;
}

std::vector<Setting> transform_setup(const TransformConstraint& rule, JsonValue json, Version version) {
  std::vector<Setting> mixes = transform_mixes(json, version);
  if (version < Version::v4_3) return mixes;
  // A y mix takes after its x mix only where x is written too.
  for (const Value x : {Value::x, Value::scale_x}) {
    const bool writes_x = std::ranges::any_of(rule.links, [&](const Link& link) { return link.to == x; });
    mixes[x + 1].value = json.number_or(mixes[x + 1].name, writes_x ? mixes[x].value : 0);
  }
  return mixes;
}

PathConstraint read_path(Slot& slot, JsonValue json, Version version) {
  if (!slot.splines) slot.splines = std::make_shared<std::vector<Spline>>();
  return {.splines = slot.splines,
          .position_is_share = choice(json, "positionMode", {"percent", "fixed"}) == 0,
          .spacing_mode = static_cast<PathConstraint::Spacing>(
              choice(json, "spacingMode", {"length", "fixed", "percent", "proportional"})),
          .turn = static_cast<PathConstraint::Turn>(
              choice(json, "rotateMode", {"tangent", "chain", "chainScale"})),
          .turn_offset_deg = json.number_or("rotation", 0),
          .position_follows_length = version == Version::v3_8,
          .packs_lengthless_nodes = version == Version::v3_8};
}

/// Which parameters are other than 0, at rest or in some clip.
std::vector<bool> ever_nonzero(const Rig& rig) {
  std::vector<bool> nonzero;
  for (const Parameter& parameter : rig.parameters) nonzero.push_back(parameter.rest != 0);
  for (const Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      if (track.property != Property::parameter) continue;
      if (std::ranges::any_of(track.curve.values, [](double value) { return value != 0; })) {
        nonzero[track.target] = true;
      }
    }
  }
  return nonzero;
}

bool can_scale(const Constraint& constraint, const std::vector<bool>& nonzero) {
  const auto is_used = [&](std::uint32_t setting) { return nonzero[constraint.first_parameter + setting]; };
  if (const auto* path = std::get_if<PathConstraint>(&constraint.rule)) {
    return path->turn == PathConstraint::Turn::chain_scale && is_used(PathConstraint::mix_rotation);
  }
  if (const auto* rule = std::get_if<TransformConstraint>(&constraint.rule)) {
    return std::ranges::any_of(rule->links, [&](const Link& link) {
      return (link.to == Value::scale_x || link.to == Value::scale_y) && is_used(link.to);
    });
  }
  return is_used(IkConstraint::mix) && (is_used(IkConstraint::stretches) ||
                                        (constraint.nodes.size() == 1 && is_used(IkConstraint::compresses)));
}

Setting number(JsonValue json, std::string_view name, double absent, std::size_t channel) {
  return {name, json.number_or(name, absent), channel};
}

}  // namespace

Constraints::Constraints(Skeleton& skeleton) : skeleton_(skeleton) {
  const std::vector<Listed> all = in_running_order(skeleton.root, skeleton.version);
  capacity::require(static_cast<double>(all.size()) * static_cast<double>(skeleton.bones.size()), updates,
                    "the skeleton");
  std::array<std::set<std::string_view>, kind_names.size()> worn;
  for (std::size_t kind = 0; kind < worn.size(); ++kind) {
    for (const JsonValue name : skeleton.skins.worn_list(kind_names[kind])) {
      worn[kind].insert(name.string());
    }
  }
  std::array<bool, kind_names.size()> present{};
  for (const Listed& listed : all) {
    const auto kind = static_cast<std::size_t>(listed.kind);
    present[kind] = true;
    if (listed.kind >= Kind::physics) continue;
    const JsonValue name = listed.json.at("name");
    const bool is_on = !listed.json.boolean_or("skin", false) || worn[kind].contains(name.string());
    names_[kind].add(name, is_on ? add(listed.kind, listed.json) : no_id);
  }
  if (present[static_cast<std::size_t>(Kind::physics)]) {
    skeleton.rig.unsimulated.emplace_back("physics constraints");
  }
  if (present[static_cast<std::size_t>(Kind::slider)]) skeleton.rig.unsimulated.emplace_back("sliders");
}

ParameterId Constraints::add(Kind kind, JsonValue json) {
  const Version version = skeleton_.version;
  Rig& rig = skeleton_.rig;
  Constraint constraint{.name = std::string(json.at("name").string()),
                        .place = {.line = json.line()},
                        .first_parameter = static_cast<ParameterId>(rig.parameters.size()),
                        .write_back = write_back_rules_of(version)};
  read_bones(skeleton_, json, constraint);
  NodeId leader = no_id;
  std::vector<Setting> settings;
  if (kind == Kind::ik) {
    leader = constraint.rule.emplace<IkConstraint>(read_ik(skeleton_, json, constraint.nodes.size())).target;
    settings = ik_settings(json);
  } else if (kind == Kind::transform) {
    const auto& rule = constraint.rule.emplace<TransformConstraint>(read_transform(skeleton_, json));
    leader = rule.source;
    settings = transform_setup(rule, json, version);
  } else {
    Slot& slot =
        skeleton_.slots[skeleton_.slot_names.named_by(json.at(version >= Version::v4_3 ? "slot" : "target"))];
    leader = slot.bone;
    constraint.rule = read_path(slot, json, version);
    settings = path_mixes(json, version);
    settings.insert(settings.begin(), {number(json, "position", 0, 0), number(json, "spacing", 0, 0)});
  }
  if (constraint.nodes.empty() || !skeleton_.bones[leader].active) return no_id;
  for (const Setting& setting : settings) {
    add_parameter(rig, {constraint.name, std::string(setting.name), setting.value});
  }
  return rig.constraints.emplace_back(std::move(constraint)).first_parameter;
}

void Constraints::mark_those_that_scale() {
  const std::vector<bool> nonzero = ever_nonzero(skeleton_.rig);
  for (Constraint& constraint : skeleton_.rig.constraints) {
    constraint.can_scale = can_scale(constraint, nonzero);
  }
}

std::vector<Setting> ik_settings(JsonValue json) {
  const auto flag = [&](std::string_view name, bool absent) {
    return Setting{name, json.boolean_or(name, absent) ? 1.0 : 0.0, stepped};
  };
  return {number(json, "mix", 1, 0), number(json, "softness", 0, 1), flag("bendPositive", true),
          flag("compress", false), flag("stretch", false)};
}

std::vector<Setting> transform_mixes(JsonValue key, Version version) {
  std::vector<Setting> mixes = path_mixes(key, version);
  if (version == Version::v3_8) {
    const double scale = key.number_or("scaleMix", 1);
    mixes.insert(
        mixes.end(),
        {{"mixScaleX", scale, 3}, {"mixScaleY", scale, 4}, {"mixShearY", key.number_or("shearMix", 1), 5}});
  } else {
    const Setting scale_x = number(key, "mixScaleX", 1, 3);
    mixes.insert(mixes.end(),
                 {scale_x, number(key, "mixScaleY", version >= Version::v4_3 ? 1 : scale_x.value, 4),
                  number(key, "mixShearY", 1, 5)});
  }
  return mixes;
}

std::vector<Setting> path_mixes(JsonValue json, Version version) {
  if (version == Version::v3_8) {
    const double move = json.number_or("translateMix", 1);
    return {{"mixRotate", json.number_or("rotateMix", 1), 0}, {"mixX", move, 1}, {"mixY", move, 2}};
  }
  const Setting x = number(json, "mixX", 1, 1);
  return {number(json, "mixRotate", 1, 0), x, number(json, "mixY", x.value, 2)};
}

}  // namespace riglint::spine
