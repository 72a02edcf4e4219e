// Batch route costs over arrays in either memory.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "waypost/route_costs.hpp"

namespace waypost::python {

namespace nb = nanobind;

using Array = nb::ndarray<nb::ro, nb::c_contig>;

template <class T>
bool holds(const Array& array) {
  return array.dtype() == nb::dtype<T>();
}

template <class Index, class... Others>
Indices indices_of(const Array& array) {
  if (holds<Index>(array)) return {static_cast<const Index*>(array.data()), array.size()};
  if constexpr (sizeof...(Others) > 0) return indices_of<Others...>(array);
  throw InputError("routes: must be integers");
}

/// The caller has checked the shapes, and `costs` has the type that suits the matrix.
inline void score(RouteScorer& scorer, const Array& matrix, const Array& routes,
                  const Array& offsets, const Array& costs, bool closed, bool successors,
                  bool position_major) {
  const RouteBatch batch{
      .indices = indices_of<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                            std::int32_t, std::uint64_t, std::int64_t>(routes),
      .count = static_cast<std::int64_t>(costs.size()),
      .offsets = offsets.is_valid() ? static_cast<const std::int64_t*>(offsets.data()) : nullptr,
      .closed = closed,
      .encoding = successors ? RouteEncoding::successors : RouteEncoding::visit_order,
      .layout = position_major ? RouteLayout::position_major : RouteLayout::row_major};
  const auto run = [&]<class Cell, class Cost>(Cell /*cell*/, Cost /*cost*/) {
    const CostMatrix cells{static_cast<const Cell*>(matrix.data()),
                           static_cast<int>(matrix.shape(0))};
    scorer(cells, batch, static_cast<Cost*>(const_cast<void*>(costs.data())));
  };
  const nb::gil_scoped_release release;
  if (holds<float>(matrix)) return run(float{}, double{});
  if (holds<std::int32_t>(matrix)) return run(std::int32_t{}, std::int64_t{});
  if (holds<std::uint32_t>(matrix)) return run(std::uint32_t{}, std::int64_t{});
  throw InputError("matrix: must be int32, uint32 or float32");
}

inline void bind_route_costs(nb::module_& module) {
  const auto array = nb::arg().noconvert();
  nb::class_<RouteScorer>(module, "Scorer")
      .def(
          "__init__",
          [](RouteScorer* self, Device device, int threads, std::uintptr_t stream, bool wait) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams as integers.
            new (self) RouteScorer({device, threads, reinterpret_cast<CUstream_st*>(stream), wait});
          })
      .def("score", &score, array, array, nb::arg().noconvert().none(), array, nb::arg(), nb::arg(),
           nb::arg());
}

}  // namespace waypost::python
