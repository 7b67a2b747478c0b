#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/capacity.hpp"

/// Both encodings of FBX hold a tree of records. Parsing only finds where each record's values lie, so the
/// normals, UVs and textures that fill most of a file are never decoded.
namespace riglint::fbx {

constexpr capacity::Limit most_records{20'000'000, "records"};

/// What the records of one file share.
struct Container {
  std::string_view bytes;
  bool is_binary = false;
  bool is_big_endian = false;
  std::int64_t version = 0;
  /// Bytes of arrays read so far. Counts each reading, since links can make one array be read many times.
  mutable double decoded_bytes = 0;

  /// Of each of the three numbers that start a binary record.
  [[nodiscard]] std::size_t word_bytes() const { return version >= 7500 ? 8 : 4; }
  /// Of those and the length of its name. As many zeros close a list of records.
  [[nodiscard]] std::size_t header_bytes() const { return 3 * word_bytes() + 1; }

  /// "byte 1234" or "line 56", for a pointer into `bytes`.
  [[nodiscard]] std::string place_of(const char* at) const;
};

struct Value {
  enum class Kind : std::uint8_t { integer, real, character, text, array };
  Kind kind = Kind::text;
  std::int64_t integer = 0;  // a number, held within range; a character's code; an array's count
  double real = 0;
  std::string_view text;  // or an array's stored bytes
  char element = 0;       // an array's type letter
  bool is_deflated = false;

  static Value of_integer(std::int64_t number, Kind kind = Kind::integer);
  static Value of_real(double number);
  [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
};

/// Reads a record's values one by one.
class ValueReader {
 public:
  ValueReader(const Container& container, std::string_view values) : container_(&container), rest_(values) {}
  std::optional<Value> next();

 private:
  const Container* container_;
  std::string_view rest_;
};

struct Record {
  const Container* container = nullptr;
  std::string_view name;
  std::string_view encoded_values;
  std::vector<Record> children;
  const char* end = nullptr;  // just past it, and its children

  /// The first child of that name, or else an empty record, so that look-ups can be chained.
  const Record& operator[](std::string_view child_name) const;
  [[nodiscard]] bool exists() const { return container != nullptr; }
  /// "byte 1234, Vertices" or "line 56, Vertices". Takes time in a text file, so is for errors only.
  [[nodiscard]] std::string place() const;

  [[nodiscard]] ValueReader values() const;
  [[nodiscard]] std::optional<Value> value(std::size_t index = 0) const;
  /// These give nothing, or an empty text, where the value is missing or of another kind.
  [[nodiscard]] std::string_view text(std::size_t index = 0) const;
  [[nodiscard]] std::optional<double> number(std::size_t index = 0) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::size_t index = 0) const;

  /// The record as an array of any number type, be it packed, deflated or a run of single values.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::int64_t> integers() const;
  /// Notes that `count` numbers are about to be read from it, and fails past capacity.
  void count_decoded(double count) const;
};

/// A file's records. They point into it and into its bytes.
class Document {
 public:
  explicit Document(std::string_view bytes);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const Record& root() const { return root_; }
  [[nodiscard]] const Container& container() const { return container_; }
  [[nodiscard]] std::int64_t version() const { return container_.version; }

 private:
  Container container_;
  Record root_;
};

}  // namespace riglint::fbx
