add_library(shadecast_batch STATIC
  cameras/camera_files.cpp cameras/write_colmap.cpp
  inputs/csv_reader.cpp inputs/folder_walk.cpp inputs/input_stream.cpp inputs/list_reader.cpp
  inputs/metadata_reader.cpp
  job/job.cpp job/recipe.cpp job/sweep.cpp job/view_lights.cpp
  pictures/animation.cpp pictures/sheet.cpp pictures/thumbnail.cpp
  report/entry.cpp report/gallery.cpp report/html.cpp report/report.cpp report/table.cpp
  run/lane.cpp run/ledger.cpp run/progress.cpp run/render_asset.cpp run/renderer_pool.cpp
  run/pipeline_list.cpp run/resume.cpp run/staging.cpp run/supervisor.cpp run/worker.cpp
  sidecars/annotations.cpp sidecars/geometry_files.cpp
  store/layout.cpp store/picture_file.cpp
  store/archive.cpp store/damage.cpp store/failure_log.cpp store/folder.cpp store/input_places.cpp
  store/output_file.cpp store/record.cpp store/revisions.cpp store/tar_format.cpp
  store/unread_list.cpp store/upgrade_record.cpp)
shadecast_exports(shadecast_batch PUBLIC .)
target_compile_definitions(shadecast_batch PRIVATE SHADECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(shadecast_batch
  PUBLIC shadecast_render shadecast_session
  PRIVATE shadecast_surface PkgConfig::codecs TBB::tbb Threads::Threads)
install(PROGRAMS slurm/shadecast.sbatch DESTINATION share/shadecast COMPONENT Runtime)
