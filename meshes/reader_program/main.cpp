// The child process of programs that cannot serve as their own: those that link libcleave, and the tests.

#include <cstdio>

#include "meshes/child/child_main.hpp"

int main(int argc, char** argv) {
  cleave::serve_if_child(argc, argv);
  std::fputs("cleave's library starts this program to read a file. To see what one holds, run `cleave mesh FILE`.\n",
             stderr);
  return 2;
}
