# Builds shaders with seedc, again whenever one of them or a file that it includes changes.
#
#     cmake -S examples/cmake -B build -G Ninja
#     cmake --build build

cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(SEEDC seedc REQUIRED)

# A shader by itself, with the flags of glslc.
set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/exposure.comp)
set(module ${CMAKE_CURRENT_BINARY_DIR}/exposure.comp.spv)
add_custom_command(
    OUTPUT ${module}
    COMMAND ${SEEDC} -O ${source} -o ${module} -MD -MF ${module}.d
    DEPENDS ${source} ${SEEDC}
    DEPFILE ${module}.d
    VERBATIM)

# All the pipelines of a manifest. There is a blob for each.
set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/Seedance.toml)
set(blobs ${CMAKE_CURRENT_BINARY_DIR}/blobs)
add_custom_command(
    OUTPUT ${blobs}/sky.seedblob ${blobs}/exposure.seedblob
    COMMAND ${SEEDC} build --manifest ${manifest} --out ${blobs} --depfile ${blobs}.d
    DEPENDS ${manifest} ${SEEDC}
    DEPFILE ${blobs}.d
    VERBATIM)

add_custom_target(shaders ALL DEPENDS ${module} ${blobs}/sky.seedblob ${blobs}/exposure.seedblob)
