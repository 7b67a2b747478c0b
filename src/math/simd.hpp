// The few loops over vertices and edges work on four numbers at once, in a way that needs no code for any one
// processor.
#pragma once

#include <cstdint>

/// Builds a function for AVX-512, for AVX2 and for any x86-64, and lets the loader pick. The choice needs
/// glibc's indirect functions, which run before a sanitizer is ready. All copies give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define RIGLINT_CPU_DISPATCH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define RIGLINT_CPU_DISPATCH
#endif

namespace riglint {

// The vector types of GCC and Clang, which compile for any processor.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

/// Bit i is set where lane i of a comparison is true.
inline unsigned lane_bits(Int4 mask) {
#ifdef __SSE__
  return static_cast<unsigned>(__builtin_ia32_movmskps(reinterpret_cast<Float4>(mask)));
#else
  return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

}  // namespace riglint
