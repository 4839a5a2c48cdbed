// nanobind's own export cannot flag a copy, and its deleter needs the interpreter. This one may be
// called on any thread, and after Python has shut down.

#include "python/dlpack.h"

#include <nanobind/ndarray.h>

#include <array>

#include "cpu/host_images.h"
#include "python/without_gil.h"

namespace shadecast::python {
namespace {

namespace nb = nanobind;

// DLManagedTensor and DLManagedTensorVersioned of dlpack.h.
struct Legacy {
  static constexpr const char* name = "dltensor";

  nb::dlpack::dltensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr std::uint64_t is_copied = 2;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  nb::dlpack::dltensor tensor;
};

nb::dlpack::dtype dtype_of(Scalar scalar) {
  if (scalar == Scalar::float32) return nb::dtype<float>();
  return scalar == Scalar::int32 ? nb::dtype<std::int32_t>() : nb::dtype<std::uint8_t>();
}

/// All that a consumer borrows.
template <class Managed>
struct Loan {
  Loan(const v1::Images& images, bool to_host) {
    nb::dlpack::dltensor& tensor = managed.tensor;
    const PassRow& row = pass_table[static_cast<int>(images.pass())];
    tensor.dtype = dtype_of(row.scalar);
    shape = {images.views(), images.height(), images.width(), row.channels};
    strides = {shape[1] * shape[2] * shape[3], shape[2] * shape[3], shape[3], 1};
    tensor.ndim = 4;
    tensor.shape = shape.data();
    tensor.strides = strides.data();
    tensor.device = {nb::device::cpu::value, 0};
    if (to_host) {
      const std::size_t bytes = row.pixel_bytes() * shape[0] * shape[1] * shape[2];
      const auto copy = std::make_shared<HostImages>(bytes);
      const WithoutGil others_may_run;
      images.copy_to_host({static_cast<std::byte*>(copy->data()), bytes});
      tensor.data = copy->data();
      owner = copy;
    } else {
      if (images.device() >= 0) tensor.device = {nb::device::cuda::value, images.device()};
      tensor.data = images.data();
      owner = std::make_shared<v1::Images>(images);
    }
    managed.context = this;
    managed.deleter = [](Managed* self) { delete static_cast<Loan*>(self->context); };
  }

  Managed managed{};
  std::array<std::int64_t, 4> shape{};
  std::array<std::int64_t, 4> strides{};
  std::shared_ptr<void> owner;
};

template <class Managed>
nb::object to_capsule(std::unique_ptr<Loan<Managed>> loan) {
  PyObject* capsule = PyCapsule_New(&loan->managed, Managed::name, [](PyObject* self) {
    // A consumer renames the capsule, and calls the deleter itself.
    if (PyCapsule_IsValid(self, Managed::name) == 0) return;
    auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::name));
    managed->deleter(managed);
  });
  if (capsule == nullptr) throw nb::python_error();
  static_cast<void>(loan.release());  // NOLINT(bugprone-unused-return-value): the capsule has it.
  return nb::steal(capsule);
}

}  // namespace

nb::object to_dlpack(const v1::Images& images, bool versioned, bool to_host, bool copied) {
  if (!versioned) return to_capsule(std::make_unique<Loan<Legacy>>(images, to_host));
  auto loan = std::make_unique<Loan<Versioned>>(images, to_host);
  loan->managed.flags = copied ? Versioned::is_copied : 0;
  return to_capsule(std::move(loan));
}

}  // namespace shadecast::python
