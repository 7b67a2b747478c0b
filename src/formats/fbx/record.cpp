#include "formats/fbx/record.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "formats/fbx/ascii.hpp"
#include "formats/fbx/binary.hpp"
#include "support/merge_conflict.hpp"

namespace riglint::fbx {
namespace {

constexpr std::int64_t oldest_version = 6000;

void refuse_old_version(std::int64_t version) {
  if (version >= oldest_version) return;
  fail(ErrorCode::unsupported, "FBX version {} is older than riglint reads; export it as FBX 2011 or later",
       version);
}

template <typename Number>
std::vector<Number> read_array(const Record& record) {
  std::vector<Number> out;
  if (!record.exists()) return out;
  // From version 7000, text wraps an array in a child.
  const Record& holder = record["a"].exists() ? record["a"] : record;
  ValueReader reader = holder.values();
  while (const std::optional<Value> value = reader.next()) {
    if (value->kind == Value::Kind::array) {
      append_array(record, *value, out);
    } else if (value->kind == Value::Kind::text) {
      fail(ErrorCode::malformed, "{}: \"{}\" is not a number", record.container->place_of(value->text.data()),
           value->text.substr(0, 40));
    } else {
      record.count_decoded(1);
      out.push_back(std::is_integral_v<Number> ? static_cast<Number>(value->integer)
                                               : static_cast<Number>(value->real));
    }
  }
  return out;
}

}  // namespace

std::string Container::place_of(const char* at) const {
  if (is_binary) return fmt::format("byte {}", at - bytes.data());
  return fmt::format("line {}", 1 + std::count(bytes.data(), at, '\n'));
}

Value Value::of_integer(std::int64_t number, Kind kind) {
  return {.kind = kind, .integer = number, .real = static_cast<double>(number)};
}

Value Value::of_real(double number) {
  const double held = std::isnan(number) ? 0 : std::clamp(number, -9e18, 9e18);
  return {.kind = Kind::real, .integer = static_cast<std::int64_t>(held), .real = number};
}

std::optional<Value> ValueReader::next() {
  if (rest_.empty()) return std::nullopt;
  if (container_->is_binary) return take_binary_value(*container_, rest_);
  return take_ascii_value(*container_, rest_);
}

const Record& Record::operator[](std::string_view child_name) const {
  static const Record missing;
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? missing : *found;
}

std::string Record::place() const {
  return exists() ? fmt::format("{}, {}", container->place_of(name.data()), name) : "the file";
}

ValueReader Record::values() const {
  static const Container none;
  return {exists() ? *container : none, encoded_values};
}

std::optional<Value> Record::value(std::size_t index) const {
  ValueReader reader = values();
  std::optional<Value> found = reader.next();
  for (; found && index > 0; --index) found = reader.next();
  return found;
}

std::string_view Record::text(std::size_t index) const {
  const std::optional<Value> found = value(index);
  return found && found->kind == Value::Kind::text ? found->text : std::string_view{};
}

std::optional<double> Record::number(std::size_t index) const {
  const std::optional<Value> found = value(index);
  if (found && (found->is_number() || found->kind == Value::Kind::character)) return found->real;
  return std::nullopt;
}

std::optional<std::int64_t> Record::integer(std::size_t index) const {
  const std::optional<Value> found = value(index);
  if (found && (found->is_number() || found->kind == Value::Kind::character)) return found->integer;
  return std::nullopt;
}

std::vector<double> Record::numbers() const { return read_array<double>(*this); }
std::vector<std::int64_t> Record::integers() const { return read_array<std::int64_t>(*this); }

Document::Document(std::string_view bytes) : container_{.bytes = bytes} {
  if (starts_as_binary(bytes)) {
    read_binary_header(container_);
    refuse_old_version(container_.version);
    root_.children = parse_binary(container_);
  } else {
    refuse_merge_conflict(bytes);
    root_.children = parse_ascii(container_);
    container_.version = root_["FBXHeaderExtension"]["FBXVersion"].integer().value_or(7400);
    refuse_old_version(container_.version);
  }
}

void Record::count_decoded(double count) const {
  double& total = container->decoded_bytes;
  total += count * sizeof(double);
  if (total > static_cast<double>(capacity::inflated_bytes.most)) {
    capacity::require(total, capacity::inflated_bytes, place());
  }
  // Compression, and one array linked many times, each let a small file claim any amount of memory and time.
  constexpr double free_bytes = 64 << 20;
  constexpr double most_growth = 256;
  const std::size_t input_bytes = container->bytes.size();
  if (total > free_bytes + most_growth * static_cast<double>(input_bytes)) {
    fail(ErrorCode::too_large,
         "{}: {} bytes of input would decode to {:.0f} or more, which is past riglint's limit", place(),
         input_bytes, total);
  }
}

}  // namespace riglint::fbx
