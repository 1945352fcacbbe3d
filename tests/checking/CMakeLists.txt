# The checking back end of each physics. It is made of objects, since the weak references to it pull nothing from an
# archive. Full optimization of its bounds checks would double its time to compile.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cleave_checking OBJECT ${sources})
target_link_libraries(cleave_checking PUBLIC cleave_kernels)
target_compile_options(cleave_checking PRIVATE -O1)
