// How threads share one individual without rounds. Each has a copy of it, and writes the patches
// that it finds to a journal. All apply the journal in its order, and pass over a patch whose
// routes have changed since it was proposed. So the copies go through the same plans, and no thread
// waits.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "solver/search/backend/host_memory.hpp"
#include "solver/search/move/state.hpp"

namespace waypost::search {

/// A ring of numbered entries. A writer waits only for a reader that is a whole ring behind.
class Journal {
 public:
  struct alignas(64) Entry {
    std::atomic<std::int64_t> number = -1;  ///< Set last.
    std::int64_t known = 0;                 ///< How many entries its writer had applied.
    int visit_bytes = 0;
    Patch patch;
  };

  /// Empties it. It keeps its memory, since a run may take only milliseconds.
  void restart(int readers, std::size_t most_visit_bytes);

  /// The number of a new entry, which the caller must write as soon as there is room.
  std::int64_t reserve() { return next_.fetch_add(1, std::memory_order_relaxed); }
  bool has_room_for(std::int64_t number);
  void write(std::int64_t number, std::int64_t known, const Patch& patch, const void* visits,
             std::size_t visit_size);

  /// The end of the written entries from `first` on. It starts to fetch them.
  std::int64_t written_from(std::int64_t first);
  Entry& entry(std::int64_t number) { return entries_[number & (kSize - 1)]; }
  std::byte* visits(std::int64_t number) { return visits_ + (number & (kSize - 1)) * stride_; }

  /// Says that a reader needs no entry before `number`.
  void release(int reader, std::int64_t number) {
    readers_[reader].number.store(number, std::memory_order_release);
  }

 private:
  static constexpr std::int64_t kSize = 512;

  struct alignas(64) Reader {
    std::atomic<std::int64_t> number = 0;
  };

  std::vector<Entry> entries_ = std::vector<Entry>(kSize);
  std::vector<Reader> readers_;
  std::size_t stride_ = 0;
  Scratch memory_;
  std::byte* visits_ = nullptr;
  std::atomic<std::int64_t> room_ = kSize;  ///< Entries before this one are known to have room.
  alignas(64) std::atomic<std::int64_t> next_ = 0;
};

/// One reader's record of which entries it has applied.
class Versions {
 public:
  explicit Versions(int routes) : changed_by_(routes, -1) {}

  /// Whether the entry's patch still fits. If so, it counts as applied.
  bool admit(std::int64_t number, const Journal::Entry& entry);

 private:
  std::vector<std::int64_t> changed_by_;  ///< By route: the last entry that did.
  std::int64_t placed_by_ = -1;           ///< The last that placed an unassigned job.
};

}  // namespace waypost::search
