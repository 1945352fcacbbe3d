#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "topology/core/shared_library.hpp"

namespace cleave::gmsh {

/// A point, curve, surface or volume of Gmsh's model; or a physical group of them.
struct Entity {
  int dimension = 0;
  int tag = 0;
};

struct Nodes {
  std::vector<std::size_t> tags;
  std::vector<double> coordinates;  // x, y and z of each
};

/// The elements of one type on one entity.
struct ElementBlock {
  int type = 0;
  std::vector<std::size_t> tags;
  std::vector<std::size_t> node_tags;
};

struct Log {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

/// The Gmsh SDK, loaded on demand, silent and on one thread. Gmsh is global and can crash, so make one of these only
/// in a child process, and only once.
class Sdk {
 public:
  /// Throws RunError if the library cannot be loaded.
  Sdk();

  [[nodiscard]] std::string version() const { return text_option("General.Version"); }
  [[nodiscard]] double option(const char* name) const;
  [[nodiscard]] std::string text_option(const char* name) const;
  void set_option(const char* name, double value) const;
  void use_one_thread() const;

  // These two return what Gmsh complained of.
  [[nodiscard]] Log open(const std::filesystem::path& path) const;
  [[nodiscard]] Log make_mesh(int dimension) const;
  void clear_mesh() const;

  /// Of every dimension, if that is -1.
  [[nodiscard]] std::vector<Entity> entities(int dimension) const;
  [[nodiscard]] std::vector<Entity> physical_groups(int dimension) const;
  [[nodiscard]] std::vector<int> physical_tags(Entity entity) const;
  [[nodiscard]] std::string physical_name(Entity group) const;
  /// The entity that this one was cut from, if the mesh is partitioned.
  [[nodiscard]] std::optional<Entity> parent(Entity entity) const;
  /// The sides of the box around the whole model.
  [[nodiscard]] std::array<double, 3> extent() const;
  [[nodiscard]] Nodes nodes() const;
  [[nodiscard]] std::vector<ElementBlock> elements(Entity entity) const;

 private:
  SharedLibrary library_;
};

}  // namespace cleave::gmsh
