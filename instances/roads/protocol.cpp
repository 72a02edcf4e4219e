#include "instances/roads/protocol.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "instances/input.hpp"
#include "instances/roads/polyline.hpp"
#include "waypost/matrix.hpp"

namespace waypost {
namespace {

using Json = nlohmann::json;
using enum Refusal::Reason;

constexpr std::size_t kLongestMessage = 300;

/// What a router's error reply says.
struct Complaint {
  std::string message;
  std::optional<Refusal::Reason> reason;
};

/// Calls `read` with the reply's JSON, unless the status or `complaint_in` finds an error.
template <typename Read>
auto read_reply(const HttpReply& reply, std::optional<Complaint> (*complaint_in)(const Json&),
                Read read) {
  const std::string status = "HTTP status " + std::to_string(reply.status);
  // A proxy in front of the router may say this, in HTML.
  if (reply.status == 413 || reply.status == 414 || reply.status == 431) {
    throw Refusal(too_big, status);
  }
  try {
    const Json json = Json::parse(reply.body);
    if (const auto complaint = complaint_in(json)) {
      const std::string message = status + ", " + quote(complaint->message, kLongestMessage);
      if (complaint->reason) throw Refusal(*complaint->reason, message);
      throw RoutingError(message);
    }
    if (reply.status == 200) return read(json);
  } catch (const Json::exception&) {
    if (reply.status == 200) throw RoutingError("the reply makes no sense: " + quote(reply.body));
  }
  throw RoutingError(status + ", " + quote(reply.body));
}

/// Rounds halves up. `entry` picks the number out of a cell.
template <typename Entry = std::identity>
std::vector<std::uint32_t> read_cells(const Json& rows, const TableQuery& query, double scale = 1,
                                      Entry entry = {}) {
  const auto require_size = [](const Json& array, std::size_t size) {
    if (array.is_array() && array.size() == size) return;
    throw RoutingError("the reply's table is not of the size that was asked for");
  };
  require_size(rows, query.sources.size());
  std::vector<std::uint32_t> cells;
  cells.reserve(query.sources.size() * query.targets.size());
  for (const Json& row : rows) {
    require_size(row, query.targets.size());
    for (const Json& cell : row) {
      const Json& number = entry(cell);
      const double value = number.is_null() ? kNoRoad : number.get<double>() * scale + 0.5;
      if (value <= -1) throw RoutingError("the reply's table has a negative entry");
      cells.push_back(static_cast<std::uint32_t>(std::min<double>(value, kNoRoad)));
    }
  }
  return cells;
}

Table read_plain_table(const Json& json, const TableQuery& query) {
  Table table{read_cells(json.at("durations"), query), {}};
  if (query.with_distances) table.distances = read_cells(json.at("distances"), query);
  return table;
}

std::vector<Point> read_first_geometry(const Json& json) {
  return decode_polyline(json.at("routes").at(0).at("geometry").get<std::string>(), 1e5);
}

/// Sources, and then targets unless they are the same.
std::vector<Point> all_points(const TableQuery& query) {
  std::vector<Point> points = query.sources;
  if (query.targets != query.sources) {
    points.insert(points.end(), query.targets.begin(), query.targets.end());
  }
  return points;
}

std::vector<std::string> numbers_from(std::size_t first, std::size_t count) {
  std::vector<std::string> numbers(count);
  for (std::string& number : numbers) number = std::to_string(first++);
  return numbers;
}

/// The router's own name for a common profile.
std::string renamed(const std::string& profile, const std::map<std::string, std::string>& names) {
  return names.contains(profile) ? names.at(profile) : profile;
}

class Osrm : public Protocol {
 public:
  /// osrm-routed takes 100 by default, but most set it higher, and larger tables cost less a cell.
  int table_side() const override { return 400; }
  int route_stops() const override { return 200; }

  HttpRequest table_request(const Router& router, const TableQuery& query) const override {
    const std::vector<Point> points = all_points(query);
    std::string url = service_url(router, "table", points) + "&annotations=duration";
    if (query.with_distances) url += ",distance";
    if (const std::size_t sources = query.sources.size(); sources < points.size()) {
      url += "&sources=" + joined(numbers_from(0, sources)) +
             "&destinations=" + joined(numbers_from(sources, query.targets.size()));
    }
    return {url, ""};
  }

  HttpRequest route_request(const Router& router, std::span<const Point> stops) const override {
    return {service_url(router, "route", stops) +
                "&alternatives=false&steps=false&overview=full&continue_straight=false",
            ""};
  }

  Table read_table(const HttpReply& reply, const TableQuery& query) const override {
    return read_reply(reply, complaint_in,
                      [&](const Json& json) { return read_plain_table(json, query); });
  }

  std::vector<Point> read_route(const HttpReply& reply) const override {
    return read_reply(reply, complaint_in, read_first_geometry);
  }

 private:
  static std::string joined(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) text.append(text.empty() ? "" : ";").append(part);
    return text;
  }

  /// std::to_string would take its decimal point from the process's locale.
  static std::string degrees(double value) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, 6).ptr};
  }

  /// Without a radius, OSRM would move a place on another continent to the edge of its map.
  static std::string service_url(const Router& router, const std::string& service,
                                 std::span<const Point> points) {
    std::vector<std::string> pairs;
    pairs.reserve(points.size());
    for (const Point point : points) {
      pairs.push_back(degrees(point.x) + "," + degrees(point.y));
    }
    return router.url + "/" + service + "/v1/" + router.profile + "/" + joined(pairs) +
           "?radiuses=" + joined(std::vector<std::string>(points.size(), "35000"));
  }

  static std::optional<Complaint> complaint_in(const Json& json) {
    const auto code = json.at("code").get<std::string>();
    if (code == "Ok") return std::nullopt;
    Complaint complaint{code + ": " + json.value("message", ""), {}};
    if (code == "TooBig") complaint.reason = too_big;
    if (code == "NoSegment" || code == "NoTable") complaint.reason = places;
    return complaint;
  }
};

