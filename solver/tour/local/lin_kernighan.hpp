// Local search by chains of 3-opt moves, Or-opt's among them, in the manner of Lin and Kernighan.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/search/backend/backend.hpp"
#include "solver/search/move/random.hpp"
#include "solver/tour/cities/ring.hpp"

namespace waypost::tsp {

class LinKernighan {
 public:
  static constexpr int kUsualDepth = 7;

  /// A chain has at most `depth` moves. With 1, this is plain 3-opt.
  LinKernighan(const Cities& cities, Ring& ring, int depth = kUsualDepth);

  /// Improves the ring until no chain from any city does, or the cutoff is reached.
  void descend(search::Random& random, const Cutoff& cutoff);

  /// The same, but at first only from edges that are no candidates.
  void descend_from_long_edges(const Cutoff& cutoff);

  /// Makes a double bridge between four nearby edges and descends from there. It undoes both if
  /// the ring ends up longer.
  void kick(search::Random& random);

  /// The 3-opt moves that it has looked for.
  std::int64_t moves() const { return moves_; }

 private:
  /// Removes (t1, t2), (t3, t4) and (t5, t6), and adds (t2, t3), (t4, t5) and (t6, t1). A 2-opt
  /// move has no t5 or t6.
  struct Move {
    enum class Kind { none, two_opt, nested, swap, reverse_both };

    Kind kind = Kind::none;
    int t3 = 0, t4 = 0, t5 = 0, t6 = 0;
    Cost open_gain = 0;  ///< Of the chain so far, without the edge back to t1.
    Cost gain = 0;       ///< With that edge, if that is positive.
  };
  /// A range of positions, which may wrap around.
  struct Reversal {
    int first = 0;
    int count = 0;
  };

  template <bool Forward>
  Move best_move(int t1, int t2, Cost gained) const;
  void make(int t1, int t2, const Move& move);
  bool run_chain(int t1, int t2);
  void drain(const Cutoff& cutoff);
  void improve_next();
  int reach(int t2, const Move& move) const;
  bool was_added(int a, int b) const;

  void reverse_path(int outside, int first, int last);
  void reverse(Reversal reversal);
  void undo_to(std::size_t mark);
  void wake(int city);

  const Cities& cities_;
  Ring& ring_;
  int depth_;
  std::int64_t moves_ = 0;
  std::vector<Reversal> journal_;
  std::vector<Edge> added_;  ///< By the current chain, which may not remove them again.
  std::vector<int> queue_;   ///< The cities to start chains from, from `head_` on.
  std::size_t head_ = 0;
  std::vector<std::uint8_t> queued_;
};

}  // namespace waypost::tsp
