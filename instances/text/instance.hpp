// What the text formats have in common. Each is parsed into a TextInstance, in the file's own
// real numbers, and to_problem() turns that into integers.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "instances/read.hpp"
#include "instances/text/lines.hpp"
#include "waypost/problem.hpp"

namespace waypost {

inline constexpr double kNever = std::numeric_limits<double>::infinity();
inline constexpr std::int64_t kMaxAmount = 4'294'967'295;

struct TextNode {
  std::optional<Point> point;
  std::int64_t demand = 0;  ///< Negative at a shipment's delivery.
  double service = 0;
  double open = 0;
  double close = kNever;
  double release = 0;
  double prize = 0;   ///< Without one, the node is not optional.
  int pickup = -1;    ///< At a shipment's delivery, the node of its pickup.
  int delivery = -1;  ///< At a shipment's pickup, the node of its delivery.
  bool is_depot = false;
  Skills skills;
};

struct TextVehicle {
  int depot = 0;
  std::int64_t capacity = 0;
  double fixed_cost = 0;
  double unit_cost = 1;  ///< Of distance.
  Skills skills;
  double max_span = kNever;
  std::vector<int> reload_depots;
  std::optional<std::int64_t> max_reloads;
};

/// Nodes are referred to by their position in `nodes`.
struct TextInstance {
  std::string name;
  int first_node = 1;  ///< The file's number for nodes[0].
  std::vector<TextNode> nodes;
  bool has_capacity = false;
  std::vector<TextVehicle> vehicles;
  double max_route_length = kNever;            ///< Distance plus service.
  std::vector<std::vector<int>> alternatives;  ///< Groups of nodes, of which one is served.

  /// Row by row. When empty, weights are Euclidean distances between the nodes' points.
  std::vector<double> weights;
  /// How Euclidean distances are rounded unless the user says otherwise.
  Rounding convention = Rounding::nearest;
  /// Where the weight type itself says up or down, this replaces `nearest`.
  Metric::Rounding direction = Metric::Rounding::nearest;
};

/// TSPLIB and its extension VRPLIB.
bool is_tsplib(Lines lines);
TextInstance parse_tsplib(Lines lines, std::vector<std::string>& warnings);

bool is_solomon(Lines lines);
TextInstance parse_solomon(Lines lines);

bool is_li_lim(Lines lines);
TextInstance parse_li_lim(Lines lines);

/// Sets a node's siblings from the file's pickup and delivery columns, where 0 means none.
void link_siblings(TextNode& node, const Line& line, double pickup, double delivery,
                   int first_node);

Problem to_problem(const TextInstance& instance, const ReadOptions& options,
                   std::vector<std::string>& warnings);

}  // namespace waypost
