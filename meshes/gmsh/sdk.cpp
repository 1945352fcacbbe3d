#include "meshes/gmsh/sdk.hpp"

#include <fmt/format.h>

#include <cstdlib>

extern "C" {
#include <gmshc.h>
}

#include "meshes/reading/text.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/text_encoding.hpp"

/// A function of Gmsh's C interface, with the type that its header gives it.
#define CLEAVE_GMSH(library, name) \
  Function<decltype(name)> { (library).find<decltype(name)>(#name), #name }

namespace cleave::gmsh {
namespace {

template <class Signature>
struct Function {
  Signature* address;
  const char* name;

  /// Supplies the status that each function takes last.
  template <class... Arguments>
  bool succeeds(Arguments... arguments) const {
    int status = 0;
    address(arguments..., &status);
    return status == 0;
  }

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    if (!succeeds(arguments...)) throw std::runtime_error(fmt::format("{} failed", name));
  }
};

/// Only the version that we were compiled against, since the functions change between versions. The build's own copy
/// comes first, since another build of the same version may give another mesh.
SharedLibrary load_library() {
  const std::string version = fmt::format("{}.{}", GMSH_API_VERSION_MAJOR, GMSH_API_VERSION_MINOR);
  const char* const chosen = std::getenv("CLEAVE_GMSH_DIR");  // NOLINT(concurrency-mt-unsafe): a child has one thread
  return {
      "libgmsh.so." + version, chosen != nullptr ? chosen : CLEAVE_GMSH_FOLDER, "this mesh needs the Gmsh library",
      fmt::format(
          "Install Gmsh {} and the libraries that it needs even with no screen, which on Debian or Ubuntu "
          "are libglu1-mesa, libgl1, libxcursor1, libxft2, libxinerama1 and libgomp1. A mesh file needs none of them, "
          "nor does a box of `cells`",
          version),
      SharedLibrary::Search::kFolderFirst};
}

/// An array that Gmsh allocates and we must free.
template <class T>
struct Returned {
  T* data = nullptr;
  std::size_t size = 0;

  std::vector<T> take(const SharedLibrary& library) {
    std::vector<T> copy(data, data + size);
    CLEAVE_GMSH(library, gmshFree).address(static_cast<void*>(data));
    return copy;
  }
};

std::string take_text(const SharedLibrary& library, char* text) {
  std::string copy = text == nullptr ? "" : text;
  CLEAVE_GMSH(library, gmshFree).address(text);
  return copy;
}

std::vector<Entity> as_entities(const std::vector<int>& pairs) {
  std::vector<Entity> entities;
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) entities.push_back({pairs[i], pairs[i + 1]});
  return entities;
}

/// Gmsh reports most faults only in its log.
template <class Action>
Log logged(const SharedLibrary& library, Action action) {
  CLEAVE_GMSH(library, gmshLoggerStart)();
  const bool succeeded = action();
  Returned<char*> lines;
  CLEAVE_GMSH(library, gmshLoggerGet)(&lines.data, &lines.size);
  CLEAVE_GMSH(library, gmshLoggerStop)();
  Log log;
  for (char* text : lines.take(library)) {
    const std::string line = decode_name(take_text(library, text));
    const std::string_view message = trimmed(std::string_view(line).substr(line.find(':') + 1));
    if (line.starts_with("Error")) log.errors.emplace_back(message);
    if (line.starts_with("Warning")) log.warnings.emplace_back(message);
  }
  if (log.errors.empty()) {
    // A script can silence the log, but not this.
    char* text = nullptr;
    CLEAVE_GMSH(library, gmshLoggerGetLastError)(&text);
    const std::string last = decode_name(take_text(library, text));
    if (!last.empty() || !succeeded) log.errors.push_back(last.empty() ? "it gave no reason" : last);
  }
  return log;
}

/// Gmsh 4.9 gave gmshInitialize one more flag. Both are off: no configuration files, and no running as the application.
template <class Signature>
void initialize(Function<Signature> function) {
  if constexpr (std::is_invocable_v<Signature, int, char**, int, int*>) {
    function(0, nullptr, 0);
  } else {
    function(0, nullptr, 0, 0);
  }
}

}  // namespace

Sdk::Sdk() : library_(load_library()) {
  initialize(CLEAVE_GMSH(library_, gmshInitialize));
  set_option("General.Terminal", 0);
  set_option("General.Verbosity", 2);     // errors and warnings
  set_option("General.AbortOnError", 0);  // its exceptions cannot leave its OpenMP regions
  set_option("General.ExpertMode", 1);    // asks no questions
  use_one_thread();
}

double Sdk::option(const char* name) const {
  double value = 0.0;
  CLEAVE_GMSH(library_, gmshOptionGetNumber)(name, &value);
  return value;
}

std::string Sdk::text_option(const char* name) const {
  char* text = nullptr;
  CLEAVE_GMSH(library_, gmshOptionGetString)(name, &text);
  return take_text(library_, text);
}

void Sdk::set_option(const char* name, double value) const { CLEAVE_GMSH(library_, gmshOptionSetNumber)(name, value); }

void Sdk::use_one_thread() const {
  for (const char* option :
       {"General.NumThreads", "Mesh.MaxNumThreads1D", "Mesh.MaxNumThreads2D", "Mesh.MaxNumThreads3D"}) {
    set_option(option, 1);
  }
}

Log Sdk::open(const std::filesystem::path& path) const {
  return logged(library_, [&] { return CLEAVE_GMSH(library_, gmshOpen).succeeds(path.c_str()); });
}

Log Sdk::make_mesh(int dimension) const {
  return logged(library_, [&] { return CLEAVE_GMSH(library_, gmshModelMeshGenerate).succeeds(dimension); });
}

void Sdk::clear_mesh() const { CLEAVE_GMSH(library_, gmshModelMeshClear)(nullptr, std::size_t{0}); }

std::vector<Entity> Sdk::entities(int dimension) const {
  Returned<int> pairs;
  CLEAVE_GMSH(library_, gmshModelGetEntities)(&pairs.data, &pairs.size, dimension);
  return as_entities(pairs.take(library_));
}

std::vector<Entity> Sdk::physical_groups(int dimension) const {
  Returned<int> pairs;
  CLEAVE_GMSH(library_, gmshModelGetPhysicalGroups)(&pairs.data, &pairs.size, dimension);
  return as_entities(pairs.take(library_));
}

std::vector<int> Sdk::physical_tags(Entity entity) const {
  Returned<int> tags;
  CLEAVE_GMSH(library_, gmshModelGetPhysicalGroupsForEntity)(entity.dimension, entity.tag, &tags.data, &tags.size);
  return tags.take(library_);
}

std::string Sdk::physical_name(Entity group) const {
  char* name = nullptr;
  CLEAVE_GMSH(library_, gmshModelGetPhysicalName)(group.dimension, group.tag, &name);
  return take_text(library_, name);
}

std::optional<Entity> Sdk::parent(Entity entity) const {
  Entity found;
  CLEAVE_GMSH(library_, gmshModelGetParent)(entity.dimension, entity.tag, &found.dimension, &found.tag);
  return found.dimension < 0 ? std::nullopt : std::optional(found);
}

std::array<double, 3> Sdk::extent() const {
  struct {
    double x, y, z;
  } low{}, high{};
  CLEAVE_GMSH(library_, gmshModelGetBoundingBox)(-1, -1, &low.x, &low.y, &low.z, &high.x, &high.y, &high.z);
  return {high.x - low.x, high.y - low.y, high.z - low.z};
}

Nodes Sdk::nodes() const {
  Returned<std::size_t> tags;
  Returned<double> coordinates;
  Returned<double> parameters;
  const auto get_nodes = CLEAVE_GMSH(library_, gmshModelMeshGetNodes);
  get_nodes(&tags.data, &tags.size, &coordinates.data, &coordinates.size, &parameters.data, &parameters.size,
            /*dim=*/-1, /*tag=*/-1, /*includeBoundary=*/0, /*returnParametricCoord=*/0);
  parameters.take(library_);
  return {tags.take(library_), coordinates.take(library_)};
}

std::vector<ElementBlock> Sdk::elements(Entity entity) const {
  struct Jagged {
    std::size_t** rows = nullptr;
    std::size_t* sizes = nullptr;
    std::size_t count = 0;
  };
  Returned<int> types;
  Jagged tags;
  Jagged nodes;
  const auto get_elements = CLEAVE_GMSH(library_, gmshModelMeshGetElements);
  get_elements(&types.data, &types.size, &tags.rows, &tags.sizes, &tags.count, &nodes.rows, &nodes.sizes, &nodes.count,
               entity.dimension, entity.tag);
  std::vector<ElementBlock> blocks;
  for (const int type : types.take(library_)) {
    const auto take_row = [&](const Jagged& array) {
      return Returned<std::size_t>{array.rows[blocks.size()], array.sizes[blocks.size()]}.take(library_);
    };
    blocks.push_back({type, take_row(tags), take_row(nodes)});
  }
  for (const Jagged& array : {tags, nodes}) {
    Returned<std::size_t*>{array.rows}.take(library_);
    Returned<std::size_t>{array.sizes}.take(library_);
  }
  return blocks;
}

}  // namespace cleave::gmsh
