// shadecast._core: the C++ API as it is. The package beside it checks arguments and gives it shape.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstring>

#include "api/guest.h"
#include "image/encode.h"
#include "python/dlpack.h"
#include "python/without_gil.h"
#include "render/output.h"
#include "shadecast/scene.h"

namespace shadecast::python {
namespace {

namespace nb = nanobind;
using v1::Camera, v1::Images, v1::Info, v1::Options, v1::Pass, v1::Scene;
using ReleasesGil = nb::call_guard<WithoutGil>;

template <class T, class... Shape>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu, Shape...>;

template <class T, class... Shape>
std::span<T> span_of(const Array<T, Shape...>& array) {
  return {array.data(), array.size()};
}

/// File names in messages need not be UTF-8.
nb::object text_of(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

using Floats = Array<const float>;
using ShapeArrays = std::tuple<Array<const double>, Array<const std::uint32_t>, Floats, Floats,
                               Floats, Floats, Array<const std::uint8_t, nb::shape<-1, -1, 4>>>;

Scene from_shapes(const std::vector<ShapeArrays>& arrays, const Options& options) {
  std::vector<v1::Shape> shapes;
  shapes.reserve(arrays.size());
  for (const auto& [positions, faces, colors, normals, uvs, radii, texture] : arrays) {
    shapes.push_back({span_of(positions), span_of(faces), span_of(colors), span_of(normals),
                      span_of(uvs), span_of(radii), span_of(texture),
                      static_cast<int>(texture.shape(1))});
  }
  const WithoutGil others_may_run;
  return Scene::from_shapes(shapes, options);
}

Scene from_bytes(const Array<const std::uint8_t>& bytes, const std::string& format,
                 const Options& options) {
  const WithoutGil others_may_run;
  return Scene::from_bytes(std::as_bytes(span_of(bytes)), format, options);
}

// Cameras cross as rows of numbers: the pose, fx, fy, cx, cy, and 1 if orthographic.
constexpr int camera_columns = 21;

nb::bytes cameras(const Scene& scene, const std::filesystem::path& views,
                  std::optional<std::array<double, 2>> elevation,
                  std::optional<std::array<double, 2>> distance, std::uint64_t seed,
                  std::optional<std::array<double, 2>> fov, bool fit) {
  std::vector<double> rows;
  {
    const WithoutGil others_may_run;
    for (const Camera& camera : scene.cameras(views, {elevation, distance, seed, fov, fit})) {
      rows.insert(rows.end(), camera.pose.begin(), camera.pose.end());
      const auto lens = camera.intrinsics.value_or(std::array<double, 4>{});
      rows.insert(rows.end(), lens.begin(), lens.end());
      rows.push_back(camera.orthographic ? 1.0 : 0.0);
    }
  }
  return nb::bytes(rows.data(), rows.size() * sizeof(double));
}

void run_signal_handlers() {
  const nb::gil_scoped_acquire interpreter;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

std::vector<Images> render(Scene& scene,
                           const Array<const double, nb::shape<-1, camera_columns>>& rows,
                           std::vector<Pass> passes, bool camera_normals, bool on_main_thread,
                           nb::handle progress) {
  std::vector<Camera> cameras(rows.shape(0));
  const double* row = rows.data();
  for (Camera& camera : cameras) {
    std::copy_n(row, 16, camera.pose.begin());
    camera.intrinsics = {{row[16], row[17], row[18], row[19]}};
    camera.orthographic = row[20] != 0.0;
    row += camera_columns;
  }
  v1::RenderOptions options{std::move(passes), camera_normals};
  if (on_main_thread) options.check_interrupt = run_signal_handlers;
  if (!progress.is_none()) {
    options.progress = [progress](std::string_view stage, double share) {
      const nb::gil_scoped_acquire interpreter;
      progress(std::string(stage), share);
    };
  }
  const WithoutGil others_may_run;
  return scene.render(cameras, options);
}

nb::tuple info(const Scene& scene) {
  const Info info = scene.info();
  nb::list repairs;
  for (const auto& [kind, detail] : info.repairs) {
    repairs.append(nb::make_tuple(kind, text_of(detail)));
  }
  nb::list clips;
  for (const v1::Clip& clip : info.clips)
    clips.append(nb::make_tuple(text_of(clip.name), clip.start, clip.end));
  nb::list objects;
  for (const v1::Object& object : info.objects)
    objects.append(nb::make_tuple(text_of(object.name), text_of(object.category), object.parts,
                                  object.matrix));
  return nb::make_tuple(info.backend, info.hardware, info.triangles, info.spheres, info.min,
                        info.max, repairs, clips, objects);
}

template <class Number>
nb::bytes bytes_of(const std::vector<Number>& numbers) {
  return nb::bytes(numbers.data(), numbers.size() * sizeof(Number));
}

/// Tuples in the order of the structs' members.
nb::tuple surfaces(const Scene& scene) {
  const v1::Surfaces all = scene.surfaces();
  nb::list parts, materials, textures;
  for (const v1::SurfacePart& part : all.parts) {
    nb::list uv_sets;
    for (const std::vector<float>& uvs : part.uv_sets) uv_sets.append(bytes_of(uvs));
    parts.append(nb::make_tuple(part.object, part.material, bytes_of(part.positions),
                                bytes_of(part.faces), bytes_of(part.normals), bytes_of(part.colors),
                                bytes_of(part.radii), uv_sets));
  }
  for (const v1::SurfaceMaterial& m : all.materials) {
    nb::list maps;
    for (const auto& map : {m.color_map, m.opacity_map, m.metallic_map, m.roughness_map,
                            m.normal_map, m.emission_map}) {
      maps.append(map ? nb::make_tuple(map->texture, map->channel, map->uv_set, map->transform,
                                       static_cast<int>(map->wrap[0]),
                                       static_cast<int>(map->wrap[1]), map->nearest)
                      : nb::tuple());
    }
    materials.append(nb::make_tuple(m.color, m.emission, m.metallic, m.roughness,
                                    static_cast<int>(m.alpha_mode), m.alpha_cutoff, maps));
  }
  for (const v1::Texture& texture : all.textures)
    textures.append(nb::make_tuple(texture.width, bytes_of(texture.texels)));
  return nb::make_tuple(parts, materials, textures);
}

nb::bytes png_of(const Array<const std::uint8_t, nb::shape<-1, -1, 4>>& pixels) {
  Image image(static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)));
  std::memcpy(static_cast<void*>(image.pixels.data()), pixels.data(), pixels.size());
  const std::string file = encode_png(image);
  return nb::bytes(file.data(), file.size());
}

void define_errors(nb::module_& module) {
  PyObject* error = PyErr_NewExceptionWithDoc(
      "shadecast.Error", "A fault in a file, a scene or the machine, in the command line's words.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const std::invalid_argument& wrong) {
          PyErr_SetObject(PyExc_ValueError, text_of(wrong.what()).ptr());
        } catch (const std::runtime_error& fault) {
          PyErr_SetObject(static_cast<PyObject*>(type), text_of(fault.what()).ptr());
        }
      },
      error);
}

