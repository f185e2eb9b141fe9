# cmake -S examples/cmake -B build/shaders -DCMAKE_BUILD_TYPE=Release && cmake --build build/shaders
cmake_minimum_required(VERSION 3.18)
project(shaders LANGUAGES NONE)
find_program(SHADERFACTS shaderfacts REQUIRED)

# Further arguments are the headers that the shader includes.
function(add_shader target source)
  get_filename_component(name "${source}" NAME)
  add_custom_command(
    OUTPUT "${name}.spv"
    COMMAND "${SHADERFACTS}" optimize "${source}" -o "${name}.spv" "$<IF:$<CONFIG:Release>,--strip,-g>"
    DEPENDS "${source}" ${ARGN}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${name}.spv")
endfunction()

add_shader(blur "${CMAKE_CURRENT_SOURCE_DIR}/../blur.comp")
