// What libFuzzer calls. RIGLINT_FUZZ_TARGET picks the target; rigs of every format share the default one.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "support/error.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("RIGLINT_FUZZ_TARGET");
  static const riglint::fuzz::Target target = riglint::fuzz::find_target(name != nullptr ? name : "rig");
  if (target == nullptr) std::abort();
  try {
    target({data, data + size});
  } catch (const riglint::InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  // Binary FBX has no text, and its offsets break when anything grows.
  const std::string bytes(data, data + size);
  if (seed % 2 == 0 || bytes.starts_with("Kaydara")) return LLVMFuzzerMutate(data, size, most);
  const std::string changed = riglint::fuzz::mutate_values(bytes, seed);
  if (changed.size() > most || changed == bytes) return LLVMFuzzerMutate(data, size, most);
  std::ranges::copy(changed, data);
  return changed.size();
}
// NOLINTEND(readability-identifier-naming)
