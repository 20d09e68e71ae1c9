# knightfast for C and C++: knightfast::knightfast (the headers) and knightfast::batch (the vector
# search). Python is not needed, and the Python package is not built from here.
cmake_minimum_required(VERSION 3.15...4.0)

set(headers "${CMAKE_CURRENT_SOURCE_DIR}/src/knightfast/include")

file(STRINGS "${headers}/knightfast.h" version REGEX "^#define KF_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(
    knightfast
    VERSION ${version}
    DESCRIPTION "Exact shortest knight routes on a chess board"
    LANGUAGES C
)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(KNIGHTFAST_INSTALL "Install knightfast's headers, library and package files" ${is_top_level})
if(is_top_level AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

add_library(knightfast INTERFACE)
add_library(knightfast::knightfast ALIAS knightfast)
target_include_directories(knightfast INTERFACE "$<BUILD_INTERFACE:${headers}>")

file(GLOB sources CONFIGURE_DEPENDS src/knightfast/_c/search/*.c)
add_library(knightfast_batch STATIC ${sources})
add_library(knightfast::batch ALIAS knightfast_batch)
target_link_libraries(knightfast_batch PUBLIC knightfast)
set_target_properties(
    knightfast_batch
    PROPERTIES EXPORT_NAME batch C_STANDARD 11 POSITION_INDEPENDENT_CODE ON
)

# No -march: the kernel is chosen at run time. The kernels are tuned at -O3, whatever the parent's
# build type, and GCC cannot align a vector on Windows' stack.
if(NOT MSVC AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(knightfast_batch PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O3>")
endif()
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(knightfast_batch PRIVATE -Wa,-muse-unaligned-vector-move)
endif()

if(KNIGHTFAST_INSTALL)
    include(cmake/install.cmake)
else()
    # A parent that uses only the headers compiles nothing of ours.
    set_target_properties(knightfast_batch PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
