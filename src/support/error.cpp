#include "support/error.hpp"

namespace riglint {

std::string_view error_code_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::unreadable: return "unreadable";
    case ErrorCode::not_a_rig: return "not-a-rig";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::lfs_pointer: return "lfs-pointer";
    case ErrorCode::malformed: return "malformed";
    case ErrorCode::too_large: return "too-large";
    case ErrorCode::config: return "config";
    case ErrorCode::usage: return "usage";
  }
  return "malformed";
}

}  // namespace riglint
