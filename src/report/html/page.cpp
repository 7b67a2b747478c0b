#include "report/html/page.hpp"

#include <algorithm>

namespace riglint {

std::string filled_page(const Page& page, const Json& data) {
  const std::string json = data.dump(-1, ' ', true, Json::error_handler_t::replace);
  std::string text(page.before_data);
  text.reserve(text.size() + json.size() + page.after_data.size());
  // With no "<" in it, the data can neither end its element nor open a comment.
  for (std::size_t from = 0; from < json.size();) {
    const std::size_t to = std::min(json.find('<', from), json.size());
    text.append(json, from, to - from).append(to < json.size() ? "\\u003c" : "");
    from = to + 1;
  }
  text += page.after_data;
  return text;
}

}  // namespace riglint
