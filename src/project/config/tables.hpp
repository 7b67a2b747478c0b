// A large project has a table for each of thousands of rigs, and trying each on each would be quadratic. A
// path matches a pattern only if it has each of the pattern's plain names, so a table is filed under one.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace riglint {

/// What every repeated table has.
struct Entry {
  int line = 0;
  std::vector<std::string> files;  // globs, from the configuration's folder; empty for all

  [[nodiscard]] bool covers(std::string_view relative_path) const;
};

class EntryIndex {
 public:
  EntryIndex() = default;
  explicit EntryIndex(std::span<const Entry> entries);

  /// The positions of at least all that cover the path, in order.
  [[nodiscard]] std::vector<std::size_t> candidates(std::string_view relative_path) const;

 private:
  std::map<std::string, std::vector<std::size_t>, std::less<>> by_name_;  // under "" where they have none
};

/// The tables of one kind, in the file's order.
template <typename Table>
class Tables {
 public:
  Tables() = default;
  explicit Tables(std::vector<Table> tables)
      : tables_(std::move(tables)), index_(std::vector<Entry>(tables_.begin(), tables_.end())) {}

  [[nodiscard]] auto begin() const { return tables_.begin(); }
  [[nodiscard]] auto end() const { return tables_.end(); }
  [[nodiscard]] std::size_t size() const { return tables_.size(); }
  [[nodiscard]] const Table& operator[](std::size_t position) const { return tables_[position]; }

  [[nodiscard]] std::vector<const Table*> covering(std::string_view relative_path) const {
    std::vector<const Table*> found;
    for (const std::size_t i : index_.candidates(relative_path)) {
      if (tables_[i].covers(relative_path)) found.push_back(&tables_[i]);
    }
    return found;
  }

 private:
  std::vector<Table> tables_;
  EntryIndex index_;
};

}  // namespace riglint
