// A damaged file gives an InputError or a sound mesh: never a crash, a hang, or another exception.

#include <random>

#include "meshes/gmsh/msh_file.hpp"
#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

std::string mutated(std::string text, std::mt19937_64& random) {
  constexpr std::array kPieces{"",    "\n", ",",  "-1", "0", "2147483647", "99999999999999999999",
                               "nan", "*",  "\"", "$",  "<", "1e308",      "\xff"};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % text.size();
    const std::string piece =
        random() % 4 == 0 ? text.substr(random() % text.size(), random() % 40) : kPieces[random() % kPieces.size()];
    text.replace(at, random() % 3, piece);
  }
  return text;
}

/// `use` must take the text itself, and refuse some of its mutants.
template <class Use>
void try_mutants(const std::string& text, int count, Use use) {
  use(text);
  std::mt19937_64 random(2024);
  int refused = 0;
  for (int i = 0; i < count; ++i) {
    const std::string mutant = mutated(text, random);
    SCOPED_TRACE(mutant);
    if (input_error_of([&] { use(mutant); }) != "no error") ++refused;
  }
  EXPECT_GT(refused, 0);
}

void read_mutants(const std::string& name, const std::string& text, int count) {
  ScratchFolder folder;
  try_mutants(text, count, [&](const std::string& mutant) {
    EXPECT_GT(least_height_of(read_mesh(folder.write(name, mutant), {.split_quads = true}).mesh), 0.0);
  });
}

TEST(Mutants, OfAnAbaqusFileAreReadOrRefused) {
  read_mutants("a.inp", std::string("*Part, name=p\n") + kSquareInp + R"(*Node
8, 4, 1
*Ngen, nset=row
4, 8, 2
*End Part
*Assembly
*Instance, name=a, part=p
1, 2, 3
0, 0, 0, 0, 0, 1, 30
*End Instance
*Nset, nset=n, instance=a, generate
1, 4, 1
*Surface, name=s
a.plate, S1
*End Assembly
)",
               1000);
}

TEST(Mutants, OfAGmshFileAreParsedOrRefused) {
  for (const char* text : {kSquareMsh2, kSquareMsh41}) {
    try_mutants(text, 4000, [](const std::string& mutant) { gmsh::parse_msh(mutant, "a.msh", MeshKind::kPlane); });
  }
}

TEST(Mutants, OfNastranAndUnvFilesAreReadOrRefused) {
  read_mutants("a.bdf", kSlabNastran, 1000);
  read_mutants("a.unv", kSlabUnv, 1000);
}

TEST(Mutants, OfVtkFilesAreReadOrRefused) {
  read_mutants("a.vtk", kSquareVtk, 80);
  read_mutants("a.vtu", kSquareVtu, 80);
}

}  // namespace
}  // namespace cleave
