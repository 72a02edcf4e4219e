#include "solver/search/backend/journal.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace waypost::search {
namespace {

constexpr int kLine = 64;
constexpr int kMostBytesFetchedAhead = 1024;

std::span<const Edit> edits_of(const Patch& patch) {
  return {patch.edit, static_cast<std::size_t>(patch.edits)};
}

}  // namespace

void Journal::restart(int readers, std::size_t most_visit_bytes) {
  for (Entry& old : entries_) old.number.store(-1, std::memory_order_relaxed);
  readers_ = std::vector<Reader>(readers);
  stride_ = (most_visit_bytes / kLine + 1) * kLine;
  visits_ = memory_.take(kSize * stride_);
  room_ = kSize;
  next_ = 0;
}

bool Journal::has_room_for(std::int64_t number) {
  if (number < room_.load(std::memory_order_acquire)) return true;
  std::int64_t slowest = number;
  for (const Reader& reader : readers_) {
    slowest = std::min(slowest, reader.number.load(std::memory_order_acquire));
  }
  room_.store(slowest + kSize, std::memory_order_release);
  return number < slowest + kSize;
}

void Journal::write(std::int64_t number, std::int64_t known, const Patch& patch, const void* visits,
                    std::size_t visit_size) {
  Entry& target = entry(number);
  const Edit& last = edits_of(patch).back();
  const std::size_t bytes = (last.first + last.count) * visit_size;
  std::memcpy(this->visits(number), visits, bytes);
  // Only the parts in use: each line written has to be taken from the other cores.
  std::copy_n(patch.taken_jobs, patch.taken, target.patch.taken_jobs);
  std::copy_n(patch.dropped_jobs, patch.dropped, target.patch.dropped_jobs);
  std::memcpy(static_cast<void*>(&target.patch), &patch,
              offsetof(Patch, edit) + edits_of(patch).size_bytes());
  target.known = known;
  target.visit_bytes = static_cast<int>(bytes);
  target.number.store(number, std::memory_order_release);
}

std::int64_t Journal::written_from(std::int64_t first) {
  std::int64_t end = first;
  for (; entry(end).number.load(std::memory_order_acquire) == end; ++end) {
    const auto* head = reinterpret_cast<const std::byte*>(&entry(end));
    __builtin_prefetch(head + kLine);
    __builtin_prefetch(head + 2L * kLine);
    const int bytes = std::min(entry(end).visit_bytes, kMostBytesFetchedAhead);
    for (int at = 0; at < bytes + kLine; at += kLine) __builtin_prefetch(visits(end) + at);
  }
  return end;
}

bool Versions::admit(std::int64_t number, const Journal::Entry& entry) {
  const Patch& patch = entry.patch;
  const auto stale = [&](const Edit& edit) { return changed_by_[edit.route] >= entry.known; };
  if (std::ranges::any_of(edits_of(patch), stale)) return false;
  if (patch.taken > 0 && placed_by_ >= entry.known) return false;
  for (const Edit& edit : edits_of(patch)) changed_by_[edit.route] = number;
  if (patch.taken > 0) placed_by_ = number;
  return true;
}

}  // namespace waypost::search
