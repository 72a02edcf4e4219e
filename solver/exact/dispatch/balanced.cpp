// Under balance, a route that is not its set's best may win. Every partition that still could is
// tried: first with the best routes alone, which gives a close bound, and then with their rivals.
#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <tuple>

#include "solver/exact/dispatch/covers.hpp"

namespace waypost::exact {
namespace {

/// The routes of one set that a plan could want: the best of each measure.
struct Menu {
  const Terms* terms = nullptr;
  Cost ceiling = -1;      ///< On a route's cost with its share of the balance.
  bool all_used = false;  ///< Otherwise the shortest measures 0, and being longer never helps.
  std::map<std::int64_t, Option> options;

  bool admits(const Worth& worth) const {
    const Cost balance = terms->balance_cost(worth.measure, all_used ? worth.measure : 0);
    if (worth.score.cost + balance > ceiling) return false;
    return all_used || std::ranges::none_of(options, [&](const auto& entry) {
             // What it saves may outweigh all that being longer can add.
             Score rival = entry.second.worth.score;
             const std::int64_t more = std::max<std::int64_t>(entry.first - worth.measure, 0);
             rival.cost += terms->balance_cost(more, 0);
             return rival <= worth.score;
           });
  }

  void take(const Worth& worth, const Sequence& sequence) {
    Option& option = options[worth.measure];
    if (worth.score < option.worth.score) option = {worth, sequence};
  }
};

class Balancer {
 public:
  Balancer(const TermTables& tables, const Tails& tails, const Covers& covers, Meter& meter)
      : tables_(tables),
        terms_(tables.terms()),
        tails_(tails),
        covers_(covers),
        fleet_(covers.fleet()),
        meter_(meter),
        tab_(meter),
        shares_(fleet_.size()),
        picks_(fleet_.size()),
        best_(covers.best_plan()),
        score_(score_of(terms_.view, best_)) {}

  Routes run() {
    try_partitions();
    with_rivals_ = true;
    try_partitions();
    return best_;
  }

 private:
  /// In a random order, so that the work so far shows what the rest will take.
  void try_partitions() {
    const TaskSet all = first_tasks(tails_.tasks);
    std::vector<TaskSet> sets;
    for (TaskSet set = 1; set <= all; ++set) {
      if (covers_.total(set) < score_) sets.push_back(set);
    }
    std::minstd_rand random;
    const auto shuffle = [&](std::vector<TaskSet>& list) {
      for (std::size_t size = list.size(); size > 1; --size) {
        std::swap(list[size - 1], list[random() % size]);
      }
    };
    shuffle(sets);
    if (terms_.lost(all) < score_) {
      score_ = terms_.lost(all);
      best_.clear();
    }
    begun_at_ = meter_.charged();
    std::vector<TaskSet> firsts;
    for (std::size_t index = 0; index < sets.size(); ++index) {
      const TaskSet set = sets[index];
      const Score lost = terms_.lost(all ^ set);
      done_ = (index + 1.0) / sets.size();
      firsts.clear();
      for_each_share(0, set, lost, [&](TaskSet share) { firsts.push_back(share); });
      shuffle(firsts);
      for (std::size_t turn = 0; turn < firsts.size(); ++turn) {
        done_ = (index + (turn + 1.0) / firsts.size()) / sets.size();
        give(0, set, firsts[turn], lost, {});
      }
    }
  }

  void spend(double work) {
    // The first partitions meet a weak bound and no menus, so they are dearer than the rest.
    constexpr double kEarlyExcess = 4;
    if (!tab_.spend(work)) return;
    const double spent = meter_.charged() - begun_at_;
    if (meter_.is_dear(spent)) meter_.expect({spent * (1 - done_) / done_ / kEarlyExcess});
  }

  /// Those with which the plan could still win. Alike vehicles take their shares in falling order.
  template <class Visit>
  void for_each_share(std::size_t vehicle, TaskSet set, const Score& score, const Visit& visit) {
    if (vehicle + 1 == fleet_.size()) {
      if (fits(vehicle, set, set, score)) visit(set);
      return;
    }
    spend(std::ldexp(2 * kCoverStepWork, size_of(set)));
    TaskSet share = 0;
    do {
      if (fits(vehicle, set, share, score)) visit(share);
    } while ((share = (share - set) & set) != 0);
  }

  bool fits(std::size_t vehicle, TaskSet set, TaskSet share, const Score& score) const {
    const bool follows_twin = vehicle > 0 && fleet_[vehicle] == fleet_[vehicle - 1];
    return (!follows_twin || share <= shares_[vehicle - 1]) &&
           score + covers_.cover(vehicle, set, share) < score_;
  }

