// Rounds on the GPU.
#include <algorithm>
#include <array>

#include "gpu/device_view.cuh"
#include "gpu/search/kernels.hpp"
#include "gpu/search/warp.cuh"
#include "solver/search/backend/bind.hpp"
#include "solver/search/move/evaluators.hpp"

namespace waypost::gpu {
namespace {

/// Groups of individuals run side by side, so that one's commit and last moves overlap with
/// another's first.
constexpr int kMostStreams = 4;
constexpr int kLargestCluster = 8;  ///< That every card with clusters allows.
/// A larger workspace would leave too few warps on a processor.
constexpr std::size_t kLargestSharedWorkspace = 24 << 10;
constexpr std::size_t kMostSpilledBytes = 256 << 20;

/// A stream, and marks after its last two bursts of rounds.
struct Lane {
  Lane() {
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    for (cudaEvent_t& mark : marks) {
      check(cudaEventCreateWithFlags(&mark, cudaEventDisableTiming), "creating an event");
    }
  }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() {
    for (cudaEvent_t mark : marks) cudaEventDestroy(mark);
    cudaStreamDestroy(stream);
  }

  cudaStream_t stream = nullptr;
  std::array<cudaEvent_t, 2> marks{};
};

std::byte* room(Buffer<std::byte>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) {
    buffer = {};
    buffer = Buffer<std::byte>(bytes + bytes / 4);
  }
  return buffer.data();
}

/// The memory of one run, as search::bind takes it. The buffers are reused from run to run.
struct DeviceMemory {
  std::vector<Buffer<std::byte>>& buffers;
  cudaStream_t stream;
  std::size_t taken = 0;

  template <class T>
  T* scratch(std::size_t count) {
    if (taken == buffers.size()) buffers.emplace_back();
    return reinterpret_cast<T*>(room(buffers[taken++], count * sizeof(T)));
  }

  template <class T>
  T* share(const std::vector<T>& host) {
    T* copy = scratch<T>(host.size());
    check(
        cudaMemcpyAsync(copy, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice, stream),
        "copying to the GPU");
    return copy;
  }

  template <class T>
  T* filled(std::size_t count, int byte) {
    T* array = scratch<T>(count);
    if (count > 0)
      check(cudaMemsetAsync(array, byte, count * sizeof(T), stream), "clearing GPU memory");
    return array;
  }
};

template <class T>
void fetch(std::vector<T>& host, const void* device, std::size_t count) {
  host.resize(count);
  check(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost),
        "copying from the GPU");
}

