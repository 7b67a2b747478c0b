#include "support/normal_form.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#ifdef _WIN32
#include <boost/nowide/convert.hpp>

#include "support/text.hpp"
#include "support/windows_api.hpp"
#else
#include <utf8proc.h>
#endif

namespace riglint {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
#ifdef _WIN32
  if (valid_utf8(text) != text) return std::string(text);
  const std::wstring wide = boost::nowide::widen(text.data(), text.size());
  std::wstring out(4 * wide.size(), 0);  // NFC at most triples a text
  const int size = NormalizeString(NormalizationC, wide.data(), static_cast<int>(wide.size()), out.data(),
                                   static_cast<int>(out.size()));
  return size > 0 ? boost::nowide::narrow(out.data(), size) : std::string(text);
#else
  utf8proc_uint8_t* out = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &out,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(out, std::free);
  return size < 0 ? std::string(text) : std::string(out, out + size);
#endif
}

bool same_name(std::string_view a, std::string_view b) {
  return a == b || (!(is_ascii(a) && is_ascii(b)) && composed(a) == composed(b));
}

}  // namespace riglint
