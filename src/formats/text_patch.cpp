// A place in the text is found in the file by how many bytes the text before it takes in the file's encoding.
#include "formats/text_patch.hpp"

#include <algorithm>
#include <functional>

#include "support/error.hpp"

namespace riglint {

std::string with_breaks_as(std::string_view line_break, std::string_view text) {
  std::string out;
  for (std::size_t at = 0; (at = text.find('\n')) != std::string::npos; text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at > 0 && text[at - 1] == '\r' ? at - 1 : at)).append(line_break);
  }
  return out += text;
}

TextPatch::TextPatch(std::string bytes) : bytes_(std::move(bytes)), text_(decode_text(bytes_, &form_)) {}

std::string_view TextPatch::indent_at(std::size_t offset) const {
  const std::string_view line = text().substr(text().substr(0, offset).rfind('\n') + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

void TextPatch::replace(std::size_t first, std::size_t end, std::string text) {
  if (text != this->text().substr(first, end - first)) splices_.push_back({first, end, std::move(text)});
}

std::size_t TextPatch::stored_size(std::size_t first, std::size_t end) const {
  if (form_.encoding == Encoding::utf8) return end - first;
  return encode_text(text().substr(first, end - first), form_.encoding).size();
}

std::string_view TextPatch::line_ending() const {
  const std::size_t first = text_.find('\n');
  if (first == std::string::npos) return "\n";
  if (first > 0 && text_[first - 1] == '\r') return "\r\n";
  // Decoding made LF of a CR that stood alone.
  const std::string_view stored = std::string_view(bytes_).substr(form_.mark_bytes + stored_size(0, first));
  return stored.starts_with(encode_text("\r", form_.encoding)) ? "\r" : "\n";
}

std::string TextPatch::bytes() const {
  // Half of a UTF-16 pair takes the unit after it along, and every later place would be off.
  if (bytes_.size() - form_.mark_bytes - stored_size(0, text_.size()) >=
      encode_text(" ", form_.encoding).size()) {
    fail(ErrorCode::unsupported, "its text has a broken character; save it again");
  }
  std::vector<std::reference_wrapper<const Splice>> splices(splices_.begin(), splices_.end());
  std::ranges::stable_sort(splices, {},
                           [](const Splice& splice) { return std::pair(splice.first, splice.end); });
  const std::string_view line_break = line_ending();
  std::string out = bytes_.substr(0, form_.mark_bytes);
  std::size_t offset = 0;
  std::size_t byte = form_.mark_bytes;
  for (const Splice& splice : splices) {
    if (splice.first < offset) fail(ErrorCode::unsupported, "two of its edits are to the same text");
    const std::size_t kept = stored_size(offset, splice.first);
    out.append(bytes_, byte, kept)
        .append(encode_text(with_breaks_as(line_break, splice.text), form_.encoding));
    byte += kept + stored_size(splice.first, splice.end);
    offset = splice.end;
  }
  return out.append(bytes_, byte);
}

}  // namespace riglint