void define_images(nb::module_& module) {
  nb::enum_<Pass> names(module, "Pass");
  for (const PassRow& row : pass_table)
    names.value(std::string(row.name).c_str(), static_cast<Pass>(row.value));
  nb::class_<Images>(module, "Images")
      .def_prop_ro("device", &Images::device)
      .def_prop_ro("size",
                   [](const Images& i) { return std::tuple(i.views(), i.height(), i.width()); })
      .def_prop_ro("pixel",
                   [](const Images& i) {
                     const PassRow& row = pass_table[static_cast<int>(i.pass())];
                     return std::pair(std::string(npy_type(row.scalar)), row.channels);
                   })
      .def_prop_ro("address",
                   [](const Images& i) { return reinterpret_cast<std::uintptr_t>(i.data()); })
      .def("copy_to_host",
           [](const Images& images, const Array<std::uint8_t>& host) {
             const WithoutGil others_may_run;
             images.copy_to_host(std::as_writable_bytes(span_of(host)));
           })
      .def("clone", &Images::clone, ReleasesGil())
      .def("save", &Images::save, ReleasesGil())
      .def("to_dlpack", &to_dlpack);
  module.def("encode_png", &png_of);
}

void define_scene(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<std::string, int, std::filesystem::path, v1::Settings, bool, bool, bool,
                    std::vector<std::filesystem::path>, std::vector<std::string>, bool>());
  nb::class_<Scene>(module, "Scene")
      .def_static("load", &Scene::load, ReleasesGil())
      .def_static(
          "from_json",
          [](const std::string& text, const Options& o) { return Scene::from_json(text, o); },
          ReleasesGil())
      .def_static("from_shapes", &from_shapes)
      .def_static("from_bytes", &from_bytes)
      .def("vary", &Scene::vary, nb::arg(), nb::arg(), nb::arg().none(), ReleasesGil())
      .def("set", &Scene::set, ReleasesGil())
      .def("info", &info)
      .def("surfaces", &surfaces)
      .def("backend_warning", &Scene::backend_warning)
      .def("cameras", &cameras, nb::arg("views"), nb::arg("elevation").none(),
           nb::arg("distance").none(), nb::arg("seed"), nb::arg("fov").none(), nb::arg("fit"))
      .def("render", &render, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("refuse_if_forked", &refuse_if_forked);
}

}  // namespace
}  // namespace shadecast::python

NB_MODULE(_core, module) {  // NOLINT: the macro's own names and copies.
  // Results are often still held by other libraries when Python exits.
  nanobind::set_leak_warnings(false);
  module.attr("version") = SHADECAST_VERSION;
  shadecast::python::define_errors(module);
  shadecast::python::define_images(module);
  shadecast::python::define_scene(module);
}