class GpuBackend final : public search::Backend {
 public:
  explicit GpuBackend(const search::Tables& tables)
      : kernels_(kernels_of(tables)),
        processors_(device_attribute(cudaDevAttrMultiProcessorCount)),
        tier_(tables.tier()),
        scorer_({.device = Device::gpu, .stream = lanes_[0].stream}) {
    state_.problem = copies_.copy(tables.problem(), tier_ == search::Tier::general);
    state_.tables = copies_.copy(tables.view());
    const int most = std::min<int>(kWarpsInBlock * kLargestSharedWorkspace,
                                   device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    check(cudaFuncSetAttribute(kernels_.propose, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
          "loading a kernel");
    cudaFuncAttributes commit{};
    check(cudaFuncGetAttributes(&commit, kernels_.commit), "loading a kernel");
    has_clusters_ = commit.ptxVersion >= 90;
    largest_shared_ = most / kWarpsInBlock;
  }

  void run(search::Arena& arena, const search::Rounds& rounds) override {
    upload(arena, rounds);
    const std::vector<Launch> launches = divide(static_cast<int>(arena.individuals.size()));
    // The host stays one burst ahead of the device. Bursts grow to about a millisecond.
    int burst = 1;
    for (int done = 0, turn = 0; done < rounds.count && !rounds.cutoff.reached(); ++turn) {
      const auto begun = search::Timer::now();
      const int end = std::min(rounds.count, done + burst);
      for (; done < end; ++done) {
        for (std::size_t lane = 0; lane < launches.size(); ++lane) {
          queue_round(launches[lane], lanes_[lane].stream);
        }
      }
      for (std::size_t lane = 0; lane < launches.size(); ++lane) {
        check(cudaEventRecord(lanes_[lane].marks[turn % 2], lanes_[lane].stream), "searching");
        check(cudaEventSynchronize(lanes_[lane].marks[1 - turn % 2]), "searching");
      }
      if (search::Timer::now() - begun < std::chrono::microseconds(500)) burst += 1 + burst / 2;
    }
    for (const Lane& lane : lanes_) check(cudaStreamSynchronize(lane.stream), "searching");
    download(arena);
  }

  void sum_legs(const RouteBatch& routes, std::int64_t* sums) override {
    const auto nodes = static_cast<int>(state_.problem.nodes.size);
    scorer_(CostMatrix{state_.tables.legs_from.data, nodes}, routes, sums);
  }

  /// Enough moves to fill the card twice over, which fewer do with shipments. The general tier's
  /// are so slow that it gains more from short rounds, and gets as many as fit at once.
  int width() const override {
    if (tier_ == search::Tier::general) return processors_ * 16;
    if (tier_ == search::Tier::capacity) return processors_ * 80;
    return processors_ * (state_.problem.has_shipments ? 24 : 48);
  }

 private:
  void upload(search::Arena& arena, const search::Rounds& rounds) {
    DeviceMemory memory{buffers_, lanes_[0].stream};
    search::bind(state_, arena, rounds, kernels_.visit_bytes, memory);
    check(cudaStreamSynchronize(lanes_[0].stream), "copying to the GPU");
  }

  /// By way of copies, so that a failure leaves the arena whole.
  void download(search::Arena& arena) {
    fetch(fetched_.individuals, state_.individuals, arena.individuals.size());
    fetch(fetched_.whereabouts, state_.whereabouts, arena.whereabouts.size());
    if (arena.has_reloads) fetch(fetched_.visits, state_.visits, arena.visits.size());
    if (arena.individuals.front().mode != search::Mode::anneal) {
      fetch(fetched_.absences, state_.absences, arena.absences.size());
      arena.absences.swap(fetched_.absences);
    }
    if (arena.has_reloads) arena.visits.swap(fetched_.visits);
    arena.individuals.swap(fetched_.individuals);
    arena.whereabouts.swap(fetched_.whereabouts);
  }

  /// A move shifts whole rows of its workspace, with cells in them that it never uses or writes.
  /// New memory is cleared so that even those reads are defined.
  std::byte* spilled_room(std::size_t bytes) {
    if (spilled_.size() < bytes) {
      room(spilled_, bytes);
      cudaStream_t stream = lanes_[0].stream;
      check(cudaMemsetAsync(spilled_.data(), 0, spilled_.size(), stream), "clearing GPU memory");
      check(cudaStreamSynchronize(stream), "clearing GPU memory");
    }
    return spilled_.data();
  }

  std::vector<Launch> divide(int individuals) {
    const std::size_t bytes = kernels_.workspace_bytes(state_);
    const int moves = individuals * state_.proposals;
    const int groups = std::clamp(moves / 1024, 1, std::min(individuals, kMostStreams));
    // Small blocks find room sooner beside the other groups' moves.
    const int warps = std::max(state_.proposals / 24, 4);
    commit_blocks_ = has_clusters_ ? std::clamp(warps / 8, 1, kLargestCluster) : 1;
    commit_warps_ = std::min(warps / commit_blocks_, 32);
    std::byte* spilled = nullptr;
    if (bytes > largest_shared_) {
      const std::size_t affordable = kMostSpilledBytes / bytes / kWarpsInBlock / groups;
      spilled_blocks_ = std::clamp<int>(affordable, 1, 4 * processors_ / groups);
      spilled = spilled_room(bytes * kWarpsInBlock * spilled_blocks_ * groups);
    }
    std::vector<Launch> launches;
    for (int group = 0; group < groups; ++group) {
      const int first = individuals * group / groups;
      launches.push_back({first, individuals * (group + 1) / groups - first,
                          static_cast<unsigned>(bytes), spilled});
      if (spilled != nullptr) spilled += bytes * kWarpsInBlock * spilled_blocks_;
    }
    return launches;
  }

  void queue_round(Launch launch, cudaStream_t stream) {
    std::array<void*, 2> arguments{&state_, &launch};
    const auto queue = [&](const void* kernel, int blocks, int warps, std::size_t shared,
                           unsigned cluster = 1) {
      cudaLaunchAttribute attribute{.id = cudaLaunchAttributeClusterDimension};
      attribute.val.clusterDim = {cluster, 1, 1};
      const cudaLaunchConfig_t config{blocks * cluster, warps * kLanes, shared,
                                      stream,           &attribute,     cluster > 1 ? 1U : 0U};
      check(cudaLaunchKernelExC(&config, kernel, arguments.data()), "launching a round");
    };
    const int blocks = (launch.count * state_.proposals + kWarpsInBlock - 1) / kWarpsInBlock;
    if (launch.workspaces == nullptr) {
      queue(kernels_.propose, blocks, kWarpsInBlock, kWarpsInBlock * launch.workspace_bytes);
    } else {
      queue(kernels_.propose_spilled, std::min(blocks, spilled_blocks_), kWarpsInBlock, 0);
    }
    queue(kernels_.commit, launch.count, commit_warps_, 0, commit_blocks_);
  }

  RoundKernels kernels_;
  int processors_;
  search::Tier tier_;
  std::size_t largest_shared_ = 0;
  int spilled_blocks_ = 0;
  bool has_clusters_ = false;
  int commit_warps_ = 0;   ///< In a block.
  int commit_blocks_ = 0;  ///< In a cluster.
  std::array<Lane, kMostStreams> lanes_;
  RouteScorer scorer_;
  DeviceCopies copies_;
  search::SearchState state_;
  search::Arena fetched_;
  std::vector<Buffer<std::byte>> buffers_;
  Buffer<std::byte> spilled_;
};

}  // namespace

RoundKernels kernels_of(const search::Tables& tables) {
  return search::with_evaluator<WarpTeam>(
      tables,
      []<class Evaluator>(std::type_identity<Evaluator>) { return round_kernels<Evaluator>(); });
}

std::unique_ptr<search::Backend> make_search_backend(const search::Tables& tables) {
  return std::make_unique<GpuBackend>(tables);
}

}  // namespace waypost::gpu