  /// `score` and `measures` are of the vehicles before. Once rivals count, only the most of the
  /// measures is known, and only from below.
  void give(std::size_t vehicle, TaskSet set, TaskSet share, Score score, Extremes measures) {
    spend(kPickWork);
    shares_[vehicle] = share;
    if (share == 0) {
      measures = measures.with(0);
    } else if (with_rivals_) {
      measures.most = std::max(measures.most, least_measure(fleet_[vehicle], share));
    } else {
      measures = measures.with(covers_.route(vehicle, share).worth.measure);
    }
    if (!(priced(score + covers_.cover(vehicle, set, share), measures) < score_)) return;
    if (share != 0) score = score + covers_.route(vehicle, share).worth.score;
    const TaskSet rest = set ^ share;
    if (rest != 0) {
      return for_each_share(vehicle + 1, rest, score,
                            [&](TaskSet next) { give(vehicle + 1, rest, next, score, measures); });
    }
    all_used_ = score.routes == terms_.view.vehicles && terms_.view.balance.spread > 0;
    slack_ = score_.cost - score.cost;
    order_.clear();
    for (std::size_t used = 0; used <= vehicle; ++used) {
      if (shares_[used] != 0) order_.push_back(used);
    }
    std::ranges::sort(order_, {},
                      [&](std::size_t at) { return std::pair(size_of(shares_[at]), at); });
    pick(0, score, {all_used_ ? kImpossible : 0, measures.most});
  }

  std::int64_t least_measure(int type, TaskSet set) const {
    const Least& way = tails_.ways[tails_.index(type, set, tails_.tasks)];
    return Outlook(terms_, type, {}).finish(way, size_of(set)).measure;
  }

  Score priced(Score score, const Extremes& measures) const {
    score.cost += terms_.balance_cost(measures.most, std::min(measures.least, measures.most));
    return score;
  }

  /// `score` has the best route for each share from `order_[turn]` on. The small shares go first,
  /// as they have few routes and mostly settle the shortest.
  void pick(std::size_t turn, const Score& score, const Extremes& measures) {
    spend(kPickWork);
    const Score whole = priced(score, measures);
    if (!(whole < score_)) return;
    if (turn == order_.size()) return keep(whole);
    const std::size_t vehicle = order_[turn];
    const Option& best = covers_.route(vehicle, shares_[vehicle]);
    const Score& own = best.worth.score;
    const Score without = score + Score{0, -own.fleet, -own.cost, -1, -own.driving, -own.distance};
    Choice choice{*this, turn, without, measures};
    if (with_rivals_ && turn + 1 < order_.size()) {
      for (const auto& [measure, option] : menu(vehicle, best)) {
        choice.take(option.worth, option.sequence);
      }
      return;
    }
    choice.take(best.worth, best.sequence);
    if (with_rivals_) walk(vehicle, choice);
  }

  /// Of one share's route, with the shares before it settled.
  struct Choice {
    Balancer& balancer;
    std::size_t turn;
    Score others;
    Extremes measures;

    bool admits(const Worth& worth) const {
      const Extremes least{measures.least, std::max(measures.most, worth.measure)};
      return balancer.priced(others + worth.score, least) < balancer.score_;
    }

    void take(const Worth& worth, const Sequence& sequence) const {
      balancer.picks_[balancer.order_[turn]] = &sequence;
      balancer.pick(turn + 1, others + worth.score, measures.with(worth.measure));
    }
  };

  template <class Sink>
  void walk(std::size_t vehicle, Sink& sink) {
    constexpr std::int64_t kTurnWork = 1'000'000;
    Walker walker{fleet_[vehicle], static_cast<std::uint32_t>(shares_[vehicle])};
    while (walker.depth >= 0) {
      spend(static_cast<double>(walker.walk(terms_, tails_, kTurnWork, sink)));
    }
  }

  /// A menu is made again for a partition that leaves it more slack.
  const std::map<std::int64_t, Option>& menu(std::size_t vehicle, const Option& best) {
    Menu& menu = menus_[{fleet_[vehicle], shares_[vehicle], all_used_}];
    const Cost ceiling = best.worth.score.cost + slack_;
    if (ceiling <= menu.ceiling) return menu.options;
    menu = {&terms_, ceiling, all_used_};
    menu.take(best.worth, best.sequence);
    walk(vehicle, menu);
    return menu.options;
  }

  void keep(const Score& score) {
    score_ = score;
    best_.clear();
    for (const std::size_t vehicle : order_) {
      best_.push_back(
          tables_.route(fleet_[vehicle], picks_[vehicle]->first(size_of(shares_[vehicle]))));
    }
  }

  static constexpr double kPickWork = 20;

  const TermTables& tables_;
  const Terms& terms_;
  const Tails& tails_;
  const Covers& covers_;
  const std::vector<int>& fleet_;
  Meter& meter_;
  Tab tab_;
  std::vector<TaskSet> shares_;  ///< By vehicle, as is the next.
  std::vector<const Sequence*> picks_;
  std::map<std::tuple<int, TaskSet, bool>, Menu> menus_;
  Routes best_;
  Score score_;
  bool with_rivals_ = false;
  // Of the partition in hand:
  std::vector<std::size_t> order_;  ///< Its vehicles, by the size of their shares.
  bool all_used_ = false;
  Cost slack_ = 0;
  double begun_at_ = 0;  ///< The meter's reading when this pass began, and its share that is done.
  double done_ = 1;
};

}  // namespace

Routes best_balanced_plan(const TermTables& tables, const Tails& tails, const Covers& covers,
                          Meter& meter) {
  return Balancer(tables, tails, covers, meter).run();
}

}  // namespace waypost::exact
