#include "formats/unity/hierarchy.hpp"

#include <algorithm>
#include <set>

#include "formats/unity/nesting.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

/// A prefab of more objects than this is a level, and is cut down to its figures as a scene is.
constexpr double most_objects_kept_whole = 500;

Changes changes_by(const ObjectText& instance) {
  const YamlTree tree = instance.parse();
  const Yaml all = tree.fields()["m_Modification"];
  Changes changes;
  for (const Yaml& item : all["m_Modifications"].items()) {
    const std::string& property = item["propertyPath"].text();
    if (!property.starts_with("m_")) continue;  // a script's
    changes.modified[item["target"]["fileID"].integer()].push_back(
        {property, item["value"].text(), reference_of(item["objectReference"]), item["value"].line()});
  }
  for (const std::string_view list : {"m_RemovedComponents", "m_RemovedGameObjects"}) {
    for (const Yaml& item : all[list].items()) changes.removed.insert(item["fileID"].integer());
  }
  changes.modified.erase(0);
  changes.removed.erase(0);
  return changes;
}

bool is_removed(const Object& object) {
  return std::ranges::any_of(aliases_of(object), [](const Alias& alias) {
    return alias.first->changes != nullptr && alias.first->changes->removed.contains(alias.second);
  });
}

/// Whatever any file hangs on an object.
std::vector<Object> attached_to(const Object& object) {
  std::vector<Object> attached;
  for (const auto& [copy, id] : aliases_of(object)) {
    if (id == 0) continue;
    for (const ObjectText* text : copy->asset->attached_to(id)) attached.push_back({copy, text});
  }
  return attached;
}

/// The instances of a file to which it adds a player, or a child that may hold one.
std::unordered_set<FileId> instances_that_gain(const Asset& asset) {
  std::unordered_set<FileId> instances;
  for (const ObjectText& object : asset.objects()) {
    const auto brings_player = [](const ObjectText* added) {
      return is_player(added->class_id) || is_transform(added->class_id) ||
             added->class_id == class_id::prefab_instance;
    };
    if (object.is_stripped && std::ranges::any_of(asset.attached_to(object.id), brings_player)) {
      instances.insert(peek_reference(object, "m_PrefabInstance", "m_PrefabInternal").id);
    }
  }
  return instances;
}

/// Calls `read`, and names the file in its errors, unless that is the prefab or scene itself.
template <typename Read>
auto within(Project& project, const Copy& copy, Read read) try {
  return read();
} catch (const InputError& error) {
  if (copy.outer == nullptr) throw;
  fail(error.code(), "\"{}\": {}", project.name_of(*copy.path), error.what());
}

}  // namespace

const Object* GameObject::component(int id) const {
  const auto found =
      std::ranges::find(components, id, [](const Object& each) { return each.text->class_id; });
  return found == components.end() ? nullptr : &*found;
}

Fields Hierarchy::fields(const Object& object) {
  const auto parse = [&] {
    return within(project_, *object.copy,
                  [&] { return std::make_shared<const YamlTree>(object.text->parse()); });
  };
  // A scene's own objects are many, and each is met once.
  if (object.copy->outer == nullptr) return {object, parse()};
  std::shared_ptr<const YamlTree>& tree = trees_[object.text];
  if (!tree) tree = parse();
  return {object, tree};
}

class Hierarchy::Builder {
 public:
  Builder(Hierarchy& hierarchy, Models& models, Asset& own)
      : hierarchy_(hierarchy), project_(hierarchy.project_), models_(models), nesting_(project_, own) {
    const Nesting::Total& total = nesting_.of(project_.own_path());
    is_whole_ = is_prefab_file(project_.own_path()) && total.objects <= most_objects_kept_whole;
    if (!total.has_players && !keeps_still_figures()) return;
    own.link();
    const Copy& top = hierarchy.copies_.emplace_back(Copy{.asset = &own, .path = &project_.own_path()});
    require_room_for_figures(top);
    for (const ObjectText* root : own.attached_to(0)) waiting_.push_back({.object = {&top, root}});
    for (; !waiting_.empty(); waiting_.pop_front()) visit(waiting_.front());
    note_strays(top);
    keep_figures();
  }

 private:
  /// A transform or an instance.
  struct Visit {
    Object object;
    NodeId parent = no_id;
    const Copy* root_of = nullptr;
    bool may_be_in_figure = false;
  };

  [[nodiscard]] bool keeps_still_figures() const { return is_whole_ && project_.options().has_still_figures; }

