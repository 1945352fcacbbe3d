#pragma once

#include <stdexcept>
#include <string>

namespace cleave {

/// Where a piece of input came from: a file and line, or a flag such as `--set`.
struct Location {
  std::string file;
  int line = 0;  // from 1; 0 if the whole file is meant
};

/// The user's input is wrong (exit status 2). Reads "file:line: key: cause. Cure."; empty parts are left out.
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, const std::string& key, const std::string& cause, const std::string& cure);
};

/// A run that began cannot go on (exit status 3): unstable, out of memory, out of disk. Reads "cause. Cure."
class RunError : public std::runtime_error {
 public:
  RunError(const std::string& cause, const std::string& cure);
};

/// What a user is told of std::bad_alloc. It is a constant, since no memory may be left to build it.
inline constexpr const char* kOutOfMemory = "out of memory. Use a coarser mesh, or a machine or job with more memory.";

[[noreturn]] void throw_broken_contract(const char* condition, const char* file, int line);

}  // namespace cleave

/// Guards against our own bugs, in every build. Bad input throws InputError instead.
#define CLEAVE_EXPECT(condition) \
  ((condition) ? static_cast<void>(0) : ::cleave::throw_broken_contract(#condition, __FILE__, __LINE__))
