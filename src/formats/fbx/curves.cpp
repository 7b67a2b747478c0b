#include "formats/fbx/curves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "formats/fbx/tangents.hpp"

namespace riglint::fbx {
namespace {

struct Keys {
  std::vector<Key> list;
  bool is_damaged = false;
};

/// The words of the key attributes as bits, since some are floats and some are pairs of integers.
std::vector<std::uint32_t> attribute_words(const Record& record) {
  std::vector<std::uint32_t> words;
  if (!record.exists()) return words;
  const auto bits_of = [](double number) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp(number, -3e38, 3e38)));
  };
  if (record.container->is_binary || record.container->version < 7200) {
    for (const double number : record.numbers()) words.push_back(bits_of(number));
    return words;
  }
  // Later text files write each word's bits as an integer.
  ValueReader values = (record["a"].exists() ? record["a"] : record).values();
  while (const std::optional<Value> value = values.next()) {
    record.count_decoded(1);
    const bool is_bits = value->kind == Value::Kind::integer;
    words.push_back(is_bits ? static_cast<std::uint32_t>(value->integer) : bits_of(value->real));
  }
  return words;
}

/// A key with all but its time and value.
Key key_with_attributes(std::int64_t flags, std::span<const std::uint32_t, 4> words) {
  const auto has = [&](std::int64_t bit) { return (flags & bit) != 0; };
  const auto number = [&](std::size_t i) { return static_cast<double>(std::bit_cast<float>(words[i])); };
  Key key;
  if (has(flag::step)) {
    key.interpolation = has(flag::step_to_next) ? Interpolation::step_next : Interpolation::step;
  }
  if (has(flag::step) || !has(flag::cubic)) return key;
  key.interpolation = Interpolation::cubic;
  if (has(flag::start_weight)) key.start_weight = (words[2] & 0xFFFF) / 10000.0;
  if (has(flag::tcb)) {
    key.tangent = Key::Tangent::tcb;
    key.tension = number(0);
    key.continuity = number(1);
    key.bias = number(2);
    return key;
  }
  if (has(flag::end_weight)) key.end_weight = (words[2] >> 16) / 10000.0;
  key.tangent = has(flag::stored) ? Key::Tangent::stored : Key::Tangent::automatic;
  key.start_slope = number(0);
  key.end_slope = number(1);
  key.flat_beside_equal = has(flag::flat_beside_equal);
  key.time_independent = has(flag::time_independent);
  key.no_overshoot = has(flag::no_overshoot);
  return key;
}

Keys read_key_arrays(const Record& curve, double ticks_per_second) {
  const std::vector<double> ticks = curve["KeyTime"].numbers();
  const std::vector<double> values = curve["KeyValueFloat"].numbers();
  const std::vector<std::int64_t> runs = curve["KeyAttrRefCount"].integers();
  const std::vector<std::int64_t> flags = curve["KeyAttrFlags"].integers();
  std::vector<std::uint32_t> words = attribute_words(curve["KeyAttrDataFloat"]);
  words.resize(flags.size() * 4);

  const std::size_t count = std::min(ticks.size(), values.size());
  constexpr capacity::Limit keys_in_a_curve{10'000'000, "keys in a curve"};
  capacity::require(static_cast<double>(count), keys_in_a_curve, "an AnimationCurve");
  Keys keys{.is_damaged = ticks.size() != values.size()};
  keys.list.reserve(count);
  Key key;  // keys past the last run keep its attributes
  std::size_t run = 0;
  std::int64_t left_in_run = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (; left_in_run <= 0 && run < std::min(runs.size(), flags.size()); ++run) {
      key = key_with_attributes(flags[run], std::span(words).subspan(run * 4).first<4>());
      left_in_run = std::max<std::int64_t>(runs[run], 0);
    }
    --left_in_run;
    key.time_s = ticks[i] / ticks_per_second;
    key.value = values[i];
    keys.list.push_back(key);
  }
  return keys;
}

/// Reads the keys of version 6100: one flat list of numbers and letters.
class KeyList {
 public:
  explicit KeyList(const Record& record) : values_(record.values()), next_(values_.next()) {}