  [[nodiscard]] const Path* source_file(const Object& instance) const {
    const auto& sources = nesting_.of(*instance.copy->path).sources;
    const auto found = sources.find(source_of(*instance.text).guid);
    return found == sources.end() ? nullptr : found->second;
  }

  void require_room_for_figures(const Copy& top) const {
    double objects = 0;
    for (const ObjectText& object : top.asset->objects()) {
      const Path* source = source_of(object) ? source_file({&top, &object}) : nullptr;
      if (source != nullptr && nesting_.of(*source).has_players) objects += nesting_.of(*source).objects;
    }
    capacity::require(objects, capacity::nodes, "its animated prefabs");
  }

  void visit(const Visit& next) {
    capacity::require(static_cast<double>(found_.size() + waiting_.size()), capacity::nodes, "its prefabs");
    reached_.insert(next.object.text);
    if (next.object.text->class_id == class_id::prefab_instance) {
      open(next);
    } else if (is_transform(next.object.text->class_id)) {
      add(next);
    }
  }

  void open(const Visit& next) {
    const auto [outer, instance] = next.object;
    const Path* path = source_file(next.object);
    // The ids of two instances' objects can collide, and so make one its own descendant.
    if (path == nullptr || !opened_.emplace(outer, instance).second) return;
    const auto [gaining, is_new] = gaining_.try_emplace(outer->asset);
    if (is_new) gaining->second = instances_that_gain(*outer->asset);
    const bool gains =
        outer->may_gain_players || gaining->second.contains(instance->id) || assigns_clips(*instance);
    if (!is_whole_ && !next.may_be_in_figure && !gains && !nesting_.of(*path).has_players) return;
    const Asset* asset = load(*path, source_of(*instance).guid);
    if (asset == nullptr) return;
    if (!hierarchy_.changes_.contains(instance)) {
      hierarchy_.changes_[instance] = within(project_, *outer, [&] { return changes_by(*next.object.text); });
    }
    capacity::require(static_cast<double>(hierarchy_.copies_.size()), capacity::nodes, "its prefabs");
    const Copy& copy = hierarchy_.copies_.emplace_back(
        Copy{asset, path, !is_prefab_file(*path), outer, instance, &hierarchy_.changes_[instance], gains});
    for (const ObjectText* root : asset->attached_to(0)) {
      waiting_.push_back({{&copy, root},
                          next.parent,
                          next.root_of != nullptr ? next.root_of : &copy,
                          next.may_be_in_figure});
    }
  }

  const Asset* load(const Path& path, const std::string& guid) {
    const auto [entry, is_new] = hierarchy_.assets_.try_emplace(&path);
    std::unique_ptr<Asset>& asset = entry->second;
    if (!is_new) return asset.get();
    if (is_prefab_file(path)) {
      asset = std::make_unique<Asset>(read_text(project_.files(), path));
    } else if (const Model* model = models_.find(guid, "a model")) {
      asset = std::make_unique<Asset>(model->as_prefab(guid));
    }
    if (asset) asset->link();
    return asset.get();
  }

  void add(const Visit& next) {
    const Copy* copy = next.object.copy;
    const Object self{copy, copy->asset->find(peek_reference(*next.object.text, "m_GameObject").id)};
    if (self.text == nullptr || self.text->class_id != class_id::game_object) {
      return project_.notice(
          fmt::format("the Transform at line {} of \"{}\" is left out: it has no GameObject",
                      next.object.text->line, project_.name_of(*copy->path)));
    }
    if (is_removed(self)) return;
    GameObject object{.self = self, .transform = next.object, .parent = next.parent, .root_of = next.root_of};
    bool starts_figure = false;
    for (const Object& component : attached_to(self)) {
      if (is_removed(component)) continue;
      const int id = component.text->class_id;
      object.components.push_back(component);
      object.is_player |=
          is_player(id) && next.object.text->class_id == class_id::transform && has_clips(component);
      starts_figure |= is_body(id) || object.is_player;
    }
    for (const Object& child : attached_to(next.object)) {
      waiting_.push_back(
          {child, static_cast<NodeId>(found_.size()), nullptr, next.may_be_in_figure || starts_figure});
    }
    found_.push_back(std::move(object));
  }

  bool has_clips(const Object& player) {
    const Fields fields = hierarchy_.fields(player);
    return fields.reference("m_Controller") || fields.reference("m_Animation") ||
           !fields.items("m_Animations").empty();
  }