class Valhalla : public Protocol {
 public:
  int table_side() const override { return 50; }
  int route_stops() const override { return 20; }

  HttpRequest table_request(const Router& router, const TableQuery& query) const override {
    const Json body{{"costing", costing(router)},
                    {"sources", locations(query.sources)},
                    {"targets", locations(query.targets)},
                    {"verbose", true}};
    return {router.url + "/sources_to_targets", body.dump()};
  }

  HttpRequest route_request(const Router& router, std::span<const Point> stops) const override {
    const Json body{
        {"costing", costing(router)}, {"locations", locations(stops)}, {"directions_type", "none"}};
    return {router.url + "/route", body.dump()};
  }

  Table read_table(const HttpReply& reply, const TableQuery& query) const override {
    return read_reply(reply, complaint_in, [&](const Json& json) {
      const auto cells = [&](const char* key, double scale) {
        return read_cells(json.at("sources_to_targets"), query, scale,
                          [&](const Json& cell) -> const Json& { return cell.at(key); });
      };
      Table table{cells("time", 1), {}};
      if (query.with_distances) table.distances = cells("distance", 1000);
      return table;
    });
  }

  std::vector<Point> read_route(const HttpReply& reply) const override {
    return read_reply(reply, complaint_in, [](const Json& json) {
      std::vector<Point> line;
      for (const Json& leg : json.at("trip").at("legs")) {
        extend_line(line, decode_polyline(leg.at("shape").get<std::string>(), 1e6));
      }
      return line;
    });
  }

 private:
  static std::string costing(const Router& router) {
    return renamed(router.profile, {{"car", "auto"}, {"bike", "bicycle"}, {"foot", "pedestrian"}});
  }

  static Json locations(std::span<const Point> points) {
    Json list;
    for (const Point point : points) list.push_back({{"lon", point.x}, {"lat", point.y}});
    return list;
  }

  static std::optional<Complaint> complaint_in(const Json& json) {
    if (!json.contains("error")) return std::nullopt;
    Complaint complaint{json.at("error").get<std::string>(), {}};
    const auto code = json.value("error_code", 0.0);
    if (code == 150) complaint.reason = too_big;
    // Too far apart; in unconnected regions; no road nearby; no path.
    if (code == 154 || code == 170 || code == 171 || code == 442) complaint.reason = places;
    return complaint;
  }
};

class Ors : public Protocol {
 public:
  int table_side() const override { return 50; }
  int route_stops() const override { return 50; }

  HttpRequest table_request(const Router& router, const TableQuery& query) const override {
    const std::vector<Point> points = all_points(query);
    const std::size_t targets = query.targets.size();
    Json body{{"locations", coordinates(points)},
              {"sources", numbers_from(0, query.sources.size())},
              {"destinations", numbers_from(points.size() - targets, targets)},
              {"metrics", Json::array({"duration"})}};
    if (query.with_distances) body["metrics"].push_back("distance");
    return {service_url(router, "matrix"), body.dump()};
  }

  HttpRequest route_request(const Router& router, std::span<const Point> stops) const override {
    const Json body{{"coordinates", coordinates(stops)},
                    {"instructions", false},
                    {"geometry_simplify", false},
                    {"continue_straight", false}};
    return {service_url(router, "directions"), body.dump()};
  }

  Table read_table(const HttpReply& reply, const TableQuery& query) const override {
    return read_reply(reply, complaint_in,
                      [&](const Json& json) { return read_plain_table(json, query); });
  }

  std::vector<Point> read_route(const HttpReply& reply) const override {
    return read_reply(reply, complaint_in, read_first_geometry);
  }

 private:
  static std::string service_url(const Router& router, const std::string& service) {
    const bool has_path = std::ranges::count(router.url, '/') > 2;
    return router.url + (has_path ? "/" : "/ors/v2/") + service + "/" +
           renamed(router.profile, {{"car", "driving-car"},
                                    {"truck", "driving-hgv"},
                                    {"bike", "cycling-regular"},
                                    {"foot", "foot-walking"}});
  }

  static Json coordinates(std::span<const Point> points) {
    Json list;
    for (const Point point : points) list.push_back({point.x, point.y});
    return list;
  }

  static std::optional<Complaint> complaint_in(const Json& json) {
    if (!json.contains("error")) return std::nullopt;
    const Json& error = json.at("error");
    if (error.is_string()) return Complaint{error.get<std::string>(), {}};
    Complaint complaint{error.value("message", ""), {}};
    const auto code = error.value("code", 0.0);
    if (code == 6004 || code == 2004 || code == 6020) complaint.reason = too_big;
    if (code == 6010) complaint.reason = places;
    return complaint;
  }
};

}  // namespace

const Protocol& Protocol::of(std::string_view kind) {
  static const Osrm osrm;
  static const Valhalla valhalla;
  static const Ors ors;
  if (kind == "osrm") return osrm;
  if (kind == "valhalla") return valhalla;
  if (kind == "ors") return ors;
  throw InputError("unknown router " + quote(kind) + "; the kinds are osrm, valhalla and ors");
}

void extend_line(std::vector<Point>& line, std::span<const Point> piece) {
  if (!line.empty() && !piece.empty() && line.back() == piece.front()) line.pop_back();
  line.insert(line.end(), piece.begin(), piece.end());
}

}  // namespace waypost
