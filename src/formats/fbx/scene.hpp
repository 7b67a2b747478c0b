// An FBX file is a flat list of objects and a list of connections between them. This joins the two, so that
// readers can walk a graph.
#pragma once

#include <map>
#include <unordered_map>

#include "formats/fbx/record.hpp"
#include "math/affine.hpp"

namespace riglint::fbx {

/// An object's named values. What it leaves out comes from the template for its type.
class Properties {
 public:
  Properties() = default;
  explicit Properties(const Record& owner, const Properties* defaults = nullptr);

  /// The object's own record of it, and not its template's. Null where it has none.
  [[nodiscard]] const Record* own(std::string_view name) const;
  [[nodiscard]] std::optional<Value> value(std::string_view name, std::size_t component = 0) const;
  [[nodiscard]] std::optional<double> number(std::string_view name, std::size_t component = 0) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  [[nodiscard]] Vec3 vector(std::string_view name, double fallback) const;
  [[nodiscard]] std::string_view text(std::string_view name) const;

 private:
  std::vector<std::pair<std::string_view, const Record*>> by_name_;  // sorted
  const Properties* defaults_ = nullptr;
};

struct Object;

struct Link {
  const Object* source = nullptr;
  std::string_view property;  // of the destination; empty for a link to the object as a whole
  const Object* destination = nullptr;
  const Record* record = nullptr;
};

struct Object {
  const Record* record = nullptr;
  std::string name;  // for display: names repeat
  std::string_view type;
  std::string_view subtype;
  Properties properties;
  std::vector<Link> inputs;   // the links that end here, in the file's order
  std::vector<Link> outputs;  // those that start here

  /// From version 7000.
  [[nodiscard]] std::int64_t id() const { return record->integer().value_or(0); }
  [[nodiscard]] bool is_joint() const { return subtype.starts_with("Limb"); }
  /// What is linked to this object as a whole. An empty subtype stands for any.
  [[nodiscard]] std::vector<const Object*> sources(std::string_view of_type,
                                                   std::string_view of_subtype = {}) const;
};

/// The objects of a file, and the links between them.
class Scene {
 public:
  explicit Scene(const Document& document);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] const Record& root() const { return document_.root(); }
  [[nodiscard]] std::int64_t version() const { return document_.version(); }
  [[nodiscard]] double ticks_per_second() const;
  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
  /// By its id: a number, or before version 7000 its whole name. Null where there is none.
  [[nodiscard]] const Object* find(const std::optional<Value>& id) const;
  [[nodiscard]] const Properties& settings() const { return settings_; }

 private:
  void read_objects();
  void read_links();
  [[nodiscard]] std::optional<std::size_t> index_of(const std::optional<Value>& id) const;

  const Document& document_;
  std::map<std::string_view, Properties> templates_;
  std::vector<Object> objects_;
  std::unordered_map<std::int64_t, std::size_t> by_number_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  Properties settings_;
};

/// Of a model; null at the top.
const Object* parent_of(const Object& model);

/// Of a link from a curve to its curve node: 0 to 2.
std::size_t component_driven_by(const Link& link);

/// One of a record's strings, with the escapes of a text file undone.
std::string plain_text(const Record& record, std::string_view text);

}  // namespace riglint::fbx
