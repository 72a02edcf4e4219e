#include "solver/embed/dispatch_gaps.hpp"

#include "solver/rules/plan_score.hpp"
#include "solver/rules/skills.hpp"

namespace waypost {
namespace {

class Trials {
 public:
  Trials(const ProblemView& view, std::vector<TypedRoute>& routes, int vehicle, int task)
      : view_(view),
        routes_(routes),
        own_(routes[vehicle]),
        old_(own_.nodes),
        task_(task),
        delivery_(view.nodes[task].partner) {}

  std::optional<GrownRoute> run() {
    before_ = cost(0).value_or(0);
    const int length = static_cast<int>(old_.size());
    for (int gap = 0; gap <= length; ++gap) try_at(gap, {task_});
    const DispatchType& type = view_.dispatch_types[own_.type];
    for (int place = 0; place < type.reloads; ++place) {
      const int reload = view_.reloads[type.first_reload + place];
      for (int gap = 0; gap <= length; ++gap) {
        if (gap == 0 || !is_reload(view_, old_[gap - 1])) try_at(gap, {reload, task_});
        if (delivery_ < 0 && gap < length && !is_reload(view_, old_[gap])) {
          try_at(gap, {task_, reload});
        }
      }
    }
    own_.nodes = old_;
    return best_;
  }

 private:
  void try_at(int gap, std::initializer_list<int> stops) {
    const Cost prize = prize_of(view_, task_) + (delivery_ < 0 ? 0 : prize_of(view_, delivery_));
    for (int last = gap; last <= (delivery_ < 0 ? gap : std::ssize(old_)); ++last) {
      own_.nodes = old_;
      if (delivery_ >= 0) own_.nodes.insert(own_.nodes.begin() + last, delivery_);
      own_.nodes.insert(own_.nodes.begin() + gap, stops);
      const std::optional<Cost> after = cost(prize);
      if (after && (!best_ || *after - before_ < best_->added)) best_ = {own_, *after - before_};
    }
  }

  /// Of the plan, less a part that no trial changes. `prize` is what the trial wins.
  std::optional<Cost> cost(Cost prize) const {
    const RouteOutcome outcome = replay_route(view_, own_.type, own_.nodes);
    if (!outcome.feasible()) return {};
    if (!view_.has_balance && !view_.has_relations) return outcome.travel.cost - prize;
    const std::optional<Score> whole = score_plan(view_, routes_);
    return whole ? std::optional(whole->cost) : std::nullopt;
  }

  const ProblemView& view_;
  const std::vector<TypedRoute>& routes_;
  TypedRoute& own_;
  std::vector<int> old_;
  int task_;
  int delivery_;
  Cost before_ = 0;
  std::optional<GrownRoute> best_;
};

}  // namespace

std::optional<GrownRoute> cheapest_by_replay(const ProblemView& view,
                                             std::vector<TypedRoute>& routes, int vehicle,
                                             int task) {
  if (!may_serve(view, routes[vehicle].type, task)) return {};
  return Trials(view, routes, vehicle, task).run();
}

}  // namespace waypost
