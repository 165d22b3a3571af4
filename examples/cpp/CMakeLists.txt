# Builds against an installed glint:  cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(glint-example LANGUAGES CXX)

find_package(glint REQUIRED)
add_executable(boxes boxes.cpp)
target_link_libraries(boxes PRIVATE glint::glint)
