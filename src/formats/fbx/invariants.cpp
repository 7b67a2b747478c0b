#include "formats/fbx/invariants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>
#include <utility>

#include "formats/fbx/binary.hpp"

namespace riglint::fbx {
namespace {

/// A rule, and the id of the object that breaks it.
using Breaches = std::set<std::pair<std::string_view, std::int64_t>>;

/// What the SDK compares, to tell a file from a damaged one: for text, the first line.
std::string signature_of(const Document& document) {
  const Container& file = document.container();
  const Record& root = document.root();
  if (!file.is_binary) return std::string(file.bytes.substr(0, file.bytes.find('\n')));
  const std::string_view footer(root.children.empty() ? file.bytes.data() : root.children.back().end,
                                file.bytes.data() + file.bytes.size());
  return fmt::format("{}{}{}{}", file.bytes.substr(0, file_header_bytes), root["FileId"].encoded_values,
                     root["CreationTime"].encoded_values, footer.substr(0, file.header_bytes() + 16));
}

class RuleChecker {
 public:
  explicit RuleChecker(const Document& document) : file_(document.container()), scene_(document) {
    for (const Record& type : scene_.root()["Definitions"].children) defined_.insert(type.text());
  }

  Breaches check() && {
    for (const Object& object : scene_.objects()) check_object(object);
    for (const Record& link : scene_.root()["Connections"].children) {
      id_ = link.integer(1).value_or(0);
      require(scene_.find(link.value(1)) != nullptr &&
                  (link.integer(2) == 0 || scene_.find(link.value(2)) != nullptr),
              "a link would lead to no object");
    }
    return std::move(breaches_);
  }

 private:
  void require(bool holds, std::string_view rule) {
    if (!holds) breaches_.emplace(rule, id_);
  }

  [[nodiscard]] bool has_type(const Record& record, char letter) const {
    return !file_.is_binary || record.encoded_values.starts_with(letter);
  }

  [[nodiscard]] bool is_closed(const Record& record) const {
    const std::string_view values = record.encoded_values;
    const char* content_end =
        record.children.empty() ? values.data() + values.size() : record.children.back().end;
    return !file_.is_binary || static_cast<std::size_t>(record.end - content_end) >= file_.header_bytes();
  }

  /// Its count, or 0 where it is missing.
  std::size_t check_array(const Record& record, char letter) {
    if (!record.exists()) return 0;
    const std::vector<double> numbers = record.numbers();
    require(has_type(record, letter), "an array would hold the wrong type of number");
    require(std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }),
            "an array would hold a number that is not finite");
    require(file_.is_binary || record.encoded_values.ends_with(fmt::format("*{}", numbers.size())),
            "an array would state the wrong count");
    return numbers.size();
  }

  void check_object(const Object& object) {
    const Record& record = *object.record;
    id_ = object.id();
    require(has_type(record, 'L'), "an id would not have 64 bits");
    require(id_ != 0 && scene_.find(record.value()) == &object, "two objects would share an id");
    require(record.text(1).find(file_.is_binary ? std::string_view("\0\1", 2) : "::") != std::string::npos,
            "a name would lack its class");
    require(defined_.empty() || defined_.contains(object.type),
            "a type of object would not be in Definitions");
    require(is_closed(record) || (record.children.empty() && object.type != "AnimationLayer"),
            "a list of records would not be closed");
    if (object.type == "Model") check_model(object);
    if (object.type == "AnimationCurveNode") check_curve_node(object);
    if (object.type == "AnimationCurve") check_curve(object);
    if (object.type == "Deformer" && object.subtype == "Cluster") check_cluster(object);
    if (object.type == "Pose") check_pose(record);
  }

  static std::ptrdiff_t count_owners(const Object& object, std::string_view type) {
    return std::ranges::count_if(object.outputs,
                                 [&](const Link& link) { return link.destination->type == type; });
  }

  void check_model(const Object& model) {
    require(count_owners(model, "Model") <= 1, "a node would have two parents");
    require(model.properties.own("InheritType") != nullptr, "a node would not say how it inherits");
    require(!model.is_joint() || !model.sources("NodeAttribute").empty(), "a joint would lack its attribute");
    require(model.subtype != "Mesh" || !model.sources("Geometry").empty(), "a mesh would lack its geometry");
  }

  void check_curve_node(const Object& node) {
    require(count_owners(node, "AnimationLayer") == 1, "keys would not be in one layer");
    const auto drives_transform = [](const Link& link) { return link.property.starts_with("Lcl "); };
    const auto declares = [&](std::string_view name) { return node.properties.own(name) != nullptr; };
    require(std::ranges::none_of(node.outputs, drives_transform) ||
                (declares("d|X") && declares("d|Y") && declares("d|Z")),
            "keys would not declare all three axes");
  }

  void check_curve(const Object& curve) {
    const Record& record = *curve.record;
    require(record["KeyVer"].exists(), "a curve would lack its version");
    const std::size_t count = check_array(record["KeyTime"], 'l');
    require(check_array(record["KeyValueFloat"], 'f') == count,
            "a curve would not have one value for each time");
    const std::vector<std::int64_t> ticks = record["KeyTime"].integers();
    require(std::ranges::adjacent_find(ticks, std::greater_equal{}) == ticks.end(),
            "keys would be out of order");
    const std::size_t runs = check_array(record["KeyAttrRefCount"], 'i');
    double covered = 0;
    for (const double run : record["KeyAttrRefCount"].numbers()) covered += run;
    require(check_array(record["KeyAttrFlags"], 'i') == runs &&
                check_array(record["KeyAttrDataFloat"], 'f') == 4 * runs &&
                covered == static_cast<double>(count),
            "a curve's attributes would not cover its keys");
  }

  void check_cluster(const Object& cluster) {
    const Record& record = *cluster.record;
    require(cluster.sources("Model").size() == 1, "a cluster would not have one joint");
    require(count_owners(cluster, "Deformer") > 0, "a cluster would be in no skin");
    require(check_array(record["Indexes"], 'i') == check_array(record["Weights"], 'd'),
            "a cluster would not have one weight for each vertex");
    require(check_array(record["Transform"], 'd') == 16 && check_array(record["TransformLink"], 'd') == 16,
            "a cluster would lack a matrix");
  }

  void check_pose(const Record& pose) {
    require(pose["NbPoseNodes"].integer() == std::ranges::count(pose.children, "PoseNode", &Record::name),
            "a pose would state the wrong count");
    for (const Record& entry : pose.children) check_array(entry["Matrix"], 'd');
  }

  const Container& file_;
  Scene scene_;
  std::set<std::string_view> defined_;
  std::int64_t id_ = 0;  // of what is being checked
  Breaches breaches_;
};

}  // namespace

std::optional<std::string> newly_broken_rule(const Document& before, const Document& after) {
  if (signature_of(before) != signature_of(after)) return "the file's signature would change";
  const Breaches now = RuleChecker(after).check();
  if (now.empty()) return std::nullopt;
  const Breaches already = RuleChecker(before).check();
  const auto fresh = std::ranges::find_if(now, [&](const auto& breach) { return !already.contains(breach); });
  return fresh == now.end() ? std::nullopt : std::optional(std::string(fresh->first));
}

}  // namespace riglint::fbx
