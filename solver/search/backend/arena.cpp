#include "solver/search/backend/arena.hpp"

#include <algorithm>
#include <cstring>

#include "solver/search/move/evaluators.hpp"

namespace waypost::search {
namespace {

/// Appends empty routes. Each type that has an unused vehicle gets one, and a share of the rest.
void add_spares(const ProblemView& problem, const Individual& individual, const Layout& layout,
                Random& random, std::vector<RouteHeader>& headers) {
  const int routes = static_cast<int>(individual.routes.size());
  const int types = static_cast<int>(problem.types.size);
  std::vector<int> used(types);
  for (const RouteRecord& route : individual.routes) ++used[route.type];
  int left = layout.most_routes - routes;
  for (int turn = 0, first = random.below(types); turn < types; ++turn) {
    const int type = (first + turn) % types;
    const int wanted = 1 + used[type] / 8 + (8 + layout.growth) / types;
    const int spares =
        std::clamp(std::min(wanted, problem.types[type].count - used[type]), 0, std::max(left, 0));
    headers.insert(headers.end(), spares, RouteHeader{.type = type, .totals = {}});
    left -= spares;
  }
}

/// Writes the visits and the totals of one route.
template <class Evaluator>
void write_route(const SearchState& state, std::span<const int> tasks, RouteHeader& header) {
  using VisitType = typename Evaluator::Space::VisitType;
  const VehicleType& type = state.problem.types[header.type];
  VisitType* visits = static_cast<VisitType*>(state.visits) + header.offset;
  for (int at = 0, from = type.start; at <= header.length; ++at) {
    const int to = at < header.length ? tasks[at] : type.end;
    visits[at] = {VisitType::tag_of(to), {}};
    if (header.length > 0) visits[at].leg = Evaluator::leg(state, header.type, from, to);
    from = to;
  }
  header.totals = Evaluator::totals(state, header.type, visits, header.length);
  if constexpr (Evaluator::kJoins) write_marks(ThreadTeam{}, state, header, 0);
}

}  // namespace

void Arena::pack(const Tables& tables, std::span<const Individual> population, const Layout& layout,
                 Random random) {
  const ProblemView& problem = tables.problem();
  int longest = 0;
  std::size_t placed = 0;
  individuals.clear();
  routes.clear();
  moves_without_rounds.reset();
  has_reloads = problem.has_reloads;
  for (const Individual& individual : population) {
    const int first = static_cast<int>(routes.size());
    for (const RouteRecord& route : individual.routes) {
      routes.push_back({.length = route.length, .type = route.type, .totals = {}});
      longest = std::max(longest, route.length);
    }
    const int served = individual.served(problem);
    placed += served;
    add_spares(problem, individual, layout, random, routes);
    individuals.push_back({.first_route = first,
                           .routes = static_cast<int>(routes.size()) - first,
                           .first_spare = static_cast<int>(individual.routes.size()),
                           .unassigned = problem.tasks - served,
                           .mode = layout.mode});
  }

  // A patch holds two of the longest routes, and any route may take over another.
  const int stops = problem.has_reloads ? 2 : 1;  // At most, for each task.
  const int pair = std::min(stops * problem.tasks, 2 * longest + longest / 2 + layout.growth) + 4;
  const int scanned = std::min(layout.scan_length, stops * problem.tasks + 2 * kMaxSlots);
  capacity = patch_capacity =
      std::max(pair, scanned) + kWorkspaceReserve + (problem.has_dispatch ? kDispatchReserve : 0);
  // A task that is hard to place may need a gap that is far from it.
  const auto unplaced = static_cast<std::int64_t>(population.size() * problem.tasks - placed);
  const bool folding = tables.long_routes() && longest > layout.fold_length &&
                       layout.mode == Mode::anneal &&
                       unplaced <= std::ssize(population) * std::ssize(layout.parked);
  if (folding) {
    const int chunk = 1 << Hidden::most_of(2 * longest + 16).size_bits;
    capacity = std::min(capacity, scanned + kMaxCut / 2 + 8 * chunk + kWorkspaceReserve);
    patch_capacity += scanned;
  }
  const int mean = static_cast<int>(placed / std::max<std::size_t>(routes.size(), 1));
  const int slack = std::min(longest, 4 * mean) + 16;
  int size = 0;
  for (RouteHeader& header : routes) {
    header.offset = size;
    header.room = std::min({header.length + slack, stops * problem.types[header.type].max_tasks,
                            std::max(pair, scanned) - 2});
    size += header.room + 1;
  }

  whereabouts.assign(population.size() * problem.tasks, {});
  absences.assign(whereabouts.size(), 0);
  with_evaluator<ThreadTeam>(tables, [&]<class Evaluator>(std::type_identity<Evaluator>) {
    visit_words = sizeof(typename Evaluator::Space::VisitType) / sizeof visits[0];
    visits.resize(static_cast<std::size_t>(size) * visit_words);
    marks.resize(folding ? size : 0);
    const SearchState state{.problem = problem,
                            .tables = tables.view(),
                            .visits = visits.data(),
                            .marks = marks.empty() ? nullptr : marks.data()};
    for (std::size_t index = 0; index < population.size(); ++index) {
      const Individual& individual = population[index];
      IndividualState& packed = individuals[index];
      Whereabouts* where = &whereabouts[index * problem.tasks];
      for (int route = 0; route < packed.routes; ++route) {
        std::span<const int> tasks;
        if (route < packed.first_spare) tasks = individual.tasks(individual.routes[route]);
        write_route<Evaluator>(state, tasks, routes[packed.first_route + route]);
        for (int at = 0; at < std::ssize(tasks); ++at) {
          if (tasks[at] < problem.tasks) where[tasks[at]] = {route, at};
        }
      }
      for (const int task : layout.parked) {
        if (where[task].route != kUnassigned) continue;
        where[task].route = kParked;
        --packed.unassigned;
      }
      std::ranges::copy(individual.absences, &absences[index * problem.tasks]);
    }
  });
}

void Arena::copy_one(const Arena& source, std::size_t index) {
  const auto copy = [](auto& part, const auto& whole, std::size_t first, std::size_t count) {
    part.assign(whole.data() + first, whole.data() + first + count);
  };
  copy(individuals, source.individuals, index, 1);
  copy(routes, source.routes, individuals[0].first_route, individuals[0].routes);
  individuals[0].first_route = 0;
  const std::size_t first = routes.empty() ? 0 : routes.front().offset;
  for (RouteHeader& header : routes) header.offset -= static_cast<int>(first);
  const std::size_t size = routes.empty() ? 0 : routes.back().offset + routes.back().room + 1;
  visit_words = source.visit_words;
  copy(visits, source.visits, first * visit_words, size * visit_words);
  copy(marks, source.marks, source.folds() ? first : 0, source.folds() ? size : 0);
  const std::size_t tasks = source.whereabouts.size() / source.individuals.size();
  copy(whereabouts, source.whereabouts, index * tasks, tasks);
  copy(absences, source.absences, index * tasks, tasks);
  capacity = source.capacity;
  patch_capacity = source.patch_capacity;
}

void Arena::unpack(std::span<Individual> population) const {
  const std::size_t tasks = whereabouts.size() / population.size();
  for (std::size_t index = 0; index < population.size(); ++index) {
    const IndividualState& packed = individuals[index];
    const std::span where = std::span(whereabouts).subspan(index * tasks, tasks);
    Individual& individual = population[index];
    individual.routes.assign(packed.routes, {});
    for (const Whereabouts& task : where) {
      if (task.route < 0) continue;
      int& length = individual.routes[task.route].length;
      length = std::max(length, task.position + 1);
    }
    int placed = 0;
    for (int route = 0; route < packed.routes; ++route) {
      individual.routes[route].type = routes[packed.first_route + route].type;
      individual.routes[route].first = placed;
      placed += individual.routes[route].length;
    }
    individual.nodes.resize(placed);
    for (int route = 0; has_reloads && route < packed.routes; ++route) {
      const RouteRecord& record = individual.routes[route];
      const std::size_t offset = routes[packed.first_route + route].offset;
      for (int at = 0; at < record.length; ++at) {
        Visit<std::int32_t> visit{};
        std::memcpy(&visit.tag, &visits[(offset + at) * visit_words], sizeof visit.tag);
        individual.nodes[record.first + at] = visit.node();
      }
    }
    for (int task = 0; task < tasks; ++task) {
      if (where[task].route < 0) continue;
      individual.nodes[individual.routes[where[task].route].first + where[task].position] = task;
    }
    std::erase_if(individual.routes, [](const RouteRecord& route) { return route.length == 0; });

    individual.excess = -(static_cast<Cost>(packed.moment) / std::max(packed.round, 1));

    individual.absences.clear();
    if (packed.mode != Mode::press && packed.mode != Mode::eliminate) continue;
    for (int task = 0; task < tasks; ++task) {
      const int since = where[task].route == kUnassigned ? packed.round : 0;
      individual.absences.push_back(absences[index * tasks + task] + since);
    }
  }
}

}  // namespace waypost::search
