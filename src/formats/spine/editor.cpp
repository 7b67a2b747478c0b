// It edits the translate, rotate and scale keys of bones, as the export's own version writes them.
#include <algorithm>
#include <map>

#include "formats/editor.hpp"
#include "formats/spine/edit_timeline.hpp"
#include "formats/spine/timeline.hpp"

namespace riglint {
namespace spine {
namespace {

class ExportEditor {
 public:
  ExportEditor(const Source& source, const Rig& rig)
      : patch_(source.file.read()), rig_(rig), version_(read_version(patch_.root().at("skeleton"))) {}

  std::string apply(std::span<const Edit> edits) {
    for (const auto& [keyed, wanted] : wanted_keys(rig_, edits)) set_keys(keyed, wanted);
    for (const Edit& edit : edits) {
      if (const auto* change = std::get_if<RemoveTrack>(&edit.change)) remove_keys(*change);
    }
    for (const auto& [clip, bones] : new_timelines_) add_timelines(clip, bones);
    return patch_.bytes();
  }

 private:
  using NewTimelines = std::map<NodeId, std::vector<std::string>>;

  [[nodiscard]] JsonValue animation(std::size_t clip) const { return patch_.root().at("animations")[clip]; }

  /// A bone's timelines for one property that have keys, each with the components that it keys.
  [[nodiscard]] std::vector<std::pair<JsonValue, Components>> timelines_of(std::size_t clip, NodeId bone,
                                                                           Property property) const {
    const JsonValue all = animation(clip).object_or_empty("bones").object_or_empty(rig_.nodes[bone].name);
    std::vector<std::pair<JsonValue, Components>> found;
    for (const Components components : property == Property::euler_deg
                                           ? std::vector<Components>{{2, 1}}
                                           : std::vector<Components>{{0, 2}, {0, 1}, {1, 1}}) {
      const auto keys = all.find(timeline_name(property, components));
      if (keys && keys->size() > 0) found.emplace_back(*keys, components);
    }
    return found;
  }

  static std::string timeline_name(Property property, Components components) {
    if (property == Property::euler_deg) return "rotate";
    return fmt::format("{}{}", property == Property::scale ? "scale" : "translate",
                       components.width == 2   ? ""
                       : components.first == 0 ? "x"
                                               : "y");
  }

  void set_keys(const KeyedProperty& keyed, const WantedKeys& wanted) {
    const auto [clip, bone, property] = keyed;
    Components unkeyed = property == Property::euler_deg ? Components{2, 1} : Components{0, 2};
    for (const auto& [keys, components] : timelines_of(clip, bone, property)) {
      if (wanted.changes(components)) edit_timeline(patch_, keys, {version_, property, components}, wanted);
      unkeyed = {1 - components.first, std::max(0, unkeyed.width - components.width)};
    }
    if (unkeyed.width == 0 || !wanted.changes(unkeyed)) return;
    const std::string name = timeline_name(property, unkeyed);
    const std::string keys = new_timeline_text(patch_, {version_, property, unkeyed}, wanted);
    const JsonValue written = animation(clip).object_or_empty("bones").object_or_empty(rig_.nodes[bone].name);
    if (const auto empty = written.find(name)) return patch_.replace(*empty, keys);
    new_timelines_[clip][bone].push_back(patch_.member(name, keys));
  }

  void add_timelines(std::size_t clip, const NewTimelines& bones) {
    const std::optional<JsonValue> all = animation(clip).find("bones");
    std::vector<std::string> new_bones;
    for (const auto& [bone, timelines] : bones) {
      const std::string& name = rig_.nodes[bone].name;
      if (const auto written = all ? all->find(name) : std::nullopt) {
        for (const std::string& timeline : timelines) patch_.append(*written, timeline);
      } else {
        new_bones.push_back(patch_.member(name, patch_.object(timelines)));
      }
    }
    if (!all) return patch_.append(animation(clip), patch_.member("bones", patch_.object(new_bones)));
    for (const std::string& bone : new_bones) patch_.append(*all, bone);
  }

  /// A key with no values is the setup pose. One stays, so that the animation still resets the bone when it
  /// follows another; and a second where it is what gives the animation its length.
  void remove_keys(const RemoveTrack& change) {
    if (change.property != Property::scale && change.property != Property::translation) {
      fail(ErrorCode::unsupported, "in a Spine export, only translate and scale keys are rewritten");
    }
    for (const auto& [keys, components] : timelines_of(change.clip, change.target, change.property)) {
      std::vector<std::string> left{"{}"};
      const auto time = keys[keys.size() - 1].find("time");
      if (time && time->number() > 0 && duration_s(keys) == duration_s(animation(change.clip))) {
        left.push_back(patch_.object(std::vector{patch_.member("time", patch_.text_of(*time))}));
      }
      patch_.replace(keys, patch_.array(left));
    }
  }

  JsonPatch patch_;
  const Rig& rig_;
  Version version_;
  std::map<std::size_t, NewTimelines> new_timelines_;
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  return std::vector<EditedFile>{{source.path, ExportEditor(source, rig).apply(edits)}};
} catch (const InputError& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  return EditRefusal{EditRefusal::Kind::format, error.what()};
}

}  // namespace
}  // namespace spine

extern const Editor spine_editor{{Edit::Kind::set_track, Edit::Kind::remove_track}, spine::apply_edits};

}  // namespace riglint
