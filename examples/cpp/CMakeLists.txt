cmake_minimum_required(VERSION 3.15)
project(king_hunt CXX)

# Ask the installed package where its header is. An engine can also just copy the file.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import knightfast; print(knightfast.get_include())"
    OUTPUT_VARIABLE KNIGHTFAST_INCLUDE
    OUTPUT_STRIP_TRAILING_WHITESPACE
)
if(NOT KNIGHTFAST_INCLUDE)
    message(FATAL_ERROR "knightfast is not installed for ${Python_EXECUTABLE}")
endif()

add_executable(king_hunt king_hunt.cpp)
target_compile_features(king_hunt PRIVATE cxx_std_11)
target_include_directories(king_hunt PRIVATE "${KNIGHTFAST_INCLUDE}")
