# What the installed libraries link. A user's project finds the same through
# package/tagflow-config.cmake. Programs find their further dependencies themselves.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context fiber)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
# Only its headers are used, and only in the sources, so an installed Tagflow does not need it.
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/codecs.cmake)
