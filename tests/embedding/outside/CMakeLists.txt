# A user's project. It takes knightfast from KNIGHTFAST_SOURCE, or else from an install.
cmake_minimum_required(VERSION 3.15)
project(outside C CXX)

if(KNIGHTFAST_SOURCE)
    include(FetchContent)
    FetchContent_Declare(knightfast SOURCE_DIR "${KNIGHTFAST_SOURCE}")
    FetchContent_MakeAvailable(knightfast)
else()
    find_package(knightfast 0.3 REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings from an installed header count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(
    -O1
    -Wall
    -Wextra
    -Wconversion
    -Wshadow
    -pedantic
    -Werror
    ${SANITIZERS}
)
add_link_options(${SANITIZERS})

add_executable(c99 caller.c)
target_link_libraries(c99 PRIVATE knightfast::batch)

configure_file(caller.c caller.cpp COPYONLY)
foreach(standard 11 17)
    add_executable(cpp${standard} caller.cpp)
    set_target_properties(cpp${standard} PROPERTIES CXX_STANDARD ${standard})
    target_link_libraries(cpp${standard} PRIVATE knightfast::knightfast knightfast::batch)
endforeach()
