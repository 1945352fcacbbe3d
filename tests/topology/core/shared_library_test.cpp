#include "topology/core/shared_library.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "topology/core/errors.hpp"

namespace cleave {
namespace {

TEST(SharedLibrary, AnAbsentOneIsNamedWithItsCure) {
  EXPECT_THAT([] { SharedLibrary("libcleave_absent.so.1", "", "gauss needs it", "Install it"); },
              testing::ThrowsMessage<RunError>(
                  testing::AllOf(testing::HasSubstr("gauss needs it, which cannot be loaded: libcleave_absent.so.1"),
                                 testing::HasSubstr("Install it."))));
}

}  // namespace
}  // namespace cleave
