#include "meshes/child/child_process.hpp"

#include <csignal>
#include <future>

#include "meshes/child/child_main.hpp"
#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

const std::string kSquareGeo = "SetFactory(\"OpenCASCADE\");\nRectangle(1) = {0, 0, 0, 1, 1};\n";

std::string script_refusal_of(const std::string& script, std::optional<std::size_t> cpu_seconds = {}) {
  ScratchFolder folder;
  const ChildTask task{.file = folder.write("a.geo", script), .cpu_seconds = cpu_seconds};
  return input_error_of([&] { list_in_child(task); }, folder.path());
}

// In a script's command, $PPID is the child that runs Gmsh.

TEST(ChildProcess, TurnsACrashAnExitOrAHangIntoAnError) {
  EXPECT_EQ(script_refusal_of("SystemCall \"kill -ABRT $PPID\";\n"),
            "a.geo: Gmsh crashed on this file. Check that it opens in Gmsh itself, or export it again.");
  EXPECT_THAT(script_refusal_of("Exit;\n"), HasSubstr("Gmsh quit before it gave a mesh"));
  EXPECT_THAT(script_refusal_of("For i In {1:1e15}\nEndFor\n", 1), HasSubstr("Gmsh hung on this file"));
}

TEST(ChildProcess, TurnsALibrarysExceptionIntoAnError) {
  const ChildReply reply = reply_to({.file = "a.geo"}, [](const ChildTask&) -> Listing { throw std::bad_alloc(); });
  EXPECT_EQ(reply.outcome, ChildReply::Outcome::kBadInput);
  EXPECT_THAT(reply.message, HasSubstr("a.geo: Gmsh gave up on this file"));
}

TEST(ChildProcess, CanBeInterruptedThoughItsParentBlocksAndIgnoresTheSignal) {
  sigset_t blocked, before;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const auto handler = std::signal(SIGTERM, SIG_IGN);
  EXPECT_THAT([] { script_refusal_of("SystemCall \"kill -TERM $PPID\";\n"); },
              testing::ThrowsMessage<RunError>(HasSubstr("Gmsh was interrupted")));
  static_cast<void>(std::signal(SIGTERM, handler));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

TEST(ChildProcess, SaysWhenItsProgramIsMissingOrBrokenThoughAMshFileNeedsNone) {
  namespace fs = std::filesystem;
  ScratchFolder folder;
  fs::copy_file("/proc/self/exe", folder / "tests");  // away from the build folder, it has no reader
  const auto output_of = [&](const std::string& test) {
    const std::string log = folder / "log";
    const std::string command = "'" + (folder / "tests").string() + "' --gtest_filter=" + test + " >'" + log + "'";
    return std::system(command.c_str()) == 0 ? "passed" : file_text(log);  // NOLINT(bugprone-command-processor)
  };
  const std::string needs_child = "Geometry.MeshesStepAndBrepFiles";
  EXPECT_EQ(output_of("Msh.ReadsBinaryVersion40InEitherByteOrder"), "passed");
  EXPECT_THAT(output_of(needs_child), HasSubstr("need the program cleave-mesh-reader, which is in neither"));
  const auto reader = folder.write("cleave/cleave-mesh-reader", "#!/bin/sh\necho 'libvtk is missing' >&2\n");
  EXPECT_THAT(output_of(needs_child), HasSubstr("Permission denied. Check that the program may be run"));
  fs::permissions(reader, fs::perms::owner_all);
  EXPECT_THAT(output_of(needs_child), HasSubstr(": libvtk is missing. Install cleave again."));
  folder.write("cleave/cleave-mesh-reader", "#!/bin/sh\necho 'mesh reader of cleave 0.0.1' >&3\n");
  EXPECT_THAT(output_of(needs_child), HasSubstr("of another version"));
}

TEST(ChildProcess, ServesSeveralThreadsAtOnce) {
  ScratchFolder folder;
  const auto script = folder.write("a.geo", kSquareGeo);
  const auto grid = folder.write("a.vtu", kSquareVtu);
  std::vector<std::future<MeshFile>> meshes;
  for (int cuts = 1; cuts <= 3; ++cuts) {
    meshes.push_back(std::async(std::launch::async, [&, cuts] { return mesh_geometry(script, 0.05 / cuts); }));
    meshes.push_back(std::async(std::launch::async, [&] { return read_mesh(grid); }));
  }
  for (int cuts = 1; cuts <= 3; ++cuts) {
    EXPECT_EQ(describe_mesh(meshes[2 * cuts - 2].get()).boundary_facets, 80 * cuts);
    EXPECT_EQ(meshes[2 * cuts - 1].get().mesh.element_count(), 2);
  }
}

}  // namespace
}  // namespace cleave