  Keys read(double ticks_per_second) {
    Keys keys;
    while (next_ && !is_lost_) {
      Key key{.time_s = number() / ticks_per_second, .value = number()};
      if (is_lost_) break;
      switch (letter()) {
        case 'L': break;
        case 'C': key.interpolation = letter() == 'n' ? Interpolation::step_next : Interpolation::step; break;
        case 'U': read_cubic(key); break;
        default: is_lost_ = true;
      }
      keys.list.push_back(key);
    }
    keys.is_damaged = is_lost_;
    return keys;
  }

 private:
  double number() {
    is_lost_ = is_lost_ || !next_ || !next_->is_number();
    return is_lost_ ? 0 : std::exchange(next_, values_.next())->real;
  }

  /// Zero where a number comes next: older lists leave some letters out.
  std::int64_t letter() {
    if (!next_ || next_->kind != Value::Kind::character) return 0;
    return std::exchange(next_, values_.next())->integer;
  }

  void read_cubic(Key& key) {
    key.interpolation = Interpolation::cubic;
    const std::int64_t kind = letter();
    if (kind == 's' || kind == 'b') {
      key.start_slope = number();
      key.end_slope = number();
    } else {
      // The numbers of the other kinds have no known meaning.
      key.tangent = Key::Tangent::automatic;
      key.time_independent = key.no_overshoot = true;
      const int unknown = kind == 'd' ? 1 : kind == 'p' || kind == 'q' ? 2 : kind == 't' ? 3 : 0;
      for (int i = 0; i < unknown; ++i) number();
    }
    for (std::int64_t weights = letter(); weights != 0; weights = letter()) {
      if (weights == 'a' || weights == 'r') key.start_weight = number();
      if (weights == 'a' || weights == 'l') key.end_weight = number();
    }
  }

  ValueReader values_;
  std::optional<Value> next_;
  bool is_lost_ = false;
};

/// Drops keys that are not finite, and puts the rest in order.
void mend(Keys& keys) {
  const auto is_bad = [](const Key& key) { return !(std::abs(key.time_s) + std::abs(key.value) < 1e100); };
  if (std::erase_if(keys.list, is_bad) > 0) keys.is_damaged = true;
  if (!std::ranges::is_sorted(keys.list, {}, &Key::time_s)) {
    std::ranges::stable_sort(keys.list, {}, &Key::time_s);
  }
}

Extrapolation read_extrapolation(const Record& record) {
  using Mode = Extrapolation::Mode;
  const std::string_view text = record["Type"].text();
  const std::int64_t copies =
      std::clamp<std::int64_t>(record["Repetition"].integer().value_or(-1), -1, 1 << 30);
  const auto with = [&](Mode mode) { return Extrapolation{mode, static_cast<int>(copies)}; };
  switch (record["Type"].integer().value_or(text.empty() ? 'C' : text[0])) {
    case 'K': return with(Mode::slope);
    case 'R': return with(Mode::repeat);
    case 'M': return with(Mode::mirror);
    case 'A': return with(Mode::accumulate);
    default: return {};
  }
}

bool is_constant(const Curve& curve) {
  const double first = curve.values[0];
  if (!std::ranges::all_of(curve.values, [&](double value) { return value == first; })) return false;
  for (std::size_t i = 0; i + 1 < curve.handles.size(); ++i) {
    if (curve.handles[i].out_value != first || curve.handles[i].in_value != first) return false;
  }
  return true;
}

}  // namespace

ReadCurve read_curve(const Record& record, double ticks_per_second) {
  // A list of keys is read anew for each link to it, and has about a number for every eight bytes.
  record.count_decoded(static_cast<double>(record["Key"].encoded_values.size()) / 8);
  Keys keys = record["Key"].exists() ? KeyList(record["Key"]).read(ticks_per_second)
                                     : read_key_arrays(record, ticks_per_second);
  mend(keys);
  if (keys.list.empty()) return {std::nullopt, keys.is_damaged};
  Curve curve = curve_through(keys.list);
  if (is_constant(curve)) return {constant_curve({curve.values[0]}), keys.is_damaged};
  curve.before = read_extrapolation(record["Pre-Extrapolation"]);
  curve.after = read_extrapolation(record["Post-Extrapolation"]);
  return {std::move(curve), keys.is_damaged};
}

}  // namespace riglint::fbx
