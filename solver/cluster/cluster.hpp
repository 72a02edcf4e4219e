// Several processes that work on one job, and the messages between them.
#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "waypost/errors.hpp"

namespace waypost {

class Cluster {
 public:
  virtual ~Cluster() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// Waits until every rank has called it, and gives each the messages of all, by rank.
  virtual std::vector<std::string> exchange(const std::string& message) = 0;
  /// Every rank calls it once, after its last exchange.
  virtual void finish() = 0;
};

/// An exchange. Throws InputError on every rank unless all give the same digest.
inline void require_same_input(Cluster& cluster, std::size_t digest) {
  const std::string own = std::to_string(digest);
  for (const std::string& other : cluster.exchange(own)) {
    if (other == own) continue;
    throw InputError(
        "the MPI ranks have different inputs; to let each work alone, set WAYPOST_MPI=0");
  }
}

/// Values go as their bytes: all ranks run the same build on the same kind of processor.
class MessageWriter {
 public:
  template <class T>
  requires std::is_trivially_copyable_v<T>
  void put(const T& value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

  /// Of a string, or a vector of plain values.
  template <class List>
  void put_list(const List& list) {
    put(list.size());
    bytes_.append(reinterpret_cast<const char*>(list.data()), std::span(list).size_bytes());
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : bytes_(bytes) {}

  bool at_end() const { return bytes_.empty(); }

  template <class T>
  T take() {
    T value;
    std::memcpy(&value, next(1, sizeof value), sizeof value);
    return value;
  }

  template <class List>
  List take_list() {
    const auto count = take<std::size_t>();
    const char* first = next(count, sizeof(typename List::value_type));
    List list;
    list.resize(count);
    if (count > 0) std::memcpy(list.data(), first, std::span(list).size_bytes());
    return list;
  }

 private:
  const char* next(std::size_t count, std::size_t each) {
    if (count > bytes_.size() / each) throw std::runtime_error("a rank's message is cut short");
    const char* first = bytes_.data();
    bytes_.remove_prefix(count * each);
    return first;
  }

  std::string_view bytes_;
};

}  // namespace waypost
