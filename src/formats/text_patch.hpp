// Edits to a text file that someone has written, or keeps under version control. Each replaces a stretch of
// the file's own bytes, so all else stays as it was: comments, layout, line endings and the encoding.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace riglint {

/// Offsets are into `text()`, and lie between characters. New text is UTF-8; it is written in the file's
/// encoding, with the file's first line ending.
class TextPatch {
 public:
  explicit TextPatch(std::string bytes);

  /// The file as it came, as `decode_text` gives it.
  [[nodiscard]] std::string_view text() const { return text_; }
  /// The space that starts the line on which `offset` lies.
  [[nodiscard]] std::string_view indent_at(std::size_t offset) const;

  void replace(std::size_t first, std::size_t end, std::string text);
  /// Insertions at one offset keep their order, and come before a replacement that starts there.
  void insert(std::size_t offset, std::string text) { replace(offset, offset, std::move(text)); }
  void remove(std::size_t first, std::size_t end) { replace(first, end, ""); }

  [[nodiscard]] bool is_changed() const { return !splices_.empty(); }
  /// Fails as `unsupported` where edits overlap, or the encoding cannot hold one.
  [[nodiscard]] std::string bytes() const;

 private:
  struct Splice {
    std::size_t first = 0;
    std::size_t end = 0;
    std::string text;
  };

  [[nodiscard]] std::size_t stored_size(std::size_t first, std::size_t end) const;
  [[nodiscard]] std::string_view line_ending() const;

  std::string bytes_;
  TextForm form_;
  std::string text_;
  std::vector<Splice> splices_;
};

/// With `line_break` in place of each LF or CRLF.
std::string with_breaks_as(std::string_view line_break, std::string_view text);

}  // namespace riglint
