// The memory that CPU threads search in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace waypost::search {

/// Memory whose pages are touched only when they are used.
class Scratch {
 public:
  std::byte* take(std::size_t bytes) {
    if (bytes > size_) {
      size_ = bytes * 5 / 4;
      bytes_ = std::make_unique_for_overwrite<std::byte[]>(size_);
    }
    return bytes_.get();
  }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t size_ = 0;
};

/// The memory of one run, as `bind` takes it. Each array reuses the block that it had before.
struct HostMemory {
  std::vector<Scratch>& blocks;
  std::size_t taken = 0;

  template <class T>
  T* share(std::vector<T>& array) {
    return array.data();
  }

  template <class T>
  T* scratch(std::size_t count) {
    if (taken == blocks.size()) blocks.emplace_back();
    return reinterpret_cast<T*>(blocks[taken++].take(count * sizeof(T)));
  }

  template <class T>
  T* filled(std::size_t count, int byte) {
    std::byte* bytes = scratch<std::byte>(count * sizeof(T));
    std::fill_n(bytes, count * sizeof(T), static_cast<std::byte>(byte));
    return reinterpret_cast<T*>(bytes);
  }
};

}  // namespace waypost::search
