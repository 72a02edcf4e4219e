// Route costs on CPU threads, eight legs at a time where the processor has AVX2.
#include <algorithm>
#include <array>
#include <mutex>

#include "solver/route_costs/job.hpp"
#include "waypost/parallel.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace waypost::costs {
namespace {

constexpr int kLanes = 8;
constexpr int kRoutesAtOnce = 512;          // Position-major routes whose sums stay in the cache.
constexpr int kEntriesPerThread = 1 << 18;  // Less work does not repay starting a thread.

/// Reads a 64-bit index as 32 bits. One that does not fit is out of range either way.
struct WideIndex {
  std::uint64_t value;

  operator std::uint32_t() const { return std::min<std::uint64_t>(value, UINT32_MAX); }
};

/// Scores runs of routes in visit order. `Lanes` adds eight legs at once into eight sums.
template <class Index, class Word, class Lanes>
class VisitScorer {
 public:
  explicit VisitScorer(const Job& job)
      : job_(job), legs_(job), entries_(static_cast<const Index*>(job.routes.indices.data)) {}

  Fault operator()(std::int64_t first, int count) const {
    if (job_.routes.layout == RouteLayout::position_major) return side_by_side(first, count);
    Fault fault = kNoFault;
    for (int route = 0; route < count; ++route) fault = std::min(fault, row(first + route));
    return fault;
  }

 private:
  /// Adds the legs from `from[lane]` to `to[lane]` into `sums[lane]`, for the first `count` lanes.
  /// It raises `highest[lane]` to both indices, and reads no cell for one that is out of range.
  void add(const Index* from, const Index* to, int count, Sum<Word>* sums,
           std::uint32_t* highest) const {
    int lane = 0;
    if constexpr (Lanes::kVector) {
      for (; lane + kLanes <= count; lane += kLanes) {
        Lanes::add(legs_, job_.last_node, from + lane, to + lane, sums + lane, highest + lane);
      }
    }
    for (; lane < count; ++lane) {
      highest[lane] =
          std::max<std::uint32_t>(highest[lane], std::max<std::uint32_t>(from[lane], to[lane]));
      if (highest[lane] <= job_.last_node) sums[lane] += legs_(from[lane], to[lane]);
    }
  }

  Fault row(std::int64_t route) const {
    const Extent extent = job_.extent(route);
    const Index* nodes = entries_ + extent.first;
    Sum<Word> sum = 0;
    std::uint32_t highest = extent.length > 0 ? std::uint32_t{nodes[0]} : 0;
    int at = 0;
    if (Lanes::kVector && extent.length > kLanes) {
      std::array<Sum<Word>, kLanes> sums{};
      std::array<std::uint32_t, kLanes> highs{};
      for (; at + kLanes < extent.length; at += kLanes) {
        add(nodes + at, nodes + at + 1, kLanes, sums.data(), highs.data());
      }
      for (const auto part : sums) sum += part;
      for (const auto high : highs) highest = std::max(highest, high);
    }
    for (; at + 1 < extent.length; ++at) add(nodes + at, nodes + at + 1, 1, &sum, &highest);
    if (job_.routes.closed && extent.length > 0) add(nodes + at, nodes, 1, &sum, &highest);
    return write_cost(job_, route, extent.length, sum,
                      extent.valid ? cause_of(highest) : Cause::offsets);
  }

  Fault side_by_side(std::int64_t first, int count) const {
    std::array<Sum<Word>, kRoutesAtOnce> sums{};
    std::array<std::uint32_t, kRoutesAtOnce> highest{};
    const int length = job_.length;
    const auto position = [&](int at) { return entries_ + at * job_.routes.count + first; };
    if (length > 0) std::copy_n(position(0), count, highest.begin());
    for (int at = job_.routes.closed ? 0 : 1; at < length; ++at) {
      add(position((at == 0 ? length : at) - 1), position(at), count, sums.data(), highest.data());
    }
    Fault fault = kNoFault;
    for (int lane = 0; lane < count; ++lane) {
      const Cause cause = cause_of(highest[lane]);
      fault = std::min(fault, write_cost(job_, first + lane, length, sums[lane], cause));
    }
    return fault;
  }

  Cause cause_of(std::uint32_t highest) const {
    return highest > job_.last_node ? Cause::index : Cause::none;
  }

  Job job_;
  Legs<Word> legs_;
  const Index* entries_;
};

struct NoLanes {
  static constexpr bool kVector = false;
};

#ifdef __x86_64__
#define WAYPOST_AVX2 __attribute__((target("avx2")))

struct Avx2Lanes {
  static constexpr bool kVector = true;
  static constexpr int kMostNodes = 46340;  // A gather's offsets are signed 32-bit numbers.

