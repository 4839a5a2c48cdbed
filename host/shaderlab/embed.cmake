# Writes OUTPUT, which defines what embedded.h declares, from the lists INCLUDES, LIBRARY and SOURCES,
# and the header MICROFACETS.

# Of a C++ header only the marked part is taken.
function(read_shared path variable)
  file(READ ${path} text)
  string(REGEX REPLACE "^.*// BEGIN SHARED\n(.*)// END SHARED.*$" "\\1" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

foreach(path ${LIBRARY})
  read_shared(${path} text)
  string(REPLACE "HOST_DEVICE inline" "INLINE" text "${text}")
  string(REPLACE "exponential(" "expf(" text "${text}")
  # A match uses up its bracket, so a call that is another's first argument takes a second pass.
  foreach(pass 1 2)
    string(REGEX REPLACE "([^a-z_])(min|max)\\(" "\\1\\2_number(" text "${text}")
  endforeach()
  string(APPEND library "${text}\n")
endforeach()

# HLSL spells a few things differently, and our names must not clash with users'.
read_shared(${MICROFACETS} hlsl)
string(REGEX MATCHALL "inline [A-Za-z0-9:]+ [a-z0-9_]+" functions "${hlsl}")
list(TRANSFORM functions REPLACE "^.* (.*)$" "\\1=shadecast_\\1")
foreach(pair ${functions} unit=Unity_SafeNormalize saturated=saturate fabsf=abs sqrtf=sqrt)
  string(REPLACE "=" ";" pair ${pair})
  list(GET pair 0 ours)
  list(GET pair 1 theirs)
  string(REGEX REPLACE "([^a-z0-9_])${ours}\\(" "\\1${theirs}(" hlsl "${hlsl}")
endforeach()
string(REPLACE PbrBase shadecast_PbrBase hlsl "${hlsl}")
string(REPLACE "glm::vec" "float" hlsl "${hlsl}")
string(REGEX REPLACE "glm::|HOST_DEVICE inline |const " "" hlsl "${hlsl}")

foreach(path ${INCLUDES})
  file(READ ${path} text)
  string(REPLACE "// MICROFACETS\n" "${hlsl}" text "${text}")
  get_filename_component(name ${path} NAME)
  string(APPEND includes "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
foreach(path ${INCLUDES} ${LIBRARY} ${MICROFACETS} ${SOURCES} ${CMAKE_CURRENT_LIST_FILE})
  file(SHA1 ${path} digest)
  string(SHA1 version "${version}${digest}")
endforeach()
file(WRITE ${OUTPUT} "#include \"shaderlab/embedded.h\"
namespace shadecast::shaderlab {
static const EmbeddedFile files[] = {${includes}};
std::span<const EmbeddedFile> include_files() { return files; }
std::string_view shader_library() { return R\"embedded(${library})embedded\"; }
std::string_view compiler_version() { return \"${version}\"; }
}
")
