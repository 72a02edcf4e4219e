// Shared launches. All arenas travel in one block of memory, with one copy each way.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <utility>

#include "gpu/batch/stint.hpp"
#include "gpu/device_view.cuh"
#include "gpu/search/kernels.hpp"
#include "gpu/search/warp.cuh"
#include "solver/batch/launcher.hpp"
#include "solver/search/backend/bind.hpp"

namespace waypost::gpu {
namespace {

using search::Request;
using search::SearchState;

/// Hands out the parts of a block that is filled on the host and used on the device. With no
/// blocks it only measures.
struct Packer {
  std::byte* host = nullptr;
  std::byte* device = nullptr;
  std::size_t used = 0;

  std::size_t take(std::size_t bytes) {
    constexpr std::size_t kAlignment = 64;
    return std::exchange(used, used + (bytes + kAlignment - 1) / kAlignment * kAlignment);
  }

  template <class T>
  T* on_device(std::size_t offset) const {
    return device == nullptr ? nullptr : reinterpret_cast<T*>(device + offset);
  }

  std::size_t put(std::span<const std::byte> bytes) {
    const std::size_t offset = take(bytes.size());
    if (host != nullptr && !bytes.empty()) std::memcpy(host + offset, bytes.data(), bytes.size());
    return offset;
  }
};

/// The memory of a launch, as search::bind takes it.
struct Cargo {
  struct Return {
    std::span<std::byte> array;
    std::size_t offset;
  };

  Packer copied;
  Packer undefined;
  std::vector<Return> returns;

  template <class T>
  T* share(std::vector<T>& array) {
    const std::span bytes = std::as_writable_bytes(std::span(array));
    const std::size_t offset = copied.put(bytes);
    if (copied.host != nullptr && !bytes.empty()) returns.push_back({bytes, offset});
    return copied.on_device<T>(offset);
  }

  template <class T>
  T* scratch(std::size_t count) {
    return undefined.on_device<T>(undefined.take(count * sizeof(T)));
  }

