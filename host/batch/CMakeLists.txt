add_library(shadecast_batch STATIC
  job.cpp json_text.cpp option_text.cpp placement.cpp recipe.cpp render_asset.cpp sweep.cpp
  cameras/camera_files.cpp cameras/read_cameras.cpp cameras/read_colmap.cpp cameras/surface.cpp
  cameras/views.cpp cameras/write_colmap.cpp
  inputs/folder_walk.cpp inputs/input_stream.cpp inputs/list_reader.cpp
  pictures/animation.cpp pictures/sheet.cpp pictures/thumbnail.cpp
  report/entry.cpp report/gallery.cpp report/html.cpp report/report.cpp
  run/lane.cpp run/ledger.cpp run/progress.cpp run/renderer_pool.cpp run/supervisor.cpp
  run/worker.cpp
  store/archive.cpp store/failure_log.cpp store/folder.cpp store/output_file.cpp store/record.cpp
  store/stamp.cpp store/tar_format.cpp)
shadecast_exports(shadecast_batch PUBLIC .)
target_compile_definitions(shadecast_batch PRIVATE SHADECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(shadecast_batch
  PUBLIC shadecast_render
  PRIVATE PkgConfig::codecs TBB::tbb Threads::Threads)
install(PROGRAMS slurm/shadecast.sbatch DESTINATION share/shadecast COMPONENT Runtime)
