// A slot asks for an attachment by name. The worn skin answers first, and then the default skin.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "formats/source.hpp"
#include "formats/spine/fields.hpp"

namespace riglint::spine {

/// Where an attachment is in the file.
struct Address {
  std::uint32_t skin = 0;
  std::uint32_t slot = 0;
  std::string_view key;
  bool operator<(const Address& other) const {
    return std::tie(skin, slot, key) < std::tie(other.skin, other.slot, other.key);
  }
};

struct Attachment {
  enum class Type : std::uint8_t { region, mesh, linked_mesh, path, point, other };
  Address address;
  Type type;
  JsonValue json;

  [[nodiscard]] bool draws() const { return type <= Type::linked_mesh; }
};

/// A file's skins, and the one that is worn. Where one is named, the others are read only on demand.
class Skins {
 public:
  Skins(JsonValue skins, const Names& slots, const ReadOptions& options);

  [[nodiscard]] const std::string& worn_name() const { return skins_[worn_].name; }
  /// Those that would give the checks something of their own to look at.
  [[nodiscard]] std::vector<std::string> names_worth_linting() const;
  /// The worn skin's list of the bones, or the constraints of one kind, that it switches on.
  [[nodiscard]] std::vector<JsonValue> worn_list(std::string_view key) const;

  [[nodiscard]] std::optional<std::uint32_t> find_skin(std::string_view name) const;
  [[nodiscard]] const Attachment* find(const Address& address) const;
  /// What a slot shows for a key: from the worn skin, or else from the default one, or else from
  /// the one that completes it.
  [[nodiscard]] const Attachment* worn(std::uint32_t slot, std::string_view key) const;
  [[nodiscard]] std::vector<const Attachment*> all_worn() const;

 private:
  struct Skin {
    std::string name;
    std::optional<JsonValue> json;  // none for a default skin that the file leaves out
    mutable bool is_indexed = false;
  };

  /// Puts a skin's attachments in `attachments_`, unless they are there.
  void index_skin(std::uint32_t index) const;
  [[nodiscard]] std::uint32_t index_of(const std::string& name) const;
  [[nodiscard]] std::uint32_t fullest() const;
  [[nodiscard]] std::uint32_t completing_skin() const;
  [[nodiscard]] bool fills(std::uint32_t skin, std::uint32_t slot) const;

  static constexpr std::uint32_t default_skin = 0;
  std::vector<Skin> skins_{{"default"}};
  Names names_{"skin"};
  const Names& slots_;
  mutable std::map<Address, Attachment> attachments_;
  std::uint32_t worn_ = default_skin;
  std::uint32_t completing_ = no_id;  // fills the slots that the worn one leaves empty
};

}  // namespace riglint::spine