  template <class T>
  T* filled(std::size_t count, int byte) {
    const std::size_t offset = copied.take(count * sizeof(T));
    if (copied.host != nullptr) std::memset(copied.host + offset, byte, count * sizeof(T));
    return copied.on_device<T>(offset);
  }
};

/// The stints of one kernel.
struct Group {
  std::vector<Stint> stints;
  std::size_t workspace_bytes = 0;
  std::size_t proposals = 0;  ///< Of all in one round.
  const Stint* on_device = nullptr;
};

class GpuLauncher final : public search::Launcher {
 public:
  GpuLauncher()
      : processors_(device_attribute(cudaDevAttrMultiProcessorCount)),
        most_shared_(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - sizeof(Stint)) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync),
          "creating an event");
    back_.reset(event);
  }

  void start(std::span<Request* const> requests) override {
    try {
      queue(requests);
    } catch (...) {
      cudaStreamSynchronize(stream());
      throw;
    }
  }

  void finish() override {
    check(cudaEventSynchronize(back_.get()), "searching");
    for (const auto& [array, offset] : cargo_.returns) {
      std::memcpy(array.data(), staging_.get() + offset, array.size());
    }
  }

  int width() const override { return 32 * processors_; }

 private:
  cudaStream_t stream() const { return stream_.get(); }

  /// Unlike a Buffer, it is freed without waiting for the other launchers' kernels.
  std::shared_ptr<std::byte> allocate(std::size_t bytes) const {
    std::byte* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream()), "allocating GPU memory");
    return {memory, [stream = stream()](std::byte* block) { cudaFreeAsync(block, stream); }};
  }

  std::shared_ptr<const SearchState> admit(const search::Tables& tables) {
    struct Resident {
      SearchState state;
      std::shared_ptr<std::byte> memory;
    };
    const auto resident = std::make_shared<Resident>();
    const auto pack = [&](Packer packer) {
      DeviceCopies copies([&](std::span<const std::byte> bytes) {
        return packer.on_device<std::byte>(packer.put(bytes));
      });
      resident->state.problem =
          copies.copy(tables.problem(), tables.tier() == search::Tier::general);
      resident->state.tables = copies.copy(tables.view());
      return packer.used;
    };
    std::vector<std::byte> block(pack({}));
    resident->memory = allocate(block.size());
    pack({block.data(), resident->memory.get()});
    // A copy from pageable memory has read it all when it returns.
    check(cudaMemcpyAsync(resident->memory.get(), block.data(), block.size(),
                          cudaMemcpyHostToDevice, stream()),
          "copying to the GPU");
    return {resident, &resident->state};
  }

  /// Returns how much of the copied block the kernels may change.
  std::size_t load(std::span<Request* const> requests) {
    for (auto& [kernel, group] : groups_) {
      group.stints.clear();
      group.workspace_bytes = group.proposals = 0;
    }
    for (const Request* request : requests) {
      const RoundKernels kernels = kernels_of(*request->tables);
      Stint stint{.state = *request->resident, .rounds = request->rounds->count};
      search::bind(stint.state, *request->arena, *request->rounds, kernels.visit_bytes, cargo_);
      Group& group = groups_[kernels.stint];
      group.workspace_bytes = std::max(group.workspace_bytes, kernels.workspace_bytes(stint.state));
      for (; stint.individual < std::ssize(request->arena->individuals); ++stint.individual) {
        group.stints.push_back(stint);
        group.proposals += stint.state.proposals;
      }
    }
    const std::size_t arenas = cargo_.copied.used;
    for (auto& [kernel, group] : groups_) {
      group.on_device =
          cargo_.copied.on_device<Stint>(cargo_.copied.put(std::as_bytes(std::span(group.stints))));
    }
    return arenas;
  }

  /// For what `cargo_` has measured.
  void make_room() {
    if (cargo_.copied.used > copied_room_) {
      copied_room_ = 0;
      const std::size_t room = 2 * cargo_.copied.used;
      std::byte* staging = nullptr;
      check(cudaMallocHost(&staging, room), "allocating pinned memory");
      staging_.reset(staging);
      copied_ = allocate(room);
      copied_room_ = room;
    }
    if (cargo_.undefined.used > undefined_room_) {
      undefined_ = allocate(2 * cargo_.undefined.used);
      undefined_room_ = 2 * cargo_.undefined.used;
    }
  }

  void launch(const void* kernel, Group& group) {
    const std::size_t blocks = group.stints.size();
    const std::size_t fitting = most_shared_ / group.workspace_bytes;
    if (fitting == 0) throw DeviceError("launching: a route is too long for shared memory");
    const std::size_t mean_width = (group.proposals + blocks / 2) / blocks;
    const auto warps = std::min<std::size_t>({mean_width, fitting, kMostWarpsOnStint});
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_),
          "loading a kernel");
    auto workspace_bytes = static_cast<unsigned>(group.workspace_bytes);
    std::array<void*, 2> arguments{&group.on_device, &workspace_bytes};
    check(cudaLaunchKernel(kernel, blocks, warps * kLanes, arguments.data(),
                           warps * workspace_bytes, stream()),
          "launching rounds");
  }

  void queue(std::span<Request* const> requests) {
    for (Request* request : requests) {
      if (!request->resident) request->resident = admit(*request->tables);
    }
    cargo_.copied = cargo_.undefined = {};
    cargo_.returns.clear();
    load(requests);
    make_room();
    cargo_.copied = {staging_.get(), copied_.get()};
    cargo_.undefined = {nullptr, undefined_.get()};
    const std::size_t arenas = load(requests);

    check(cudaMemcpyAsync(copied_.get(), staging_.get(), cargo_.copied.used, cudaMemcpyHostToDevice,
                          stream()),
          "copying to the GPU");
    for (auto& [kernel, group] : groups_) {
      if (!group.stints.empty()) launch(kernel, group);
    }
    check(cudaMemcpyAsync(staging_.get(), copied_.get(), arenas, cudaMemcpyDeviceToHost, stream()),
          "copying from the GPU");
    check(cudaEventRecord(back_.get(), stream()), "searching");
  }

  struct Release {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    void operator()(std::byte* pinned) const { cudaFreeHost(pinned); }
  };

  int processors_;
  std::size_t most_shared_;  ///< For the workspaces of one block.
  std::unique_ptr<CUstream_st, Release> stream_;
  std::unique_ptr<CUevent_st, Release> back_;  ///< The arenas are back in `staging_`.
  std::unique_ptr<std::byte, Release> staging_;
  std::shared_ptr<std::byte> copied_;
  std::shared_ptr<std::byte> undefined_;
  std::size_t copied_room_ = 0;
  std::size_t undefined_room_ = 0;
  Cargo cargo_;
  std::map<const void*, Group> groups_;
};

}  // namespace

std::unique_ptr<search::Launcher> make_launcher() { return std::make_unique<GpuLauncher>(); }

}  // namespace waypost::gpu
