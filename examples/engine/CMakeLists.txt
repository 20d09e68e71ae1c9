cmake_minimum_required(VERSION 3.15)
project(engine CXX)

# A copy of knightfast in the engine's tree would do as well, as would FetchContent or find_package.
add_subdirectory(../.. knightfast)

add_executable(engine engine.cpp)
target_compile_features(engine PRIVATE cxx_std_17)
target_link_libraries(engine PRIVATE knightfast::knightfast)