  template <class Index>
  WAYPOST_AVX2 static __m256i load(const Index* first) {
    if constexpr (sizeof(Index) == 1) return _mm256_cvtepu8_epi32(_mm_loadu_si64(first));
    if constexpr (sizeof(Index) == 2) {
      return _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(first)));
    }
    return _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(first));
  }

  WAYPOST_AVX2 static __m256i load(const WideIndex* first) {
    const __m256 front = _mm256_loadu_ps(reinterpret_cast<const float*>(first));
    const __m256 back = _mm256_loadu_ps(reinterpret_cast<const float*>(first + kLanes / 2));
    const __m256i low = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0x88));
    const __m256i high = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0xDD));
    return _mm256_permute4x64_epi64(low | ~_mm256_cmpeq_epi32(high, _mm256_setzero_si256()), 0xD8);
  }

  WAYPOST_AVX2 static void add_four(__m128i cells, std::uint64_t* sums) {
    *reinterpret_cast<__m256i_u*>(sums) += _mm256_cvtepu32_epi64(cells);
  }

  WAYPOST_AVX2 static void add_four(__m128i cells, double* sums) {
    *reinterpret_cast<__m256d_u*>(sums) += _mm256_cvtps_pd(_mm_castsi128_ps(cells));
  }

  template <class Index, class Word>
  WAYPOST_AVX2 static void add(const Legs<Word>& legs, std::uint32_t last_node, const Index* from,
                               const Index* to, Sum<Word>* sums, std::uint32_t* highest) {
    const __m256i rows = load(from);
    const __m256i columns = load(to);
    *reinterpret_cast<__m256i_u*>(highest) =
        _mm256_max_epu32(load(highest), _mm256_max_epu32(rows, columns));
    const __m256i last = _mm256_set1_epi32(last_node);
    const __m256i offsets = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_min_epu32(rows, last), _mm256_set1_epi32(legs.nodes)),
        _mm256_min_epu32(columns, last));
    const __m256i cells =
        _mm256_i32gather_epi32(reinterpret_cast<const int*>(legs.cells), offsets, sizeof(Word)) ^
        _mm256_set1_epi32(legs.bias);
    add_four(_mm256_castsi256_si128(cells), sums);
    add_four(_mm256_extracti128_si256(cells, 1), sums + kLanes / 2);
  }
};

template <class Index, class Word>
WAYPOST_AVX2 __attribute__((flatten)) Fault score_with_avx2(const Job& job, std::int64_t first,
                                                            int count) {
  return VisitScorer<Index, Word, Avx2Lanes>(job)(first, count);
}
#endif

template <class Index, class Word>
Fault score_run(const Job& job, std::int64_t first, int count) {
  if (job.routes.encoding == RouteEncoding::successors) {
    const auto* entries = static_cast<const Index*>(job.routes.indices.data);
    const Legs<Word> legs(job);
    Fault fault = kNoFault;
    for (std::int64_t route = first; route < first + count; ++route) {
      fault = std::min(fault, score_successors(job, legs, route, entries, job.extent(route)));
    }
    return fault;
  }
#ifdef __x86_64__
  if (job.nodes <= Avx2Lanes::kMostNodes && __builtin_cpu_supports("avx2")) {
    return score_with_avx2<Index, Word>(job, first, count);
  }
#endif
  return VisitScorer<Index, Word, NoLanes>(job)(first, count);
}

}  // namespace

Fault score_on_cpu(const Job& job, int threads) {
  const std::int64_t routes = job.routes.count;
  const std::int64_t worth = 1 + job.routes.indices.size / kEntriesPerThread;
  threads = worth == 1 ? 1 : std::min<std::int64_t>(worth, thread_count(threads));
  const std::int64_t run = std::min<std::int64_t>(kRoutesAtOnce, (routes - 1) / threads + 1);
  const auto score = with_types(job, [&]<class Index, class Word>(Index, Word) {
    return job.routes.indices.width == 8 ? &score_run<WideIndex, Word> : &score_run<Index, Word>;
  });

  Fault first_fault = kNoFault;
  std::mutex mutex;
  parallel_for(threads, (routes - 1) / run + 1, [&](std::int64_t part) {
    const Fault fault = score(job, part * run, std::min(run, routes - part * run));
    if (fault == kNoFault) return;
    const std::lock_guard lock(mutex);
    first_fault = std::min(first_fault, fault);
  });
  return first_fault;
}

}  // namespace waypost::costs