  /// A bad merge can leave an object with a father that is gone, or that is its own descendant.
  void note_strays(const Copy& top) {
    for (const ObjectText& object : top.asset->objects()) {
      if (!is_transform(object.class_id) || object.is_stripped || reached_.contains(&object)) continue;
      const ObjectText* father = top.asset->find(peek_reference(object, "m_Father").id);
      std::unordered_set<const ObjectText*> above{&object};
      while (father != nullptr && !father->is_stripped && !reached_.contains(father) &&
             above.insert(father).second) {
        father = top.asset->find(peek_reference(*father, "m_Father").id);
      }
      if (father == nullptr || above.contains(father)) {
        project_.notice(
            fmt::format("the object at line {} is left out, with all below it: its parents lead to no root",
                        object.line));
      }
      reached_.merge(above);
    }
  }

  /// By object: whether it is in a figure, which starts at the nearest body at or above a player.
  [[nodiscard]] std::vector<bool> objects_in_figures() const {
    std::vector<NodeId> bodies(found_.size(), no_id);
    std::vector<bool> in_figure(found_.size());
    for (NodeId id = 0; id < found_.size(); ++id) {
      const GameObject& object = found_[id];
      if (std::ranges::any_of(object.components,
                              [](const Object& each) { return is_body(each.text->class_id); })) {
        bodies[id] = id;
      } else if (object.parent != no_id) {
        bodies[id] = bodies[object.parent];
      }
      if (object.is_player) in_figure[bodies[id] != no_id ? bodies[id] : id] = true;
    }
    for (NodeId id = 0; id < found_.size(); ++id) {
      if (found_[id].parent != no_id && in_figure[found_[id].parent]) in_figure[id] = true;
    }
    return in_figure;
  }

  void keep_figures() {
    if (std::ranges::none_of(found_, &GameObject::is_player) && !keeps_still_figures()) return;
    const std::vector<bool> shown = is_whole_ ? std::vector(found_.size(), true) : objects_in_figures();
    std::map<NodeId, std::vector<NodeId>> children;
    for (auto id = static_cast<NodeId>(found_.size()); id-- > 0;) {
      if (shown[id] || children.contains(id)) children[found_[id].parent].push_back(id);
    }
    // Each list of children runs backwards, and so comes off the stack in order.
    std::vector<NodeId> stack = children[no_id];
    std::vector<NodeId> new_ids(found_.size());
    while (!stack.empty()) {
      const NodeId id = stack.back();
      stack.pop_back();
      GameObject& object = found_[id];
      if (const auto below = children.find(id); below != children.end()) {
        sort_backwards(object, below->second);
        stack.insert(stack.end(), below->second.begin(), below->second.end());
      }
      object.is_shown = shown[id];
      if (object.parent != no_id) object.parent = new_ids[object.parent];
      new_ids[id] = static_cast<NodeId>(hierarchy_.objects_.size());
      hierarchy_.objects_.push_back(std::move(object));
    }
  }

  /// By `m_Children`, which leaves out those that an outer file adds: they come last.
  void sort_backwards(const GameObject& parent, std::vector<NodeId>& children) {
    if (children.size() < 2) return;
    const Fields fields = hierarchy_.fields(parent.transform);
    std::unordered_map<FileId, std::size_t> places;
    for (const Yaml& child : fields.stored("m_Children").items()) {
      places.emplace(child["fileID"].integer(), places.size());
    }
    std::vector<std::pair<std::size_t, NodeId>> placed;
    for (const NodeId child : children) {
      placed.emplace_back(places.size(), child);
      for (const auto& [copy, id] : aliases_of(found_[child].transform)) {
        if (copy == parent.transform.copy && places.contains(id)) placed.back().first = places[id];
      }
    }
    std::ranges::sort(placed, std::greater());
    std::ranges::transform(placed, children.begin(), [](const auto& each) { return each.second; });
  }

  Hierarchy& hierarchy_;
  Project& project_;
  Models& models_;
  Nesting nesting_;
  bool is_whole_ = false;
  std::deque<Visit> waiting_;
  std::vector<GameObject> found_;  // parents first
  std::unordered_set<const ObjectText*> reached_;
  std::set<std::pair<const Copy*, const ObjectText*>> opened_;
  std::map<const Asset*, std::unordered_set<FileId>> gaining_;
};

Hierarchy::Hierarchy(Project& project, Models& models, Asset& own) : project_(project) {
  const Builder builder(*this, models, own);
}

}  // namespace riglint::unity
