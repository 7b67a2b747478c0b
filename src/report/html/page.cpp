#include "report/html/page.hpp"

namespace riglint {

std::string filled_page(const Page& page, const Json& data) {
  std::string text(page.before_data);
  // With no "<" in it, the data can neither end its element nor open a comment.
  for (const char c : data.dump(-1, ' ', true, Json::error_handler_t::replace)) {
    c == '<' ? text += "\\u003c" : text += c;
  }
  return text += page.after_data;
}

}  // namespace riglint
