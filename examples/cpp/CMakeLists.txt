cmake_minimum_required(VERSION 3.13)
project(fates LANGUAGES CXX)
option(STATIC "Link the archives of asyncbool and noisystate" OFF)

set(asyncbool_USE_STATIC_LIBS ${STATIC})
set(noisystate_USE_STATIC_LIBS ${STATIC})
find_package(asyncbool 0.2 REQUIRED)
find_package(noisystate 0.2 REQUIRED)

add_executable(fates fates.cpp)
target_compile_features(fates PRIVATE cxx_std_11)
target_link_libraries(fates PRIVATE asyncbool::asyncbool noisystate::noisystate)
