# Libraries that several folders use. One that a single folder needs is found in that folder.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost CONFIG REQUIRED)
# Boost 1.74's own headers include ones that it has deprecated.
set_property(TARGET Boost::headers APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS)
