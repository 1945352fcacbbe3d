#include "meshes/child/child_main.hpp"
#include "src/cli/program.hpp"

int main(int argc, char** argv) {
  cleave::serve_if_child(argc, argv);
  return cleave::cli::run_program({argv + 1, argv + argc});
}
