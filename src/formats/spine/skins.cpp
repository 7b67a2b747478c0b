#include "formats/spine/skins.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint::spine {
namespace {

Attachment::Type type_of(JsonValue attachment) {
  const std::size_t index = choice(
      attachment, "type", {"region", "mesh", "linkedmesh", "path", "point", "boundingbox", "clipping"});
  return std::min(static_cast<Attachment::Type>(index), Attachment::Type::other);
}

}  // namespace

Skins::Skins(JsonValue skins, const Names& slots, const ReadOptions& options) : slots_(slots) {
  for (const JsonValue skin : skins) {
    const JsonValue name = skin.at("name");
    const auto index = name.string() == "default" ? default_skin : static_cast<std::uint32_t>(skins_.size());
    names_.add(name, index);
    if (index != default_skin) skins_.push_back({std::string(name.string())});
    skins_[index].json = skin;
  }
  const std::optional<std::string>& named = options.variant ? options.variant : options.skin;
  for (std::uint32_t i = 0; i < skins_.size() && !named; ++i) index_skin(i);
  worn_ = named ? index_of(*named) : options.fullest_skin ? fullest() : default_skin;
  index_skin(default_skin);
  index_skin(worn_);
  if (options.variant) completing_ = completing_skin();
  if (completing_ != no_id) index_skin(completing_);
}

/// A skin of eyelids is never shown alone, and every fault would look large beside it. So one that fills
/// under half as many slots as the widest is worn over that.
std::uint32_t Skins::completing_skin() const {
  const auto slots_of = [](const Skin& skin) -> std::size_t {
    return skin.json ? skin.json->object_or_empty("attachments").size() : 0;
  };
  const auto widest = std::ranges::max_element(skins_.begin() + 1, skins_.end(), {}, slots_of);
  if (widest == skins_.end()) return no_id;
  const std::size_t shared = slots_of(skins_[default_skin]);
  const std::size_t own = worn_ == default_skin ? 0 : slots_of(skins_[worn_]);
  return 2 * (shared + own) < shared + slots_of(*widest) ? static_cast<std::uint32_t>(widest - skins_.begin())
                                                         : no_id;
}

bool Skins::fills(std::uint32_t skin, std::uint32_t slot) const {
  const auto first = attachments_.lower_bound({skin, slot, ""});
  return first != attachments_.end() && first->first.skin == skin && first->first.slot == slot;
}

void Skins::index_skin(std::uint32_t index) const {
  const Skin& skin = skins_[index];
  if (std::exchange(skin.is_indexed, true) || !skin.json) return;
  for (const JsonValue slot : skin.json->object_or_empty("attachments")) {
    const std::uint32_t slot_index = slots_.keyed_by(slot);
    for (const JsonValue attachment : slot) {
      const Address address{index, slot_index, attachment.key()};
      attachments_.insert_or_assign(address, Attachment{address, type_of(attachment), attachment});
    }
  }
}

std::uint32_t Skins::index_of(const std::string& name) const {
  std::vector<std::string> names;
  for (const Skin& skin : skins_) {
    if (skin.name == name) return static_cast<std::uint32_t>(names.size());
    names.push_back(skin.name);
  }
  const auto alike = std::ranges::find(names, composed(name), composed);
  if (alike != names.end()) return static_cast<std::uint32_t>(alike - names.begin());
  fail(ErrorCode::usage, "no skin named \"{}\" among {}{}", name, listed(names, 40),
       did_you_mean(name, names));
}

/// Every skin is worn over the default one, so what counts is how much it adds. Of equals, the one that
/// brings more art of its own wins, and then the first.
std::uint32_t Skins::fullest() const {
  struct Fullness {
    int added = 0;
    int own = 0;
    bool operator<(const Fullness& other) const {
      return std::tie(added, own) < std::tie(other.added, other.own);
    }
  };
  std::vector<Fullness> fullness(skins_.size());
  for (const auto& [address, attachment] : attachments_) {
    const Attachment* replaced = find({default_skin, address.slot, address.key});
    fullness[address.skin].own += attachment.draws() ? 1 : 0;
    fullness[address.skin].added +=
        (attachment.draws() ? 1 : 0) - (replaced != nullptr && replaced->draws() ? 1 : 0);
  }
  return static_cast<std::uint32_t>(std::max_element(fullness.begin(), fullness.end()) - fullness.begin());
}

std::vector<std::string> Skins::names_worth_linting() const {
  const auto has_art = [&](std::size_t index) {
    if (index == default_skin) {
      return std::ranges::any_of(attachments_, [](const auto& entry) {
        return entry.first.skin == default_skin && entry.second.draws();
      });
    }
    for (const JsonValue slot : skins_[index].json->object_or_empty("attachments")) {
      if (slot.size() > 0) return true;
    }
    return false;
  };
  constexpr std::array<std::string_view, 4> switches{"bones", "ik", "transform", "path"};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < skins_.size(); ++i) {
    const auto& json = skins_[i].json;
    const auto lists = [&](std::string_view key) { return json && json->array_or_empty(key).size() > 0; };
    if (has_art(i) || std::ranges::any_of(switches, lists)) names.push_back(skins_[i].name);
  }
  if (names.empty()) names.push_back(skins_[default_skin].name);
  return names;
}

std::vector<JsonValue> Skins::worn_list(std::string_view key) const {
  std::vector<JsonValue> names;
  for (const std::uint32_t skin : {worn_, completing_}) {
    if (skin == no_id || !skins_[skin].json) continue;
    for (const JsonValue name : skins_[skin].json->array_or_empty(key)) names.push_back(name);
  }
  return names;
}

std::optional<std::uint32_t> Skins::find_skin(std::string_view name) const { return names_.find(name); }

const Attachment* Skins::find(const Address& address) const {
  if (address.skin < skins_.size()) index_skin(address.skin);
  const auto found = attachments_.find(address);
  return found == attachments_.end() ? nullptr : &found->second;
}

const Attachment* Skins::worn(std::uint32_t slot, std::string_view key) const {
  if (const Attachment* own = find({worn_, slot, key})) return own;
  if (const Attachment* shared = find({default_skin, slot, key})) return shared;
  return completing_ == no_id || fills(worn_, slot) ? nullptr : find({completing_, slot, key});
}

std::vector<const Attachment*> Skins::all_worn() const {
  std::vector<const Attachment*> all;
  for (const auto& [address, attachment] : attachments_) {
    if (worn(address.slot, address.key) == &attachment) all.push_back(&attachment);
  }
  return all;
}

}  // namespace riglint::spine
