#pragma once

namespace riglint {

/// The calling thread's one `T`, for buffers that are worth keeping between calls.
template <typename T>
T& thread_scratch() {
#ifdef __MINGW32__
  // MinGW frees a thread's variables before it runs their destructors, so this one is never destroyed.
  thread_local T* const scratch = new T;
  return *scratch;
#else
  thread_local T scratch;
  return scratch;
#endif
}

}  // namespace riglint
