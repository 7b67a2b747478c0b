#include "formats/unity/controller.hpp"

#include <algorithm>
#include <map>

#include "formats/unity/asset.hpp"
#include "support/capacity.hpp"

namespace riglint::unity {
namespace {

/// An object of a controller's file, as a step on the way to clips.
struct Step {
  int class_id = 0;
  std::vector<Reference> next;  // layers, states and machines, motions, or the controller that is overridden
  Reference default_state;
  bool exits = false;
  bool writes_defaults = true;
  std::map<Reference, Reference> overrides;
};

using Steps = std::map<FileId, Step>;

Steps read_steps(std::string text, const std::string& guid) {
  Asset asset(std::move(text));
  asset.link();
  const auto leaves_by_itself = [&](const Yaml& reference, FileId state) {
    const ObjectText* transition = asset.find(reference["fileID"].integer());
    if (transition == nullptr) return false;
    const YamlTree tree = transition->parse();
    const Yaml fields = tree.fields();
    return fields["m_HasExitTime"].flag() && !fields["m_Conditions"].item(0) && !fields["m_Mute"].flag() &&
           fields["m_DstState"]["fileID"].integer() != state;
  };
  Steps steps;
  for (const ObjectText& object : asset.objects()) {
    constexpr std::array read{class_id::controller, class_id::override_controller, class_id::state_machine,
                              class_id::state, class_id::blend_tree};
    if (std::ranges::count(read, object.class_id) == 0) continue;
    const YamlTree tree = object.parse();
    const Yaml fields = tree.fields();
    Step& step = steps[object.id] = {.class_id = object.class_id};
    const auto follow = [&](const Yaml& list, std::string_view key) {
      for (const Yaml& item : list.items()) step.next.push_back(reference_of(item[key], guid));
    };
    if (fields["m_States"]) fail(ErrorCode::unsupported, "it is from Unity 4; save it with a later Unity");
    follow(fields["m_AnimatorLayers"], "m_StateMachine");
    // A synced layer has the states of another, with motions of its own.
    for (const Yaml& layer : fields["m_AnimatorLayers"].items()) follow(layer["m_Motions"], "m_Motion");
    follow(fields["m_ChildStates"], "m_State");
    follow(fields["m_ChildStateMachines"], "m_StateMachine");
    follow(fields["m_Childs"], "m_Motion");
    step.next.push_back(reference_of(fields.either("m_Motion", "m_Controller"), guid));
    step.default_state = reference_of(fields["m_DefaultState"], guid);
    step.writes_defaults = fields["m_WriteDefaultValues"].flag(true);
    for (const Yaml& each : fields["m_Transitions"].items()) step.exits |= leaves_by_itself(each, object.id);
    for (const Yaml& pair : fields["m_Clips"].items()) {
      if (Reference clip = reference_of(pair["m_OverrideClip"], guid)) {
        step.overrides[reference_of(pair["m_OriginalClip"], guid)] = std::move(clip);
      }
    }
  }
  return steps;
}

class ControllerWalk {
 public:
  explicit ControllerWalk(Project& project) : project_(project) {}

  std::vector<ClipUse> from(const Reference& controller) {
    const Step* step = step_at(controller, "an Animator's controller");
    // Overrides of an override name the clips of the controller at the bottom, and the outermost wins.
    std::map<Reference, Reference> overrides;
    while (step != nullptr && step->class_id == class_id::override_controller &&
           seen_.emplace(step, 0).second) {
      overrides.insert(step->overrides.begin(), step->overrides.end());
      step = step_at(step->next.back(), "the controller under an override");
    }
    if (step == nullptr || step->class_id != class_id::controller) return {};
    if (const Step* base_layer = step_at(step->next.front(), "a layer")) {
      default_state_ = base_layer->default_state;
    }
    for (const Reference& layer : step->next) visit(layer, {.always_exits = false}, 0);
    std::vector<ClipUse> uses;
    for (ClipUse use : uses_) {
      if (const auto found = overrides.find(use.clip); found != overrides.end()) use.clip = found->second;
      add_use(uses, use);
    }
    return uses;
  }

 private:
  /// Null for a clip, and for what cannot be read.
  const Step* step_at(const Reference& reference, std::string_view what) {
    const Path* path = reference ? project_.find(reference.guid, what) : nullptr;
    if (path == nullptr) return nullptr;
    const std::string extension = extension_of(*path);
    if (extension != ".controller" && extension != ".overridecontroller" && extension != ".asset") {
      return nullptr;
    }
    const Steps*& steps = files_[path];
    if (steps == nullptr) {
      static const Steps none;
      steps = &none;
      project_.attempt(*path, "its clips are not checked", [&] {
        steps = &project_.shared<Steps>(
            *path, [&] { return read_steps(read_text(project_.files(), *path), reference.guid); });
      });
    }
    const auto found = steps->find(reference.id);
    return found == steps->end() ? nullptr : &found->second;
  }

  void visit(const Reference& reference, ClipUse use, int depth) {
    if (!reference) return;
    const Step* step = step_at(reference, "a clip");
    if (step == nullptr) {
      use.clip = reference;
      // Of a blend tree's clips, the first stands for the default.
      use.is_default = use.is_default && std::ranges::none_of(uses_, &ClipUse::is_default);
      uses_.push_back(std::move(use));
      return;
    }
    if (step->class_id == class_id::state) {
      use = {.is_default = reference == default_state_,
             .always_exits = step->exits,
             .writes_defaults = step->writes_defaults};
    }
    if (!seen_.emplace(step, 1 + use.is_default + 2 * use.always_exits + 4 * use.writes_defaults).second) {
      return;
    }
    capacity::require(depth, capacity::nesting, "a controller");
    for (const Reference& next : step->next) visit(next, use, depth + 1);
  }

  Project& project_;
  std::map<const Path*, const Steps*> files_;
  std::set<std::pair<const Step*, int>>
      seen_;  // a tree that states share is walked once for each kind of use
  Reference default_state_;
  std::vector<ClipUse> uses_;
};

}  // namespace

void add_use(std::vector<ClipUse>& uses, const ClipUse& use) {
  const auto earlier = std::ranges::find(uses, use.clip, &ClipUse::clip);
  if (earlier == uses.end()) return uses.push_back(use);
  earlier->is_default |= use.is_default;
  earlier->always_exits &= use.always_exits;
  earlier->writes_defaults &= use.writes_defaults;
}

std::vector<ClipUse> clips_of_controller(Project& project, const Reference& controller) {
  return ControllerWalk(project).from(controller);
}

}  // namespace riglint::unity
