// Union-find over the numbers below a count.
#pragma once

#include <numeric>
#include <vector>

namespace waypost {

class DisjointSets {
 public:
  explicit DisjointSets(int count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(int first, int second) { parents_[find(first)] = find(second); }

 private:
  std::vector<int> parents_;
};

}  // namespace waypost
