add_library(shadecast_scene STATIC
  built_in_assets.cpp shapes.cpp store_meshes.cpp viewpoint.cpp
  read/document.cpp read/json_field.cpp read/looks.cpp read/option_text.cpp read/read_lighting.cpp
  read/read_material.cpp read/read_scene.cpp read/read_shader.cpp
  read/read_transform.cpp read/shader_textures.cpp read/stock_material.cpp
  look/emitters.cpp look/lights.cpp look/look.cpp look/materials.cpp look/panorama.cpp
  look/shader_materials.cpp look/suns.cpp look/surfel_layout.cpp look/texel_changes.cpp
  look/texture_cache.cpp)
shadecast_exports(shadecast_scene PUBLIC .)
target_link_libraries(shadecast_scene
  PUBLIC shadecast_repair shadecast_scene_data shadecast_shaderlab nlohmann_json::nlohmann_json
  PRIVATE shadecast_image TBB::tbb)
